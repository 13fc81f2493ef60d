"""A user's evaluation file as an `Evaluator`. Each of its weighted conditions is a probe of the engine."""

from typing import Self

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import StateInfo, States
from ggp.core.terms import parts_of
from ggp.evaluation.evaluator import RoleEvaluator
from ggp.gdl.weights import weight_value
from ggp.runtime.arrays import Doubles
from ggp.runtime.bits import unpack_flags

_HALFWAY_SCORE = 100  # A weighted sum of this size is worth 75.


class WeightsEvaluator(RoleEvaluator):
    """A role's weighted sum less its rivals'. Squeezing it between 0 and 100 keeps its order, and so each choice."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._weights = np.zeros((len(engine.roles), 0))  # [role, probe]

    def values_for(self, role: int, states: States, info: StateInfo) -> Doubles:
        scores = self.scores(role, info)
        return np.where(info.is_live, 50 + 50 * scores / (abs(scores) + _HALFWAY_SCORE), info.goals[:, role])

    def scores(self, role: int, info: StateInfo) -> Doubles:
        """For each state, the weights of the probes that hold, added up."""
        probes = self.stepper.probes
        new = probes[self._weights.shape[1] :]  # The prover numbers its probes as it meets them.
        if new:
            columns = [[self._weigh(probe, name) for probe in new] for name in self.engine.roles]
            self._weights = np.hstack([self._weights, columns])
        return np.asarray((unpack_flags(info.probes, len(probes)) * self._weights[role]).sum(axis=1))

    def for_another_thread(self) -> Self:
        return type(self)(self.engine)

    def _weigh(self, probe: str, role: str) -> float:
        _, owner, weight, *_ = parts_of(probe)
        if owner not in self.engine.roles:
            return 0
        return weight_value(weight) if owner == role else -weight_value(weight)
