"""What the environments need from a kind of game: a `Numbering`, and its `Stepping`.

A circuit and a video game each have their own, and differ in nothing else.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.core.engine import Facts
from ggp.core.source import Source
from ggp.core.stepper import StateInfo
from ggp.core.terms import Term
from ggp.runtime.arrays import Ints, IntTable, Longs, WordTable

Bits: TypeAlias = NDArray[np.bool_]

Observations: TypeAlias = NDArray[Any]
"""Booleans in a game in GDL, and floats in a video game."""

Rows: TypeAlias = Any
"""States in a stepping's own form. As an array would, they have a length, `take`, `repeat`, `copy` and `[rows] =`."""


class Masks(NamedTuple):
    """What is legal in some states."""

    of_seats: Bits  # [row, seat, action]
    of_chance: Bits  # [row, move of chance]; it has no columns where they are all legal


class Stepping(ABC):
    """Many states of a game at once. It keeps none of them, and serves one thread at a time."""

    start: Rows
    """The initial state alone."""
    move_of: IntTable
    """The engine's number for each `[seat, action]`."""

    @abstractmethod
    def pack(self, states: Sequence[Facts]) -> Rows:
        """Some states in rows."""

    @abstractmethod
    def facts_in(self, states: Rows, row: int) -> Facts:
        """The state in one row."""

    @abstractmethod
    def restart(self, states: Rows, rows: Longs) -> None:
        """Put the initial state into these rows."""

    @abstractmethod
    def inspect(self, states: Rows) -> StateInfo:
        """What holds in each state."""

    @abstractmethod
    def stopped(self, states: Rows) -> Longs:
        """The rows in which play has passed a limit of the rules or of the engine."""

    @abstractmethod
    def masks(self, states: Rows) -> Masks:
        """What is legal in each state."""

    @abstractmethod
    def observe(self, states: Rows) -> Observations:
        """A new observation of each state, in a game where nothing is hidden."""

    @abstractmethod
    def moves_of_chance(self, masks: Masks, luck: np.random.Generator) -> Ints:
        """A random move of chance for each row, in a game that has that role."""

    @abstractmethod
    def advance(self, states: Rows, moves: IntTable) -> Rows:
        """The next states, after the legal moves `[row, role]`."""

    def advance_with_percepts(self, states: Rows, moves: IntTable) -> tuple[Rows, WordTable]:
        """The next states and the packed percepts, in a game whose state is hidden."""
        raise NotImplementedError

    def scores(self, states: Rows) -> Longs:
        """The score in each state, in a game that `has_score`."""
        raise NotImplementedError


class Numbering(ABC):
    """The actions and the features of a game, with the meanings that they have in `Encoding`."""

    source: Source
    moves: tuple[Term, ...]
    planes: tuple[str, ...]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    has_score: bool

    @abstractmethod
    def features(self) -> tuple[Term, ...]:
        """What each feature stands for."""

    @abstractmethod
    def highest(self) -> Observations:
        """An observation with the most that each feature can be."""

    @abstractmethod
    def observe(self, facts: Iterable[str]) -> Observations:
        """The observation of a state."""

    @abstractmethod
    def facts_shown_by(self, observation: Observations) -> Facts:
        """The reverse of `observe`. Raises `UsageError` where there is none."""

    def score(self, facts: Facts) -> int:
        """The score in a state, in a game that `has_score`."""
        raise NotImplementedError

    @abstractmethod
    def all_numbered(self) -> list[Sequence[object]]:
        """All that an environment's arrays depend on, so that a pickle can tell whether any of it has changed."""

    @abstractmethod
    def stepping(self) -> Stepping:
        """A new stepping with these numbers. It loads kernels."""
