"""Clocks: the time that a player has for one request."""

import functools
import math
import threading
import time

from ggp.errors import UsageError
from ggp.runtime.limit import Limit

_MOST_RESERVE_SECONDS = 0.05


class Clock:
    """The time for one request. `deadline` is on `time.monotonic`, which all processes of a machine share."""

    def __init__(self, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self.cancelled = threading.Event()
        # Time to wind a search down and pass its move on.
        self._reserve = min(_MOST_RESERVE_SECONDS, max(0.0, deadline - time.monotonic()) / 10)

    @property
    def time_left(self) -> float:
        return 0.0 if self.cancelled.is_set() else max(0.0, self.deadline - self._reserve - time.monotonic())

    @property
    def limit(self) -> Limit:
        return Limit(lambda: self.time_left)

    @property
    def has_run_out(self) -> bool:
        return self.cancelled.is_set() or time.monotonic() > self.deadline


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
        return Clock(time.monotonic() + self.seconds)


class DebuggingClock(Clock):
    """Its time left counts down, so that a search ends. But only time spent computing can make it run out."""

    def __init__(self, deadline: float) -> None:
        super().__init__(deadline)
        self._end_of_computing = time.process_time() + deadline - time.monotonic()

    @property
    def has_run_out(self) -> bool:
        return super().has_run_out and time.process_time() > self._end_of_computing


def checked_seconds(seconds: float) -> float:
    """A time that a caller has given."""
    if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise UsageError(f"the seconds must be a number above 0, not {seconds!r}")
    return seconds


def timeout_until(deadline: float) -> float | None:
    """A timeout for the standard library's waits, which take neither infinity nor the past."""
    return None if deadline == math.inf else max(0.0, deadline - time.monotonic())
