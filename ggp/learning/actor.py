"""`Actor`: games of self-play side by side, with a short tree search for each move."""

from collections import deque
from typing import NamedTuple

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.profile import several_choose
from ggp.evaluation.network.samples import NO_MOVE, Samples
from ggp.evaluation.scale import Scale
from ggp.learning.openings import Openings
from ggp.learning.trainer import Lesson
from ggp.runtime.arrays import Flags, IntTable
from ggp.runtime.limit import Limit
from ggp.search.mcts.forest import Forest, Outcome

_NOISE = 0.4
_EXPLORING_SHARE = 0.15
_TD_LAMBDA = 0.8
_DISCOUNT = 0.998
_STEPS_TO_WAIT = 6  # A sample's value takes in those of so many later steps.


class _Step(NamedTuple):
    """One move in each game."""

    samples: Samples
    leads_on: Flags  # [game]: whether the game goes on, and no worse move was made just to try it
    games_ended: int


class Actor:
    """Games that go on from one call to the next. One that ends starts again."""

    def __init__(self, forest: Forest, openings: Openings, games: int, rng: np.random.Generator) -> None:
        self.forest = forest
        self._openings = openings
        self._rng = rng
        self._scale = Scale(forest.engine)
        self._stepper = forest.engine.stepper()
        self._states = rng.choice(openings.anywhere(2 * games), games)  # So they end at different times.
        self._plies = np.zeros(games, np.int64)
        self._previous = np.full(games, NO_MOVE, np.int32)
        self._moves_made = 0
        self._steps = deque[_Step]()

    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        """Play on until so many samples are ready, or the time is up. Each move is searched with so many leaves."""
        lessons: list[Lesson] = []
        while len(lessons) * len(self._states) < samples:
            outcome = self.forest.search(self._states, leaves, limit, _NOISE, stop=limit)
            if limit.is_up:
                break
            self._make_moves(outcome)
            if len(self._steps) > _STEPS_TO_WAIT:
                lessons.append(self._oldest_step())
        return lessons

    def _make_moves(self, outcome: Outcome) -> None:
        is_simultaneous = several_choose(outcome.legal.counts[:, self.forest.engine.traits.seats])
        moves = self._chosen(outcome, is_simultaneous)
        samples = Samples(
            self._states, self._scale.values_of(outcome.values), self._previous, *outcome.legal, outcome.shares
        )
        self._states = self._stepper.advance(self._states, moves)
        self._plies += 1
        self._moves_made += 1
        # The last state of a game that is cut off keeps the value that its search gave it, so no goal is learnt.
        is_over = ~self._stepper.inspect(self._states).is_live | (self._plies >= MAX_PLIES)
        is_best = (moves == outcome.best).all(axis=1) | is_simultaneous
        self._steps.append(_Step(samples, is_best & ~is_over, int(is_over.sum())))
        self._states[is_over] = self._openings.at_ply(self._moves_made, int(is_over.sum()))
        self._plies[is_over] = 0
        made = moves[np.arange(len(moves)), outcome.legal.counts.argmax(axis=1)]
        self._previous = np.where(is_over | is_simultaneous, NO_MOVE, made).astype(np.int32)

    def _chosen(self, outcome: Outcome, is_simultaneous: Flags) -> IntTable:
        """The best moves. Now and then they are drawn from the policy, as they always are where several choose."""
        is_drawn = (self._rng.random(len(self._states)) < _EXPLORING_SHARE) | is_simultaneous
        is_player = np.isin(np.arange(outcome.best.shape[1]), self.forest.engine.traits.seats)
        return np.where(is_drawn[:, None] & is_player, outcome.legal.drawn(outcome.shares, self._rng), outcome.best)

    def _oldest_step(self) -> Lesson:
        """Its values are mixed with later ones, as long as the best moves were made (Watkins's Q(λ))."""
        values = self._steps[-1].samples.values
        for step in list(self._steps)[-2::-1]:
            own = step.samples.values
            values = _DISCOUNT * (own + (_TD_LAMBDA * step.leads_on[:, None]).astype(np.float32) * (values - own))
        oldest = self._steps.popleft()
        return Lesson(oldest.samples._replace(values=values), oldest.games_ended)
