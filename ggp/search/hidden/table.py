"""The trees of all roles, as one hash table of (view, move), and the kernel that chooses moves from it.

A node is an information set of one role, so that role cannot act on what it has not seen.
"""

import math
from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import ByteTable, Doubles, Ints, IntTable, Longs, LongTable
from ggp.runtime.jit import helper, kernel

NONE = -1
_FREE = 0
_NODE = -1  # In place of a move: the entry that says that the view is in the tree.
_ENTRY_BYTES = 28


class InfosetTable(NamedTuple):
    """The statistics of each view and move, in a hash table with linear probing."""

    keys: Longs  # [entry]
    visits: Ints  # [entry]
    offers: Doubles  # [entry]: the visits to its view in which the move was legal
    totals: Doubles  # [entry]: the sum of the role's goals
    used: Longs  # [0]: the number of entries


class Ply(NamedTuple):
    """One joint move in each playout. A role outside its tree keeps the random move that is in `moves`."""

    views: LongTable  # [playout, role]
    counts: IntTable  # [playout, role]: of legal moves
    legal: Ints  # playout after playout, and role after role
    in_tree: ByteTable  # [playout, role]
    moves: IntTable  # [playout, role]
    entries: IntTable  # [playout, role]: the entry of the move, or NONE


def new_table(megabytes: float, most_entries: float) -> InfosetTable:
    """An empty table, no larger than the memory or the need."""
    size = 1 << int(math.log2(max(1024, min(megabytes * 2**20 / _ENTRY_BYTES, 4 * most_entries, 2**30))))
    return InfosetTable(
        np.zeros(size, np.int64), np.zeros(size, np.int32), np.zeros(size), np.zeros(size), np.zeros(1, np.int64)
    )


@helper
def _key(view: int, move: int) -> int:
    return (view + move + 2) * 0x1E3779B97F4A7C15 | 1


@helper
def _probe(table: InfosetTable, key: int) -> int:
    """The entry with this key, or the free one where it would be."""
    mask = len(table.keys) - 1
    entry = key >> 32 & mask
    while table.keys[entry] != key and table.keys[entry] != _FREE:
        entry = (entry + 1) & mask
    return entry


@helper
def _claim(table: InfosetTable, key: int) -> int:
    """The entry with this key. NONE if it would be a new one, and the table is three quarters full."""
    entry = _probe(table, key)
    if table.keys[entry] == _FREE:
        if 4 * table.used[0] >= 3 * len(table.keys):
            return NONE
        table.keys[entry] = key
        table.used[0] += 1
    return entry


@helper
def _enter(table: InfosetTable, ply: Ply, playout: int, role: int) -> bool:
    """Whether the view is a node. A new one ends the role's descent, so its tree grows by one node at a time."""
    node = _claim(table, _key(ply.views[playout, role], _NODE))
    if node == NONE or table.visits[node] == 0:
        ply.in_tree[playout, role] = 0
    if node != NONE:
        table.visits[node] = 1
    return node != NONE


@helper
def _select(table: InfosetTable, ply: Ply, playout: int, role: int, first: int, exploration: float) -> None:
    """Choose a role's move by UCB, in which a move counts only the visits at which it was legal.

    Untried moves come first, from the random one on. The visit is counted at once, and that "virtual loss" sends the
    next playouts elsewhere.
    """
    best_value = -math.inf
    random_move = ply.moves[playout, role]
    has_passed_it = False
    for place in range(first, first + ply.counts[playout, role]):
        move = ply.legal[place]
        has_passed_it |= move == random_move
        entry = _claim(table, _key(ply.views[playout, role], move))
        if entry == NONE:
            continue
        table.offers[entry] += 1
        visits = table.visits[entry]
        if visits == 0:
            value = 2e18 if has_passed_it else 1e18
        else:
            value = table.totals[entry] / visits + exploration * math.sqrt(math.log(table.offers[entry]) / visits)
        if value > best_value:
            best_value = value
            ply.moves[playout, role] = move
            ply.entries[playout, role] = entry
    if ply.entries[playout, role] != NONE:
        table.visits[ply.entries[playout, role]] += 1


@kernel
def choose_moves(table: InfosetTable, ply: Ply, exploration: float) -> None:
    """Choose the move of each role that is in its tree, in each playout."""
    first = 0
    for playout in range(ply.counts.shape[0]):
        for role in range(ply.counts.shape[1]):
            if ply.in_tree[playout, role] and ply.counts[playout, role] > 1 and _enter(table, ply, playout, role):
                _select(table, ply, playout, role, first, exploration)
            first += ply.counts[playout, role]


@kernel
def find_entries(table: InfosetTable, view: int, moves: Ints, entries: Ints) -> None:
    """Look up the entries of some moves in a view. A move that has none gets a free one, which has no visits."""
    for index in range(len(moves)):
        entries[index] = _probe(table, _key(view, moves[index]))
