"""The answer of `ggp solve`."""

from typing import NamedTuple

from ggp.reasoner.game import JointMove


class Solution(NamedTuple):
    """A line to the end of a game, and what is known of the game's value."""

    goals: list[int] | None
    """At the end of `moves`. None if no line to the end was found."""
    proven: bool
    """Whether these goals are the value of the game."""
    moves: list[JointMove]
    reason: str
    method: str | None = None
    bounds: list[tuple[float, float]] | None = None
    """For each role, the least and the most that it can expect with best play."""
    estimates: list[float] | None = None
    """For each role, a guess at what it can make sure of."""


NO_SOLUTION = Solution(None, False, [], "no line to the end of the game was found in time")
