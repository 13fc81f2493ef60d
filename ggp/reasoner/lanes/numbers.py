"""A whole number for each lane.

Numbers are worked out *bit-sliced*, with a row for each binary digit. Transposing those rows brings each lane's digits
together, and `number_in` then reads them.
"""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ggp.reasoner.backends.vectors import WORDS, Vector, load, store
from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.intrinsics import broadcast, lowest_bit
from ggp.runtime.jit import inlined
from ggp.runtime.words import word_of

_INT = ir.IntType(32)
_NUMBERS = ir.VectorType(_INT, 64)


def _at_most(typing_context: Any, numbers: Any, word: Any, limit: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        own = builder.load(builder.gep(builder.bitcast(data, _NUMBERS.as_pointer()), [args[1]]), align=4)
        limits = broadcast(builder, builder.trunc(args[2], _INT), _NUMBERS.count)
        return builder.bitcast(builder.icmp_signed("<=", own, limits), ir.IntType(64))

    return types.int64(numbers, types.int64, types.int64), emit


if TYPE_CHECKING:

    def at_most(numbers: Ints, word: int, limit: int) -> int:
        """The bits of a word for the lanes whose numbers, in an ordinary array, are no higher than a limit."""

else:
    at_most = intrinsic(_at_most)


@inlined
def lanes_at_most(numbers: Ints, limit: int, masks: WordTable, room: int) -> Vector:
    """The lanes whose numbers are no higher than a limit. They are put together in the mask `room`."""
    for word in range(WORDS):
        masks[room, word] = at_most(numbers, word, limit)
    return load(masks, room)


@inlined
def digits_for(highest: int) -> int:
    """How many rows to transpose for numbers up to this one: a power of two."""
    digits = 1
    while highest >> digits:
        digits *= 2
    return digits


@inlined
def write_number(digits: WordTable, lanes: Vector, number: int) -> None:
    """Give some lanes a bit-sliced number. They must have had 0."""
    while number:
        digit = lowest_bit(number)
        store(digits, digit, load(digits, digit) | lanes)
        number &= number - 1


@inlined
def number_in(transposed: WordTable, digits: int, lane: int) -> int:
    """A lane's number, once the rows of its so many digits have been transposed."""
    return word_of(transposed, lane & digits - 1, lane >> 6) >> (lane & 64 - digits) & (2 << digits - 1) - 1
