"""The answers of `ggp.analyse` and `ggp.analyse_match`."""

from typing import NamedTuple

from ggp.gdl.terms import Term
from ggp.reasoner.game import JointMove
from ggp.search.interface import MoveValue


class Analysis(NamedTuple):
    """What a search has found out about a position."""

    values: list[float]
    """The goal that each role can expect."""
    is_exact: bool
    choices: list[MoveValue]
    """Each move of each player that has a choice, the best first."""
    line: list[JointMove]
    iterations: int


class Mistake(NamedTuple):
    """A move that lost some of what its role could expect."""

    step: int
    """1 for the first joint move."""
    role: Term
    move: Term
    better: Term
    loss: float
    """In points of the role's goal."""


class MatchAnalysis(NamedTuple):
    """A match, position by position."""

    values: list[list[float]]
    """What each role could expect at the start, and after each step."""
    mistakes: list[Mistake]
    """The greatest loss first."""
