"""The answer of `ggp solve`."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from ggp.reasoner.game import JointMove
from ggp.search.interface import MoveValue

MOST_RULES = 1000


class StrategyRule(TypedDict):
    """How a role chooses in one situation."""

    role: str
    after: list[str]
    """One list of joint moves that leads there. With hidden information, the role's own choices and percepts."""
    moves: dict[str, float]
    """The probability of each move that it makes at all."""


def strategy_rule(role: str, after: list[str], moves: Sequence[str], shares: Sequence[float]) -> StrategyRule:
    """With the shares rounded."""
    rounded = {move: round(float(share), 4) for move, share in zip(moves, shares, strict=True)}
    return StrategyRule(role=role, after=after, moves={move: share for move, share in rounded.items() if share})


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
    values: list[float] | None = None
    """For each role, what it can expect in one equilibrium, in which ties are broken at random."""
    strategy: list[StrategyRule] | None = None
    """That equilibrium, if roles move at once or information is hidden: the first `MOST_RULES` situations in it."""
    exploitability: float | None = None
    """With hidden information: what a player can gain by its best reply to that strategy, on average."""
    choices: Sequence[MoveValue] = ()
    """Each first move of each role that has a choice, the best first."""


NO_SOLUTION = Solution(None, False, [], "no line to the end of the game was found in time")
