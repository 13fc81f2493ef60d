"""Instructions that numba does not offer to kernels: atomics, prefetching, counting bits, and plain indices."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_BYTE_POINTER = ir.IntType(8).as_pointer()
_INT = ir.IntType(32)


def broadcast(builder: Any, number: Any, count: int) -> Any:
    """The LLVM vector with so many copies of a number, for use in writing intrinsics."""
    first = builder.insert_element(ir.VectorType(number.type, count)(None), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, count)(None))


def _fetch_and_add(typing_context: Any, record: Any, field: Any, amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = record.typeof(field.literal_value)
        address = cgutils.get_record_member(
            builder, args[0], record.offset(field.literal_value), context.get_data_type(kind)
        )
        before = builder.atomic_rmw("add", address, context.cast(builder, args[2], types.int64, kind), "monotonic")
        return context.cast(builder, before, kind, types.int64)

    return types.int64(record, field, types.int64), emit


def _publish(typing_context: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.fence("release")

    return types.void(), emit


def _prefetch(typing_context: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        table = context.make_array(array)(context, builder, args[0])
        offset = builder.mul(args[1], builder.extract_value(table.strides, 0))
        address = builder.gep(builder.bitcast(table.data, _BYTE_POINTER), [offset])
        kind = ir.FunctionType(ir.VoidType(), [_BYTE_POINTER, _INT, _INT, _INT])
        for_reading = _INT(0)
        into_all_caches = _INT(3)
        data = _INT(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, into_all_caches, data])

    return types.void(array, types.int64), emit


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit


def _count_bits(typing_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), emit


def _index(typing_context: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return args[0]

    return types.uint32(types.uint32), emit


def _fill(typing_context: Any, array: Any, first: Any, count: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = builder.bitcast(context.make_array(array)(context, builder, args[0]).data, _INT.as_pointer())
        start = builder.gep(data, [args[1]])
        copies = broadcast(builder, args[3], 8)
        whole = builder.and_(args[2], args[2].type(-8))
        with cgutils.for_range_slice(builder, whole.type(0), whole, whole.type(8)) as (at, _):
            builder.store(copies, builder.bitcast(builder.gep(start, [at]), copies.type.as_pointer()), align=4)
        with cgutils.for_range_slice(builder, whole, args[2], whole.type(1)) as (at, _):
            builder.store(args[3], builder.gep(start, [at]))

    return types.void(array, types.int64, types.int64, types.int32), emit


if TYPE_CHECKING:

    def fill(array: Any, first: int, count: int, number: int) -> None:
        """Set a range of 32-bit numbers, counted through all rows. It is quick for long ranges and for short ones."""

    def index(number: int) -> int:
        """Mark a number as not negative, which spares numba's test for an index that counts from the end."""

    def fetch_and_add(record: Any, field: str, amount: int) -> int:
        """Add to a field in one step, which no other thread can split. Returns what it was."""

    def publish() -> None:
        """A release fence: a thread that sees a later write also sees all the earlier ones."""

    def prefetch(array: Any, row: int) -> None:
        """Start bringing a row into the cache. It need not exist."""

    def lowest_bit(word: int) -> int:
        """The place of the lowest bit that is set. There must be one."""

    def count_bits(word: int) -> int:
        """How many bits are set."""

else:
    fetch_and_add = intrinsic(prefer_literal=True)(_fetch_and_add)
    publish = intrinsic(_publish)
    prefetch = intrinsic(_prefetch)
    lowest_bit = intrinsic(_lowest_bit)
    count_bits = intrinsic(_count_bits)
    index = intrinsic(_index)
    fill = intrinsic(_fill)
