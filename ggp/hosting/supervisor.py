"""Running a player in a worker process, and replacing that process when it hangs or dies."""

import itertools
import math
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

import psutil

from ggp.core.observation import Step
from ggp.errors import PlayerError
from ggp.hosting.confinement import Limits, Warden, launch_options
from ggp.hosting.factories import BuiltInFactory, PlayerFactory
from ggp.hosting.orders import (
    Booted,
    ChooseOrder,
    Compiled,
    Compiling,
    Order,
    PreviewOrder,
    Reply,
    StartOrder,
    StopOrder,
)
from ggp.hosting.patience import (
    BOOT_SECONDS,
    BUILT_IN_GRACE_SECONDS,
    HICCUP_SECONDS,
    START_OVERTIME_SECONDS,
    WORKER_GRACE_SECONDS,
    longest_silence,
)
from ggp.hosting.player_log import PlayerLog
from ggp.hosting.runner import Assignment, Fault, Request, Runner
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.loading import BUILD_SECONDS
from ggp.runtime.clock import wait_until
from ggp.runtime.processes import ChildProcess, Ended

_PREVIEW_SECONDS = 120.0  # For reading the largest rules.
_UNSURE_SECONDS = 0.05  # Seen from outside, processor time is coarse, and has some of our own work in it.


class _Pending(NamedTuple):
    request: Request
    overtime: float


class _Connection:
    """One worker process, from its start to its death, and the requests that it has not answered yet."""

    def __init__(self, factory: PlayerFactory, limits: Limits | None, log: PlayerLog) -> None:
        self.failure: str | None = None
        """Why there is no player."""
        self._booted = threading.Event()
        self._boot_deadline = time.perf_counter() + BOOT_SECONDS
        self._ready_since = math.inf
        self._process_id: int | None = None
        self._pending: dict[int, _Pending] = {}
        self._death: Fault | None = None
        self._lock = threading.Lock()
        self._excess: str | None = None
        with self._lock:
            options = launch_options(limits, factory.own_folder()) if limits else {}
            self._child = ChildProcess("ggp.hosting.worker", self._receive, **options)
            self._warden = limits and Warden(self._child.id, limits, self._end_for)
        if self._child.error_output:
            log.follow(self._child.error_output)
        self._child.send(factory)

    def close(self, *, at_once: bool = False) -> None:
        if self._warden:
            with self._lock:
                self._warden.release()
        if at_once:
            self._child.close(patience=0)
        else:
            self._child.close()

    def await_boot(self) -> bool:
        """Wait for the worker to start. Returns False if it has given no sign of life for too long."""
        while not wait_until(self._boot_deadline, self._booted.wait):
            if time.perf_counter() > self._boot_deadline:
                return False
        return True

    def await_answers(self) -> bool:
        """Wait for the worker to be idle. Returns False if it is time to give up on it."""
        while oldest := self.oldest():
            if not oldest[0].has_finished_by(oldest[1]):
                return False
        return True

    def ask(self, order: Order, overtime: float) -> Request:
        request = Request(order.deadline)
        with self._lock:
            if self._death:
                request.finish(request.answer._replace(fault=self._death))
            else:
                self._pending[order.number] = _Pending(request, overtime)
                if self._warden:
                    self._warden.is_excused |= isinstance(order, PreviewOrder)
                    self._warden.resume()
                self._child.send(order)
        return request

    def oldest(self) -> tuple[Request, float] | None:
        """The request that the worker is on, and the time at which to give up on it."""
        with self._lock:
            for request, overtime in self._pending.values():
                due = max(request.deadline, min(self._ready_since, self._boot_deadline))
                return request, due + overtime
        return None

    def processor_time(self) -> float:
        """The worker's seconds so far, or 0 if it is not there."""
        if self._process_id is None:
            return 0.0
        try:
            times = psutil.Process(self._process_id).cpu_times()
        except psutil.Error:
            return 0.0
        return times.user + times.system

    def is_lost(self) -> bool:
        oldest = self.oldest()
        return bool(self._death) or not self._child.is_alive or (oldest is not None and time.perf_counter() > oldest[1])

    def _end_for(self, excess: str) -> None:
        self._excess = excess
        self.close(at_once=True)

    def _note_own_work(self, is_at_it: bool) -> None:
        if self._warden:
            self._warden.is_excused = is_at_it

    def _pause_if_idle(self) -> None:
        if self._warden and not self._pending:
            self._warden.pause()

    def _receive(self, message: Compiling | Compiled | Booted | Reply | Ended) -> None:
        with self._lock:
            match message:
                case Compiling():
                    self._boot_deadline = time.perf_counter() + BOOT_SECONDS
                case Compiled():
                    self._note_own_work(False)
                case Booted():
                    self._pause_if_idle()
                    self.failure = message.failure
                    self._process_id = message.process_id
                    self._ready_since = time.perf_counter()
                    self._booted.set()
                case Reply() if message.number not in self._pending:
                    pass  # A player's fork may go on proposing after the answer.
                case Reply(is_final=True):
                    request = self._pending.pop(message.number).request
                    self._note_own_work(message.is_building)
                    self._pause_if_idle()
                    request.finish(message.answer)
                    self._ready_since = time.perf_counter()
                case Reply():
                    self._pending[message.number].request.propose(message.answer)
                case Ended():
                    self._note_death(self._excess or message.cause)

    def _note_death(self, cause: str) -> None:
        if self._warden:
            self._warden.release()
        self._death = Fault("connection", f"its process died: {cause}")
        while self._pending:
            request = self._pending.popitem()[1].request
            request.finish(request.answer._replace(fault=self._death))
        if not self._booted.is_set():
            self.failure = f"the player's process died as it started: {cause}"
            self._booted.set()


class WorkerRunner(Runner):
    """Runs a player in a worker process, by sending it orders. With `limits`, it is confined and has a log."""

    def __init__(
        self,
        factory: PlayerFactory,
        *,
        ponders: bool = False,
        build_seconds: float = BUILD_SECONDS,
        limits: Limits | None = None,
    ) -> None:
        self._limits = limits
        self._log = PlayerLog()
        self._last_stop = 0
        self._factory = factory
        self._ponders = ponders
        self._build_seconds = build_seconds
        self._grace = BUILT_IN_GRACE_SECONDS if isinstance(factory, BuiltInFactory) else WORKER_GRACE_SECONDS
        self._numbers = itertools.count()
        self._assignment: Assignment | None = None
        self._moves_told = 0
        self._processor_time_before = 0.0
        self._connection = _Connection(factory, limits, self._log)

    def await_player(self) -> None:
        if not self._connection.await_boot():
            raise PlayerError(f"the player was not ready after {BOOT_SECONDS:.0f} s")
        if self._connection.failure:
            raise PlayerError(self._connection.failure)

    def settle(self) -> None:
        for _ in range(2):  # A player that dies at every start is not waited for again and again.
            self._connection.await_boot()
            self._connection.await_answers()
            if not self.recover():
                return

    def recover(self) -> bool:
        """Replace a worker that is dead or long overdue, and bring the new one into the match. Says if it did."""
        if not self._connection.is_lost():
            return False
        self._connection.close(at_once=True)
        self._connection = _Connection(self._factory, self._limits, self._log)
        if self._assignment:
            self._send_start(self._assignment, time.perf_counter(), None)
        return True

    def preview(self, build: BackgroundBuild, deadline: float) -> Request:
        """Have the worker load the game. Workers share one build through the cache."""
        self.recover()
        order = PreviewOrder(next(self._numbers), deadline + _PREVIEW_SECONDS, build.packed, deadline)
        return self._connection.ask(order, self._grace)

    def start(self, assignment: Assignment, deadline: float) -> Request:
        self._assignment = None
        self.recover()
        self._assignment = assignment
        return self._send_start(assignment, *self._timing(deadline, assignment.startclock, START_OVERTIME_SECONDS))

    def choose(self, history: Sequence[Step], deadline: float) -> Request:
        self.recover()
        new_steps = tuple(history[self._moves_told :])
        self._moves_told = len(history)
        assert self._assignment
        deadline, seconds = self._timing(deadline, self._assignment.playclock, HICCUP_SECONDS)
        return self._connection.ask(ChooseOrder(next(self._numbers), deadline, new_steps, seconds), self._grace)

    def computed_so_far(self) -> float:
        return self._connection.processor_time() - self._processor_time_before - _UNSURE_SECONDS

    def stop(self, history: Sequence[Step], completed: bool) -> None:
        self._assignment = None
        order = StopOrder(next(self._numbers), time.perf_counter(), marks_log=bool(self._limits))
        self._last_stop = order.number
        self._connection.ask(order, START_OVERTIME_SECONDS + self._grace)

    def take_log(self) -> str:
        if not self._limits:
            return ""
        if not self._connection.await_answers():  # It hangs, and must not take a core from the next match.
            self._connection.close(at_once=True)
        return self._log.take(self._last_stop)

    def close(self) -> None:
        """End the worker. A player that is in its `stop` gets a moment to finish, as it may be saving something."""
        oldest = self._connection.oldest()
        if self._assignment is None and oldest:
            oldest[0].has_finished_by(min(oldest[1], time.perf_counter() + START_OVERTIME_SECONDS))
        self._connection.close()

    def _timing(self, deadline: float, seconds: float, patience: float) -> tuple[float, float | None]:
        """Until when to wait for an answer, and the seconds of computing if the clock counts those."""
        if not (self._assignment and self._assignment.counts_computing):
            return deadline, None
        self._processor_time_before = self._connection.processor_time()
        return deadline + patience, seconds

    def _send_start(self, assignment: Assignment, deadline: float, computing_seconds: float | None) -> Request:
        self._moves_told = len(assignment.opening)
        order = StartOrder(
            number=next(self._numbers),
            deadline=deadline,
            game=assignment.build.packed,
            role=assignment.role,
            seed=assignment.seed,
            opening=tuple(assignment.opening),
            build_seconds=self._build_seconds,
            ponder_seconds=longest_silence(assignment.startclock, assignment.playclock) if self._ponders else 0,
            computing_seconds=computing_seconds,
        )
        return self._connection.ask(order, START_OVERTIME_SECONDS + self._grace)
