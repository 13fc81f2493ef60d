"""A linear value of states: each true fact adds its weight to each role's expected goal."""

import math
from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF
from ggp.core.engine import Engine
from ggp.core.stepper import StateInfo, States
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.arrays import Floats, FloatTable, Ints, WordTable
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import inlined, kernel
from ggp.runtime.words import word_of


class Value(NamedTuple):
    """The weights of a linear value."""

    weights: FloatTable  # [role, fact]
    offsets: Floats  # [role]
    gain: float
    """Good play makes more of a lead than random play does. If above 0, a lead is multiplied by this and squashed."""
    goal_sum: int
    """If not negative, the second role's value is what the first leaves of this."""


class LinearEvaluator(Evaluator):
    def __init__(self, engine: Engine, value: Value) -> None:
        super().__init__(engine)
        self.value = value

    def values(self, states: States, info: StateInfo) -> FloatTable:
        values = info.goals.astype(np.float32)
        assess(self.value, np.where(info.is_live, CUT_OFF, 0).astype(np.int32), states, values)
        return values


@inlined
def _weigh(states: WordTable, state: int, weights: Floats) -> float:
    total = np.float32(0)
    for word in range(states.shape[1]):
        bits = word_of(states, state, word)
        while bits:
            total += weights[64 * word + lowest_bit(bits)]
            bits &= bits - 1
    return float(total)


@kernel
def weigh_states(states: WordTable, weights: Floats, sums: Floats) -> None:
    """Add up the weights of each state's facts."""
    for state in range(len(states)):
        sums[state] = _weigh(states, state, weights)


@kernel
def add_to_facts(states: WordTable, amounts: Floats, sums: Floats) -> None:
    """Add each state's amount to each of its facts."""
    for state in range(len(states)):
        for word in range(states.shape[1]):
            bits = word_of(states, state, word)
            while bits:
                sums[64 * word + lowest_bit(bits)] += amounts[state]
                bits &= bits - 1


@inlined
def _expected_goal(value: Value, states: WordTable, state: int, role: int) -> float:
    """Never quite 0 or 100, so that a real win is worth more."""
    lead = (value.offsets[role] + _weigh(states, state, value.weights[role]) - 50) / 50
    if value.gain:
        lead = value.gain * lead / math.sqrt(1 + (value.gain * lead) ** 2)
    return float(50 + 50 * min(max(lead, -0.99), 0.99))


@kernel
def assess(value: Value, endings: Ints, end_states: WordTable, results: FloatTable) -> None:
    """Give each playout that was cut off the value of its last state."""
    for playout in range(len(results)):
        for role in range(results.shape[1] if endings[playout] == CUT_OFF else 0):
            if role == 1 and value.goal_sum >= 0:
                results[playout, role] = value.goal_sum - results[playout, 0]
            else:
                results[playout, role] = _expected_goal(value, end_states, playout, role)
