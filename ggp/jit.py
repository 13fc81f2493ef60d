"""Compiling kernels with numba: once, when their module is imported, into the user's cache. Internal.

A `kernel` is called from Python, and a `helper` from kernels alone. A function's annotations are its only signature,
so nothing compiles while a clock runs. Neither may allocate or return an array: the caller passes every array, and
numba then needs no reference counting.
"""

import contextlib
import functools
import hashlib
import logging
import re
import shutil
import signal
import threading
import time
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy.ma  # Numba would import it at the first call of a kernel, on a clock
from filelock import FileLock
from numba.core import event

from ggp.storage import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean, type(None): numba.void}
_COMPILING_SECONDS = 120
_KEEP_UNUSED_SECONDS = 7 * 24 * 3600


def helper(function: Function, *, inline: bool = False) -> Function:
    dispatcher = numba.njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=inline)(function)
    resolve_call = dispatcher.get_call_template

    def compile_then_resolve(*call: Any) -> Any:
        # Left alone, numba compiles a copy for each mix of integer widths and constants, which doubles the wait.
        if not dispatcher.signatures:
            dispatcher.compile(_signature(function))
            dispatcher.disable_compile()
        return resolve_call(*call)

    dispatcher.get_call_template = compile_then_resolve
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """A helper for inner loops, which is copied into its callers."""
    return helper(function, inline=True)


def kernel(function: Function) -> Function:
    folder = _kernel_folder(function.__module__)
    # The setting is numba's, and other code in this process may rely on it.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        with FileLock(folder / "lock"), _ctrl_c_held_back(), event.install_listener("numba:compile", _CompileNotice()):
            return cast(Function, numba.njit(_signature(function), cache=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = previous


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """LLVM calls back into Python, where an interrupt would be printed and lost. A second Ctrl-C is not held back."""
    handler, is_pressed = signal.getsignal(signal.SIGINT), False
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return

    def hold(*_: object) -> None:
        nonlocal is_pressed
        is_pressed = True
        signal.signal(signal.SIGINT, handler)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if is_pressed:
            handler(signal.SIGINT, None)


def _signature(function: Callable[..., Any]) -> Any:
    hints = {name: _numba_type(hint) for name, hint in typing.get_type_hints(function, include_extras=True).items()}
    return hints.pop("return")(*hints.values())


def _numba_type(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hasattr(hint, "numba_type"):
        return hint.numba_type
    if typing.get_origin(hint) is tuple:
        return numba.types.Tuple([_numba_type(item) for item in typing.get_args(hint)])
    if hasattr(hint, "_fields"):
        fields = typing.get_type_hints(hint, include_extras=True).values()
        return numba.types.BaseTuple.from_types([_numba_type(field) for field in fields], hint)
    array, dimensions, *record = typing.get_args(hint)
    element = record[0] if record else numpy.dtype(typing.get_args(typing.get_args(array)[-1])[0])
    return numba.types.Array(numba.from_dtype(element), dimensions, "C")


@functools.cache
def _source(module: str) -> bytes:
    path = Path(__file__).parent.parent.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_bytes() if path.is_file() else b""


def _with_imports(module: str, found: set[str]) -> set[str]:
    if module not in found:
        found.add(module)
        for imported in re.findall(rb"^from (ggp[\w.]+) import", _source(module), re.MULTILINE):
            _with_imports(imported.decode(), found)
    return found


@functools.cache
def _kernel_folder(module: str) -> Path:
    """Numba misses a change to a helper in another file, so the folder is named after all that a module imports."""
    sources = b"".join(map(_source, sorted(_with_imports(module, set()))))
    folder = cache_folder("kernels", hashlib.sha256(sources + numba.__version__.encode()).hexdigest()[:16])
    (folder / "used").touch()
    return folder


@functools.cache
def _begin_compiling() -> None:
    """Processes that start together share the work, and one of them says so and clears out old kernels."""
    stamp = cache_folder("kernels") / "announced"
    if stamp.exists() and stamp.stat().st_mtime > time.time() - _COMPILING_SECONDS:
        return
    stamp.touch()
    logging.getLogger("ggp").warning("Compiling the kernels for this machine. This happens once, in under a minute.")
    for used in list(stamp.parent.glob("*/used")):
        with contextlib.suppress(OSError):
            if used.stat().st_mtime < time.time() - _KEEP_UNUSED_SECONDS:
                shutil.rmtree(used.parent)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, event: object) -> None:
        _begin_compiling()

    def on_end(self, event: object) -> None:
        pass
