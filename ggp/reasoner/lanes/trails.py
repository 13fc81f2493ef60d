"""The moves that playouts have made. They are kept for all lanes at once, and read out only where they are wanted."""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import MAX_PLIES, Batch
from ggp.reasoner.backends.tape import GROUP, Slots, does_of
from ggp.reasoner.backends.vectors import WORDS, load
from ggp.reasoner.lanes.numbers import number_in, write_number
from ggp.reasoner.lanes.rows import clear, transpose
from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import helper, inlined
from ggp.runtime.memory import paged_zeros

_PLACE_DIGITS = 4
# A playout may have to wait for its score while another plays from start to end.
_PLIES_KEPT = 1 << (2 * MAX_PLIES).bit_length()


class History(NamedTuple):
    """The latest plies, in a ring. A move's number has its place in the lowest digits, and its group above."""

    numbers: WordTable  # For each ply and role, the transposed digits of the lanes' moves.
    modes: Ints  # [ply]
    digits: int


def new_history(slots: Slots, *, is_used: bool) -> History:
    """A history for a tape's moves."""
    highest = int(slots.groups.max()) << _PLACE_DIGITS | GROUP
    digits = 1 << (highest.bit_length() - 1).bit_length()
    plies = _PLIES_KEPT if is_used else 0
    numbers = paged_zeros((plies * slots.groups.shape[1] * digits, WORDS), np.uint64)
    return History(numbers, np.zeros(plies, np.int32), digits)


@inlined
def _rows_of(history: History, slots: Slots, ply: int, role: int) -> int:
    return int(((ply & _PLIES_KEPT - 1) * slots.groups.shape[1] + role) * history.digits)


@helper
def note_moves(history: History, slots: Slots, mode: int, does: WordTable, ply: int) -> None:
    """Keep the moves that the lanes make at a ply."""
    history.modes[ply & _PLIES_KEPT - 1] = mode
    for role in range(slots.groups.shape[1]):
        first, end = does_of(slots, mode, role)
        groups = slots.groups[mode, role]
        digits = history.numbers[_rows_of(history, slots, ply, role) :][: history.digits]
        clear(digits, 0, len(digits))
        for row in range(end - first):
            write_number(digits, load(does, first + row), row << _PLACE_DIGITS if row < groups else row - groups)
        transpose(digits)


@inlined
def _is_wanted(batch: Batch, playout: int) -> bool:
    if not len(batch.to_beat):
        return True
    goal = batch.goals[playout, 0]
    return bool(goal > batch.to_beat[0] or (goal == batch.to_beat[0] and batch.plies[playout] < batch.to_beat[1]))


@helper
def write_trails(history: History, slots: Slots, ended: Ints, playouts: Ints, began: Ints, batch: Batch) -> None:
    """Write the trails of the listed lanes, once the batch has their goals and lengths."""
    for lane in ended:
        playout = index(playouts[index(lane)])
        for step in range(min(batch.plies[playout], len(batch.made)) if _is_wanted(batch, playout) else 0):
            ply = began[index(lane)] + step
            mode = index(history.modes[index(ply & _PLIES_KEPT - 1)])
            for role in range(slots.groups.shape[1]):
                number = number_in(history.numbers[_rows_of(history, slots, ply, role) :], history.digits, lane)
                slot = slots.first[mode, role] + GROUP * (number >> _PLACE_DIGITS) + (number & GROUP)
                batch.made[step, role, playout] = slots.move[mode, index(slot)]
