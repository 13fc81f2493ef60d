"""Ending Python code that runs in other threads."""

import contextlib
import ctypes
import threading
from collections.abc import Iterator

from ggp.players.clock import TimeUp


class Interrupter:
    def __init__(self) -> None:
        self._threads: set[int] = set()
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def guard(self) -> Iterator[None]:
        """The code inside may get a `TimeUp` at any point."""
        self._threads.add(thread := threading.get_ident())
        try:
            yield
        finally:
            with self._lock:
                self._threads.discard(thread)

    def interrupt(self) -> None:
        """The exception arrives when a thread next runs Python code, so a sleep or a long C call ends first."""
        with self._lock:
            while self._threads:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._threads.pop()), ctypes.py_object(TimeUp)
                )
