"""Trial matches between the strategies that a network makes possible and tree search with playouts."""

import dataclasses
import random
from collections.abc import Mapping

import numpy as np

from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of
from ggp.core.profile import GameProfile
from ggp.evaluation.models.tallies import Method, Tally
from ggp.learning.arena import SearchContestant, play_pairs
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.interface import Search
from ggp.search.options import TreeOptions
from ggp.strategy.building import new_search
from ggp.strategy.plan import Plan, Root
from ggp.strategy.strategy import Strategy
from ggp.strategy.thresholds import THRESHOLDS
from ggp.strategy.verdicts import favourite

_MEGABYTES = 32
_PAIRS = 8  # What the clock is set for. A method that is still level after twice as many is left at that.
_LEAST_MOVE_SECONDS = 0.002
_CLEAR_LEAD = 2.5  # In points above or below level. More trials would hardly change such a verdict.


class Trials:
    """Pairs of matches from random openings against the strategy of a plan, on one thread and a short clock."""

    def __init__(self, rival: Plan, game: Game, profile: GameProfile, rng: random.Random) -> None:
        assert isinstance(rival.options, TreeOptions)
        options = dataclasses.replace(rival.options, threads=1, memory=min(rival.options.memory, _MEGABYTES))
        self._rival = rival._replace(options=options)
        self._game = game
        self._profile = profile
        self._rng = rng

    def run(self, candidates: Mapping[Method, Strategy], limit: Limit) -> dict[Method, Tally]:
        """Each pair goes to the candidate that looks best so far, until the time is up or the verdict is clear."""
        tallies = dict.fromkeys(candidates, Tally())
        move_seconds = max(_LEAST_MOVE_SECONDS, limit.seconds / (_PAIRS * max(1, self._profile.mean_plies)))
        pairs_without_result = 0
        while not limit.is_up and pairs_without_result < _PAIRS:
            method = favourite(list(candidates), tallies)
            tally = tallies[method]
            if abs(tally.points - tally.pairs / 2) >= _CLEAR_LEAD or tally.pairs >= 2 * _PAIRS:
                break
            points = self.play_pair(candidates[method], move_seconds, THRESHOLDS.trial_odds, limit)
            if points is None:
                pairs_without_result += 1
            else:
                tallies[method] = tally.plus(Tally(points, 1))
        return tallies

    def play_pair(self, candidate: Strategy, move_seconds: float, odds: float, limit: Limit) -> float | None:
        """The candidate's points from one pair: 1, a half or 0. None if it was stopped or cut off.

        The rival has `move_seconds`, and the candidate that time divided by the `odds`.
        """
        engine = engine_of(self._game)
        opening = self._profile.openings[[self._rng.randrange(len(self._profile.openings))]]
        one = self._contestant(self._rival._replace(strategy=candidate), move_seconds / odds)
        other = self._contestant(self._rival, move_seconds)
        leads = play_pairs(engine, one, other, opening, np.random.default_rng(self._rng.getrandbits(63)), limit)
        return (1 + float(np.sign(leads[0]))) / 2 if len(leads) else None

    def _contestant(self, plan: Plan, move_seconds: float) -> SearchContestant:
        def search_from(state: Facts) -> Search[Facts]:
            return new_search(plan, Root(self._game, 0, state, 0, self._rng.getrandbits(63)), UNLIMITED)

        return SearchContestant(engine_of(self._game), search_from, move_seconds, self._rng)
