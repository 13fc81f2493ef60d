"""Some wires of a propnet as an ordered binary decision diagram.

It tells what is far too hard for clingo: that a count has one result, and the same in any order of counting.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ggp.core.propnet import FEEDBACK, FIRST_FACT, Propnet
from ggp.runtime.arrays import Ints, Longs, LongTable
from ggp.runtime.limit import Limit

_MOST_NODES_PER_LEVEL = 30_000
_MOST_VALUES_PER_LEVEL = 60_000_000  # A byte each.
_MOST_LEVELS = 512
_GATES_PER_SECOND = 150_000  # No diagram is made faster, and its first steps cannot be stopped.
_FURTHEST_PEER = 4  # In levels. Each of several counts takes its turn at a cell.


class Diagram(NamedTuple):
    """A decision diagram. Each level asks for one input, no path skips a level, and the first level has one node."""

    inputs: list[int]  # [level]
    levels: list[LongTable]  # [level][node, the input's value]: a node of the next level, or a leaf
    leaves: NDArray[np.bool_]  # [leaf, wire]

    def equals_its_copy(self, sources: Longs, own: Ints, theirs: Ints, limit: Limit) -> bool:
        """Whether the wires at some places always equal those at others, in a copy whose input `i` is `sources[i]`.

        False proves nothing.
        """
        inputs = sources[self.inputs].tolist()
        levels = list(self.levels)
        if sorted(inputs) != sorted(self.inputs):
            return False
        for peers in self._peers():
            in_our_order = sorted((inputs[level] for level in peers), key=self.inputs.index)
            for level, asked in zip(peers, in_our_order, strict=True):
                inputs[level] = asked
        pairs = np.zeros((1, 2), np.int64)  # The nodes of both that the same answers lead to.
        for depth, wanted in enumerate(self.inputs):
            place = inputs.index(wanted)
            for upper in reversed(range(depth, place)):
                levels[upper : upper + 2] = _swapped(*levels[upper : upper + 2])
                if len(levels[upper + 1]) > _MOST_NODES_PER_LEVEL or limit.is_up:
                    return False
            inputs.insert(depth, inputs.pop(place))
            pairs = _merged(self.levels[depth][pairs[:, 0]].ravel(), levels[depth][pairs[:, 1]].ravel())[0]
            if len(pairs) > _MOST_NODES_PER_LEVEL:
                return False
        return np.array_equal(self.leaves[pairs[:, 0]][:, own], self.leaves[pairs[:, 1]][:, theirs])

    def _peers(self) -> list[list[int]]:
        """Groups of levels whose inputs may come in any order, as the cells of a count may."""
        groups = {level: [level] for level in range(len(self.levels))}  # By the last level of each.
        for upper, below in enumerate(self.levels):
            for lower in range(upper + 1, min(upper + 1 + _FURTHEST_PEER, len(self.levels))):
                below = self.levels[lower][below]  # [node, the value of each input from the upper to the lower]
                if np.array_equal(below, below.swapaxes(1, -1)):
                    groups[lower] = sorted(groups.pop(upper) + groups[lower])
                    break
        return list(groups.values())


def diagram_of(propnet: Propnet, wires: Ints, limit: Limit, exclusive: Iterable[Sequence[int]] = ()) -> Diagram | None:
    """The diagram of some wires, or None if time ran out, it would be too large, or the wires depend on a cycle.

    A node stands for the values that the inputs so far give to the gates that are still to be read. It is right only
    for states that have at most one fact of each `exclusive` group.
    """
    cone = propnet.cone(wires)
    if len(cone) > _GATES_PER_SECOND * limit.seconds or (propnet.right[cone] == FEEDBACK).any():
        return None
    gates = list(zip(cone.tolist(), propnet.left[cone].tolist(), propnet.right[cone].tolist(), strict=True))
    order = _deepest_first(propnet, gates, wires)
    if len(order) > _MOST_LEVELS:
        return None
    level_of = {node: level for level, node in enumerate(order)}
    gates_of: list[list[tuple[int, int, int]]] = [[] for _ in order]
    last_read: dict[int, int] = {}
    for gate, left, right in gates:
        level = max(level_of[left >> 1], level_of[right >> 1])
        level_of[gate] = level
        gates_of[level].append((gate, left, right))
        for node in (left >> 1, right >> 1):
            last_read[node] = max(level, last_read.get(node, 0))
    earlier_rivals: dict[int, set[int]] = {node: set() for node in order}
    for group in exclusive:
        members = sorted(earlier_rivals.keys() & {FIRST_FACT + fact for fact in group}, key=level_of.__getitem__)
        for place, member in enumerate(members):
            earlier_rivals[member].update(members[:place])
            last_read[member] = max(last_read.get(member, 0), level_of[members[-1]])
    last_read |= dict.fromkeys([0, *(wires >> 1).tolist()], len(order))

    values = {0: np.zeros(1, bool)}  # [node of the propnet][node of the diagram]
    levels = []
    for level, asked in enumerate(order):
        size = len(values[0]) * (len(values) + len(gates_of[level]))
        if len(values[0]) > _MOST_NODES_PER_LEVEL or size > _MOST_VALUES_PER_LEVEL or limit.is_up:
            return None
        values = {node: np.concatenate([own, own]) for node, own in values.items()}
        values[asked] = np.repeat([False, True], len(values[0]) // 2)
        for rival in earlier_rivals[asked]:
            values[asked] &= ~values[rival]
        for gate, left, right in gates_of[level]:
            values[gate] = _read(values, left) & _read(values, right)
        kept = [node for node in values if last_read[node] > level]
        table = np.array([values[node] for node in kept])
        rows = np.ascontiguousarray(np.packbits(np.ascontiguousarray(table.T), axis=1))
        _, firsts, kinds = np.unique(rows.view(f"V{rows.shape[1]}").ravel(), return_index=True, return_inverse=True)
        levels.append(kinds.reshape(2, -1).T)
        values = dict(zip(kept, table.take(firsts, axis=1), strict=True))
    leaves = np.column_stack([_read(values, wire) for wire in wires.tolist()])
    return Diagram([node - FIRST_FACT for node in order], _reduced(levels, len(leaves)), leaves)


def _read(values: dict[int, NDArray[np.bool_]], wire: int) -> NDArray[np.bool_]:
    return ~values[wire >> 1] if wire & 1 else values[wire >> 1]


def _deepest_first(propnet: Propnet, gates: list[tuple[int, int, int]], wires: Ints) -> list[int]:
    """The nodes of the inputs that some wires depend on. For a count, that is the order in which it takes them."""
    depths = dict.fromkeys((wires >> 1).tolist(), 0)
    for gate, *operands in reversed(gates):
        for wire in operands:
            depths[wire >> 1] = max(depths.get(wire >> 1, 0), depths[gate] + 1)
    inputs = range(FIRST_FACT, propnet.input_count)
    return sorted((node for node in depths if node in inputs), key=lambda node: -depths[node])


def _reduced(levels: list[LongTable], leaf_count: int) -> list[LongTable]:
    """The same levels, with the nodes that have the same children made one."""
    reduced = []
    kinds = np.arange(leaf_count)
    for level in reversed(levels):
        nodes, kinds = _merged(kinds[level[:, 0]], kinds[level[:, 1]])
        reduced.append(nodes)
    return reduced[::-1]


def _swapped(upper: LongTable, lower: LongTable) -> tuple[LongTable, LongTable]:
    """Two levels that ask for their inputs in the other order."""
    grandchildren = lower[upper]
    nodes, kinds = _merged(grandchildren[:, 0].ravel(), grandchildren[:, 1].ravel())
    return kinds.reshape(-1, 2), nodes


def _merged(firsts: Longs, seconds: Longs) -> tuple[LongTable, Longs]:
    """The distinct pairs, and the place of each pair among those."""
    keys, kinds = np.unique(firsts << 32 | seconds, return_inverse=True)
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]), kinds
