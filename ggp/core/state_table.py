"""A set of packed states. Whole rows are compared, so two states are never taken for one."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.jit import inlined, kernel
from ggp.runtime.words import hash_row

_FIRST_SLOTS = 1 << 12
_WORDS_AT_ONCE = 1 << 16  # A few milliseconds.
_SLOT_BYTES_PER_STATE = 16  # The slots are at least a quarter full.


class StateTable:
    """Numbers the states from 0, in the order in which they are first added."""

    def __init__(self, words: int, most_bytes: int) -> None:
        self.capacity = min(max(1, most_bytes // (8 * words + _SLOT_BYTES_PER_STATE)), 1 << 29)
        self.size = 0
        self.rows = np.empty((self.capacity, words), np.uint64)  # Memory is taken only as it is written.
        self._slots = np.zeros(_FIRST_SLOTS, np.int32)

    def fits(self, count: int) -> bool:
        return self.size + count <= self.capacity

    def clear(self) -> None:
        self.size = 0
        self._slots = np.zeros(_FIRST_SLOTS, np.int32)

    def make_room(self, count: int) -> Iterator[int]:
        """Grow the table for more states; exhaust this before `add`. That takes long, so it yields 0 now and then."""
        if 2 * (self.size + count) <= len(self._slots):
            return
        self._slots = np.empty(1 << (2 * (self.size + count)).bit_length(), np.int32)
        for first in range(0, len(self._slots), 32 * _WORDS_AT_ONCE):
            self._slots[first : first + 32 * _WORDS_AT_ONCE] = 0
            yield 0
        old = self.rows[: self.size]
        self.size = 0
        step = 1 + _WORDS_AT_ONCE // old.shape[1]
        for first in range(0, len(old), step):
            self.add(old[first : first + step])
            yield 0

    def add(self, rows: WordTable) -> Ints:
        """The number of each state. They must fit."""
        numbers = np.empty(len(rows), np.int32)
        self.size = _add(self.rows, self._slots, self.size, rows, numbers)
        return numbers


def first_sightings(numbers: Ints, size_before: int) -> NDArray[np.intp]:
    """Where, among the numbers that `add` gave, a state was new."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(np.maximum(numbers, size_before - 1)), prepend=size_before - 1))


@inlined
def _differ(stored: WordTable, number: int, rows: WordTable, row: int) -> bool:
    word = 0
    while word < rows.shape[1] and stored[number, word] == rows[row, word]:
        word += 1
    return bool(word < rows.shape[1])


@kernel
def _add(stored: WordTable, slots: Ints, size: int, rows: WordTable, numbers: Ints) -> int:
    """Number the rows, storing those that are new, and return the new size. A slot holds a number plus 1."""
    for row in range(len(rows)):
        slot = hash_row(rows, row) & len(slots) - 1
        while slots[slot] and _differ(stored, slots[slot] - 1, rows, row):
            slot = slot + 1 & len(slots) - 1
        if not slots[slot]:
            for word in range(rows.shape[1]):
                stored[size, word] = rows[row, word]
            size += 1
            slots[slot] = size
        numbers[row] = slots[slot] - 1
    return size
