"""Laying a game out as a tape: its registers, the slots of its moves, and the outputs of each phase."""

import itertools
from collections.abc import Sequence

import numpy as np

from ggp.core.propnet import FALSE, FIRST_FACT, Propnet, Walk
from ggp.reasoner.backends.tape import (
    ADVANCE_PHASE,
    GOAL_PHASE,
    INSPECT_PHASE,
    LEGAL_PHASE,
    NEXT_PHASE,
    NO_SLOT,
    PHASES,
    SEES_PHASE,
    Places,
    Program,
    Slots,
    Tape,
)
from ggp.reasoner.compiler.routine import Outputs, Routine, Segment
from ggp.runtime.arrays import Bytes, Ints, IntTable

_FEW_GATES = 16


def lay_out(
    whole: Propnet,
    modes: Sequence[Propnet],
    goals: IntTable,
    possible: Sequence[Ints] | None = None,
    listed: Sequence[Ints] | None = None,
) -> Tape:
    """The tape for a propnet and its modes.

    A mode has a slot for each move whose wire is not false in its `legal`. If `possible` gives other wires for that,
    the modes are for playouts alone. A search is shown the wires `listed`, if any, in the registers of `does`.
    """
    is_for_steppers = not possible
    possible = possible or [mode.legal for mode in modes]
    sizes = (len(whole.next), 1, len(whole.legal), len(whole.legal), *map(len, (goals, whole.probes, whole.percepts)))
    places = Places(*itertools.accumulate([FIRST_FACT, *sizes, 0]))
    slots = _slots([np.ones(len(whole.legal), bool), *(wires != FALSE for wires in possible)], whole.first_move)
    writer = _ProgramWriter(places, slots)
    costs = []
    scores_each_ply = is_for_steppers and _has_cheap_goals(whole)
    writer.add(0, whole, {SEES_PHASE: _from(places.percepts, whole.percepts)})
    for mode, propnet in enumerate([whole, *modes]):
        legal = _from(places.terminal, propnet.terminal, propnet.legal[slots.move[mode, : slots.first[mode, -1]]])
        if listed:
            wires = [whole.legal, *listed][mode][slots.move[mode, : slots.first[mode, -1]]]
            legal = _joined(legal, _from(places.does, wires))
        scores = _from(places.goals, propnet.goals, propnet.probes)
        everything = _joined(legal, scores)
        changing = np.flatnonzero(propnet.next != 2 * (FIRST_FACT + np.arange(len(propnet.next)))).astype(np.int32)
        successor = Outputs(propnet.next[changing], FIRST_FACT + changing)
        # Playouts seldom read goals. Sharing gates with costly ones would keep registers busy at every step.
        if mode == 0 and not scores_each_ply:
            writer.add(mode, propnet, {GOAL_PHASE: scores})
        step = {LEGAL_PHASE: everything if scores_each_ply else legal, NEXT_PHASE: successor}
        costs.append(writer.add(mode, propnet, step))
        if scores_each_ply:
            writer.alias(mode, GOAL_PHASE, LEGAL_PHASE, LEGAL_PHASE)
        if mode == 0 or scores_each_ply:
            writer.alias(mode, INSPECT_PHASE, GOAL_PHASE, LEGAL_PHASE)
        elif is_for_steppers:
            writer.add(mode, propnet, {INSPECT_PHASE: everything})
        if mode == 0:
            writer.alias(mode, ADVANCE_PHASE, LEGAL_PHASE, NEXT_PHASE)
        elif is_for_steppers:
            writer.add(mode, propnet, {ADVANCE_PHASE: successor})
    shown = places.does if listed else places.legal
    places = places._replace(end=writer.registers)
    return Tape(writer.program(), places, slots, goals, np.array(costs, np.int32), shown, scores_each_ply)


def _has_cheap_goals(whole: Propnet) -> bool:
    """Whether the goals add few gates to a ply. They often do, since they share their gates with `terminal`."""
    walk = Walk(whole)
    shared = walk.reach(np.concatenate([whole.terminal, whole.legal]))
    own = walk.reach(np.concatenate([whole.goals, whole.probes]))
    return len(own) + 2 * len(whole.goals) + len(whole.probes) <= len(whole.next) // 2 + len(shared) // 100 + _FEW_GATES


def _from(first_register: int, *wires: Ints) -> Outputs:
    joined = np.concatenate(wires)
    return Outputs(joined, first_register + np.arange(len(joined), dtype=np.int32))


def _joined(one: Outputs, other: Outputs) -> Outputs:
    return Outputs(*map(np.concatenate, zip(one, other, strict=True)))


def _slots(allowed_in_modes: Sequence[Bytes], first_move: Ints) -> Slots:
    allowed = np.array(allowed_in_modes)
    before = np.pad(allowed.cumsum(axis=1), [(0, 0), (1, 0)])
    tables = (before[:, first_move], np.argsort(~allowed, kind="stable"), np.where(allowed, before[:, :-1], NO_SLOT))
    return Slots(*(np.ascontiguousarray(table, np.int32) for table in tables))


class _ProgramWriter:
    """Collects the segments of a program, and notes which of them each phase has."""

    def __init__(self, places: Places, slots: Slots) -> None:
        self.registers = places.working
        self._places = places
        self._slots = slots
        self._segments: list[Segment] = []
        self._phases = np.zeros((len(slots.first), PHASES, 2), np.int32)

    def add(self, mode: int, propnet: Propnet, phases: dict[int, Outputs]) -> int:
        """Add phases that share their gates. Returns how many gates those were before they were mapped."""
        routine = Routine(propnet, list(phases.values()), self._places, self._slots.of_move[mode])
        for phase, segments in zip(phases, routine.phases, strict=True):
            self._phases[mode, phase] = len(self._segments), len(self._segments) + len(segments)
            self._segments += segments
        self.registers = max(self.registers, routine.registers)
        return routine.unmapped_gates

    def alias(self, mode: int, phase: int, first: int, last: int) -> None:
        """Let a phase run from the start of one to the end of another."""
        self._phases[mode, phase] = self._phases[mode, first, 0], self._phases[mode, last, 1]

    def program(self) -> Program:
        gates, lasting, feedback = map(np.concatenate, zip(*self._segments, strict=True))
        sizes = [(len(segment.gates), len(segment.feedback)) for segment in self._segments]
        starts = np.cumsum([(0, 0), *sizes], axis=0, dtype=np.int32)
        return Program(gates, lasting, feedback, starts, self._phases.reshape(-1, 2), np.zeros(len(sizes), np.int64))
