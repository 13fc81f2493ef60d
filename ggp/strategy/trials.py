"""Trial matches between the methods that self-play has made possible, and tree search with playouts."""

import dataclasses
import random
from collections.abc import Collection

import numpy as np

from ggp.core.profile import GameProfile
from ggp.evaluation.models.methods import BLEND, LEARNT, PLAYOUTS, REPLIES, Method, Trial
from ggp.learning.arena import ForestContestant, level_openings, play_pairs
from ggp.runtime.limit import Limit
from ggp.search.mcts.forest import Forest
from ggp.search.options import TreeOptions
from ggp.strategy.building import tree_parts
from ggp.strategy.methods import strategy_for
from ggp.strategy.plan import Plan
from ggp.strategy.thresholds import THRESHOLDS
from ggp.strategy.verdicts import favourite, is_settled, winner

_MEGABYTES = 64
_PAIRS_AT_ONCE = 12
_MOST_MOVE_SECONDS = 0.01
_SHARE_OF_THE_FIRST_BATCH = 0.4
_SPARE_TIME = 1.2  # A batch that does not end in time counts for nothing.


def replies_pay(trials: list[Trial]) -> bool:
    """Whether playouts with the replies have not lost to those without."""
    return all(winner(trial) == REPLIES for trial in trials if trial.method == REPLIES and trial.pairs)


class Trials:
    """Pairs of matches from random openings, many at once, on one thread and a short clock."""

    def __init__(self, with_playouts: Plan, profile: GameProfile, rng: random.Random) -> None:
        assert isinstance(with_playouts.options, TreeOptions) and with_playouts.findings.engine
        self._plan = with_playouts
        self._engine = with_playouts.findings.engine
        self._options = dataclasses.replace(with_playouts.options, threads=1, memory=_MEGABYTES)
        self._profile = profile
        self._rng = rng
        self._has_replies = with_playouts.findings.with_replies is not None

    def knockout(self, methods: Collection[Method], limit: Limit) -> list[Trial]:
        """The better way to use the network meets the better playouts. A clear trial leaves its time to the next."""
        methods = {method for method in methods if method != REPLIES or self._has_replies}
        heats = [own for own in (Trial(REPLIES, PLAYOUTS), Trial(BLEND, LEARNT)) if {own.method, own.rival} <= methods]
        has_a_final = bool({LEARNT, BLEND} & methods and {PLAYOUTS, REPLIES} & methods)
        trials: list[Trial] = []
        for number, heat in enumerate(heats):
            trials.append(self.hold(heat, limit.share(1 / (len(heats) - number + has_a_final))))
            self._has_replies &= replies_pay(trials)
        if has_a_final:
            final = Trial(
                favourite({LEARNT, BLEND} & methods, trials), favourite({PLAYOUTS, REPLIES} & methods, trials)
            )
            trials.append(self.hold(final, limit))
        return [trial for trial in trials if trial.pairs]

    def hold(self, trial: Trial, limit: Limit) -> Trial:
        """Play on until the trial is settled, or no more matches would end in time.

        Playouts gain more from a real clock than a network does, so against one they get more time here.
        """
        odds = THRESHOLDS.trial_odds if trial.method in (LEARNT, BLEND) and trial.rival in (PLAYOUTS, REPLIES) else 1
        moves_of_each = _PAIRS_AT_ONCE * max(1, self._profile.mean_plies)
        seconds = min(_MOST_MOVE_SECONDS, _SHARE_OF_THE_FIRST_BATCH * limit.seconds / moves_of_each / (1 + odds))
        contestants = self._contestant(trial.method, seconds), self._contestant(trial.rival, odds * seconds)
        rng = np.random.default_rng(self._rng.getrandbits(63))
        batch_seconds = 0.0
        while not is_settled(trial) and limit.seconds > _SPARE_TIME * batch_seconds:
            before = limit.seconds
            openings = level_openings(self._engine, self._profile, _PAIRS_AT_ONCE, self._rng)
            leads = play_pairs(self._engine, *contestants, openings, rng, limit)
            if not len(leads):
                break
            points = float((1 + np.sign(leads)).sum()) / 2
            trial = trial._replace(points=trial.points + points, pairs=trial.pairs + len(leads))
            batch_seconds = before - limit.seconds if limit.is_timed else 0
        return trial

    def _contestant(self, method: Method, move_seconds: float) -> ForestContestant:
        strategy = strategy_for(method, self._plan.strategy, self._has_replies)
        parts = tree_parts(self._plan._replace(strategy=strategy))
        forest = Forest(self._engine, self._options, self._rng.getrandbits(63), parts)
        return ForestContestant(forest, move_seconds=move_seconds)
