"""What a state is worth by the paper's formula 1, with the preservation of its Figure 2."""

from typing import NamedTuple

import numpy as np

from ggp.core.game import Game
from ggp.core.stepper import StateInfo, States
from ggp.evaluation.evaluator import RoleEvaluator
from ggp.runtime.arrays import Doubles
from ggp.runtime.bits import set_bits
from ggp.runtime.limit import Limit
from ggp.search.climbing.features import (
    HELD,
    NPC,
    PORTAL,
    RESOURCE,
    Distance,
    Features,
    Sightings,
    by_path,
    declared,
    euclidean,
    squared,
)
from ggp.search.climbing.idle import find_idle_move
from ggp.search.climbing.model import NO_MOVE, ForwardModel, Frames
from ggp.search.climbing.options import EnhicOptions, HeuristicOptions

# Where goals stand in for the score, all 100 of them must weigh less than a win, as the paper means a score to.
_GOALS_TO_A_POINT = 10


class Preservation(NamedTuple):
    """The paper's parameters: how many idle steps are looked at, a point's worth, and a step's discount."""

    horizon: int
    beta: float
    epsilon: float


def heuristic_for(game: Game, role: int, options: HeuristicOptions, limit: Limit) -> "Heuristic":
    """The heuristic of a game that has the probes for it, with all that the options ask for."""
    links = declared(game, "arcade_link", game.roles[role]) if options.distance == "path" else []
    idle = None
    preservation = None
    if isinstance(options, EnhicOptions):
        idle = find_idle_move(game, role, limit)
        preservation = Preservation(options.horizon, options.beta, options.epsilon) if options.preservation else None
    model = ForwardModel(game, role, idle)
    straight = squared if options.distance == "squared" else euclidean
    heuristic = Heuristic(model, options, by_path(links) if links else straight, preservation)
    if not limit.is_up:  # The first use of all this is slow, and had better not be on a play clock.
        heuristic.costs(model.frames_of(model.engine.initial))
    return heuristic


class Heuristic(RoleEvaluator):
    """The values of one role, which are its costs negated, and so in the paper's units. Others get their goals."""

    def __init__(
        self, model: ForwardModel, options: HeuristicOptions, distance: Distance, preservation: Preservation | None
    ) -> None:
        super().__init__(model.engine)
        self.stepper = model.stepper
        self.model = model
        self._options = options
        self._features = Features(model.stepper.probes, distance)
        self._preservation = preservation

    def values_for(self, role: int, states: States, info: StateInfo) -> Doubles:
        if role != self.model.role:
            return info.goals[:, role].astype(np.float64)
        return -self.costs(Frames(self.model.legal_moves, states, info))

    def costs(self, frames: Frames) -> Doubles:
        """The paper's formula, by which lower is better."""
        options = self._options
        features = self._features
        seen = _sightings(frames)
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
        horizon, beta, epsilon = self._preservation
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
        if self.model.has_score:
            return self._features.score(_sightings(frames))
        return frames.info.goals[:, self.model.role] / _GOALS_TO_A_POINT


def _sightings(frames: Frames) -> Sightings:
    return Sightings(len(frames), *set_bits(frames.info.probes))
