"""Putting machine code where the processor may run it, and calling it from a kernel."""

import ctypes
import mmap
import sys
import weakref
from typing import TYPE_CHECKING, Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.extending import intrinsic

from ggp.runtime.arrays import Bytes, WordTable

_COMMIT_AND_RESERVE = 0x3000
_RELEASE = 0x8000
_READ_AND_WRITE = 0x04
_READ_AND_EXECUTE = 0x20


def is_arm() -> bool:
    """Whether this process runs 64-bit ARM code. `platform.machine` would name the host, even under an emulator."""
    return bool(binding.get_process_triple().startswith(("aarch64", "arm64")))


def executable_copy(code: bytes) -> Bytes:
    """A copy of machine code that can be run, or an `OSError`. It is never writable and executable at once."""
    if sys.platform == "win32":
        return copy_on_windows(code, ctypes.WinDLL("kernel32"))
    memory = np.frombuffer(mmap.mmap(-1, len(code), flags=mmap.MAP_PRIVATE), np.uint8)
    memory[:] = np.frombuffer(code, np.uint8)
    memory.flags.writeable = False
    start = ctypes.c_void_p(memory.ctypes.data)
    size = ctypes.c_size_t(len(code))
    system = ctypes.CDLL(None)
    if system.mprotect(start, size, mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError("the system does not let it run")
    # On ARM, what is written does not reach the cache of instructions by itself.
    if sys.platform == "darwin":
        system.sys_icache_invalidate(start, size)
    elif is_arm():
        ctypes.CDLL("libgcc_s.so.1")["__clear_cache"](start, ctypes.c_void_p(memory.ctypes.data + len(code)))
    return memory


def copy_on_windows(code: bytes, kernel32: Any) -> Bytes:
    """Do what `executable_copy` does, on Windows, where pages from `mmap` cannot be made executable."""
    kernel32.VirtualAlloc.restype = ctypes.c_void_p
    size = ctypes.c_size_t(len(code))
    address = kernel32.VirtualAlloc(None, size, _COMMIT_AND_RESERVE, _READ_AND_WRITE)
    if not address:
        raise OSError("the system has no memory for it")
    start = ctypes.c_void_p(address)
    memory = np.frombuffer(memoryview((ctypes.c_char * len(code)).from_address(address)), np.uint8)
    weakref.finalize(memory, kernel32.VirtualFree, start, ctypes.c_size_t(0), _RELEASE).atexit = False
    memory[:] = np.frombuffer(code, np.uint8)
    memory.flags.writeable = False
    if not kernel32.VirtualProtect(start, size, _READ_AND_EXECUTE, ctypes.byref(ctypes.c_uint32())):
        raise OSError("the system does not let it run")
    kernel32.FlushInstructionCache(ctypes.c_void_p(-1), start, size)  # -1 is this process.
    return memory


def _call(typing_context: Any, address: Any, table: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[1])(context, builder, args[1]).data
        kind = ir.FunctionType(ir.VoidType(), [data.type, args[2].type])
        builder.call(builder.inttoptr(args[0], kind.as_pointer()), [data, args[2]])

    return numba.void(numba.int64, table, numba.int64), emit


if TYPE_CHECKING:

    def call(address: int, table: WordTable, size: int) -> None: ...

else:
    call = intrinsic(_call)
