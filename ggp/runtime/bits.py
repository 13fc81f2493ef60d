"""Sets of numbers as *packed* rows of words: number `n` is bit `n % 64` of word `n // 64`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import WordTable


def pack_numbers(rows: Iterable[Sequence[int]], bits: int) -> WordTable:
    """A row for each list of the numbers whose bits are set."""
    size = 8 * words_for(bits)
    content = bytearray().join(sum(1 << number for number in row).to_bytes(size, "little") for row in rows)
    return np.frombuffer(content, np.uint64).reshape(-1, size // 8)


def pack_flags(flags: NDArray[Any]) -> WordTable:
    padded = np.zeros((len(flags), 64 * words_for(flags.shape[1])), bool)
    padded[:, : flags.shape[1]] = flags
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


def unpack_flags(packed: WordTable, bits: int) -> NDArray[np.bool_]:
    """The last axis goes from words to bits."""
    return np.unpackbits(np.ascontiguousarray(packed).view(np.uint8), axis=-1, count=bits, bitorder="little").view(bool)


def words_for(bits: int) -> int:
    return bits // 64 + 1
