"""Single steps in the lanes: the kernels that inspect, advance and expand packed states, 512 in each pass.

Each pass runs the first mode that is right for all of its states, or else the whole circuit.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.stepper import StateInfo
from ggp.reasoner.backends.tape import ADVANCE_PHASE, INSPECT_PHASE, LEGAL_PHASE, SEES_PHASE, Tape, does_of, run_phase
from ggp.reasoner.backends.vectors import LANES, load, new_rows, splat, store
from ggp.reasoner.compiler.modes import ModeSchedule
from ggp.reasoner.lanes.goals import expect_the_usual, read_goals
from ggp.reasoner.lanes.numbers import digits_for, lanes_at_most, number_in
from ggp.reasoner.lanes.random_moves import count_moves, new_move_counts
from ggp.reasoner.lanes.rows import clear, new_tile, pack_lanes, repeat_in_lanes, transpose, unpack_lanes
from ggp.runtime.arrays import Ints, IntTable, Longs, WordTable
from ggp.runtime.intrinsics import count_bits, index, lowest_bit
from ggp.runtime.jit import frequent_kernel, helper, inlined
from ggp.runtime.words import has_bit, hash_row, set_bit, word_of

# The entries of `Parents.cursor`: the parent to go on with, and how many of its children have been made.
_PARENT, _CHILD = range(2)
_FACTS_FOR_A_TRANSPOSE = 200


class Guards(NamedTuple):
    """The facts that a state must have to fit a mode, and those that it may have."""

    certain: WordTable  # [mode]: packed
    possible: WordTable


class StepContext(NamedTuple):
    """All that one thread steps with."""

    tape: Tape
    guards: Guards
    registers: WordTable
    tile: WordTable  # From here on, room to work in.
    groups: WordTable
    every_lane: Ints  # [lane]: its own number
    listed: IntTable  # [role]: how many moves it has in one parent, and then those moves


class Parents(NamedTuple):
    """States whose moves are wanted."""

    states: WordTable
    legal: WordTable  # [parent, word]: packed slots
    modes: Ints  # [parent]: the one whose slots those are
    cursor: Longs


def new_step_context(tape: Tape, schedule: ModeSchedule) -> StepContext:
    """Room to run a tape in."""
    roles = tape.slots.first.shape[1] - 1
    moves = tape.slots.move.shape[1]
    return StepContext(
        tape=tape,
        guards=Guards(schedule.certain_in_mode, schedule.possible_in_mode),
        registers=new_rows(tape.places.end),
        tile=new_tile(),
        groups=new_move_counts(moves).counts,
        every_lane=np.arange(LANES, dtype=np.int32),
        listed=np.zeros((roles, 1 + moves), np.int32),
    )


@helper
def _common_mode(guards: Guards, states: WordTable) -> int:
    """The first mode that all these states fit, or else mode 0."""
    for mode in range(1, len(guards.certain)):
        misfits = np.uint64(0)
        for state in range(len(states)):
            for word in range(states.shape[1]):
                misfits |= guards.certain[mode, word] & ~states[state, word]
                misfits |= states[state, word] & ~guards.possible[mode, word]
            if misfits:
                break
        if not misfits:
            return mode
    return 0


@frequent_kernel
def find_modes(guards: Guards, states: WordTable, modes: Ints) -> None:
    """Fill in the first mode that each state fits."""
    for state in range(len(states)):
        modes[state] = _common_mode(guards, states[state : state + 1])


@frequent_kernel
def hash_states(states: WordTable, hashes: Longs) -> None:
    """Fill in a hash of each state."""
    for state in range(len(states)):
        hashes[state] = hash_row(states, state)


@inlined
def _load(context: StepContext, states: WordTable) -> int:
    """Put states into the lanes, and return their mode. A single one goes into every lane, without transposing."""
    facts = context.registers[context.tape.places.facts : context.tape.places.terminal]
    if len(states) > 1:
        unpack_lanes(states, facts, context.tile)
    elif len(states) == 1:
        for fact in range(len(facts)):
            store(facts, fact, splat(-has_bit(states, 0, fact)))
    return _common_mode(context.guards, states)


@inlined
def _load_parents(context: StepContext, states: WordTable, origins: Ints, room: WordTable) -> int:
    """Put each child's parent into its lane, and return their mode. A few sparse parents need no transposing."""
    parents = states[origins[0] : origins[-1] + 1]
    true_facts = 0
    facts = context.registers[context.tape.places.facts : context.tape.places.terminal]
    for word in range(states.shape[1]):
        true_facts += count_bits(word_of(parents, 0, word))
    if len(parents) * true_facts < states.shape[1] * (_FACTS_FOR_A_TRANSPOSE + len(origins)):
        repeat_in_lanes(states, origins, facts, context.tile)
    else:
        for child in range(len(origins)):
            for word in range(states.shape[1]):
                room[child, word] = states[index(origins[child]), word]
        unpack_lanes(room, facts, context.tile)
    return _common_mode(context.guards, parents)


@inlined
def _count_legal_moves(context: StepContext, mode: int, counts: IntTable) -> None:
    tape = context.tape
    legal = context.registers[tape.places.legal :]
    goes_on = ~load(context.registers, tape.places.terminal)
    for role in range(counts.shape[1]):
        own = legal[tape.slots.first[mode, role] : tape.slots.first[mode, role + 1]]
        bits = count_moves(own, context.groups, context.tile)
        total = context.tile[: digits_for((1 << bits) - 1)]
        for bit in range(len(total)):
            store(total, bit, load(total, bit) & goes_on if bit < bits else splat(0))
        transpose(total)
        for lane in range(len(counts)):
            counts[lane, role] = number_in(total, len(total), lane)


@helper
def _inspect_lanes(context: StepContext, mode: int, info: StateInfo, first: int, end: int) -> None:
    """Fill in these rows of `info`, from the states in the lanes."""
    tape = context.tape
    registers = context.registers
    run_phase(tape.program, registers, mode, INSPECT_PHASE, end - first)
    for lane in range(end - first):
        info.is_terminal[index(first + lane)] = has_bit(registers, tape.places.terminal, lane)
    _count_legal_moves(context, mode, info.legal_counts[first:end])
    goals = info.goals[first:end]
    counts = info.goal_counts[first:end]
    in_use = lanes_at_most(context.every_lane, end - first - 1, context.tile, 0)
    expect_the_usual(goals, counts)
    read_goals(tape, registers, in_use, context.every_lane, goals, counts, context.tile)
    pack_lanes(registers[tape.places.probes : tape.places.percepts], info.probes[first:end], context.tile)


@inlined
def _set_moves(context: StepContext, mode: int, moves: IntTable) -> None:
    slots = context.tape.slots
    does = context.registers[context.tape.places.does :]
    for role in range(moves.shape[1]):
        first, end = does_of(slots, mode, role)
        clear(does, first, end)
        for lane in range(len(moves)):
            set_bit(does, slots.parts[index(mode), index(moves[lane, role]), 0], lane)
            set_bit(does, slots.parts[index(mode), index(moves[lane, role]), 1], lane)


@helper
def _advance_lanes(context: StepContext, mode: int, moves: IntTable, after: WordTable, seen: WordTable) -> None:
    """Make a joint move in each lane, which is left with its next state. Only mode 0 has percepts."""
    program = context.tape.program
    registers = context.registers
    places = context.tape.places
    _set_moves(context, mode, moves)
    if seen.size:
        run_phase(program, registers, mode, SEES_PHASE, len(moves))
        pack_lanes(registers[places.percepts : places.working], seen, context.tile)
    run_phase(program, registers, mode, ADVANCE_PHASE, len(moves))
    pack_lanes(registers[places.facts : places.terminal], after, context.tile)


@frequent_kernel
def inspect(context: StepContext, states: WordTable, info: StateInfo) -> None:
    """Fill in what holds in each state."""
    for first in range(0, len(states), LANES):
        end = min(first + LANES, len(states))
        _inspect_lanes(context, _load(context, states[first:end]), info, first, end)


@frequent_kernel
def find_legal_moves(context: StepContext, parents: Parents) -> None:
    """Fill in the legal moves of each state. A terminal state has none."""
    tape = context.tape
    registers = context.registers
    for first in range(0, len(parents.states), LANES):
        legal = parents.legal[first : first + LANES]
        mode = _load(context, parents.states[first : first + LANES])
        run_phase(tape.program, registers, mode, LEGAL_PHASE, len(legal))
        slots = registers[tape.places.legal : tape.places.legal + tape.slots.first[mode, -1]]
        for slot in range(len(slots)):
            store(slots, slot, load(slots, slot) & ~load(registers, tape.places.terminal))
        pack_lanes(slots, legal, context.tile)
        for parent in range(first, first + len(legal)):
            parents.modes[parent] = mode


@frequent_kernel
def advance(context: StepContext, states: WordTable, moves: IntTable, after: WordTable, seen: WordTable) -> None:
    """Fill in the next states, and the percepts as packed bits."""
    for first in range(0, len(states), LANES):
        own = slice(first, first + LANES)
        mode = _load(context, states[own])
        _advance_lanes(context, 0 if seen.size else mode, moves[own], after[own], seen[own])


@inlined
def _list_moves(tape: Tape, parents: Parents, parent: int, listed: IntTable) -> None:
    mode = parents.modes[parent]
    role = 0
    for own in range(len(listed)):
        listed[own, 0] = 0
    for word in range((tape.slots.first[mode, -1] + 63) // 64):
        bits = word_of(parents.legal, parent, word)
        while bits:
            slot = 64 * word + lowest_bit(bits)
            bits = bits & (bits - 1)
            while slot >= tape.slots.first[mode, role + 1]:
                role += 1
            listed[role, 0] += 1
            listed[role, listed[role, 0]] = tape.slots.move[mode, slot]


@inlined
def _joint_move(listed: IntTable, lead: int, number: int, moves: Ints) -> bool:
    """Fill in the joint move with a number, which has a digit for each role. Returns False if there are too few.

    The lead's digit is the highest.
    """
    for role in range(len(moves) - 1, -1, -1):
        count = listed[index(role), 0]
        if count == 0:
            return False
        if role != lead:
            # Dividing is slow, and where roles take turns it is never needed.
            if number < count:
                digit = number
                number = 0
            elif count == 1:
                digit = 0
            else:
                number, digit = divmod(number, count)
            moves[index(role)] = listed[index(role), index(1 + digit)]
    if number >= listed[index(lead), 0]:
        return False
    moves[index(lead)] = listed[index(lead), index(1 + number)]
    return True


@inlined
def _next_joint_moves(context: StepContext, parents: Parents, lead: int, origins: Ints, moves: IntTable) -> int:
    """List as many joint moves as fit, each with its parent, and return how many that was."""
    parent = parents.cursor[_PARENT]
    child = parents.cursor[_CHILD]
    count = 0
    while parent < len(parents.states) and count < len(moves):
        _list_moves(context.tape, parents, parent, context.listed)
        while count < len(moves) and _joint_move(context.listed, lead, child, moves[count]):
            origins[count] = parent
            count = count + 1
            child = child + 1
        if count < len(moves):
            parent = parent + 1
            child = 0
    parents.cursor[_PARENT] = parent
    parents.cursor[_CHILD] = child
    return count


@frequent_kernel
def expand(
    context: StepContext, parents: Parents, lead: int, origins: Ints, moves: IntTable, after: WordTable, info: StateInfo
) -> int:
    """Make the next children of the parents, as many as fit. Returns how many that was."""
    count = _next_joint_moves(context, parents, lead, origins, moves)
    for first in range(0, count, LANES):
        own = slice(first, min(first + LANES, count))
        mode = _load_parents(context, parents.states, origins[own], after[own])
        _advance_lanes(context, mode, moves[own], after[own], after[:0])
        _inspect_lanes(context, _common_mode(context.guards, after[own]), info, own.start, own.stop)
    return count
