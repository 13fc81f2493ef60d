"""Laying a game out as a tape: its registers, the slots of its moves, and the outputs of each phase."""

import itertools
import operator
from collections.abc import Sequence

import numpy as np

from ggp.core.propnet import FALSE, FIRST_FACT, Propnet, Walk
from ggp.reasoner.backends.tape import (
    ADVANCE_PHASE,
    GOAL_PHASE,
    GROUP,
    INSPECT_PHASE,
    LEGAL_PHASE,
    NEXT_PHASE,
    NO_SLOT,
    PHASES,
    PLAY_PHASE,
    SEES_PHASE,
    Places,
    Program,
    Slots,
    Tape,
)
from ggp.reasoner.compiler.move_sets import in_parts
from ggp.reasoner.compiler.routine import Outputs, Routine, Segment
from ggp.reasoner.compiler.substitution import NO_WIRES
from ggp.runtime.arrays import Bytes, Ints, IntTable

_FEW_GATES = 16


def lay_out(
    whole: Propnet,
    modes: Sequence[Propnet],
    goals: IntTable,
    in_play: Sequence[Propnet] | None = None,
    *,
    possible: Sequence[Ints] | None = None,
    listed: Sequence[Ints] | None = None,
) -> Tape:
    """The tape for a propnet and its modes.

    Playouts run the modes `in_play`, if those are given, which are right only in states that play has come to.

    A mode has a slot for each move whose wire is not false in its `legal`. If `possible` gives other wires for that,
    the modes are for playouts alone. A search is shown the wires `listed`, if any, in the registers of `does`.
    """
    is_for_steppers = not possible
    possible = possible or [mode.legal for mode in modes]
    in_play = in_play or modes
    sizes = (len(whole.next), 1, len(whole.legal), len(whole.legal), *map(len, (goals, whole.probes, whole.percepts)))
    places = Places(*itertools.accumulate([FIRST_FACT, *sizes, 0]))
    slots = _slots([np.ones(len(whole.legal), bool), *(wires != FALSE for wires in possible)], whole.first_move)
    writer = _ProgramWriter(places, slots, is_for_steppers and _has_cheap_goals(whole))
    costs = [writer.add_the_whole(whole, whole.legal if listed else NO_WIRES)]
    for mode, (propnet, played) in enumerate(zip(modes, in_play, strict=True), 1):
        played_in_parts, shown = in_parts(played, slots, mode, listed[mode - 1] if listed else NO_WIRES)
        costs.append(writer.add_play(mode, played_in_parts, shown))
        if is_for_steppers:
            writer.add_steps(mode, propnet, played_in_parts, is_as_played=played is propnet)
    return Tape(
        program=writer.program(),
        places=places._replace(end=max(writer.registers, places.does + GROUP)),  # The last group is read whole.
        slots=slots,
        goals=goals,
        costs=np.array(costs, np.int32),
        listed=places.does if listed else places.legal,
        scores_each_ply=writer.scores_each_ply,
        scoring_cost=0 if writer.scores_each_ply else len(whole.cone(whole.goals, whole.probes)),
        skips_endings=any(map(operator.is_not, modes, in_play)),
    )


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


def _successor(propnet: Propnet) -> Outputs:
    changing = np.flatnonzero(propnet.next != 2 * (FIRST_FACT + np.arange(len(propnet.next)))).astype(np.int32)
    return Outputs(propnet.next[changing], FIRST_FACT + changing)


def _slots(allowed_in_modes: Sequence[Bytes], first_move: Ints) -> Slots:
    allowed = np.array(allowed_in_modes)
    before = np.pad(allowed.cumsum(axis=1), [(0, 0), (1, 0)])
    first = before[:, first_move]
    counts = np.diff(first)
    groups = np.where(counts > GROUP + 1, -(-counts // GROUP), 0)
    own_first, own_groups = (table.repeat(np.diff(first_move), axis=1) for table in (first[:, :-1], groups))
    slot = before[:, :-1]
    group, place = np.divmod(slot - own_first, GROUP)
    parts = np.where(own_groups, [own_first + group, own_first + own_groups + place], slot) * allowed
    tables = (
        first,
        groups,
        np.argsort(~allowed, kind="stable"),
        np.where(allowed, slot, NO_SLOT),
        np.dstack(list(parts)),
    )
    return Slots(*(np.ascontiguousarray(table, np.int32) for table in tables))


class _ProgramWriter:
    """Collects the segments of a program, and notes which of them each phase has."""

    def __init__(self, places: Places, slots: Slots, scores_each_ply: bool) -> None:
        self.registers = places.working
        self.scores_each_ply = scores_each_ply
        self._places = places
        self._slots = slots
        self._segments: list[Segment] = []
        self._phases = np.zeros((len(slots.first), PHASES, 2), np.int32)

    def add_the_whole(self, whole: Propnet, listed: Ints) -> int:
        """Add mode 0, whose phases share all they can, since it is the largest. Returns the gates of a ply."""
        propnet, listed = in_parts(whole, self._slots, 0, listed)
        self._add(0, propnet, {SEES_PHASE: _from(self._places.percepts, propnet.percepts)})
        if not self.scores_each_ply:
            self._add(0, propnet, {GOAL_PHASE: self._scores(propnet)})
        gates = self.add_play(0, propnet, listed)
        if self.scores_each_ply:
            self._alias(0, GOAL_PHASE, PLAY_PHASE, PLAY_PHASE)
        self._alias(0, LEGAL_PHASE, PLAY_PHASE, PLAY_PHASE)
        self._alias(0, INSPECT_PHASE, GOAL_PHASE, PLAY_PHASE)
        self._alias(0, ADVANCE_PHASE, PLAY_PHASE, NEXT_PHASE)
        return gates

    def add_play(self, mode: int, propnet: Propnet, listed: Ints) -> int:
        """Add the phases that playouts run, and return their gates."""
        outputs = self._legal(mode, propnet)
        if len(listed):
            outputs = _joined(outputs, _from(self._places.does, listed[self._moves(mode)]))
        # Playouts seldom read goals. Sharing gates with costly ones would keep registers busy at every step.
        if self.scores_each_ply:
            outputs = _joined(outputs, self._scores(propnet))
        return self._add(mode, propnet, {PLAY_PHASE: outputs, NEXT_PHASE: _successor(propnet)})

    def add_steps(self, mode: int, propnet: Propnet, played: Propnet, *, is_as_played: bool) -> None:
        """Add the phases that steppers run. No move is made in a terminal state, so they advance as playouts do."""
        legal = self._legal(mode, propnet)
        if is_as_played and self.scores_each_ply:
            self._alias(mode, INSPECT_PHASE, PLAY_PHASE, PLAY_PHASE)
        else:
            self._add(mode, propnet, {INSPECT_PHASE: _joined(legal, self._scores(propnet))})
        if self.scores_each_ply:
            self._alias(mode, LEGAL_PHASE, INSPECT_PHASE, INSPECT_PHASE)
        elif is_as_played:
            self._alias(mode, LEGAL_PHASE, PLAY_PHASE, PLAY_PHASE)
        else:
            self._add(mode, propnet, {LEGAL_PHASE: legal})
        self._add(mode, played, {ADVANCE_PHASE: _successor(played)})

    def program(self) -> Program:
        gates, lasting, feedback = map(np.concatenate, zip(*self._segments, strict=True))
        sizes = [(len(segment.gates), len(segment.feedback)) for segment in self._segments]
        starts = np.cumsum([(0, 0), *sizes], axis=0, dtype=np.int32)
        return Program(gates, lasting, feedback, starts, self._phases.reshape(-1, 2), np.zeros(len(sizes), np.int64))

    def _moves(self, mode: int) -> Ints:
        return self._slots.move[mode, : self._slots.first[mode, -1]]

    def _legal(self, mode: int, propnet: Propnet) -> Outputs:
        return _from(self._places.terminal, propnet.terminal, propnet.legal[self._moves(mode)])

    def _scores(self, propnet: Propnet) -> Outputs:
        return _from(self._places.goals, propnet.goals, propnet.probes)

    def _add(self, mode: int, propnet: Propnet, phases: dict[int, Outputs]) -> int:
        """Add phases that share their gates. Returns how many gates those were before they were mapped."""
        routine = Routine(propnet, list(phases.values()), self._places, self._slots.of_move[mode])
        for phase, segments in zip(phases, routine.phases, strict=True):
            self._phases[mode, phase] = len(self._segments), len(self._segments) + len(segments)
            self._segments += segments
        self.registers = max(self.registers, routine.registers)
        return routine.unmapped_gates

    def _alias(self, mode: int, phase: int, first: int, last: int) -> None:
        """Let a phase run from the start of one to the end of another."""
        self._phases[mode, phase] = self._phases[mode, first, 0], self._phases[mode, last, 1]
