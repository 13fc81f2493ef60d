"""A vector of 32 floats for kernels, with `+ - * /` on each of them. Such a *bundle* is one row of a table.

LLVM lowers it to what the processor has: two AVX-512 registers, four of AVX2, or eight of NEON. No
operation is fused or reordered, so the results are the same on all of them, and so is seeded training.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ggp.runtime.arrays import BUNDLE, FloatTable
from ggp.runtime.intrinsics import broadcast

_FLOAT = ir.FloatType()
_FLOATS = ir.VectorType(_FLOAT, BUNDLE)
_PLACE = ir.IntType(32)


class Bundle(Protocol):
    """32 floats."""

    def __add__(self, other: "Bundle") -> "Bundle": ...
    def __sub__(self, other: "Bundle") -> "Bundle": ...
    def __mul__(self, other: "Bundle") -> "Bundle": ...
    def __truediv__(self, other: "Bundle") -> "Bundle": ...


class _BundleType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Bundle")


@register_model(_BundleType)
class _BundleModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_bundle = _BundleType()
Bundle.numba_type = _bundle  # type: ignore[attr-defined]


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(table.data, [builder.mul(args[1], args[1].type(BUNDLE))]), _FLOATS.as_pointer())


def _load(typing_context: Any, table: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _bundle(table, types.int64), emit


def _store(typing_context: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(table, types.int64, _bundle), emit


def _splat(typing_context: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return broadcast(builder, args[0], BUNDLE)

    return _bundle(types.float32), emit


def _where_below(typing_context: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", args[0], args[1]), args[2], args[3])

    return _bundle(_bundle, _bundle, _bundle, _bundle), emit


def _square_root(typing_context: Any, bundle: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{BUNDLE}f32"), args)

    return _bundle(_bundle), emit


def _maximum(typing_context: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS, _FLOATS])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.maxnum.v{BUNDLE}f32")
        return builder.call(function, args, fastmath=("nnan", "nsz"))

    return _bundle(_bundle, _bundle), emit


def _total(typing_context: Any, bundle: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        while (half := sums.type.count // 2) > 0:
            halves = (ir.VectorType(_PLACE, half)(list(range(first, first + half))) for first in (0, half))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, places) for places in halves))
        return builder.extract_element(sums, _PLACE(0))

    return types.float32(_bundle), emit


if TYPE_CHECKING:

    def load(table: FloatTable, row: int) -> Bundle: ...
    def store(table: FloatTable, row: int, value: Bundle) -> None: ...
    def splat(number: float) -> Bundle: ...
    def maximum(one: Bundle, other: Bundle) -> Bundle: ...
    def square_root(bundle: Bundle) -> Bundle: ...
    def total(bundle: Bundle) -> float: ...

    def where_below(one: Bundle, other: Bundle, then: Bundle, otherwise: Bundle) -> Bundle:
        """The floats of `then` where `one` is less than `other`, and elsewhere those of `otherwise`."""

else:
    load = intrinsic(_load)
    store = intrinsic(_store)
    splat = intrinsic(_splat)
    maximum = intrinsic(_maximum)
    square_root = intrinsic(_square_root)
    total = intrinsic(_total)
    where_below = intrinsic(_where_below)


def _define_operator(instruction: str, *functions: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)

    def result_type(left: Any, right: Any) -> Any:
        return _bundle if left == right == _bundle else None

    for function in functions:
        type_callable(function)(lambda context: result_type)
        lower_builtin(function, _BundleType, _BundleType)(emit)


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub)
_define_operator("fmul", operator.mul)
_define_operator("fdiv", operator.truediv)
