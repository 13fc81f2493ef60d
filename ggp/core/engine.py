"""The interface that every engine implements, and that every search is written against."""

import copy
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self, TypeAlias

from ggp.core.batch import Batch
from ggp.core.replies import Replies
from ggp.core.stepper import States, Stepper
from ggp.core.terms import Term
from ggp.core.traits import GameTraits
from ggp.runtime.limit import UNLIMITED, Limit

if TYPE_CHECKING:  # Importing it loads numba, which an engine without gates need not wait for.
    from ggp.core.propnet import Propnet, TernaryTrace

Facts: TypeAlias = frozenset[str]
"""A state, as the canonical text of the terms that are true in it."""

HIGHEST_GOAL = 999_999_999
"""No goal is higher than this, or lower than its negative."""


def goal_value(text: str) -> int | None:
    """The number in a goal; None for a goal that is no whole number, which counts as no goal."""
    return int(text) if re.fullmatch("-?[0-9]{1,9}", text) else None


class Simulator(ABC):
    """Plays batches of playouts. One thread at a time may use it."""

    @abstractmethod
    def start_from(self, states: States) -> None:
        """Set where playouts begin from now on: one state for all of them, or one for each."""

    @abstractmethod
    def run(self, batch: Batch, playouts: int, limit: Limit = UNLIMITED) -> bool:
        """Play the first `playouts` of the batch. False if it was stopped, and the results mean nothing."""


class Tactics(NamedTuple):
    """What `Engine.without_blunders` was asked for."""

    players: list[int]
    depth: int
    is_duel: bool
    replies: Replies | None


class PlayoutPolicy(ABC):
    """A way to choose the moves of playouts."""

    ply_cost: int
    """The work of one ply of a batch, in gates."""
    round_length: int = 1
    """States whose plies differ by a multiple of this can start playouts together, and lose nothing by it."""
    tactics: Tactics | None = None
    """By these, a copy of the engine can build the same policy."""

    @abstractmethod
    def simulator(self, seed: int) -> Simulator:
        """A new simulator that plays this way."""


class Vocabulary(NamedTuple):
    """All that can occur in a game. A fact's bit and a move's number are their places here."""

    facts: list[str]
    moves: list[str]
    first_move: list[int]
    """Role `r` has the moves from `first_move[r]` up to `first_move[r + 1]`."""
    goals: list[tuple[int, int]]
    """Each goal, as a role and a value."""
    percepts: list[tuple[int, str]]
    """Each percept, as a role and what it may see."""


class Engine(PlayoutPolicy):
    """A game's state machine. As a policy it plays uniformly at random.

    Roles are indices, and nothing is checked. Threads may share an engine.
    Searches adapt to it by the attributes below. To write one in plain Python, derive from `SerialEngine`.
    """

    name: str
    traits: GameTraits
    initial: Facts
    search_batch: int
    """The size of batch that costs hardly more than a single playout."""
    playout_batch: int
    """The size of batch that gives the most playouts a second."""
    state_bytes: int
    """The memory that one of its packed states takes, roughly."""
    vocabulary: Vocabulary | None = None
    """All facts and moves, if known in advance. Then packed states are rows of bits, which a `Batch` can hold."""
    propnet: "Propnet | None" = None
    """The game as gates, for the few searches that reason about them."""
    trace: "TernaryTrace | None" = None
    """What is certain of those gates' facts at each ply of the whole game."""

    @property
    def roles(self) -> tuple[Term, ...]:
        """The roles' names."""
        return self.traits.roles

    @property
    def is_serial(self) -> bool:
        """Whether it takes one state at a time, holding the interpreter's lock."""
        return self.search_batch == 1

    @abstractmethod
    def may_hold(self, fact: str) -> bool:
        """Whether a fact may be true in some state of this game. When in doubt, it may."""

    @abstractmethod
    def is_terminal(self, state: Facts) -> bool:
        """Whether the game is over."""

    @abstractmethod
    def legal(self, state: Facts) -> tuple[tuple[Term, ...], ...]:
        """Each role's moves, sorted by their text."""

    @abstractmethod
    def advance(self, state: Facts, moves: Sequence[str]) -> Facts:
        """The next state. Every move must be legal."""

    @abstractmethod
    def percepts(self, state: Facts, moves: Sequence[str], role: int) -> tuple[Term, ...]:
        """What a role sees when these legal moves are made, sorted by their text."""

    @abstractmethod
    def goal_values(self, state: Facts) -> tuple[tuple[int, ...], ...]:
        """All the goals of each role, in rising order."""

    @abstractmethod
    def goal_range(self, role: int) -> tuple[int, int]:
        """Limits to a role's goal in any state. The lowest is at most 0, which a role gets without a goal."""

    @abstractmethod
    def move_number(self, role: int, move: str) -> int:
        """The number that stands for a move in arrays."""

    @abstractmethod
    def move_text(self, number: int) -> Term:
        """The move that a number stands for."""

    @abstractmethod
    def pack(self, states: Sequence[Facts]) -> States:
        """States in the form that a `Stepper` and a `Simulator` take."""

    @abstractmethod
    def unpack(self, states: States) -> list[Facts]:
        """The facts of packed states."""

    @abstractmethod
    def stepper(self) -> Stepper:
        """A new stepper."""

    def is_stop(self, term: str) -> bool:
        """Whether a legal move, or a fact, says that play has passed a limit of the rules and must not go on."""
        return False

    def without_blunders(
        self, players: list[int], depth: int, most_work: float, *, is_duel: bool = True, replies: Replies | None = None
    ) -> PlayoutPolicy | None:
        """Playouts that take wins at `depth` 1, and at 2 also avoid losses. In a duel, leaves list no blunders.

        Among the moves that are left, playouts prefer the `replies`.
        None if the engine has no such thing, or building it would mean looking at over `most_work` gates.
        """
        return None

    def starting_from(self, state: Facts) -> Self:
        """The same engine, with another initial state."""
        engine = copy.copy(self)
        engine.initial = state
        return engine

    def goals(self, state: Facts) -> list[int]:
        """The highest goal of each role, or 0."""
        return [max(own, default=0) for own in self.goal_values(state)]
