"""Regret minimisation, judged by a best reply that is worked out here from the rules."""

import functools
import itertools
import math
from collections import Counter, defaultdict

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.observation import Observation
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.sampling import RegretSampler
from ggp.search.hidden.sequences import count_histories, unfold
from ggp.strategy import study
from tests.search.hidden.test_playing import answer_of
from tests.support.rules import ENDLESS

# The player is not told which hand the coin is in, but may name only that one.
UNKNOWN_MOVES = """(role p) (role random) (init fresh) (hand left) (hand right)
(<= (legal random ?h) (true fresh) (hand ?h)) (<= (legal p wait) (true fresh)) (<= (legal random wait) (true (in ?h)))
(<= (legal p (name ?h)) (true (in ?h))) (<= (legal p pass) (true (in ?h)))
(<= (next (in ?h)) (does random ?h) (hand ?h))
(<= (next over) (true (in ?h))) (<= terminal (true over)) (goal p 50) (<= (sees p nothing) (true over))"""


def best_reply(game, seat, policy):
    """The seat's best expected goal, if the other player has `policy(role, observations)` and chance is fair."""

    def worth(situations):
        """Of histories that look the same to the seat, as states with their odds and the other's observations."""
        state = situations[0][0]
        if game.is_terminal(state):
            return sum(odds * game.goals(state)[seat] for state, odds, _ in situations)
        return max(after(situations, move) for move in game.legal(state, game.roles[seat]))

    def after(situations, move):
        groups = defaultdict(list)
        me = game.roles[seat]
        other = game.roles[1 - seat]
        for state, odds, seen in situations:
            theirs = game.legal(state, other)
            deals = game.legal(state, "random")
            shares = policy(other, seen) if len(theirs) > 1 else {theirs[0]: 1}
            for (reply, share), deal in itertools.product(shares.items(), deals):
                moves = [*([move, reply] if seat == 0 else [reply, move]), deal]
                following = game.next(state, moves)
                step = Observation(reply, game.sees(state, moves, other))
                view = game.sees(state, moves, me), game.is_terminal(following)
                groups[view].append((following, odds * share / len(deals), (*seen, step)))
        return sum(map(worth, groups.values()))

    return worth([(game.initial, 1, ())])


def chips_lost_at_kuhn_poker(player, samples):
    game = ggp.load("kuhn_poker")

    @functools.cache
    def policy(role, observations):
        counts = Counter(answer_of(player, game, role, observations, seed).move for seed in range(samples))
        return {move: count / samples for move, count in counts.items()}

    return (best_reply(game, 0, policy) + best_reply(game, 1, policy) - 100) / 2 / 25


def test_the_moves_of_auto_can_hardly_be_exploited_and_those_of_mcts_can():
    assert chips_lost_at_kuhn_poker("auto:iterations=100", 100) < 0.04
    assert chips_lost_at_kuhn_poker("mcts:iterations=100,batch=25,memory=1", 10) > 0.08


def test_a_game_that_is_too_large_to_unfold_is_sampled(monkeypatch):
    sampler = RegretSampler(engine_of(ggp.load("kuhn_poker")), 1 << 20, seed=1)
    assert sampler.run(Limit(iterations=200_000)) == 200_000 and sampler.coverage == 1
    monkeypatch.setattr(study, "_LEAST_HISTORIES", 10)
    monkeypatch.setattr(study, "_HISTORIES_AN_ITERATION", 0)
    monkeypatch.setattr(RegretSampler, "__init__", lambda self, *_: vars(self).update(vars(sampler)))
    monkeypatch.setattr(RegretSampler, "run", lambda *_: 0)
    assert chips_lost_at_kuhn_poker("auto:iterations=1", 100) < 0.05


def test_a_sampler_stops_when_its_table_is_full():
    sampler = RegretSampler(engine_of(ggp.load("krieg_tic_tac_toe")), 1 << 20, seed=1)
    assert sampler.run(UNLIMITED) < 100_000 and sampler.choice_at(1, np.arange(40_000, dtype=np.int32)) is None


@pytest.mark.parametrize(("name", "histories", "sets"), [("kuhn_poker", 55, 12), ("leduc_poker", 9451, 288)])
def test_poker_has_the_known_numbers_of_histories_and_information_sets(name, histories, sets):
    engine = engine_of(ggp.load(name))
    whole = unfold(engine, histories, UNLIMITED)
    assert (len(whole.steps), len(whole.sets)) == (histories, sets) and unfold(engine, histories - 1, UNLIMITED) is None
    assert histories / 2 < count_histories(engine, math.inf, 1, UNLIMITED) < 2 * histories


def test_a_game_whose_player_cannot_know_its_moves_is_left_to_the_search():
    game = ggp.loads(UNKNOWN_MOVES)
    assert unfold(engine_of(game), 100, UNLIMITED) is None
    assert answer_of("auto:iterations=10", game, "p", [Observation("wait", ())]).move == "pass"


def test_a_game_without_an_end_has_endless_histories():
    assert count_histories(engine_of(ggp.loads(ENDLESS)), 1e9, 1, UNLIMITED) == math.inf
