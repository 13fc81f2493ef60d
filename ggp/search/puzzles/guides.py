"""Ways to rank the states of a beam. The lowest ranks are kept."""

from abc import ABC, abstractmethod

import numpy as np

from ggp.runtime.arrays import Doubles
from ggp.search.puzzles.distance import LANES, GoalDistance
from ggp.search.states.space import Brood, bits_of

_GATES_AT_ONCE = 20_000_000  # A few milliseconds.


class Guide(ABC):
    name: str
    states_at_once = 1 << 30

    def reset(self) -> None:  # noqa: B027 - optional
        """Called before each sweep."""

    @abstractmethod
    def rank(self, children: Brood) -> Doubles: ...


class Greed(Guide):
    """The goal that a state would give now, and then the moves that it leaves."""

    name = "goal"

    def __init__(self, role: int) -> None:
        self._role = role

    def rank(self, children: Brood) -> Doubles:
        return -children.goals[:, self._role] - np.log1p(children.legal_counts[:, self._role]) / 10


class Novelty(Guide):
    """States with facts that the sweep has seldom met."""

    name = "novelty"

    def __init__(self, words: int) -> None:
        self._sightings = np.zeros(64 * words, np.float32)
        self.states_at_once = max(1, (1 << 12) // words)

    def reset(self) -> None:
        self._sightings[:] = 0

    def rank(self, children: Brood) -> Doubles:
        facts = bits_of(children.states).astype(np.float32)
        self._sightings += facts.sum(axis=0)
        return -np.log(facts @ (1 / (1 + self._sightings)) + 1e-30, dtype=np.float64)


class Nearness(Guide):
    """The distance to the highest goal."""

    def __init__(self, name: str, distance: GoalDistance) -> None:
        self.name = name
        self.states_at_once = LANES * max(1, _GATES_AT_ONCE // distance.work // LANES)
        self._distance = distance

    def rank(self, children: Brood) -> Doubles:
        return self._distance(children.states)
