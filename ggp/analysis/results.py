"""The answer of `ggp.analyse_match`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ggp.core.terms import Term


class Mistake(NamedTuple):
    """A move that lost some of what its role could expect."""

    step: int
    """1 for the first joint move."""
    role: Term
    move: Term
    better: Term
    loss: float
    """In points of the role's goal."""
    is_proven: bool = False
    """Whether the better move is sure to be better, by the bounds of both."""


class MatchAnalysis(NamedTuple):
    """A match, position by position."""

    values: list[list[float]]
    """What each role could expect at the start, and after each step."""
    mistakes: list[Mistake]
    """The greatest loss first."""
    decisive: Mistake | None = None
    """The mistake that lost the match, if one was found."""
    model: Path | None = None
    """The model that the searches have used, if any has."""
    unsure: Sequence[int] = ()
    """The places in `values` that have had too little search to be trusted. No mistake rests on one of them."""
