"""A search tree as parallel arrays.

A node has an *edge* for each legal move of each role, and each edge keeps its own role's results. Roles that move at
the same time therefore choose independently ("decoupled UCT"), and taking turns needs no case of its own.
Nodes hold no states: the engine replays the path from the root.

A joint move's child hangs from the edge of the first role that has a choice. Where others have a choice too, the
children of that edge form a binary tree, which is searched by the bits of a hash of the joint move.
"""

from typing import NamedTuple

import numpy as np

from ggp.arrays import Doubles, Ints, IntTable, Longs
from ggp.jit import helper, inlined, kernel

NONE = -1
NODES, EDGES, ROOT = range(3)

_EDGES_PER_NODE = 6
_EDGE_BYTES = 24


class Tree(NamedTuple):
    first_edge: IntTable  # [node, role]: where the role's edges start; one more column for the end
    node_visits: Longs
    key: Longs  # [node]: the hash of the joint move that leads to it
    siblings: IntTable  # [node, 0 or 1]
    move: Ints  # [edge]: the engine's move number. A role's edges are shuffled, and are first tried in that order.
    child: Ints  # [edge]
    visits: Doubles  # [edge]: with the playouts that are still running, which count as losses meanwhile
    total: Doubles  # [edge]: the sum of the role's goals
    header: Longs  # [NODES, EDGES, ROOT]: how many nodes and edges are in use, and the root
    seed: Longs
    goal_sums: Doubles  # [role]: over the playouts since the root last moved, whose number is in one more entry


def new_tree(roles: int, most_bytes: int, seed: int) -> Tree:
    """The operating system provides the memory only as the tree grows into it."""
    nodes = min(most_bytes // (4 * roles + 28 + _EDGES_PER_NODE * _EDGE_BYTES), (2**31 - 1) // _EDGES_PER_NODE)
    edges = nodes * _EDGES_PER_NODE
    return Tree(
        first_edge=np.empty((nodes, roles + 1), np.int32),
        node_visits=np.empty(nodes, np.int64),
        key=np.empty(nodes, np.int64),
        siblings=np.empty((nodes, 2), np.int32),
        move=np.empty(edges, np.int32),
        child=np.empty(edges, np.int32),
        visits=np.empty(edges, np.float64),
        total=np.empty(edges, np.float64),
        header=np.array([0, 0, NONE], np.int64),
        goal_sums=np.zeros(roles + 1),
        seed=np.array([seed % 2**63], np.int64),
    )


@inlined
def random_below(tree: Tree, limit: int) -> int:
    """From the high bits of Knuth's linear congruential generator."""
    tree.seed[0] = np.uint64(tree.seed[0]) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int((tree.seed[0] >> 33 & 0x7FFFFFFF) * limit >> 31)


@inlined
def is_leaf(tree: Tree, node: int) -> bool:
    """Whether the game ends there."""
    return bool(tree.first_edge[node, 0] == tree.first_edge[node, -1])


@inlined
def _lead_edge(tree: Tree, node: int, edges: Ints) -> int:
    for role in range(len(edges) - 1):
        if tree.first_edge[node, role + 1] - tree.first_edge[node, role] > 1:
            return int(edges[role])
    return int(edges[-1])


@inlined
def _joint_key(tree: Tree, edges: Ints) -> int:
    key = np.uint64(0)
    for edge in edges:
        key = (key ^ np.uint64(tree.move[edge])) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(32)
    return np.int64(key)  # type: ignore[return-value]


@inlined
def child_of(tree: Tree, node: int, edges: Ints) -> int:
    """The node after the joint move of one edge for each role, or NONE."""
    child, key = int(tree.child[_lead_edge(tree, node, edges)]), _joint_key(tree, edges)
    bits = key
    while child != NONE and tree.key[child] != key:
        child, bits = tree.siblings[child, bits & 1], bits >> 1
    return child


@helper
def link_child(tree: Tree, node: int, edges: Ints, child: int) -> None:
    lead = _lead_edge(tree, node, edges)
    bits = tree.key[child] = _joint_key(tree, edges)
    if tree.child[lead] == NONE:
        tree.child[lead] = child
        return
    sibling = tree.child[lead]
    while tree.siblings[sibling, bits & 1] != NONE:
        sibling, bits = tree.siblings[sibling, bits & 1], bits >> 1
    tree.siblings[sibling, bits & 1] = child


@helper
def add_node(tree: Tree, counts: Ints, moves: Ints) -> int:
    """`moves` lists `counts[role]` moves for each role. Returns NONE if they are not all there, or do not fit."""
    node, first, size, stuck = int(tree.header[NODES]), tree.header[EDGES], 0, False
    for count in counts:
        size += count
        stuck |= count == 0
    if size > len(moves) or node == len(tree.key) or first + size > len(tree.move):
        return NONE
    tree.node_visits[node] = 1
    tree.siblings[node] = NONE
    tree.first_edge[node, 0] = edge = first
    for role in range(len(counts)):
        for placed in range(0 if stuck else counts[role]):
            other = edge - random_below(tree, placed + 1)
            tree.move[edge] = tree.move[other]
            tree.move[other] = moves[edge - first]
            tree.child[edge], tree.visits[edge], tree.total[edge] = NONE, 0, 0
            edge += 1
        tree.first_edge[node, role + 1] = edge
    tree.header[NODES], tree.header[EDGES] = node + 1, edge
    return node


@kernel
def plant(tree: Tree, counts: Ints, moves: Ints) -> None:
    """Start again from a root with these moves."""
    tree.header[NODES] = tree.header[EDGES] = 0
    tree.header[ROOT] = add_node(tree, counts, moves)


@kernel
def move_root(tree: Tree, edges: Ints) -> None:
    tree.goal_sums[:] = 0
    tree.header[ROOT] = child_of(tree, tree.header[ROOT], edges)


@inlined
def _mark_kept(nodes: Ints, new_number: Ints) -> None:
    for node in nodes:
        if node != NONE:
            new_number[node] = 0


@inlined
def _renumbered(node: int, new_number: Ints) -> int:
    return NONE if node == NONE else int(new_number[node])


@inlined
def _slide_down(tree: Tree, node: int, first_free_edge: int, new_number: Ints) -> int:
    """Returns the first free edge afterwards."""
    new, shift = new_number[node], tree.first_edge[node, 0] - first_free_edge
    for edge in range(tree.first_edge[node, 0], tree.first_edge[node, -1]):
        tree.move[edge - shift], tree.child[edge - shift] = tree.move[edge], _renumbered(tree.child[edge], new_number)
        tree.visits[edge - shift], tree.total[edge - shift] = tree.visits[edge], tree.total[edge]
    for column in range(tree.first_edge.shape[1]):
        tree.first_edge[new, column] = tree.first_edge[node, column] - shift
    for side in range(2):
        tree.siblings[new, side] = _renumbered(tree.siblings[node, side], new_number)
    tree.node_visits[new], tree.key[new] = tree.node_visits[node], tree.key[node]
    return int(tree.first_edge[new, -1])


@kernel
def compact(tree: Tree, new_number: Ints) -> None:
    """Drop all that is not below the root. A node comes after whatever points to it, so one pass finds the rest."""
    root, nodes, edges = tree.header[ROOT], 0, 0
    tree.siblings[root] = NONE
    new_number[:] = NONE
    new_number[root] = 0
    for node in range(root, tree.header[NODES]):
        if new_number[node] != NONE:
            new_number[node], nodes = nodes, nodes + 1
            _mark_kept(tree.siblings[node], new_number)
            _mark_kept(tree.child[tree.first_edge[node, 0] : tree.first_edge[node, -1]], new_number)
    for node in range(root, tree.header[NODES]):
        if new_number[node] != NONE:
            edges = _slide_down(tree, node, edges, new_number)
    tree.header[NODES], tree.header[EDGES], tree.header[ROOT] = nodes, edges, 0
