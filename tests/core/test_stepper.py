import itertools
import random

import numpy as np
import pytest

import ggp
from ggp.core.batch import new_batch
from ggp.core.game import engine_of
from ggp.core.stepper import percept_key
from ggp.reasoner.game import prover_of
from ggp.runtime.bits import set_bits, unpack_flags

SEEING = """
(role a) (role b) (init (at 0)) (succ 0 1) (succ 1 2) (succ 2 3) (side left) (side right)
(<= (legal ?r ?s) (role ?r) (side ?s))
(<= (next (at ?m)) (true (at ?n)) (succ ?n ?m))
(<= (next (went ?r ?s)) (does ?r ?s))
(<= (sees a (now ?s)) (does b ?s) (does a left))
(<= (sees b (before ?s)) (true (went a ?s)))
(<= terminal (true (at 3)))
(<= (goal ?r 100) (true (went ?r left)))
"""


def some_steps(engine, count):
    """States along random games, each with a joint move."""
    rng = random.Random(1)
    state = engine.initial
    for _ in range(count):
        moves = [rng.choice(own) for own in engine.legal(state)]
        yield state, moves
        state = engine.advance(state, moves)
        state = engine.initial if engine.is_terminal(state) else state


LOADERS = {"connect four": lambda engine: ggp.load("connect_four", engine), "seeing": lambda x: ggp.loads(SEEING, x)}
every_game = pytest.mark.parametrize("load", LOADERS.values(), ids=LOADERS)
both_engines = pytest.mark.parametrize("kind", ["prover", "circuit"])


def assert_described(info, states, prover):
    for row, state in enumerate(states):
        assert info.is_terminal[row] == prover.is_terminal(state)
        assert info.goals[row].tolist() == [max(own, default=0) for own in prover.goal_values(state)]
        assert info.goal_counts[row].tolist() == list(map(len, prover.goal_values(state)))
        assert info.legal_counts[row].tolist() == [len(x) * (not info.is_terminal[row]) for x in prover.legal(state)]


@every_game
@both_engines
def test_many_states_step_as_single_ones_do(load, kind):
    prover = engine_of(load("prover"))
    engine = engine_of(load(kind))
    states, joint_moves = zip(*some_steps(prover, 300), strict=True)
    stepper = engine.stepper()
    after = list(map(prover.advance, states, joint_moves))
    numbers = np.array([[engine.move_number(*pair) for pair in enumerate(moves)] for moves in joint_moves])
    packed, seen = stepper.advance_and_see(engine.pack(states), numbers)
    assert engine.unpack(packed) == engine.unpack(stepper.advance(engine.pack(states), numbers)) == after
    assert_described(stepper.inspect(packed), after, prover)
    legal = [move for state in after if not prover.is_terminal(state) for own in prover.legal(state) for move in own]
    assert list(map(engine.move_text, stepper.legal_moves(packed).moves)) == legal
    assert len(set(stepper.keys(packed))) == len(set(after))
    assert [{stepper.facts[n] for n in np.flatnonzero(row)} for row in unpack_flags(stepper.bits(packed))] == after
    for row, (state, moves) in enumerate(zip(states, joint_moves, strict=True)):
        expected = [prover.percepts(state, moves, role) for role in range(2)]
        assert [engine.percepts(state, moves, role) for role in range(2)] == expected
        assert seen[row].tolist() == list(map(percept_key, expected))


@every_game
@both_engines
@pytest.mark.parametrize("lead", [0, 1])
def test_children_come_by_parent_and_then_by_the_move_of_the_lead(load, kind, lead):
    prover = engine_of(load("prover"))
    engine = engine_of(load(kind))
    parents = [prover.advance(*step) for step in some_steps(prover, 40)]
    repeats = 150 if kind == "circuit" else 1  # More parents, and more children, than are taken at once.
    expected = [
        (place, moves, prover.advance(state, moves))
        for place, state in enumerate(parents)
        for moves in sorted(itertools.product(*prover.legal(state)), key=lambda moves: (moves[lead], moves))
        if not prover.is_terminal(state)
    ]
    parts = list(engine.stepper().expand(engine.pack(parents * repeats), lead))
    found = [
        (parent % len(parents), tuple(map(engine.move_text, moves)), state)
        for part in parts
        for parent, moves, state in zip(part.parents, part.moves, engine.unpack(part.states), strict=True)
    ]
    assert found == expected * repeats
    for part in parts[:200] if kind == "prover" else [parts[-1].take(np.arange(len(parts[-1].parents))[-300:])]:
        assert_described(part.info, engine.unpack(part.states), prover)


def test_states_of_both_turns_and_of_none_step_as_single_ones_do():
    """Alone, each runs its own mode. A state in which both roles have control fits none."""
    game = ggp.load("tic_tac_toe")
    engine = engine_of(game)
    facts = engine.initial
    prover = prover_of(game)
    second = engine.advance(facts, ["(mark 1 1)", "noop"])
    states = [facts, second, second | {"(control xplayer)"}, facts]
    stepper = engine.stepper()
    for some in ([facts], [second], states[2:3], states):
        children = [state for part in stepper.expand(engine.pack(some)) for state in engine.unpack(part.states)]
        assert children == [prover.advance(own, x) for own in some for x in itertools.product(*prover.legal(own))]
    order = stepper.best_order(engine.pack(states)).tolist()
    assert sorted(order) == [0, 1, 2, 3] and order.index(3) == order.index(0) + 1


def test_set_bits_are_listed_row_by_row():
    rows, numbers = set_bits(np.array([[5, 0], [0, 0], [1 << 63, 256]], np.uint64))
    assert (rows.tolist(), numbers.tolist()) == ([0, 0, 2, 2], [0, 2, 63, 72])


def test_each_playout_may_start_from_a_state_of_its_own():
    circuit = engine_of(ggp.load("connect_four"))
    packed = circuit.pack([state for state, _ in some_steps(circuit, 600)])
    simulator = circuit.simulator(seed=1)
    batch = new_batch(600, 2, end_words=packed.shape[1])
    simulator.start_from(packed)
    batch.limits[:] = 0
    simulator.run(batch, 600)
    assert (batch.end_states == packed).all()
