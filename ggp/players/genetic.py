"""The `genetic` player."""

from ggp.players.guided import Guided, out_of_time
from ggp.players.player import Turn
from ggp.search.climbing.genetic import Evolution
from ggp.search.climbing.heuristic import Heuristic
from ggp.search.climbing.model import Frames
from ggp.search.climbing.options import GeneticOptions


class Genetic(Guided):
    """At each move it evolves new plans for the next few, and plays the first move of the best."""

    def __init__(self, options: GeneticOptions) -> None:
        super().__init__(options)
        self._options = options

    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None:
        evolution, proposed = Evolution(heuristic, root, self._options), None
        for move in evolution.best_moves(out_of_time(turn)):
            if move != proposed:
                turn.propose(proposed := move, iterations=evolution.plans_tried)
        if proposed:
            turn.propose(proposed, iterations=evolution.plans_tried)
