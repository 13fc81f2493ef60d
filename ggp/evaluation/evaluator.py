"""Ways to give states their values: by a network or by playouts."""

import itertools
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ggp.core.batch import CUT_OFF, Batch, new_batch
from ggp.core.engine import Engine
from ggp.core.stepper import StateInfo
from ggp.core.traits import CHANCE
from ggp.evaluation.network.forward import Network, evaluate, new_accumulator
from ggp.runtime.arrays import FloatTable, Ints, IntTable, WordTable
from ggp.runtime.jit import kernel
from ggp.search.bestfirst.forest import OVER
from ggp.search.mcts.config import Scorer


class Scale:
    """Turns goals into values from -1 to 1. Those stand for 0 and 100, or for a game's goals that lie further out."""

    def __init__(self, engine: Engine) -> None:
        goals = [0, 100, *itertools.chain(*map(engine.goal_range, range(len(engine.roles))))]
        self._lowest = min(goals)
        self._half_range = (max(goals) - self._lowest) / 2
        self.half_a_point = 0.5 / self._half_range

    def values_of(self, goals: IntTable) -> FloatTable:
        return np.asarray((goals - self._lowest).astype(np.float32) / self._half_range - 1)

    def goals_of(self, values: FloatTable) -> FloatTable:
        return self._half_range * values + (self._half_range + self._lowest)


class Evaluator(ABC):
    """Guesses what states are worth to each role. It belongs to one thread at a time."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.scale = Scale(engine)
        self.chance_role = engine.roles.index(CHANCE) if CHANCE in engine.roles else -1

    def assess(self, states: WordTable, info: StateInfo) -> tuple[Ints, FloatTable]:
        """The mover of each state, and its values. Where the game is over, they are those of the goals."""
        movers = self.movers(info)
        values = self.scale.values_of(info.goals)
        self._guess(states, movers, values)
        return movers, values

    def movers(self, info: StateInfo) -> Ints:
        """Who moves in each state, as the nodes of a forest have it."""
        movers = np.empty(len(info.goals), np.int32)
        _find_movers(info.legal_counts, self.chance_role, movers)
        return movers

    @abstractmethod
    def _guess(self, states: WordTable, movers: Ints, values: FloatTable) -> None:
        """Fill in the values of the states that have a mover."""


class NetworkEvaluator(Evaluator):
    """Asks a network."""

    def __init__(self, engine: Engine, network: Network) -> None:
        super().__init__(engine)
        self._network = network

    def _guess(self, states: WordTable, movers: Ints, values: FloatTable) -> None:
        evaluate(self._network, new_accumulator(self._network), states, movers, values)


@dataclass(frozen=True)
class NetworkValue:
    """A network as the value of the playouts that tree search cuts short."""

    engine: Engine
    network: Network

    def scorer(self) -> Scorer:
        evaluator = NetworkEvaluator(self.engine, self.network)
        stepper = self.engine.stepper()

        def score(batch: Batch, results: FloatTable) -> None:
            cut = np.flatnonzero(batch.endings[: len(results)] == CUT_OFF)
            states = batch.end_states[cut]
            results[cut] = evaluator.scale.goals_of(evaluator.assess(states, stepper.inspect(states))[1])

        return score


class PlayoutEvaluator(Evaluator):
    """Takes the mean of some random playouts, but for those that are cut off. If all are, the state is level."""

    def __init__(self, engine: Engine, playouts: int, seed: int) -> None:
        super().__init__(engine)
        self._playouts = playouts
        self._simulator = engine.simulator(seed)

    def _guess(self, states: WordTable, movers: Ints, values: FloatTable) -> None:
        starts = np.repeat(states[movers != OVER], self._playouts, axis=0)
        if len(starts):
            self._simulator.start_from(starts)
            batch = new_batch(len(starts), values.shape[1])
            self._simulator.run(batch, len(starts))
            has_ended = (batch.endings != CUT_OFF).reshape(-1, self._playouts, 1)
            results = self.scale.values_of(batch.goals).reshape(-1, self._playouts, values.shape[1])
            sums = (results * has_ended).sum(axis=1)
            values[movers != OVER] = sums / np.maximum(1, has_ended.sum(axis=1))


@kernel
def _find_movers(legal_counts: IntTable, chance_role: int, movers: Ints) -> None:
    """The one role that has a choice; the first if none has; the number of roles for chance or several; or OVER."""
    roles = legal_counts.shape[1]
    for state in range(len(movers)):
        mover = 0
        choosers = 0
        fewest = 1
        for role in range(roles):
            fewest = min(fewest, legal_counts[state, role])
            if legal_counts[state, role] > 1:
                mover = role
                choosers = choosers + 1
        movers[state] = OVER if not fewest else roles if choosers > 1 or (choosers and mover == chance_role) else mover
