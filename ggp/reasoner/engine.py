"""The interface that both engines implement, and that every search is written against."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ggp.gdl.terms import Term
from ggp.reasoner.batch import Batch

Facts: TypeAlias = frozenset[str]
"""A state, as the canonical text of the terms that are true in it."""


def never() -> bool:
    return False


def goal_value(text: str) -> int | None:
    """The number in a goal; None for a goal that is no whole number, which counts as no goal."""
    return int(text) if re.fullmatch("-?[0-9]{1,9}", text) else None


class Simulator(ABC):
    """Plays batches of playouts. It belongs to one thread at a time."""

    @abstractmethod
    def start_from(self, states: Sequence[Facts], lanes_each: Sequence[int]) -> None:
        """From now on the first `lanes_each[0]` lanes start in `states[0]`, the next ones in `states[1]`, and so on."""

    @abstractmethod
    def run(self, batch: Batch, lanes: int, should_stop: Callable[[], bool] = never) -> bool:
        """Play the first `lanes` lanes of the batch. False if it was stopped, and the results mean nothing."""


class Child(NamedTuple):
    """The state after a joint move."""

    moves: list[int]
    key: Hashable
    is_terminal: bool
    goals: list[int]
    """The highest of each role, or 0."""
    goal_counts: list[int]
    legal_counts: list[int]
    score: float
    """The weights of the probes that hold, added up."""

    @property
    def is_over(self) -> bool:
        """A dead end counts too."""
        return self.is_terminal or 0 in self.legal_counts


class Expander(ABC):
    """Makes all the children of a state at once. States are keys, in whatever form is quickest for the engine."""

    @abstractmethod
    def key(self, state: Facts) -> Hashable: ...

    @abstractmethod
    def children(self, key: Hashable, lead: int) -> Iterator[Child]:
        """In the order of the lead role's moves, and then of the others'. They are made only as they are needed."""


class Engine(ABC):
    """A game's state machine. Roles are indices; nothing is checked. Threads may share an engine."""

    name: str
    roles: tuple[Term, ...]
    initial: Facts
    search_batch: int
    """The size of batch that costs hardly more than a single playout."""
    playout_batch: int
    """The size of batch that gives the most playouts a second."""

    @abstractmethod
    def may_hold(self, fact: str) -> bool:
        """False only for a fact that is true in no state of this game."""

    @abstractmethod
    def is_terminal(self, state: Facts) -> bool: ...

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
    def move_number(self, role: int, move: str) -> int:
        """The number that stands for a move in a `Batch`."""

    @abstractmethod
    def move_text(self, number: int) -> Term: ...

    @abstractmethod
    def simulator(self, lanes: int, seed: int) -> Simulator: ...

    @abstractmethod
    def expander(self, weigh: Callable[[str], float]) -> Expander:
        """`weigh` gives the weight of each probe."""
