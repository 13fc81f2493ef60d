"""An and-inverter graph with structural hashing, so no gate is made twice. `ggp.core.propnet` explains wires."""

from typing import NamedTuple

import numpy as np

from ggp.core.propnet import FALSE, TRUE
from ggp.runtime.arrays import Ints, Longs
from ggp.runtime.jit import helper, inlined
from ggp.runtime.memory import paged_zeros


class Aig(NamedTuple):
    """The gates made so far, with a hash table that finds each by its inputs."""

    left: Ints  # [node]: a gate's first wire
    right: Ints  # [node]: its second
    size: Ints  # [0]: the number of nodes
    move_nodes: Ints  # Role `r` has the nodes from `move_nodes[r]` up to `move_nodes[r + 1]`.
    buckets: Ints  # [hash]: the first gate with that hash, or 0
    next_in_bucket: Ints  # [node]: the next gate with the same hash, or 0


def new_aig(move_nodes: Ints, most_gates: int) -> Aig:
    """An empty graph. The nodes before the moves are the constant and the facts."""
    inputs = int(move_nodes[-1])
    left, right, chain = (paged_zeros((inputs + most_gates,), np.int32) for _ in range(3))
    buckets = paged_zeros((1 << (most_gates // 8 + 1).bit_length(),), np.int32)
    return Aig(left, right, np.array([inputs], np.int32), move_nodes, buckets, chain)


@inlined
def new_node(aig: Aig, left: int, right: int) -> int:
    """Append a gate, and return its node."""
    node = int(aig.size[0])
    aig.size[0] += 1
    aig.left[node] = left
    aig.right[node] = right
    return node


@helper
def and2(aig: Aig, one: int, other: int) -> int:
    """The wire of a conjunction: a constant, an old gate or a new one."""
    low = min(one, other)
    high = max(one, other)
    if low in (FALSE, high ^ 1):
        return FALSE
    if low in (TRUE, high):
        return high
    bucket = ((low * 0x9E3779B1 + high) * 0x2545F4914F6CDD1D >> 32) & (len(aig.buckets) - 1)
    node = int(aig.buckets[bucket])
    while node and (aig.left[node] != low or aig.right[node] != high):
        node = aig.next_in_bucket[node]
    if not node:
        node = new_node(aig, low, high)
        aig.next_in_bucket[node] = aig.buckets[bucket]
        aig.buckets[bucket] = node
    return 2 * node


@helper
def and_all(aig: Aig, wires: Longs) -> int:
    """The conjunction of some wires. Sorts the wires, so that conjunctions that start alike share their gates."""
    result = TRUE
    previous = TRUE
    sort(wires)
    for wire in wires:
        if wire == previous ^ 1:
            return FALSE
        if wire != previous:
            result = and2(aig, result, wire)
        previous = wire
    return result


@helper
def or_all(aig: Aig, wires: Longs) -> int:
    """The disjunction of some wires. Overwrites the wires."""
    for role in range(len(aig.move_nodes) - 1):
        _complement_moves(aig, wires, aig.move_nodes[role], aig.move_nodes[role + 1])
    for i in range(len(wires)):
        wires[i] ^= 1
    return and_all(aig, wires) ^ 1


@helper
def _complement_moves(aig: Aig, wires: Longs, first: int, end: int) -> None:
    """Rewrite "one of most of a role's moves" as "none of the rest", which holds as the role makes exactly one."""
    count = 0
    for wire in wires:
        if wire & 1 == 0 and first <= wire >> 1 < end:
            count += 1
    if 2 * count <= end - first:
        return
    sort(wires)
    none_of_the_rest = TRUE
    at = 0
    last = 0
    for node in range(first, end):
        listed = False
        while at < len(wires) and wires[at] <= 2 * node:
            if wires[at] == 2 * node:
                listed = True
                last = at
                wires[at] = FALSE
            at += 1
        if not listed:
            none_of_the_rest = and2(aig, none_of_the_rest, 2 * node + 1)
    wires[last] = none_of_the_rest


@helper
def sort(values: Longs) -> None:
    """Sort in place, by Shell sort: numba's own sort allocates, and takes seconds to compile."""
    gap = 1
    while 3 * gap < len(values):
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, len(values)):
            value = values[i]
            at = i
            while at >= gap and values[at - gap] > value:
                values[at] = values[at - gap]
                at -= gap
            values[at] = value
        gap //= 3
