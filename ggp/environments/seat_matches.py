"""Many matches, in each of which a learner has one seat. They move on by different numbers of steps."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ggp.core.batch import MAX_PLIES
from ggp.core.game import State
from ggp.environments.array_rules import ArrayRules
from ggp.environments.backend import Bits, Masks, Observations
from ggp.environments.checks import checked_actions
from ggp.environments.encoding import Encoding, shaped
from ggp.environments.memories import Memories
from ggp.errors import PlayerError, UsageError
from ggp.runtime.arrays import Longs, LongTable
from ggp.wording import printable

BatchPolicy: TypeAlias = Callable[[Observations, Bits], ArrayLike]
"""From the observations and the masks of many choices to an action for each."""


class SeatMatches:
    """Matches in rows, each of which stands at a choice of its learner, or at its end.

    Without a `policy`, the other seats play at random. A match that is over before the learner's first choice *waits*:
    it shows its start, until one `play` brings its end.
    """

    def __init__(self, encoding: Encoding, n: int, seats: Sequence[int], policy: BatchPolicy | None) -> None:
        self.rules = ArrayRules(encoding)
        stepping = self.rules.stepping
        if not stepping.inspect(stepping.start).is_live[0]:
            raise UsageError(f"{printable(encoding.game.name)} is over before its first move")
        self.seats = np.zeros(n, np.int64)
        """The learner's seat in each row."""
        self.goals = np.zeros(n, np.int64)
        """The learner's goal, where the match has ended."""
        self.is_waiting = np.zeros(n, bool)
        self._has_ended = np.zeros(n, bool)
        self._is_cut = np.zeros(n, bool)
        self._encoding = encoding
        self._possible_seats = np.array(seats)
        self._policy = policy
        self._plies = np.zeros(n, np.int32)
        self._states = stepping.start.repeat(n, axis=0)
        self._first_masks = stepping.masks(stepping.start)
        self._masks = stepping.masks(self._states)
        self._memories = Memories(encoding, n) if encoding.is_hidden else None

    @property
    def has_ended(self) -> Bits:
        return self._has_ended & ~self.is_waiting

    @property
    def is_cut(self) -> Bits:
        return self._is_cut & ~self.is_waiting

    def begin(self, rows: Longs, rng: np.random.Generator) -> None:
        """Start new matches in these rows."""
        self.seats[rows] = rng.choice(self._possible_seats, len(rows))
        self.rules.stepping.restart(self._states, rows)
        self._plies[rows] = 0
        self._has_ended[rows] = False
        self._is_cut[rows] = False
        for masks, first in zip(self._masks, self._first_masks, strict=True):
            masks[rows] = first
        if self._memories:
            self._memories.forget(rows)
        has_choice = self._first_masks.of_seats[0].sum(axis=1) > 1
        self._play_until_asked(rows[~has_choice[self.seats[rows]]], rng)
        self.is_waiting[rows] = self._has_ended[rows] | self._is_cut[rows]

    def allows(self, actions: Longs) -> Bits:
        """Whether the learner's action in each row is legal. Where the match waits, any is."""
        return self.is_waiting | self._are_legal(np.arange(len(actions)), self.seats, actions)

    def play(self, rows: Longs, actions: Longs, rng: np.random.Generator) -> None:
        """Make the learner's legal actions in these rows, and all the steps up to its next choices."""
        moving = rows[~self.is_waiting[rows]]
        self.is_waiting[rows] = False
        if len(moving):
            self._play_until_asked(self._step(moving, actions[moving], rng), rng)

    def observations(self) -> Observations:
        """What the learner sees in each row."""
        stepping = self.rules.stepping
        observations = self._observe(np.arange(len(self.seats)), self.seats)
        if self.is_waiting.any():
            observations[self.is_waiting] = False if self._memories else stepping.observe(stepping.start)
        return observations

    def scores(self) -> Longs:
        """The score of a video game in each row."""
        return np.where(self.is_waiting, 0, self.rules.stepping.scores(self._states))

    def masks(self) -> Bits:
        """The learner's legal actions in each row. It has none where the match is over."""
        masks = self._masks_of(np.arange(len(self.seats)), self.seats)
        masks[self._has_ended | self._is_cut] = False
        masks[self.is_waiting] = self._first_masks.of_seats[0, self.seats[self.is_waiting]]
        return masks

    def state(self, row: int) -> State:
        return self._encoding.game.initial if self.is_waiting[row] else self.rules.state_in(self._states, row)

    def _play_until_asked(self, rows: Longs, rng: np.random.Generator) -> None:
        while len(rows):
            rows = self._step(rows, None, rng)

    def _step(self, rows: Longs, own_actions: Longs | None, rng: np.random.Generator) -> Longs:
        """One joint move in each of these rows. Returns those that go on without a choice for the learner."""
        rules = self.rules
        stepping = rules.stepping
        seats = self.seats[rows]
        places = np.arange(len(rows))
        masks = Masks._make(part.take(rows, axis=0) for part in self._masks)
        actions = rules.random_actions(masks, rng).astype(np.int64)
        if own_actions is not None:
            actions[places, seats] = own_actions
        if self._policy:
            self._ask(self._policy, rows, masks, actions)
        states = self._states.take(rows, axis=0)
        moves = rules.joint_moves(actions, masks, rng)
        if self._memories:
            states, percepts = stepping.advance_with_percepts(states, moves)
            self._memories.note(actions, percepts, rows)
        else:
            states = stepping.advance(states, moves)
        self._states[rows] = states
        self._plies[rows] += 1
        for kept, new in zip(self._masks, stepping.masks(states), strict=True):
            kept[rows] = new
        info = stepping.inspect(states)
        roles = rules.roles[seats]
        is_live = info.is_live
        self._plies[rows[stepping.stopped(states)]] = MAX_PLIES
        is_cut = is_live & (self._plies[rows] >= MAX_PLIES)
        self._has_ended[rows] = ~is_live
        self._is_cut[rows] = is_cut
        self.goals[rows] = info.goals[places, roles]
        return np.asarray(rows[is_live & ~is_cut & (info.legal_counts[places, roles] == 1)])

    def _ask(self, policy: BatchPolicy, rows: Longs, masks: Masks, actions: LongTable) -> None:
        """Put in the policy's actions for the other seats that have a choice."""
        is_asked = masks.of_seats.sum(axis=2) > 1
        is_asked[np.arange(len(rows)), self.seats[rows]] = False
        places, seats = np.nonzero(is_asked)
        if not len(places):
            return
        rows = rows[places]
        answers = policy(self._observe(rows, seats), self._masks_of(rows, seats))
        chosen = checked_actions(answers, rows.shape, "observation that the opponent was given")
        faults = np.flatnonzero(~self._are_legal(rows, seats, chosen))
        if len(faults):
            refusal = self.rules.refusal(*(int(column[faults[0]]) for column in (rows, seats, chosen)))
            raise PlayerError(f"the opponent failed in {refusal}")
        actions[places, seats] = chosen

    def _observe(self, rows: Longs, seats: Longs) -> Observations:
        if self._memories:
            return shaped(self._encoding, self._memories.features_of(rows, seats))
        return self.rules.stepping.observe(self._states.take(rows, axis=0))

    def _masks_of(self, rows: Longs, seats: Longs) -> Bits:
        _, seat_count, width = self._masks.of_seats.shape
        return np.asarray(self._masks.of_seats.reshape(-1, width).take(rows * seat_count + seats, axis=0))

    def _are_legal(self, rows: Longs, seats: Longs, actions: Longs) -> Bits:
        nearest = actions.clip(0, len(self._encoding.moves) - 1)
        return np.asarray((nearest == actions) & self._masks.of_seats[rows, seats, nearest])
