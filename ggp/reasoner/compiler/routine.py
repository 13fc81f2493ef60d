"""Gates for some phases: which phase needs each, in what order, and which register holds it until its last use."""

import itertools
from typing import NamedTuple

import numpy as np

from ggp.core.propnet import FEEDBACK, FIRST_FACT, Propnet, Walk
from ggp.reasoner.backends.choice import most_operands
from ggp.reasoner.backends.tables import COPY, NOT
from ggp.reasoner.backends.tape import Places
from ggp.reasoner.compiler.mapping import map_gates
from ggp.reasoner.compiler.ordering import eager_order, readers_first
from ggp.runtime.arrays import Bytes, Ints, IntTable
from ggp.runtime.jit import kernel

_FEW_READERS = 2


class Outputs(NamedTuple):
    """The wires that a phase computes, and the registers that they go to."""

    wires: Ints
    registers: Ints


class Segment(NamedTuple):
    """Gates that run straight through, as `Program` has them."""

    gates: IntTable
    lasting: Bytes
    feedback: IntTable


class Routine:
    """Phases that run one after another, and share their gates."""

    def __init__(self, propnet: Propnet, phases: list[Outputs], places: Places, slot_of_move: Ints) -> None:
        self.phases: list[list[Segment]] = [[] for _ in phases]
        self.registers = places.working
        self.unmapped_gates = 0
        if not any(len(outputs.wires) for outputs in phases):
            return
        self._propnet = propnet
        first_copy = len(propnet.left)
        copies = [self._add_copies(outputs) for outputs in phases]
        self._register = np.arange(len(self._propnet.left), dtype=np.int32)
        self._register[propnet.move_nodes] = places.does + slot_of_move
        self._is_output = np.zeros(len(self._register), bool)
        for nodes, outputs in zip(copies, phases, strict=True):
            self._register[nodes] = outputs.registers
            self._is_output[nodes] = True
        walk = Walk(self._propnet)
        reached = [walk.reach(2 * nodes) for nodes in copies]
        self.unmapped_gates = sum(map(len, reached))
        self._map(np.sort(np.concatenate(reached)), np.concatenate([outputs.wires for outputs in phases]), first_copy)
        needed = [nodes[self._gates.is_needed[nodes] > 0] for nodes in reached]
        self._schedules = [
            self._gather_loops(eager_order(nodes, self._gates.operands, self._is_output)) for nodes in needed
        ]
        self._delay_overwrites()
        self._last_use = self._last_uses()
        self._allocate()
        self.phases = self._segments()

    def _add_gates(self, wires: Ints) -> Ints:
        """Add gates that only pass a wire on, and return their nodes."""
        left = self._propnet.left
        right = self._propnet.right
        self._propnet = self._propnet._replace(left=np.append(left, wires), right=np.append(right, wires))
        return np.arange(len(left), len(left) + len(wires), dtype=np.int32)

    def _add_copies(self, outputs: Outputs) -> Ints:
        """Add a gate that copies each output to its register, and return their nodes.

        Where facts pass their values round in a circle, one of those copies goes through a working register.
        """
        wires = outputs.wires.copy()
        end = self._propnet.fact_nodes.stop
        shifts = np.flatnonzero((wires >> 1 >= FIRST_FACT) & (wires >> 1 < end) & (outputs.registers < end))
        order, is_in_a_circle = readers_first(outputs.registers[shifts], wires[shifts] >> 1)
        wires[shifts[is_in_a_circle]] = 2 * self._add_gates(wires[shifts[is_in_a_circle]])
        nodes = self._add_gates(wires)
        self._shifts = nodes[shifts[order]]
        return nodes

    def _map(self, nodes: Ints, outputs: Ints, first_copy: int) -> None:
        """Map the gates to the processor's. Copies stay as they are, so that one can wait for its register."""
        gates = map_gates(self._propnet, nodes[nodes < first_copy], outputs, most_operands())
        self._gates = gates
        plain = nodes[(nodes >= first_copy) | (self._propnet.right[nodes] == FEEDBACK)]
        sources = self._propnet.left[plain]
        gates.operands[plain] = sources[:, None] >> 1
        gates.is_needed[plain] = 1
        gates.tables[plain] = np.where(sources & 1 ^ gates.is_negated[sources >> 1], NOT, COPY)

    def _stretches(self, nodes: Ints) -> Ints:
        """The stretch of the graph that each node lies in: odd numbers for loops, and even ones between them."""
        return np.searchsorted(self._propnet.loops.ravel(), nodes, side="right").astype(np.int32)

    def _gather_loops(self, nodes: Ints) -> Ints:
        """The nodes reordered so that those of each loop stand together, in rising order."""
        stretches = self._stretches(nodes)
        if not stretches.any():
            return nodes
        order_in_loop = np.where(stretches & 1, nodes, 0)
        return np.asarray(nodes[np.lexsort((order_in_loop, stretches))])

    def _bounds(self, nodes: Ints) -> list[tuple[int, int]]:
        """Where each segment starts and ends among the nodes of a phase."""
        changes = (np.flatnonzero(np.diff(self._stretches(nodes))) + 1).tolist()
        return list(itertools.pairwise([0, *changes, len(nodes)])) if len(nodes) else []

    def _delay_overwrites(self) -> None:
        """Reorder the last phase, so that a fact gets its next value only after the last use of its present one."""
        nodes = self._schedules[-1]
        nodes = self._schedules[-1] = np.concatenate([nodes[~np.isin(nodes, self._shifts)], self._shifts])
        writes = np.flatnonzero(self._is_output[nodes] & (self._register[nodes] < self._propnet.fact_nodes.stop))
        earlier = sum(map(len, self._schedules[:-1]))
        places = np.full(len(self._register), -1.0)
        places[nodes] = np.arange(len(nodes))
        places[nodes[writes]] = np.maximum(writes, self._last_uses()[self._register[nodes[writes]]] - earlier + 0.5)
        followed = self._followed_by_their_gates(nodes[writes])
        places[self._gates.operands[followed, 0]] = places[followed]
        self._schedules[-1] = nodes[np.lexsort((self._is_output[nodes], places[nodes]))]

    def _followed_by_their_gates(self, writes: Ints) -> Ints:
        """The writes whose gates can wait with them for nothing, as those read only values that are kept anyway."""
        operands = self._gates.operands
        gates = operands[writes, 0]
        read = operands[np.concatenate(self._schedules)]
        is_first = np.column_stack([np.ones(len(read), bool), read[:, 1:] != read[:, :-1]])
        readers = np.bincount(read[is_first], minlength=len(operands))
        is_kept = readers > _FEW_READERS
        is_kept[: self._propnet.input_count] = True
        is_kept[self._register[writes]] = False
        reads_kept = (is_kept[operands[gates]] | (operands[gates] == self._register[writes, None])).all(axis=1)
        is_own = (readers[gates] == 1) & np.isin(gates, self._schedules[-1])
        return writes[reads_kept & is_own] if not len(self._propnet.loops) else writes[:0]

    def _last_uses(self) -> Ints:
        """For each node, the first place in the schedule whose gate may take over its register."""
        operands = self._gates.operands
        right = self._propnet.right
        last_use = np.zeros(len(right), np.int32)
        offset = 0
        for nodes in self._schedules:
            places = offset + np.arange(len(nodes), dtype=np.int32)
            np.maximum.at(last_use, operands[nodes].ravel(), places.repeat(3))
            for start, end in self._bounds(nodes):
                # What a loop takes from outside, and what it feeds back, has to last through every pass.
                loop = nodes[start:end]
                feedback = loop[right[loop] == FEEDBACK]
                if len(feedback):
                    used = operands[loop].ravel()
                    lasting = np.concatenate([used[~np.isin(used, loop)], feedback, operands[feedback, 0]])
                    np.maximum.at(last_use, lasting, offset + end)
            offset += len(nodes)
        return last_use

    def _allocate(self) -> None:
        schedule = np.concatenate(self._schedules)
        expiring = schedule[~self._is_output[schedule]]
        expiring = expiring[np.argsort(self._last_use[expiring], kind="stable")]
        working = np.where(self._is_output[schedule], np.int32(-1), schedule)
        free = np.empty(len(schedule), np.int32)
        self.registers = _allocate(working, expiring, self._last_use[expiring], self._register, free, self.registers)

    def _segments(self) -> list[list[Segment]]:
        offsets = itertools.accumulate(map(len, self._schedules), initial=0)
        return [
            [self._segment(nodes[start:end], offset + end) for start, end in self._bounds(nodes)]
            for nodes, offset in zip(self._schedules, offsets, strict=False)
        ]

    def _segment(self, nodes: Ints, end: int) -> Segment:
        operands = self._gates.operands
        tables = self._gates.tables
        register = self._register
        right = self._propnet.right
        gates = nodes[right[nodes] != FEEDBACK]
        feedback = nodes[right[nodes] == FEEDBACK]
        return Segment(
            np.column_stack([register[operands[gates]], register[gates], tables[gates]]),
            (self._is_output[gates] | (self._last_use[gates] >= end)).view(np.uint8),
            np.column_stack([2 * register[operands[feedback, 0]] + (tables[feedback] == NOT), register[feedback]]),
        )


@kernel
def _allocate(schedule: Ints, expiring: Ints, expiry: Ints, register: Ints, free: Ints, registers: int) -> int:
    """Give each node the register that was freed last, which is likely to be in the cache. Returns the total.

    The schedule has -1 in place of the nodes that have a register already.
    """
    expired = 0
    free_count = 0
    for place in range(len(schedule)):
        while expired < len(expiring) and expiry[expired] <= place:
            free[free_count] = register[expiring[expired]]
            expired = expired + 1
            free_count = free_count + 1
        if schedule[place] < 0:
            continue
        if free_count:
            free_count -= 1
            register[schedule[place]] = free[free_count]
        else:
            register[schedule[place]] = registers
            registers += 1
    return registers
