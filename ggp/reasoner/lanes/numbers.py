"""A whole number for each lane, in an ordinary array, and masks of lanes that choose among those numbers."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ggp.reasoner.backends.tape import Tape
from ggp.reasoner.backends.vectors import WORDS, Vector, any_set, load, store
from ggp.runtime.arrays import IntCube, Ints, WordTable
from ggp.runtime.intrinsics import broadcast
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import word_of

GOAL, GOAL_COUNT = range(2)
"""The rows that a role has in some scores: its highest goal or 0, and how many of its goals hold."""

_INT = ir.IntType(32)
_NUMBERS = ir.VectorType(ir.IntType(32), 64)
_FLAGS = ir.VectorType(ir.IntType(1), 64)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _NUMBERS.as_pointer()), [args[1]])


def _copies(builder: Any, number: Any) -> Any:
    return broadcast(builder, builder.trunc(number, _INT), _NUMBERS.count)


def _update(typing_context: Any, numbers: Any, word: Any, bits: Any, kept: Any, added: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args)
        old = builder.load(address, align=4)
        new = builder.add(builder.and_(old, _copies(builder, args[3])), _copies(builder, args[4]))
        builder.store(builder.select(builder.bitcast(args[2], _FLAGS), new, old), address, align=4)

    return types.void(numbers, *[types.int64] * 4), emit


def _at_most(typing_context: Any, numbers: Any, word: Any, limit: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        own = builder.load(_address(context, builder, signature, args), align=4)
        return builder.bitcast(builder.icmp_signed("<=", own, _copies(builder, args[2])), ir.IntType(64))

    return types.int64(numbers, types.int64, types.int64), emit


if TYPE_CHECKING:

    def update(numbers: Ints, word: int, bits: int, kept: int, added: int) -> None:
        """In the 64 lanes of a word, each number that has its bit set becomes `(number & kept) + added`."""

    def at_most(numbers: Ints, word: int, limit: int) -> int:
        """The bits of a word for the lanes whose numbers are no higher."""

else:
    update = intrinsic(_update)
    at_most = intrinsic(_at_most)


@inlined
def set_where(numbers: Ints, masks: WordTable, mask: int, number: int) -> None:
    """Set the numbers of the lanes of a mask."""
    for word in range(WORDS):
        update(numbers, word, word_of(masks, mask, word), 0, number)


@inlined
def add_where(numbers: Ints, masks: WordTable, mask: int, amount: int) -> None:
    """Add to the numbers of the lanes of a mask."""
    for word in range(WORDS):
        update(numbers, word, word_of(masks, mask, word), -1, amount)


@inlined
def zero(numbers: Ints) -> None:
    """Set the numbers of all the lanes to 0."""
    for word in range(WORDS):
        update(numbers, word, -1, 0, 0)


@helper
def read_goals(tape: Tape, registers: WordTable, lanes: Vector, scores: IntCube) -> None:
    """Fill in `scores[role, GOAL or GOAL_COUNT, lane]` for these lanes. The goals of the others are cleared."""
    for role in range(len(scores)):
        zero(scores[role, GOAL])
        zero(scores[role, GOAL_COUNT])
    for goal in range(len(tape.goals)):
        role = tape.goals[goal, 0]
        row = tape.places.goals + goal
        store(registers, row, load(registers, row) & lanes)
        if any_set(load(registers, row)):
            set_where(scores[role, GOAL], registers, row, tape.goals[goal, 1])
            add_where(scores[role, GOAL_COUNT], registers, row, 1)
