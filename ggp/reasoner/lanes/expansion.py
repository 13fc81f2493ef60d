"""All the children of a state in one pass, a joint move in each lane. A state's key is its facts as packed bits."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from ggp.reasoner.backends.tape import LEGAL_PHASE, NEXT_PHASE, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, any_set, load, splat, store
from ggp.reasoner.engine import Child, Expander, Facts
from ggp.reasoner.lanes.loaded_tape import LoadedTape
from ggp.reasoner.lanes.rows import new_rows, new_tile, pack_lanes
from ggp.reasoner.lanes.stepper import make_moves, read_goals
from ggp.runtime.arrays import Bytes, Doubles, Ints, IntTable, WordTable
from ggp.runtime.bits import words_for
from ggp.runtime.jit import helper, inlined, kernel
from ggp.runtime.words import has_bit


class _Parent(NamedTuple):
    state: WordTable  # One, packed.
    legal: IntTable  # [role, :]: its legal moves
    legal_counts: Ints  # [role]


class _Brood(NamedTuple):
    """The fields of `Child`, with a row for each lane."""

    moves: IntTable
    keys: WordTable
    terminal: Bytes
    goals: IntTable
    goal_counts: IntTable
    legal_counts: IntTable
    scores: Doubles


class LaneExpander(Expander):
    def __init__(self, loaded: LoadedTape, pack: Callable[[Sequence[Facts]], WordTable], weights: Doubles) -> None:
        tape = loaded.tape
        roles, words = tape.slots.first.shape[1] - 1, words_for(tape.places.terminal - tape.places.facts)
        self._loaded = loaded
        self._pack = pack
        self._weights = weights
        self._room = new_rows(tape.places.end), new_tile()
        self._parent = _Parent(
            np.zeros((1, words), np.uint64),
            np.zeros((roles, tape.slots.move.shape[1]), np.int32),
            np.zeros(roles, np.int32),
        )
        self._parent_key = self._parent.state.data.cast("B")
        moves, goals, goal_counts, legal_counts = np.zeros((4, LANES, roles), np.int32)
        keys, terminal = np.zeros((LANES, words), np.uint64), np.zeros(LANES, np.uint8)
        self._brood = _Brood(moves, keys, terminal, goals, goal_counts, legal_counts, np.zeros(LANES))
        self._columns = (moves, keys.view(f"V{8 * words}")[:, 0], terminal.view(bool), *self._brood[3:])

    def key(self, state: Facts) -> Hashable:
        return self._pack([state]).tobytes()

    def children(self, key: Hashable, lead: int) -> Iterator[Child]:
        first, count = 0, LANES
        while count == LANES:
            self._parent_key[:] = cast(bytes, key)
            count = _expand(self._loaded.tape, *self._room, self._weights, self._parent, lead, first, self._brood)
            yield from map(Child, *[column[:count].tolist() for column in self._columns])
            first += count


@inlined
def _list_legal_moves(tape: Tape, registers: WordTable, parent: _Parent) -> None:
    facts = registers[tape.places.facts : tape.places.terminal]
    for fact in range(len(facts)):
        store(facts, fact, splat(-has_bit(parent.state, 0, fact)))
    run_phase(tape.program, registers, 0, LEGAL_PHASE)
    parent.legal_counts[:] = 0
    for role in range(len(parent.legal)):
        for move in range(tape.slots.first[0, role], tape.slots.first[0, role + 1]):
            if has_bit(registers, tape.places.legal + move, 0):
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


@inlined
def _count_legal_moves(tape: Tape, registers: WordTable, brood: _Brood, count: int) -> None:
    run_phase(tape.program, registers, 0, LEGAL_PHASE)
    for lane in range(count):
        brood.terminal[lane] = has_bit(registers, tape.places.terminal, lane)
    for role in range(brood.legal_counts.shape[1]):
        for move in range(tape.slots.first[0, role], tape.slots.first[0, role + 1]):
            for lane in range(count if any_set(load(registers, tape.places.legal + move)) else 0):
                brood.legal_counts[lane, role] += has_bit(registers, tape.places.legal + move, lane)


@inlined
def _add_up_probes(probes: WordTable, weights: Doubles, scores: Doubles) -> None:
    scores[:] = 0
    for probe in range(len(weights)):
        for lane in range(len(scores)):
            scores[lane] += weights[probe] * has_bit(probes, probe, lane)


@kernel
def _expand(
    tape: Tape,
    registers: WordTable,
    tile: WordTable,
    weights: Doubles,
    parent: _Parent,
    lead: int,
    first: int,
    brood: _Brood,
) -> int:
    """Make the children from number `first` on, as many as there are lanes. Returns how many that was."""
    _list_legal_moves(tape, registers, parent)
    count = 0
    while count < LANES and _joint_move(parent, lead, first + count, brood.moves[count]):
        count += 1
    make_moves(tape, registers, brood.moves[:count])
    run_phase(tape.program, registers, 0, NEXT_PHASE)
    pack_lanes(registers[tape.places.facts : tape.places.terminal], brood.keys[:count], tile)
    for results in (brood.legal_counts, brood.goals, brood.goal_counts):
        results[:count] = 0
    _count_legal_moves(tape, registers, brood, count)
    read_goals(tape, registers, brood.goals[:count], brood.goal_counts[:count])
    _add_up_probes(registers[tape.places.probes :], weights, brood.scores[:count])
    return count
