"""`Examiner`: the quick matches that give a point of the learning curve."""

import functools
import math
import operator
import random
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.models.methods import LEARNT
from ggp.learning.arena import ForestContestant, level_openings, score_against
from ggp.runtime.limit import Limit
from ggp.runtime.threads import side_by_side
from ggp.search.mcts.forest import Forest
from ggp.search.mcts.planting import TreeParts
from ggp.search.options import TreeOptions
from ggp.strategy.building import tree_parts
from ggp.strategy.methods import strategy_for
from ggp.strategy.plan import Plan

_LEAVES = 16  # For each move of a network.
_PLIES_AGAINST_THE_BEST = 5000
_LEAST_PAIRS = 16
_MOST_PAIRS = 128
_PAIRS_WITH_FIXED_OPPONENTS = 16
_MOST_PLAYOUTS = 256
_LEAST_PLAYOUTS = 8
_PLAYOUT_GATES = 200_000_000
_OPTIONS = TreeOptions(threads=1, memory=32)


class Scores(NamedTuple):
    """A network's scores, each from 0 to 100. One is None if there was no such opponent, or no time."""

    against_best: float | None
    against_random: float | None
    against_playouts: float | None


class Examiner:
    """Lets a network play random moves, plain tree search, and another network."""

    def __init__(self, engine: Engine, with_playouts: Plan, profile: GameProfile, seed: int) -> None:
        self._engine = engine
        self._profile = profile
        self._rng = random.Random(seed)
        self._parts = tree_parts(
            with_playouts._replace(strategy=strategy_for(LEARNT, with_playouts.strategy, False, is_brief=True))
        )
        self._pairs = int(np.clip(_PLIES_AGAINST_THE_BEST / 2 / profile.mean_plies, _LEAST_PAIRS, _MOST_PAIRS))

    @property
    def plies(self) -> float:
        """About how many moves the matches for one point take."""
        return 2 * self._profile.mean_plies * (self._pairs + 2 * _PAIRS_WITH_FIXED_OPPONENTS)

    def scores(self, network: Evaluator, best: Evaluator | None, threads: int, limit: Limit) -> Scores:
        """The network's scores. Each opponent has a seed of its own, so the threads change nothing."""
        exams = [
            functools.partial(exam, network, random.Random(self._rng.getrandbits(63)), limit)
            for exam in (functools.partial(self.against, best), self._against_random, self._against_playouts)
        ]
        return Scores(*(side_by_side if threads > 1 else map)(operator.call, exams))

    def _against_random(self, network: Evaluator, rng: random.Random, limit: Limit) -> float | None:
        return self._score(network, None, _PAIRS_WITH_FIXED_OPPONENTS, rng, limit)

    def _against_playouts(self, network: Evaluator, rng: random.Random, limit: Limit) -> float | None:
        """The playouts for each move are the same in every run on a game. There is no score if even a few take long."""
        engine = self._engine
        gates = _PAIRS_WITH_FIXED_OPPONENTS * self._profile.mean_plies**2 * engine.ply_cost / engine.search_batch / 2
        playouts = min(_MOST_PLAYOUTS, 2 ** math.floor(math.log2(_PLAYOUT_GATES / gates)))
        if playouts < _LEAST_PLAYOUTS:
            return None
        return self._score(
            network, self._contestant(TreeParts(), playouts, rng), _PAIRS_WITH_FIXED_OPPONENTS, rng, limit
        )

    def against(self, other: Evaluator | None, network: Evaluator, rng: random.Random, limit: Limit) -> float | None:
        """The network's score against another, if there is one."""
        if not other:
            return None
        rival = self._contestant(self._parts._replace(evaluator=other), _LEAVES, rng)
        return self._score(network, rival, self._pairs, rng, limit)

    def _score(
        self, network: Evaluator, rival: ForestContestant | None, pairs: int, rng: random.Random, limit: Limit
    ) -> float | None:
        one = self._contestant(self._parts._replace(evaluator=network), _LEAVES, rng)
        openings = level_openings(self._engine, self._profile, pairs, rng)
        return score_against(self._engine, one, rival, openings, np.random.default_rng(rng.getrandbits(63)), limit)

    def _contestant(self, parts: TreeParts, leaves: float, rng: random.Random) -> ForestContestant:
        return ForestContestant(Forest(self._engine, _OPTIONS, rng.getrandbits(63), parts), leaves)
