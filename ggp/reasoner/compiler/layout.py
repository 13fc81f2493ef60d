"""Laying gates out as a tape: which phase needs each, in what order, and which register holds it until its last use."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.tape import NO_SLOT, Places, Program, Slots, Tape
from ggp.reasoner.compiler.aig import FALSE, FEEDBACK
from ggp.reasoner.compiler.propnet import FIRST_FACT, Propnet, Walk
from ggp.runtime.arrays import Bytes, Ints, IntTable
from ggp.runtime.jit import kernel


class _Outputs(NamedTuple):
    """What a phase is for."""

    wires: Ints
    registers: Ints


class _Segment(NamedTuple):
    gates: IntTable
    lasting: Bytes
    feedback: IntTable


def lay_out(whole: Propnet, modes: Sequence[Propnet], goals: IntTable, possible: Sequence[Ints] | None = None) -> Tape:
    """The tape for a propnet and its modes.

    A mode has a slot for each move whose wire is not false: in `possible`, or else in its own `legal`.
    """
    possible = possible or [mode.legal for mode in modes]
    sizes = (len(whole.next), 1, len(whole.legal), len(whole.legal), *map(len, (goals, whole.probes, whole.percepts)))
    places = Places(*itertools.accumulate([FIRST_FACT, *sizes, 0]))
    slots = _slots([np.ones(len(whole.legal), bool), *(wires != FALSE for wires in possible)], whole.first_move)
    routines = []
    for number, propnet in enumerate([whole, *modes]):
        legal = propnet.legal[slots.move[number, : slots.first[number, -1]]]
        changing = np.flatnonzero(propnet.next != 2 * (FIRST_FACT + np.arange(len(propnet.next)))).astype(np.int32)
        step = [
            _from(places.terminal, propnet.terminal, legal),
            _Outputs(propnet.next[changing], FIRST_FACT + changing),
        ]
        # Goals and percepts are seldom read. Sharing gates with them would keep registers busy at every step.
        for phases in (
            step,
            [_from(places.goals, propnet.goals, propnet.probes)],
            [_from(places.percepts, propnet.percepts)],
        ):
            routines.append(_Routine(propnet, phases, places, slots.of_move[number]))
    program = _program([phase for routine in routines for phase in routine.phases])
    return Tape(program, places._replace(end=max(routine.registers for routine in routines)), slots, goals)


def _from(first_register: int, *wires: Ints) -> _Outputs:
    return _Outputs(joined := np.concatenate(wires), first_register + np.arange(len(joined), dtype=np.int32))


def _slots(allowed_in_modes: Sequence[Bytes], first_move: Ints) -> Slots:
    allowed = np.array(allowed_in_modes)
    before = np.pad(allowed.cumsum(axis=1), [(0, 0), (1, 0)])
    tables = (before[:, first_move], np.argsort(~allowed, kind="stable"), np.where(allowed, before[:, :-1], NO_SLOT))
    return Slots(*(np.ascontiguousarray(table, np.int32) for table in tables))


def _program(phases: list[list[_Segment]]) -> Program:
    segments = [segment for phase in phases for segment in phase]
    nothing = _Segment(np.zeros((0, 3), np.int32), np.zeros(0, np.uint8), np.zeros((0, 2), np.int32))
    gates, lasting, feedback = map(np.concatenate, zip(nothing, *segments, strict=True))
    starts = np.cumsum([(0, 0)] + [(len(s.gates), len(s.feedback)) for s in segments], axis=0, dtype=np.int32)
    first_segments = np.cumsum([0, *map(len, phases)], dtype=np.int32)
    return Program(gates, lasting, feedback, starts, first_segments, np.zeros(len(segments), np.int64))


class _Routine:
    """Phases that run one after another, and share their gates."""

    def __init__(self, propnet: Propnet, phases: list[_Outputs], places: Places, slot_of_move: Ints) -> None:
        self.phases: list[list[_Segment]] = [[] for _ in phases]
        self.registers = places.working
        if not any(len(outputs.wires) for outputs in phases):
            return
        self._propnet = propnet
        copies = [self._add_copies(outputs) for outputs in phases]
        self._register = np.arange(len(self._propnet.left), dtype=np.int32)
        self._register[propnet.move_nodes] = places.does + slot_of_move
        self._is_output = np.zeros(len(self._register), bool)
        for nodes, outputs in zip(copies, phases, strict=True):
            self._register[nodes], self._is_output[nodes] = outputs.registers, True
        walk = Walk(self._propnet)
        self._schedules = [self._gather_loops(walk.reach(2 * nodes)) for nodes in copies]
        self._delay_overwrites()
        self._last_use = self._last_uses()
        self._allocate()
        self.phases = self._segments()

    def _add_gates(self, wires: Ints) -> Ints:
        """Gates that only pass a wire on. Returns their nodes."""
        left, right = self._propnet.left, self._propnet.right
        self._propnet = self._propnet._replace(left=np.append(left, wires), right=np.append(right, wires))
        return np.arange(len(left), len(left) + len(wires), dtype=np.int32)

    def _add_copies(self, outputs: _Outputs) -> Ints:
        """A fact may be overwritten before another has copied it, so that goes through a working register."""
        wires, end = outputs.wires.copy(), self._propnet.fact_nodes.stop
        between_facts = (wires >> 1 >= FIRST_FACT) & (wires >> 1 < end) & (outputs.registers < end)
        wires[between_facts] = 2 * self._add_gates(wires[between_facts])
        return self._add_gates(wires)

    def _stretches(self, nodes: Ints) -> Ints:
        """Odd numbers for the loops, and even ones for what lies between them."""
        return np.searchsorted(self._propnet.loops.ravel(), nodes, side="right").astype(np.int32)

    def _gather_loops(self, nodes: Ints) -> Ints:
        stretches = self._stretches(nodes)
        return np.asarray(nodes[np.lexsort((nodes * (stretches & 1), stretches))]) if stretches.any() else nodes

    def _bounds(self, nodes: Ints) -> list[tuple[int, int]]:
        """Where each segment starts and ends among the nodes of a phase."""
        changes = (np.flatnonzero(np.diff(self._stretches(nodes))) + 1).tolist()
        return list(itertools.pairwise([0, *changes, len(nodes)])) if len(nodes) else []

    def _delay_overwrites(self) -> None:
        """A fact gets its next value only after the last use of its present one."""
        nodes = self._schedules[-1]
        writes = np.flatnonzero(self._is_output[nodes] & (self._register[nodes] < self._propnet.fact_nodes.stop))
        earlier = sum(map(len, self._schedules[:-1]))
        places = np.arange(len(nodes), dtype=np.float64)
        places[writes] = np.maximum(writes, self._last_uses()[self._register[nodes[writes]]] - earlier + 0.5)
        self._schedules[-1] = nodes[np.argsort(places, kind="stable")]

    def _last_uses(self) -> Ints:
        """For each node, the first place in the schedule whose gate may take over its register."""
        left, right = self._propnet.left, self._propnet.right
        last_use = np.zeros(len(left), np.int32)
        offset = 0
        for nodes in self._schedules:
            places = offset + np.arange(len(nodes), dtype=np.int32)
            np.maximum.at(last_use, left[nodes] >> 1, places)
            np.maximum.at(last_use, np.maximum(right[nodes], 0) >> 1, places)
            for start, end in self._bounds(nodes):
                # What a loop takes from outside, and what it feeds back, has to last through every pass.
                loop = nodes[start:end]
                if len(feedback := loop[right[loop] == FEEDBACK]):
                    used = np.concatenate([left[loop], np.maximum(right[loop], 0)]) >> 1
                    lasting = np.concatenate([used[~np.isin(used, loop)], feedback, left[feedback] >> 1])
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

    def _segments(self) -> list[list[_Segment]]:
        offsets = itertools.accumulate(map(len, self._schedules), initial=0)
        return [
            [self._segment(nodes[start:end], offset + end) for start, end in self._bounds(nodes)]
            for nodes, offset in zip(self._schedules, offsets, strict=False)
        ]

    def _segment(self, nodes: Ints, end: int) -> _Segment:
        left, right = self._propnet.left, self._propnet.right
        gates, feedback = nodes[right[nodes] != FEEDBACK], nodes[right[nodes] == FEEDBACK]
        return _Segment(
            np.column_stack([self._wire(left[gates]), self._wire(right[gates]), self._register[gates]]),
            (self._is_output[gates] | (self._last_use[gates] >= end)).view(np.uint8),
            np.column_stack([self._wire(left[feedback]), self._register[feedback]]),
        )

    def _wire(self, wires: Ints) -> Ints:
        return np.asarray(2 * self._register[wires >> 1] + (wires & 1))


@kernel
def _allocate(schedule: Ints, expiring: Ints, expiry: Ints, register: Ints, free: Ints, registers: int) -> int:
    """Give each node the register that was freed last, which is likely to be in the cache. Returns the total.

    The schedule has -1 in place of the nodes that have a register already.
    """
    expired = free_count = 0
    for place in range(len(schedule)):
        while expired < len(expiring) and expiry[expired] <= place:
            free[free_count] = register[expiring[expired]]
            expired, free_count = expired + 1, free_count + 1
        if schedule[place] < 0:
            continue
        if free_count:
            free_count -= 1
            register[schedule[place]] = free[free_count]
        else:
            register[schedule[place]] = registers
            registers += 1
    return registers
