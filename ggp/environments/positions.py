"""One game, step by step, as the adapters to other libraries see it."""

import functools
import random
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Facts
from ggp.core.game import JointMove, engine_of, state_of
from ggp.core.observation import Observation, Step
from ggp.core.terms import Term
from ggp.environments.backend import Observations
from ggp.environments.encoding import Encoding, observation_after
from ggp.errors import IllegalMoveError, UsageError
from ggp.vgdl.game import VideoGame
from ggp.wording import printable

LOSS = -1.0

Numbers = TypeVar("Numbers", float, NDArray[np.float64])


def reward_for(goal: Numbers) -> Numbers:
    """Goals from 0 to 100 become rewards from -1 to 1, so that two goals which add up to 100 give a sum of zero."""
    return (goal - 50) / 50


class Position(NamedTuple):
    """A state, and the way to it."""

    facts: Facts
    history: tuple[JointMove, ...] = ()
    observations: tuple[tuple[Observation, ...], ...] = ()
    """What each seat observed at each step. It is empty unless the state is hidden."""

    def __deepcopy__(self, _: object) -> "Position":
        return self

    def seen_by(self, seat: int) -> tuple[Observation, ...]:
        return tuple(step[seat] for step in self.observations)


class Positions:
    """A game's rules in terms of seats and actions."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self._engine = engine_of(encoding.game)
        self.initial = Position(self._engine.initial)
        self.roles = self._engine.traits.seats
        """The role of each seat."""
        self._chance = self._engine.traits.chance_role
        # The states of a video game are large, and seldom come again.
        remembered = 4 if isinstance(encoding.game, VideoGame) else 4096
        self._legal = functools.lru_cache(maxsize=remembered)(self._legal_unless_over)
        self._goals = functools.lru_cache(maxsize=remembered)(self._engine.goals)
        self._advance = functools.lru_cache(maxsize=remembered)(self._engine.advance)
        if self.is_over(self.initial):
            raise UsageError(f"{printable(encoding.game.name)} is over before its first move")

    def __deepcopy__(self, _: object) -> "Positions":
        return self

    def __reduce__(self) -> tuple[type["Positions"], tuple[Encoding]]:
        return Positions, (self.encoding,)

    def has_ended(self, position: Position) -> bool:
        """Whether the state is terminal, or a role has no move."""
        return not self._legal(position.facts)

    def is_cut_off(self, position: Position) -> bool:
        """Whether play has reached the limit of steps, or a limit of the rules, and so has no result."""
        legal = self._legal(position.facts)
        return bool(legal) and (len(position.history) >= MAX_PLIES or self._engine.is_stop(legal[0][0]))

    def is_over(self, position: Position) -> bool:
        return self.has_ended(position) or self.is_cut_off(position)

    def legal(self, position: Position, seat: int) -> tuple[Term, ...]:
        return () if self.is_over(position) else self._legal(position.facts)[self.roles[seat]]

    def choosers(self, position: Position) -> list[int]:
        """The seats that have more than one move."""
        return [seat for seat in range(len(self.roles)) if len(self.legal(position, seat)) > 1]

    def moves_of_chance(self, position: Position) -> tuple[Term, ...]:
        return () if self._chance is None else self._legal(position.facts)[self._chance]

    def goals(self, position: Position) -> list[int]:
        return [self._goals(position.facts)[role] for role in self.roles]

    def rewards(self, position: Position) -> list[float]:
        """The reward of each seat, which is 0 until the game has ended."""
        if not self.has_ended(position):
            return [0.0] * len(self.roles)
        return [reward_for(goal) for goal in self.goals(position)]

    def observe(self, position: Position, seat: int) -> Observations:
        if self.encoding.is_hidden:
            return observation_after(self.encoding, position.seen_by(seat))
        return self.encoding.observe(state_of(self.encoding.game, position.facts))

    def steps_for(self, position: Position, seat: int) -> tuple[Step, ...]:
        """What the player of a seat is told of the way here."""
        return position.seen_by(seat) if self.encoding.is_hidden else position.history

    def move_for(self, position: Position, seat: int, action: int) -> Term:
        """The move of a legal action."""
        moves = self.encoding.moves
        role = printable(self.encoding.seats[seat])
        if not 0 <= action < len(moves):
            raise IllegalMoveError(f"{role} chose action {action}, but they run from 0 to {len(moves) - 1:,}")
        if moves[action] not in self.legal(position, seat):
            raise IllegalMoveError(f"action {action}, {printable(moves[action])}, is not legal for {role}")
        return moves[action]

    def after(self, position: Position, chosen: Mapping[int, Term], luck: Term | None = None) -> Position:
        """The next position, given the moves of the seats that have a choice, and of chance if it has one."""
        moves = [own[0] for own in self._legal(position.facts)]
        for seat, move in chosen.items():
            moves[self.roles[seat]] = move
        if self._chance is not None and luck is not None:
            moves[self._chance] = luck
        joint = tuple(moves)
        observations = position.observations
        if self.encoding.is_hidden:
            seen = (Observation(joint[role], self._engine.percepts(position.facts, joint, role)) for role in self.roles)
            observations = (*observations, tuple(seen))
        return Position(self._advance(position.facts, joint), (*position.history, joint), observations)

    def after_chance(self, position: Position, chosen: Mapping[int, Term], rng: random.Random) -> Position:
        """As `after`, with a random move for chance."""
        luck = self.moves_of_chance(position)
        return self.after(position, chosen, rng.choice(luck) if luck else None)

    def next_choice(self, position: Position, rng: random.Random) -> Position:
        """Play on while no seat has a choice."""
        while not self.is_over(position) and not self.choosers(position):
            position = self.after_chance(position, {}, rng)
        return position

    def _legal_unless_over(self, facts: Facts) -> tuple[tuple[Term, ...], ...]:
        if self._engine.is_terminal(facts):
            return ()
        legal = self._engine.legal(facts)
        return legal if all(legal) else ()
