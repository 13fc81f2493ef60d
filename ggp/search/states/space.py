"""The interface over which sweeps and graphs are built, on either engine."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.engine import Engine, Facts
from ggp.runtime.arrays import ByteTable, IntTable, Words, WordTable


class Brood(NamedTuple):
    """Some children of some states."""

    parents: NDArray[np.intp]  # [child]: its parent's place among those states
    moves: IntTable  # [child, role]
    states: WordTable  # [child, word]
    terminal: NDArray[np.bool_]  # [child]
    goals: IntTable  # [child, role]: the highest, or 0
    legal_counts: IntTable  # [child, role]

    def take(self, which: slice | NDArray[Any]) -> "Brood":
        if isinstance(which, slice):
            return Brood._make(column[which] for column in self)
        places = np.flatnonzero(which) if which.dtype == bool else which
        return Brood._make(column.take(places, axis=0) for column in self)


class TooManyFacts(Exception):
    """The prover has met more facts than a row has bits."""


class Space(ABC):
    """Fact `n` of `facts` is bit `n % 64` of word `n // 64` in a state's row. It belongs to one thread at a time."""

    engine: Engine
    words: int
    facts: list[str]
    """On the prover, the list grows as they are met."""

    @abstractmethod
    def pack(self, states: Sequence[Facts]) -> WordTable: ...

    @abstractmethod
    def broods(self, states: WordTable) -> Iterator[Brood]:
        """All the children, a few milliseconds' worth at a time: by parent, the first role's move, the second's..."""


class Mask:
    """The bits of some facts."""

    def __init__(self, space: Space, facts: Container[str]) -> None:
        self._space = space
        self._facts = facts
        self._row = np.zeros(space.words, np.uint64)
        self._known = 0

    @property
    def row(self) -> Words:
        for number, fact in enumerate(self._space.facts[self._known :], self._known):
            if fact in self._facts:
                self._row[number >> 6] |= np.uint64(1 << (number & 63))
        self._known = len(self._space.facts)
        return self._row


def bits_of(states: WordTable) -> ByteTable:
    """`[state, fact]`."""
    return np.unpackbits(states.view(np.uint8), axis=-1, bitorder="little")
