"""The best whole line seen so far in a game for one player. Nobody can interfere, so its goal is certain."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, Batch
from ggp.core.engine import Engine
from ggp.core.terms import Term
from ggp.runtime.arrays import Ints

_PLAYOUTS_FOR_A_SHORTER_LINE = 100_000
_FIRST_PATIENCE = 400_000
_PATIENCE_GROWTH = 1.1


class BestLine:
    """The moves of the best line, its goal, and how long nothing has beaten it."""

    def __init__(self, *, gets_stuck: bool = True) -> None:
        self.goal = -math.inf
        self.moves: list[Term] = []
        self._highest_goal = math.inf
        self._playouts = 0
        self._last_gain = 0
        self._patience: float = _FIRST_PATIENCE if gets_stuck else math.inf

    @property
    def is_perfect(self) -> bool:
        return self.goal >= self._highest_goal and self._playouts > _PLAYOUTS_FOR_A_SHORTER_LINE

    @property
    def is_stuck(self) -> bool:
        """Whether the line has gone unbeaten for so long that a new tree has a better chance than the old one."""
        return not self.is_perfect and self._playouts - self._last_gain > self._patience

    @property
    def to_beat(self) -> Ints:
        """The goal and the length of the line, if there is one."""
        return np.array([self.goal, len(self.moves)] if self.goal > -math.inf else [], np.int32)

    def note_restart(self) -> None:
        self._last_gain = self._playouts
        self._patience *= _PATIENCE_GROWTH

    def consider(self, engine: Engine, batch: Batch, playouts: int) -> None:
        """Adopt the best playout of a batch if it beats the line.

        Of two lines with the same goal, the shorter is better.
        """
        self._playouts += playouts
        if batch.goals[:playouts].max() < self.goal:
            return
        merit = batch.goals[:playouts, 0] - batch.plies[:playouts] / (MAX_PLIES + 1)
        playout = int(np.where(batch.endings[:playouts] != CUT_OFF, merit, -math.inf).argmax())
        goal = int(batch.goals[playout, 0])
        plies = int(batch.plies[playout])
        if batch.endings[playout] != CUT_OFF and (goal, -plies) > (self.goal, -len(self.moves)):
            self._last_gain = self._playouts if goal > self.goal else self._last_gain
            self.adopt(engine, map(engine.move_text, batch.trails[playout, :plies, 0].tolist()), goal)

    def adopt(self, engine: Engine, moves: Iterable[Term], goal: float) -> None:
        """Make a line the best."""
        self.goal = goal
        self.moves = list(moves)
        self._highest_goal = engine.goal_range(0)[1]

    def follow(self, joint_moves: Sequence[Sequence[str]]) -> None:
        """Drop the moves that were made. The line is lost if play has left it."""
        if [move for (move,) in joint_moves] == self.moves[: len(joint_moves)]:
            del self.moves[: len(joint_moves)]
        else:
            self.goal = -math.inf
            self.moves = []
