"""The process in which a clocked player lives. Its first message is the player's factory; then come orders."""

import contextlib
import faulthandler
import gc
import os
import queue
import signal
import threading
import time
from collections.abc import Iterator

from ggp.errors import GGPError
from ggp.hosting.computing_clock import ComputingClock, clock_until
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.factories import PlayerFactory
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
from ggp.hosting.patience import BOOT_SECONDS, ORPHAN_SECONDS, START_OVERTIME_SECONDS
from ggp.hosting.player_log import mark_end_of_log
from ggp.hosting.runner import Answer, Fault
from ggp.hosting.tracebacks import log_failed_stop
from ggp.hosting.warming_up import warm_up
from ggp.players.player import Player
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.loading import load_circuit_kernels
from ggp.reasoner.packing import PackedGame, unpack_game
from ggp.runtime.clock import Clock
from ggp.runtime.interruption import REPEAT_SECONDS, TimeUp, hush_time_up
from ggp.runtime.processes import ParentProcess, interrupt_main_thread

_WATCH_SECONDS = 0.01
_HEARTBEAT_SECONDS = 0.2
_LONGEST_TIMER = 1e6


class Worker:
    """Obeys orders. The main thread runs the player, a second one listens, and a third interrupts a late player."""

    def __init__(self, parent: ParentProcess) -> None:
        self._parent = parent
        self._inbox: queue.SimpleQueue[PlayerFactory | Order] = queue.SimpleQueue()
        self._order: Order | None = None
        self._clock = Clock()
        self._arrival = threading.Lock()
        self._busy = threading.Event()
        self._interruptible = False
        self._next_interruption = 0.0
        self._unused_player: Player | None = None
        self._driver: PlayerDriver | None = None
        self._previewed: dict[PackedGame, BackgroundBuild] = {}
        self._match_build: BackgroundBuild | None = None
        self._ponder_seconds = 0.0

    def run(self) -> None:
        signal.signal(signal.SIGINT, self._on_interrupt)
        self._parent.listen(self._on_message, self._on_close)
        threading.Thread(target=self._watch, daemon=True).start()
        self._boot()
        while True:
            order = self._inbox.get()
            assert not isinstance(order, PlayerFactory)
            self._order = order
            self._busy.set()
            with _exiting_if_frozen(order.deadline):
                answer = self._obey(order)
            self._busy.clear()
            is_building = any(build.is_running for build in self._builds())
            self._parent.send(Reply(order.number, answer, is_final=True, is_building=is_building))
            if self._driver and self._ponder_seconds:
                self._driver.ponder(self._new_clock(time.perf_counter() + self._ponder_seconds))

    def _boot(self) -> None:
        factory = self._inbox.get()
        assert isinstance(factory, PlayerFactory)
        self._factory = factory
        with self._heartbeat():
            factory.load_kernels()
            load_circuit_kernels()  # Before a user's code, which may load a game as it is created.
        self._parent.send(Compiled())
        try:
            with _exiting_if_frozen(time.perf_counter() + BOOT_SECONDS):
                self._unused_player = factory.create()
        except GGPError as failure:
            self._parent.send(Booted(str(failure), os.getpid()))
        else:
            gc.freeze()  # Numba's objects would make each full collection take a tenth of a second.
            self._parent.send(Booted(None, os.getpid()))

    @contextlib.contextmanager
    def _heartbeat(self) -> Iterator[None]:
        def beat() -> None:
            while not is_done.wait(_HEARTBEAT_SECONDS):
                self._parent.send(Compiling())

        is_done = threading.Event()
        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            is_done.set()

    def _new_clock(self, deadline: float, computing_seconds: float | None = None) -> Clock:
        with self._arrival:
            self._clock = clock_until(deadline, computing_seconds)
            if not self._inbox.empty():
                self._clock.cancelled.set()
        return self._clock

    def _obey(self, order: Order) -> Answer:
        try:
            match order:
                case PreviewOrder():
                    return Answer(engine=self._preview(order).describe())
                case StartOrder():
                    driver = self._begin_match(order)
                    driver.follow(order.opening)
                    return driver.start(self._new_clock(order.deadline, order.computing_seconds))
                case ChooseOrder() if self._driver:
                    self._driver.follow(order.new_steps)
                    clock = self._new_clock(order.deadline, order.computing_seconds)
                    return self._driver.choose(clock, lambda answer: self._propose(order, answer))
                case StopOrder():
                    self._end_match()
                    if order.marks_log:
                        mark_end_of_log(order.number)
                    return Answer()
        except GGPError as failure:
            self._driver = None
            return Answer(fault=Fault("illegal", str(failure)))
        return Answer(fault=Fault("illegal", "it could not start this match"))

    def _preview(self, order: PreviewOrder) -> BackgroundBuild:
        self._unused_player = self._unused_player or self._factory.create()
        if order.game not in self._previewed:
            build = BackgroundBuild(unpack_game(order.game))
            self._previewed[order.game] = build
            build.begin()
            build.wait(order.build_deadline - time.perf_counter())
            warm_up(self._unused_player, build)
            gc.collect()
            gc.freeze()  # A game is kept for good, and a collection that walks dozens takes longer than a short clock.
        return self._previewed[order.game]

    def _begin_match(self, order: StartOrder) -> PlayerDriver:
        self._end_match()
        build = self._previewed.get(order.game)
        if not build:
            build = BackgroundBuild(unpack_game(order.game), order.build_seconds)
            self._match_build = build
            build.begin()  # Whatever the player is, a server follows the match on this circuit.
        player = self._unused_player or self._factory.create()
        self._unused_player = None
        self._ponder_seconds = order.ponder_seconds
        self._driver = PlayerDriver(player, build, order.role, order.seed, self._guard)
        return self._driver

    def _end_match(self) -> None:
        driver = self._driver
        self._driver = None
        if driver:
            log_failed_stop(driver.stop())
        if self._match_build:
            self._match_build.cancel()
            self._match_build = None

    def _propose(self, order: ChooseOrder, answer: Answer) -> None:
        """Send a proposal. An interruption has to wait, since in the middle of a message it would garble the pipe."""
        was_interruptible = self._interruptible
        self._interruptible = False
        self._parent.send(Reply(order.number, answer, is_final=False))
        self._interruptible = was_interruptible

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        self._next_interruption = 0.0
        self._interruptible = True
        try:
            yield
        finally:
            self._interruptible = False

    def _on_message(self, message: PlayerFactory | Order) -> None:
        """Queue a message, and end the thinking about the last order."""
        with self._arrival:
            self._clock.cancelled.set()
            self._inbox.put(message)

    def _builds(self) -> list[BackgroundBuild]:
        return list(filter(None, [self._match_build, *self._previewed.values()]))

    def _on_close(self) -> None:
        for build in self._builds():
            build.cancel()
            build.wait(0.5)

    def _on_interrupt(self, *_: object) -> None:
        if self._is_to_be_interrupted():
            self._next_interruption = time.perf_counter() + REPEAT_SECONDS
            hush_time_up()
            raise TimeUp

    def _is_to_be_interrupted(self) -> bool:
        return self._interruptible and self._is_overdue() and time.perf_counter() >= self._next_interruption

    def _is_overdue(self) -> bool:
        order = self._order
        clock = self._clock
        if isinstance(order, StartOrder | ChooseOrder) and isinstance(clock, ComputingClock):
            return clock.is_overdue
        if isinstance(order, ChooseOrder):
            return clock.has_run_out
        return order is not None and time.perf_counter() > order.deadline + START_OVERTIME_SECONDS

    def _watch(self) -> None:
        while self._busy.wait():
            time.sleep(_WATCH_SECONDS)
            if self._is_to_be_interrupted():
                interrupt_main_thread()


@contextlib.contextmanager
def _exiting_if_frozen(deadline: float) -> Iterator[None]:
    """Exit long after a deadline. A player that holds the interpreter would otherwise outlive a parent that is killed.

    This timer is the only one in Python that needs no turn at the interpreter.
    """
    seconds = max(0.0, deadline - time.perf_counter()) + ORPHAN_SECONDS
    faulthandler.dump_traceback_later(min(seconds, _LONGEST_TIMER), exit=True, file=2)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def main(parent: ParentProcess) -> None:
    """The worker process."""
    Worker(parent).run()
