"""Plain memory, for kernels: copying bytes, and calling a kernel that is already compiled by its address."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def address_of_kernel(kernel: Callable[..., Any]) -> int:
    """Where a `kernel`'s machine code is in this process, for `call_at`."""
    dispatcher: Any = kernel
    compiled = dispatcher.overloads[dispatcher.signatures[0]]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _address_of(typing_context: Any, memory: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_struct = isinstance(memory, types.Record)
        pointer = args[0] if is_struct else context.make_array(memory)(context, builder, args[0]).data
        return builder.ptrtoint(pointer, ir.IntType(64))

    return types.int64(memory), emit


def _copy_bytes(typing_context: Any, target: Any, source: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target, source = (builder.inttoptr(address, cgutils.voidptr_t) for address in args[:2])
        cgutils.raw_memcpy(builder, target, source, args[2], 1)

    return types.void(types.int64, types.int64, types.int64), emit


def _call_at(typing_context: Any, address: Any, struct: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = context.call_conv.get_function_type(types.none, signature.args[1:])
        function = builder.inttoptr(args[0], kind.as_pointer())
        function.args = [ir.Constant(argument, None) for argument in kind.args]  # Numba reads their types there.
        context.call_conv.call_function(builder, function, types.none, signature.args[1:], args[1:])

    return types.void(types.int64, struct, types.int64, types.int64), emit


if TYPE_CHECKING:

    def address_of(memory: Any) -> int:
        """Where a struct or an array begins."""

    def copy_bytes(target: int, source: int, count: int) -> None:
        """Copy between two places that do not overlap."""

    def call_at(address: int, struct: Any, first: int, second: int) -> None:
        """Call a kernel that takes a struct and two numbers. Unlike a helper, it is not compiled again for each use."""

else:
    address_of = intrinsic(_address_of)
    copy_bytes = intrinsic(_copy_bytes)
    call_at = intrinsic(_call_at)
