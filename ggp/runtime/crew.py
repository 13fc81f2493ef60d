"""Compiling kernels on all the cores.

The process that needs some kernels compiles them in their order. Its *crew* of child processes starts from the other
end, and puts what it makes into the cache.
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

_MOST_CHILDREN = 5  # More would only wait for the largest kernel.


@dataclass(eq=False)
class _Loading:
    """Modules that are being imported. The crew is called only once one of their kernels proves to be missing."""

    modules: tuple[str, ...]
    crew: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    has_crew: bool = False

    def call_crew(self) -> None:
        """Several processes may want the same kernels at once, and one crew is enough."""
        if not self.has_crew and (lock := CacheEntry("kernels", "crew", "", 0).lock_if_free()):
            self.has_crew = True
            self.crew.enter_context(lock)
            for _ in range(min(usable_cores() - 1, _MOST_CHILDREN)):
                with contextlib.suppress(OSError):
                    child = ChildProcess(__name__, lambda _: None)
                    child.send(self.modules)
                    self.crew.callback(child.close, 0)


_loadings: list[_Loading] = []
_postponed: list[tuple[CacheEntry, Callable[[], None]]] | None = None  # In a child, the kernels that it has come by.


def load_kernels(*modules: str) -> None:
    """Import some modules, with help if their kernels have to be compiled."""
    loading = _Loading(modules)
    _loadings.append(loading)
    with loading.crew:
        loading.crew.callback(_loadings.remove, loading)
        for module in modules:
            importlib.import_module(module)


def make(entry: CacheEntry, compile_or_load: Callable[[], None]) -> None:
    """See to a kernel, as its module is imported."""
    if _postponed is not None:
        _postponed.append((entry, compile_or_load))
    elif entry.read():
        compile_or_load()
    else:
        warn_once("Compiling the kernels for this machine. This happens once, in under a minute.")
        for loading in _loadings[:1]:
            loading.call_crew()
        with entry.one_builder():
            compile_or_load()


def main(parent: ParentProcess) -> None:
    """A child of the crew."""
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
