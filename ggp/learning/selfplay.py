"""Self-play: many games at once, with a small search for each move. The network learns what the searches find."""

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.network.optimiser import Samples, join_samples
from ggp.learning.shallow import ShallowSearch, Step
from ggp.runtime.arrays import WordTable

_RANDOM_SHARE = 0.12
_LAMBDA = 0.8
_DISCOUNT = 0.997


class SelfPlay:
    """Games that go on from one call to the next. One that ends starts again."""

    def __init__(self, evaluator: Evaluator, states: WordTable, rng: np.random.Generator) -> None:
        self._search = ShallowSearch(evaluator, rng)
        self._states = states
        self._initial = evaluator.engine.pack([evaluator.engine.initial])
        self._plies = np.zeros(len(states), np.int64)
        self._steps: list[Step] = []

    def move(self, expansions: int) -> int:
        """Make a move in every game. Returns how many have ended."""
        step = self._search.step(self._states, expansions, _RANDOM_SHARE)
        # The last state of a game that is cut off keeps the value that its search gave it, so no goal is learnt.
        is_over = step.has_ended | (self._plies + 1 >= MAX_PLIES)
        self._steps.append(step._replace(has_ended=is_over))
        self._states = np.where(is_over[:, None], self._initial, step.following)
        self._plies = np.where(is_over, 0, self._plies + 1)
        return int(is_over.sum())

    def take_samples(self) -> Samples:
        """The states that were searched since the last call.

        Each has the value that its search gave it (*tree learning*). For those of the games themselves, that is mixed
        with the values of later ones, as long as the best moves were played (Watkins's Q(λ)).
        """
        steps = self._steps
        self._steps = []
        for step, following in zip(steps[-2::-1], steps[::-1], strict=False):
            share = (_LAMBDA * (step.is_best & ~step.has_ended)).astype(np.float32)[:, None]
            step.roots.targets[:] += share * (following.roots.targets - step.roots.targets)
        samples = join_samples([part for step in steps for part in (step.roots, step.inner)])
        return samples._replace(targets=_DISCOUNT * samples.targets)
