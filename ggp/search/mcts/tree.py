"""A search tree in arrays, which several threads may grow at once.

A node has an *edge* for each legal move of each role, and each edge keeps its own role's results. Roles that move at
the same time therefore choose independently ("decoupled UCT"), and taking turns needs no case of its own.
Nodes hold no states: the engine replays the path from the root.

Where one role chooses, each child hangs from that role's edge. Where several do, *links* to the children hang from the
first role's edges in binary trees, which are searched by the bits of a hash of the joint move. A child may have other
parents too. The child of a node without any choice may lie many plies further on, at the next choice.
"""

import math
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.proving.endings import Endings
from ggp.runtime.arrays import Floats, FloatTable, Ints, IntTable, Longs
from ggp.runtime.intrinsics import fetch_and_add, index, publish
from ggp.runtime.jit import helper, inlined, kernel
from ggp.runtime.memory import paged_zeros
from ggp.runtime.words import mix

NONE = -1
SEVERAL = -1
"""In place of the role that chooses."""
REST = -2
"""In place of a move: all those that have no edge of their own. See `priors`."""
FAR = 2**15 - 1
POINT = 256
"""Goals are added up in whole numbers, with this many to a point."""

NODE = np.dtype(
    [
        ("key", np.int64),  # A hash of its state.
        ("ply", np.int32),
        ("visits", np.int32),
        ("chooser", np.int16),  # The only role with a choice; the last role if none has; or SEVERAL.
        ("distance", np.int16),  # The plies to the end, or FAR until it is solved.
        ("is_closed", np.uint8),  # Descents end here: it is solved, or has no edges.
        ("is_solved", np.uint8),  # More search cannot change its `means`. They are exact only where its bounds meet.
        ("is_mixed", np.uint8),  # Its `means` are those of an equilibrium between its children.
        ("has_fallback", np.uint8),  # The chooser may prefer a solved child to the open ones.
        ("is_shared", np.uint8),  # It is in `Tree.by_state`.
        ("variance", np.float32),  # Of the chooser's results. It is kept up with `Tree.means`.
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("total", np.int64),  # The sum of the role's goals.
        ("visits", np.int32),  # With the playouts that are still running, which count as losses meanwhile.
        ("move", np.int32),  # The engine's number. A role's edges are first tried in their order.
        ("child", np.int32),  # A node; or where several roles choose, a link.
        ("mean", np.float32),  # Selection takes the highest `mean + c * sqrt(ln N) * spread`.
        ("spread", np.float32),
        ("low", np.int16),  # The role can expect a goal within these bounds. They meet once the move is settled.
        ("high", np.int16),
    ]
)
LINK = np.dtype([("key", np.int64), ("siblings", np.int32, 2), ("child", np.int32)], align=True)
# `used` is `nodes << 32 | edges`, to change both at once.
HEADER = np.dtype([("used", np.int64), ("links", np.int64), ("root", np.int64)])

Nodes: TypeAlias = Annotated[NDArray[np.void], 1, NODE]
Edges: TypeAlias = Annotated[NDArray[np.void], 1, EDGE]
Links: TypeAlias = Annotated[NDArray[np.void], 1, LINK]
Header: TypeAlias = Annotated[NDArray[np.void], 1, HEADER]

# The entries of `Arena.room`.
_NEXT_NODE, _END_NODE, _NEXT_EDGE, _END_EDGE = range(4)

_SETTLED = 2**17  # Taken off the mean of a move whose goal is known, so that it comes after all the others.
_EDGES_PER_NODE = 8
_LINKS_PER_NODE = 2
_NODES_PER_ARENA = 32


class Tree(NamedTuple):
    """The nodes and the edges of a search, and all that is known of them."""

    nodes: Nodes
    first_edge: IntTable  # [node, role]: where the role's edges start; one more column for the end
    means: FloatTable  # [node, role]: its mean goal over all the paths to it. Plain search does not keep it up.
    bounds: FloatTable  # [node, 2 * role or 2 * role + 1]: the least and the most that the role can expect
    edges: Edges
    links: Links
    amaf: FloatTable  # [edge]: the mean goal when its move was made at any later time, and how often. May be empty.
    priors: Floats  # [edge]: how likely its move is to be the best, by the evaluator. May be empty.
    by_state: Ints  # [low bits of a state's hash]: the last node with them. May be empty.
    goal_range: Ints  # The bounds of a node of which nothing is known.
    wins: IntTable  # [role]: the bounds, given that this role gets its highest goal
    header: Header


class Arena(NamedTuple):
    """Nodes and edges that one thread has set aside, and its random numbers."""

    room: Longs
    seed: Longs


def new_tree(
    endings: Endings | None, roles: int, most_bytes: int, *, with_amaf: bool, with_priors: bool, with_states: bool
) -> Tree:
    """An empty tree. Without endings its nodes have no bounds to speak of.

    The operating system provides the memory only as the tree grows into it, and takes it back with the tree.
    """
    ranges = endings.ranges.copy() if endings else np.array([(-FAR - 1, FAR)] * roles, np.int32)
    ranges[:, 1] += ranges[:, 0] == ranges[:, 1]  # An edge whose bounds meet is settled.
    wins = endings.wins if endings else np.tile(ranges, (roles, 1, 1))
    edge_bytes = EDGE.itemsize + (8 if with_amaf else 0) + (4 if with_priors else 0)
    node_bytes = NODE.itemsize + 16 * roles + 12 + _EDGES_PER_NODE * edge_bytes
    nodes = min(most_bytes // (node_bytes + _LINKS_PER_NODE * LINK.itemsize), 2**30 // _EDGES_PER_NODE)
    edges = nodes * _EDGES_PER_NODE
    slots = 1 << (nodes.bit_length() - 1)
    return Tree(
        nodes=paged_zeros((nodes,), NODE),
        first_edge=paged_zeros((nodes, roles + 1), np.int32),
        means=paged_zeros((nodes, roles), np.float32),
        bounds=paged_zeros((nodes, 2 * roles), np.float32),
        edges=paged_zeros((edges,), EDGE),
        links=paged_zeros((nodes * _LINKS_PER_NODE,), LINK),
        amaf=paged_zeros((edges if with_amaf else 0, 2), np.float32),
        priors=paged_zeros((edges if with_priors else 0,), np.float32),
        by_state=paged_zeros((slots if with_states else 0,), np.int32),
        goal_range=ranges.ravel(),
        wins=wins.reshape(roles, -1),
        header=np.array([(0, 0, NONE)], HEADER),
    )


def edges_of(tree: Tree, node: int, role: int) -> range:
    """The numbers of a role's edges at a node, which may be NONE."""
    return range(0) if node == NONE else range(*tree.first_edge[node, role : role + 2].tolist())


def new_arena(seed: int) -> Arena:
    """An arena that has set nothing aside yet."""
    return Arena(np.zeros(4, np.int64), np.array([seed % 2**63], np.int64))


def fullness(tree: Tree) -> float:
    """The share of the tree's memory that is in use."""
    nodes, edges = divmod(int(tree.header[0]["used"]), 1 << 32)
    return min(1.0, max(nodes / len(tree.nodes), edges / len(tree.edges), tree.header["links"][0] / len(tree.links)))


@inlined
def random_below(seed: Longs, limit: int) -> int:
    """A random number below a limit, from the high bits of Knuth's linear congruential generator."""
    seed[0] = np.uint64(seed[0]) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int((seed[0] >> 33 & 0x7FFFFFFF) * limit >> 31)


@inlined
def refresh(edges: Edges, amaf: FloatTable, number: int, most_amaf: float) -> None:
    """Work out an edge's `mean` and `spread`. AMAF results count as up to `most_amaf` further visits."""
    edge = edges[index(number)]
    total = np.float32(edge.total) * np.float32(1 / POINT)
    weight = np.float32(edge.visits)
    if len(amaf):
        extra = min(amaf[number, 1], np.float32(most_amaf))
        edge.mean = (total + extra * amaf[number, 0]) / (weight + extra)
        edge.spread = math.sqrt(np.float32(1) / (weight + np.float32(1)))
    else:
        share = np.float32(1) / weight
        edge.mean = total * share
        edge.spread = math.sqrt(share)
    edge.mean = min(max(edge.mean, np.float32(edge.low)), np.float32(edge.high))
    if edge.low == edge.high:
        edge.mean = edge.low - _SETTLED
        edge.spread = 0


@inlined
def _joint_key(edges: Edges, chosen: Ints) -> int:
    key = 0
    for edge in chosen:
        key = mix(key, edges[edge].move)
    return key


@helper
def _follow_links(links: Links, edges: Edges, chosen: Ints) -> int:
    """The child after a joint move where several roles choose, or NONE."""
    link = int(edges[chosen[0]].child)
    key = _joint_key(edges, chosen)
    bits = key
    while link != NONE and links[link].key != key:
        link = links[link].siblings[bits & 1]
        bits >>= 1
    return NONE if link == NONE else int(links[link].child)


@inlined
def child_of(tree: Tree, node: int, chosen: Ints) -> int:
    """The node after the joint move of one edge for each role, or NONE."""
    chooser = tree.nodes[index(node)].chooser
    if chooser == SEVERAL:
        return _follow_links(tree.links, tree.edges, chosen)
    return int(tree.edges[index(chosen[index(chooser)])].child)


@helper
def _add_link(links: Links, number: int, edges: Edges, chosen: Ints, child: int) -> None:
    link = links[number]
    lead = edges[chosen[0]]
    link.key = _joint_key(edges, chosen)
    link.child = child
    link.siblings[0] = NONE
    link.siblings[1] = NONE
    publish()
    if lead.child == NONE:
        lead.child = number
        return
    sibling = lead.child
    bits = link.key
    while links[sibling].siblings[bits & 1] != NONE:
        sibling = links[sibling].siblings[bits & 1]
        bits >>= 1
    links[sibling].siblings[bits & 1] = number


@inlined
def link_child(tree: Tree, node: int, chosen: Ints, child: int) -> None:
    """Make a node the child after a joint move, if there is room.

    If two threads link in the same place at once, one child is lost, and is made again later.
    """
    if tree.nodes[node].chooser != SEVERAL:
        publish()
        tree.edges[chosen[tree.nodes[node].chooser]].child = child
        return
    number = fetch_and_add(tree.header[0], "links", 1)
    if number < len(tree.links):
        _add_link(tree.links, number, tree.edges, chosen, child)


@inlined
def find_state(tree: Tree, key: int) -> int:
    """The node of a state, or NONE. Entries count from 1, so that untouched memory is an empty table."""
    node = tree.by_state[key & len(tree.by_state) - 1] - 1
    return node if node != NONE and tree.nodes[node].key == key else NONE


@inlined
def share_state(tree: Tree, node: int, key: int) -> None:
    """Let other ways to a state find its node."""
    tree.nodes[node].key = key
    tree.nodes[node].is_shared = 1
    publish()
    tree.by_state[key & len(tree.by_state) - 1] = node + 1


@inlined
def _has_room(tree: Tree, room: Longs, size: int) -> bool:
    """Whether the arena has room for a node with so many edges. It takes more from the tree if need be."""
    if room[_NEXT_NODE] < room[_END_NODE] and room[_NEXT_EDGE] + size <= room[_END_EDGE]:
        return True
    edges = max(size, min(_NODES_PER_ARENA * max(size, _EDGES_PER_NODE), len(tree.edges) // 16))
    if tree.header[0].used >> 32 >= len(tree.nodes) or tree.header[0].used & 0xFFFFFFFF >= len(tree.edges):
        return False
    used = fetch_and_add(tree.header[0], "used", _NODES_PER_ARENA << 32 | edges)
    room[_NEXT_NODE] = used >> 32
    room[_NEXT_EDGE] = used & 0xFFFFFFFF
    room[_END_NODE] = min(room[_NEXT_NODE] + _NODES_PER_ARENA, len(tree.nodes))
    room[_END_EDGE] = min(room[_NEXT_EDGE] + edges, len(tree.edges))
    return bool(room[_NEXT_NODE] < room[_END_NODE] and room[_NEXT_EDGE] + size <= room[_END_EDGE])


@inlined
def chooser_of(counts: Ints) -> int:
    """The one role that has a choice, or SEVERAL. If none has, the last."""
    chooser = len(counts) - 1
    choosers = 0
    for role in range(len(counts)):
        if counts[role] > 1:
            chooser = role
            choosers += 1
    return chooser if choosers < 2 else SEVERAL


@inlined
def move_count(counts: Ints) -> int:
    """How many moves all the roles have together, or 0 if one of them has none."""
    total = 0
    for count in counts:
        if count == 0:
            return 0
        total += count
    return total


@inlined
def is_forced(tree: Tree, node: int) -> bool:
    """Whether each role has just one move."""
    return bool(tree.first_edge[index(node), -1] - tree.first_edge[index(node), 0] == tree.means.shape[1])


@inlined
def is_matrix_node(tree: Tree, chance_role: int, node: int) -> bool:
    """Whether several roles choose at a node, or chance does, so that no one player decides where playouts go."""
    chooser = tree.nodes[index(node)].chooser
    return bool(chooser == SEVERAL or (chooser == chance_role and not is_forced(tree, node)))


@inlined
def is_simultaneous(tree: Tree, chance_role: int, node: int) -> bool:
    """Whether several players have a choice."""
    choosers = 0
    for role in range(tree.means.shape[1]):
        choosers += role != chance_role and tree.first_edge[node, role + 1] - tree.first_edge[node, role] > 1
    return choosers > 1


@inlined
def _add_edges(tree: Tree, seed: Longs, role: int, first: int, moves: Ints) -> None:
    """Make a role's edges in a random order, by a Fisher-Yates shuffle. Moves with priors keep their order."""
    low = tree.goal_range[2 * role]
    high = tree.goal_range[2 * role + 1]
    for placed in range(len(moves)):
        edge = tree.edges[index(first + placed)]
        other = tree.edges[index(first + (placed if len(tree.priors) else random_below(seed, placed + 1)))]
        edge.total = 0
        edge.visits = 0
        edge.child = NONE
        edge.low = low
        edge.high = high
        edge.move = other.move
        other.move = moves[placed]


@helper
def add_node(tree: Tree, arena: Arena, ply: int, counts: Ints, moves: Ints, is_final: bool) -> int:
    """Make a node.

    `moves` lists `counts[role]` moves for each role. Returns NONE if they are not all there, or do not fit.
    """
    size = 0 if is_final else move_count(counts)
    is_final = size == 0
    if size > len(moves) or not _has_room(tree, arena.room, size):
        return NONE
    number = arena.room[_NEXT_NODE]
    first = arena.room[_NEXT_EDGE]
    arena.room[_NEXT_NODE] = number + 1
    arena.room[_NEXT_EDGE] = first + size
    node = tree.nodes[number]
    node.visits = 1
    node.chooser = chooser_of(counts)
    node.is_closed = is_final
    node.is_solved = 0
    node.is_shared = 0
    node.ply = ply
    node.distance = FAR
    node.is_mixed = 0
    node.has_fallback = 0
    node.variance = 0
    edge = first
    tree.first_edge[number, 0] = edge
    for role in range(len(counts)):
        own = 0 if is_final else counts[role]
        _add_edges(tree, arena.seed, role, edge, moves[edge - first : edge - first + own])
        edge += own
        tree.first_edge[number, role + 1] = edge
    for side in range(len(tree.goal_range)):
        tree.bounds[number, side] = tree.goal_range[side]
    return int(number)


@inlined
def seed_amaf(tree: Tree, node: int, move_values: Floats) -> None:
    """Start a new node's AMAF results. What is known of each move anywhere counts as a few results."""
    if len(tree.amaf):
        for edge in range(tree.first_edge[node, 0], tree.first_edge[node, -1]):
            move = tree.edges[edge].move
            tree.amaf[edge, 0] = tree.means[node, tree.nodes[node].chooser] if move == REST else move_values[move]
            tree.amaf[edge, 1] = 8
            refresh(tree.edges, tree.amaf, edge, 8)


@kernel
def node_after(tree: Tree, node: int, chosen: Ints) -> int:
    """`child_of`, for Python to call."""
    return child_of(tree, node, chosen)
