import random

import numpy as np
import pytest

import ggp
from ggp.reasoner.batch import new_batch
from ggp.reasoner.game import engine_of
from ggp.reasoner.lanes.stepper import set_bits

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
    rng, state = random.Random(1), engine.initial
    for _ in range(count):
        moves = [rng.choice(own) for own in engine.legal(state)]
        yield state, moves
        state = engine.advance(state, moves)
        state = engine.initial if engine.is_terminal(state) else state


@pytest.mark.parametrize("load", [lambda engine: ggp.load("connect_four", engine), lambda x: ggp.loads(SEEING, x)])
def test_many_states_step_as_on_the_prover(load):
    prover, circuit = engine_of(load("prover")), engine_of(load("circuit"))
    states, joint_moves = zip(*some_steps(prover, 300), strict=True)
    numbers = np.array([[circuit.move_number(*pair) for pair in enumerate(moves)] for moves in joint_moves])
    packed, seen = circuit.stepper().advance_and_see(circuit.pack(states), numbers)
    outlook = circuit.stepper().inspect(packed)
    (owners, legal), (seers, percepts) = set_bits(outlook.legal), set_bits(seen)
    for row, (state, moves) in enumerate(zip(states, joint_moves, strict=True)):
        assert circuit.unpack(packed[row]) == (after := prover.advance(state, moves))
        assert outlook.terminal[row] == prover.is_terminal(after)
        assert outlook.goals[row].tolist() == [max(own, default=0) for own in prover.goal_values(after)]
        assert tuple(map(circuit.move_text, legal[owners == row])) == sum(prover.legal(after), ())
        expected = [prover.percepts(state, moves, role) for role in range(2)]
        assert [circuit.percepts(state, moves, role) for role in range(2)] == expected
        assert tuple(circuit.compiled.percepts[number] for number in percepts[seers == row]) == sum(expected, ())


def test_each_playout_may_start_from_a_state_of_its_own():
    circuit = engine_of(ggp.load("connect_four"))
    packed = circuit.pack(state for state, _ in some_steps(circuit, 600))
    simulator, batch = circuit.simulator(600, seed=1), new_batch(600, 2, end_words=packed.shape[1])
    simulator.start_from_packed(packed)
    batch.limits[:] = 0
    simulator.run(batch, 600)
    assert (batch.end_states == packed).all()
