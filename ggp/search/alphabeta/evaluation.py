"""What a state is worth to a role before the end. It stays between 0 and 100, so a real win is worth more."""

import functools
from collections.abc import Sequence

import numpy as np

from ggp.gdl.rulesheet import CHANCE
from ggp.gdl.terms import parts_of
from ggp.gdl.weights import weight_value
from ggp.reasoner.stepper import StateInfo
from ggp.runtime.bits import unpack_flags

_MOBILITY_SHARE = 0.1
_MOST_KNOWN_VALUES = 4096
_HALFWAY_SCORE = 100  # A weighted sum of this size is worth 75.


class Evaluation:
    """The general evaluation: mostly the lead in goals, if the rules give goals before the end, and some mobility."""

    def __init__(self, roles: Sequence[str], role: int) -> None:
        self._roles = roles
        self._role = role
        self._rivals = [index for index, name in enumerate(roles) if index != role and name != CHANCE]
        self._known_value = functools.lru_cache(_MOST_KNOWN_VALUES)(self._value)

    def evaluate(self, info: StateInfo, probes: Sequence[str]) -> list[float]:
        """A value for each state. `probes` are the stepper's."""
        columns = info.goals.T.tolist() + info.goal_counts.T.tolist() + info.legal_counts.T.tolist()
        return list(map(self._known_value, *columns))

    def _value(self, *numbers: int) -> float:
        """From each role's goal, then their numbers of goals, and then of moves. Most states repeat these."""
        roles = len(self._roles)
        goals, goal_counts, legal_counts = numbers[:roles], numbers[roles:-roles], numbers[-roles:]
        own_moves, their_moves, their_goal = legal_counts[self._role], 1, None
        for rival in self._rivals:
            their_moves = max(their_moves, legal_counts[rival])
            their_goal = max(their_goal or 0, goals[rival] if goal_counts[rival] else 50)
        goal = goals[self._role] if goal_counts[self._role] else 50
        standing = min(100, max(0, goal if their_goal is None else 50 + (goal - their_goal) / 2))
        return (1 - _MOBILITY_SHARE) * standing + _MOBILITY_SHARE * 100 * own_moves / (own_moves + their_moves)


class LinearEvaluation(Evaluation):
    """The role's weighted sum less its rivals'. Squeezing it between 0 and 100 keeps its order, and so each choice."""

    def __init__(self, roles: Sequence[str], role: int) -> None:
        super().__init__(roles, role)
        self._weights = np.zeros(0)

    def evaluate(self, info: StateInfo, probes: Sequence[str]) -> list[float]:
        return [50 + 50 * score / (abs(score) + _HALFWAY_SCORE) for score in self.scores(info, probes)]

    def scores(self, info: StateInfo, probes: Sequence[str]) -> list[float]:
        """For each state, the weights of the probes that hold, added up."""
        if len(self._weights) < len(probes):
            self._weights = np.append(self._weights, list(map(self._weigh, probes[len(self._weights) :])))
        scores: list[float] = (unpack_flags(info.probes, len(probes)) * self._weights).sum(axis=1).tolist()
        return scores

    def _weigh(self, probe: str) -> float:
        _, role, weight, *_ = parts_of(probe)
        return weight_value(weight) * (1 if role == self._roles[self._role] else -1 if role in self._roles else 0)
