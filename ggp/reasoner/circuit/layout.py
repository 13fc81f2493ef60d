"""Laying gates out as a tape: which phase needs each, and which register holds it until its last use."""

from typing import NamedTuple

import numpy as np

from ggp.arrays import Bytes, Ints, IntTable
from ggp.jit import kernel
from ggp.reasoner.circuit.gates import FEEDBACK
from ggp.reasoner.circuit.synthesis import Netlist
from ggp.reasoner.circuit.tape import FIRST_FACT, Tape


class Outputs(NamedTuple):
    """As the fields of `Tape`, but with wires of the netlist."""

    terminal: Ints
    legal: Ints
    next: Ints
    goals: IntTable
    probes: Ints


class _Segment(NamedTuple):
    gates: IntTable
    feedback: IntTable


def lay_out(netlist: Netlist, outputs: Outputs, first_move: Ints) -> Tape:
    facts = len(outputs.next)
    inputs = FIRST_FACT + facts + len(outputs.legal)
    netlist, next_wires = _copy_facts(netlist, outputs.next)
    step = _Program(netlist, inputs, [np.concatenate([outputs.terminal, outputs.legal]), next_wires])
    # The goals are read once a playout. Sharing gates with them would keep registers busy at every step.
    scoring = _Program(netlist, inputs, [np.concatenate([outputs.goals[:, 0], outputs.probes])])
    phases = step.phases() + scoring.phases()
    segments = [segment for phase in phases for segment in phase]
    return Tape(
        gates=np.concatenate([segment.gates for segment in segments]),
        feedback=np.concatenate([segment.feedback for segment in segments]),
        segments=np.cumsum([(0, 0)] + [(len(s.gates), len(s.feedback)) for s in segments], axis=0, dtype=np.int32),
        phases=np.cumsum([0, *map(len, phases)], dtype=np.int32),
        terminal=step.wire(outputs.terminal),
        legal=step.wire(outputs.legal),
        next=step.wire(next_wires),
        goals=np.ascontiguousarray(np.column_stack([scoring.wire(outputs.goals[:, 0]), outputs.goals[:, 1:]])),
        probes=scoring.wire(outputs.probes),
        first_move=first_move,
        registers=np.array([max(step.registers, scoring.registers)], np.int32),
    )


def _copy_facts(netlist: Netlist, next_wires: Ints) -> tuple[Netlist, Ints]:
    """The next state is written over this one, fact by fact, so no fact may be read straight from another."""
    sources, own = next_wires >> 1, FIRST_FACT + np.arange(len(next_wires))
    clashes = (sources >= FIRST_FACT) & (sources < own)
    copies, rewired = next_wires[clashes], next_wires.copy()
    rewired[clashes] = 2 * (len(netlist.left) + np.arange(len(copies)))
    return netlist._replace(left=np.append(netlist.left, copies), right=np.append(netlist.right, copies)), rewired


class _Program:
    """Phases that run one after another, and share their gates."""

    def __init__(self, netlist: Netlist, inputs: int, roots: list[Ints]) -> None:
        self._netlist = netlist
        self._schedules = []
        needed = np.zeros(len(netlist.left), np.uint8)
        needed[:inputs] = 1
        for wires in roots:
            before = needed.copy()
            _mark(netlist.left, netlist.right, wires >> 1, needed, np.empty(len(needed), np.int32))
            self._schedules.append(np.flatnonzero(needed != before).astype(np.int32))
        schedule = np.concatenate(self._schedules)
        last_use = self._last_uses(roots)[schedule]
        by_last_use = np.argsort(last_use, kind="stable")
        self._register = np.arange(len(needed), dtype=np.int32)
        free = np.empty(len(schedule), np.int32)
        self.registers = _allocate(schedule, schedule[by_last_use], last_use[by_last_use], self._register, free, inputs)

    def wire(self, wires: Ints) -> Ints:
        return np.asarray(2 * self._register[wires >> 1] + (wires & 1))

    def phases(self) -> list[list[_Segment]]:
        return [list(map(self._segment, np.split(nodes, self._loops(nodes).ravel()))) for nodes in self._schedules]

    def _segment(self, nodes: Ints) -> _Segment:
        left, right = self._netlist.left, self._netlist.right
        gates, feedback = nodes[right[nodes] != FEEDBACK], nodes[right[nodes] == FEEDBACK]
        return _Segment(
            np.column_stack([self.wire(left[gates]), self.wire(right[gates]), self._register[gates]]),
            np.column_stack([self.wire(left[feedback]), self._register[feedback]]),
        )

    def _loops(self, nodes: Ints) -> IntTable:
        """Where each loop starts and ends among the nodes of a phase."""
        ranges = np.searchsorted(nodes, self._netlist.loops).astype(np.int32)
        return ranges[ranges[:, 0] < ranges[:, 1]]

    def _last_uses(self, roots: list[Ints]) -> Ints:
        """For each node, the first place in the schedule whose gate may take over its register."""
        left, right = self._netlist.left, self._netlist.right
        last_use = np.zeros(len(left), np.int32)
        offset = 0
        for nodes, outputs in zip(self._schedules, roots, strict=True):
            places = offset + np.arange(len(nodes), dtype=np.int32)
            np.maximum.at(last_use, left[nodes] >> 1, places)
            np.maximum.at(last_use, np.maximum(right[nodes], 0) >> 1, places)
            for start, end in self._loops(nodes):
                # What a loop takes from outside, and what it feeds back, has to last through every pass.
                loop = nodes[start:end]
                feedback = loop[right[loop] == FEEDBACK]
                used = np.concatenate([left[loop], np.maximum(right[loop], 0)]) >> 1
                lasting = np.concatenate([used[~np.isin(used, loop)], feedback, left[feedback] >> 1])
                np.maximum.at(last_use, lasting, offset + end)
            offset += len(nodes)
            np.maximum.at(last_use, outputs >> 1, np.int32(offset))
        return last_use


@kernel
def _mark(left: Ints, right: Ints, roots: Ints, needed: Bytes, stack: Ints) -> None:
    """Mark the nodes that the roots depend on."""
    for root in roots:
        stack[0], top = root, 0 if needed[root] else 1
        needed[root] = 1
        while top:
            top -= 1
            for wire in (left[stack[top]], right[stack[top]]):
                if wire != FEEDBACK and not needed[wire >> 1]:
                    needed[wire >> 1] = 1
                    stack[top] = wire >> 1
                    top += 1


@kernel
def _allocate(schedule: Ints, expiring: Ints, expiry: Ints, register: Ints, free: Ints, registers: int) -> int:
    """Give each node the register that was freed last, which is likely to be in the cache. Returns the total."""
    expired = free_count = 0
    for place in range(len(schedule)):
        while expired < len(expiring) and expiry[expired] <= place:
            free[free_count] = register[expiring[expired]]
            expired, free_count = expired + 1, free_count + 1
        if free_count:
            free_count -= 1
            register[schedule[place]] = free[free_count]
        else:
            register[schedule[place]] = registers
            registers += 1
    return registers
