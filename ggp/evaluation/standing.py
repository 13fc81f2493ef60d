"""What a state is worth to a role before the end. It stays between 0 and 100, so a real win is worth more."""

from collections.abc import Sequence

import numpy as np

from ggp.core.stepper import StateInfo
from ggp.core.terms import parts_of
from ggp.core.traits import CHANCE
from ggp.gdl.weights import weight_value
from ggp.runtime.arrays import Doubles, Ints
from ggp.runtime.bits import unpack_flags
from ggp.runtime.jit import frequent_kernel, inlined

_MOBILITY_SHARE = 0.1
_HALFWAY_SCORE = 100  # A weighted sum of this size is worth 75.


class Evaluation:
    """The general evaluation: mostly the lead in goals, if the rules give goals before the end, and some mobility."""

    def __init__(self, roles: Sequence[str], role: int) -> None:
        self._roles = roles
        self.role = role
        self.rivals = np.array([at for at, name in enumerate(roles) if at != role and name != CHANCE], np.int32)

    def evaluate(self, info: StateInfo, probes: Sequence[str]) -> Doubles:
        """A value for each state, which is the role's goal where the game is over. `probes` are the stepper's."""
        values = np.empty(len(info.goals))
        evaluate(info, self.role, self.rivals, values)
        return values


class LinearEvaluation(Evaluation):
    """The role's weighted sum less its rivals'. Squeezing it between 0 and 100 keeps its order, and so each choice."""

    def __init__(self, roles: Sequence[str], role: int) -> None:
        super().__init__(roles, role)
        self._weights = np.zeros(0)

    def evaluate(self, info: StateInfo, probes: Sequence[str]) -> Doubles:
        scores = self.scores(info, probes)
        return np.where(info.is_live, 50 + 50 * scores / (abs(scores) + _HALFWAY_SCORE), info.goals[:, self.role])

    def scores(self, info: StateInfo, probes: Sequence[str]) -> Doubles:
        """For each state, the weights of the probes that hold, added up."""
        if len(self._weights) < len(probes):
            self._weights = np.append(self._weights, list(map(self._weigh, probes[len(self._weights) :])))
        return np.asarray((unpack_flags(info.probes, len(probes)) * self._weights).sum(axis=1))

    def _weigh(self, probe: str) -> float:
        _, role, weight, *_ = parts_of(probe)
        return weight_value(weight) * (1 if role == self._roles[self.role] else -1 if role in self._roles else 0)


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
