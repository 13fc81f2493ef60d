"""The `lookahead` player."""

import math

import numpy as np

from ggp.players.guided import Guided, out_of_time
from ggp.players.player import Turn
from ggp.search.climbing.heuristic import Heuristic
from ggp.search.climbing.model import Frames


class Lookahead(Guided):
    """One-step look-ahead: it tries each move once, and plays any of those that lead to the best state."""

    @property
    def is_clocked(self) -> bool:
        return False

    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None:
        model, should_stop, best = heuristic.model, out_of_time(turn), math.inf
        moves = model.rng.permutation(model.options(root)[1])[: self._common.iterations]
        for first in range(0, len(moves), model.lanes):
            batch = moves[first : first + model.lanes]
            values = heuristic.values(model.advance(root, np.zeros(len(batch), np.int64), batch))
            if values.min() < best:
                best, move = values.min(), model.engine.move_text(int(batch[values.argmin()]))
            turn.propose(move, iterations=first + len(batch))
            if should_stop():
                break
