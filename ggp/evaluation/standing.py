"""The general evaluation of `minimax`, which needs no knowledge of a game and no time to prepare."""

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import StateInfo, States
from ggp.evaluation.evaluator import RoleEvaluator
from ggp.runtime.arrays import Doubles, Ints
from ggp.runtime.jit import frequent_kernel, inlined

_MOBILITY_SHARE = 0.1


class StandingEvaluator(RoleEvaluator):
    """Values a state mostly by the lead in goals, if the rules give goals before the end, and a little by mobility.

    Its guesses stay strictly between 0 and 100, so a real win is worth more.
    """

    def values_for(self, role: int, states: States, info: StateInfo) -> Doubles:
        values = np.empty(len(info.goals))
        evaluate(info, role, rivals_of(self.engine, role), values)
        return values


def rivals_of(engine: Engine, role: int) -> Ints:
    """The other players."""
    return np.array([seat for seat in engine.traits.seats if seat != role], np.int32)


@inlined
def _goal_or_half(info: StateInfo, state: int, role: int) -> int:
    return int(info.goals[state, role]) if info.goal_counts[state, role] else 50


@inlined
def _estimate(info: StateInfo, state: int, role: int, rivals: Ints) -> float:
    own_moves = info.legal_counts[state, role]
    their_moves = 1
    their_goal = 0
    for rival in rivals:
        their_moves = max(their_moves, info.legal_counts[state, rival])
        their_goal = max(their_goal, _goal_or_half(info, state, rival))
    goal = _goal_or_half(info, state, role)
    standing = min(100, max(0, 50 + (goal - their_goal) / 2 if len(rivals) else goal))
    return float((1 - _MOBILITY_SHARE) * standing + _MOBILITY_SHARE * 100 * own_moves / (own_moves + their_moves))


@frequent_kernel
def evaluate(info: StateInfo, role: int, rivals: Ints, values: Doubles) -> None:
    """Fill in the general evaluation of the first states."""
    for state in range(len(values)):
        is_over = False
        for own in range(info.legal_counts.shape[1]):
            is_over |= info.legal_counts[state, own] == 0
        values[state] = info.goals[state, role] if is_over else _estimate(info, state, role, rivals)
