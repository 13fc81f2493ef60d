"""The time that a player has for one request."""

import logging
import math
import threading
import time

_MOST_RESERVE_SECONDS = 0.05

DEFAULT_SECONDS = 0.5
_STEP_SECONDS = 0.25
_MOST_EXTRA_SECONDS = 3.0
_MOST_OF_A_CLOCK = 0.9


class Clock:
    """`deadline` is on `time.monotonic`, which all processes of a machine share."""

    def __init__(self, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self.cancelled = threading.Event()
        # Time to wind a search down and pass its move on.
        self._reserve = min(_MOST_RESERVE_SECONDS, max(0.0, deadline - time.monotonic()) / 10)

    @property
    def time_left(self) -> float:
        return 0.0 if self.cancelled.is_set() else max(0.0, self.deadline - self._reserve - time.monotonic())

    @property
    def has_run_out(self) -> bool:
        return self.cancelled.is_set() or time.monotonic() > self.deadline


def timeout_until(deadline: float) -> float | None:
    """A timeout for the standard library's waits, which take neither infinity nor the past."""
    return None if deadline == math.inf else max(0.0, deadline - time.monotonic())


class Margin:
    """Messages carry no time, so the delay on the way is unknown. The margin grows at each sign of lateness."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._extra = 0.0
        self._has_grown = False

    def of(self, clock: float) -> float:
        base = min(DEFAULT_SECONDS, clock / 2) if self._seconds is None else self._seconds
        return min(base + self._extra, _MOST_OF_A_CLOCK * clock)

    def grow(self, sign: str, clock: float) -> None:
        if self.of(clock) < _MOST_OF_A_CLOCK * clock:
            self._extra = min(self._extra + _STEP_SECONDS, _MOST_EXTRA_SECONDS)
        self._has_grown = True
        logging.getLogger("ggp").warning("%s: the margin is now %.2f s", sign, self.of(clock))

    def end_match(self) -> None:
        """A match without any such sign halves what was added."""
        self._extra /= 1 if self._has_grown else 2
        self._has_grown = False
