"""`Evaluator`: the one way in which a search asks what states are worth."""

import copy
from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import LegalMoves, StateInfo, States
from ggp.runtime.arrays import Doubles, Floats, FloatTable


class Judgement(NamedTuple):
    """What an evaluator makes of some states and their moves."""

    values: FloatTable  # [state, role]: the goal that the role can expect
    priors: Floats  # For each move, how likely it is to be its role's best.


class Evaluator(ABC):
    """A guess at what states are worth to each role, and at which moves are best. It belongs to one thread.

    Its methods take the `StateInfo` that its own `stepper` gives, since a search has usually worked that out already.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.stepper = engine.stepper()

    @abstractmethod
    def values(self, states: States, info: StateInfo) -> FloatTable:
        """`[state, role]`: the goal that the role can expect. Where the game is over, that is its goal."""

    def values_for(self, role: int, states: States, info: StateInfo) -> Doubles:
        """One role's values."""
        return self.values(states, info)[:, role].astype(np.float64)

    def judge(self, states: States, legal: LegalMoves) -> Judgement:
        """The values of states in which play goes on, and the priors of some moves, which here are all alike."""
        counts = legal.counts.ravel()
        return Judgement(
            self.values(states, self.stepper.inspect(states)), (1 / counts.repeat(counts)).astype(np.float32)
        )

    def for_another_thread(self) -> Self:
        """The same evaluator with a stepper of its own."""
        twin = copy.copy(self)
        twin.stepper = self.engine.stepper()
        return twin


class RoleEvaluator(Evaluator):
    """An evaluator that works for one role at a time."""

    @abstractmethod
    def values_for(self, role: int, states: States, info: StateInfo) -> Doubles: ...

    def values(self, states: States, info: StateInfo) -> FloatTable:
        columns = [self.values_for(role, states, info) for role in range(len(self.engine.roles))]
        return np.column_stack(columns).astype(np.float32)
