"""Reading and writing packed rows (see `bits`) from kernels."""

import numpy as np

from ggp.runtime.arrays import WordTable
from ggp.runtime.jit import inlined


@inlined
def word_of(table: WordTable, row: int, word: int) -> int:
    """One word of a row. It is signed, since numba turns a mix of signed and unsigned numbers into floats."""
    return np.int64(table[row, word]) | 0  # type: ignore[return-value]


@inlined
def has_bit(table: WordTable, row: int, bit: int) -> int:
    """One bit of a row, as 0 or 1."""
    return word_of(table, row, bit >> 6) >> (bit & 63) & 1


@inlined
def set_bit(table: WordTable, row: int, bit: int) -> None:
    """Set one bit of a row."""
    table[row, bit >> 6] |= np.uint64(1 << (bit & 63))
