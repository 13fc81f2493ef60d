"""What a tree search knows of a move."""

from typing import NamedTuple

from ggp.gdl.terms import Term


class MoveStatistics(NamedTuple):
    """A move at the root, with its visits and its mean goal. They sort by visits."""

    visits: int
    mean: float
    move: Term
