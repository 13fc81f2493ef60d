"""Determinization: how a search that needs a state plays when it is not shown one."""

import random

from ggp.core.engine import Facts
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.belief import Belief
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress


class Determinized(Search[Belief]):
    """For each move, draws a state that fits the percepts, and has another search take that for the truth."""

    def __init__(self, inner: Search[Facts], belief: Belief, seed: int) -> None:
        self.engine = inner.engine
        self._inner = inner
        self._belief = belief
        self._rng = random.Random(seed)
        self._has_run = False

    def advance(self, joint_moves: JointMoves, position: Belief) -> None:
        self._belief = position
        self._has_run = False

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        (state,) = self._belief.draw(1, self._rng)
        if not all(self.engine.legal(state)):
            return 0
        self._inner.advance([], state)
        self._has_run = True
        return self._inner.run(limit, on_progress)

    def result(self, role: int, rng: random.Random) -> Result | None:
        """The inner search's move, if it is legal in every state that fits. Its proofs hold only for the drawn one."""
        result = self._inner.result(role, rng) if self._has_run else None
        return Result(result.move, result.value) if result and result.move in self._belief.legal() else None

    def ponder(self, limit: Limit) -> None:
        pass
