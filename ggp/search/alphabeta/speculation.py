"""Guessing which nodes alpha-beta will need next, so that their children fill the lanes with those that it needs now.

If the best moves come first, alpha-beta visits Knuth and Moore's *minimal tree*. To show that no move is good enough,
it needs the first answer to each. To show that one is too good, it needs all the answers to the first.
A wrong guess wastes work, and changes no result.
"""

import math
from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Ints, IntTable, Longs
from ggp.runtime.intrinsics import index, prefetch
from ggp.runtime.jit import frequent_kernel, inlined
from ggp.search.alphabeta.table import Table, slot_of
from ggp.search.alphabeta.tree import FAILS_HIGH, FAILS_LOW, NONE, PLY, WIDE, GameTree, child_after, ranks_of, width_of
from ggp.search.alphabeta.walk import Switches, is_usable, number_after

# The entries of `Speculation.counts`.
_WANTED, _CHILDREN, _PENDING, _LOOKED_AT = range(4)
_PATIENCE = 32  # After so many nodes in a row that need nothing, the rest is too far off to be worth the look.
_HEDGED_DEPTH = 4  # Near the horizon the second best is made too. That costs less than to pause for it.


class Speculation(NamedTuple):
    """The buffers of `speculate`. `wanted` receives the nodes to expand."""

    wanted: Ints
    pending: IntTable  # A stack of nodes, each with its depth and what it is expected to show.
    counts: Longs
    most_children: int


def new_speculation(most_children: int) -> Speculation:
    """Buffers for wanted nodes that have up to so many children in all, not counting those of the first."""
    wanted = np.empty(most_children + 1, np.int32)
    pending = np.empty((most_children, 3), np.int32)
    return Speculation(wanted, pending, np.zeros(4, np.int64), most_children)


@inlined
def _push(tree: GameTree, table: Table, speculation: Speculation, node: int, depth: int, expects: int) -> None:
    if tree.nodes[index(node)].moves and speculation.counts[_PENDING] < len(speculation.pending):
        top = speculation.pending[index(speculation.counts[_PENDING])]
        top[0] = node
        top[1] = depth
        top[2] = expects
        speculation.counts[_PENDING] += 1
        prefetch(table.entries, tree.nodes[index(node)].key & len(table.entries) - 1)


@inlined
def _push_children(
    tree: GameTree, table: Table, speculation: Speculation, node: int, depth: int, expects: int, first: int
) -> None:
    """Push the children that a node is expected to need, so that the first to be tried is on top."""
    own = tree.nodes[index(node)]
    first_move, first_answer = ranks_of(tree.nodes, node, first)
    likely = 2 if depth <= _HEDGED_DEPTH else 1
    moves = own.moves if expects & FAILS_LOW else min(own.moves, likely)
    answers = own.answers if expects & FAILS_HIGH else min(own.answers, likely)
    for move in range(moves - 1, -1, -1):
        for answer in range(answers - 1, -1, -1):
            child = own.first_child + child_after(tree.nodes, node, move, answer, first_move, first_answer)
            _push(tree, table, speculation, child, depth - 1, expects)


@inlined
def _push_the_rest(tree: GameTree, table: Table, speculation: Speculation, ply: int, pruning: bool) -> None:
    """Push the children that a frame has still to try. Once the first has caused no cut, the others seldom do."""
    frame = tree.frames[ply]
    own = tree.nodes[frame.node]
    depth = frame.depth - 1
    both = 0 if pruning else FAILS_LOW | FAILS_HIGH
    if frame.move or (frame.expects | both) & FAILS_LOW:
        for move in range(own.moves - 1, frame.move, -1):
            _push(tree, table, speculation, own.first_child + number_after(tree, ply, move, 0), depth, FAILS_LOW | both)
    if frame.answer or both or (frame.move == 0 and frame.expects & FAILS_HIGH):
        for answer in range(own.answers - 1, frame.answer, -1):
            child = own.first_child + number_after(tree, ply, frame.move, answer)
            _push(tree, table, speculation, child, depth, FAILS_HIGH | both)


@inlined
def _want(tree: GameTree, speculation: Speculation, node: int) -> None:
    speculation.wanted[speculation.counts[_WANTED]] = node
    speculation.counts[_WANTED] += 1
    speculation.counts[_LOOKED_AT] = 0
    speculation.counts[_CHILDREN] += width_of(tree.nodes, node)


@inlined
def _look_down(tree: GameTree, table: Table, speculation: Speculation, ordering: bool) -> bool:
    """Go through the pending nodes and those below them. Returns whether there is room for more."""
    counts = speculation.counts
    while counts[_PENDING]:
        counts[_PENDING] -= 1
        counts[_LOOKED_AT] += 1
        top = speculation.pending[index(counts[_PENDING])]
        node = top[0]
        depth = top[1]
        expects = top[2]
        width = width_of(tree.nodes, node)
        slot = slot_of(table, tree.nodes[index(node)].key)
        entry = table.entries[index(slot)]
        if counts[_LOOKED_AT] > _PATIENCE:
            return False
        has_high = expects & FAILS_LOW == 0 or entry.high < math.inf
        has_low = expects & FAILS_HIGH == 0 or entry.low > -math.inf
        if width >= WIDE or (is_usable(table, slot, depth) and has_high and has_low):
            continue
        if tree.nodes[index(node)].first_child == NONE:
            if counts[_CHILDREN] + width > speculation.most_children:
                return False
            _want(tree, speculation, node)
        elif depth > 1:
            first = entry.best if entry.depth and ordering else NONE
            _push_children(tree, table, speculation, node, depth, expects, first)
    return True


@frequent_kernel
def speculate(tree: GameTree, table: Table, switches: Switches, speculation: Speculation) -> int:
    """List the node of the last frame, and then those that are likely to be needed soonest. Returns how many."""
    speculation.counts[:] = 0
    _want(tree, speculation, tree.frames[tree.counts[PLY]].node)
    for ply in range(tree.counts[PLY] - 1, -1, -1):
        if width_of(tree.nodes, tree.frames[ply].node) < WIDE:
            _push_the_rest(tree, table, speculation, ply, switches.pruning)
        if not _look_down(tree, table, speculation, switches.ordering):
            break
    return int(speculation.counts[_WANTED])
