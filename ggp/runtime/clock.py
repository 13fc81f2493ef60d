"""Clocks: the time that a player has for one request."""

import contextlib
import functools
import math
import queue
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from ggp.errors import UsageError
from ggp.runtime.limit import Limit

Message = TypeVar("Message")

_LONGEST_WAIT_SECONDS = 0.1
_MOST_RESERVE_SECONDS = 0.05


class Clock:
    """The time for one request. `deadline` is on `time.perf_counter`, which all processes of a machine share."""

    def __init__(self, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self.cancelled = threading.Event()
        # Time to wind a search down and pass its move on.
        self._reserve = min(_MOST_RESERVE_SECONDS, max(0.0, deadline - time.perf_counter()) / 10)

    @property
    def time_left(self) -> float:
        return 0.0 if self.cancelled.is_set() else max(0.0, self.deadline - self._reserve - time.perf_counter())

    @property
    def limit(self) -> Limit:
        return Limit(lambda: self.time_left)

    @property
    def has_run_out(self) -> bool:
        return self.cancelled.is_set() or time.perf_counter() > self.deadline


class WaitingClock(Clock):
    """It starts when it is first looked at, so that a turn can be made long before it is used."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds

    @property
    def time_left(self) -> float:
        return self._running.time_left

    @property
    def has_run_out(self) -> bool:
        return self._running.has_run_out

    @functools.cached_property
    def _running(self) -> Clock:
        return Clock(time.perf_counter() + self.seconds)


class DebuggingClock(Clock):
    """Its time left counts down, so that a search ends. But only time spent computing can make it run out."""

    def __init__(self, deadline: float) -> None:
        super().__init__(deadline)
        self._end_of_computing = time.process_time() + deadline - time.perf_counter()

    @property
    def has_run_out(self) -> bool:
        return super().has_run_out and time.process_time() > self._end_of_computing


def checked_seconds(seconds: float) -> float:
    """A time that a caller has given."""
    if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise UsageError(f"the seconds must be a number above 0, not {seconds!r}")
    return seconds


def timeout_until(deadline: float) -> float | None:
    """A timeout for asyncio's waits, which take neither infinity nor the past."""
    return None if deadline == math.inf else max(0.0, deadline - time.perf_counter())


def wait_until(deadline: float, wait: Callable[[float], object]) -> bool:
    """Call `wait(seconds)` until it says that something has happened, or the deadline passes. Returns which it was.

    Each call is short, because on Windows a wait on a lock or a socket does not notice Ctrl-C.
    """
    while not wait(min(_LONGEST_WAIT_SECONDS, max(0.0, deadline - time.perf_counter()))):
        if time.perf_counter() >= deadline:
            return False
    return True


def next_in(inbox: "queue.SimpleQueue[Message]") -> Message:
    """The next message, by a wait that Ctrl-C can end."""
    while True:
        with contextlib.suppress(queue.Empty):
            return inbox.get(timeout=_LONGEST_WAIT_SECONDS)


def join_by(deadline: float, thread: threading.Thread) -> None:
    """Wait until a thread has ended, or the deadline passes."""

    def has_ended(seconds: float) -> bool:
        thread.join(seconds)
        return not thread.is_alive()

    wait_until(deadline, has_ended)
