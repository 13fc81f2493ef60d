"""Stepping many states at once, on any engine: a whole frontier, the children of a state, or a set of particles.

Moves are the engine's move numbers throughout.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import Flags, Floats, Ints, IntTable, Longs, LongTable, WordTable

States: TypeAlias = NDArray[Any]
"""States along the first axis, in the engine's own form. `Engine.pack` makes them, and they index like any array."""

MOST_CHILDREN_AT_ONCE = 8192


class StateInfo(NamedTuple):
    """What holds in some states."""

    is_terminal: Flags  # [state]
    goals: IntTable  # [state, role]: the highest, or 0
    goal_counts: IntTable  # [state, role]: how many goals hold
    legal_counts: IntTable  # [state, role]: all 0 in a terminal state
    probes: WordTable  # [state, word]: which of `Stepper.probes` hold, as packed bits

    @property
    def is_live(self) -> Flags:
        """Whether play goes on: the state is not terminal, and no dead end."""
        return np.asarray(self.legal_counts.all(axis=1))


class Children(NamedTuple):
    """The states that some joint moves lead to."""

    parents: Ints  # [child]: its parent's place among the states that were expanded
    moves: IntTable  # [child, role]
    states: States
    info: StateInfo

    def take(self, places: NDArray[np.intp]) -> "Children":
        columns: list[Any] = [column.take(places, axis=0) for column in (*self[:3], *self.info)]
        return Children._make([*columns[:3], StateInfo._make(columns[3:])])


class LegalMoves(NamedTuple):
    """The legal moves of many states, in one list."""

    counts: IntTable  # [state, role]: all 0 in a terminal state
    moves: Ints  # State after state, and role after role, each role's sorted by their text.

    @property
    def firsts(self) -> LongTable:
        """Where each role's moves begin in `moves`, as `[state, role]`."""
        return np.cumsum(self.counts, dtype=np.int64).reshape(self.counts.shape) - self.counts

    @property
    def is_live(self) -> Flags:
        """Whether every role has a move."""
        return np.asarray(self.counts.all(axis=1))

    def only_states(self, kept: Flags) -> "LegalMoves":
        return LegalMoves(self.counts[kept], self.moves[np.repeat(kept, self.counts.sum(axis=1))])

    def only_moves(self, kept: Flags) -> "LegalMoves":
        counts = np.bincount(spread(self.counts.ravel())[0][kept], minlength=self.counts.size)
        return LegalMoves(counts.astype(np.int32).reshape(self.counts.shape), self.moves[kept])

    def of_role(self, role: int) -> tuple[Longs, Longs]:
        """For each move that the role has anywhere: its state, and its place in `moves`."""
        states, ranks = spread(self.counts[:, role])
        return states, self.firsts[states, role] + ranks

    def normalised(self, weights: Floats) -> Floats:
        """Weights for the moves, scaled so that those of each role in each state add up to 1."""
        owners = spread(self.counts.ravel())[0]
        return np.asarray(weights / np.bincount(owners, weights)[owners], np.float32)

    def drawn(self, shares: Floats, rng: np.random.Generator) -> IntTable:
        """A joint move in each state, where every role has a move, and draws it by its shares."""
        firsts = self.firsts
        places = np.searchsorted(np.cumsum(shares, dtype=float), np.arange(firsts.size) + rng.random(firsts.size))
        return np.asarray(self.moves[places.reshape(firsts.shape).clip(firsts, firsts + self.counts - 1)])

    def at_random(self, states: NDArray[Any] | slice, rng: np.random.Generator) -> IntTable:
        """A random joint move in each of these states."""
        counts = self.counts[states]
        return np.asarray(self.moves[self.firsts[states] + (rng.random(counts.shape) * counts).astype(np.int64)])


class TooManyFacts(Exception):
    """A serial engine has met more facts than `Stepper.bits` has room for."""


class Stepper(ABC):
    """Makes moves in many states at once, and says what holds in them. One thread at a time may use it."""

    facts: Sequence[str]
    """The facts that `bits` stand for. On a serial engine the list grows as they are met, and so does `probes`."""
    probes: Sequence[str]
    """The extra sentences whose truth `inspect` reports, such as the features of an evaluation."""
    words: int
    """The length of a row of `bits`."""

    @abstractmethod
    def inspect(self, states: States) -> StateInfo:
        """What holds in each state."""

    @abstractmethod
    def legal_moves(self, states: States) -> LegalMoves:
        """The moves of every role in each state."""

    @abstractmethod
    def advance(self, states: States, moves: IntTable) -> States:
        """The next states, after the legal moves `[state, role]`."""

    @abstractmethod
    def advance_and_see(self, states: States, moves: IntTable) -> tuple[States, WordTable]:
        """The next states, and the `percept_key` of what is seen on the way, as `[state, role]`."""

    @abstractmethod
    def expand(self, states: States, lead: int = 0) -> Iterator[Children]:
        """All the children, a few milliseconds' worth at a time, and at most `MOST_CHILDREN_AT_ONCE`.

        They come by parent, then by the move of the `lead` role, and then by those of the others in their order.
        """

    def best_order(self, states: States) -> Longs:
        """An order in which they are quick to expand, since states that are alike come together."""
        return np.arange(len(states))

    @abstractmethod
    def keys(self, states: States) -> list[Hashable]:
        """Each state as a key for a dictionary. Two keys are equal only if their states are."""

    def hashes(self, states: States) -> Longs:
        """Each state as 64 bits, which are the same for equal states and almost never for others."""
        return np.array(list(map(hash, self.keys(states))), np.int64)

    @abstractmethod
    def bits(self, states: States) -> WordTable:
        """Which of `facts` are true in each state, as packed bits. May raise `TooManyFacts`."""


def percept_key(percepts: Iterable[str]) -> int:
    """64 bits that stand for a set of percepts. They are a sum, so that they can be added up in any order."""
    digests = (hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest() for text in percepts)
    return sum(int.from_bytes(digest, "little") for digest in digests) % 2**64


def spread(counts: NDArray[Any]) -> tuple[Longs, Longs]:
    """An owner and a rank for each item that is counted: `[2, 0, 3]` gives `[0, 0, 2, 2, 2]` and `[0, 1, 0, 1, 2]`."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
