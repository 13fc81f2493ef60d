"""The second half of a round of tree search: taking the results of a batch up to the root."""

import numpy as np

from ggp.reasoner.batch import Batch
from ggp.runtime.arrays import DoubleTable, FloatTable, WordTable
from ggp.runtime.intrinsics import fetch_and_add, index
from ggp.runtime.jit import frequent_kernel, helper, inlined
from ggp.runtime.words import has_bit
from ggp.search.mcts.descent import is_counted
from ggp.search.mcts.params import COUNT, SQUARES, SUM, Descents, KernelParams, Root
from ggp.search.mcts.proofs import fallback, tighten
from ggp.search.mcts.tree import NONE, POINT, Edges, Tree, refresh

_TRUSTED_VISITS = 16


@inlined
def _note_results(goals: DoubleTable, results: FloatTable) -> None:
    for role in range(results.shape[1]):
        total = squares = 0.0
        for playout in range(len(results)):
            total, squares = total + results[playout, role], squares + results[playout, role] ** 2
        goals[COUNT, role] += len(results)
        goals[SUM, role] += total
        goals[SQUARES, role] += squares


@inlined
def _at_a_leaf(tree: Tree, descents: Descents, at: int) -> None:
    """A node that is well known from other paths knows better than a playout."""
    branch = descents.branches[index(at)]
    for role in range(descents.sums.shape[1]):
        total = np.float32(0)
        for playout in range(branch.playouts):
            total += descents.results[index(branch.first_playout + playout), role]
        descents.sums[index(at), role] = total
    if branch.node != NONE:
        branch.has_new_bounds = tree.nodes[branch.node].is_solved
        is_known = len(tree.by_state) and tree.nodes[branch.node].visits >= _TRUSTED_VISITS
        for role in range(descents.sums.shape[1] if is_known else 0):
            descents.sums[at, role] = tree.means[branch.node, role] * branch.playouts


@inlined
def _average(tree: Tree, descents: Descents, at: int) -> None:
    """Bring the node's means and variance up to date."""
    branch = descents.branches[at]
    share = np.float32(1) / np.float32(max(tree.nodes[branch.node].visits, branch.playouts))
    for role in range(tree.means.shape[1]):
        tree.means[branch.node, role] += share * (
            descents.sums[at, role] - branch.playouts * tree.means[branch.node, role]
        )
    node, squares = tree.nodes[branch.node], np.float32(0)
    role = max(0, node.chooser)
    for playout in range(branch.first_playout, branch.first_playout + branch.playouts):
        squares += (descents.results[playout, role] - tree.means[branch.node, role]) ** 2
    node.variance += share * (squares - branch.playouts * node.variance)


@helper
def _add_amaf(edges: Edges, amaf: FloatTable, played: WordTable, results: FloatTable, role: int, rave: float) -> None:
    """All moves as first: a move gets the result of every playout in which it was made at all."""
    for number in range(len(edges)):
        count = total = np.float32(0)
        for playout in range(len(played)):
            was_made = np.float32(has_bit(played, playout, edges[number].move))
            count, total = count + was_made, total + was_made * results[playout, role]
        amaf[number, 1] += count
        amaf[number, 0] += (total - count * amaf[number, 0]) / amaf[number, 1]
        refresh(edges, amaf, number, rave)


@inlined
def _at_a_node(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, at: int) -> None:
    """All the branches below it have been passed up."""
    branch = descents.branches[index(at)]
    if branch.has_new_bounds:
        branch.has_new_bounds = tighten(tree, params, branch.node)
    safe_child = fallback(tree, params, branch.node) if params.solver else NONE
    for role in range(descents.sums.shape[1] if safe_child != NONE else 0):
        descents.sums[at, role] = tree.bounds[safe_child, 2 * role] * branch.playouts
    if len(tree.by_state) or params.scaled:
        _average(tree, descents, at)
    for role in range(descents.sums.shape[1] if params.rave else 0):
        first, end = tree.first_edge[branch.node, role], tree.first_edge[branch.node, role + 1]
        playouts = slice(branch.first_playout, branch.first_playout + branch.playouts)
        _add_amaf(
            tree.edges[first:end],
            tree.amaf[first:end],
            batch.played[playouts],
            descents.results[playouts],
            role,
            params.rave,
        )


@inlined
def _note_joint_move(tree: Tree, params: KernelParams, joint: DoubleTable, descents: Descents, at: int) -> None:
    """Its number has a digit for each player."""
    starts, number = tree.first_edge[descents.branches[0].node], 0
    for role in range(descents.edges.shape[1]):
        if role != params.chance_role:
            number = number * (starts[role + 1] - starts[role]) + descents.edges[at, role] - starts[role]
    for role in range(descents.edges.shape[1]):
        joint[number, role] += descents.sums[at, role]
    joint[number, -1] += descents.branches[at].playouts


@inlined
def _pass_up(tree: Tree, params: KernelParams, descents: Descents, at: int) -> None:
    branch, sums = descents.branches[index(at)], descents.sums[index(at)]
    parent = descents.branches[index(branch.parent)]
    is_solved = branch.has_new_bounds and tree.nodes[branch.node].is_solved
    for role in range(len(sums)):
        if is_solved:
            sums[role] = tree.bounds[branch.node, 2 * role] * branch.playouts
        descents.sums[index(branch.parent), role] += sums[role]
        if is_counted(tree, parent.node, role, parent.ply):
            edge = descents.edges[index(at), role]
            if params.is_contended:
                fetch_and_add(tree.edges[index(edge)], "total", int(sums[role] * POINT))
            else:
                tree.edges[index(edge)].total += int(sums[role] * POINT)
            refresh(tree.edges, tree.amaf, edge, params.rave)
    parent.has_new_bounds |= branch.has_new_bounds


@frequent_kernel
def back_up(tree: Tree, params: KernelParams, root: Root, batch: Batch, descents: Descents) -> None:
    """Add a batch's results along its paths. `descents.results` must be filled in."""
    _note_results(root.goals, descents.results[: descents.branches[0].playouts])
    descents.sums[: descents.size[0]] = 0
    for at in range(descents.size[0] - 1, -1, -1):
        branch = descents.branches[index(at)]
        if branch.ply == batch.path_lengths[index(branch.first_playout)]:
            _at_a_leaf(tree, descents, at)
        else:
            _at_a_node(tree, params, batch, descents, at)
        if at:
            _pass_up(tree, params, descents, at)
        if branch.ply == 1 and len(root.joint):
            _note_joint_move(tree, params, root.joint, descents, at)
