"""A short run of the installed wheel on another platform. It is copied out of the checkout first."""

import json
import os
import re
import runpy
import subprocess
import sys
import time
from pathlib import Path

import pytest

SHARED = Path(os.environ["GGP_SHARED"])
TRACES = ["ticTacToe", "connectFour", "breakthrough", "cubicup_3player", "montyhall", "peg"]
PLAYER = """import time, ggp
class Slow(ggp.Player):
    def choose(self, turn):
        time.sleep(0.05)
        return turn.rng.choice(turn.legal)
"""

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="compiling its kernels would take too long on QEMU")


def command(*arguments):
    return [sys.executable, *map(str, arguments)]


def run(folder, *arguments):
    result = subprocess.run(command(*arguments), capture_output=True, cwd=folder, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")
    return result.stdout


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Zoë and Íñigo").mkdir()
    return tmp_path / "Zoë and Íñigo"


def test_machine_code_is_used():
    from ggp.reasoner.backends.choice import chosen_backend

    assert chosen_backend().name in (["avx2", "avx512"] if sys.platform == "win32" else ["neon"])


@pytest.mark.skipif(not SHARED.is_dir(), reason="the folder ../shared with the public material is absent")
@pytest.mark.parametrize("name", TRACES)
def test_a_public_trace_replays(name):
    replay = runpy.run_path(str(SHARED / "tools" / "conform.py"))["replay"]
    rules = next(SHARED.glob(f"corpus/*/{name}.kif"))
    assert replay(rules, SHARED / "corpus" / "traces" / f"{name}.json.gz", "circuit") == "circuit"


@on_windows
def test_a_clocked_match_over_http_has_no_error(folder):
    serving = command("-m", "ggp", "serve", "--player", "mcts:threads=1", "--port", 0)
    with subprocess.Popen(serving, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            port = next(filter(None, (re.search(rb"listening on \S+:(\d+)", line) for line in server.stderr)))[1]
            players = [f"localhost:{int(port)}", "legal", "--startclock", 5, "--playclock", 3]
            record = json.loads(run(folder, "-m", "gamemaster", "match", "tic_tac_toe", *players, "--json"))
        finally:
            server.kill()
    assert record["completed"] and record["errors"] == []


@on_windows
def test_a_tournament_with_a_players_file_is_killed_and_resumed(folder):
    (folder / "my player.py").write_text(PLAYER, encoding="utf-8")
    players = ["--players", folder / "my player.py:Slow", "random", "--playclock", 60]
    tournament = ["-m", "gamemaster", "tournament", "--games", "tic_tac_toe", *players, "--rounds", 10, "--out", "cup"]
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    with subprocess.Popen(command(*tournament), cwd=folder, **quiet) as first:
        while first.poll() is None and len(records := list(folder.glob("cup/**/[0-9]*.json"))) < 3:
            time.sleep(0.05)
        first.kill()
    kept = {path: path.read_bytes() for path in records}
    standings = json.loads(run(folder, *tournament, "--json"))["standings"]
    assert 3 <= len(kept) < 20 and all(path.read_bytes() == content for path, content in kept.items())
    assert [(row["matches"], row["errors"]) for row in standings] == [(20, 0)] * 2


@on_windows
def test_a_short_training_beats_random_moves(folder):
    done = json.loads(run(folder, "-m", "ggp", "train", "connect_four", "--models", "m", "--games", 300, "--json"))
    assert done["curve"][-1]["against_random"] > 80
