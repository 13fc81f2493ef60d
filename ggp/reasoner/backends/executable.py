"""Putting machine code where the processor may run it, and calling it from a kernel."""

import ctypes
import mmap
import platform
import sys
from typing import TYPE_CHECKING, Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.extending import intrinsic

from ggp.runtime.arrays import Bytes, WordTable


def runs_native_code() -> bool:
    """Whether this machine is x86-64 with AVX2, under Linux or macOS. `NUMBA_CPU_NAME=generic` says no."""
    is_x86 = platform.machine() == "x86_64" and sys.maxsize > 2**32 and sys.platform != "win32"
    is_host = numba.config.CPU_NAME is None and numba.config.CPU_FEATURES is None
    return is_x86 and is_host and bool(binding.get_host_cpu_features().get("avx2"))


def executable_copy(code: Bytes) -> Bytes | None:
    """A copy of machine code that can be run.

    None if the operating system refuses. The memory is never writable and executable at once.
    """
    if sys.platform == "win32":
        return None
    memory = np.frombuffer(mmap.mmap(-1, len(code), flags=mmap.MAP_PRIVATE), np.uint8)
    memory[:] = code
    memory.flags.writeable = False
    span = ctypes.c_void_p(memory.ctypes.data), ctypes.c_size_t(len(code))
    return memory if ctypes.CDLL(None).mprotect(*span, mmap.PROT_READ | mmap.PROT_EXEC) == 0 else None


def _call(typing_context: Any, address: Any, table: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[1])(context, builder, args[1]).data
        function = builder.inttoptr(args[0], ir.FunctionType(ir.VoidType(), [data.type]).as_pointer())
        builder.call(function, [data])

    return numba.void(numba.int64, table), emit


if TYPE_CHECKING:

    def call(address: int, table: WordTable) -> None: ...

else:
    call = intrinsic(_call)
