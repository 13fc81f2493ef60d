"""Random playouts as an `Evaluator`."""

from typing import Self

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, new_batch
from ggp.core.engine import Engine
from ggp.core.stepper import StateInfo, States
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.arrays import FloatTable

_LEVEL = 50


class PlayoutEvaluator(Evaluator):
    """The mean goals of some random playouts, without those that are cut off. If all are, each role gets 50."""

    def __init__(self, engine: Engine, playouts: int, seed: int, plies: int | None = None) -> None:
        """With `plies`, playouts stop after so many, and count with the goals that hold there."""
        super().__init__(engine)
        self._playouts = playouts
        self._seed = seed
        self._plies = plies
        self._simulator = engine.simulator(seed)

    def values(self, states: States, info: StateInfo) -> FloatTable:
        values = info.goals.astype(np.float32)
        starts = np.repeat(states[info.is_live], self._playouts, axis=0)
        if len(starts):
            batch = new_batch(len(starts), values.shape[1])
            batch.limits[:] = self._plies or MAX_PLIES
            self._simulator.start_from(starts)
            self._simulator.run(batch, len(starts))
            has_ended = ((batch.endings != CUT_OFF) | bool(self._plies)).reshape(-1, self._playouts, 1)
            leads = (batch.goals - _LEVEL).reshape(-1, self._playouts, values.shape[1])
            values[info.is_live] = _LEVEL + (leads * has_ended).sum(axis=1) / np.maximum(1, has_ended.sum(axis=1))
        return values

    def for_another_thread(self) -> Self:
        return type(self)(self.engine, self._playouts, self._seed + 1, self._plies)
