"""A 512-bit vector type for kernels, with `& | ^ ~ + << >>` on each of its eight words.

LLVM lowers it to what the processor has: one AVX-512 instruction, two of AVX2, or four of SSE2 or NEON.
Vectors are kept in tables of words with one in each row. Each bit of a row belongs to another game: a *lane*.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ggp.runtime.arrays import WordTable
from ggp.runtime.intrinsics import broadcast

WORDS = 8
LANES = 64 * WORDS
ROW_BYTES = 8 * WORDS

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WORDS)


class Vector(Protocol):
    """512 bits, one for each lane."""

    def __and__(self, other: "Vector") -> "Vector": ...
    def __or__(self, other: "Vector") -> "Vector": ...
    def __xor__(self, other: "Vector") -> "Vector": ...
    def __add__(self, other: "Vector") -> "Vector": ...
    def __lshift__(self, other: "Vector") -> "Vector": ...
    def __rshift__(self, other: "Vector") -> "Vector": ...
    def __invert__(self) -> "Vector": ...


def new_rows(rows: int) -> WordTable:
    """A table of zeros, aligned so that no vector straddles two cache lines."""
    memory = np.zeros(rows * WORDS + 8, np.uint64)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + rows * WORDS].reshape(rows, WORDS)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_vector = _VectorType()
Vector.numba_type = _vector  # type: ignore[attr-defined]


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(table.data, [builder.mul(args[1], _WORD(WORDS))]), _VECTOR.as_pointer())


def _load(typing_context: Any, table: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _vector(table, types.int64), emit


def _store(typing_context: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(table, types.int64, _vector), emit


def _splat(typing_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return broadcast(builder, args[0], WORDS)

    return _vector(types.int64), emit


def _any_set(typing_context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = ir.IntType(LANES)
        return builder.icmp_unsigned("!=", builder.bitcast(args[0], whole), whole(0))

    return types.boolean(_vector), emit


if TYPE_CHECKING:

    def load(table: WordTable, row: int) -> Vector: ...
    def store(table: WordTable, row: int, value: Vector) -> None: ...
    def splat(word: int) -> Vector: ...
    def any_set(vector: Vector) -> bool: ...

else:
    load = intrinsic(_load)
    store = intrinsic(_store)
    splat = intrinsic(_splat)
    any_set = intrinsic(_any_set)


def _define_operator(instruction: str, arity: int, *functions: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)

    def result_type(left: Any, right: Any = _vector) -> Any:
        return _vector if left == right == _vector else None

    for function in functions:
        type_callable(function)(lambda context: result_type)
        lower_builtin(function, *[_VectorType] * arity)(emit)


_define_operator("not_", 1, operator.invert)
_define_operator("and_", 2, operator.and_, operator.iand)
_define_operator("or_", 2, operator.or_, operator.ior)
_define_operator("xor", 2, operator.xor, operator.ixor)
_define_operator("add", 2, operator.add)
_define_operator("shl", 2, operator.lshift)
_define_operator("lshr", 2, operator.rshift)
