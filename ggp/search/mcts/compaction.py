"""Freeing all that is not below the root."""

import numpy as np

from ggp.runtime.arrays import Ints
from ggp.runtime.jit import inlined, kernel
from ggp.search.mcts.tree import NONE, Tree, share_state


def compact(tree: Tree) -> None:
    """Move the root's subtree to the front. No thread may be in the tree, and their arenas are void afterwards."""
    nodes = min(int(tree.header[0]["used"]) >> 32, len(tree.nodes))
    tree.by_state.fill(0)
    _compact(tree, np.full(nodes, NONE, np.int32), np.empty(nodes, np.int32))


@inlined
def _push(node: int, new_number: Ints, stack: Ints, top: int) -> int:
    if node == NONE or new_number[node] != NONE:
        return top
    new_number[node], stack[top] = 0, node
    return top + 1


@inlined
def _mark_kept(tree: Tree, new_number: Ints, stack: Ints) -> None:
    top = _push(tree.header[0].root, new_number, stack, 0)
    while top:
        node, top = stack[top - 1], top - 1
        for sibling in tree.nodes[node].siblings:
            top = _push(sibling, new_number, stack, top)
        for edge in range(tree.first_edge[node, 0], tree.first_edge[node, -1]):
            top = _push(tree.edges[edge].child, new_number, stack, top)


@inlined
def _renumbered(node: int, new_number: Ints) -> int:
    return NONE if node == NONE else int(new_number[node])


@inlined
def _slide_down(tree: Tree, old: int, first_free_edge: int, new_number: Ints) -> int:
    """Returns the first free edge afterwards."""
    new, shift = new_number[old], tree.first_edge[old, 0] - first_free_edge
    for edge in range(tree.first_edge[old, 0], tree.first_edge[old, -1]):
        tree.edges[edge - shift] = tree.edges[edge]
        tree.edges[edge - shift].child = _renumbered(tree.edges[edge].child, new_number)
        for column in range(2 if len(tree.amaf) else 0):
            tree.amaf[edge - shift, column] = tree.amaf[edge, column]
    tree.nodes[new] = tree.nodes[old]
    node = tree.nodes[new]
    for side in range(2):
        node.siblings[side] = _renumbered(node.siblings[side], new_number)
    for column in range(tree.first_edge.shape[1]):
        tree.first_edge[new, column] = tree.first_edge[old, column] - shift
    for column in range(tree.bounds.shape[1]):
        tree.bounds[new, column], tree.means[new, column // 2] = tree.bounds[old, column], tree.means[old, column // 2]
    if node.is_shared:
        share_state(tree, new, node.key)
    return int(tree.first_edge[new, -1])


@kernel
def _compact(tree: Tree, new_number: Ints, stack: Ints) -> None:
    """Nodes and their edges lie in the same order, so both can slide down in one pass."""
    root, nodes, edges = tree.header[0].root, 0, 0
    tree.nodes[root].siblings[0] = tree.nodes[root].siblings[1] = NONE
    _mark_kept(tree, new_number, stack)
    for node in range(len(new_number)):
        if new_number[node] != NONE:
            new_number[node], nodes = nodes, nodes + 1
    for node in range(len(new_number)):
        if new_number[node] != NONE:
            edges = _slide_down(tree, node, edges, new_number)
    tree.header[0].used, tree.header[0].root = nodes << 32 | edges, new_number[root]
