"""A game as gates, which an engine may offer to the searches and proofs that reason about them.

A *node* is the constant false (node 0), an input, a gate, or the feedback of a cycle. A *wire* is twice a node's
number, plus 1 if it is negated.
"""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Bytes, ByteTable, Ints, IntTable
from ggp.runtime.jit import kernel

FALSE = 0
TRUE = 1
UNKNOWN = 2
"""The third value of a `TernaryTrace`."""
FEEDBACK = -1
"""In `right`: this node carries the value that the wire in `left` had on the previous pass."""
FIRST_FACT = 1
"""Node 0 is the constant. The facts follow, then the moves, then the gates."""


class Propnet(NamedTuple):
    """A propositional network: an and-inverter graph from facts and moves to all that the rules define."""

    left: Ints  # [node]: gates stand in an order in which they can be evaluated
    right: Ints
    loops: IntTable  # The first node and the end of each range that is repeated until its feedback is stable.
    first_move: Ints  # Role `r` has the moves from `first_move[r]` up to `first_move[r + 1]`.
    terminal: Ints  # One wire.
    legal: Ints  # [move]: a wire
    next: Ints  # [fact]: a wire
    goals: Ints
    probes: Ints
    percepts: Ints

    @property
    def fact_nodes(self) -> slice:
        return slice(FIRST_FACT, FIRST_FACT + len(self.next))

    @property
    def move_nodes(self) -> slice:
        return slice(self.fact_nodes.stop, self.fact_nodes.stop + len(self.legal))

    @property
    def input_count(self) -> int:
        return int(self.move_nodes.stop)

    @property
    def gate_count(self) -> int:
        return len(self.left) - self.input_count

    def moves_of(self, role: int) -> slice:
        return slice(*self.first_move[role : role + 2].tolist())

    def goal_wires(self, goals: list[tuple[int, int]], role: int) -> dict[int, int]:
        """The wire of each goal that a role can get, given the role and the value of all the goals."""
        pairs = zip(goals, self.goals.tolist(), strict=True)
        return {value: wire for (owner, value), wire in pairs if owner == role and wire != FALSE}

    def cone(self, *outputs: Ints) -> Ints:
        """The gates that these wires depend on, in rising order."""
        return np.sort(Walk(self).reach(np.concatenate(outputs)))

    def step_cone(self) -> Ints:
        return self.cone(self.terminal, self.legal, self.next)


class TernaryTrace(NamedTuple):
    """For each ply, whether each fact and move is true, false or unknown."""

    facts: ByteTable  # [ply, fact]: FALSE, TRUE or UNKNOWN
    legal: ByteTable  # [ply, move]
    repeats_from: int
    """The ply that follows the last. If that is the number of plies, the game is over by the last."""


class Walk:
    """A walk from outputs towards the inputs, which meets no gate twice."""

    def __init__(self, propnet: Propnet) -> None:
        self._propnet = propnet
        self._seen = np.zeros(len(propnet.left), np.uint8)
        self._seen[: propnet.input_count] = 1

    def reach(self, wires: Ints) -> Ints:
        """The new gates, depth first. In that order most results are used at once, and need no memory."""
        path, order = np.empty((2, len(self._seen)), np.int32)
        return order[: _depth_first(self._propnet.left, self._propnet.right, wires >> 1, self._seen, path, order)]


@kernel
def _depth_first(left: Ints, right: Ints, roots: Ints, seen: Bytes, path: Ints, order: Ints) -> int:
    count = 0
    for root in roots:
        path[0] = root
        depth = -1 if seen[root] else 0
        seen[root] = 1
        while depth >= 0:
            node = path[depth]
            # The later operand tends to be the deeper one.
            operand = right[node] >> 1
            if right[node] == FEEDBACK or seen[operand]:
                operand = left[node] >> 1
            if seen[operand]:
                order[count] = node
                count = count + 1
                depth = depth - 1
            else:
                seen[operand] = 1
                path[depth + 1] = operand
                depth = depth + 1
    return count
