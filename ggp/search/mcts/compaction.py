"""Freeing all that is not below the root, by mark and compact."""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Ints
from ggp.runtime.jit import inlined, kernel
from ggp.search.mcts.tree import NONE, SEVERAL, Tree, share_state


class _Kept(NamedTuple):
    """The nodes or the links that stay."""

    number: Ints  # [old number]: the new one, or NONE. While they are being marked, it is 0.
    stack: Ints  # How many are marked but not yet looked at, and then those.


def compact(tree: Tree) -> None:
    """Move the root's subtree to the front. No thread may be in the tree, and their arenas are void afterwards."""
    used, links = tree.header[["used", "links"]][0].tolist()
    sizes = min(used >> 32, len(tree.nodes)), min(links, len(tree.links))
    tree.by_state.fill(0)
    _compact(tree, *(_Kept(np.full(size, NONE, np.int32), np.zeros(size + 1, np.int32)) for size in sizes))


@inlined
def _push(kept: _Kept, item: int) -> None:
    if item != NONE and kept.number[item] == NONE:
        kept.stack[0] += 1
        kept.number[item] = 0
        kept.stack[kept.stack[0]] = item


@inlined
def _pop(kept: _Kept) -> int:
    kept.stack[0] -= 1
    return int(kept.stack[kept.stack[0] + 1])


@inlined
def _mark_kept(tree: Tree, nodes: _Kept, links: _Kept) -> None:
    _push(nodes, tree.header[0].root)
    while nodes.stack[0]:
        node = _pop(nodes)
        for edge in range(tree.first_edge[node, 0], tree.first_edge[node, -1]):
            _push(links if tree.nodes[node].chooser == SEVERAL else nodes, tree.edges[edge].child)
        while links.stack[0]:
            link = tree.links[_pop(links)]
            _push(nodes, link.child)
            for sibling in link.siblings:
                _push(links, sibling)


@inlined
def _count_off(kept: _Kept) -> int:
    """Give the marked items their new numbers. Returns how many they are."""
    count = 0
    for item in range(len(kept.number)):
        if kept.number[item] != NONE:
            kept.number[item] = count
            count += 1
    return count


@inlined
def _renumbered(item: int, kept: _Kept) -> int:
    return NONE if item == NONE else int(kept.number[item])


@inlined
def _slide_down(tree: Tree, old: int, new: int, first_free_edge: int, children: _Kept) -> int:
    """Move a node and its edges to their new places. Returns the first free edge afterwards."""
    shift = tree.first_edge[old, 0] - first_free_edge
    for edge in range(tree.first_edge[old, 0], tree.first_edge[old, -1]):
        tree.edges[edge - shift] = tree.edges[edge]
        tree.edges[edge - shift].child = _renumbered(tree.edges[edge].child, children)
        if len(tree.amaf):
            tree.amaf[edge - shift, 0] = tree.amaf[edge, 0]
            tree.amaf[edge - shift, 1] = tree.amaf[edge, 1]
        if len(tree.priors):
            tree.priors[edge - shift] = tree.priors[edge]
    tree.nodes[new] = tree.nodes[old]
    for column in range(tree.first_edge.shape[1]):
        tree.first_edge[new, column] = tree.first_edge[old, column] - shift
    for column in range(tree.bounds.shape[1]):
        tree.bounds[new, column] = tree.bounds[old, column]
        tree.means[new, column // 2] = tree.means[old, column // 2]
    if tree.nodes[new].is_shared:
        share_state(tree, new, tree.nodes[new].key)
    return int(tree.first_edge[new, -1])


@kernel
def _compact(tree: Tree, nodes: _Kept, links: _Kept) -> None:
    """Mark what is kept, and move it. Nodes and their edges lie in the same order, so one pass slides both down."""
    header = tree.header[0]
    edges = 0
    _mark_kept(tree, nodes, links)
    node_count = _count_off(nodes)
    header.links = _count_off(links)
    for old in range(len(nodes.number)):
        if nodes.number[old] != NONE:
            children = links if tree.nodes[old].chooser == SEVERAL else nodes
            edges = _slide_down(tree, old, nodes.number[old], edges, children)
    for old in range(len(links.number)):
        if links.number[old] != NONE:
            source = tree.links[old]
            link = tree.links[links.number[old]]
            link.key = source.key
            link.child = nodes.number[source.child]
            for side in range(2):
                link.siblings[side] = _renumbered(source.siblings[side], links)
    header.used = node_count << 32 | edges
    header.root = nodes.number[header.root]
