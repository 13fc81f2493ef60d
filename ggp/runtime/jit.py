"""Compiling kernels with numba: once, when their module is imported, into the user's cache.

A `kernel` is called from Python, and a `helper` from kernels alone. A function's annotations are its only signature,
so nothing compiles while a clock runs. Neither may allocate or return an array: the caller passes every array, and
numba then needs no reference counting.
"""

import contextlib
import hashlib
import os
import pickle
import signal
import sys
import threading
import typing
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy.ma  # Numba would import it at the first call of a kernel, on a clock
from numba.core import caching, compiler, serialize

from ggp.runtime.cache import CacheEntry
from ggp.runtime.compile_workers import provide_kernel
from ggp.runtime.fingerprints import module_fingerprint
from ggp.runtime.memory import collection_paused
from ggp.runtime.pipelines import HelperCompiler, KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean, type(None): numba.void}
_TOOLS = (sys.version, numba.__version__, llvmlite.__version__, numpy.__version__)
_MOST_CACHE_BYTES = 100 << 20
_dispatchers: dict[object, Any] = {}  # The dispatcher of each frequent kernel, which owns its machine code.


def helper(function: Function, *, inline: bool = False) -> Function:
    """A function for kernels to call. It is compiled with the first of them."""
    with _configured("DISABLE_JIT", False):
        options = {"no_cpython_wrapper": True, "forceinline": inline}
        dispatcher = numba.njit(**_OPTIONS, **options, pipeline_class=HelperCompiler)(function)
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


def kernel(function: Function, *, vectorise: bool = False) -> Function:
    """A function for Python to call. It is compiled now, or loaded from the cache."""
    with _configured("DISABLE_JIT", False):
        dispatcher = numba.njit(**_OPTIONS, pipeline_class=KernelCompiler)(function)
    cache = _KernelCache(function, dispatcher.targetctx)
    dispatcher._cache = cache

    def compile_or_load() -> None:
        with (
            _configured("DISABLE_JIT", False),
            _configured("LOOP_VECTORIZE", vectorise),
            _ctrl_c_held_back(),
            collection_paused(),
        ):
            dispatcher.compile(_signature(function))
        dispatcher.disable_compile()

    provide_kernel(cache.entry, compile_or_load)
    return cast(Function, dispatcher)


def frequent_kernel(function: Function, *, vectorise: bool = False) -> Function:
    """A kernel that is called without numba's check of its arguments' types, which saves microseconds on each call.

    Arrays of a wrong kind would then be misread. With `GGP_CHECK_KERNELS=1`, as in the tests, they are checked.
    """
    dispatcher: Any = kernel(function, vectorise=vectorise)
    is_checked = os.environ.get("GGP_CHECK_KERNELS") or not dispatcher.signatures
    entry = dispatcher if is_checked else dispatcher.overloads[dispatcher.signatures[0]].entry_point
    _dispatchers[entry] = dispatcher
    return cast(Function, entry)


def as_helper(frequent: Function) -> Function:
    """A frequent kernel, for another kernel to call."""
    return cast(Function, helper(_dispatchers[frequent].py_func))


def vectorised_kernel(function: Function) -> Function:
    """A frequent kernel with long loops. Those of the others are too short to gain from vector instructions."""
    return frequent_kernel(function, vectorise=True)


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    """A cache for one kernel. Numba's own would run a damaged file, fail on a full disk, and miss changed imports."""

    def __init__(self, function: Callable[..., Any], context: Any) -> None:
        depends_on = repr((module_fingerprint(function.__module__), _TOOLS, context.codegen().magic_tuple()))
        version = hashlib.sha256(depends_on.encode()).hexdigest()[:16]
        name = f"{function.__module__}.{function.__name__}-{version}.kernel"
        self.entry = CacheEntry("kernels", name, depends_on, _MOST_CACHE_BYTES)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load all that it needs to compile, which takes half a second.
        stored = self.entry.read()
        if stored:
            return compiler.CompileResult._rebuild(context, *pickle.loads(stored))
        context.refresh()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        assert not compiled.library.has_dynamic_globals, "a kernel must not hold the address of a global"
        self.entry.write(serialize.dumps(compiled._reduce()))


@contextlib.contextmanager
def _configured(name: str, value: bool) -> Iterator[None]:
    """Change one of numba's settings while our functions compile, and then restore the user's value."""
    previous = getattr(numba.config, name)
    setattr(numba.config, name, value)
    try:
        yield
    finally:
        setattr(numba.config, name, previous)


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Delay a first Ctrl-C until the block ends. LLVM calls back into Python, where it would be printed and lost."""
    handler = signal.getsignal(signal.SIGINT)
    is_pressed = False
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
    """Numba's signature for a function, from its annotations."""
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
    _, dimensions, element = typing.get_args(hint)
    return numba.types.Array(numba.from_dtype(numpy.dtype(element)), dimensions, "C")
