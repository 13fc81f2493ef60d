"""A build is whole or it is refused, and only what the rules cause is remembered."""

import os
import random
import subprocess
import sys
import time

import psutil
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.reasoner import cache, loading
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import rules_of
from ggp.reasoner.grounding import grounder
from ggp.reasoner.measuring import perft
from ggp.runtime.limit import UNLIMITED
from tests.support.processes import posix_only, wait_until
from tests.support.rules import EXPLOSIVE, TIC_TAC_TOE

COUNTS = [9, 72, 504]
FIRST = "(init (control xplayer))"


@pytest.fixture(autouse=True)
def circuits(tmp_path, monkeypatch):
    loading.load_circuit_kernels()
    monkeypatch.setenv("GGP_CACHE_DIR", str(tmp_path))
    return tmp_path / "circuits"


def stored(circuits):
    return [path.suffix for path in circuits.iterdir() if path.suffix != ".lock"]


@posix_only
def test_output_that_is_cut_short_at_any_length_leaves_the_prover_and_no_trace(circuits, monkeypatch):
    def with_limit(command, **options):
        limit = f"import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"
        return popen([sys.executable, "-c", f"{limit}; os.execv(sys.argv[1], sys.argv[1:])", *command], **options)

    popen = subprocess.Popen
    sheet = rules_of(ggp.loads(TIC_TAC_TOE, "prover"))
    aspif = grounder.ground(sheet, UNLIMITED).aspif
    line_ends = [place + 1 for place, byte in enumerate(aspif[:-1]) if byte == ord("\n")]
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", with_limit)
        for size in [0, 1000, len(aspif) - 1, line_ends[-1], *random.Random(1).sample(line_ends, 3)]:  # noqa: B007
            game = ggp.loads(TIC_TAC_TOE)
            assert (game.engine, stored(circuits)) == ("prover", []) and "cut short" in game.engine_reason
    assert perft(engine_of(ggp.loads(TIC_TAC_TOE, "circuit")), 3) == COUNTS


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        (FIRST, f"{FIRST} (<= terminal (true (cell 2 2 ?m)) (distinct ?m b))", "the end"),
        (FIRST, f"{FIRST} (legal xplayer resign)", "the legal moves"),
        (FIRST, f"{FIRST} (next stray)", "the next state"),
        (FIRST, f"{FIRST} (goal xplayer 101)", "the goals"),
        (FIRST, f"{FIRST} (sees xplayer ghosts)", "the percepts"),
        ("control", "turn", "the initial state"),
    ],
)
def test_a_circuit_of_other_rules_is_found_out_and_not_cached(old, new, subject, circuits, monkeypatch):
    other = rules_of(ggp.loads(TIC_TAC_TOE.replace(old, new), "prover"))
    monkeypatch.setattr(loading, "ground", lambda sheet, *rest: grounder.ground(other, *rest))
    monkeypatch.setattr(loading, "_LEAST_CHECKING_SECONDS", 60)
    game = ggp.loads(TIC_TAC_TOE)
    assert (game.engine, stored(circuits)) == ("prover", []) and game.engine_reason.endswith(subject)


def test_a_circuit_from_another_clingo_is_rebuilt(monkeypatch):
    ggp.loads(TIC_TAC_TOE, "circuit")
    monkeypatch.setattr("importlib.metadata.version", lambda name: "5.8.0")
    monkeypatch.setattr(cache, "_builder", cache._builder.__wrapped__)
    assert "built in" in ggp.loads(TIC_TAC_TOE, "circuit").engine_reason


def test_a_grounder_that_is_killed_is_not_remembered(circuits):
    def kill_grounders():
        for child in set(psutil.Process().children()) - before:
            child.kill()
        return not build.is_running

    before = set(psutil.Process().children())
    build = BackgroundBuild(ggp.loads(EXPLOSIVE, "prover"))
    build.begin()
    wait_until(lambda: set(psutil.Process().children()) - before)
    time.sleep(0.5)  # Under Wine, a process that is killed as it starts has never been made.
    wait_until(kill_grounders)
    assert "the grounder failed" in build.game.engine_reason and stored(circuits) == []


def test_a_lack_of_memory_is_not_held_against_a_machine_with_more(monkeypatch):
    with monkeypatch.context() as small:
        small.setattr(grounder, "MAX_MEMORY", 60 << 20)
        small.setattr(cache, "usable_memory", lambda: 180 << 20)
        assert ["remembered" in ggp.loads(EXPLOSIVE).engine_reason for _ in range(2)] == [False, True]
    assert "remembered" not in ggp.loads(EXPLOSIVE, seconds=0.2).engine_reason


def test_clingo_gets_no_path_that_windows_would_misread(tmp_path, monkeypatch):
    def spy(command, **options):
        files.extend(command[-2:])
        return popen(command, **options)

    folder = tmp_path / "Zoë"
    folder.mkdir()
    popen = subprocess.Popen
    files = []
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setattr(subprocess, "Popen", spy)
    assert perft(engine_of(ggp.loads(TIC_TAC_TOE, "circuit")), 3) == COUNTS
    assert files and all(name.isascii() and os.sep not in name for name in files)
