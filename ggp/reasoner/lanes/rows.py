"""Tables with a vector in each row, and the ways between them and one game's bits.

In *rows*, a row is one fact or move in all the lanes. In *packed* form, a row is all the facts or moves of one game,
with number `n` in bit `n % 64` of word `n // 64`.
"""

import numpy as np

from ggp.reasoner.backends.vectors import WORDS, Vector, any_set, load, splat, store
from ggp.runtime.arrays import WordTable
from ggp.runtime.jit import helper, inlined


def new_rows(rows: int) -> WordTable:
    """A table of zeros, aligned so that no vector straddles two cache lines."""
    memory = np.zeros(rows * WORDS + 8, np.uint64)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + rows * WORDS].reshape(rows, WORDS)


def new_tile() -> WordTable:
    """Room for `pack_lanes` and `unpack_lanes`."""
    return new_rows(64)


@inlined
def clear(rows: WordTable, first: int, end: int) -> None:
    """Set these rows to zero."""
    for row in range(first, end):
        store(rows, row, splat(0))


@inlined
def merge(rows: WordTable, row: int, lanes: Vector) -> None:
    """Set these lanes of a row."""
    store(rows, row, load(rows, row) | lanes)


@helper
def _transpose(tile: WordTable) -> None:
    """Four squares of 64 by 64 bits, side by side. Swap the off-diagonal halves, then those of each quarter."""
    size, low_bits = 32, (1 << 32) - 1
    while size:
        for corner in range(0, 64, 2 * size):
            for row in range(corner, corner + size):
                upper, lower = load(tile, row), load(tile, row + size)
                differing = (upper >> splat(size) ^ lower) & splat(low_bits)
                store(tile, row, upper ^ differing << splat(size))
                store(tile, row + size, lower ^ differing)
        size >>= 1
        low_bits ^= low_bits << size


@helper
def pack_lanes(rows: WordTable, packed: WordTable, tile: WordTable) -> None:
    """Turn rows into packed form, for as many lanes as `packed` has rows."""
    for word in range(packed.shape[1]):
        any_bit = splat(0)
        for bit in range(64):
            store(tile, bit, load(rows, 64 * word + bit) if 64 * word + bit < len(rows) else splat(0))
            any_bit |= load(tile, bit)
        if any_set(any_bit):  # Most moves are legal in no lane.
            _transpose(tile)
        for lane in range(len(packed)):
            packed[lane, word] = tile[lane & 63, lane >> 6]


@helper
def unpack_lanes(packed: WordTable, rows: WordTable, tile: WordTable) -> None:
    """Turn packed form into rows. The remaining lanes are cleared."""
    for word in range(packed.shape[1]):
        clear(tile, 0, 64)
        for lane in range(len(packed)):
            tile[lane & 63, lane >> 6] = packed[lane, word]
        _transpose(tile)
        for row in range(64 * word, min(64 * word + 64, len(rows))):
            store(rows, row, load(tile, row & 63))
