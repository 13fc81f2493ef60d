"""The value that is learnt from random games."""

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.learning.random_play import PlayoutTrainer
from ggp.runtime.limit import UNLIMITED, Limit

# Each in turn shoots at one of 20 places. Six of them hold a ship of the other's, and whoever sinks more wins.
SHIPS = """(role a) (role b) (init (turn a)) (init (step 0)) (other a b) (other b a) (<= (init (sunk ?r 0)) (role ?r))
(<= (init (ship ?r ?n afloat)) (role ?r) (berth ?n))
(<= (legal ?r (shoot ?n)) (true (turn ?r)) (place ?n)) (<= (legal ?r wait) (other ?r ?s) (true (turn ?s)))
(<= (hits ?r ?n) (does ?r (shoot ?n)) (other ?r ?s) (true (ship ?s ?n afloat))) (<= (scores ?r) (hits ?r ?n))
(<= (next (ship ?s ?n afloat)) (true (ship ?s ?n afloat)) (other ?r ?s) (not (hits ?r ?n)))
(<= (next (sunk ?r ?m)) (true (sunk ?r ?n)) (scores ?r) (succ ?n ?m) (berth ?n))
(<= (next (sunk ?r ?n)) (true (sunk ?r ?n)) (not (scores ?r)))
(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s)) (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
(<= terminal (true (step 20))) (<= (less ?n ?m) (succ ?n ?m)) (<= (less ?n ?m) (succ ?n ?k) (less ?k ?m))
(<= (leads ?r) (true (sunk ?r ?n)) (other ?r ?s) (true (sunk ?s ?m)) (less ?m ?n))
(<= (goal ?r 100) (leads ?r)) (<= (goal ?r 0) (other ?r ?s) (leads ?s))
(<= (goal ?r 50) (role ?r) (not (leads a)) (not (leads b)))""" + " ".join(
    f"(place {n}) (succ {n} {n + 1})" + f" (berth {n})" * (n < 6) for n in range(20)
)


@pytest.fixture(scope="module")
def trainer():
    engine = engine_of(ggp.loads(SHIPS))
    trainer = PlayoutTrainer(engine, engine, profile_of(engine, 1), np.random.default_rng(1))
    assert trainer.train(Limit(iterations=20_000))
    return trainer


def test_it_explains_a_game_that_is_decided_by_material(trainer):
    assert trainer.reliability(UNLIMITED) > 0.9


def test_the_pieces_get_the_credit_and_not_the_counter_of_them(trainer):
    evaluator = trainer.for_play()
    engine = evaluator.engine
    states = [state for state in engine.unpack(profile_of(engine, 2).middles) if "(sunk a 1)" in state]

    def mean_value(states):
        packed = engine.pack(states)
        return evaluator.values_for(0, packed, evaluator.stepper.inspect(packed)).mean()

    by_ship = mean_value([state - {min(x for x in state if x.startswith("(ship b"))} for state in states])
    by_counter = mean_value([state - {"(sunk a 1)"} | {"(sunk a 2)"} for state in states])
    assert by_ship - mean_value(states) > max(10, 3 * (by_counter - mean_value(states)))
