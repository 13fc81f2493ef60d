"""A network as an `Evaluator`."""

from ggp.core.engine import Engine
from ggp.core.stepper import StateInfo, States
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.movers import movers_of
from ggp.evaluation.network.forward import Network, evaluate, new_accumulator
from ggp.evaluation.scale import Scale
from ggp.runtime.arrays import FloatTable


class NetworkEvaluator(Evaluator):
    """Asks a network, whose weights may go on changing."""

    def __init__(self, engine: Engine, network: Network) -> None:
        super().__init__(engine)
        self.network = network
        self._scale = Scale(engine)

    def values(self, states: States, info: StateInfo) -> FloatTable:
        values = self._scale.values_of(info.goals)
        evaluate(self.network, new_accumulator(self.network), states, movers_of(self.engine, info), values)
        return self._scale.goals_of(values)
