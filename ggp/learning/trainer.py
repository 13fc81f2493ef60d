"""The one learner. It fits a network to lessons, which come from self-play or from random play."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.evaluation.network.design import Knowledge
from ggp.evaluation.network.forward import Network, wire
from ggp.evaluation.network.optimiser import Optimiser, Samples, Symmetries
from ggp.runtime.limit import UNLIMITED, Limit

_AVERAGED_SHARE = 0.15  # Of all the samples so far.


class Lesson(NamedTuple):
    """Samples to learn, and how many games have ended while they were made."""

    samples: Samples
    games: int


def network_for(engine: Engine, knowledge: Knowledge, names: Mapping[str, str]) -> Network:
    """The knowledge, wired to an engine. `names` turns the engine's symbols into those of the design."""
    assert engine.vocabulary
    return Network(wire(knowledge.design, engine.roles, engine.vocabulary.facts, names), knowledge.weights)


class Trainer(ABC):
    """Improves some knowledge in place. Its weights are a running mean of the `latest` ones, which are noisier."""

    passes: int
    """How often each lesson is gone through."""
    rate: float
    samples_at_full_rate: int
    """After these the rate falls, with the square root of the samples."""

    def __init__(
        self, knowledge: Knowledge, network: Network, symmetries: Symmetries, rng: np.random.Generator
    ) -> None:
        self.knowledge = knowledge
        self.latest = network._replace(weights=knowledge.weights.copy())
        self._rng = rng
        self._optimiser = Optimiser(self.latest, knowledge.design.families(), symmetries)

    def run_round(self, limit: Limit = UNLIMITED) -> bool:
        """Make a lesson, and learn it. Returns whether there was one."""
        knowledge = self.knowledge
        began = time.monotonic()
        lesson = self._lesson(limit)
        if not lesson:
            return False
        rate = self.rate / (1 + knowledge.samples / self.samples_at_full_rate) ** 0.5
        for _ in range(1 if limit.is_up else self.passes):
            self._optimiser.fit(lesson.samples, rate, self._rng)
        knowledge.games += lesson.games
        knowledge.samples += len(lesson.samples.states)
        share = min(1, len(lesson.samples.states) / (_AVERAGED_SHARE * knowledge.samples))
        knowledge.weights += np.float32(share) * (self.latest.weights - knowledge.weights)
        knowledge.seconds += time.monotonic() - began
        return True

    @abstractmethod
    def _lesson(self, limit: Limit) -> Lesson | None:
        """Play for a moment. There may be no lesson if the time runs out."""
