"""Many states of a game at once, as arrays."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.engine import Engine, Facts
from ggp.runtime.arrays import Ints, IntTable

States: TypeAlias = NDArray[Any]
"""One item for each state, in the engine's own form. `tolist` gives items that can be hashed."""
Keys: TypeAlias = NDArray[np.uint64]
Flags: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int32]


class Choices(NamedTuple):
    """The legal moves of many states."""

    counts: Numbers  # [state, role]: all 0 where the game is over
    moves: Numbers  # The engine's move numbers, state after state and role after role.

    @property
    def firsts(self) -> NDArray[np.int64]:
        """[state, role]: where its moves begin."""
        return np.cumsum(self.counts, dtype=np.int64).reshape(self.counts.shape) - self.counts

    @property
    def is_live(self) -> NDArray[np.bool_]:
        """[state]: whether play goes on there."""
        return np.asarray(self.counts.all(axis=1))

    def only_states(self, states: NDArray[np.bool_]) -> "Choices":
        return Choices(self.counts[states], self.moves[np.repeat(states, self.counts.sum(axis=1))])

    def only_moves(self, kept: NDArray[np.bool_]) -> "Choices":
        counts = np.bincount(spread(self.counts.ravel())[0][kept], minlength=self.counts.size)
        return Choices(counts.astype(np.int32).reshape(self.counts.shape), self.moves[kept])

    def of_role(self, role: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each move that the role has anywhere: its state, and its place in `moves`."""
        states, ranks = spread(self.counts[:, role])
        return states, self.firsts[states, role] + ranks


class Sightings(NamedTuple):
    """The probes that hold in some states, as pairs."""

    size: int
    """The number of states."""
    states: Ints
    probes: Ints


class View(NamedTuple):
    """All that holds in many states."""

    is_terminal: Flags  # [state]
    goals: IntTable  # [state, role]
    legal: Choices  # Also where the state is terminal.
    seen: Sightings


def spread(counts: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """`[2, 0, 3]` gives the owners `[0, 0, 2, 2, 2]` and the ranks `[0, 1, 0, 1, 2]`."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def key_of(percepts: Iterable[str]) -> int:
    """64 bits that stand for a set of percepts. They are a sum, so that they can be added up in any order."""
    digests = (hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest() for text in percepts)
    return sum(int.from_bytes(digest, "little") for digest in digests) % 2**64


def extended(views: Keys, moves: Numbers, percepts: Keys) -> Keys:
    """A *view* is a hash of all that a role has done and seen. It names the role's information set."""
    mixed = (views ^ views >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) + moves.astype(np.uint64)
    return (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB) + percepts


class Worlds(ABC):
    """It belongs to one thread at a time."""

    probes: Sequence[str]
    """On the prover, the list grows as they are met."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @abstractmethod
    def pack(self, states: Sequence[Facts]) -> States: ...

    @abstractmethod
    def unpack(self, states: States) -> list[Facts]: ...

    @abstractmethod
    def choices(self, states: States) -> Choices: ...

    @abstractmethod
    def view(self, states: States) -> View: ...

    @abstractmethod
    def advance(self, states: States, moves: Numbers) -> States:
        """For moves `[state, role]`."""

    @abstractmethod
    def advance_and_see(self, states: States, moves: Numbers) -> tuple[States, Keys]:
        """The next states, and the key of the percepts `[state, role]`."""

    @abstractmethod
    def play_out(self, states: States, should_stop: Callable[[], bool]) -> Numbers | None:
        """The goals `[state, role]` of one random playout from each. None if it was stopped."""
