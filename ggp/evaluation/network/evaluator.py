"""A network as an `Evaluator`."""

from typing import Self

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import LegalMoves, StateInfo, States
from ggp.evaluation.evaluator import Evaluator, Judgement
from ggp.evaluation.network.forward import Network, evaluate, new_layers
from ggp.evaluation.network.positions import PositionMaker
from ggp.evaluation.network.sight.lookout import Lookout
from ggp.evaluation.scale import Scale
from ggp.runtime.arrays import FloatTable

_NO_PRIORS = np.zeros(0, np.float32)


class NetworkEvaluator(Evaluator):
    """Asks a network, whose weights may go on changing."""

    def __init__(self, engine: Engine, network: Network) -> None:
        super().__init__(engine)
        self.network = network
        self._scale = Scale(engine)
        self._layers = new_layers(network)
        self._maker = position_maker(engine, network)

    def values(self, states: States, info: StateInfo) -> FloatTable:
        values = self._scale.values_of(info.goals)
        evaluate(self.network, self._layers, self._maker.positions(states, info=info), values, _NO_PRIORS)
        return self._scale.goals_of(values)

    def judge(self, states: States, legal: LegalMoves) -> Judgement:
        values = np.zeros(legal.counts.shape, np.float32)
        priors = np.ones(len(legal.moves), np.float32)
        evaluate(self.network, self._layers, self._maker.positions(states, legal), values, priors)
        return Judgement(self._scale.goals_of(values), priors)

    def for_another_thread(self) -> Self:
        return type(self)(self.engine, self.network)


def position_maker(engine: Engine, network: Network) -> PositionMaker:
    """A maker of the positions that a network takes."""
    wiring = network.wiring
    lookout = Lookout(wiring.cells, wiring.sight)
    return PositionMaker(engine, wiring.turns, lookout, shows_moves=len(wiring.signals.entries) > 0)
