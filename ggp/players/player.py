"""What a player is, and what it is told when it has to move."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ggp.core.game import (
    Game,
    JointMove,
    Line,
    State,
    checked_move,
    joint_moves_in,
    role_index,
    state_of,
    steps_along,
    traits_of,
)
from ggp.core.observation import Observation
from ggp.core.terms import Term
from ggp.errors import UsageError
from ggp.runtime.clock import Clock, WaitingClock, checked_seconds
from ggp.runtime.interruption import TimeUp
from ggp.runtime.limit import Limit
from ggp.search.hidden.belief import Belief
from ggp.wording import printable

MOST_DRAWN_STATES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One request for a move."""

    game: Game
    """The game on the fastest engine that is ready. States are the same on every engine."""
    role: Term
    state: State | Any  # With `Any` for None, a player for games that hide nothing passes a type check as it is.
    """The current state. None in a game with hidden information: see `draw_states`."""
    legal: tuple[Term, ...]
    """The role's legal moves. Where the state is hidden, these are worked out from the percepts."""
    percepts: tuple[Term, ...]
    """What the role saw of the last joint move, by the game's `sees` rules."""
    history: Sequence[JointMove]
    """The joint moves so far. Where the state is hidden, the other roles' moves are `?`."""
    rng: random.Random
    """A random generator, seeded from the match's seed so that a match can be repeated."""
    all_percepts: Sequence[tuple[Term, ...]] = ()
    """The percepts of each joint move so far."""
    _belief: Belief | None = field(default=None, repr=False)
    _clock: Clock = field(repr=False)
    _on_proposal: Callable[[Term, float | None, int | None], None] = field(repr=False)

    @classmethod
    def of(
        cls, game: Game, role: str, state: State | None = None, *, after: Line = "", seconds: float = 1, seed: int = 0
    ) -> "Turn":
        """A turn outside any match: in a state, or after some moves from the start, which also give its history.

        Where the state is hidden it takes moves, since percepts come from those. The clock starts at its first use.
        """
        seat = role_index(game, role)
        traits = traits_of(game)
        steps = list(steps_along(game, joint_moves_in(game, after)))
        if state not in (None, game.initial) and (steps or traits.has_hidden_information):
            cause = "a state or moves, not both" if steps else "the moves that lead there, since the state is hidden"
            raise UsageError(f"give {cause}")
        states = [game.initial, *(following for _, following in steps)]
        history = [joint for joint, _ in steps]
        state = states[-1] if steps or state is None else state
        legal = () if game.is_terminal(state) else game.legal(state, role)
        if not legal:
            raise UsageError(f"{printable(game.roles[seat])} has no move there: the game is over")
        percepts = tuple(game.sees(before, joint, role) for before, joint in zip(states, history, strict=False))
        belief = Belief(game, seat, seed) if traits.has_hidden_information else None
        if belief:
            observations = [Observation(joint[seat], seen) for joint, seen in zip(history, percepts, strict=True)]
            belief.update(observations)
            history = [step.as_joint_move(seat, len(game.roles)) for step in observations]
            legal = belief.legal()
        return cls(
            game=game,
            role=game.roles[seat],
            state=None if belief else state,
            legal=legal,
            percepts=percepts[-1] if percepts else (),
            all_percepts=percepts,
            history=tuple(history),
            rng=random.Random(seed),
            _belief=belief,
            _clock=WaitingClock(checked_seconds(seconds)),
            _on_proposal=lambda *_: None,
        )

    @property
    def time_left(self) -> float:
        """The seconds that are left. A move that is returned just as they reach 0 is still in time."""
        return self._clock.time_left

    def draw_states(self, n: int) -> list[State]:
        """`n` states that fit all the role's moves and percepts, each as often as it is likely.

        The other roles are taken to have moved at random. Where nothing is hidden, all of them are `state`.
        """
        if not 0 <= n <= MOST_DRAWN_STATES:
            raise UsageError(f"the number of states must be from 0 to {MOST_DRAWN_STATES:,}, not {n}")
        if not self._belief:
            return [self.state] * n
        return [state_of(self.game, facts) for facts in self._belief.draw(n, self.rng)]

    def propose(self, move: str, *, value: float | None = None, iterations: int | None = None) -> None:
        """Name the move to play if time runs out. `value` (the expected goal) and `iterations` go into the record.

        Once the clock has run out, this call ends `choose`.
        """
        self._on_proposal(checked_move(move, self.legal, self.role), value, iterations)
        if self._clock.has_run_out:
            raise TimeUp


def belief_of(turn: Turn) -> Belief:
    """The belief behind a turn whose state is hidden, for the project's own players."""
    assert turn._belief
    return turn._belief


def limit_of(turn: Turn) -> Limit:
    """The time that is left of a turn."""
    return turn._clock.limit


def clock_of(turn: Turn) -> Clock:
    """The clock behind a turn, for the project's own modules."""
    return turn._clock


class Player(ABC):
    """A strategy for any game. Subclass this, and write `choose`."""

    def start(self, game: Game, role: Term, seconds: float) -> None:  # noqa: B027 - optional
        """Called before the first move, with the seconds that are left of the start clock."""

    @abstractmethod
    def choose(self, turn: Turn) -> str | None:
        """One of `turn.legal`; or None, for the last move proposed."""

    def stop(self) -> None:  # noqa: B027 - optional
        """Called when the match is over."""
