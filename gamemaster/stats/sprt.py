"""A sequential probability ratio test: is the first of two players stronger?"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import scipy

from gamemaster.stats.elo import expected_score
from ggp import UsageError

_MOST_ELO = 1000


@dataclass(frozen=True)
class Sprt:
    """The settings of a sequential probability ratio test, which stops a tournament of two players once it is decided.

    H0 is that the first player leads by `elo0`, and H1 that it leads by `elo1`. The test accepts H1 wrongly with a
    probability of at most `alpha`, and H0 with at most `beta`.
    """

    elo0: float = 0.0
    elo1: float = 50.0
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not all(isinstance(value, int | float) for value in vars(self).values()):
            raise UsageError("the settings of an SPRT are numbers")
        if not -_MOST_ELO <= self.elo0 < self.elo1 <= _MOST_ELO:
            raise UsageError(f"an SPRT needs elo0 below elo1, and both from -{_MOST_ELO} to {_MOST_ELO}")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise UsageError("an SPRT needs alpha and beta above 0 and below 0.5")


class SprtRun:
    """The generalised test, on the first player's share of the points in each block. It needs no model of draws."""

    def __init__(self, test: Sprt) -> None:
        self.test = test
        self.lower = math.log(test.beta / (1 - test.alpha))
        self.upper = math.log((1 - test.beta) / test.alpha)
        self.llr = 0.0
        self.rounds = 0
        self.accepted: Literal["H0", "H1"] | None = None
        self._shares: Counter[float] = Counter()

    def add_round(self, shares: Iterable[float], withdrawn: Iterable[float] = ()) -> None:
        """Take in the blocks of a round, and take out earlier ones that have turned out to be no evidence.

        It looks only after whole rounds, so that no game counts more than another. A decision is final.
        """
        if self.accepted:
            return
        self._shares.update(shares)
        self._shares.subtract(withdrawn)
        self.rounds += 1
        low, high = (_log_likelihood(self._shares, expected_score(elo)) for elo in (self.test.elo0, self.test.elo1))
        self.llr = high - low
        if self.llr >= self.upper:
            self.accepted = "H1"
        elif self.llr <= self.lower:
            self.accepted = "H0"


def _log_likelihood(seen: Mapping[float, int], mean: float) -> float:
    """The log-likelihood, up to a constant, of the likeliest distribution that has this mean.

    That distribution weights each share by `count / (1 + tilt * gap)`.
    """
    # A trace of each extreme makes every mean possible, whatever has been seen.
    gaps = [(share - mean, count) for share, count in [*seen.items(), (0, 1e-3), (1, 1e-3)]]

    def mean_gap(tilt: float) -> float:
        return sum(count * gap / (1 + tilt * gap) for gap, count in gaps)

    almost = 1 - 1e-12
    tilt = scipy.optimize.brentq(mean_gap, -almost / (1 - mean), almost / mean)
    return -sum(count * math.log(1 + tilt * gap) for gap, count in gaps)
