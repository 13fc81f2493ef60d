"""64-bit ARM, whose systems all pass arguments alike. A row is four vectors.

`x0` points to the part of the first row that is being worked on. `x2` and `x1` are where those parts start and end.
"""

import struct

import numpy as np

from ggp.reasoner.backends.backend import IN_MEMORY, STORE, Backend
from ggp.reasoner.backends.tables import COPY, NOT, TRUE, B, C
from ggp.reasoner.backends.vectors import ROW_BYTES
from ggp.runtime.arrays import ByteTable, IntTable

_VECTOR_BYTES = 16
_FREE_REGISTERS = np.array([*range(8), *range(16, 32)])  # The others belong to the caller.
_OR = 0x4EA01C00
_OPERATIONS = {
    COPY: _OR,
    NOT: 0x6E205800,
    B & C: 0x4E201C00,
    B & ~C: 0x4E601C00,
    B | C: _OR,
    B | TRUE ^ C: 0x4EE01C00,
    B ^ C: 0x6E201C00,
}
_STORE_NEAR = 0x3D800000
_STORE_AT_W9 = 0x3CA95800
_AS_A_LOAD = 1 << 22
_NEAR_VECTORS = 1 << 12
_SET_W9 = 0x52800009
_SET_TOP_OF_W9 = 0x72A00009
_X2_IS_X0 = 0xAA0003E2
_ADD_X0_TO_X1 = 0x8B000021
_RETURN = 0xD65F03C0
_X0_IS_X2 = 0xAA0203E0
_ADD_16_TO_X0 = 0x91004000
_COMPARE_X0_WITH_X1 = 0xEB01001F
_BRANCH_IF_BELOW = 0x54000003


class Neon(Backend):
    """The back end for ARM. An instruction is one word, and an offset that does not fit takes one or two more."""

    name = "neon"
    operands = 2
    registers = len(_FREE_REGISTERS)
    gates_in_a_loop = 512
    tables = frozenset(_OPERATIONS)
    computes_from_memory = False

    def encode(self, instructions: IntTable) -> tuple[ByteTable, ByteTable]:
        table = instructions[:, 0]
        c = instructions[:, 3].astype(np.int64)
        in_memory = c >= IN_MEMORY
        offset = (c - IN_MEMORY) * (ROW_BYTES // _VECTOR_BYTES)
        a, b, c = _FREE_REGISTERS[np.stack([instructions[:, 1], instructions[:, 2], np.where(in_memory, 0, c)])]
        sources = np.select([table == NOT, table == COPY], [c << 5, c << 16 | c << 5], c << 16 | b << 5)
        logic = np.select([table == own for own in _OPERATIONS], list(map(np.int64, _OPERATIONS.values()))) | sources
        is_far = offset >= _NEAR_VECTORS
        access = np.where(is_far, _STORE_AT_W9, _STORE_NEAR | offset << 10) | np.where(table == STORE, 0, _AS_A_LOAD)
        words = [
            _SET_W9 | (offset & 0xFFFF) << 5,
            _SET_TOP_OF_W9 | offset >> 16 << 5,
            np.where(in_memory, access, logic) | a,
        ]
        counts = np.column_stack([is_far, offset > 0xFFFF, np.ones_like(is_far)])
        return np.column_stack(words).astype("<u4").view(np.uint8), counts.repeat(4, axis=1).view(np.uint8)

    def loop(self, body: bytes) -> bytes:
        turn = body + _words(_ADD_16_TO_X0, _COMPARE_X0_WITH_X1)
        return _words(_X0_IS_X2) + turn + _words(_BRANCH_IF_BELOW | (-len(turn) // 4 & 0x7FFFF) << 5)

    def function(self, loops: bytes) -> bytes:
        return _words(_X2_IS_X0, _ADD_X0_TO_X1) + loops + _words(_RETURN)


def _words(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)
