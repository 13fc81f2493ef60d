"""How time is shared out: clocks, margins, the shares of a clock that each task gets, and how long hosts wait."""

import functools
import logging
import math
import threading
import time
from collections.abc import Callable

from ggp.errors import UsageError
from ggp.runtime.limit import Limit

# Shares of the time that is left. A search that has a clock waits for the circuit for all of its start clock.
CIRCUIT_SHARE = 0.5  # What other players wait for it.
PROBED_CIRCUIT_SHARE = 0.8  # Of the start clock, for a second circuit with a heuristic's relations.
BELIEF_SHARE = 0.5  # For finding the states that fit the percepts.
SERVER_BELIEF_SHARE = 0.1  # For the server's own belief, which only stands in for a player that fails.
CALIBRATION_SHARE = 0.5  # For deciding on an early cutoff.
GLANCE_SHARE = 0.3  # For short playouts, where a search may finish hardly any whole ones.
HINDSIGHT_SHARE = 0.7  # The most that planning against chance takes from the tree search.
EQUILIBRIUM_SHARE = 0.5  # Of a move, for getting an equilibrium ready, if there was no time on the start clock.
DETERMINIZED_START_SHARE = 0.25  # For starting a player anew in a state that was drawn.
STUDY_SHARE_OF_A_MOVE = 0.5  # For `auto` to study the game and to learn it, if it could not on the start clock.
SOLVING_SHARE = 0.03  # Of the rest of that, to see whether the game is too small to need learning.
CYCLES_SHARE = 0.5  # Or to solve a small game in which play can go round in a circle.
TRAINING_SHARE = 0.65  # Of what is left then. Trial matches get the rest.

LEAST_SECONDS_TO_LEARN = 2.0
SECONDS_BETWEEN_MOVES = 15.0
"""What a player counts on having in all its opponent's turns. A network with far more training gets none there."""

START_OVERTIME_SECONDS = 5.0
"""A player whose `start` is late gets this much longer to finish it, as it would be of no use half made."""
OPENING_MOVE_SECONDS = 0.2
"""What the server spends on a move that it knows the master will replace."""
BOOT_SECONDS = 180.0
"""For creating a player in a worker. Compiling the kernels does not count."""

# How long past a deadline a player is waited for, before its thread is left behind or its worker replaced. Our own
# players do not hang, but one step of a heavy game can be slow, and a restart would lose the circuit.
THREAD_GRACE_SECONDS = 0.1
WORKER_GRACE_SECONDS = 0.5
BUILT_IN_GRACE_SECONDS = 10.0

_MOST_RESERVE_SECONDS = 0.05
_PROPOSAL_SECONDS = 0.02
_FREEING_SHARE = 0.02  # Of the time spent, to let go of the states that a search has kept.
_SECONDS_FOR_ANY_STUDY = 3.0
_TIMES_LONGER_TO_STUDY_AGAIN = 3.0
_SECONDS_FOR_A_SHORT_STUDY = 1.2

_DEFAULT_MARGIN_SECONDS = 0.5
_STEP_SECONDS = 0.25
_MOST_EXTRA_SECONDS = 3.0
_MOST_OF_A_CLOCK = 0.9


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


def longest_silence(startclock: float, playclock: float) -> float:
    """The seconds after which a game master that says nothing has probably gone."""
    return startclock + 2 * playclock + 5


def before_the_next_batch(limit: Limit) -> Limit:
    """A limit to ask between batches, which is up as soon as one more might not fit."""
    started = last = time.monotonic()

    def is_too_late() -> bool:
        nonlocal last
        previous = last
        last = time.monotonic()
        return limit.seconds <= (last - previous) + _FREEING_SHARE * (last - started)

    return limit.or_when(is_too_late)


def now_and_then(propose: Callable[[int], None]) -> Callable[[int], None]:
    """A listener for a search's progress. It passes that on at once, and then only so often."""
    next_proposal = 0.0

    def on_progress(iterations: int) -> None:
        nonlocal next_proposal
        if time.monotonic() > next_proposal:
            propose(iterations)
            next_proposal = time.monotonic() + _PROPOSAL_SECONDS

    return on_progress


def start_share(seconds: float) -> float:
    """The share of a start clock in which `auto` studies and learns. The rest covers work that cannot be stopped."""
    return 0.8 if seconds < LEAST_SECONDS_TO_LEARN else 0.93


def study_share(seconds: float) -> float:
    """The share of some time that configuring the playouts gets, when learning is to follow."""
    return 0.5 if seconds < 2 * _SECONDS_FOR_A_SHORT_STUDY else max(0.2, _SECONDS_FOR_A_SHORT_STUDY / seconds)


def is_worth_studying_again(had: float, has: float) -> bool:
    """Whether there is far more time for a study than the last one had, when a circuit came late."""
    return had < _SECONDS_FOR_ANY_STUDY and has > _TIMES_LONGER_TO_STUDY_AGAIN * had


class Margin:
    """How long before its clock ends the server replies.

    Messages carry no time, so the delay on the way is unknown. The margin grows at each sign of lateness.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._extra = 0.0
        self._has_grown = False

    def of(self, clock: float) -> float:
        base = min(_DEFAULT_MARGIN_SECONDS, clock / 2) if self._seconds is None else self._seconds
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
