"""Leaving out the endings that the last move cannot have brought about.

Play has come to a state only if no ending held in the one before. So an ending that reads none of the facts that a
turn can change is still false after that turn. In a game of lines, only the mover's lines are then looked for.
"""

from collections.abc import Sequence

import numpy as np

from ggp.core.propnet import FEEDBACK, TRUE, Propnet
from ggp.reasoner.compiler.substitution import same_inputs
from ggp.runtime.arrays import Ints

_MOST_GATES = 200_000


def settled_wires(whole: Propnet, modes: Sequence[Propnet], earlier: Sequence[Sequence[int]]) -> list[Ints]:
    """For each mode, wires of gates that hold whenever play has come to it from one of its `earlier` modes."""
    cone = whole.cone(whole.terminal)
    wires = _implied_by_going_on(whole) if len(cone) <= _MOST_GATES else []
    changers = _changers(whole, cone, modes) if wires else {}
    return [
        np.array([wire for wire in wires if not changers[wire >> 1] & sum(1 << mode for mode in own)], np.int32)
        for own in earlier
    ]


def _implied_by_going_on(whole: Propnet) -> list[int]:
    """The wires of gates that hold in any state that is not terminal. A cycle's are left out, as they vary by pass."""
    in_a_cycle = np.zeros(len(whole.left), bool)
    for first, end in whole.loops:
        in_a_cycle[first:end] = True
    implied = set()
    unvisited = [int(whole.terminal[0]) ^ TRUE]
    while unvisited:
        wire = unvisited.pop()
        node = wire >> 1
        if node >= whole.input_count and not in_a_cycle[node] and wire not in implied:
            implied.add(wire)
            unvisited += [] if wire & 1 else [int(whole.left[node]), int(whole.right[node])]
    return sorted(implied)


def _changers(whole: Propnet, cone: Ints, modes: Sequence[Propnet]) -> dict[int, int]:
    """For each node of a cone, a bit for each mode that can change a fact that it reads."""
    facts = same_inputs(whole)[whole.fact_nodes]
    changers = dict.fromkeys(range(whole.input_count), 0)
    for number, mode in enumerate(modes):
        for fact in facts[mode.next != facts].tolist():
            changers[fact >> 1] |= 1 << number
    stretches = np.split(cone, np.searchsorted(cone, whole.loops.ravel()))
    for number, nodes in enumerate(stretches):
        in_any = 0
        for node, left, right in np.column_stack([nodes, whole.left[nodes], whole.right[nodes]]).tolist():
            changers[node] = 0 if right == FEEDBACK else changers[left >> 1] | changers[right >> 1]
            in_any |= changers[node] | (changers.get(left >> 1, 0) if right == FEEDBACK else 0)
        if number & 1:  # In a cycle, any gate may read any other.
            changers.update(dict.fromkeys(nodes.tolist(), in_any))
    return changers
