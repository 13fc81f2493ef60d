"""One match that the server plays. It holds every deadline, whatever the player or the rules do."""

import asyncio
import concurrent.futures
import contextlib
import functools
import logging
import random
import threading
import time
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, NamedTuple, TypeVar

from ggp.core.game import Game
from ggp.core.observation import Observation, Step
from ggp.core.terms import Term, canonical, rename
from ggp.errors import GGPError, LimitError
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.source import Source
from ggp.gdl.stanford.translation import NOOP
from ggp.hosting.runner import LATE, Answer, Assignment, Fault, Request
from ggp.hosting.spec import Entrant
from ggp.hosting.supervisor import WorkerRunner
from ggp.hosting.tracebacks import SeenTracebacks, error_entry
from ggp.players.time_policy import OPENING_MOVE_SECONDS, Margin, timeout_until
from ggp.protocol.messages import LastStep, MessageError, Start
from ggp.protocol.tracker import Outcome, Tracker
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.loading import on_prover, with_cached_circuit
from ggp.records.record import MatchRecord, timestamp
from ggp.runtime.interruption import Interrupter, TimeUp
from ggp.wording import printable

Result = TypeVar("Result")

NO_MOVE = "nil"
_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 0.5
_log = logging.getLogger("ggp")


class _BrokenOff(MessageError):
    """Reasoning was interrupted."""


class _Reply(NamedTuple):
    answer: Answer
    seconds: float


class _Question(NamedTuple):
    """A PLAY that has been understood, and passed on to the player."""

    step: int
    request: Request
    overtaken: "asyncio.Future[None]"
    legal: "asyncio.Future[tuple[Term, ...]]"


class ServedMatch:
    """One match that the server plays. All reasoning runs in threads, and no reply waits for it past its deadline."""

    def __init__(self, start: Start, runner: WorkerRunner, margin: Margin, arrival: float) -> None:
        self.start = start
        self.has_had_a_play = False
        self._runner = runner
        self._margin = margin
        self._name = printable(start.match_id, 60)
        self._seed = random.getrandbits(31)
        self._started = timestamp()
        self._steps: list[Step] = []
        self._history: list[Step] = []  # The steps as the player is told them.
        self._replies: dict[int, _Reply] = {}
        self._faults: list[tuple[int, Fault]] = []
        self._tracebacks = SeenTracebacks()
        self._interrupter = Interrupter()
        self._in_order = asyncio.Lock()
        self._is_over = False
        self._engine = ""
        self._strategy = ""
        self._engine_has_changed = asyncio.Event()
        self._spelling: Mapping[str, str] = {}
        self._last_legal: tuple[Term, ...] = ()
        self._overtaken: asyncio.Future[None] = asyncio.Future()
        self._overtaken.set_result(None)
        self._start_deadline = arrival + start.startclock - margin.of(start.startclock)
        self._tasks: set[asyncio.Task[Any]] = set()
        self.loaded = asyncio.create_task(self._load())

    async def get_ready(self) -> None:
        """Returns in time even if the rules are not read yet. Raises an error if they turn out to be broken."""
        await asyncio.wait([self.loaded], timeout=timeout_until(self._start_deadline))
        if self.loaded.done() and not self._is_over:
            self.loaded.result()
            if self.has_had_a_play:  # The master has not waited.
                return
            await self._wait_for(self._start_request, self._new_question())
            fault = self._start_request.answer.fault
            if fault:
                self._note_fault(0, fault)

    async def play(self, last_step: LastStep | None, arrival: float) -> str:
        """Our move, in the spelling of START."""
        clock = self.start.playclock
        self.has_had_a_play = True
        deadline = arrival + clock - self._margin.of(clock)
        guess = asyncio.Future[_Reply]()
        if self._is_in_the_opening(len(self._history) + 1 + (last_step is not None)):
            deadline = min(deadline, arrival + OPENING_MOVE_SECONDS)
        asking = self._in_background(self._ask(last_step, deadline, guess))
        await asyncio.wait([asking], timeout=timeout_until(deadline))
        if not asking.done():
            _log.warning("%s: the rules are too slow to follow in time, so the move is a guess", self._name)
            answer = self._any_move()
            guess.set_result(_Reply(answer, time.monotonic() - arrival))
        elif question := asking.result():
            answer = await self._answer(question)
            self._note_reply(question.step, answer, arrival, deadline)
            asyncio.get_running_loop().call_later(0.01, self._runner.recover)  # Once the reply has left.
        else:
            return NO_MOVE
        return rename(answer.move or NO_MOVE, self._spelling)

    async def for_the_manager(self, reply: str) -> str:
        """A reply of `play` in infix. Empty if we only wait: Stanford's manager hears the role in control alone."""
        if reply == NO_MOVE or (reply == NOOP and not await self._reason(Tracker.is_in_control)):
            return ""
        return self._tracker.sheet.notation.show(canonical(reply))

    def end(self) -> None:
        """Frees the player at once. A PLAY that is still open gets the best move so far."""
        self._is_over = True
        self._overtaken.cancel()
        self._runner.stop(self._history, completed=False)
        self._margin.end_match()

    async def record(self, final_step: LastStep | None, player: Entrant) -> MatchRecord:
        """The record of the match, with the step that STOP tells of."""
        async with self._in_order:
            await asyncio.shield(self.loaded)
            was_stopped = False
            with contextlib.suppress(GGPError):
                await self._take_in(final_step)
                was_stopped = final_step is not None
            await asyncio.wait([self._legal])
            try:
                return await self._reason(
                    lambda tracker: self._make_record(tracker, player, tracker.outcome(was_stopped))
                )
            except LimitError as failure:
                outcome = Outcome.cut_off(failure, (0,) * len(self._tracker.game.roles))
                return await self._in_thread(lambda: self._make_record(self._tracker, player, outcome))

    def abandon(self) -> None:
        """Stop reasoning about rules that may take for ever."""
        self._interrupter.interrupt()

    async def _load(self) -> None:
        start = self.start
        self._tracker = tracker = await self._in_thread(lambda: Tracker(start, _read_rules(start)))
        self._spelling = tracker.sheet.spelling
        role = tracker.game.roles[tracker.seat]
        _log.info(
            "%s: playing %s, clocks %g s and %g s", self._name, printable(role), start.startclock, start.playclock
        )
        for problem in tracker.sheet.problems[:3]:
            _log.warning("%s: in the rules: %s", self._name, printable(problem.message))
        if not self._is_over:
            build = BackgroundBuild(tracker.game)
            assignment = Assignment(build, role, self._seed, start.match_id, start.startclock, start.playclock)
            self._start_request = self._runner.start(assignment, self._start_deadline)
        self._legal = self._in_background(self._find_legal_moves())
        self._in_background(self._move_to_the_circuit())

    async def _move_to_the_circuit(self) -> None:
        """The worker builds it, since parts of a build hold the interpreter's lock. It comes here by the cache."""
        game = self._tracker.game
        pause = _FIRST_PAUSE_SECONDS
        while not self._is_over:
            faster = await self._in_thread(lambda: with_cached_circuit(game))
            if faster:
                tracker = await self._in_thread(functools.partial(Tracker, self.start, faster))
                # Late in a heavy game that takes seconds, in which the old one must go on answering.
                while len(tracker.moves) < len(self._steps):
                    await self._in_thread(functools.partial(tracker.catch_up, self._steps.copy()))
                self._tracker = tracker
                self._interrupter.interrupt()
                return
            pause = min(1.2 * pause, _LONGEST_PAUSE_SECONDS)
            with contextlib.suppress(TimeoutError):  # A whole pause can outlast a short play clock.
                await asyncio.wait_for(self._engine_has_changed.wait(), pause)
            self._engine_has_changed.clear()

    async def _reason(self, work: Callable[[Tracker], Result]) -> Result:
        """Work on the tracker as it is after all the steps. If the circuit comes meanwhile, it begins again there."""
        tracker = self._tracker
        steps = self._steps.copy()

        def catch_up_and_work() -> Result:
            if tracker is not self._tracker:  # The interruption came before this thread had begun.
                raise TimeUp
            tracker.catch_up(steps)
            return work(tracker)

        try:
            return await self._in_thread(catch_up_and_work)
        except _BrokenOff:
            if tracker is self._tracker:
                raise
        return await self._reason(work)

    async def _find_legal_moves(self) -> tuple[Term, ...]:
        self._last_legal = await self._reason(Tracker.legal_in_time)
        return self._last_legal

    async def _ask(
        self, last_step: LastStep | None, deadline: float, guess: "asyncio.Future[_Reply]"
    ) -> _Question | None:
        """Take in the last step and ask the player, unless the match is over or a `guess` has been sent by then."""
        async with self._in_order:
            await asyncio.shield(self.loaded)
            has_advanced = await self._take_in(last_step)
            step = len(self._history) + 1
            if guess.done():
                self._replies[step] = guess.result()
            if guess.done() or self._is_over:
                return None
            if has_advanced and not self._is_in_the_opening(step - 1):
                self._look_for_lateness()
            return _Question(step, self._runner.choose(self._history, deadline), self._new_question(), self._legal)

    async def _take_in(self, last_step: LastStep | None) -> bool:
        """True if it tells of a step. The next state is then worked out while the player thinks."""
        if last_step is None:
            return False
        await self._legal
        reply = self._replies.get(len(self._history) + 1)
        steps = await self._reason(lambda tracker: tracker.read(last_step, reply.answer.move if reply else None))
        if steps:
            self._history += await self._reason(lambda tracker: list(map(tracker.for_the_player, steps)))
            self._steps += steps
            self._legal = self._in_background(self._find_legal_moves())
        return bool(steps)

    async def _answer(self, question: _Question) -> Answer:
        """The player's best by the deadline, or failing that a random move."""
        step, request, overtaken, legal = question
        await self._wait_for(request, overtaken)
        answer = request.answer
        fault = answer.fault or (None if answer.move or overtaken.done() else LATE)
        if fault:
            self._note_fault(step, fault)
        overtaken.cancel()
        if answer.move:
            return answer
        await asyncio.wait([legal], timeout=timeout_until(request.deadline))
        return self._any_move(legal.result() if legal.done() else None)

    def _any_move(self, legal: tuple[Term, ...] | None = None) -> Answer:
        """Where the legal moves are not known, the last ones that were have the best chance."""
        return Answer(random.choice((self._last_legal if legal is None else legal) or [NO_MOVE]))

    def _new_question(self) -> "asyncio.Future[None]":
        """Ends the wait for the last one. The result is done when this one is overtaken in turn."""
        self._overtaken.cancel()
        self._overtaken = asyncio.Future()
        return self._overtaken

    async def _wait_for(self, request: Request, overtaken: "asyncio.Future[None]") -> None:
        events: list[asyncio.Future[Any]] = [asyncio.wrap_future(request.finished), overtaken]
        try:
            await asyncio.wait(events, timeout=timeout_until(request.deadline), return_when=asyncio.FIRST_COMPLETED)
        finally:
            events[0].cancel()  # The player may finish after the event loop has.
        engine = request.answer.engine
        if engine and engine != self._engine:
            self._engine = engine
            self._engine_has_changed.set()
            _log.info("%s: on %s", self._name, printable(engine))
        strategy = request.answer.strategy
        if strategy and strategy != self._strategy:
            self._strategy = strategy
            _log.info("%s: strategy: %s", self._name, printable(strategy, 2000))

    def _is_in_the_opening(self, step: int) -> bool:
        return step <= self.start.opening_steps

    def _look_for_lateness(self) -> None:
        """A master does not say that a reply came too late. It only goes on without it."""
        reply = self._replies.get(len(self._history))
        step = self._history[-1]
        if not reply:
            self._margin.grow(f"{self._name}: the master went on before our reply", self.start.playclock)
        elif reply.answer.move != (step.move if isinstance(step, Observation) else step[self._tracker.seat]):
            self._margin.grow(f"{self._name}: the master replaced our move", self.start.playclock)

    def _note_fault(self, step: int, fault: Fault) -> None:
        self._faults.append((step, fault))
        _log.warning("%s step %d: the player failed: %s", self._name, step, printable(fault.message, 600))
        self._tracebacks.show("The player", f"at step {step}", fault.traceback)

    def _note_reply(self, step: int, answer: Answer, arrival: float, deadline: float) -> None:
        now = time.monotonic()
        clock = self.start.playclock
        self._replies[step] = _Reply(answer, now - arrival)
        value = "-" if answer.value is None else f"{answer.value:.1f}"
        move = printable(answer.move or NO_MOVE)
        left = arrival + clock - now
        _log.info(
            "%s step %d: %s, value %s, %d iterations, %.2f s left",
            self._name,
            step,
            move,
            value,
            answer.iterations or 0,
            left,
        )
        if now - deadline > left and not self._is_in_the_opening(step):
            self._margin.grow(f"{self._name}: our reply used over half of the margin", clock)

    def _make_record(self, tracker: Tracker, player: Entrant, outcome: Outcome) -> MatchRecord:
        roles = list(map(str, tracker.game.roles))

        def ours(value: Result, others: Any = None) -> list[Result]:
            return [value if seat == tracker.seat else others for seat in range(len(roles))]

        replies = [self._replies.get(step) for step in range(1, len(tracker.moves) + 1)]
        role = roles[tracker.seat]
        seen = SeenTracebacks()
        return MatchRecord(
            id=self.start.match_id,
            game=f"game-{tracker.sheet.digest[:8]}",
            roles=roles,
            players=ours(player.label, "unknown"),
            player_specs=ours(player.text, ""),
            goals=list(outcome.goals),
            completed=outcome.completed,
            truncated=outcome.truncated,
            moves=[list(map(str, moves)) for moves in tracker.moves],
            opening=min(self.start.opening_steps, len(tracker.moves)),
            percepts=[ours(list(map(str, own)), []) for own in tracker.percepts if tracker.sheet.has_percepts],
            errors=[error_entry(step, role, fault, seen) for step, fault in self._faults],
            warnings=outcome.warnings,
            times=[ours(reply and round(reply.seconds, 4)) for reply in replies],
            values=[ours(reply and reply.answer.value) for reply in replies],
            iterations=[ours(reply and reply.answer.iterations) for reply in replies],
            strategies={role: self._strategy} if self._strategy else {},
            startclock=self.start.startclock,
            playclock=self.start.playclock,
            seed=self._seed,
            started=self._started,
            rules_hash=tracker.sheet.digest,
            rules=tracker.sheet.kif,
        )

    def _in_background(self, work: Coroutine[Any, Any, Result]) -> "asyncio.Task[Result]":
        task = asyncio.create_task(work)
        self._tasks.add(task)  # The event loop alone would not keep it alive.
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(_may_go_unawaited)
        return task

    def _in_thread(self, work: Callable[[], Result]) -> "asyncio.Future[Result]":
        """In a thread of its own, which unlike one of a pool can be interrupted, and cannot hold up the exit."""
        outcome: concurrent.futures.Future[Result] = concurrent.futures.Future()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                with self._interrupter.guard():
                    result = work()
                outcome.set_result(result)
            except TimeUp:
                outcome.set_exception(_BrokenOff("the match is over"))
            except Exception as failure:
                outcome.set_exception(failure)

        threading.Thread(target=run, daemon=True).start()
        future = asyncio.wrap_future(outcome)
        future.add_done_callback(_may_go_unawaited)
        return future


def _may_go_unawaited(future: "asyncio.Future[Any]") -> None:
    """Looking at its exception keeps asyncio from logging it."""
    if not future.cancelled():
        future.exception()


def _read_rules(start: Start) -> Game:
    sheet = Rulesheet.read(Source.from_text(start.rules, "START"))
    _ = sheet.digest  # It takes a while, and with it the text and the spelling that the event loop will ask for.
    return on_prover(sheet)
