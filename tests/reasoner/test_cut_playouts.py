"""A playout that is cut off has no goals."""

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.reasoner.measuring import time_playouts
from tests.support.rules import ENDLESS, PIT, countdown, quietly


def test_only_those_that_are_cut_off_are_masked(engine):
    game = ggp.loads(PIT, engine)
    goals = game.playouts(game.initial, 8, seed=1)
    assert goals.shape == (8, 1) and set(goals[:, 0].tolist()) == {100, None} and goals.mean() == 100
    assert set(np.asarray(goals)[:, 0]) == {100, -1}
    ends = game.playouts([game.next(game.initial, move) for move in ("win", "fall")], 1)
    assert ends.tolist() == [[[100]], [[None]]]


def test_a_game_as_long_as_a_match_gives_a_plain_array():
    game = ggp.loads(countdown(10_000))
    goals = game.playouts(game.initial, 2)
    assert type(goals) is np.ndarray and goals.tolist() == [[100], [100]]


@pytest.mark.parametrize("n", [10**13, 10**30, np.int64(2**62), -1, 2.5, "9"])
def test_a_number_that_cannot_be_played_is_refused(n):
    game = ggp.load("tic_tac_toe", "prover")
    with pytest.raises(ggp.UsageError, match="playouts"):
        game.playouts([game.initial] * 4, n)


def test_the_bench_counts_them_apart():
    some, every = (time_playouts(engine_of(quietly(rules, "circuit")), 0.001) for rules in (PIT, ENDLESS))
    assert some.mean_goals == [100] and 0 < some.cut_off < some.playouts
    assert every.mean_goals is None and every.cut_off == every.playouts
