"""What the results of trial matches speak for, and whether more of them are worth their time."""

import math
from collections.abc import Collection, Sequence
from statistics import NormalDist

from ggp.evaluation.models.methods import METHODS, Method, Trial
from ggp.strategy.thresholds import THRESHOLDS

_PRIOR_PAIRS = 4
_VARIANCE_OF_A_PAIR = 0.125  # That of the mean of two fair matches without draws.


def lead(trial: Trial) -> NormalDist:
    """What is believed of the share of the points by which a method is above level with its rival."""
    pairs = trial.pairs + _PRIOR_PAIRS
    return NormalDist((trial.points - trial.pairs / 2) / pairs, math.sqrt(_VARIANCE_OF_A_PAIR / pairs))


def is_settled(trial: Trial) -> bool:
    """Whether knowing the truth could be expected to gain next to nothing over taking the method that leads."""
    belief = lead(trial)
    distance = abs(belief.mean) / belief.stdev
    regret = belief.stdev * (NormalDist().pdf(distance) - distance * NormalDist().cdf(-distance))
    return regret < THRESHOLDS.regret_to_settle_for


def winner(trial: Trial) -> Method:
    """The method that leads. The rival keeps a tie."""
    return trial.method if lead(trial).mean > 0 else trial.rival


def favourite(methods: Collection[Method], trials: Sequence[Trial]) -> Method:
    """Of some methods, the one that the last trials speak for. Without any, the first that they have not beaten."""
    held = [trial for trial in trials if trial.pairs and trial.method in methods and trial.rival in methods]
    beaten = {trial.method if winner(trial) == trial.rival else trial.rival for trial in held}
    winners = [winner(trial) for trial in reversed(held)]
    in_order = [*winners, *(method for method in METHODS if method in methods)]
    return next((method for method in in_order if method not in beaten), in_order[0])
