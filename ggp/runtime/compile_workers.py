"""Compiling kernels on all the cores.

The process that needs some kernels compiles them in their order. Its *compile workers* are child processes that start
from the other end, and put what they make into the cache.
"""

import contextlib
import importlib
import queue
from collections.abc import Callable
from dataclasses import dataclass, field

from ggp.runtime.cache import CacheEntry
from ggp.runtime.notices import warn_once
from ggp.runtime.processes import ChildProcess, ParentProcess
from ggp.runtime.quotas import usable_cores

_MOST_WORKERS = 5  # More would only wait for the largest kernel.


@dataclass(eq=False)
class _Loading:
    """Modules that are being imported. Workers are started only once one of their kernels proves to be missing."""

    modules: tuple[str, ...]
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    has_workers: bool = False

    def start_workers(self) -> None:
        """Start the compile workers, unless this process or another that wants the same kernels has some."""
        lock = None if self.has_workers else CacheEntry("kernels", "workers", "", 0).lock_if_free()
        if lock:
            self.has_workers = True
            self.cleanup.enter_context(lock)
            for _ in range(min(usable_cores() - 1, _MOST_WORKERS)):
                with contextlib.suppress(OSError):
                    worker = ChildProcess(__name__, lambda _: None)
                    worker.send(self.modules)
                    self.cleanup.callback(worker.close, 0)


_loadings: list[_Loading] = []
_postponed: list[tuple[CacheEntry, Callable[[], None]]] | None = None  # In a worker, the kernels that it has met.


def load_kernels(*modules: str) -> None:
    """Import some modules, with compile workers if their kernels are not in the cache."""
    loading = _Loading(modules)
    _loadings.append(loading)
    with loading.cleanup:
        loading.cleanup.callback(_loadings.remove, loading)
        for module in modules:
            importlib.import_module(module)


def provide_kernel(entry: CacheEntry, compile_or_load: Callable[[], None]) -> None:
    """Load or compile a kernel as its module is imported. A worker only notes it for later."""
    if _postponed is not None:
        _postponed.append((entry, compile_or_load))
    elif entry.read():
        compile_or_load()
    else:
        warn_once("Compiling the kernels for this machine. This happens once, in under a minute.")
        if _loadings:
            _loadings[0].start_workers()
        with entry.one_builder():
            compile_or_load()


def main(parent: ParentProcess) -> None:
    """Run a compile worker: import the modules, and then compile the missing kernels from the last to the first."""
    global _postponed
    _postponed = []
    inbox = queue.SimpleQueue[tuple[str, ...]]()
    parent.listen(inbox.put)
    for module in inbox.get():
        importlib.import_module(module)
    for entry, compile_or_load in reversed(_postponed):
        lock = entry.lock_if_free()
        if lock:
            with lock:
                if not entry.read():
                    compile_or_load()
