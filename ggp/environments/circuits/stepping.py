"""Many states of a game in GDL at once, as rows of bits on its circuit."""

from collections.abc import Callable, Sequence

import numpy as np

from ggp.core.engine import Facts
from ggp.core.stepper import StateInfo
from ggp.environments.backend import Bits, Masks, Stepping
from ggp.environments.kernels import drawn_from
from ggp.gdl.stops import is_a_stop
from ggp.reasoner.lanes.engine import Circuit
from ggp.reasoner.lanes.steps import Parents
from ggp.runtime.arrays import FlagTable, Ints, IntTable, Longs, WordTable
from ggp.runtime.bits import unpack_flags
from ggp.runtime.intrinsics import index, lowest_bit
from ggp.runtime.jit import kernel
from ggp.runtime.words import word_of


class CircuitStepping(Stepping):
    """The circuit's stepper, in terms of seats and actions."""

    def __init__(self, circuit: Circuit, moves: Sequence[str], shaped: Callable[[Bits], Bits]) -> None:
        """`moves` are those of the actions, and `shaped` makes observations of facts."""
        self._circuit = circuit
        self._stepper = circuit.stepper()
        self._shaped = shaped
        self.start = circuit.pack([circuit.initial])
        self._stops = np.flatnonzero(list(map(is_a_stop, circuit.compiled.moves)))
        self._number_the_moves({move: action for action, move in enumerate(moves)})

    def pack(self, states: Sequence[Facts]) -> WordTable:
        return self._circuit.pack(states)

    def facts_in(self, states: WordTable, row: int) -> Facts:
        return self._circuit.unpack(states[[row]])[0]

    def restart(self, states: WordTable, rows: Longs) -> None:
        _fill_rows(states, rows, self.start)

    def inspect(self, states: WordTable) -> StateInfo:
        return self._stepper.inspect(states)

    def stopped(self, states: WordTable) -> Longs:
        if not len(self._stops):
            return np.zeros(0, np.int64)
        legal = self._stepper.legal_moves(states)
        rows, places = legal.of_role(0)
        return rows[np.isin(legal.moves[places], self._stops)]

    def masks(self, states: WordTable) -> Masks:
        parents = self._stepper.with_legal_moves(states)
        of_seats = np.zeros((len(states), self.move_of.size), bool)
        of_chance = np.zeros((len(states), len(self._moves_of_chance)), bool)
        _mark_legal(parents, self._columns, of_seats)
        if self._moves_of_chance:
            _mark_legal(parents, self._chance_columns, of_chance)
        return Masks(of_seats.reshape(len(states), *self.move_of.shape), of_chance)

    def observe(self, states: WordTable) -> Bits:
        return self._shaped(unpack_flags(states, len(self._circuit.compiled.facts)))

    def moves_of_chance(self, masks: Masks, luck: np.random.Generator) -> Ints:
        return self._moves_of_chance.start + drawn_from(masks.of_chance, luck)

    def advance(self, states: WordTable, moves: IntTable) -> WordTable:
        return self._stepper.advance(states, moves)

    def advance_with_percepts(self, states: WordTable, moves: IntTable) -> tuple[WordTable, WordTable]:
        return self._stepper.advance_with_percepts(states, moves)

    def _number_the_moves(self, action_of: dict[str, int]) -> None:
        """Make the tables between actions and the circuit's moves.

        The circuit numbers its moves role after role, and keeps the legal ones in slots that depend on its mode.
        """
        compiled = self._circuit.compiled
        roles = self._circuit.traits.seats
        chance = self._circuit.traits.chance_role
        width = len(action_of)
        first = compiled.propnet.first_move.tolist()
        slots = compiled.tape.slots.move
        self.move_of = np.zeros((len(roles), width), np.int32)
        columns, chance_columns = np.full((2, len(compiled.moves)), -1, np.int32)
        for seat, role in enumerate(roles):
            own = np.arange(first[role], first[role + 1])
            actions = np.array([action_of[compiled.moves[move]] for move in own], np.int32)
            self.move_of[seat, actions] = own
            columns[own] = seat * width + actions
        self._moves_of_chance = range(0) if chance is None else range(*first[chance : chance + 2])
        chance_columns[self._moves_of_chance] = range(len(self._moves_of_chance))
        self._columns = columns.take(slots, mode="clip")
        self._chance_columns = chance_columns.take(slots, mode="clip")


@kernel
def _fill_rows(states: WordTable, rows: Longs, start: WordTable) -> None:
    """`states[rows] = start`, at which numpy is slow for such short rows."""
    for row in rows:
        for word in range(states.shape[1]):
            states[index(row), word] = start[0, word]


@kernel
def _mark_legal(parents: Parents, columns: IntTable, mask: FlagTable) -> None:
    """Set a flag for each legal move. `columns[mode, slot]` says which, or is negative for none."""
    for row in range(len(mask)):
        own = columns[index(parents.modes[row])]
        for word in range(parents.legal.shape[1]):
            bits = word_of(parents.legal, row, word)
            while bits:
                column = own[index(64 * word + lowest_bit(bits))]
                bits = bits & (bits - 1)
                if column >= 0:
                    mask[row, index(column)] = True
