"""Single steps in the lanes: the kernels that inspect, advance and expand packed states, 256 in each pass."""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.tape import LEGAL_PHASE, NEXT_PHASE, SEES_PHASE, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS, splat, store
from ggp.reasoner.lanes.rows import clear, new_rows, new_tile, pack_lanes, unpack_lanes
from ggp.reasoner.lanes.state import read_goals
from ggp.reasoner.stepper import StateInfo
from ggp.runtime.arrays import Ints, IntTable, Longs, WordTable
from ggp.runtime.bits import words_for
from ggp.runtime.intrinsics import count_bits, lowest_bit
from ggp.runtime.jit import helper, inlined, kernel
from ggp.runtime.words import has_bit, set_bit, word_of

# The entries of `Parents.cursor`: the parent to go on with, and how many of its children have been made.
_PARENT, _CHILD = range(2)


class StepContext(NamedTuple):
    """All that one thread steps with."""

    tape: Tape
    registers: WordTable
    tile: WordTable
    in_use: WordTable  # One row: the lanes that hold a state.
    lane_numbers: Ints  # 0, 1, 2...
    legal: WordTable  # [lane, word]: packed
    listed: IntTable  # [role, :]: how many moves it has in one parent, and then those moves


class Parents(NamedTuple):
    """States that are being expanded."""

    states: WordTable
    legal: WordTable  # [parent, word]: packed
    cursor: Longs


def new_step_context(tape: Tape) -> StepContext:
    """Room to run a tape in."""
    roles, moves = tape.slots.first.shape[1] - 1, tape.slots.move.shape[1]
    legal, listed = np.zeros((LANES, words_for(moves)), np.uint64), np.zeros((roles, 1 + moves), np.int32)
    lane_numbers = np.arange(LANES, dtype=np.int32)
    return StepContext(tape, new_rows(tape.places.end), new_tile(), new_rows(1), lane_numbers, legal, listed)


@inlined
def _load(context: StepContext, states: WordTable) -> None:
    """A single state goes into every lane, which needs no transposing."""
    facts = context.registers[context.tape.places.facts : context.tape.places.terminal]
    if len(states) > 1:
        unpack_lanes(states, facts, context.tile)
    for fact in range(len(facts) if len(states) == 1 else 0):
        store(facts, fact, splat(-has_bit(states, 0, fact)))


@helper
def _pack_legal_moves(context: StepContext, legal: WordTable) -> None:
    """Of the states in the lanes. A terminal state has none."""
    places = context.tape.places
    run_phase(context.tape.program, context.registers, 0, LEGAL_PHASE)
    pack_lanes(context.registers[places.legal : places.does], legal, context.tile)
    for lane in range(len(legal)):
        for word in range(legal.shape[1] if has_bit(context.registers, places.terminal, lane) else 0):
            legal[lane, word] = 0


@inlined
def _moves_in_word(legal: WordTable, row: int, word: int, first: int, end: int) -> int:
    """The bits of a word that stand for the moves from `first` up to `end`."""
    own = -1 << (first & 63) if word == first >> 6 else -1
    own &= ~(-1 << (end & 63)) if word == end >> 6 else -1
    return word_of(legal, row, word) & own


@inlined
def _count_moves(legal: WordTable, first_move: Ints, counts: IntTable) -> None:
    for role in range(counts.shape[1]):
        first, end = first_move[role], first_move[role + 1]
        for lane in range(len(counts)):
            count = 0
            for word in range(first >> 6, (end >> 6) + 1):
                count += count_bits(_moves_in_word(legal, lane, word, first, end))
            counts[lane, role] = count


@helper
def _describe_lanes(context: StepContext, info: StateInfo, first: int, end: int) -> None:
    """Fill in these rows of `info`, from the states in the lanes."""
    tape, registers = context.tape, context.registers
    goals, goal_counts = info.goals[first:end], info.goal_counts[first:end]
    _pack_legal_moves(context, context.legal[: end - first])
    _count_moves(context.legal, tape.slots.first[0], info.legal_counts[first:end])
    for word in range(WORDS):
        context.in_use[0, word] = 0
    for lane in range(end - first):
        info.is_terminal[first + lane] = has_bit(registers, tape.places.terminal, lane)
        set_bit(context.in_use, 0, lane)
    goals[:], goal_counts[:] = 0, 0
    read_goals(tape, registers, context.in_use, 0, context.lane_numbers, goals, goal_counts)
    pack_lanes(registers[tape.places.probes : tape.places.percepts], info.probes[first:end], context.tile)


@helper
def _set_moves(context: StepContext, moves: IntTable) -> None:
    registers, places = context.registers, context.tape.places
    clear(registers, places.does, places.goals)
    for lane in range(len(moves)):
        for role in range(moves.shape[1]):
            set_bit(registers, places.does + moves[lane, role], lane)


@helper
def _advance_lanes(context: StepContext, after: WordTable) -> None:
    """The phase for legal moves must have been the last to run. The lanes are left with the next states."""
    run_phase(context.tape.program, context.registers, 0, NEXT_PHASE)
    pack_lanes(context.registers[context.tape.places.facts : context.tape.places.terminal], after, context.tile)


@kernel
def inspect(context: StepContext, states: WordTable, info: StateInfo) -> None:
    """Fill in what holds in each state."""
    for first in range(0, len(states), LANES):
        _load(context, states[first : first + LANES])
        _describe_lanes(context, info, first, min(first + LANES, len(states)))


@helper
def _find_legal_moves(context: StepContext, states: WordTable, legal: WordTable) -> None:
    for first in range(0, len(states), LANES):
        _load(context, states[first : first + LANES])
        _pack_legal_moves(context, legal[first : first + LANES])


@kernel
def find_legal_moves(context: StepContext, states: WordTable, legal: WordTable) -> None:
    """Fill in the legal moves of each state, as packed bits."""
    _find_legal_moves(context, states, legal)


@kernel
def advance(context: StepContext, states: WordTable, moves: IntTable, after: WordTable, seen: WordTable) -> None:
    """Fill in the next states, and the percepts as packed bits."""
    program, registers, places = context.tape.program, context.registers, context.tape.places
    for first in range(0, len(states), LANES):
        end = first + LANES
        _load(context, states[first:end])
        _set_moves(context, moves[first:end])
        if seen.size:
            run_phase(program, registers, 0, SEES_PHASE)
            pack_lanes(registers[places.percepts : places.working], seen[first:end], context.tile)
        run_phase(program, registers, 0, LEGAL_PHASE)
        _advance_lanes(context, after[first:end])


@inlined
def _list_moves(legal: WordTable, parent: int, first_move: Ints, listed: IntTable) -> None:
    for role in range(len(listed)):
        first, end, count = first_move[role], first_move[role + 1], 0
        for word in range(first >> 6, (end >> 6) + 1):
            bits = _moves_in_word(legal, parent, word, first, end)
            while bits:
                count += 1
                listed[role, count], bits = 64 * word + lowest_bit(bits), bits & (bits - 1)
        listed[role, 0] = count


@inlined
def _joint_move(listed: IntTable, lead: int, number: int, moves: Ints) -> bool:
    """Read the number as one digit for each role, with the lead's highest. False if there are not that many."""
    for role in range(len(moves) - 1, -1, -1):
        if listed[role, 0] == 0:
            return False
        if role != lead:
            moves[role] = listed[role, 1 + number % listed[role, 0]]
            number //= listed[role, 0]
    if number >= listed[lead, 0]:
        return False
    moves[lead] = listed[lead, 1 + number]
    return True


@inlined
def _next_joint_moves(context: StepContext, parents: Parents, lead: int, origins: Ints, moves: IntTable) -> int:
    """List as many as fit, each with its parent. Returns how many that was."""
    cursor, count = parents.cursor, 0
    while cursor[_PARENT] < len(parents.states):
        _list_moves(parents.legal, cursor[_PARENT], context.tape.slots.first[0], context.listed)
        while _joint_move(context.listed, lead, cursor[_CHILD], moves[count]):
            origins[count], count = cursor[_PARENT], count + 1
            cursor[_CHILD] += 1
            if count == len(moves):
                return count
        cursor[_PARENT], cursor[_CHILD] = cursor[_PARENT] + 1, 0
    return count


@kernel
def expand(
    context: StepContext, parents: Parents, lead: int, origins: Ints, moves: IntTable, after: WordTable, info: StateInfo
) -> int:
    """Make the next children of the parents, as many as fit. Returns how many that was."""
    if is_new := parents.cursor[_PARENT] == parents.cursor[_CHILD] == 0:
        _find_legal_moves(context, parents.states, parents.legal)
    count = _next_joint_moves(context, parents, lead, origins, moves)
    for child in range(count):
        for word in range(after.shape[1]):
            after[child, word] = parents.states[origins[child], word]
    for first in range(0, count, LANES):
        end = min(first + LANES, count)
        _set_moves(context, moves[first:end])
        if first or not is_new or len(parents.states) > 1:  # Or the lanes still hold the only parent.
            _load(context, after[first:end])
            run_phase(context.tape.program, context.registers, 0, LEGAL_PHASE)
        _advance_lanes(context, after[first:end])
        _describe_lanes(context, info, first, end)
    return count
