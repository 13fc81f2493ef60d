"""The two ends of a round of tree search: descending to a batch of leaves, and backing their results up."""

import math
from typing import NamedTuple

import numpy as np

from ggp.arrays import IntCube, Ints, IntTable
from ggp.jit import inlined, kernel
from ggp.reasoner.batch import MAX_PLIES, Batch
from ggp.search.tree import NONE, ROOT, Tree, add_node, child_of, is_leaf, link_child, random_below

_DRAW = 50.0


class Policy(NamedTuple):
    exploration: float
    """C in `mean + C * sqrt(ln N / n)`, for goals from 0 to 100."""
    urgency: bool
    chance_role: int
    """The role that moves at random, or NONE."""
    expand_after: float
    """A leaf joins the tree once the move to it has this many visits."""
    prune_gap: float
    """A move is hopeless if its mean is this far below that of the most visited move,"""
    prune_after: float
    """after this many visits."""
    cut_ply: int
    """Playouts stop at this ply from the root,"""
    least_playout: int
    """but not before this many plies from their leaf."""


class Descents(NamedTuple):
    """Where each lane's path went through the tree."""

    nodes: IntTable  # [lane, ply]
    edges: IntCube  # [lane, ply, role]


def new_descents(batch: Batch) -> Descents:
    return Descents(np.zeros(batch.paths.shape[:2], np.int32), np.zeros_like(batch.paths))


@inlined
def _value_of_a_draw(tree: Tree, policy: Policy) -> float:
    """The mean goal of all the players, which is 50 where two of them share 100.

    Where both tend to score 80, a fixed 50 would leave some moves untried for ever.
    """
    players, total, playouts = 0, 0.0, tree.goal_sums[-1]
    for role in range(len(tree.goal_sums) - 1):
        if role != policy.chance_role:
            players, total = players + 1, total + tree.goal_sums[role]
    return float(total / (players * playouts)) if players > 1 and playouts else _DRAW


@inlined
def _hopeless_below(tree: Tree, policy: Policy, first: int, end: int) -> float:
    if policy.prune_gap == math.inf or tree.visits[first] == 0:
        return -math.inf
    favourite = first
    for edge in range(first, end):
        if tree.visits[edge] > tree.visits[favourite]:
            favourite = edge
    return float(tree.total[favourite] / tree.visits[favourite] - policy.prune_gap)


@inlined
def _select(tree: Tree, policy: Policy, node: int, role: int, draw: float) -> int:
    """UCB, with Finnsson's urgency for the moves that have not been tried.

    Plain UCT tries every move before it repeats any. With urgency, the untried moves together count as one move that
    is worth a draw, with a bonus that shrinks as they get fewer.
    """
    first, end = int(tree.first_edge[node, role]), int(tree.first_edge[node, role + 1])
    if end - first == 1:
        return first
    if role == policy.chance_role:
        return first + random_below(tree, end - first)
    bonus = policy.exploration * math.sqrt(math.log(tree.node_visits[node]))
    best, best_value, hopeless = first, -math.inf, _hopeless_below(tree, policy, first, end)
    for edge in range(first, end):
        if tree.visits[edge] == 0:
            urgency = draw + bonus * (end - edge) / (end - first) if policy.urgency else math.inf
            return edge if urgency > best_value else best
        share = 1 / tree.visits[edge]
        mean = tree.total[edge] * share
        value = mean + bonus * math.sqrt(share)
        if value > best_value and (mean >= hopeless or tree.visits[edge] < policy.prune_after):
            best, best_value = edge, value
    return best


@kernel
def descend(tree: Tree, policy: Policy, batch: Batch, descents: Descents, lanes: int) -> None:
    """A visit is counted at once and its goals later. That "virtual loss" sends the next lanes elsewhere."""
    draw = _value_of_a_draw(tree, policy)
    for lane in range(lanes):
        node, ply = tree.header[ROOT], 0
        while node != NONE and ply < batch.paths.shape[1] and not is_leaf(tree, node):
            for role in range(batch.paths.shape[2]):
                edge = _select(tree, policy, node, role, draw)
                tree.visits[edge] += 1
                descents.edges[lane, ply, role], batch.paths[lane, ply, role] = edge, tree.move[edge]
            tree.node_visits[node] += 1
            descents.nodes[lane, ply] = node
            node, ply = child_of(tree, node, descents.edges[lane, ply]), ply + 1
        batch.path_lengths[lane] = ply
        batch.limits[lane] = min(MAX_PLIES, max(policy.cut_ply, ply + policy.least_playout))


@inlined
def _is_ripe(tree: Tree, policy: Policy, edges: Ints) -> bool:
    fewest = math.inf
    for edge in edges:
        fewest = min(fewest, tree.visits[edge])
    return fewest >= policy.expand_after


@kernel
def back_up(tree: Tree, policy: Policy, batch: Batch, descents: Descents, lanes: int) -> None:
    """Add each lane's goals along its path, and its leaf to the tree while there is room."""
    for lane in range(lanes):
        for role in range(batch.paths.shape[2]):
            tree.goal_sums[role] += batch.goals[lane, role]
        tree.goal_sums[-1] += 1
        last = batch.path_lengths[lane] - 1
        for ply in range(last + 1):
            for role in range(batch.paths.shape[2]):
                tree.total[descents.edges[lane, ply, role]] += batch.goals[lane, role]
        parent, edges = descents.nodes[lane, last], descents.edges[lane, last]
        if _is_ripe(tree, policy, edges) and child_of(tree, parent, edges) == NONE:
            leaf = add_node(tree, batch.leaf_counts[lane], batch.leaf_moves[lane])
            if leaf != NONE:
                link_child(tree, parent, edges, leaf)


@kernel
def retract(tree: Tree, batch: Batch, descents: Descents, lanes: int) -> None:
    """Undo `descend` for a batch that was not played to its end."""
    for lane in range(lanes):
        for ply in range(batch.path_lengths[lane]):
            tree.node_visits[descents.nodes[lane, ply]] -= 1
            for edge in descents.edges[lane, ply]:
                tree.visits[edge] -= 1
