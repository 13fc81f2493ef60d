"""Adding the ends of a batch's paths to the tree."""

import math

from ggp.arrays import Floats
from ggp.jit import inlined, kernel
from ggp.reasoner.batch import CUT_OFF, TERMINAL, Batch
from ggp.reasoner.circuit.rows import word_of
from ggp.search.tree.descent import is_counted
from ggp.search.tree.policy import Descents, Policy
from ggp.search.tree.proofs import solve
from ggp.search.tree.structure import (
    NONE,
    SEVERAL,
    Tree,
    add_node,
    child_of,
    chooser_of,
    find_state,
    link_child,
    mix,
    seed_amaf,
    share_state,
)
from ggp.sharing import prefetch

_NEAR_THE_END = 2  # A leaf whose playout is this short is likely to be proven, so it joins the tree at once.


@inlined
def _hash_leaves(tree: Tree, policy: Policy, batch: Batch, descents: Descents) -> None:
    """The ply is part of the key, so that no path can meet itself."""
    for lane in range(descents.steps[0].lanes):
        key = mix(0, policy.root_ply + batch.path_lengths[lane])
        for word in range(batch.leaf_states.shape[1]):
            key = mix(key, word_of(batch.leaf_states, lane, word))
        descents.keys[lane] = key
        prefetch(tree.by_state, key & len(tree.by_state) - 1)


@inlined
def _proven_distance(tree: Tree, policy: Policy, batch: Batch, lane: int) -> int:
    """0 if the game is over at the leaf, 1 if the playout's one move was as good as any can be, or NONE."""
    plies = batch.plies[lane] - batch.path_lengths[lane]
    if not policy.solver or plies > 1 or batch.endings[lane] == CUT_OFF:
        return NONE
    if plies == 0:
        return 0
    chooser = chooser_of(batch.leaf_counts[lane])
    if chooser == SEVERAL or batch.endings[lane] != TERMINAL:
        return NONE
    is_best = chooser != policy.chance_role and batch.goals[lane, chooser] >= tree.goal_range[2 * chooser + 1]
    return 1 if is_best or batch.leaf_counts[lane, chooser] == 1 else NONE


@inlined
def _is_ripe(tree: Tree, policy: Policy, batch: Batch, descents: Descents, at: int) -> bool:
    step = descents.steps[at]
    lane, fewest = step.first_lane, math.inf
    if policy.solver and batch.plies[lane] - step.ply <= _NEAR_THE_END and batch.endings[lane] != CUT_OFF:
        return True
    for role in range(descents.edges.shape[1]):
        if is_counted(tree, descents.steps[step.parent].node, role, step.ply - 1):
            fewest = min(fewest, tree.edges[descents.edges[at, role]].visits)
    return fewest >= policy.expand_after


@inlined
def _new_leaf(tree: Tree, policy: Policy, batch: Batch, descents: Descents, lane: int, move_values: Floats) -> int:
    distance = _proven_distance(tree, policy, batch, lane)
    leaf = add_node(tree, descents.plot, batch.leaf_counts[lane], batch.leaf_moves[lane], distance != NONE)
    if leaf != NONE:
        for role in range(tree.means.shape[1]):
            tree.means[leaf, role] = descents.results[lane, role]
        seed_amaf(tree, leaf, move_values)
        if distance != NONE:
            solve(tree, leaf, batch.goals[lane], distance)
    return leaf


@kernel
def add_leaves(tree: Tree, policy: Policy, batch: Batch, descents: Descents, move_values: Floats) -> None:
    """A step without a node gets one that has come since, one that was reached another way, or a new one if it may."""
    if len(tree.by_state):
        _hash_leaves(tree, policy, batch, descents)
    for at in range(1, descents.size[0]):
        step = descents.steps[at]
        if step.node != NONE:
            continue
        parent, key = descents.steps[step.parent].node, descents.keys[step.first_lane]
        step.node = child_of(tree, parent, descents.edges[at])
        if step.node != NONE:
            continue
        is_shared = len(tree.by_state) > 0 and tree.nodes[parent].chooser != SEVERAL
        step.node = find_state(tree, key) if is_shared else NONE
        if step.node == NONE and _is_ripe(tree, policy, batch, descents, at):
            step.node = _new_leaf(tree, policy, batch, descents, step.first_lane, move_values)
            if is_shared and step.node != NONE:
                share_state(tree, step.node, key)
        if step.node != NONE:
            link_child(tree, parent, descents.edges[at], step.node)
