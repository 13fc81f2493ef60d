"""Covering an and-inverter graph with fewer gates, each of which is any function of two or three operands.

A *cut* of a node is a few nodes below it, its *leaves*, that decide its value. Each node keeps its best cuts, judged by
*area flow*: one gate, plus a share of what each leaf costs. A second pass knows better how many others share a leaf.
This is technology mapping with priority cuts.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.propnet import FEEDBACK, Propnet
from ggp.reasoner.backends.tables import COPY, MOVED, NEGATED, TRUE
from ggp.runtime.arrays import Bytes, Floats, FloatTable, IntCube, Ints, IntTable
from ggp.runtime.jit import inlined, kernel

_CUTS = 3
_PASSES = 2
_NEW_USES_SHARE = np.float32(0.75)

# A cut's leaves are in rising order, and end in column 2. These are the columns after them.
_SIZE = 3
_TABLE = 4


class GateCover(NamedTuple):
    """A gate for each node that is needed, with its operands in the form that the tape has."""

    operands: IntTable  # [node]: three nodes
    tables: Bytes  # [node]
    is_needed: Bytes  # [node]
    is_negated: Bytes  # [node]: its gate gives the opposite, since an output wants that


class _Cuts(NamedTuple):
    of_node: IntCube  # [node, rank]: the best first. Rank `_CUTS` is the node alone, and a size of 0 is no cut.
    flows: FloatTable  # [node, rank]
    uses: Floats  # [node]: how many gates are expected to read it
    counted: Ints  # [node]: how many do
    merged: Ints  # Room for one cut.


def map_gates(propnet: Propnet, cone: Ints, outputs: Ints, most_operands: int) -> GateCover:
    """Gates for some wires. `cone` has the nodes that they depend on, in rising order."""
    nodes = len(propnet.left)
    of_node = np.zeros((nodes, _CUTS + 1, 5), np.int32)
    flows = np.zeros((nodes, _CUTS + 1), np.float32)
    cuts = _Cuts(of_node, flows, np.zeros(nodes, np.float32), np.zeros(nodes, np.int32), np.zeros(5, np.int32))
    roots = np.concatenate([outputs, propnet.left[cone[propnet.right[cone] == FEEDBACK]]])
    mapping = GateCover(np.zeros((nodes, 3), np.int32), *np.zeros((3, nodes), np.uint8))
    mapping.is_negated[outputs >> 1] = outputs & 1
    mapping.is_negated[: propnet.input_count] = 0
    mapping.is_negated[propnet.right == FEEDBACK] = 0
    _map(propnet.left, propnet.right, cone, roots, most_operands, cuts, mapping)
    return mapping


@inlined
def _merge(one: Ints, other: Ints, merged: Ints, most: int) -> bool:
    """Put the leaves of two cuts together, from the highest down. False if they are too many."""
    at = 2
    other_at = 2
    size = 0
    while at >= 3 - one[_SIZE] or other_at >= 3 - other[_SIZE]:
        if size == most:
            return False
        leaf = one[at] if at >= 3 - one[_SIZE] else -1
        other_leaf = other[other_at] if other_at >= 3 - other[_SIZE] else -1
        merged[2 - size] = max(leaf, other_leaf)
        size = size + 1
        # Step past the leaf that was taken, in both cuts if they share it. A branch here would be hard to predict.
        at = at - (leaf >= other_leaf)
        other_at = other_at - (other_leaf >= leaf)
    merged[_SIZE] = size
    for place in range(3 - size):
        merged[place] = merged[3 - size]
    return True


@inlined
def _place(leaf: int, cut: Ints) -> int:
    return 2 if leaf == cut[2] else 1 if leaf == cut[1] else 0


@inlined
def _table_over(cut: Ints, wire: int, merged: Ints) -> int:
    """The wire's truth table over the merged leaves, from one of its node's cuts."""
    table = MOVED[_place(cut[0], merged), _place(cut[1], merged), _place(cut[2], merged), cut[_TABLE]]
    return int(table ^ TRUE if wire & 1 else table)


@inlined
def _flow(cuts: _Cuts, cut: Ints) -> float:
    flow = np.float32(1)
    for place in range(3 - cut[_SIZE], 3):
        flow += cuts.flows[cut[place], _CUTS]
    return float(flow)


@inlined
def _keep_if_good(cuts: _Cuts, node: int) -> None:
    """Put the merged cut among the node's own, by its flow. Two leaves leave room for a third, so they win a tie."""
    own = cuts.of_node[node]
    merged = cuts.merged
    rank = _CUTS
    flow = np.float32(_flow(cuts, merged) + 0.01 * merged[_SIZE])
    while rank and (own[rank - 1, _SIZE] == 0 or flow < cuts.flows[node, rank - 1]):
        rank -= 1
    for later in range(_CUTS - 1, rank - 1, -1):
        cuts.flows[node, later] = cuts.flows[node, later - 1] if later > rank else flow
        for column in range(len(merged)):
            own[later, column] = own[later - 1, column] if later > rank else merged[column]


@inlined
def _alone(cuts: _Cuts, node: int) -> None:
    """Give a node its trivial cut, whose one leaf is the node itself."""
    cut = cuts.of_node[node, _CUTS]
    cut[0] = node
    cut[1] = node
    cut[2] = node
    cut[_SIZE] = 1
    cut[_TABLE] = COPY


@inlined
def _find_cuts(cuts: _Cuts, node: int, left: int, right: int, most: int) -> None:
    """Keep the best cuts of a node, among those that join a cut of each of its two operands."""
    for rank in range(_CUTS):
        cuts.of_node[node, rank, _SIZE] = 0
    _alone(cuts, left >> 1)
    _alone(cuts, right >> 1)
    for rank in range(_CUTS + 1):
        for other_rank in range(_CUTS + 1):
            one = cuts.of_node[left >> 1, rank]
            other = cuts.of_node[right >> 1, other_rank]
            if one[_SIZE] and other[_SIZE] and _merge(one, other, cuts.merged, most):
                table = _table_over(one, left, cuts.merged) & _table_over(other, right, cuts.merged)
                if cuts.merged[_SIZE] == 3 or _depends_on_two(table):
                    cuts.merged[_TABLE] = table
                    _keep_if_good(cuts, node)
    cuts.flows[node, _CUTS] = cuts.flows[node, 0] / max(cuts.uses[node], np.float32(1))


@inlined
def _depends_on_two(table: int) -> bool:
    """Whether a table depends on both its operands. A processor need have no instruction for one that does not."""
    return bool(NEGATED[1, table] != table and NEGATED[2, table] != table)


@inlined
def _count_uses(cone: Ints, roots: Ints, cuts: _Cuts) -> None:
    cuts.counted[:] = 0
    for wire in roots:
        cuts.counted[wire >> 1] += 1
    for node in cone[::-1]:
        cut = cuts.of_node[node, 0]
        if cuts.counted[node]:
            for place in range(3 - cut[_SIZE], 3):
                cuts.counted[cut[place]] += 1
        cuts.uses[node] += _NEW_USES_SHARE * (max(cuts.counted[node], 1) - cuts.uses[node])


@kernel
def _map(left: Ints, right: Ints, cone: Ints, roots: Ints, most: int, cuts: _Cuts, mapping: GateCover) -> None:
    for wire in roots:
        cuts.uses[wire >> 1] += 1
    for node in cone:
        cuts.uses[left[node] >> 1] += 1
        cuts.uses[max(right[node], 0) >> 1] += 1
    for _ in range(_PASSES):
        for node in cone:
            if right[node] != FEEDBACK:
                _find_cuts(cuts, node, left[node], right[node], most)
        _count_uses(cone, roots, cuts)
    for node in cone:
        cut = cuts.of_node[node, 0]
        table = cuts.of_node[node, 0, _TABLE]
        for place in range(3):
            mapping.operands[node, place] = cut[place]
            table = NEGATED[place, table] if mapping.is_negated[cut[place]] else table
        mapping.tables[node] = table ^ TRUE if mapping.is_negated[node] else table
        mapping.is_needed[node] = cuts.counted[node] > 0 or right[node] == FEEDBACK
