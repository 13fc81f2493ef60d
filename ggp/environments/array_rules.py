"""A game's rules for many states at once, in terms of seats and actions. It needs numba."""

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.game import State, state_of, traits_of
from ggp.environments import kernels
from ggp.environments.backend import Masks, Rows
from ggp.environments.encoding import Encoding, numbering_of
from ggp.errors import IllegalMoveError
from ggp.runtime.arrays import Flags, Ints, IntTable, LongTable
from ggp.wording import printable


class ArrayRules:
    """What all kinds of game share on top of their `stepping`. It keeps no games, and serves one thread at a time."""

    def __init__(self, encoding: Encoding) -> None:
        traits = traits_of(encoding.game)
        self.encoding = encoding
        self.stepping = numbering_of(encoding).stepping()
        self.roles = np.array(traits.seats, np.int32)
        """The role of each seat."""
        self._chance = traits.chance_role

    def __reduce__(self) -> tuple[type["ArrayRules"], tuple[Encoding]]:
        return ArrayRules, (self.encoding,)

    def random_actions(self, masks: Masks, rng: np.random.Generator) -> IntTable:
        """A legal action for each row and seat, each as likely as the others."""
        choices = masks.of_seats.reshape(-1, len(self.encoding.moves))
        return kernels.drawn_from(choices, rng).reshape(-1, len(self.roles))

    def joint_moves(self, actions: LongTable, masks: Masks, luck: np.random.Generator) -> IntTable:
        """The engine's moves `[row, role]` for the actions `[row, seat]`, with a random one for chance."""
        moves = np.empty((len(actions), len(self.encoding.game.roles)), np.int32)
        mask = masks.of_seats.reshape(len(actions), -1)
        fault = kernels.find_moves(actions, mask, self.stepping.move_of, self.roles, moves)
        if fault >= 0:
            row, seat = divmod(fault, len(self.roles))
            raise IllegalMoveError(self.refusal(row, seat, int(actions[row, seat])))
        if self._chance is not None:
            moves[:, self._chance] = self.stepping.moves_of_chance(masks, luck)
        return moves

    def restart_the_finished(self, states: Rows, plies: Ints) -> tuple[Flags, Flags, IntTable]:
        """Count a step, and start anew where it was the last. Returns which ended, which are cut off, and the goals."""
        plies[self.stepping.stopped(states)] = MAX_PLIES
        has_ended, is_cut = np.empty((2, len(states)), bool)
        goals = np.zeros((len(states), len(self.roles)), np.int32)
        kernels.finish_games(self.stepping.inspect(states), self.roles, plies, has_ended, is_cut, goals)
        self.stepping.restart(states, (has_ended | is_cut).nonzero()[0])
        return has_ended, is_cut, goals

    def state_in(self, states: Rows, row: int) -> State:
        return state_of(self.encoding.game, self.stepping.facts_in(states, row))

    def refusal(self, row: int, seat: int, action: int) -> str:
        """What to say of an illegal action."""
        moves = self.encoding.moves
        role = printable(self.encoding.seats[seat])
        move = printable(moves[action]) if 0 <= action < len(moves) else f"beyond the {len(moves):,} that there are"
        return f"row {row}, seat {seat} ({role}): action {action}, {move}, is not legal"
