"""What a state is worth by the paper's formula 1, with the preservation of its Figure 2. Lower is better."""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Doubles
from ggp.search.climbing.features import HELD, NPC, PORTAL, RESOURCE, Distance, Features
from ggp.search.climbing.model import NO_MOVE, ForwardModel, Frames
from ggp.search.climbing.options import HeuristicOptions

# Where goals stand in for the score, all 100 of them must weigh less than a win, as the paper means a score to.
_GOALS_TO_A_POINT = 10


class Preservation(NamedTuple):
    """How far staying idle is looked at, what a point is worth there, and the discount for each step."""

    horizon: int
    beta: float
    epsilon: float


class Heuristic:
    """Values states for one role."""

    def __init__(
        self, model: ForwardModel, options: HeuristicOptions, distance: Distance, preservation: Preservation | None
    ) -> None:
        self.model = model
        self._options = options
        self._features = Features(model.stepper.probes, distance)
        self._preservation = preservation

    def values(self, frames: Frames) -> Doubles:
        options = self._options
        features = self._features
        seen = frames.seen
        values = (
            options.k_distance * (features.mean_distance(seen, PORTAL) + features.mean_distance(seen, RESOURCE))
            + options.k_npc * features.count(seen, NPC)
            - options.k_resource * features.count(seen, HELD)
            - options.k_score * self._scores(frames)
            - self.preservation(frames)
        )
        return np.where(frames.is_over, -options.alpha * self.model.outcomes(frames), values)

    def preservation(self, frames: Frames) -> Doubles:
        """What the role gains or loses by staying idle. The count ends early where it has to choose a move."""
        values = np.zeros(len(frames))
        if self._preservation is None:
            return values
        model = self.model
        (horizon, beta, epsilon) = self._preservation
        origins = np.arange(len(frames))
        scores = self._scores(frames)
        for step in range(1, horizon + 1):
            moves = model.idle_moves(frames)
            rows = np.flatnonzero(moves != NO_MOVE)
            if not len(rows):
                break
            frames = model.advance(frames, rows, moves[rows])
            origins = origins[rows]
            earlier = scores[rows]
            scores = self._scores(frames)
            ending = model.outcomes(frames) * self._options.alpha * epsilon**step
            going_on = values[origins] + (scores - earlier) * beta * epsilon**step
            values[origins] = np.where(frames.is_over, ending, going_on)
        return values

    def _scores(self, frames: Frames) -> Doubles:
        return self._features.score(frames.seen) if self.model.has_score else frames.goals / _GOALS_TO_A_POINT
