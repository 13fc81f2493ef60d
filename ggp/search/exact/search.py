"""Playing a game whose states have all been listed and solved."""

import random

import numpy as np

from ggp.core.engine import Engine, Facts
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.exact.induction import LEAST_SHARE
from ggp.search.exact.solved import SolvedGraph
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress


class SolvedPlay(Search[Facts]):
    """Plays by a solved graph, and so has nothing left to search."""

    def __init__(self, engine: Engine, solved: SolvedGraph, state: Facts) -> None:
        """The graph starts at `state`."""
        self.engine = engine
        self._solved = solved
        self._number = 0
        self._state = state

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        for moves in joint_moves:
            ranks = [own.index(move) for own, move in zip(self.engine.legal(self._state), moves, strict=True)]
            self._number = self._solved.child(self._number, ranks)
            self._state = self.engine.advance(self._state, moves)

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        return 0

    def result(self, role: int, rng: random.Random) -> Result:
        """The move of the best line if the role chooses alone, and otherwise one drawn from its strategy."""
        induction = self._solved.induction
        state = self._number
        rank = self._solved.best_cell(state)[role]
        if (induction.graph.legal_counts[state, induction.endings.players] > 1).sum() > 1:
            shares = induction.strategies(induction.group_of(state))[role][0]
            (rank,) = rng.choices(range(len(shares)), np.where(shares < LEAST_SHARE, 0, shares).tolist())
        bounds = float(induction.low[state, role]), float(induction.high[state, role])
        return Result(self.engine.legal(self._state)[role][rank], float(induction.values[state, role]), bounds)

    @property
    def is_solved(self) -> bool:
        return True
