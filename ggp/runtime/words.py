"""Reading and writing packed rows (see `bits`) from kernels."""

import numpy as np

from ggp.runtime.arrays import WordTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import inlined

_SALT = 0x2545F4914F6CDD1D


@inlined
def word_of(table: WordTable, row: int, word: int) -> int:
    """One word of a row. It is signed, since numba turns a mix of signed and unsigned numbers into floats."""
    return np.int64(table[index(row), index(word)]) | 0  # type: ignore[return-value]


@inlined
def has_bit(table: WordTable, row: int, bit: int) -> int:
    """One bit of a row, as 0 or 1."""
    return word_of(table, row, bit >> 6) >> (bit & 63) & 1


@inlined
def set_bit(table: WordTable, row: int, bit: int) -> None:
    """Set one bit of a row."""
    table[index(row), index(bit >> 6)] |= np.uint64(1 << (bit & 63))


@inlined
def mix(key: int, value: int) -> int:
    """A hash with one more value in it."""
    mixed = (np.uint64(key) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(mixed ^ mixed >> np.uint64(32))  # type: ignore[return-value]


@inlined
def hash_row(table: WordTable, row: int) -> int:
    """The hash of a packed state. It is a sum over the words, so that none has to wait for the one before."""
    total = 0
    for word in range(table.shape[1]):
        bits = word_of(table, row, word)
        if bits:
            total += mix((word + 1) * _SALT, bits)
    return total
