"""The one learner. It fits a network to lessons, which come from self-play or from random play."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.lookahead import Lookahead
from ggp.evaluation.network.design import Knowledge
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.network.forward import Network, wire
from ggp.evaluation.network.optimiser import Optimiser, Rates
from ggp.evaluation.network.samples import Samples
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.threads import side_by_side

_AVERAGED_SHARE = 0.15  # Of all the samples so far.


class Lesson(NamedTuple):
    """New samples, and how many games have ended while they were made."""

    samples: Samples
    games: int


def network_for(engine: Engine, knowledge: Knowledge, names: Mapping[str, str]) -> Network:
    """The knowledge, wired to an engine. `names` turns the engine's symbols into those of the design."""
    return Network(wire(knowledge.design, engine, names), knowledge.weights)


def evaluator_for(engine: Engine, knowledge: Knowledge, names: Mapping[str, str]) -> Evaluator:
    """The knowledge, for a search to ask. A network without a policy looks a move ahead for its priors."""
    evaluator = NetworkEvaluator(engine, network_for(engine, knowledge, names))
    return evaluator if knowledge.design.moves else Lookahead(evaluator)


class Trainer(ABC):
    """Improves some knowledge in place. Its weights are a running mean of the `latest` ones, which are noisier."""

    rates: Rates
    samples_at_full_rate: int
    """After these the rates fall, with the square root of the samples."""

    def __init__(
        self, engine: Engine, knowledge: Knowledge, network: Network, rng: np.random.Generator, threads: int = 1
    ) -> None:
        """Several threads fit the same weights without locks, as in Hogwild, so no seed repeats their work."""
        self.knowledge = knowledge
        self.latest = network._replace(weights=knowledge.weights.copy())
        self._rng = rng
        families = knowledge.design.families()
        self._optimisers = [Optimiser(engine, self.latest, families) for _ in range(threads)]

    def run_round(self, limit: Limit = UNLIMITED) -> Lesson | None:
        """Make a lesson, and learn it. There may be none if the time runs out."""
        knowledge = self.knowledge
        began = time.perf_counter()
        lesson = self._lesson(limit)
        if not lesson:
            return None
        rates = self.rates.times((1 + knowledge.samples / self.samples_at_full_rate) ** -0.5)
        self._fit(iter(self._exercises(lesson.samples)), rates, limit)
        knowledge.games += lesson.games
        knowledge.samples += len(lesson.samples.states)
        share = np.float32(min(1, len(lesson.samples.states) / (_AVERAGED_SHARE * knowledge.samples)))
        for mean, latest in zip(knowledge.weights, self.latest.weights, strict=True):
            mean += share * (latest - mean)
        knowledge.seconds += time.perf_counter() - began
        return lesson

    def _fit(self, exercises: Iterator[Samples], rates: Rates, limit: Limit) -> None:
        """Each thread takes the next exercise, until there is none or the time is up."""
        one_at_a_time = threading.Lock()

        def next_exercise() -> Samples | None:
            with one_at_a_time:
                return next(exercises, None)

        def fit(optimiser: Optimiser) -> None:
            while exercise := next_exercise():
                optimiser.fit(exercise, rates)
                if limit.is_up:
                    break

        side_by_side(fit, self._optimisers)

    @abstractmethod
    def _lesson(self, limit: Limit) -> Lesson | None:
        """Play for a moment."""

    @abstractmethod
    def _exercises(self, samples: Samples) -> Iterable[Samples]:
        """What to fit the network to, now that there are these new samples."""
