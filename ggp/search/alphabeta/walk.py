"""Alpha-beta itself, as a kernel with a stack of its own. It pauses whenever it needs states that are not made yet.

A frame looks for the highest, over our moves, of the lowest over the answers. Its result r and the true value v have
v <= r if r <= alpha, v >= r if r >= beta, and else v == r.
"""

import math
from typing import NamedTuple

from ggp.runtime.intrinsics import index
from ggp.runtime.jit import frequent_kernel, helper, inlined
from ggp.search.alphabeta.table import Table, slot_of
from ggp.search.alphabeta.tree import (
    ESTIMATES,
    EXACT,
    FAILS_HIGH,
    FAILS_LOW,
    NONE,
    PLY,
    VISITS,
    WIDE,
    GameTree,
    child_after,
    ranks_of,
    width_of,
)

# Why the walk has returned.
DONE, PAUSED, OUT_OF_BUDGET, NEEDS_CHILDREN, NEEDS_MORE_CHILDREN = range(5)
FRAMES_AT_ONCE = 1024


class Switches(NamedTuple):
    """The options of a search, and its budget."""

    pruning: bool
    ordering: bool
    table: bool
    most_visits: float


@inlined
def _open(tree: GameTree, ply: int, node: int, depth: int, alpha: float, beta: float, first: int, expects: int) -> None:
    """Push a frame for a node."""
    frame = tree.frames[index(ply)]
    tree.counts[PLY] = ply
    frame.node = node
    frame.depth = depth
    frame.alpha = alpha
    frame.beta = beta
    frame.expects = expects
    frame.best_value = -math.inf
    frame.worst_value = math.inf
    frame.estimates = tree.counts[ESTIMATES]
    frame.move = 0
    frame.answer = 0
    frame.first = first
    frame.first_move = NONE
    frame.made_from = 0
    frame.made_to = 0


@frequent_kernel
def begin(tree: GameTree, depth: int, first: int) -> None:
    """Start again at the root, where the child with the number `first` is to be tried first."""
    _open(tree, 0, 0, depth, -math.inf, math.inf, first, EXACT)


@inlined
def number_after(tree: GameTree, ply: int, moves: int, answers: int) -> int:
    """The number of the child that a frame tries after so many moves, and so many answers to the next."""
    frame = tree.frames[index(ply)]
    if width_of(tree.nodes, frame.node) >= WIDE:
        return int(moves * tree.nodes[frame.node].answers + answers)
    return child_after(tree.nodes, frame.node, moves, answers, frame.first_move, frame.first_answer)


@helper
def _rank_the_first(tree: GameTree, ply: int, ordering: bool) -> None:
    """Find the ranks of the child that a frame is to try first."""
    frame = tree.frames[ply]
    frame.first_move = 0
    frame.first_answer = 0
    if width_of(tree.nodes, frame.node) < WIDE:
        frame.first_move, answer = ranks_of(tree.nodes, frame.node, frame.first)
        frame.first_answer = answer if ordering else 0


@inlined
def _take(tree: GameTree, ply: int, value: float, pruning: bool) -> bool:
    """Give a frame the value of its child. Returns whether the frame is finished."""
    frame = tree.frames[index(ply)]
    if value < frame.worst_value:
        frame.worst_value = value
        frame.worst = frame.child
    frame.answer += 1
    is_refuted = pruning and frame.worst_value <= max(frame.alpha, frame.best_value)
    if not is_refuted and frame.answer < tree.nodes[index(frame.node)].answers:
        return False
    if frame.worst_value > frame.best_value:
        frame.best_value = frame.worst_value
        frame.best = frame.worst
        frame.best_move = frame.own_move
    frame.move += 1
    frame.answer = 0
    frame.worst_value = math.inf
    return bool(frame.best_value >= frame.beta or frame.move == tree.nodes[index(frame.node)].moves)


@inlined
def _remember(tree: GameTree, table: Table, ply: int) -> None:
    """Store the result of a finished frame in the transposition table."""
    frame = tree.frames[index(ply)]
    key = tree.nodes[index(frame.node)].key
    value = frame.best_value
    entry = table.entries[index(slot_of(table, key))]
    if entry.depth or 2 * table.size[0] < len(table.entries):
        table.size[0] += entry.depth == 0
        entry.key = key
        entry.depth = frame.depth
        entry.best = min(frame.best, WIDE)
        entry.low = value if value > frame.alpha else -math.inf
        entry.high = value if value < frame.beta else math.inf
        entry.is_exact = tree.counts[ESTIMATES] == frame.estimates


@inlined
def is_usable(table: Table, slot: int, depth: int) -> bool:
    """Whether an entry holds at a depth. One from a lesser depth does only if it rests on terminal states alone."""
    entry = table.entries[index(slot)]
    return bool(entry.depth == depth or (entry.is_exact and entry.depth < depth))


@inlined
def _visit(tree: GameTree, table: Table, switches: Switches, ply: int, child: int) -> float:
    """Visit a frame's child. Returns its value if that is known at once, or else opens its frame and returns NaN."""
    frame = tree.frames[index(ply)]
    node = tree.nodes[index(child)]
    tree.counts[VISITS] += 1
    frame.own_move = node.move
    if node.moves == 0 or frame.depth == 1:
        tree.counts[ESTIMATES] += node.moves != 0
        return float(node.value)
    alpha = max(frame.alpha, frame.best_value) if switches.pruning else frame.alpha
    beta = min(frame.beta, frame.worst_value) if switches.pruning else frame.beta
    slot = slot_of(table, node.key)
    entry = table.entries[index(slot)]
    if is_usable(table, slot, frame.depth - 1) and (
        entry.low == entry.high or entry.low >= beta or entry.high <= alpha
    ):
        tree.counts[ESTIMATES] += not entry.is_exact
        return float(entry.low if entry.low >= beta else entry.high)
    expects = FAILS_HIGH if frame.answer else FAILS_LOW if frame.move else frame.expects
    first = entry.best if entry.depth and switches.ordering else NONE
    _open(tree, ply + 1, child, frame.depth - 1, alpha, beta, first, expects)
    return math.nan


@frequent_kernel
def walk(tree: GameTree, table: Table, switches: Switches) -> int:
    """Go on with the search, and say why it has returned. It finishes at most `FRAMES_AT_ONCE` frames, and a line."""
    finished = 0
    while finished < FRAMES_AT_ONCE:
        ply = tree.counts[PLY]
        frame = tree.frames[index(ply)]
        first_child = tree.nodes[index(frame.node)].first_child
        is_wide = width_of(tree.nodes, frame.node) >= WIDE
        if frame.first_move == NONE:
            if tree.counts[VISITS] >= switches.most_visits:
                return OUT_OF_BUDGET
            if first_child == NONE and not is_wide:
                return NEEDS_CHILDREN
            _rank_the_first(tree, ply, switches.ordering)
        frame.child = number_after(tree, ply, frame.move, frame.answer)
        if is_wide and frame.child >= frame.made_to:
            return NEEDS_MORE_CHILDREN
        value = _visit(tree, table, switches, ply, first_child + frame.child - frame.made_from)
        while not math.isnan(value) and _take(tree, ply, value, switches.pruning):
            if ply == 0:
                return DONE
            if switches.table:
                _remember(tree, table, ply)
            value = tree.frames[index(ply)].best_value
            ply -= 1
            finished += 1
            tree.counts[PLY] = ply
    return PAUSED
