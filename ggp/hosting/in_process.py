"""Running a player in this process."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ggp.core.observation import Step
from ggp.errors import PlayerError
from ggp.hosting.computing_clock import ComputingClock
from ggp.hosting.driver import PlayerDriver, wants_circuit
from ggp.hosting.patience import HICCUP_SECONDS, START_OVERTIME_SECONDS, THREAD_GRACE_SECONDS
from ggp.hosting.runner import Answer, Assignment, Request, Runner
from ggp.hosting.tracebacks import SeenTracebacks, log_failed_stop
from ggp.hosting.warming_up import warm_up
from ggp.players.player import Player
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.loading import load_circuit_kernels
from ggp.runtime.clock import Clock, DebuggingClock
from ggp.runtime.interruption import Interrupter
from ggp.vgdl.game import VideoGame
from ggp.wording import traceback_of

_WATCH_SECONDS = 0.01

_Call = Callable[[Clock, Callable[[Answer], None]], Answer]


def _built(build: BackgroundBuild, deadline: float) -> Request:
    """Begin the build and wait for it, unless another player has. The answer names the engine."""
    if build.begin():
        build.wait(deadline - time.perf_counter())
    return Request.answered(Answer(engine=build.describe()))


class DirectRunner(Runner):
    """Runs one of our own players that does a fixed amount of work. It is called at once, with no clock."""

    def __init__(self, create: Callable[[], Player]) -> None:
        self._create = create
        create()  # That loads the kernels of a search, and the circuit's with them.

    def preview(self, build: BackgroundBuild, deadline: float) -> Request:
        return _built(build, math.inf) if wants_circuit(self._create(), build) else super().preview(build, deadline)

    def start(self, assignment: Assignment, deadline: float) -> Request:
        request = Request(math.inf)
        self._driver = self._new_driver(assignment)
        request.finish(self._driver.start(self._clock(deadline), assignment.opening))
        return request

    def choose(self, history: Sequence[Step], deadline: float) -> Request:
        request = Request(math.inf)
        self._driver.follow(history[len(self._driver.view.moves) :])
        request.finish(self._driver.choose(self._clock(deadline), request.propose))
        return request

    def stop(self, history: Sequence[Step], completed: bool) -> None:
        log_failed_stop(self._driver.stop())

    def _new_driver(self, assignment: Assignment) -> PlayerDriver:
        return PlayerDriver(self._create(), assignment.build, assignment.role, assignment.seed)

    def _clock(self, deadline: float) -> Clock:
        return Clock()


class DebugRunner(DirectRunner):
    """Runs a user's player on the caller's own thread, where a breakpoint works. Nothing is ever late."""

    is_debugged = True

    def __init__(self, create: Callable[[], Player], folder: Path | None = None) -> None:
        self._create = create
        self._folder = folder
        load_circuit_kernels()

    def preview(self, build: BackgroundBuild, deadline: float) -> Request:
        return _built(build, math.inf)

    def _new_driver(self, assignment: Assignment) -> PlayerDriver:
        try:
            with self._in_its_folder():
                player = self._create()
        except PlayerError as failure:
            SeenTracebacks().show("A player", "as it was created", traceback_of(failure.__cause__ or failure))
            raise
        driver = PlayerDriver(player, assignment.build, assignment.role, assignment.seed, self._in_its_folder)
        driver.on_exception = self._keep
        return driver

    def _in_its_folder(self) -> contextlib.AbstractContextManager[object]:
        return contextlib.chdir(self._folder) if self._folder else contextlib.nullcontext()

    def _keep(self, exception: BaseException) -> None:
        self.last_exception = exception

    def _clock(self, deadline: float) -> Clock:
        return DebuggingClock(deadline)


class ThreadRunner(Runner):
    """Runs a user's Python object. Each call gets a thread, so that one that never returns can be left behind."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._last: tuple[Request, float] | None = None
        self._interrupter = Interrupter()
        self._computing_clock: ComputingClock | None = None
        load_circuit_kernels()

    def preview(self, build: BackgroundBuild, deadline: float) -> Request:
        if isinstance(build.game, VideoGame):
            warm_up(self._player, build)
        return _built(build, deadline)

    def settle(self) -> None:
        if self._last:
            request, overtime = self._last
            if not request.has_finished_by(request.deadline + overtime):
                self._interrupter.interrupt()
                request.has_finished_by(time.perf_counter() + THREAD_GRACE_SECONDS)
        self._last = None

    def start(self, assignment: Assignment, deadline: float) -> Request:
        self._driver = PlayerDriver(
            self._player, assignment.build, assignment.role, assignment.seed, self._interrupter.guard
        )
        self._assignment = assignment
        self._driver.follow(assignment.opening)

        def call_start(clock: Clock, _: object) -> Answer:
            return self._driver.start(clock)

        if assignment.counts_computing:
            return self._ask_and_watch(call_start, assignment.startclock, START_OVERTIME_SECONDS)
        return self._ask(call_start, deadline, START_OVERTIME_SECONDS)

    def choose(self, history: Sequence[Step], deadline: float) -> Request:
        self._driver.follow(history[len(self._driver.view.moves) :])
        if self._assignment.counts_computing:
            return self._ask_and_watch(self._driver.choose, self._assignment.playclock, HICCUP_SECONDS)
        return self._ask(self._driver.choose, deadline, 0)

    def computed_so_far(self) -> float:
        return self._computing_clock.computed if self._computing_clock else 0.0

    def stop(self, history: Sequence[Step], completed: bool) -> None:
        def call_stop(*_: object) -> Answer:
            log_failed_stop(self._driver.stop())
            return Answer()

        self._interrupter.interrupt()
        self._ask(call_stop, time.perf_counter() + START_OVERTIME_SECONDS, 0)
        self.settle()

    def _ask_and_watch(self, call: _Call, seconds: float, patience: float) -> Request:
        """Ask on a clock that counts computing, and wait until the player has answered or is overdue."""
        last_moment = time.perf_counter() + seconds + patience
        clock = self._computing_clock = ComputingClock(seconds, last_moment)
        request = self._ask(lambda _, publish: call(clock, publish), last_moment, 0)
        while not request.has_finished_by(max(clock.deadline, time.perf_counter() + _WATCH_SECONDS)):
            if clock.is_overdue:
                self._interrupter.interrupt()
                break
        return request

    def _ask(self, call: _Call, deadline: float, overtime: float) -> Request:
        request = Request(deadline)
        self._last = request, overtime
        threading.Thread(target=lambda: request.finish(call(Clock(deadline), request.propose)), daemon=True).start()
        return request
