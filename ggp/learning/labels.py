"""The evaluators whose values a new network learns first. All of them rest on random play."""

import numpy as np

from ggp.core.batch import new_batch
from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.core.stepper import StateInfo, States
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.playouts import PlayoutEvaluator
from ggp.evaluation.scale import Scale
from ggp.runtime.arrays import FloatTable

_MOST_PLAYOUTS = 24
_GATES_A_LABEL = 30_000_000  # For a whole batch of the lanes. That takes about as long as to learn the labels.
_LOOK_AHEAD = 0.15  # As a share of a game.
_GAIN = 1.5
_GLIMPSES = 3
_WEIGHT_OF_MOBILITY = 0.3  # Its deviation, where values go from -1 to 1.
_LEAST_EVIDENCE = 3.0  # In standard errors of a correlation.


def first_labels(engine: Engine, profile: GameProfile, has_rare_lines: bool, seed: int) -> Evaluator:
    """As many playouts as are affordable. If all of them would end alike, they stop early for the goals on the way."""
    playouts = int(np.clip(_GATES_A_LABEL / (engine.ply_cost * profile.mean_plies), 1, _MOST_PLAYOUTS))
    plies_ahead = 1 + int(_LOOK_AHEAD * profile.mean_plies)
    never_scores = profile.usual_share == 1 and not has_rare_lines
    labels: Evaluator = PlayoutEvaluator(engine, playouts, seed, plies_ahead if never_scores else None)
    if has_rare_lines and len(engine.traits.seats) > 1:
        labels = WithMobility(labels, plies_ahead, seed + 1)
    return Sharpened(labels)


class Sharpened(Evaluator):
    """The values of random play, moved towards a win or a loss. Good play makes more of a lead."""

    def __init__(self, inner: Evaluator) -> None:
        super().__init__(inner.engine)
        self._inner = inner
        self._scale = Scale(self.engine)

    def values(self, states: States, info: StateInfo) -> FloatTable:
        values = self._scale.values_of(self._inner.values(states, info))
        return self._scale.goals_of(_GAIN * values / np.sqrt(1 + (_GAIN**2 - 1) * values**2))


class WithMobility(Evaluator):
    """Playouts that seldom score, and the lead in moves that a role will have a little later, if that goes with them.

    Their own results are too few to tell a rook from a pawn. They only have to tell whether more moves are better.
    """

    def __init__(self, playouts: Evaluator, plies_ahead: int, seed: int) -> None:
        super().__init__(playouts.engine)
        self._playouts = playouts
        self._plies_ahead = plies_ahead
        self._simulator = self.engine.simulator(seed)
        self._scale = Scale(self.engine)
        self._evidence = 0.0
        self._batches = 0

    def values(self, states: States, info: StateInfo) -> FloatTable:
        seats = self.engine.traits.seats
        values = self._scale.values_of(self._playouts.values(states, info))
        moves = np.sum([self._moves_later(states) for _ in range(_GLIMPSES)], axis=0)
        leads = _standardised(moves[:, seats] - moves[:, seats].mean(axis=1, keepdims=True))
        self._evidence += float((leads * _standardised(values[:, seats])).mean() * len(states) ** 0.5)
        self._batches += 1
        if abs(self._evidence) > _LEAST_EVIDENCE * self._batches**0.5:
            values[:, seats] += np.sign(self._evidence) * _WEIGHT_OF_MOBILITY * leads * info.is_live[:, None]
        return self._scale.goals_of(values.clip(-1, 1))

    def _moves_later(self, states: States) -> FloatTable:
        """How many moves each role has in one round of turns, after some random ones."""
        batch = new_batch(len(states), len(self.engine.roles), end_words=states.shape[1])
        counts = np.zeros(batch.goals.shape, np.float32)
        for plies in [self._plies_ahead] + [1] * (self.engine.round_length - 1):
            batch.limits[:] = plies
            self._simulator.start_from(states)
            self._simulator.run(batch, len(states))
            states = batch.end_states.copy()
            counts += self.stepper.inspect(states).legal_counts
        return counts


def _standardised(columns: FloatTable) -> FloatTable:
    return np.asarray((columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-6))
