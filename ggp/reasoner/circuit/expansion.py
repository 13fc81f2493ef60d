"""All the children of a state in one pass, a joint move in each lane. A state's key is its facts as packed bits."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple, cast

import numpy as np

from ggp.arrays import Bytes, ByteTable, Doubles, Ints, IntTable, WordTable
from ggp.jit import helper, inlined, kernel
from ggp.reasoner.circuit.readout import enter_next_state, read_goals
from ggp.reasoner.circuit.tape import (
    FIRST_FACT,
    LEGAL_PHASE,
    NEXT_PHASE,
    Tape,
    clear,
    move_register,
    new_rows,
    read,
    read_word,
    run_phase,
    set_lane,
)
from ggp.reasoner.circuit.vectors import BLOCK_LANES, any_set, splat, store
from ggp.reasoner.engine import Child, Expander, Facts


class _Parent(NamedTuple):
    key: Bytes
    legal: IntTable  # [role, :]: its legal moves
    legal_counts: Ints  # [role]


class _Brood(NamedTuple):
    """The fields of `Child`, with a row for each lane."""

    moves: IntTable
    keys: ByteTable
    terminal: Bytes
    goals: IntTable
    goal_counts: IntTable
    legal_counts: IntTable
    scores: Doubles


class LaneExpander(Expander):
    def __init__(self, tape: Tape, fact_numbers: Callable[[Facts], list[int]], weights: Doubles) -> None:
        roles, key_bytes = len(tape.first_move) - 1, len(tape.next) // 8 + 1
        self._tape = tape
        self._fact_numbers = fact_numbers
        self._weights = weights
        self._registers = new_rows(int(tape.registers[0]), BLOCK_LANES)
        self._parent = _Parent(
            np.zeros(key_bytes, np.uint8), np.zeros((roles, len(tape.legal)), np.int32), np.zeros(roles, np.int32)
        )
        moves, goals, goal_counts, legal_counts = np.zeros((4, BLOCK_LANES, roles), np.int32)
        keys, terminal = np.zeros((BLOCK_LANES, key_bytes), np.uint8), np.zeros(BLOCK_LANES, np.uint8)
        self._brood = _Brood(moves, keys, terminal, goals, goal_counts, legal_counts, np.zeros(BLOCK_LANES))
        self._columns = (moves, keys.view(f"V{key_bytes}")[:, 0], terminal.view(bool), *self._brood[3:])

    def key(self, state: Facts) -> Hashable:
        return sum(1 << fact for fact in self._fact_numbers(state)).to_bytes(len(self._parent.key), "little")

    def children(self, key: Hashable, lead: int) -> Iterator[Child]:
        first, count = 0, BLOCK_LANES
        while count == BLOCK_LANES:
            self._parent.key.data[:] = cast(bytes, key)
            count = _expand(self._tape, self._registers, self._weights, self._parent, lead, first, self._brood)
            yield from map(Child, *[column[:count].tolist() for column in self._columns])
            first += count


@inlined
def _holds(registers: WordTable, wire: int, lane: int) -> int:
    return read_word(registers, wire, lane >> 6) >> (lane & 63) & 1


@helper
def _list_legal_moves(tape: Tape, registers: WordTable, parent: _Parent) -> None:
    for fact in range(len(tape.next)):
        store(registers, FIRST_FACT + fact, 0, splat(-(np.int64(parent.key[fact >> 3]) >> (fact & 7) & 1)))  # type: ignore[arg-type]
    run_phase(tape, registers, LEGAL_PHASE)
    parent.legal_counts[:] = 0
    for role in range(len(parent.legal)):
        for move in range(tape.first_move[role], tape.first_move[role + 1]):
            if _holds(registers, tape.legal[move], 0):
                parent.legal[role, parent.legal_counts[role]] = move
                parent.legal_counts[role] += 1


@helper
def _joint_move(parent: _Parent, lead: int, number: int, moves: Ints) -> bool:
    """Read the number as one digit for each role, with the lead's highest. False if there are not that many."""
    for role in range(len(moves) - 1, -1, -1):
        if parent.legal_counts[role] == 0:
            return False
        if role != lead:
            moves[role] = parent.legal[role, number % parent.legal_counts[role]]
            number //= parent.legal_counts[role]
    if number >= parent.legal_counts[lead]:
        return False
    moves[lead] = parent.legal[lead, number]
    return True


@helper
def _read_states(tape: Tape, registers: WordTable, brood: _Brood, count: int) -> None:
    run_phase(tape, registers, LEGAL_PHASE)
    brood.keys[:count] = 0
    brood.legal_counts[:count] = 0
    for lane in range(count):
        brood.terminal[lane] = _holds(registers, tape.terminal[0], lane)
    for fact in range(len(tape.next)):
        for lane in range(count if any_set(read(registers, 2 * (FIRST_FACT + fact), 0)) else 0):
            brood.keys[lane, fact >> 3] |= _holds(registers, 2 * (FIRST_FACT + fact), lane) << (fact & 7)
    for role in range(len(tape.first_move) - 1):
        for move in range(tape.first_move[role], tape.first_move[role + 1]):
            for lane in range(count if any_set(read(registers, tape.legal[move], 0)) else 0):
                brood.legal_counts[lane, role] += _holds(registers, tape.legal[move], lane)


@helper
def _add_up_probes(tape: Tape, registers: WordTable, weights: Doubles, brood: _Brood, count: int) -> None:
    brood.scores[:count] = 0
    for probe in range(len(tape.probes)):
        for lane in range(count):
            brood.scores[lane] += weights[probe] * _holds(registers, tape.probes[probe], lane)


@kernel
def _expand(
    tape: Tape, registers: WordTable, weights: Doubles, parent: _Parent, lead: int, first: int, brood: _Brood
) -> int:
    """Make the children from number `first` on, as many as there are lanes. Returns how many that was."""
    _list_legal_moves(tape, registers, parent)
    clear(registers, move_register(tape, 0), move_register(tape, len(tape.legal)))
    count = 0
    while count < BLOCK_LANES and _joint_move(parent, lead, first + count, brood.moves[count]):
        for move in brood.moves[count]:
            set_lane(registers, move_register(tape, move), count)
        count += 1
    run_phase(tape, registers, NEXT_PHASE)
    enter_next_state(tape, registers, 0, splat(-1))
    _read_states(tape, registers, brood, count)
    read_goals(tape, registers, brood.goals, brood.goal_counts, count)
    _add_up_probes(tape, registers, weights, brood, count)
    return count
