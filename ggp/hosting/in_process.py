"""Running a player in this process."""

import math
import threading
import time
from collections.abc import Callable, Sequence

from ggp.core.observation import Step
from ggp.errors import PlayerError
from ggp.hosting.driver import PlayerDriver, wants_circuit
from ggp.hosting.patience import START_OVERTIME_SECONDS, THREAD_GRACE_SECONDS
from ggp.hosting.runner import Answer, Assignment, Request, Runner
from ggp.hosting.tracebacks import SeenTracebacks, log_failed_stop
from ggp.players.player import Player
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.loading import load_circuit_kernels
from ggp.runtime.clock import Clock, DebuggingClock, timeout_until
from ggp.runtime.interruption import Interrupter
from ggp.wording import traceback_of


def _built(build: BackgroundBuild, deadline: float) -> Request:
    """Begin the build and wait for it, unless another player has. The answer names the engine."""
    if build.begin():
        build.wait(timeout_until(deadline))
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

    def __init__(self, create: Callable[[], Player]) -> None:
        self._create = create
        load_circuit_kernels()

    def preview(self, build: BackgroundBuild, deadline: float) -> Request:
        return _built(build, math.inf)

    def _new_driver(self, assignment: Assignment) -> PlayerDriver:
        try:
            driver = super()._new_driver(assignment)
        except PlayerError as failure:
            SeenTracebacks().show("A player", "as it was created", traceback_of(failure.__cause__ or failure))
            raise
        driver.on_exception = self._keep
        return driver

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
        load_circuit_kernels()

    def preview(self, build: BackgroundBuild, deadline: float) -> Request:
        return _built(build, deadline)

    def settle(self) -> None:
        if self._last:
            request, overtime = self._last
            if not request.has_finished_by(request.deadline + overtime):
                self._interrupter.interrupt()
                request.has_finished_by(time.monotonic() + THREAD_GRACE_SECONDS)
        self._last = None

    def start(self, assignment: Assignment, deadline: float) -> Request:
        self._driver = PlayerDriver(
            self._player, assignment.build, assignment.role, assignment.seed, self._interrupter.guard
        )
        return self._ask(
            lambda clock, _: self._driver.start(clock, assignment.opening), deadline, START_OVERTIME_SECONDS
        )

    def choose(self, history: Sequence[Step], deadline: float) -> Request:
        self._driver.follow(history[len(self._driver.view.moves) :])
        return self._ask(self._driver.choose, deadline, 0)

    def stop(self, history: Sequence[Step], completed: bool) -> None:
        def call_stop(*_: object) -> Answer:
            log_failed_stop(self._driver.stop())
            return Answer()

        self._interrupter.interrupt()
        self._ask(call_stop, time.monotonic() + START_OVERTIME_SECONDS, 0)
        self.settle()

    def _ask(
        self, call: Callable[[Clock, Callable[[Answer], None]], Answer], deadline: float, overtime: float
    ) -> Request:
        request = Request(deadline)
        self._last = request, overtime
        threading.Thread(target=lambda: request.finish(call(Clock(deadline), request.propose)), daemon=True).start()
        return request
