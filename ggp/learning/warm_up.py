"""`WarmUp`: a new network's first values, from states of random games.

Self-play sees the end of only a few hundred games in its first seconds. Playouts see millions, and each state here
comes from another game, so they teach what pieces and lines are worth far sooner.
"""

import numpy as np

from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.network.design import Knowledge
from ggp.evaluation.network.forward import Network
from ggp.evaluation.network.optimiser import Rates
from ggp.evaluation.network.samples import Samples
from ggp.evaluation.scale import Scale
from ggp.learning.openings import Openings
from ggp.learning.trainer import Lesson, Trainer
from ggp.runtime.limit import Limit

_AT_ONCE = 1024
_SAMPLES = 40_000


class WarmUp(Trainer):
    """Fits a network to the values of another evaluator."""

    rates = Rates(dense=0.0015, moves=0.005, cells=0.01)
    samples_at_full_rate = 10_000

    def __init__(
        self, knowledge: Knowledge, network: Network, labels: Evaluator, openings: Openings, rng: np.random.Generator
    ) -> None:
        """Only the weights of the knowledge change, since no games are played."""
        super().__init__(labels.engine, Knowledge(knowledge.design, knowledge.weights), network, rng)
        self._labels = labels
        self._openings = openings
        self._scale = Scale(labels.engine)

    def train(self, limit: Limit) -> None:
        """Learn until the time is up, or from as many samples as the budget says, or until more would add little."""
        while self.knowledge.samples < min(_SAMPLES, limit.iterations) and not limit.is_up:
            self.run_round(limit)

    def _lesson(self, limit: Limit) -> Lesson:
        states = self._openings.anywhere(_AT_ONCE)
        values = self._labels.values(states, self._labels.stepper.inspect(states))
        return Lesson(Samples.of_values(states, self._scale.values_of(values)), games=0)

    def _exercises(self, samples: Samples) -> list[Samples]:
        return [samples]
