"""The selection rules, which choose the move to try next: UCB with its variants, and PUCT."""

import math

import numpy as np

from ggp.runtime.arrays import DoubleTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import helper, inlined
from ggp.search.mcts.bounds import is_solved
from ggp.search.mcts.params import COUNT, SQUARES, SUM, KernelParams
from ggp.search.mcts.tree import SEVERAL, Edges, Tree

_DRAW = 50.0
_LEAST_DEVIATION = 5.0
_COIN_DEVIATION = 50.0
_RESULTS_FOR_A_VARIANCE = 100
_VISITS_FOR_A_VARIANCE = 16
_MOST_OWN_SHARE = 0.92
_GAP_OF_A_CONTENDER = 10.0
_ROOTS_OF_LOGS = np.array([math.sqrt(math.log(max(1, count))) for count in range(1024)], np.float32)


@inlined
def value_of_a_draw(goals: DoubleTable, params: KernelParams) -> float:
    """The mean goal of all the players, which is 50 where two of them share 100.

    Where both tend to score 80, a fixed 50 would leave some moves untried for ever.
    """
    players = 0
    total = 0.0
    for role in range(goals.shape[1]):
        if role != params.chance_role:
            players += 1
            total += goals[SUM, role]
    return float(total / (players * goals[COUNT, 0])) if players > 1 and goals[COUNT, 0] else _DRAW


@inlined
def overall_variance(goals: DoubleTable, params: KernelParams) -> float:
    """The variance of all the results since the root last moved, for the role whose results vary most."""
    if goals[COUNT, 0] < _RESULTS_FOR_A_VARIANCE:
        return _COIN_DEVIATION**2
    variance = max(_LEAST_DEVIATION**2, params.least_variance)
    for role in range(goals.shape[1]):
        variance = max(variance, goals[SQUARES, role] / goals[COUNT, 0] - (goals[SUM, role] / goals[COUNT, 0]) ** 2)
    return variance


@inlined
def exploration_bonus(tree: Tree, params: KernelParams, node: int, playouts: int, overall: float) -> float:
    """`C * sqrt(ln N)`. If it is scaled, a node whose results are much alike is explored less than an open one.

    N includes the playouts that come together. Without a bonus, all those at a new node would take the same move.
    With priors it is C alone.
    """
    visits = tree.nodes[node].visits
    scale = 1.0
    if params.scaled:
        is_in_turn = tree.nodes[node].chooser != SEVERAL
        own_share = is_in_turn * _MOST_OWN_SHARE * visits / (visits + _VISITS_FOR_A_VARIANCE)
        scale = math.sqrt(own_share * tree.nodes[node].variance + (1 - own_share) * overall) / _COIN_DEVIATION
    count = visits + playouts - 1
    if len(tree.priors):
        return float(params.exploration * scale)
    root_of_log = _ROOTS_OF_LOGS[index(count)] if count < len(_ROOTS_OF_LOGS) else math.sqrt(math.log(count))
    return float(params.exploration * scale * root_of_log)


@helper
def _hopeless_below(edges: Edges, gap: float) -> float:
    """The mean below which a move is pruned: a gap under that of the most visited."""
    favourite = 0
    for number in range(len(edges)):
        if edges[number].visits > edges[favourite].visits:
            favourite = number
    return float(edges[favourite].mean - gap) if edges[favourite].visits else -math.inf


@inlined
def _best_by_ucb(edges: Edges, bonus: float, untried: float) -> int:
    """The usual case of `best_edge`, in a loop with nothing else to test."""
    best = 0
    best_value = np.float32(-math.inf)
    factor = np.float32(bonus)
    for number in range(len(edges)):
        if edges[number].visits == 0:
            return number if bonus * (len(edges) - number) > (best_value - untried) * len(edges) else best
        value = edges[number].mean + factor * edges[number].spread
        best = number if value > best_value else best
        best_value = value if value > best_value else best_value
    return best


@inlined
def best_edge(edges: Edges, params: KernelParams, bonus: float, draw: float) -> int:
    """The edge to try, by UCB, with Finnsson's urgency for the moves that have not been tried.

    Plain UCT tries every move before it repeats any. With urgency, the untried moves together count as one move that
    is worth a draw, with a bonus that shrinks as they get fewer. With RAVE they have values of their own.
    """
    if not params.rave and params.prune_gap == math.inf:
        return _best_by_ucb(edges, bonus, draw if params.urgency else math.inf)
    hopeless = _hopeless_below(edges, params.prune_gap) if params.prune_gap < math.inf else -math.inf
    best = 0
    best_value = np.float32(-math.inf)
    for number in range(len(edges)):
        edge = edges[number]
        if edge.visits == 0 and not params.rave:
            urgency = draw + bonus * (len(edges) - number) / len(edges) if params.urgency else math.inf
            return number if urgency > best_value else best
        value = edge.mean + np.float32(bonus) * edge.spread
        if hopeless > -math.inf and edge.mean < hopeless and edge.visits >= params.prune_after:
            continue
        best = number if value > best_value else best
        best_value = max(value, best_value)
    return best


@inlined
def best_by_puct(tree: Tree, params: KernelParams, node: int, role: int, playouts: int, weight: float) -> int:
    """The edge with the highest `mean + C * prior * sqrt(N) / (1 + n)`, where C is the weight.

    The edges are in the order of their priors, so of the untried ones only the first matters, unless RAVE values them.
    """
    first = tree.first_edge[index(node), role]
    together = np.float32(params.playouts_a_leaf)
    bonus = np.float32(weight * math.sqrt((tree.nodes[index(node)].visits + playouts) * together))
    best = first
    best_value = np.float32(-math.inf)
    for number in range(first, tree.first_edge[index(node), role + 1]):
        edge = tree.edges[index(number)]
        is_untried = edge.visits == 0 and not params.rave
        mean = np.float32(tree.means[index(node), role] - params.untried_gap * weight) if is_untried else edge.mean
        value = mean + bonus * tree.priors[index(number)] / (together + np.float32(edge.visits))
        best = number if value > best_value else best
        best_value = max(value, best_value)
        if is_untried:
            break
    return int(best - first)


@helper
def least_tried_edge(edges: Edges) -> int:
    """The open edge with the fewest visits. At a solved root it may be a shorter way to the same end."""
    best = 0
    for number in range(len(edges)):
        is_open = edges[number].low < edges[number].high
        was_open = edges[best].low < edges[best].high
        if is_open and (not was_open or edges[number].visits < edges[best].visits):
            best = number
    return best


@helper
def uniform_edge(tree: Tree, edges: Edges, among_contenders: bool) -> int:
    """The unsolved edge with the fewest visits: of all, or of those that may yet turn out to be the best."""
    least_mean = -math.inf
    for edge in edges:
        if among_contenders and edge.visits and not is_solved(tree, edge.child):
            least_mean = max(least_mean, edge.mean - 2 * _COIN_DEVIATION * edge.spread - _GAP_OF_A_CONTENDER)
    best = 0
    fewest = math.inf
    for number in range(len(edges)):
        edge = edges[number]
        is_wanted = edge.visits == 0 or edge.mean + 2 * _COIN_DEVIATION * edge.spread >= least_mean
        if is_wanted and edge.visits < fewest and not is_solved(tree, edge.child):
            best = number
            fewest = edge.visits
    return best
