"""`Search`: what a player can ask of every search."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from ggp.core.engine import Engine
from ggp.core.terms import Term
from ggp.runtime.limit import UNLIMITED, Limit

Position = TypeVar("Position")
"""What a search starts from: the `Facts` of a state, or a `Belief` where the state is hidden."""

JointMoves: TypeAlias = Sequence[Sequence[str]]
OnProgress: TypeAlias = Callable[[int], None]
"""A callback that is told how many iterations a run has made so far. It may ask the search for its `result`."""


def ignore_progress(iterations: int) -> None:
    """The `OnProgress` of a caller that waits for the end."""


class Result(NamedTuple):
    """The move that a search would play now, and what it knows of the position."""

    move: Term
    value: float | None = None
    """The goal that the role can expect. This is an estimate."""
    bounds: tuple[float, float] | None = None
    """The least and the most that the role can expect with best play. Both are proven."""
    line: Sequence[Term] = ()
    """Where the role plays alone: its moves from here to the end of the game, which then gives it the `value`."""


class Search(ABC, Generic[Position]):
    """A search that follows a match: `advance` to each new position, `run` there, and read the `result`."""

    engine: Engine

    @abstractmethod
    def advance(self, joint_moves: JointMoves, position: Position) -> None:
        """Follow the moves that led to a position, and keep what is still of use there."""

    @abstractmethod
    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        """Search until the limit is reached, or there is nothing more to find. Returns the iterations made."""

    @abstractmethod
    def result(self, role: int, rng: random.Random) -> Result | None:
        """What to play, once the search has got far enough to say. `rng` draws from a mixed strategy.

        A search that was made for one role answers for that role alone.
        """

    @property
    def is_solved(self) -> bool:
        """Whether more search cannot change the result."""
        return False

    def ponder(self, limit: Limit) -> None:
        """Think while no move is asked for. A search that keeps nothing between runs overrides this to do nothing."""
        self.run(limit)

    def take_over(self, result: Result) -> None:
        """Start from the line that another search has found in this position, if that is of use."""

    def close(self) -> None:
        """End any process that the search has started."""


class SearchWrapper(Search[Position]):
    """A search for one role that adds something to another, and passes on all else."""

    def __init__(self, inner: Search[Position], role: int, position: Position) -> None:
        self.engine = inner.engine
        self._inner = inner
        self._role = role
        self._position = position

    def advance(self, joint_moves: JointMoves, position: Position) -> None:
        self._position = position
        self._inner.advance(joint_moves, position)

    @property
    def is_solved(self) -> bool:
        return self._inner.is_solved

    def ponder(self, limit: Limit) -> None:
        self._inner.ponder(limit)

    def take_over(self, result: Result) -> None:
        self._inner.take_over(result)

    def close(self) -> None:
        self._inner.close()
