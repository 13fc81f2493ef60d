"""Sets of numbers as *packed* rows of words: number `n` is bit `n % 64` of word `n // 64`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import Longs, WordTable


def pack_numbers(rows: Iterable[Sequence[int]], bits: int) -> WordTable:
    """A row for each list of the numbers whose bits are set."""
    size = 8 * words_for(bits)
    content = bytearray().join(sum(1 << number for number in row).to_bytes(size, "little") for row in rows)
    return np.frombuffer(content, np.uint64).reshape(-1, size // 8)


def pack_flags(flags: NDArray[Any]) -> WordTable:
    """A row for each row of flags."""
    padded = np.zeros((len(flags), 64 * words_for(flags.shape[1])), bool)
    padded[:, : flags.shape[1]] = flags
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


def unpack_flags(packed: WordTable, bits: int | None = None) -> NDArray[np.bool_]:
    """The first `bits` of each row as flags, or all of them."""
    return np.unpackbits(np.ascontiguousarray(packed).view(np.uint8), axis=-1, count=bits, bitorder="little").view(bool)


def set_bits(packed: WordTable) -> tuple[Longs, Longs]:
    """The row and the number of each bit that is set, in order."""
    octets = np.ascontiguousarray(packed).view(np.uint8).ravel()
    used = np.flatnonzero(octets != 0)  # Most are empty, and need no unpacking.
    places = np.flatnonzero(np.unpackbits(octets[used], bitorder="little").view(bool))
    return np.divmod(8 * used[places >> 3] + (places & 7), 64 * packed.shape[1])


def words_for(bits: int) -> int:
    """The length of a row with room for this many bits."""
    return bits // 64 + 1
