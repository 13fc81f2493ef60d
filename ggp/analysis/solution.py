"""The answers of `ggp.solve` and `ggp.analyse`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from ggp.core.game import JointMove
from ggp.core.terms import Term

MOST_RULES = 1000


class MoveValue(NamedTuple):
    """What is known of one move in a position."""

    role: Term
    move: Term
    value: float | None
    """The goal that the role can expect after it. None if it was never tried."""
    visits: int
    """The iterations of the search that began with it."""
    is_exact: bool
    line: list[JointMove]
    """The best play that is known, from this move on."""
    bounds: tuple[float, float]
    """The least and the most that the role can expect after it. Both are proven, and `is_exact` says that they meet."""
    margin: float
    """How far more search may well move the value. That is a guess."""


class StrategyRule(TypedDict):
    """How a role chooses in one situation."""

    role: str
    after: list[str]
    """One list of joint moves that leads there. With hidden information, the role's own choices and percepts."""
    moves: dict[str, float]
    """The probability of each move that it makes at all."""


def strategy_rule(role: str, after: list[str], moves: Sequence[str], shares: Sequence[float]) -> StrategyRule:
    """A rule with the shares rounded, and without the moves that are never made."""
    rounded = {move: round(float(share), 4) for move, share in zip(moves, shares, strict=True)}
    return StrategyRule(role=role, after=after, moves={move: share for move, share in rounded.items() if share})


class Analysis(NamedTuple):
    """What a search has found out about a position."""

    values: list[float]
    """The goal that each role can expect. They belong to one outcome."""
    is_exact: bool
    """Whether the bounds of every player meet."""
    choices: list[MoveValue]
    """Each move of each player that has a choice, the best first."""
    line: list[JointMove]
    iterations: int
    bounds: list[tuple[float, float]]
    """For each role, the least and the most that it can expect with best play. Both are proven."""
    exploitability: float | None = None
    """Where the values rest on mixed strategies: the most that a player may gain by its best reply, on average."""
    model: Path | None = None
    """The model that the search has used. None if none was given, or the position was solved without a search."""


class Solution(NamedTuple):
    """A line to the end of a game, and what is known of the game's value."""

    goals: list[int] | None
    """At the end of `moves`. None if no line to the end was found."""
    proven: bool
    """Whether the value of the game is exact, and these goals are it."""
    moves: list[JointMove]
    reason: str
    method: str | None = None
    bounds: list[tuple[float, float]] | None = None
    """For each role, the least and the most that it can expect with best play. Both are proven."""
    estimates: list[float] | None = None
    """For each role, a guess at what it can expect, in place of `values` after a search that did not finish."""
    values: list[float] | None = None
    """For each role, what it can expect in one equilibrium, in which ties are broken at random."""
    strategy: list[StrategyRule] | None = None
    """That equilibrium, if roles move at once or information is hidden: the first 1,000 situations in it."""
    exploitability: float | None = None
    """What a player can gain by its best reply to that strategy, on average."""
    choices: Sequence[MoveValue] = ()
    """Each first move of each role that has a choice, the best first."""
    is_exact: bool = False
    """Whether the bounds of every player meet. With chance or mixed strategies, no one line need give those goals."""


NO_SOLUTION = Solution(None, False, [], "no line to the end of the game was found in time")
