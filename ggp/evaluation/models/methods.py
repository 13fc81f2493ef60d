"""The methods that a model can be played by, and the trials between them, as a model's file holds them."""

from typing import Literal, NamedTuple, TypeAlias

Method: TypeAlias = Literal["playouts", "replies", "learnt", "blend"]

PLAYOUTS: Method = "playouts"
"""Tree search with nothing that self-play has learnt."""
REPLIES: Method = "replies"
"""The same search, whose playouts make the learnt replies."""
LEARNT: Method = "learnt"
"""Tree search by the network's priors and values."""
BLEND: Method = "blend"
"""The same search, in which playouts have a share in the values."""
METHODS = (PLAYOUTS, LEARNT, BLEND, REPLIES)


class Trial(NamedTuple):
    """How one method has done against another, in pairs of matches. A pair won is a point, and a level one half."""

    method: Method
    rival: Method
    points: float = 0
    pairs: float = 0

    @property
    def share(self) -> float:
        return self.points / self.pairs


class ReplyRule(NamedTuple):
    """A pattern around the cell of a move, as the first role sees the board. Cells are numbers of steps from it."""

    last_move: int
    conditions: tuple[tuple[int, int], ...]
    """Pairs of a cell and its content. One past the last content means that the cell is off the board."""
    gain: float
    is_urgent: bool
