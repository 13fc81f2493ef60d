"""Solving a game whose states are all listed."""

from collections.abc import Sequence

import numpy as np

from ggp.core.engine import Engine
from ggp.core.graph import StateGraph
from ggp.reasoner.proving.endings import endings_in
from ggp.runtime.limit import Limit
from ggp.search.exact.cycles import Cycles
from ggp.search.exact.induction import Induction

_BOUNDING_SHARE = 0.6


class SolvedGraph:
    """A graph with the value of each of its states. They are numbered as in the graph, which starts at 0."""

    def __init__(self, induction: Induction) -> None:
        self.induction = induction
        self._best_cells: dict[int, tuple[int, ...]] = {}

    def child(self, state: int, ranks: Sequence[int]) -> int:
        """The state after a joint move, which is given by the rank of each role's move among its legal ones."""
        graph = self.induction.graph
        place = np.ravel_multi_index(tuple(ranks), graph.legal_counts[state])
        return int(graph.edges[graph.first[state] + place])

    def best_cell(self, state: int) -> tuple[int, ...]:
        """The rank of each role's move in the best line. That of chance is left at 0."""
        if state not in self._best_cells:
            group = self.induction.group_of(state)
            (cell,), _ = self.induction.best_cells(group, self.induction.strategies(group))
            self._best_cells[state] = tuple(map(int, np.unravel_index(cell, group.children.shape[1:-1])))
        return self._best_cells[state]


def solve_graph(engine: Engine, graph: StateGraph, limit: Limit) -> SolvedGraph | None:
    """Backward induction, and value iteration where play can go round. None if time runs out before all have bounds."""
    induction = Induction(graph, endings_in(engine, graph))
    if not induction.run(limit):
        return None
    if not induction.is_solved[0]:
        cycles = Cycles(induction)
        cycles.narrow_bounds(limit.share(_BOUNDING_SHARE))
        cycles.find_values(limit)
    return SolvedGraph(induction)
