"""The clock of a video game. As in the GVG-AI competition, only time spent computing makes a player late."""

import gc
import time

from ggp.runtime.clock import Clock

DISQUALIFYING_SHARE = 1.25
"""A player that computes for this share of the play clock without naming a move is disqualified."""


class _Collections:
    """The processor time of the garbage collector. One full collection can take several clocks, whoever set it off."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._began: float | None = None

    def processor_time(self) -> float:
        """That of the process, without the collections since this was first asked."""
        if self._note not in gc.callbacks:
            gc.callbacks.append(self._note)
        return (self._began or time.process_time()) - self.seconds

    def _note(self, phase: str, _: object) -> None:
        now = time.process_time()
        self.seconds += now - (self._began or now)
        self._began = now if phase == "start" else None


_collections = _Collections()


class ComputingClock(Clock):
    """Its time left counts down as on any clock. But it runs out only by computing, or at the `last_moment`."""

    def __init__(self, seconds: float, last_moment: float) -> None:
        self._seconds = seconds
        self._last_moment = last_moment
        self._began = time.perf_counter()
        self._processor_time_before = _collections.processor_time()
        super().__init__(self._began + seconds)

    @property
    def computed(self) -> float:
        """The seconds spent computing. Threads that work side by side count as one."""
        return min(time.perf_counter() - self._began, _collections.processor_time() - self._processor_time_before)

    @property
    def has_run_out(self) -> bool:
        return self._is_past(self._seconds)

    @property
    def is_overdue(self) -> bool:
        """Whether the player is to be interrupted. Until then, it may still escape disqualification."""
        return self._is_past(DISQUALIFYING_SHARE * self._seconds)

    def _is_past(self, seconds: float) -> bool:
        return self.cancelled.is_set() or self.computed > seconds or time.perf_counter() > self._last_moment


def clock_until(deadline: float, computing_seconds: float | None) -> Clock:
    """The clock for a request: one that counts computing, if the seconds for that are given."""
    return Clock(deadline) if computing_seconds is None else ComputingClock(computing_seconds, deadline)


def computed_on(clock: Clock) -> float | None:
    """The seconds spent computing, if the clock counts those."""
    return clock.computed if isinstance(clock, ComputingClock) else None
