"""A fact is shown as known, or as known to be absent, only if that is so in every state that fits."""

import random

import pytest

import ggp
from ggp.boards.artist import Artist
from ggp.core.game import engine_of
from ggp.core.observation import Observation
from ggp.search.hidden import knowledge
from ggp.search.hidden.belief import Belief
from ggp.search.hidden.knowledge import KnowledgeTracker, Known

# Chance sets six dials unseen, and one more. One way in a million springs a trap. The first dial is then shown.
TRAP = (
    " ".join(f"(position {n}) (succ {n} {n + 1})" for n in range(10))
    + """(role reader) (role random) (init (step 0)) (init safe) (legal reader idle) (goal reader 100)
(<= (legal random (set ?p)) (position ?p)) (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
(<= (next (dial ?n ?p)) (true (step ?n)) (does random (set ?p))) (<= (next (dial ?n ?p)) (true (dial ?n ?p)))
(<= springs (true (dial 1 7)) (true (dial 2 7)) (true (dial 3 7)) (true (dial 4 7)) (true (dial 5 7))
    (does random (set 7)))
(<= (next sprung) springs) (<= (next safe) (true safe) (not springs))
(<= (sees reader (first ?p)) (true (step 6)) (true (dial 0 ?p))) (<= terminal (true (step 9)))"""
)
SEEN = [*[Observation("idle", ())] * 6, Observation("idle", ("(first 3)",))]


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr(knowledge, "_SECONDS", 600)


def test_what_a_sample_shares_is_not_known_but_what_follows_is():
    known = KnowledgeTracker(ggp.loads(TRAP, "circuit"), 0).after(SEEN)
    assert (known.certain, known.is_complete) == ({"(step 7)", "(dial 0 3)"}, False)
    assert {"safe", "sprung"} <= known.possible
    assert known.possible.isdisjoint(["(dial 0 4)", "(dial 7 0)", "(step 6)"])


def test_without_a_circuit_or_time_nothing_is_certain(monkeypatch):
    assert KnowledgeTracker(ggp.loads(TRAP, "prover"), 0).after(SEEN[:4]) == Known(frozenset(), None, is_complete=False)
    monkeypatch.setattr(knowledge, "_SECONDS", -1)
    game = ggp.loads(TRAP, "circuit")
    assert KnowledgeTracker(game, 0).after(SEEN)[:2] == (set(), set(engine_of(game).vocabulary.facts))


def test_a_board_of_which_nothing_is_known_is_all_question_marks():
    scene = Artist(ggp.load("krieg_tic_tac_toe")).view(0, [], [], Known(frozenset(), None, is_complete=False))
    assert (len(scene.unknown), scene.pieces) == (9, [])


@pytest.mark.parametrize("most_gates", [0, 10**6])
@pytest.mark.parametrize("name", ["krieg_tic_tac_toe", "leduc_poker"])
def test_proofs_agree_with_a_list_of_the_states_that_fit(name, most_gates, monkeypatch):
    """With no room for gates, each step starts from no more than what the last one has proven."""
    game = ggp.load(name, "circuit")
    rng = random.Random(1)
    engine = engine_of(game)
    exact = KnowledgeTracker(game, 0)
    monkeypatch.setattr(knowledge, "Belief", lambda *given, seed: Belief(*given, seed, effort=1))
    monkeypatch.setattr(knowledge, "_MOST_GATES", most_gates)
    monkeypatch.setattr(knowledge, "_MOST_GATES_AT_ONCE", most_gates)
    proving = KnowledgeTracker(game, 0)
    state = engine.initial
    seen = []
    while not engine.is_terminal(state):
        moves = [rng.choice(own) for own in engine.legal(state)]
        seen.append(Observation(moves[0], engine.percepts(state, moves, 0)))
        state = engine.advance(state, moves)
        truth, proven = (own.after(seen, ends=engine.is_terminal(state)) for own in (exact, proving))
        assert truth.is_complete
        assert set() < proven.certain <= truth.certain <= truth.possible <= proven.possible
    assert not proven.is_complete
