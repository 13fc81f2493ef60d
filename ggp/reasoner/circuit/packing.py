"""Packed bits (see `rows`) for code that is no kernel."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ggp.arrays import WordTable
from ggp.reasoner.circuit.rows import words_for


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
