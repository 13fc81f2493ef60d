"""Stopping work from outside: Python code in another thread, or a command by a signal."""

import contextlib
import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator

REPEAT_SECONDS = 0.05
"""Python swallows an exception that lands in a finaliser or a callback of the collector, so it comes again."""


class TimeUp(BaseException):
    """Ends code after its deadline. It is no `Exception`, so that a player does not catch it."""


def hush_time_up() -> None:
    """Python reports each exception that it swallows. A `TimeUp` will come again, so that is no news."""
    report = sys.unraisablehook

    def report_others(swallowed: "sys.UnraisableHookArgs") -> None:
        if swallowed.exc_type is not TimeUp:
            report(swallowed)

    if getattr(report, "__module__", None) != __name__:
        sys.unraisablehook = report_others


class Interrupter:
    """Raises `TimeUp` in the threads that are inside its guard."""

    def __init__(self) -> None:
        self._stays: dict[object, threading.Thread] = {}  # One for each time that a thread enters.
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def guard(self) -> Iterator[None]:
        """The code inside may get a `TimeUp` at any point."""
        stay = object()
        self._stays[stay] = threading.current_thread()
        try:
            yield
        finally:
            with self._lock:
                del self._stays[stay]

    def interrupt(self) -> None:
        """Raise it in the threads that are inside now, and again until each has left.

        The exception arrives when a thread next runs Python code, so a sleep or a long C call ends first.
        """
        hush_time_up()
        stays = self._raise_in(list(self._stays))
        if stays:
            threading.Thread(target=self._insist, args=[stays], daemon=True).start()

    def _insist(self, stays: list[object]) -> None:
        while stays:
            time.sleep(REPEAT_SECONDS)
            stays = self._raise_in(stays)

    def _raise_in(self, stays: list[object]) -> list[object]:
        """Returns those that still last."""
        with self._lock:
            lasting = [stay for stay in stays if stay in self._stays and self._stays[stay].is_alive()]
            for stay in lasting:
                thread = ctypes.c_ulong(self._stays[stay].ident or 0)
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
        thread.join(seconds)
    finally:
        interrupter.interrupt()
    if failures:
        raise failures[0]


def on_stop_signals(stop: Callable[[], object]) -> None:
    """Have Ctrl-C, SIGTERM and a closed terminal call `stop`. Under `nohup` the last stays ignored."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:

        def hang_up(*_: object) -> None:
            signal.signal(signal.SIGHUP, lambda *_: None)  # It comes twice, and must not break off the saving.
            stop()

        signal.signal(signal.SIGHUP, hang_up)
