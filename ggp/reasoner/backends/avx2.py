"""The few x86-64 instructions that a tape needs, as bytes.

An *operand* is one of the processor's 16 vector registers (a *ymm*), or `in_memory(register)` for a register of the
tape. The address of the tape's registers is in `rdi`.
"""

from typing import NamedTuple

from ggp.runtime.arrays import Bytes, Longs
from ggp.runtime.jit import helper, inlined

AND, AND_NOT, OR, XOR, EQUAL, LOAD, STORE = 0xDB, 0xDF, 0xEB, 0xEF, 0x76, 0x6F, 0x7F
"""`AND_NOT` negates its first operand. `LOAD` and `STORE` have none, and take 0 for it."""
RETURN = 0xC3
LONGEST_INSTRUCTION = 8

_YMMS = 16
_VECTOR_BYTES = 32
_SHORT_PREFIX, _LONG_PREFIX, _INTEGERS_256 = 0xC5, 0xC4, 0b101
_FROM_RDI, _FROM_YMM = 0b10_000_111, 0b11_000_000


class Code(NamedTuple):
    """A buffer for machine code, and how much of it is written."""

    text: Bytes
    size: Longs  # [0]


@inlined
def in_memory(register: int) -> int:
    """The operand that stands for a register of the tape."""
    return _YMMS + register


@inlined
def put(code: Code, byte: int) -> None:
    """Append a byte."""
    code.text[code.size[0]] = byte & 0xFF
    code.size[0] += 1


@helper
def instruct(code: Code, operation: int, ymm: int, first: int, second: int) -> None:
    """Append `ymm = first OPERATION second`. Only the second operand may be in memory."""
    # The prefix holds the first operand, and the top bits of the other two, all inverted.
    if 8 <= second < _YMMS:
        put(code, _LONG_PREFIX)
        put(code, (~ymm & 8) << 4 | 0b0100_0001)
        put(code, (~first & 15) << 3 | _INTEGERS_256)
    else:
        put(code, _SHORT_PREFIX)
        put(code, (~ymm & 8) << 4 | (~first & 15) << 3 | _INTEGERS_256)
    put(code, operation)
    if second < _YMMS:
        put(code, _FROM_YMM | (ymm & 7) << 3 | second & 7)
    else:
        put(code, _FROM_RDI | (ymm & 7) << 3)
        for shift in range(0, 32, 8):
            put(code, (second - _YMMS) * _VECTOR_BYTES >> shift)
