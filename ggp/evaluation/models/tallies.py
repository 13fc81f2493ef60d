"""The methods that a model can be played by, and their results in trial matches, as a model's file holds them."""

from typing import Literal, NamedTuple, TypeAlias

Method: TypeAlias = Literal["playouts", "learnt", "blend"]

PLAYOUTS: Method = "playouts"
"""Tree search without the network."""
LEARNT: Method = "learnt"
"""Best-first minimax over the network's values."""
BLEND: Method = "blend"
"""Tree search whose playouts are cut short, and scored by the network."""


class Tally(NamedTuple):
    """A method's results against playouts, in pairs of matches. A pair that is won is a point, and a level one half."""

    points: float = 0
    pairs: float = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.points + other.points, self.pairs + other.pairs)

    @property
    def share(self) -> float:
        return self.points / self.pairs
