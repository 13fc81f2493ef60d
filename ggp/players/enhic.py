"""The `enhic` player."""

import numpy as np

from ggp.gdl.terms import Term
from ggp.players.guided import Guided, out_of_time
from ggp.players.player import Turn
from ggp.search.climbing.breadth_first import BreadthFirst
from ggp.search.climbing.heuristic import Heuristic, Preservation
from ggp.search.climbing.model import ForwardModel, Frames
from ggp.search.climbing.options import EnhicOptions

_MOST_DRAWS = 16


class Enhic(Guided):
    """The paper's Figure 4: search breadth first for as long as there is time, and head for the best state seen."""

    _needs_idle_move = True

    def __init__(self, options: EnhicOptions) -> None:
        super().__init__(options)
        self._options = options
        if options.preservation:
            self._preservation = Preservation(options.horizon, options.beta, options.epsilon)

    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None:
        options, should_stop = self._options, out_of_time(turn)
        turn.propose(move := self._move_on_a_plateau(turn, heuristic.model, root), iterations=0)
        best = here = heuristic.values(root)[0]
        for found in (search := BreadthFirst(heuristic, root, options.iterations, options.memory)):
            if len(better := np.flatnonzero(found.values < best)):
                row = int(better[0] if options.fast else found.values.argmin())
                best, move = found.values[row], search.path_to(found.first + row)[0]
                turn.propose(move, iterations=search.states_tried)
            if (options.fast and best < here) or best <= -options.alpha or should_stop():
                break
        turn.propose(move, iterations=search.states_tried)

    def _move_on_a_plateau(self, turn: Turn, model: ForwardModel, root: Frames) -> Term:
        """A random move, or the idle one if that would lose. Without an idle move, another random one."""
        idle = self._idle if self._idle in turn.legal else None
        if not self._options.random:
            return idle or turn.legal[0]
        candidates = turn.rng.sample(turn.legal, 1 if idle else min(len(turn.legal), _MOST_DRAWS))
        moves = np.array([model.engine.move_number(model.role, move) for move in candidates], np.int32)
        following = model.advance(root, np.zeros(len(moves), np.int64), moves)
        safe = np.flatnonzero(~following.is_over | (model.outcomes(following) >= 0))
        return candidates[safe[0]] if len(safe) else idle or turn.rng.choice(turn.legal)
