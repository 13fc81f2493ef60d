"""The best whole line seen so far in a game for one player. Nobody can interfere, so its goal is certain."""

import math
from collections.abc import Sequence

import numpy as np

from ggp.gdl.terms import Term
from ggp.reasoner.batch import MAX_PLIES, TERMINAL, Batch
from ggp.reasoner.engine import Engine


class BestLine:
    def __init__(self) -> None:
        self.goal = -math.inf
        self.moves: list[Term] = []
        self.playouts = 0

    def consider(self, engine: Engine, batch: Batch, lanes: int) -> None:
        """Of two lines with the same goal, the shorter is better."""
        self.playouts += lanes
        if batch.goals[:lanes].max() < self.goal:
            return
        merit = batch.goals[:lanes, 0] - batch.plies[:lanes] / (MAX_PLIES + 1)
        lane = int(np.where(batch.endings[:lanes] == TERMINAL, merit, -math.inf).argmax())
        goal, plies = int(batch.goals[lane, 0]), int(batch.plies[lane])
        if batch.endings[lane] == TERMINAL and (goal, -plies) > (self.goal, -len(self.moves)):
            self.goal, self.moves = goal, list(map(engine.move_text, batch.trails[lane, :plies, 0].tolist()))

    def follow(self, joint_moves: Sequence[Sequence[str]]) -> None:
        """The line is lost if play has left it."""
        if [move for (move,) in joint_moves] == self.moves[: len(joint_moves)]:
            del self.moves[: len(joint_moves)]
        else:
            self.goal, self.moves = -math.inf, []
