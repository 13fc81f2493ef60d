"""The methods that a game can be searched by, and choosing one by the results of trial matches."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ggp.search.options import Method

PLAYOUTS: Method = "playouts"
LEARNT: Method = "learnt"
BLEND: Method = "blend"


class Tally(NamedTuple):
    """A method's results against playouts, in pairs of matches. A pair that is won is a point, and a level one half."""

    points: float = 0
    pairs: float = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.points + other.points, self.pairs + other.pairs)

    @property
    def share(self) -> float:
        return self.points / self.pairs


PRIORS: Mapping[Method, Tally] = {LEARNT: Tally(0.6, 2), BLEND: Tally(0.35, 2)}
"""Results that each method is taken to have had already. `scripts/fit_priors.py` compares them with others."""


def favourite(
    methods: Sequence[Method], tallies: Mapping[Method, Tally], priors: Mapping[Method, Tally] = PRIORS
) -> Method:
    """The method that is expected to do best. Playouts are level with themselves, and win a tie."""

    def expected(method: Method) -> tuple[float, bool]:
        return (0.5, True) if method == PLAYOUTS else (priors[method].plus(tallies.get(method, Tally())).share, False)

    return max(methods, key=expected)
