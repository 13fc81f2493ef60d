"""Replies are found in made-up samples, and playouts then make them."""

import itertools

import numpy as np
import pytest

import ggp
from ggp.core.batch import new_batch
from ggp.core.game import engine_of
from ggp.core.terms import parts_of
from ggp.evaluation.network.samples import NO_MOVE, Samples
from ggp.geometry.deriving import geometry_of
from ggp.learning.replies import ReplyFinder
from tests.support.guidance import chooser_in


def steps_of(engine, policy, games):
    """For each step of some playouts: the state, the move before, and the move that was made."""
    batch = new_batch(games, 2, trail_plies=9)
    simulator = policy.simulator(1)
    simulator.start_from(engine.pack([engine.initial]))
    simulator.run(batch, games)
    for trail, plies in zip(batch.trails, batch.plies, strict=True):
        state = engine.initial
        previous = NO_MOVE
        for ply, numbers in enumerate(trail[:plies]):
            yield state, previous, engine.move_text(numbers[ply % 2])
            state = engine.advance(state, list(map(engine.move_text, numbers)))
            previous = numbers[ply % 2]


def habit(engine, state, previous):
    """A role marks the cell to the right of its rival's last, if that is free and it has the cell below that."""
    if previous == NO_MOVE:
        return None
    row, column = map(int, parts_of(engine.move_text(previous))[1:])
    role = int("(control oplayer)" in state)
    move = f"(mark {row} {column + 1})"
    is_backed = f"(cell {row + 1} {column + 1} {'xo'[role]})" in state
    return move if is_backed and move in engine.legal(state)[role] else None


def made_up(engine, favourite):
    """Samples whose shares are all on the favourite move where there is one, and even elsewhere."""
    states, previous, _ = zip(*steps_of(engine, engine, 400), strict=True)
    legal = engine.stepper().legal_moves(engine.pack(states))
    weights = []
    for state, before in zip(states, previous, strict=True):
        liked = favourite(engine, state, before)
        weights += [1 if move == liked else 1e-6 for move in itertools.chain(*engine.legal(state))]
    values = np.zeros(legal.counts.shape, np.float32)
    return Samples(
        engine.pack(states), values, np.array(previous, np.int32), *legal, legal.normalised(np.array(weights))
    )


@pytest.fixture(scope="module")
def tic_tac_toe():
    game = ggp.load("tic_tac_toe")
    engine = engine_of(game)
    return engine, ReplyFinder(geometry_of(game), *engine.vocabulary[:2], first_role=0)


def test_a_habit_becomes_one_rule_that_playouts_follow_everywhere_for_both_roles(tic_tac_toe):
    engine, finder = tic_tac_toe
    (rule,) = finder.rules(made_up(engine, habit))
    policy = engine.without_blunders([0, 1], 0, 1e8, replies=finder.grounded([rule]))
    replies = set()
    others = set()
    for state, previous, move in steps_of(engine, policy, 600):
        expected = habit(engine, state, previous)
        assert expected in (None, move)
        (replies if expected else others).add((chooser_in(engine, state), move))
    assert rule.is_urgent and len(replies) == 2 * 4 and len(others) == 2 * 9


def test_play_without_habits_gives_no_rules(tic_tac_toe):
    engine, finder = tic_tac_toe
    assert finder.rules(made_up(engine, lambda *_: None)) == []
