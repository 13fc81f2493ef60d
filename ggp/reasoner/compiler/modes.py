"""Smaller circuits for parts of a game.

All lanes step together, so they agree on whose turn it is. A *mode* is the circuit for some of the plies, without
what cannot happen in them: the idle role's moves, or facts that come later. Mode 0 is the whole circuit.
A mode is right for any state that has the facts that it takes as certain, and none that it takes as impossible.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.propnet import FALSE, TRUE, UNKNOWN, Propnet, TernaryTrace
from ggp.reasoner.compiler.settling import settled_wires
from ggp.reasoner.compiler.substitution import specialise
from ggp.reasoner.compiler.ternary import certain_moves, common
from ggp.runtime.arrays import Bytes, ByteTable, Ints, Longs, WordTable
from ggp.runtime.bits import pack_flags, unpack_flags
from ggp.runtime.jit import frequent_kernel, inlined

_LONGEST_ROUND = 8
_STAGES = 8
_STAGED_GATES = range(3000, 150_000)  # Fewer are not worth the longer build, and more would take too much memory.
_WORTH_A_LONGER_ROUND = 0.9
_WORTH_SETTLING = 0.95
_WORTH_STAGES = 0.65  # Stages keep idle lanes from being refilled, so they must save at least this much.


class ModeSchedule(NamedTuple):
    """The modes that playouts go through. Entry 0 has mode 0 and follows itself, so it suits any state."""

    mode: Ints  # [entry]
    following: Ints  # [entry]
    entry: Ints  # [ply]
    certain: WordTable  # [ply]: the facts that are true then, packed
    possible: WordTable  # [ply]: those that may be
    certain_in_mode: WordTable  # [mode]
    possible_in_mode: WordTable  # [mode]

    @property
    def round_length(self) -> int:
        """After how many plies the entries repeat, or 1 if they never do."""
        entries = len(self.mode) - 1
        return entries if entries < len(self.entry) else 1

    def facts_in(self, mode: int, count: int) -> Bytes:
        """Whether each of the game's facts is false, true or unknown in a mode."""
        is_certain = unpack_flags(self.certain_in_mode[mode], count)
        is_possible = unpack_flags(self.possible_in_mode[mode], count)
        return np.select([is_certain, is_possible], [TRUE, UNKNOWN], FALSE).astype(np.uint8)

    def entry_for(self, states: WordTable) -> int:
        """The entry of the first ply that all these states fit, or one that each fits at some ply, or else entry 0."""
        in_all = np.bitwise_and.reduce(states)
        in_any = np.bitwise_or.reduce(states)
        misfits = (self.certain & ~in_all | in_any & ~self.possible).any(axis=1)
        return int(_common_entry(self, states) if misfits.all() else self.entry[misfits.argmin()])


@inlined
def _first_entry(schedule: ModeSchedule, states: WordTable, state: int, wanted: int) -> int:
    """The entry of the first ply that a state fits, among those with the wanted entry if that is not 0."""
    for ply in range(len(schedule.entry)):
        word = -1 if wanted and schedule.entry[ply] != wanted else 0
        while 0 <= word < states.shape[1]:
            own = states[state, word]
            word = -1 if schedule.certain[ply, word] & ~own | own & ~schedule.possible[ply, word] else word + 1
        if word > 0:
            return int(schedule.entry[ply])
    return 0


@frequent_kernel
def _common_entry(schedule: ModeSchedule, states: WordTable) -> int:
    entry = 0
    for state in range(len(states)):
        entry = _first_entry(schedule, states, state, entry)
        if not entry:
            break
    return entry


def plan_turns(propnet: Propnet, trace: TernaryTrace) -> tuple[list[Propnet], ModeSchedule]:
    """A mode for each turn of a round. The modes are listed from number 1."""
    length = _round_length(trace)
    turns = np.arange(len(trace.facts)) % length
    entries = np.arange(length)
    return _modes(propnet, trace, turns), _schedule(trace, entries, (entries + 1) % length, turns)


def plan_modes(propnet: Propnet, trace: TernaryTrace) -> tuple[list[Propnet], ModeSchedule]:
    """The modes for playouts: by turns, or also by stages where the circuit grows as the game goes on."""
    by_turns, schedule = plan_turns(propnet, trace)
    plies = np.arange(len(trace.facts))
    length = len(by_turns)
    gates = by_turns[0].gate_count
    if gates not in _STAGED_GATES or len(plies) < 2 * _STAGES * length:
        return by_turns, schedule
    modes = plies * _STAGES // len(plies) * length + plies % length
    (midway,) = _modes(propnet, trace, np.where(modes == _STAGES // 2 * length, 0, -1))
    if len(midway.step_cone()) > _WORTH_STAGES * len(by_turns[0].step_cone()):
        return by_turns, schedule
    following = np.append(plies[1:], min(trace.repeats_from, plies[-1]))
    return _modes(propnet, trace, modes), _schedule(trace, modes, following, plies)


def modes_in_play(propnet: Propnet, modes: list[Propnet], schedule: ModeSchedule) -> list[Propnet]:
    """The modes as playouts run them, without the endings that the ply before cannot have brought about."""
    mode_after = schedule.mode[schedule.following]
    earlier = [np.unique(schedule.mode[mode_after == 1 + number] - 1).tolist() for number in range(len(modes))]
    cone = _cone_of_modes(propnet)
    in_play = []
    for number, holding in enumerate(settled_wires(propnet, modes, earlier)):
        facts = schedule.facts_in(1 + number, len(propnet.next))
        mode = modes[number]
        lesser = (
            specialise(propnet, cone, facts, certain_moves(propnet, cone, facts), holding) if len(holding) else mode
        )
        in_play.append(lesser if len(lesser.step_cone()) < _WORTH_SETTLING * len(mode.step_cone()) else mode)
    return in_play


def _cone_of_modes(propnet: Propnet) -> Ints:
    return propnet.cone(propnet.terminal, propnet.legal, propnet.next, propnet.goals, propnet.probes)


def _round_length(trace: TernaryTrace) -> int:
    """The period that leaves the fewest moves to consider."""
    plies = len(trace.facts)
    best = 1
    fewest = np.inf
    for length in range(1, min(_LONGEST_ROUND, plies) + 1):
        moves = np.mean([trace.legal[turn::length].any(axis=0).sum() for turn in range(length)])
        if (plies - trace.repeats_from) % length == 0 and moves < _WORTH_A_LONGER_ROUND * fewest:
            best = length
            fewest = float(moves)
    return best


def _modes(propnet: Propnet, trace: TernaryTrace, mode_of_ply: Longs) -> list[Propnet]:
    cone = _cone_of_modes(propnet)
    known = _facts_of_modes(trace, mode_of_ply)
    return [specialise(propnet, cone, facts, certain_moves(propnet, cone, facts)) for facts in known]


def _facts_of_modes(trace: TernaryTrace, mode_of_ply: Longs) -> ByteTable:
    return np.array([common(trace.facts[mode_of_ply == mode]) for mode in range(mode_of_ply.max() + 1)])


def _schedule(trace: TernaryTrace, modes: Longs, following: Longs, entries: Longs) -> ModeSchedule:
    """The schedule for some modes. The arguments count modes and entries from 0, without the general ones."""
    in_modes = np.vstack([np.full_like(trace.facts[0], UNKNOWN), _facts_of_modes(trace, modes[entries])])
    return ModeSchedule(
        mode=np.append(0, modes + 1).astype(np.int32),
        following=np.append(0, following + 1).astype(np.int32),
        entry=(entries + 1).astype(np.int32),
        certain=pack_flags(trace.facts == TRUE),
        possible=pack_flags(trace.facts != FALSE),
        certain_in_mode=pack_flags(in_modes == TRUE),
        possible_in_mode=pack_flags(in_modes != FALSE),
    )
