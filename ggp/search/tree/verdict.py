"""The move to play, where the root has proofs."""

import numpy as np

from ggp.search.tree.structure import NONE, POINT, Tree


def proven_or_best_edge(tree: Tree, role: int, numbers: range) -> int:
    """The most visited move that is still open, unless a proven one is at least as good."""
    edges = tree.edges[numbers.start : numbers.stop]
    secured = edges["low"].max()
    means = edges["total"] / POINT / np.maximum(edges["visits"], 1)
    promising = np.flatnonzero((edges["high"] > secured) & (edges["visits"] > 0))
    lowest, highest = tree.goal_range[2 * role : 2 * role + 2]
    if len(promising):
        favourite = promising[np.lexsort((means[promising], edges["visits"][promising]))[-1]]
        if secured == lowest or means[favourite] > secured or edges["low"][favourite] == secured:
            return numbers[int(favourite)]

    def merit(index: int) -> tuple[float, ...]:
        """Win soon and lose late. Otherwise leave the others the most room for mistakes."""
        child = edges["child"][index]
        distance = tree.nodes["distance"][child] if child != NONE and tree.nodes["is_solved"][child] else np.inf
        return (-distance if secured == highest else distance if secured == lowest else 0), means[index]

    return numbers[int(max(np.flatnonzero(edges["low"] == secured).tolist(), key=merit))]
