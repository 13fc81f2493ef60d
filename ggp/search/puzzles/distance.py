"""How far a state is from the highest goal, as the gates tell it.

Each wire has a cost of making it true. A conjunction costs the sum of its parts, and a disjunction its cheapest. At
depth 0 each wrong fact costs 1, which counts what is amiss. At a greater depth, a wrong fact costs 1 more than its
`next` wire does, as if no move undid another: the additive heuristic of classical planning.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.propnet import FEEDBACK, FIRST_FACT, TRUE, Propnet, Walk
from ggp.runtime.arrays import Doubles, Flags, FloatTable, Ints, IntTable, WordTable
from ggp.runtime.bits import unpack_flags
from ggp.runtime.jit import helper, vectorised_kernel
from ggp.runtime.words import has_bit
from ggp.search.puzzles.puzzle import Puzzle

LANES = 64
_OUT_OF_REACH = 1000.0
_NEVER = 1e9
_ENDING_WEIGHT = 0.01
_MOST_WORK = 2_000_000  # Gates for one state. With more, one batch of distances would keep the clock waiting.


class _CostCircuit(NamedTuple):
    """The gates that the goal depends on, numbered anew, with the cost of each wire."""

    facts: IntTable  # A wire, the fact's bit, and the wire of its `next`.
    gates: IntTable  # A wire, and the two that it joins. The second is FEEDBACK where it only copies the first.
    targets: Ints  # The wires of the goal and of `terminal`.
    costs: FloatTable  # [wire, lane]


class GoalDistance:
    """A function from packed states to their distances."""

    def __init__(self, propnet: Propnet, goal_wire: int, is_counter: Flags, depth: int) -> None:
        """Counters cost nothing either way, as nothing can be done about them."""
        self._depth = depth
        walk = Walk(propnet)
        targets = np.array([goal_wire, propnet.terminal[0]], np.int32)
        legal_gates = np.sort(walk.reach(propnet.legal if depth else targets[:0]))
        other_gates = np.sort(walk.reach(np.concatenate([targets, propnet.next]) if depth else targets))
        # A move costs what its being legal does, and leaving it out costs nothing.
        moves = np.arange(len(propnet.left))[propnet.move_nodes] if depth else np.arange(0)
        nodes = np.concatenate([legal_gates, moves, other_gates])
        left = propnet.left[nodes]
        right = propnet.right[nodes]
        among_nodes = slice(len(legal_gates), len(legal_gates) + len(moves))
        left[among_nodes] = propnet.legal[: len(moves)]
        right[among_nodes] = FEEDBACK

        numbers = np.arange(len(propnet.left), dtype=np.int32)
        numbers[nodes] = propnet.fact_nodes.stop + np.arange(len(nodes))

        def renumbered(wires: Ints) -> Ints:
            return np.where(wires == FEEDBACK, FEEDBACK, 2 * numbers[wires >> 1] + (wires & 1)).astype(np.int32)

        bits = np.flatnonzero(is_counter[: len(propnet.next)] == 0)
        self._circuit = _CostCircuit(
            np.column_stack([2 * (FIRST_FACT + bits), bits, renumbered(propnet.next[bits])]).astype(np.int32),
            np.column_stack([2 * numbers[nodes], renumbered(left), renumbered(right)]),
            renumbered(targets),
            np.zeros((2 * (propnet.fact_nodes.stop + len(nodes)), LANES), np.float32),
        )
        self.size = self._circuit.costs.nbytes
        self.work = len(self._circuit.costs) // 2 * (1 + depth)
        """The most gates that are run for one state."""

    def __call__(self, states: WordTable) -> Doubles:
        distances = np.empty(len(states))
        _measure(self._circuit, self._depth, states, distances)
        return distances


def goal_distance(puzzle: Puzzle, depth: int) -> GoalDistance | None:
    """The distance to a puzzle's highest goal. None if its engine has no gates, or too many."""
    propnet = puzzle.engine.propnet
    if not propnet or len(propnet.left) * (1 + depth) > _MOST_WORK:
        return None
    return GoalDistance(propnet, puzzle.goal_wires[int(puzzle.highest_goal)], unpack_flags(puzzle.counter_bits), depth)


@helper
def _run_gates(circuit: _CostCircuit) -> None:
    """Work out the cost of each gate, and of its negation, from those of its inputs."""
    costs = circuit.costs
    for gate in range(len(circuit.gates)):
        wire = circuit.gates[gate, 0]
        left = circuit.gates[gate, 1]
        right = circuit.gates[gate, 2]
        one = costs[left]
        other = costs[TRUE if right == FEEDBACK else right]
        both = costs[wire]
        for lane in range(LANES):
            both[lane] = one[lane] + other[lane]
        if right != FEEDBACK:
            one = costs[left ^ 1]
            other = costs[right ^ 1]
            either = costs[wire ^ 1]
            for lane in range(LANES):
                either[lane] = one[lane] if one[lane] < other[lane] else other[lane]


@helper
def _take_a_step(circuit: _CostCircuit) -> bool:
    """Lower each fact's cost to 1 more than that of its `next`. False if no fact got cheaper."""
    changes = np.int32(0)
    for fact in range(len(circuit.facts)):
        for side in range(2):
            now = circuit.costs[circuit.facts[fact, 0] ^ side]
            later = circuit.costs[circuit.facts[fact, 2] ^ side]
            for lane in range(LANES):
                cost = later[lane] + np.float32(1)
                changes |= np.int32(cost < now[lane])
                now[lane] = cost if cost < now[lane] else now[lane]
    return bool(changes)


@vectorised_kernel
def _measure(circuit: _CostCircuit, depth: int, states: WordTable, distances: Doubles) -> None:
    costs = circuit.costs
    wrong = _OUT_OF_REACH if depth else 1.0
    costs[TRUE ^ 1] = _NEVER
    for first in range(0, len(states), LANES):
        lanes = min(LANES, len(states) - first)
        for gate in range(len(circuit.gates)):
            if circuit.gates[gate, 2] == FEEDBACK and circuit.gates[gate, 1] > circuit.gates[gate, 0]:
                costs[circuit.gates[gate, 1]] = wrong  # A cycle reads this wire before it is made.
        for fact in range(len(circuit.facts)):
            wire = circuit.facts[fact, 0]
            bit = circuit.facts[fact, 1]
            for lane in range(LANES):
                holds = has_bit(states, first + min(lane, lanes - 1), bit)
                costs[wire, lane] = 0.0 if holds else wrong
                costs[wire + 1, lane] = wrong if holds else 0.0
        _run_gates(circuit)
        for _ in range(depth):
            if not _take_a_step(circuit):
                break
            _run_gates(circuit)
        for lane in range(lanes):
            ending = min(costs[circuit.targets[1], lane], _OUT_OF_REACH)
            distances[first + lane] = costs[circuit.targets[0], lane] + _ENDING_WEIGHT * ending
