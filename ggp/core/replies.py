"""`Replies`: moves that playouts prefer in answer to the move before. They never rule a move out of a search."""

from typing import NamedTuple

from ggp.runtime.arrays import Ints

NOWHERE = -1


class Reply(NamedTuple):
    """A role answers a move at one place with a move at another, if some facts hold and others do not."""

    role: int
    place: int
    after: int
    holding: tuple[int, ...]
    failing: tuple[int, ...]
    is_urgent: bool
    """A playout draws among the urgent replies if there are any, or else among the others, or else among all moves."""


class Replies(NamedTuple):
    """Some replies, by an engine's numbers for its facts and moves."""

    places: Ints  # [move]: its place, or NOWHERE
    replies: list[Reply]
