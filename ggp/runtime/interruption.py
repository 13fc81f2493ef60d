"""Stopping work from outside: Python code in another thread, or a command by a signal."""

import contextlib
import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator

from ggp.runtime.clock import join_by

REPEAT_SECONDS = 0.05
"""How often an exception is raised again. Python swallows one that lands in a finaliser or in the collector."""


class TimeUp(BaseException):
    """Ends code after its deadline. It is no `Exception`, so that a player does not catch it."""


def hush_time_up() -> None:
    """Keep Python from reporting a `TimeUp` that it has swallowed, since that will be raised again."""
    report = sys.unraisablehook

    def report_others(swallowed: "sys.UnraisableHookArgs") -> None:
        if swallowed.exc_type is not TimeUp:
            report(swallowed)

    if getattr(report, "__module__", None) != __name__:
        sys.unraisablehook = report_others


class Interrupter:
    """Raises `TimeUp` in the threads that are inside its guard."""

    def __init__(self) -> None:
        self._visits: dict[object, threading.Thread] = {}  # A token for each time that a thread enters the guard.
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def guard(self) -> Iterator[None]:
        """Mark a block of code that may get a `TimeUp` at any point."""
        visit = object()
        self._visits[visit] = threading.current_thread()
        try:
            yield
        finally:
            with self._lock:
                del self._visits[visit]

    def interrupt(self) -> None:
        """Raise `TimeUp` in the threads that are inside now, and again until each has left.

        The exception arrives when a thread next runs Python code, so a sleep or a long C call ends first.
        """
        hush_time_up()
        visits = self._raise_in(list(self._visits))
        if visits:
            threading.Thread(target=self._insist, args=[visits], daemon=True).start()

    def _insist(self, visits: list[object]) -> None:
        while visits:
            time.sleep(REPEAT_SECONDS)
            visits = self._raise_in(visits)

    def _raise_in(self, visits: list[object]) -> list[object]:
        """Raise `TimeUp` in the threads of these visits, and return the visits that still last."""
        with self._lock:
            lasting = [visit for visit in visits if visit in self._visits and self._visits[visit].is_alive()]
            for visit in lasting:
                thread = ctypes.c_ulong(self._visits[visit].ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TimeUp))
        return lasting


def run_for(seconds: float, work: Callable[[], None]) -> None:
    """Do some work in a thread, and break it off after so many seconds. Its exceptions are raised here."""
    interrupter = Interrupter()
    failures = list[Exception]()

    def run() -> None:
        try:
            with contextlib.suppress(TimeUp), interrupter.guard():
                work()
        except Exception as failure:
            failures.append(failure)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        join_by(time.perf_counter() + seconds, thread)
    finally:
        interrupter.interrupt()
    if failures:
        raise failures[0]


def on_stop_signals(stop: Callable[[], object]) -> None:
    """Have Ctrl-C, Ctrl-Break, SIGTERM and a closed terminal call `stop`. Under `nohup` the last stays ignored."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, lambda *_: stop())
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:

        def hang_up(*_: object) -> None:
            signal.signal(signal.SIGHUP, lambda *_: None)  # It comes twice, and must not break off the saving.
            stop()

        signal.signal(signal.SIGHUP, hang_up)
