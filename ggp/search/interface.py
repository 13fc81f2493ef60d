"""What a tree search knows of a move, and what a player can ask of any such search."""

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.core.terms import Term
from ggp.runtime.limit import UNLIMITED, Limit


class MoveStatistics(NamedTuple):
    """A move at the root, with its visits and its mean goal. They sort by visits."""

    visits: int
    mean: float
    move: Term


class MoveValue(NamedTuple):
    """What is known of one move in a position."""

    role: Term
    move: Term
    value: float | None
    """The goal that the role can expect after it. None if it was never tried."""
    visits: int
    """The playouts that began with it."""
    is_exact: bool
    line: list[JointMove]
    """The best play that is known, from this move on."""
    bounds: tuple[float, float]
    """The least and the most that the role can expect after it. Both are proven, and `is_exact` says that they meet."""
    margin: float
    """How far more search may well move the value. That is a guess."""


class Search(Protocol):
    """A search for all the roles, which keeps its tree from move to move."""

    engine: Engine

    def advance(self, joint_moves: Sequence[Sequence[str]], state: Facts) -> None:
        """Follow the moves that led to `state`, and keep the subtree there."""

    def run(
        self,
        iterations: float = math.inf,
        limit: Limit = UNLIMITED,
        on_progress: Callable[[int], None] = ...,
    ) -> int:
        """Search until the iterations are used up, all is solved, or the time is up. Returns how many were made."""

    def best_move(self, role: int, rng: random.Random) -> MoveStatistics | None:
        """The move to play now, if the search has got far enough to have one."""
