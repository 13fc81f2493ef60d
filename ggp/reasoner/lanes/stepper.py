"""Many states at once, each with a joint move of its own: a whole frontier, or a bag of hypotheses.

States, and sets of moves, probes and percepts, are packed bits (see `rows`), with a row for each state. Equal states
have equal rows. The circuit lists what the bits stand for, and packs and unpacks states.
"""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.tape import GOAL_PHASE, LEGAL_PHASE, NEXT_PHASE, SEES_PHASE, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS
from ggp.reasoner.lanes.loaded_tape import LoadedTape
from ggp.reasoner.lanes.rows import clear, new_rows, new_tile, pack_lanes, unpack_lanes
from ggp.runtime.arrays import Bytes, Ints, IntTable, WordTable
from ggp.runtime.bits import words_for
from ggp.runtime.intrinsics import count_bits, lowest_bit
from ggp.runtime.jit import helper, inlined, kernel
from ggp.runtime.words import has_bit, set_bit, word_of


class Outlook(NamedTuple):
    terminal: Bytes  # [state]
    legal: WordTable  # [state, word]: the legal moves of all the roles, also where the state is terminal
    goals: IntTable  # [state, role]: the highest, or 0
    goal_counts: IntTable  # [state, role]: how many hold
    probes: WordTable  # [state, word]


class Stepper:
    """It belongs to one thread at a time. A pass over the circuit takes 256 states, and costs the same for one."""

    def __init__(self, loaded: LoadedTape) -> None:
        self._loaded, self._tape = loaded, loaded.tape
        self._room = new_rows(self._tape.places.end), new_tile()

    def inspect(self, states: WordTable) -> Outlook:
        places, count, roles = self._tape.places, len(states), self._tape.slots.first.shape[1] - 1
        outlook = Outlook(
            np.empty(count, np.uint8),
            _new_packed(count, places.does - places.legal),
            np.zeros((count, roles), np.int32),
            np.zeros((count, roles), np.int32),
            _new_packed(count, places.percepts - places.probes),
        )
        _inspect(self._tape, *self._room, self._checked(states), outlook)
        return outlook

    def advance(self, states: WordTable, moves: IntTable) -> WordTable:
        """`moves[state, role]` is a move's number. It must be legal."""
        return self.advance_and_see(states, moves, with_percepts=False)[0]

    def advance_and_see(
        self, states: WordTable, moves: IntTable, with_percepts: bool = True
    ) -> tuple[WordTable, WordTable]:
        """The next states, and what all the roles see on the way."""
        places, moves = self._tape.places, np.ascontiguousarray(moves, np.int32)
        assert (
            len(moves) == len(states) and 0 <= moves.min(initial=0) <= moves.max(initial=0) < places.does - places.legal
        )
        successors = np.empty(states.shape, np.uint64)
        percepts = np.empty((len(states), with_percepts * words_for(places.working - places.percepts)), np.uint64)
        _advance(self._tape, *self._room, self._checked(states), moves, successors, percepts)
        return successors, percepts

    def _checked(self, states: WordTable) -> WordTable:
        assert states.shape[1] == words_for(self._tape.places.terminal - self._tape.places.facts)
        return np.require(states, np.uint64, ["C", "W"])


def set_bits(packed: WordTable) -> tuple[Ints, Ints]:
    """The row and the number of each bit that is set, in order: of `Outlook.legal`, each state with each move."""
    packed, nothing = np.require(packed, np.uint64, ["C", "W"]), np.empty(0, np.int32)
    rows, numbers = np.empty((2, _list_bits(packed, nothing, nothing)), np.int32)
    _list_bits(packed, rows, numbers)
    return rows, numbers


def _new_packed(count: int, bits: int) -> WordTable:
    return np.empty((count, words_for(bits)), np.uint64)


@kernel
def _list_bits(packed: WordTable, rows: Ints, numbers: Ints) -> int:
    """Only counts them if there is no room."""
    count = 0
    for row in range(len(packed)):
        for word in range(packed.shape[1]):
            bits = word_of(packed, row, word)
            while bits and len(rows):
                rows[count], numbers[count] = row, 64 * word + lowest_bit(bits)
                count, bits = count + 1, bits & (bits - 1)
            count += count_bits(bits)
    return count


@helper
def read_goals(tape: Tape, registers: WordTable, goals: IntTable, counts: IntTable) -> None:
    """For as many lanes as `goals` has rows. They must be 0."""
    run_phase(tape.program, registers, 0, GOAL_PHASE)
    for goal in range(len(tape.goals)):
        for word in range(WORDS):
            bits = word_of(registers, tape.places.goals + goal, word)
            while bits and 64 * word + lowest_bit(bits) < len(goals):
                goals[64 * word + lowest_bit(bits), tape.goals[goal, 0]] = tape.goals[goal, 1]
                counts[64 * word + lowest_bit(bits), tape.goals[goal, 0]] += 1
                bits &= bits - 1


@inlined
def make_moves(tape: Tape, registers: WordTable, moves: IntTable) -> None:
    clear(registers, tape.places.does, tape.places.goals)
    for lane in range(len(moves)):
        for role in range(moves.shape[1]):
            set_bit(registers, tape.places.does + moves[lane, role], lane)


@kernel
def _inspect(tape: Tape, registers: WordTable, tile: WordTable, states: WordTable, outlook: Outlook) -> None:
    places = tape.places
    for first in range(0, len(states), LANES):
        end = min(first + LANES, len(states))
        unpack_lanes(states[first:end], registers[places.facts : places.terminal], tile)
        run_phase(tape.program, registers, 0, LEGAL_PHASE)
        for state in range(first, end):
            outlook.terminal[state] = has_bit(registers, places.terminal, state - first)
        pack_lanes(registers[places.legal : places.does], outlook.legal[first:end], tile)
        read_goals(tape, registers, outlook.goals[first:end], outlook.goal_counts[first:end])
        pack_lanes(registers[places.probes : places.percepts], outlook.probes[first:end], tile)


@kernel
def _advance(
    tape: Tape,
    registers: WordTable,
    tile: WordTable,
    states: WordTable,
    moves: IntTable,
    after: WordTable,
    seen: WordTable,
) -> None:
    places = tape.places
    for first in range(0, len(states), LANES):
        end = min(first + LANES, len(states))
        unpack_lanes(states[first:end], registers[places.facts : places.terminal], tile)
        make_moves(tape, registers, moves[first:end])
        if seen.shape[1]:
            run_phase(tape.program, registers, 0, SEES_PHASE)
            pack_lanes(registers[places.percepts : places.working], seen[first:end], tile)
        run_phase(tape.program, registers, 0, LEGAL_PHASE)
        run_phase(tape.program, registers, 0, NEXT_PHASE)
        pack_lanes(registers[places.facts : places.terminal], after[first:end], tile)
