"""Proofs where one player chooses: MCTS-Solver with score bounds, after Winands, and Cazenave and Saffidine.

Each role is taken to play for its own highest goal. A node's bounds hold however it chooses between moves that are
equally good for it. The values of a solved node are those if it chooses among them at random.
"""

import math

import numpy as np

from ggp.runtime.arrays import Floats, Ints
from ggp.runtime.jit import helper, inlined, kernel
from ggp.search.mcts.bounds import bound_of, is_exact, is_solved, narrow, value_of
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.tree import FAR, NONE, POINT, REST, Arena, Tree, add_node, is_forced, link_child, refresh
from ggp.search.regret_matching import TIE

_NEAR_TIE = 0.5


@inlined
def solve(tree: Tree, node: int, goals: Ints, distance: int) -> None:
    """Mark a node as proven, so many plies from the end."""
    for role in range(len(goals)):
        tree.means[node, role] = goals[role]
        tree.bounds[node, 2 * role] = goals[role]
        tree.bounds[node, 2 * role + 1] = goals[role]
    tree.nodes[node].distance = distance
    tree.nodes[node].is_solved = 1
    tree.nodes[node].is_closed = 1


@inlined
def is_clear_win(tree: Tree, params: KernelParams, goals: Ints, role: int) -> bool:
    """Whether no ending is better for a role, and none as good differs for another player."""
    is_clear = goals[role] >= tree.goal_range[2 * role + 1]
    for other in range(len(goals)):
        is_clear &= other == params.chance_role or tree.wins[role, 2 * other] == tree.wins[role, 2 * other + 1]
    return bool(is_clear)


@inlined
def _is_defeat(tree: Tree, role: int, value: float) -> bool:
    """Whether a role gets its lowest goal, in a game in which it has others."""
    lowest = tree.goal_range[2 * role]
    highest = tree.goal_range[2 * role + 1]
    return bool(value < lowest + _NEAR_TIE and highest > lowest + 1)


@inlined
def _choices(tree: Tree, node: int) -> tuple[int, int]:
    """Where the chooser's edges start and end."""
    chooser = tree.nodes[node].chooser
    return int(tree.first_edge[node, chooser]), int(tree.first_edge[node, chooser + 1])


@inlined
def _hull(tree: Tree, node: int, bounds: Floats) -> None:
    """Fill in the bounds over all the moves that may be as good for the chooser as its safest."""
    own = 2 * tree.nodes[node].chooser
    secured = -math.inf
    first, end = _choices(tree, node)
    for edge in tree.edges[first:end]:
        secured = max(secured, bound_of(tree, edge.child, own))
    for side in range(0, len(bounds), 2):
        bounds[side] = math.inf
        bounds[side + 1] = -math.inf
    for edge in tree.edges[first:end]:
        if bound_of(tree, edge.child, own + 1) > secured - TIE:
            for side in range(0, len(bounds), 2):
                bounds[side] = min(bounds[side], bound_of(tree, edge.child, side))
                bounds[side + 1] = max(bounds[side + 1], bound_of(tree, edge.child, side + 1))
    bounds[own] = secured


@inlined
def _settle_edges(tree: Tree, params: KernelParams, node: int) -> bool:
    """Settle the moves that are solved, or that the chooser cannot want. Returns whether that is all of them."""
    chooser = tree.nodes[node].chooser
    is_finished = True
    least_wanted = tree.bounds[node, 2 * chooser] + (-TIE if params.ties_matter else TIE)
    for number in range(*_choices(tree, node)):
        edge = tree.edges[number]
        most = bound_of(tree, edge.child, 2 * chooser + 1)
        low = math.floor(bound_of(tree, edge.child, 2 * chooser))
        high = low
        if is_solved(tree, edge.child):
            low = round(value_of(tree, edge.child, chooser))
            high = low
            tree.nodes[node].has_fallback |= not _is_defeat(tree, chooser, low)
        elif most > least_wanted or is_forced(tree, node):
            high = max(math.ceil(most), low + 1)
            is_finished = False
        if edge.child != NONE:
            edge.low = low
            edge.high = high
            refresh(tree.edges, tree.amaf, number, params.rave)
    return is_finished


@helper
def _best_solved(tree: Tree, node: int) -> float:
    """The most that a solved child is worth to the chooser."""
    best = -np.inf
    first, end = _choices(tree, node)
    for edge in tree.edges[first:end]:
        if edge.low == edge.high and edge.low + 1 > best and is_solved(tree, edge.child):
            best = max(best, value_of(tree, edge.child, tree.nodes[node].chooser))
    return best


@inlined
def _is_among_the_best(tree: Tree, node: int, number: int, best: float) -> bool:
    edge = tree.edges[number]
    if edge.low < edge.high or edge.low + 1 < best or not is_solved(tree, edge.child):
        return False
    return value_of(tree, edge.child, tree.nodes[node].chooser) > best - TIE


@inlined
def _ties_behind(tree: Tree, number: int, best: float) -> int:
    """How many of the best moves an edge stands for. That for the rest may stand for several."""
    edge = tree.edges[number]
    ties = 0
    if edge.move == REST:
        for other in range(*_choices(tree, edge.child)):
            ties += _is_among_the_best(tree, edge.child, other, best)
    return max(1, ties)


@helper
def _average_the_best(tree: Tree, node: int, best: float, sums: Floats, playouts: int, open_ties: int) -> None:
    """Replace some playouts' sums by what the best solved children give. Open moves that tie keep their share."""
    for role in range(len(sums)):
        total = sums[role] * float(open_ties)
        ties = open_ties
        for number in range(*_choices(tree, node)):
            if _is_among_the_best(tree, node, number, best):
                moves = _ties_behind(tree, number, best)
                total += moves * playouts * value_of(tree, tree.edges[number].child, role)
                ties += moves
        sums[role] = total / ties if ties else sums[role]


@inlined
def _plies_by(tree: Tree, node: int, child: int) -> int:
    """The plies from a node to the end, by way of a solved child."""
    return int(min(FAR, tree.nodes[child].distance + tree.nodes[child].ply - tree.nodes[node].ply))


@inlined
def _distance(tree: Tree, node: int, best: float) -> int:
    """The plies from a solved node to the end, if the chooser wins as soon as it can, and loses as late."""
    own = 2 * tree.nodes[node].chooser
    soonest = FAR
    latest = 0
    for number in range(*_choices(tree, node)):
        if _is_among_the_best(tree, node, number, best):
            plies = _plies_by(tree, node, tree.edges[number].child)
            soonest = min(soonest, plies)
            latest = max(latest, plies)
    return soonest if 2 * best > tree.goal_range[own] + tree.goal_range[own + 1] else latest


@helper
def fall_back(tree: Tree, node: int, sums: Floats, playouts: int) -> None:
    """Replace the playouts' sums by the values of the best solved move, unless an open move looks better."""
    best = _best_solved(tree, node)
    open_ties = 0
    first, end = _choices(tree, node)
    for edge in tree.edges[first:end]:
        if edge.low < edge.high and edge.visits:
            mean = max(edge.total / (POINT * edge.visits), float(edge.low))
            if mean > best + _NEAR_TIE:
                return
            open_ties += mean > best - _NEAR_TIE
    _average_the_best(tree, node, best, sums, playouts, open_ties)


@helper
def tighten(tree: Tree, params: KernelParams, node: int, bounds: Floats) -> bool:
    """Take a node's bounds from its children. Returns whether its parent has anything to learn."""
    _hull(tree, node, bounds)
    has_changed = narrow(tree, params, node, bounds)
    is_finished = _settle_edges(tree, params, node) or is_exact(tree, params, node)
    best = _best_solved(tree, node) if is_finished else -np.inf
    if best > tree.bounds[node, 2 * tree.nodes[node].chooser] - TIE:
        _average_the_best(tree, node, best, tree.means[node], 1, 0)
        tree.nodes[node].distance = _distance(tree, node, best)
        tree.nodes[node].is_solved = 1
        tree.nodes[node].is_closed = 1
        return True
    return has_changed


@kernel
def graft(tree: Tree, params: KernelParams, arena: Arena, chosen: Ints, values: Floats, bounds: Floats) -> None:
    """Give a move at the root a solved child, with these values and bounds."""
    root = tree.header[0].root
    child = add_node(tree, arena, tree.nodes[root].ply + 1, chosen, chosen, True)  # It is final, so any counts do.
    if child != NONE:
        for side in range(len(bounds)):
            tree.bounds[child, side] = bounds[side]
            tree.means[child, side // 2] = values[side // 2]
        tree.nodes[child].distance = 0
        tree.nodes[child].is_solved = 1
        link_child(tree, root, chosen, child)
        tighten(tree, params, root, bounds)


@inlined
def mean_of_edge(tree: Tree, number: int) -> float:
    """The mean of an edge's own results, or 0 if it has none."""
    return float(tree.edges[number].total / POINT / max(1, tree.edges[number].visits))


@inlined
def _favourite(tree: Tree, first: int, end: int, secured: int, highest: int) -> int:
    """The most visited of the moves that may be better than what is secured, or NONE."""
    best = NONE
    for number in range(first, end):
        visits = tree.edges[number].visits
        is_promising = min(tree.edges[number].high, highest) > secured and visits > 0
        if is_promising and (
            best == NONE or (visits, mean_of_edge(tree, number)) >= (tree.edges[best].visits, mean_of_edge(tree, best))
        ):
            best = number
    return best


@inlined
def _merit(tree: Tree, role: int, number: int) -> tuple[float, int, float]:
    """Rank a proven move: win soon and lose late, or else leave the others the most room for mistakes."""
    edge = tree.edges[number]
    distance = FAR if edge.child == NONE else int(tree.nodes[edge.child].distance)
    value = value_of(tree, edge.child, role) if is_solved(tree, edge.child) else float(edge.low)
    is_win = edge.low == tree.goal_range[2 * role + 1]
    haste = -distance if is_win else distance if edge.low == tree.goal_range[2 * role] else 0
    return float(np.rint(1000 * value)), haste, mean_of_edge(tree, number)


@inlined
def edge_to_play(tree: Tree, node: int, role: int) -> int:
    """The most visited move that is still open, unless a proven one is at least as good."""
    first = tree.first_edge[node, role]
    end = tree.first_edge[node, role + 1]
    safest = first
    for number in range(first, end):
        safest = number if tree.edges[number].low > tree.edges[safest].low else safest
    secured = tree.edges[safest].low
    favourite = _favourite(tree, first, end, secured, tree.goal_range[2 * role + 1])
    is_unsecured = secured == tree.goal_range[2 * role]
    if favourite != NONE and (
        is_unsecured or mean_of_edge(tree, favourite) > secured or tree.edges[favourite].low == secured
    ):
        return favourite
    for number in range(first, end):
        if tree.edges[number].low == secured and _merit(tree, role, number) > _merit(tree, role, safest):
            safest = number
    return int(safest)


@kernel
def proven_or_best_edge(tree: Tree, node: int, role: int) -> int:
    """`edge_to_play`, for Python to call."""
    return edge_to_play(tree, node, role)


def solved_value(tree: Tree, node: int, role: int) -> float | None:
    """What a node is worth to a role, if there is one and it is solved."""
    if node == NONE or not tree.nodes["is_solved"][node]:
        return None
    return float(tree.means[node, role].clip(*tree.bounds[node, 2 * role : 2 * role + 2]))
