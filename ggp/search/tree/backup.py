"""The second half of a round of tree search: taking the results of a batch up to the root."""

import numpy as np

from ggp.arrays import DoubleTable, FloatTable, WordTable
from ggp.jit import helper, inlined, kernel
from ggp.reasoner.batch import Batch
from ggp.reasoner.circuit.rows import has_bit
from ggp.search.tree.descent import is_counted
from ggp.search.tree.policy import COUNT, SQUARES, SUM, Descents, Policy, Root
from ggp.search.tree.proofs import fallback, tighten
from ggp.search.tree.structure import NONE, POINT, Edges, Tree, refresh
from ggp.sharing import fetch_and_add

_TRUSTED_VISITS = 16


@inlined
def _note_results(goals: DoubleTable, results: FloatTable) -> None:
    for role in range(results.shape[1]):
        total = squares = 0.0
        for lane in range(len(results)):
            total, squares = total + results[lane, role], squares + results[lane, role] ** 2
        goals[COUNT, role] += len(results)
        goals[SUM, role] += total
        goals[SQUARES, role] += squares


@inlined
def _at_a_leaf(tree: Tree, descents: Descents, at: int) -> None:
    """A node that is well known from other paths knows better than a playout."""
    step = descents.steps[at]
    for role in range(descents.sums.shape[1]):
        for lane in range(step.first_lane, step.first_lane + step.lanes):
            descents.sums[at, role] += descents.results[lane, role]
    if step.node != NONE:
        step.has_news = tree.nodes[step.node].is_solved
        is_known = len(tree.by_state) and tree.nodes[step.node].visits >= _TRUSTED_VISITS
        for role in range(descents.sums.shape[1] if is_known else 0):
            descents.sums[at, role] = tree.means[step.node, role] * step.lanes


@inlined
def _average(tree: Tree, descents: Descents, at: int) -> None:
    """Bring the node's means and variance up to date."""
    step = descents.steps[at]
    share = np.float32(1) / np.float32(max(tree.nodes[step.node].visits, step.lanes))
    for role in range(tree.means.shape[1]):
        tree.means[step.node, role] += share * (descents.sums[at, role] - step.lanes * tree.means[step.node, role])
    node, squares = tree.nodes[step.node], np.float32(0)
    role = max(0, node.chooser)
    for lane in range(step.first_lane, step.first_lane + step.lanes):
        squares += (descents.results[lane, role] - tree.means[step.node, role]) ** 2
    node.variance += share * (squares - step.lanes * node.variance)


@helper
def _add_amaf(edges: Edges, amaf: FloatTable, played: WordTable, results: FloatTable, role: int, rave: float) -> None:
    """All moves as first: a move gets the result of every playout in which it was made at all."""
    for number in range(len(edges)):
        count = total = np.float32(0)
        for lane in range(len(played)):
            was_made = np.float32(has_bit(played, lane, edges[number].move))
            count, total = count + was_made, total + was_made * results[lane, role]
        amaf[number, 1] += count
        amaf[number, 0] += (total - count * amaf[number, 0]) / amaf[number, 1]
        refresh(edges, amaf, number, rave)


@inlined
def _at_a_node(tree: Tree, policy: Policy, batch: Batch, descents: Descents, at: int) -> None:
    """All the steps below it have been passed up."""
    step = descents.steps[at]
    if step.has_news:
        step.has_news = tighten(tree, policy, step.node)
    safe_child = fallback(tree, policy, step.node) if policy.solver else NONE
    for role in range(descents.sums.shape[1] if safe_child != NONE else 0):
        descents.sums[at, role] = tree.bounds[safe_child, 2 * role] * step.lanes
    if len(tree.by_state) or policy.scaled:
        _average(tree, descents, at)
    for role in range(descents.sums.shape[1] if policy.rave else 0):
        first, end = tree.first_edge[step.node, role], tree.first_edge[step.node, role + 1]
        lanes = slice(step.first_lane, step.first_lane + step.lanes)
        _add_amaf(
            tree.edges[first:end], tree.amaf[first:end], batch.played[lanes], descents.results[lanes], role, policy.rave
        )


@inlined
def _note_joint_move(tree: Tree, policy: Policy, joint: DoubleTable, descents: Descents, at: int) -> None:
    """Its number has a digit for each player."""
    starts, number = tree.first_edge[descents.steps[0].node], 0
    for role in range(descents.edges.shape[1]):
        if role != policy.chance_role:
            number = number * (starts[role + 1] - starts[role]) + descents.edges[at, role] - starts[role]
    for role in range(descents.edges.shape[1]):
        joint[number, role] += descents.sums[at, role]
    joint[number, -1] += descents.steps[at].lanes


@inlined
def _pass_up(tree: Tree, policy: Policy, descents: Descents, at: int) -> None:
    step = descents.steps[at]
    parent = descents.steps[step.parent]
    is_solved = step.has_news and tree.nodes[step.node].is_solved
    for role in range(descents.edges.shape[1]):
        if is_solved:
            descents.sums[at, role] = tree.bounds[step.node, 2 * role] * step.lanes
        descents.sums[step.parent, role] += descents.sums[at, role]
        if is_counted(tree, parent.node, role, parent.ply):
            fetch_and_add(tree.edges[descents.edges[at, role]], "total", int(descents.sums[at, role] * POINT))
            refresh(tree.edges, tree.amaf, descents.edges[at, role], policy.rave)
    parent.has_news |= step.has_news


@kernel
def back_up(tree: Tree, policy: Policy, root: Root, batch: Batch, descents: Descents) -> None:
    """`descents.results` must be filled in."""
    _note_results(root.goals, descents.results[: descents.steps[0].lanes])
    descents.sums[: descents.size[0]] = 0
    for at in range(descents.size[0] - 1, -1, -1):
        step = descents.steps[at]
        if step.ply == batch.path_lengths[step.first_lane]:
            _at_a_leaf(tree, descents, at)
        else:
            _at_a_node(tree, policy, batch, descents, at)
        if at:
            _pass_up(tree, policy, descents, at)
        if step.ply == 1 and len(root.joint):
            _note_joint_move(tree, policy, root.joint, descents, at)
