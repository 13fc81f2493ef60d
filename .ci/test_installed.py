"""A short run of the installed wheel, which uses each dependency. It is copied out of the checkout first."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(os.environ["GGP_SHARED"])
TRACES = ["ticTacToe", "connectFour", "checkers", "reversi", "montyhall", "peg"]


def command(*arguments):
    return [str(Path(sys.executable).with_name(arguments[0])), *map(str, arguments[1:])]


def run(folder, *arguments):
    result = subprocess.run(command(*arguments), capture_output=True, text=True, cwd=folder)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def test_the_first_match_compiles_once_and_plays_on_the_circuit(tmp_path):
    clocks = ["--startclock", 1, "--playclock", 0.2]
    result = run(tmp_path, "gamemaster", "match", "connect_four", "auto", "random", *clocks, "--json")
    assert json.loads(result.stdout)["goals"] == [100, 0] and "Engine: the circuit" in result.stderr
    assert result.stderr.count("Compiling") == 1


def test_a_tournament_against_a_server_is_reported(tmp_path):
    (tmp_path / "cup.toml").write_bytes('games = "tic_tac_toe"\nrounds = 1  # Zoë'.encode("utf-16"))
    with subprocess.Popen(command("ggp", "serve", "--player", "legal", "--port", 0), stderr=subprocess.PIPE) as server:
        try:
            address = re.search(r"listening on (\S+)", server.stderr.readline().decode())[1]
            players = ["--players", "minimax:depth=2", address]
            result = run(tmp_path, "gamemaster", "tournament", "cup.toml", *players, "--sprt", "--out", "cup", "--json")
        finally:
            server.terminate()
    assert [(row["matches"], row["errors"]) for row in json.loads(result.stdout)["standings"]] == [(2, 0)] * 2
    assert "<svg" in (tmp_path / "cup" / "report.html").read_text(encoding="utf-8")


@pytest.mark.skipif(not SHARED.is_dir(), reason="the folder ../shared with the public material is absent")
@pytest.mark.parametrize("engine", ["circuit", "prover"])
def test_some_public_traces_replay(engine, tmp_path):
    result = run(tmp_path, "python", SHARED / "tools" / "conform.py", "--engine", engine, *TRACES)
    assert f"{len(TRACES)} of {len(TRACES)}" in result.stdout
