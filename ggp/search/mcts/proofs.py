"""Proofs in the tree: MCTS-Solver with score bounds, after Winands, and Cazenave and Saffidine.

Each role is taken to play for its own highest goal. Nothing is proven where several choose at once.
"""

import numpy as np

from ggp.runtime.arrays import Ints
from ggp.runtime.jit import helper, inlined
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.tree import NONE, POINT, SEVERAL, Tree, refresh


@inlined
def solve(tree: Tree, node: int, goals: Ints, distance: int) -> None:
    """Mark a node as proven, so many plies from the end."""
    for role in range(len(goals)):
        tree.bounds[node, 2 * role] = tree.bounds[node, 2 * role + 1] = goals[role]
    tree.nodes[node].distance, tree.nodes[node].is_solved, tree.nodes[node].is_closed = distance, 1, 1


@inlined
def _bound(tree: Tree, edge: int, side: int) -> int:
    child = tree.edges[edge].child
    return int(tree.goal_range[side] if child == NONE else tree.bounds[child, side])


@inlined
def _urge(tree: Tree, edge: int, role: int) -> int:
    """Orders moves that secure the same goal: solved ones first, and of those a quick win or a slow defeat."""
    child = tree.edges[edge].child
    if child == NONE or not tree.nodes[child].is_solved:
        return -(2**16)
    is_win = 2 * tree.edges[edge].low > tree.goal_range[2 * role] + tree.goal_range[2 * role + 1]
    return int(-tree.nodes[child].distance if is_win else tree.nodes[child].distance)


@inlined
def _safest_edge(tree: Tree, node: int, role: int) -> int:
    """Also brings the edges' bounds up to date."""
    best = first = tree.first_edge[node, role]
    for number in range(first, tree.first_edge[node, role + 1]):
        edge = tree.edges[number]
        if edge.child != NONE:
            edge.low, edge.high = _bound(tree, number, 2 * role), _bound(tree, number, 2 * role + 1)
        if (edge.low, _urge(tree, number, role)) > (tree.edges[best].low, _urge(tree, best, role)):
            best = number
    return int(best)


@inlined
def _hull(tree: Tree, params: KernelParams, node: int, safest: int, role: int) -> tuple[int, int]:
    """A role's bounds over the moves that the chooser may still want."""
    chooser, secured = tree.nodes[node].chooser, tree.edges[safest].low
    low, high = _bound(tree, safest, 2 * role), _bound(tree, safest, 2 * role + 1)
    for edge in range(tree.first_edge[node, chooser], tree.first_edge[node, chooser + 1]):
        if chooser == params.chance_role or tree.edges[edge].high > secured:
            low, high = min(low, _bound(tree, edge, 2 * role)), max(high, _bound(tree, edge, 2 * role + 1))
    if chooser == params.chance_role:
        return low, high
    if role == chooser:
        return secured, high
    return low, high if params.goal_sum == NONE else max(low, min(high, params.goal_sum - secured))


@inlined
def _drop_inferior_edges(tree: Tree, params: KernelParams, node: int, secured: int) -> None:
    """A move that cannot beat what another secures is as good as settled."""
    chooser = tree.nodes[node].chooser
    for number in range(tree.first_edge[node, chooser], tree.first_edge[node, chooser + 1]):
        edge = tree.edges[number]
        if edge.child != NONE:
            edge.high = edge.low if edge.high <= secured and chooser != params.chance_role else edge.high
            refresh(tree.edges, tree.amaf, number, params.rave)


@inlined
def fallback(tree: Tree, params: KernelParams, node: int) -> int:
    """The solved child that the chooser would take, since the moves that are still open look worse. Or NONE."""
    chooser, child = tree.nodes[node].chooser, NONE
    if chooser in (SEVERAL, params.chance_role) or tree.bounds[node, 2 * chooser] == tree.goal_range[2 * chooser]:
        return NONE
    secured = tree.bounds[node, 2 * chooser]
    for edge in tree.edges[tree.first_edge[node, chooser] : tree.first_edge[node, chooser + 1]]:
        if edge.low < edge.high and edge.total > secured * POINT * edge.visits:
            return NONE
        if edge.low == secured and edge.child != NONE and tree.nodes[edge.child].is_solved:
            child = edge.child
    return child


@helper
def tighten(tree: Tree, params: KernelParams, node: int) -> bool:
    """Take a node's bounds from its children. Returns whether its parent has anything to learn."""
    if tree.nodes[node].chooser == SEVERAL:
        return False
    safest, is_solved, has_changed = _safest_edge(tree, node, tree.nodes[node].chooser), True, False
    for role in range(tree.means.shape[1]):
        low, high = _hull(tree, params, node, safest, role)
        has_changed |= low != tree.bounds[node, 2 * role] or high != tree.bounds[node, 2 * role + 1]
        is_solved &= low == high or role == params.chance_role
        tree.bounds[node, 2 * role], tree.bounds[node, 2 * role + 1] = low, high
    _drop_inferior_edges(tree, params, node, tree.edges[safest].low)
    child = tree.edges[safest].child
    if is_solved and child != NONE and tree.nodes[child].is_solved:
        tree.nodes[node].distance = tree.nodes[child].distance + 1
        tree.nodes[node].is_solved = tree.nodes[node].is_closed = 1
        return True
    return has_changed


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
