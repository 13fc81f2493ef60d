"""The quick matches of a playtest: what is ordered, what comes back, and who plays them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ggp.core.engine import Facts
from ggp.core.game import JointMove
from ggp.runtime.limit import Limit


class Order(NamedTuple):
    """A match that is to be played."""

    iterations: tuple[int, ...]
    """Each role's budget for a move. With 0 it moves at random."""
    opener: int = 0
    opening: int | None = None
    """If given, the `opener` makes the move of this number at its first choice, counting round and round."""


@dataclass
class Bout:
    """A match as it was played."""

    order: Order
    moves: list[JointMove] = field(default_factory=list)
    legal_counts: list[list[int]] = field(default_factory=list)
    values: list[list[float]] = field(default_factory=list)
    """The goals that were expected at each step where a search saw the whole state."""
    end: Facts = frozenset()
    goals: list[int] = field(default_factory=list)
    is_cut_off: bool = False
    opened_at: int | None = None
    """The step of the given opening, from 0."""

    def opens_now(self, legal_counts: Sequence[int]) -> bool:
        return self.order.opening is not None and self.opened_at is None and legal_counts[self.order.opener] > 1

    def opening_among(self, moves: int) -> int:
        """The place of the given opening among the legal moves, which is now made."""
        self.opened_at = len(self.moves)
        return (self.order.opening or 0) % moves

    def add_step(self, moves: JointMove, legal_counts: list[int], values: list[float] | None) -> None:
        self.moves.append(moves)
        self.legal_counts.append(legal_counts)
        if values:
            self.values.append(values)

    def finish(self, end: Facts, goals: list[int], *, is_cut_off: bool) -> None:
        self.end = end
        self.goals = goals
        self.is_cut_off = is_cut_off


class Sparring(ABC):
    """Plays matches of one game."""

    @abstractmethod
    def most_at_once(self, iterations: int) -> int:
        """How many matches of that budget are best played together."""

    @abstractmethod
    def play(self, orders: Sequence[Order], limit: Limit) -> list[Bout] | None:
        """The matches, or None if they do not all end in time. Those that had ended would be the shortest."""
