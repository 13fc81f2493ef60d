"""What a player is, and what it is told when it has to move."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ggp.gdl.terms import Term
from ggp.players.clock import Clock, TimeUp
from ggp.reasoner.game import Game, JointMove, State, checked_move


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One request for a move."""

    game: Game
    """The game on the fastest engine that is ready. States are the same on every engine."""
    role: Term
    state: State
    legal: tuple[Term, ...]
    percepts: tuple[Term, ...]
    """What the role saw of the last joint move, by the game's `sees` rules."""
    history: Sequence[JointMove]
    """The joint moves so far."""
    rng: random.Random
    """Seeded from the match's seed, so that a match can be repeated."""
    _clock: Clock = field(repr=False)
    _on_proposal: Callable[[Term, float | None, int | None], None] = field(repr=False)

    @property
    def time_left(self) -> float:
        """Seconds. A move that is returned just as they reach 0 is still in time."""
        return self._clock.time_left

    def propose(self, move: str, *, value: float | None = None, iterations: int | None = None) -> None:
        """Name the move to play if time runs out. `value` (the expected goal) and `iterations` go into the record.

        Once the clock has run out, this call ends `choose`.
        """
        self._on_proposal(checked_move(move, self.legal, self.role), value, iterations)
        if self._clock.has_run_out:
            raise TimeUp


class Player(ABC):
    """Subclass this, and write `choose`."""

    def start(self, game: Game, role: Term, seconds: float) -> None:  # noqa: B027 - optional
        """Called before the first move, with the seconds that are left of the start clock."""

    @abstractmethod
    def choose(self, turn: Turn) -> str | None:
        """One of `turn.legal`; or None, for the last move proposed."""

    def stop(self) -> None:  # noqa: B027 - optional
        """Called when the match is over."""
