"""The time that a player has for one request."""

import math
import threading
import time

_MOST_RESERVE_SECONDS = 0.05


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
