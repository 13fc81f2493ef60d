"""What a state is worth to a role before the end. It stays between 0 and 100, so a real win is worth more."""

from collections.abc import Sequence

from ggp.gdl.rulesheet import CHANCE
from ggp.gdl.terms import parts_of
from ggp.gdl.weights import weight_value
from ggp.reasoner.engine import Child

_MOBILITY_SHARE = 0.1
_HALFWAY_SCORE = 100  # A weighted sum of this size is worth 75.


class Evaluation:
    """The general one: mostly the lead in goals, if the rules give goals before the end, and a little mobility."""

    def __init__(self, roles: Sequence[str], role: int) -> None:
        self._roles = roles
        self._role = role
        self._rivals = [index for index, name in enumerate(roles) if index != role and name != CHANCE]

    def evaluate(self, child: Child) -> float:
        own_moves, their_moves, their_goal = child.legal_counts[self._role], 1, None
        for rival in self._rivals:
            their_moves = max(their_moves, child.legal_counts[rival])
            their_goal = max(their_goal or 0, child.goals[rival] if child.goal_counts[rival] else 50)
        goal = child.goals[self._role] if child.goal_counts[self._role] else 50
        standing = min(100, max(0, goal if their_goal is None else 50 + (goal - their_goal) / 2))
        return (1 - _MOBILITY_SHARE) * standing + _MOBILITY_SHARE * 100 * own_moves / (own_moves + their_moves)

    def weigh(self, probe: str) -> float:
        return 0.0


class LinearEvaluation(Evaluation):
    """The role's weighted sum less its rivals'. Squeezing it between 0 and 100 keeps its order, and so each choice."""

    def evaluate(self, child: Child) -> float:
        return 50 + 50 * child.score / (abs(child.score) + _HALFWAY_SCORE)

    def weigh(self, probe: str) -> float:
        _, role, weight, *_ = parts_of(probe)
        return weight_value(weight) * (1 if role == self._roles[self._role] else -1 if role in self._roles else 0)
