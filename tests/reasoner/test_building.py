"""The circuit's cache, its limits, and building it in the background."""

import math
import os

import psutil
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.reasoner import cache
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.grounding import grounder
from ggp.reasoner.loading import load_circuit_kernels
from ggp.reasoner.measuring import perft
from tests.support.processes import is_gone, wait_until
from tests.support.rules import EXPLOSIVE, ONE_MOVE, SIMULTANEOUS, TIC_TAC_TOE


@pytest.fixture(autouse=True)
def circuits(tmp_path, monkeypatch):
    load_circuit_kernels()
    monkeypatch.setenv("GGP_CACHE_DIR", str(tmp_path))
    return tmp_path / "circuits"


def is_cached(rules):
    return "from the cache" in ggp.loads(rules, "circuit").engine_reason


def test_a_circuit_is_built_once_for_the_same_rules():
    assert [is_cached(TIC_TAC_TOE), is_cached("; again\n" + TIC_TAC_TOE.upper()), is_cached(SIMULTANEOUS)] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("damage", [lambda x: b"", lambda x: x[:-9], lambda x: x[:500] + bytes([x[500] ^ 1]) + x[501:]])
def test_a_damaged_entry_is_rebuilt(circuits, damage):
    is_cached(TIC_TAC_TOE)
    (entry,) = circuits.glob("*.circuit")
    entry.write_bytes(damage(entry.read_bytes()))
    assert [is_cached(TIC_TAC_TOE), is_cached(TIC_TAC_TOE)] == [False, True]


def test_an_entry_from_other_code_is_rebuilt(monkeypatch):
    is_cached(TIC_TAC_TOE)
    monkeypatch.setattr(cache, "_builder", lambda: "a later version")
    assert not is_cached(TIC_TAC_TOE)


def test_the_least_recently_used_entries_make_room(circuits, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 20_000)
    games = [f"{ONE_MOVE} (legal p m{number})" for number in range(8)]
    for rules in games:
        is_cached(rules)
    assert sum(path.stat().st_size for path in circuits.iterdir()) <= 20_000
    assert [is_cached(games[-1]), is_cached(games[0])] == [True, False]


def test_a_build_that_runs_out_of_time_leaves_the_prover_and_is_remembered():
    first, second = (ggp.loads(EXPLOSIVE, seconds=0.5) for _ in range(2))
    assert (first.engine, "in time" in first.engine_reason) == ("prover", True)
    assert "remembered" in second.engine_reason and "remembered" not in first.engine_reason
    assert len(first.legal(first.initial, "p")) == 40
    with pytest.raises(ggp.CircuitError, match="in time"):
        ggp.loads(EXPLOSIVE, "circuit", seconds=0.2)


def test_the_grounder_is_held_to_its_memory(monkeypatch):
    monkeypatch.setattr(grounder, "MAX_MEMORY", 60 << 20)
    assert "memory" in ggp.loads(EXPLOSIVE).engine_reason


def test_a_cancelled_build_leaves_no_process():
    before = set(psutil.Process(os.getpid()).children())
    build = BackgroundBuild(ggp.loads(EXPLOSIVE, "prover"))
    build.begin()
    children = wait_until(lambda: set(psutil.Process(os.getpid()).children()) - before)
    build.cancel()
    build.wait(math.inf)
    assert build.game.engine == "prover" and all(map(is_gone, children))


def test_two_builders_of_one_game_share_the_work():
    builds = [BackgroundBuild(ggp.loads(TIC_TAC_TOE, "prover")) for _ in range(2)]
    for build in builds:
        build.begin()
    for build in builds:
        build.wait(math.inf)
    assert sorted("from the cache" in build.game.engine_reason for build in builds) == [False, True]


def test_a_wide_relation_is_grounded_only_for_what_its_callers_static_conditions_allow():
    """Whole, `row` would have 40 ** 5 instances."""
    things = " ".join(f"(thing {number}) (init (on {number}))" for number in range(40))
    rules = f"""(role p) {things} (few 1 2 3) (some 4 5) (legal p go)
    (<= (next (on ?x)) (true (on ?x)) (does p go) (few ?x ?y ?z))
    (<= (row ?a ?b ?c ?d ?e) (true (on ?a)) (true (on ?b)) (true (on ?c)) (true (on ?d)) (true (on ?e)))
    (<= (whole ?a ?b ?c ?d ?e) (row ?a ?b ?c ?d ?e) (few ?a ?b ?c) (some ?d ?e))
    (<= open (whole ?a ?b ?c ?d ?e)) (<= terminal (not open)) (goal p 100)"""
    game = ggp.loads(rules, "circuit", seconds=20)
    assert not game.is_terminal(game.initial) and game.is_terminal(game.next(game.initial, ["go"]))


GUARDED_MOVES = """(role p) (at 1) (at 2) (at 3) (init (king 1)) (init (foe 2)) (init (wall 3)) (init (step 0))
(<= (legal p (go ?from ?to)) (at ?from) (at ?to) (true (king ?k)) (not (exposed ?k ?from ?to ?from ?to)))
(legal p wait)
(<= (exposed ?k ?a ?b ?c ?d) (true (foe ?k)) (true (wall ?a)) (at ?b) (at ?c) (at ?d))
(<= (exposed ?v ?w ?x ?y ?z) (true (wall ?v)) (at ?w) (at ?x) (at ?y) (at ?z))
(<= (exposed ?k ?a ?b ?c ?d) (true (foe ?a)) (not (true (wall ?k))) (at ?k) (at ?b) (at ?c) (at ?d))
(<= (exposed ?k ?a ?b ?c ?d) (true (wall ?b)) (true (foe ?d)) (at ?k) (at ?a) (at ?c))
(<= (next (king ?x)) (does p (go ?x ?y))) (<= (next (king ?x)) (true (foe ?x)))
(<= (next (foe ?y)) (does p (go ?x ?y))) (<= (next (wall ?x)) (true (king ?x)))
(<= (next (step 1)) (true (step 0))) (<= (next (step 2)) (true (step 1))) (<= (next (step 3)) (true (step 2)))
(<= terminal (true (step 3))) (goal p 100)"""


def test_the_rewrites_for_demand_keep_every_path_of_a_game(monkeypatch):
    programs = grounder._programs
    monkeypatch.setattr(grounder, "_programs", lambda *rules: iter(list(programs(*rules))[-1:]))
    circuit, prover = (engine_of(ggp.loads(GUARDED_MOVES, engine)) for engine in ("circuit", "prover"))
    assert perft(circuit, 3) == perft(prover, 3) and perft(prover, 3)[-1] > 20
