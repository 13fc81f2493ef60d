"""A game's rules for many states at once, in terms of seats and actions. It needs numba."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ggp.core.batch import MAX_PLIES
from ggp.core.game import State, state_of
from ggp.environments import kernels
from ggp.environments.encoding import Bits, Encoding, circuit_of
from ggp.errors import IllegalMoveError
from ggp.gdl.stops import is_a_stop
from ggp.runtime.arrays import Flags, Ints, IntTable, LongTable, WordTable
from ggp.wording import printable


class Masks(NamedTuple):
    """What is legal in some states."""

    of_seats: Bits  # [row, seat, action]
    of_chance: Bits  # [row, move of chance]


class ArrayRules:
    """The circuit's steps in terms of seats and actions. It keeps no games, and serves one thread at a time."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.circuit = circuit_of(encoding.game)
        self.stepper = self.circuit.stepper()
        self.start = self.circuit.pack([self.circuit.initial])
        self.roles = np.array(self.circuit.traits.seats, np.int32)
        """The role of each seat."""
        self._chance = self.circuit.traits.chance_role
        self._stops = np.flatnonzero(list(map(is_a_stop, self.circuit.compiled.moves)))
        self._number_the_moves()

    def __reduce__(self) -> tuple[type["ArrayRules"], tuple[Encoding]]:
        return ArrayRules, (self.encoding,)

    def masks(self, states: WordTable) -> Masks:
        parents = self.stepper.with_legal_moves(states)
        of_seats = np.zeros((len(states), self._move_of.size), bool)
        of_chance = np.zeros((len(states), len(self._moves_of_chance)), bool)
        kernels.mark_legal(parents, self._columns, of_seats)
        if self._chance is not None:
            kernels.mark_legal(parents, self._chance_columns, of_chance)
        return Masks(of_seats.reshape(len(states), *self._move_of.shape), of_chance)

    def random_actions(self, masks: Masks, rng: np.random.Generator) -> IntTable:
        """A legal action for each row and seat, each as likely as the others."""
        return _drawn(masks.of_seats.reshape(-1, len(self.encoding.moves)), rng).reshape(-1, len(self.roles))

    def joint_moves(self, actions: LongTable, masks: Masks, luck: np.random.Generator) -> IntTable:
        """The circuit's moves `[row, role]` for the actions `[row, seat]`, with a random one for chance."""
        moves = np.empty((len(actions), len(self.circuit.roles)), np.int32)
        mask = masks.of_seats.reshape(len(actions), -1)
        fault = kernels.find_moves(actions, mask, self._move_of, self.roles, moves)
        if fault >= 0:
            row, seat = divmod(fault, len(self.roles))
            raise IllegalMoveError(self.refusal(row, seat, int(actions[row, seat])))
        if self._chance is not None:
            moves[:, self._chance] = self._moves_of_chance.start + _drawn(masks.of_chance, luck)
        return moves

    def restart_the_finished(self, states: WordTable, plies: Ints) -> tuple[Flags, Flags, IntTable]:
        """Count a step, and start anew where it was the last. Returns which ended, which are cut off, and the goals."""
        info = self.stepper.inspect(states)
        if len(self._stops):
            legal = self.stepper.legal_moves(states)
            rows, places = legal.of_role(0)
            plies[rows[np.isin(legal.moves[places], self._stops)]] = MAX_PLIES
        has_ended, is_cut = np.empty((2, len(states)), bool)
        goals = np.zeros((len(states), len(self.roles)), np.int32)
        kernels.finish_games(info, self.roles, self.start, plies, states, has_ended, is_cut, goals)
        return has_ended, is_cut, goals

    def state_in(self, states: WordTable, row: int) -> State:
        return state_of(self.encoding.game, self.circuit.unpack(states[[row]])[0])

    def refusal(self, row: int, seat: int, action: int) -> str:
        """What to say of an illegal action."""
        moves = self.encoding.moves
        role = printable(self.encoding.seats[seat])
        move = printable(moves[action]) if 0 <= action < len(moves) else f"beyond the {len(moves):,} that there are"
        return f"row {row}, seat {seat} ({role}): action {action}, {move}, is not legal"

    def _number_the_moves(self) -> None:
        """Make the tables between actions and the circuit's moves.

        The circuit numbers its moves role after role, and keeps the legal ones in slots that depend on its mode.
        """
        compiled = self.circuit.compiled
        width = len(self.encoding.moves)
        first = compiled.propnet.first_move.tolist()
        slots = compiled.tape.slots.move
        self._move_of = np.zeros((len(self.roles), width), np.int32)
        columns, chance_columns = np.full((2, len(compiled.moves)), -1, np.int32)
        for seat, role in enumerate(self.roles):
            own = np.arange(first[role], first[role + 1])
            actions = np.array([self.encoding.action_of(compiled.moves[move]) for move in own], np.int32)
            self._move_of[seat, actions] = own
            columns[own] = seat * width + actions
        self._moves_of_chance = range(0) if self._chance is None else range(*first[self._chance : self._chance + 2])
        chance_columns[self._moves_of_chance] = range(len(self._moves_of_chance))
        self._columns = columns.take(slots, mode="clip")
        self._chance_columns = chance_columns.take(slots, mode="clip")


def _drawn(mask: Bits, rng: np.random.Generator) -> NDArray[np.int32]:
    drawn = np.empty(len(mask), np.int32)
    kernels.draw(mask, rng.random(len(mask)), drawn)
    return drawn
