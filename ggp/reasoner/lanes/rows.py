"""Tables with a vector in each row, and the ways between them and one game's bits.

In *rows*, a row is one fact or move in all the lanes. In *packed* form, a row is all the facts or moves of one game,
with number `n` in bit `n % 64` of word `n // 64`.
"""

from ggp.reasoner.backends.vectors import Vector, any_set, load, new_rows, splat, store
from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.intrinsics import index, lowest_bit
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import set_bit, word_of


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
def transpose(tile: WordTable) -> None:
    """Transpose the squares of bits in a tile, whose rows are a power of two up to 64.

    It swaps the off-diagonal halves of each square, then the quarters, and so on.
    """
    size = 32
    low_bits = (1 << 32) - 1
    while size:
        for corner in range(0, len(tile) - size, 2 * size):
            for row in range(corner, corner + size):
                upper = load(tile, row)
                lower = load(tile, row + size)
                differing = (upper >> splat(size) ^ lower) & splat(low_bits)
                store(tile, row, upper ^ differing << splat(size))
                store(tile, row + size, lower ^ differing)
        size >>= 1
        low_bits ^= low_bits << size


@helper
def turn_word(rows: WordTable, word: int, tile: WordTable) -> bool:
    """Put one word of each lane's packed form into `tile[lane % 64, lane // 64]`. False if all of those are 0."""
    any_bit = splat(0)
    for bit in range(64):
        store(tile, bit, load(rows, 64 * word + bit) if 64 * word + bit < len(rows) else splat(0))
        any_bit |= load(tile, bit)
    if any_set(any_bit):  # Most moves are legal in no lane.
        transpose(tile)
    return any_set(any_bit)


@helper
def pack_lanes(rows: WordTable, packed: WordTable, tile: WordTable) -> None:
    """Turn rows into packed form, for as many lanes as `packed` has rows."""
    packed[:] = 0
    for word in range(packed.shape[1]):
        if not turn_word(rows, word, tile):
            continue
        for part in range((len(packed) + 63) // 64):
            for lane in range(min(64, len(packed) - 64 * part)):
                packed[index(64 * part + lane), word] = tile[lane, part]


@helper
def unpack_lanes(packed: WordTable, rows: WordTable, tile: WordTable) -> None:
    """Turn packed form into rows. The remaining lanes are cleared."""
    for word in range(packed.shape[1]):
        clear(tile, 0, 64)
        for part in range((len(packed) + 63) // 64):
            for lane in range(min(64, len(packed) - 64 * part)):
                tile[lane, part] = packed[index(64 * part + lane), word]
        transpose(tile)
        for row in range(64 * word, min(64 * word + 64, len(rows))):
            store(rows, row, load(tile, row & 63))


@helper
def repeat_in_lanes(packed: WordTable, origins: Ints, rows: WordTable, tile: WordTable) -> None:
    """Fill each lane from the packed row of its origin. This beats `unpack_lanes` if long runs share an origin."""
    clear(rows, 0, len(rows))
    clear(tile, 0, 1)
    for lane in range(len(origins)):
        set_bit(tile, 0, lane)
        if lane + 1 == len(origins) or origins[lane + 1] != origins[lane]:
            lanes = load(tile, 0)
            clear(tile, 0, 1)
            for word in range(packed.shape[1]):
                bits = word_of(packed, origins[lane], word)
                while bits:
                    merge(rows, 64 * word + lowest_bit(bits), lanes)
                    bits &= bits - 1
