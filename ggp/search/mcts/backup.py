"""The second half of a round of tree search: taking the results of a batch up to the root."""

import numpy as np

from ggp.core.batch import CUT_OFF, Batch
from ggp.runtime.arrays import DoubleTable, FloatTable, WordTable
from ggp.runtime.intrinsics import fetch_and_add, fill, index, prefetch
from ggp.runtime.jit import frequent_kernel, helper, inlined
from ggp.runtime.words import has_bit
from ggp.search.mcts.bounds import is_solved, value_of
from ggp.search.mcts.descent import is_counted, is_shifting
from ggp.search.mcts.mixing import Matrix, review
from ggp.search.mcts.params import BRANCHES, COUNT, PLAYOUTS, ROOTS, SQUARES, SUM, Descents, KernelParams
from ggp.search.mcts.proofs import fall_back, tighten
from ggp.search.mcts.tree import NONE, POINT, REST, Edges, Tree, is_matrix_node, refresh

_TRUSTED_VISITS = 16
_BRANCHES_AHEAD = 12  # How far ahead edges are prefetched.


@inlined
def _note_results(goals: DoubleTable, results: FloatTable) -> None:
    """Add the results of a batch to the tally."""
    for role in range(results.shape[1]):
        total = 0.0
        squares = 0.0
        for playout in range(len(results)):
            total += results[playout, role]
            squares += results[playout, role] ** 2
        goals[COUNT, role] += len(results)
        goals[SUM, role] += total
        goals[SQUARES, role] += squares


@inlined
def _has_own_values(tree: Tree, node: int) -> bool:
    """Whether a node's means come from its children, and take the place of the playouts' results."""
    return bool(tree.nodes[index(node)].is_solved or tree.nodes[index(node)].is_mixed)


@inlined
def _score_by_the_proof(tree: Tree, batch: Batch, descents: Descents, at: int) -> None:
    """Give a solved leaf's values to its playouts that were cut off, since no evaluator is asked there."""
    branch = descents.branches[index(at)]
    for playout in range(branch.first_playout, branch.first_playout + branch.playouts):
        if batch.endings[playout] == CUT_OFF:
            for role in range(descents.results.shape[1]):
                descents.results[playout, role] = value_of(tree, branch.node, role)


@inlined
def _at_a_leaf(tree: Tree, batch: Batch, descents: Descents, at: int) -> None:
    """Sum the results of a branch that ends at a leaf. A well-known transposition gives its means instead."""
    branch = descents.branches[index(at)]
    if len(tree.priors) and is_solved(tree, branch.node):
        _score_by_the_proof(tree, batch, descents, at)
    for role in range(descents.sums.shape[1]):
        total = np.float32(0)
        for playout in range(branch.playouts):
            total += descents.results[index(branch.first_playout + playout), role]
        descents.sums[index(at), role] = total
    if branch.node != NONE:
        branch.has_new_bounds = tree.nodes[branch.node].is_solved
        if len(tree.by_state) and tree.nodes[branch.node].visits >= _TRUSTED_VISITS:
            for role in range(descents.sums.shape[1]):
                descents.sums[at, role] = tree.means[branch.node, role] * branch.playouts


@inlined
def _average(tree: Tree, descents: Descents, at: int) -> None:
    """Bring the node's means and variance up to date."""
    branch = descents.branches[at]
    # A root's first visit had no result.
    is_new_root = branch.ply == 0 and tree.nodes[branch.node].visits == 1 + branch.playouts
    share = np.float32(1) / np.float32(max(tree.nodes[branch.node].visits - is_new_root, branch.playouts))
    if not _has_own_values(tree, branch.node):
        for role in range(tree.means.shape[1]):
            tree.means[branch.node, role] += share * (
                descents.sums[at, role] - branch.playouts * tree.means[branch.node, role]
            )
    node = tree.nodes[branch.node]
    squares = np.float32(0)
    role = max(0, node.chooser)
    for playout in range(branch.first_playout, branch.first_playout + branch.playouts):
        squares += (descents.results[playout, role] - tree.means[branch.node, role]) ** 2
    node.variance += share * (squares - branch.playouts * node.variance)


@helper
def _add_amaf(edges: Edges, amaf: FloatTable, played: WordTable, results: FloatTable, role: int, rave: float) -> None:
    """All moves as first: a move gets the result of every playout in which it was made at all."""
    for number in range(len(edges) - (edges[-1].move == REST)):
        count = np.float32(0)
        total = np.float32(0)
        for playout in range(len(played)):
            was_made = np.float32(has_bit(played, playout, edges[number].move))
            count += was_made
            total += was_made * results[playout, role]
        amaf[number, 1] += count
        amaf[number, 0] += (total - count * amaf[number, 0]) / amaf[number, 1]
        refresh(edges, amaf, number, rave)


@helper
def _fade(tree: Tree, params: KernelParams, node: int, playouts: int) -> None:
    """Halve the results of a node's edges each time that its visits double, since they were against other choices."""
    visits = tree.nodes[node].visits
    if visits ^ (visits - playouts) > visits - playouts:  # The visits have passed a power of two.
        for number in range(tree.first_edge[node, 0], tree.first_edge[node, -1]):
            edge = tree.edges[number]
            if edge.visits > 1:
                kept = edge.visits - edge.visits // 2
                edge.total = int(edge.total / edge.visits * kept)
                edge.visits = kept
                refresh(tree.edges, tree.amaf, number, params.rave)


@inlined
def _reconsider(tree: Tree, params: KernelParams, descents: Descents, matrix: Matrix, at: int) -> None:
    """Take what is known of a node's children into its bounds, and into the results of the branch."""
    branch = descents.branches[index(at)]
    node = tree.nodes[index(branch.node)]
    if is_matrix_node(tree, params.chance_role, branch.node):
        branch.has_new_bounds = review(tree, params, matrix, branch.node, branch.playouts, branch.has_new_bounds)
    elif branch.has_new_bounds:
        branch.has_new_bounds = tighten(tree, params, branch.node, matrix.bounds)
    if node.has_fallback and not node.is_solved:
        fall_back(tree, branch.node, descents.sums[at], branch.playouts)


@inlined
def _at_a_node(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, matrix: Matrix, at: int) -> None:
    """Update the inner node of a branch, once all the branches below it have been passed up."""
    branch = descents.branches[index(at)]
    if is_shifting(tree, params, branch.node):
        _fade(tree, params, branch.node, branch.playouts)
    if params.solver or params.mixed:
        _reconsider(tree, params, descents, matrix, at)
    if len(tree.by_state) or len(tree.priors) or params.scaled or params.solver or params.mixed:
        _average(tree, descents, at)
    if params.rave:
        for role in range(descents.sums.shape[1]):
            first = tree.first_edge[branch.node, role]
            end = tree.first_edge[branch.node, role + 1]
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
def _pass_up(tree: Tree, params: KernelParams, descents: Descents, at: int) -> None:
    """Add a branch's results to its edges, and to the sums of its parent."""
    branch = descents.branches[index(at)]
    sums = descents.sums[index(at)]
    parent = descents.branches[index(branch.parent)]
    is_replaced = (params.solver or params.mixed) and branch.node != NONE and _has_own_values(tree, branch.node)
    for role in range(len(sums)):
        if is_replaced:
            sums[role] = value_of(tree, branch.node, role) * branch.playouts
        descents.sums[index(branch.parent), role] += sums[role]
        if is_counted(tree, parent.node, role, parent.ply):
            edge = descents.edges[index(at), role]
            if is_replaced and role == tree.nodes[parent.node].chooser:  # Its earlier results are out of date too.
                tree.edges[edge].total = int(value_of(tree, branch.node, role) * POINT * tree.edges[edge].visits)
            elif params.is_contended:
                fetch_and_add(tree.edges[index(edge)], "total", int(sums[role] * POINT))
            else:
                tree.edges[index(edge)].total += int(sums[role] * POINT)
            refresh(tree.edges, tree.amaf, edge, params.rave)
    parent.has_new_bounds |= branch.has_new_bounds


@inlined
def _prefetch_edges(tree: Tree, descents: Descents, at: int) -> None:
    for role in range(descents.edges.shape[1]):
        prefetch(tree.edges, descents.edges[index(at), role])
    prefetch(tree.nodes, descents.branches[index(at)].node)


@frequent_kernel
def back_up(
    tree: Tree, params: KernelParams, tally: DoubleTable, batch: Batch, descents: Descents, matrix: Matrix
) -> None:
    """Add a batch's results along its paths. `descents.results` must be filled in."""
    fill(descents.sums, 0, descents.size[BRANCHES] * descents.sums.shape[1], 0)
    for at in range(descents.size[BRANCHES] - 1, -1, -1):
        branch = descents.branches[index(at)]
        _prefetch_edges(tree, descents, max(0, at - _BRANCHES_AHEAD))
        if branch.is_last:
            _at_a_leaf(tree, batch, descents, at)
        else:
            _at_a_node(tree, params, batch, descents, matrix, at)
        if at >= descents.size[ROOTS]:
            _pass_up(tree, params, descents, at)
    _note_results(tally, descents.results[: descents.size[PLAYOUTS]])
