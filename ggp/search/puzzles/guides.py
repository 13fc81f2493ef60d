"""Ways to rank the states of a beam. The lowest ranks are kept."""

from abc import ABC, abstractmethod

import numpy as np

from ggp.core.stepper import Children, Stepper
from ggp.runtime.arrays import Doubles
from ggp.runtime.bits import unpack_flags
from ggp.search.puzzles.distance import LANES, GoalDistance

_GATES_AT_ONCE = 20_000_000  # A few milliseconds.


class Guide(ABC):
    """Ranks states, up to `states_at_once` in one call."""

    name: str
    states_at_once = 1 << 30

    def reset(self) -> None:  # noqa: B027 - optional
        """Called before each sweep."""

    @abstractmethod
    def rank(self, children: Children) -> Doubles: ...


class GoalGuide(Guide):
    """Ranks by the goal that a state would give now, and then by the moves that it leaves."""

    name = "goal"

    def __init__(self, role: int) -> None:
        self._role = role

    def rank(self, children: Children) -> Doubles:
        return -children.info.goals[:, self._role] - np.log1p(children.info.legal_counts[:, self._role]) / 10


class NoveltyGuide(Guide):
    """Prefers states with facts that the sweep has seldom met."""

    name = "novelty"

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        self._sightings = np.zeros(64 * stepper.words, np.float32)
        self.states_at_once = max(1, (1 << 12) // stepper.words)

    def reset(self) -> None:
        self._sightings[:] = 0

    def rank(self, children: Children) -> Doubles:
        facts = unpack_flags(self._stepper.bits(children.states)).astype(np.float32)
        self._sightings += facts.sum(axis=0)
        return -np.log(facts @ (1 / (1 + self._sightings)) + 1e-30, dtype=np.float64)


class DistanceGuide(Guide):
    """Ranks by the distance to the highest goal."""

    def __init__(self, name: str, distance: GoalDistance) -> None:
        self.name = name
        self.states_at_once = LANES * max(1, _GATES_AT_ONCE // distance.work // LANES)
        self._distance = distance

    def rank(self, children: Children) -> Doubles:
        return self._distance(children.states)
