"""`Scale`: goals as values from -1 to 1, which is what networks give."""

import itertools

import numpy as np

from ggp.core.engine import Engine
from ggp.runtime.arrays import FloatTable, IntTable


class Scale:
    """Converts goals and values. -1 and 1 stand for 0 and 100, or for a game's goals that lie further out."""

    def __init__(self, engine: Engine) -> None:
        goals = [0, 100, *itertools.chain(*map(engine.goal_range, range(len(engine.roles))))]
        self._lowest = min(goals)
        self._half_range = (max(goals) - self._lowest) / 2
        self.half_a_point = 0.5 / self._half_range

    def values_of(self, goals: IntTable | FloatTable) -> FloatTable:
        return np.asarray((goals - self._lowest).astype(np.float32) / self._half_range - 1)

    def goals_of(self, values: FloatTable) -> FloatTable:
        return self._half_range * values + (self._half_range + self._lowest)
