"""Adding the ends of a batch's paths to the tree."""

from typing import NamedTuple

from ggp.core.batch import CUT_OFF, TERMINAL, Batch
from ggp.runtime.arrays import Floats
from ggp.runtime.intrinsics import index, prefetch
from ggp.runtime.jit import frequent_kernel, inlined
from ggp.runtime.words import hash_row, mix
from ggp.search.mcts.descent import has_visits_to_expand
from ggp.search.mcts.params import BRANCHES, ROOTS, Descents, KernelParams
from ggp.search.mcts.priors import Choices, Sorter, add_ordered_node, leave_out_moves, splitting_role
from ggp.search.mcts.proofs import is_clear_win, solve
from ggp.search.mcts.tree import (
    NONE,
    SEVERAL,
    Tree,
    add_node,
    child_of,
    chooser_of,
    find_state,
    link_child,
    move_count,
    seed_amaf,
    share_state,
)

_NEAR_THE_END = 2  # A leaf whose playout is this short is likely to be proven, so it joins the tree at once.


class Hints(NamedTuple):
    """What new edges start with. Either may be empty."""

    move_values: Floats  # [move]: its mean anywhere
    priors: Floats  # Those of the moves at all the leaves.
    sorter: Sorter


@inlined
def _hash_leaves(tree: Tree, params: KernelParams, batch: Batch, descents: Descents) -> None:
    """Hash the state of each new leaf. The ply is part of the key, so that no path can meet itself."""
    for at in range(descents.size[ROOTS], descents.size[BRANCHES]):
        if descents.branches[at].node != NONE:
            continue
        playout = descents.branches[at].first_playout
        key = mix(hash_row(batch.leaf_states, playout), params.root_ply + batch.leaf_plies[playout])
        descents.keys[playout] = key
        prefetch(tree.by_state, key & len(tree.by_state) - 1)


@inlined
def _proven_distance(tree: Tree, params: KernelParams, batch: Batch, playout: int) -> int:
    """The plies from a leaf to a proven end: 0, or 1 if its playout's one move was as good as any can be, or NONE."""
    plies = batch.plies[playout] - batch.leaf_plies[playout]
    if not params.solver or plies > 1 or batch.endings[playout] == CUT_OFF:
        return NONE
    if plies == 0:
        return 0
    chooser = chooser_of(batch.leaf_counts[playout])
    if chooser == SEVERAL or batch.endings[playout] != TERMINAL:
        return NONE
    is_best = chooser != params.chance_role and is_clear_win(tree, params, batch.goals[playout], chooser)
    return 1 if is_best or batch.leaf_counts[playout, chooser] == 1 else NONE


@inlined
def _may_join(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, at: int) -> bool:
    """Whether the leaf of a branch is to become a node."""
    playout = index(descents.branches[index(at)].first_playout)
    if not batch.lists_moves[playout]:
        return False
    is_near_the_end = (
        batch.plies[playout] - batch.leaf_plies[playout] <= _NEAR_THE_END and batch.endings[playout] != CUT_OFF
    )
    return bool(params.solver and is_near_the_end) or has_visits_to_expand(tree, params, descents, at)


@inlined
def _is_the_rest(descents: Descents, at: int) -> bool:
    """Whether a branch has taken the edge for the rest of the moves, and so stands in its parent's state."""
    branch = descents.branches[index(at)]
    return bool(branch.ply == descents.branches[index(branch.parent)].ply)


@inlined
def _with_priors(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, at: int, hints: Hints) -> int:
    branch = descents.branches[index(at)]
    playout = branch.first_playout
    if descents.first_priors[playout] == NONE:
        return NONE
    ply = params.root_ply + batch.leaf_plies[playout]
    counts = batch.leaf_counts[playout]
    choices = Choices(counts, batch.leaf_moves[playout], hints.priors[descents.first_priors[playout] :])
    is_the_rest = _is_the_rest(descents, at)
    parent = descents.branches[index(branch.parent)].node
    if is_the_rest:
        leave_out_moves(tree, hints.sorter, parent, True)
    splitting = NONE if is_the_rest else splitting_role(counts, params.chance_role)
    leaf = add_ordered_node(tree, descents.arena, hints.sorter, ply, choices, splitting)
    if is_the_rest:
        leave_out_moves(tree, hints.sorter, parent, False)
    return leaf


@inlined
def _new_leaf(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, at: int, hints: Hints) -> int:
    playout = descents.branches[index(at)].first_playout
    distance = _proven_distance(tree, params, batch, playout)
    counts = batch.leaf_counts[playout]
    if len(tree.priors) and distance == NONE and move_count(counts):
        leaf = _with_priors(tree, params, batch, descents, at, hints)
    else:
        ply = params.root_ply + batch.leaf_plies[playout]
        leaf = add_node(tree, descents.arena, ply, counts, batch.leaf_moves[playout], distance != NONE)
    if leaf != NONE:
        for role in range(tree.means.shape[1]):
            tree.means[leaf, role] = descents.results[playout, role]
        seed_amaf(tree, leaf, hints.move_values)
        if distance != NONE:
            solve(tree, leaf, batch.goals[playout], distance)
    return leaf


@frequent_kernel
def add_leaves(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, hints: Hints) -> None:
    """Give a node to each branch that has none: one that another thread has added, a transposition, or a new one."""
    if len(tree.by_state):
        _hash_leaves(tree, params, batch, descents)
    for at in range(descents.size[ROOTS], descents.size[BRANCHES]):
        branch = descents.branches[at]
        if branch.node != NONE or not (len(tree.by_state) or batch.lists_moves[index(branch.first_playout)]):
            continue
        parent = descents.branches[branch.parent].node
        key = descents.keys[branch.first_playout]
        branch.node = child_of(tree, parent, descents.edges[at])
        if branch.node != NONE:
            continue
        is_shared = len(tree.by_state) > 0 and not _is_the_rest(descents, at)
        branch.node = find_state(tree, key) if is_shared else NONE
        if branch.node == NONE and _may_join(tree, params, batch, descents, at):
            branch.node = _new_leaf(tree, params, batch, descents, at, hints)
            if is_shared and branch.node != NONE:
                share_state(tree, branch.node, key)
        if branch.node != NONE:
            link_child(tree, parent, descents.edges[at], branch.node)
