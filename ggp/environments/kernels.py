"""The loops over all the rows of a `VectorEnv`, between the steps of its games."""

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.stepper import StateInfo
from ggp.runtime.arrays import Doubles, Flags, FlagTable, Ints, IntTable, LongTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import kernel


def drawn_from(mask: FlagTable, rng: np.random.Generator) -> Ints:
    """One of the flags that are set in each row, each as likely as the others."""
    drawn = np.empty(len(mask), np.int32)
    _draw(mask, rng.random(len(mask)), drawn)
    return drawn


@kernel
def _draw(mask: FlagTable, lots: Doubles, drawn: Ints) -> None:
    """One of the flags that are set in each row, by a lot from 0 to 1."""
    for row in range(len(mask)):
        count = 0
        passed = 0
        column = 0
        for flag in range(mask.shape[1]):
            count += mask[row, flag]
        rank = int(lots[row] * count)
        for flag in range(mask.shape[1]):
            passed += mask[row, flag]
            column += passed <= rank
        drawn[row] = column


@kernel
def find_moves(actions: LongTable, mask: FlagTable, move_of: IntTable, roles: Ints, moves: IntTable) -> int:
    """Fill in each seat's move. Returns `row * seats + seat` for the first action that is not legal, or -1."""
    seats, width = move_of.shape
    for row in range(len(actions)):
        for seat in range(seats):
            action = actions[row, seat]
            if not 0 <= action < width or not mask[row, index(seat * width + action)]:
                return int(row * seats + seat)
            moves[row, index(roles[seat])] = move_of[seat, index(action)]
    return -1


@kernel
def finish_games(info: StateInfo, roles: Ints, plies: Ints, has_ended: Flags, is_cut: Flags, goals: IntTable) -> None:
    """Count a step, find the games that have ended or are cut off, and score the first. `goals` must be 0 before."""
    for row in range(len(plies)):
        plies[row] += 1
        has_ended[row] = False
        for role in range(info.legal_counts.shape[1]):
            has_ended[row] |= info.legal_counts[row, role] == 0
        is_cut[row] = plies[row] >= MAX_PLIES and not has_ended[row]
        if has_ended[row]:
            for seat in range(len(roles)):
                goals[row, seat] = info.goals[row, index(roles[seat])]
        if has_ended[row] or is_cut[row]:
            plies[row] = 0
