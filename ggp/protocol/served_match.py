"""One match that the server plays, and its deadlines, which hold whatever the player or the rules do."""

import asyncio
import contextlib
import logging
import random
import time
from typing import Any, NamedTuple

from ggp.core.observation import Observation
from ggp.core.terms import Term, canonical, rename
from ggp.errors import GGPError, LimitError
from ggp.gdl.stanford.translation import NOOP
from ggp.hosting.runner import LATE, Answer, Assignment, Request
from ggp.hosting.spec import Entrant
from ggp.hosting.supervisor import WorkerRunner
from ggp.protocol.background import BackgroundWork
from ggp.protocol.follower import MatchFollower
from ggp.protocol.messages import NO_MOVE, LastStep, Start
from ggp.protocol.recorder import MatchRecorder, SentReply
from ggp.protocol.timing import OPENING_MOVE_SECONDS, Margin, seems_late
from ggp.protocol.tracker import Outcome, Tracker
from ggp.reasoner.background import BackgroundBuild
from ggp.records.record import MatchRecord
from ggp.runtime.clock import timeout_until

_log = logging.getLogger("ggp")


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
        self._work = BackgroundWork()
        self._follower = MatchFollower(start, self._work)
        self._recorder = MatchRecorder(start)
        self._in_order = asyncio.Lock()
        self._overtaken: asyncio.Future[None] = asyncio.Future()
        self._overtaken.set_result(None)
        self._start_deadline = arrival + start.startclock - margin.of(start.startclock)
        self.loaded = asyncio.create_task(self._load())

    async def get_ready(self) -> None:
        """Wait until the player is ready, or the start clock is nearly up. Raises an error if the rules are broken."""
        await asyncio.wait([self.loaded], timeout=timeout_until(self._start_deadline))
        if self.loaded.done() and not self._follower.is_over:
            self.loaded.result()
            if self.has_had_a_play:  # The master has not waited.
                return
            overtaken = self._new_question()
            await self._wait_for(self._start_request, overtaken)
            # On the prover, the first step may take us longer than the play clock.
            events = [self._follower.look_for_the_circuit(), overtaken]
            await asyncio.wait(events, timeout=timeout_until(self._start_deadline), return_when=asyncio.FIRST_COMPLETED)
            fault = self._start_request.answer.fault
            if fault:
                self._recorder.note_fault(0, fault)

    async def play(self, last_step: LastStep | None, arrival: float) -> str:
        """Our move, in the spelling of START."""
        clock = self.start.playclock
        self.has_had_a_play = True
        deadline = arrival + clock - self._margin.of(clock)
        guess = asyncio.Future[SentReply]()
        if self._is_in_the_opening(len(self._follower.history) + 1 + (last_step is not None)):
            deadline = min(deadline, arrival + OPENING_MOVE_SECONDS)
        asking = self._work.as_task(self._ask(last_step, deadline, guess))
        await asyncio.wait([asking], timeout=timeout_until(deadline))
        if asking.done():
            question = asking.result()
            if not question:
                return NO_MOVE
            answer = await self._answer(question)
            self._note_reply(question.step, answer, arrival, deadline)
            asyncio.get_running_loop().call_later(0.01, self._runner.recover)  # By then the reply has left.
        else:
            _log.warning("%s: the rules are too slow to follow in time, so the move is a guess", self._recorder.name)
            answer = self._any_move()
            guess.set_result(SentReply(answer, time.perf_counter() - arrival))
        return rename(answer.move or NO_MOVE, self._follower.spelling)

    async def for_the_manager(self, reply: str) -> str:
        """A reply of `play` in infix, for Stanford's manager. It is empty unless our role is in control."""
        if reply == NO_MOVE or (reply == NOOP and not await self._follower.reason(Tracker.is_in_control)):
            return ""
        return self._follower.tracker.sheet.notation.show(canonical(reply))

    def end(self) -> None:
        """Free the player at once. A PLAY that is still open gets the best move so far."""
        self._follower.is_over = True
        self._overtaken.cancel()
        self._runner.stop(self._follower.history, completed=False)
        self._margin.end_match()

    async def record(self, final_step: LastStep | None, player: Entrant) -> MatchRecord:
        """The record of the match, with the step that STOP tells of."""
        async with self._in_order:
            await asyncio.shield(self.loaded)
            was_stopped = False
            with contextlib.suppress(GGPError):
                await self._take_in(final_step)
                was_stopped = final_step is not None
            await asyncio.wait([self._follower.legal])
            try:
                return await self._follower.reason(
                    lambda tracker: self._recorder.record(tracker, player, tracker.outcome(was_stopped))
                )
            except LimitError as failure:
                tracker = self._follower.tracker
                outcome = Outcome.cut_off(failure, (0,) * len(tracker.game.roles))
                return await self._work.in_thread(lambda: self._recorder.record(tracker, player, outcome))

    def abandon(self) -> None:
        """Stop reasoning about rules that may take for ever."""
        self._work.interrupt()

    async def _load(self) -> None:
        start = self.start
        tracker = await self._follower.read_rules()
        self._recorder.note_rules(tracker)
        if not self._follower.is_over:
            build = BackgroundBuild(tracker.game)
            role = tracker.game.roles[tracker.seat]
            assignment = Assignment(build, role, self._recorder.seed, start.match_id, start.startclock, start.playclock)
            self._start_request = self._runner.start(assignment, self._start_deadline)
        self._follower.begin()

    async def _ask(
        self, last_step: LastStep | None, deadline: float, guess: "asyncio.Future[SentReply]"
    ) -> _Question | None:
        """Take in the last step and ask the player, unless the match is over or a `guess` has been sent by then."""
        async with self._in_order:
            await asyncio.shield(self.loaded)
            legal_before = self._follower.legal
            has_advanced = await self._take_in(last_step)
            step = len(self._follower.history) + 1
            if guess.done():
                self._recorder.replies[step] = guess.result()
            if guess.done() or self._follower.is_over:
                return None
            if has_advanced and not self._is_in_the_opening(step - 1):
                self._look_for_lateness(legal_before.result())
            request = self._runner.choose(self._follower.history, deadline)
            return _Question(step, request, self._new_question(), self._follower.legal)

    async def _take_in(self, last_step: LastStep | None) -> bool:
        """Pass a message's last step on to the follower, and say whether the match has advanced."""
        if last_step is None:
            return False
        await self._follower.legal
        reply = self._recorder.replies.get(len(self._follower.history) + 1)
        return await self._follower.take_in(last_step, reply.answer.move if reply else None)

    async def _answer(self, question: _Question) -> Answer:
        """The player's best move by the deadline, or failing that a random one."""
        step, request, overtaken, legal = question
        await self._wait_for(request, overtaken)
        answer = request.answer
        fault = answer.fault or (None if answer.move or overtaken.done() else LATE)
        if fault:
            self._recorder.note_fault(step, fault)
        overtaken.cancel()
        if answer.move:
            return answer
        await asyncio.wait([legal], timeout=timeout_until(request.deadline))
        return self._any_move(legal.result() if legal.done() else None)

    def _any_move(self, legal: tuple[Term, ...] | None = None) -> Answer:
        """A random legal move. If those are not known yet, the last that were known have the best chance."""
        return Answer(random.choice((self._follower.last_legal if legal is None else legal) or [NO_MOVE]))

    def _new_question(self) -> "asyncio.Future[None]":
        """End the wait for the last question. Returns a future that is done when the next one ends this wait."""
        self._overtaken.cancel()
        self._overtaken = asyncio.Future()
        return self._overtaken

    async def _wait_for(self, request: Request, overtaken: "asyncio.Future[None]") -> None:
        events: list[asyncio.Future[Any]] = [asyncio.wrap_future(request.finished), overtaken]
        try:
            await asyncio.wait(events, timeout=timeout_until(request.deadline), return_when=asyncio.FIRST_COMPLETED)
        finally:
            events[0].cancel()  # The player may finish after the event loop has.
        if self._recorder.note_engine(request.answer.engine):
            self._follower.look_for_the_circuit()
        self._recorder.note_strategy(request.answer.strategy)

    def _is_in_the_opening(self, step: int) -> bool:
        return step <= self.start.opening_steps

    def _look_for_lateness(self, legal: tuple[Term, ...]) -> None:
        """Widen the margin if the master went on without our reply, which is the only sign that it was late."""
        reply = self._recorder.replies.get(len(self._follower.history))
        step = self._follower.history[-1]
        made = step.move if isinstance(step, Observation) else step[self._follower.tracker.seat]
        if not reply:
            self._grow_margin("the master went on before our reply")
        elif seems_late(reply.answer.move, made, legal):
            self._grow_margin("the master replaced our move")

    def _note_reply(self, step: int, answer: Answer, arrival: float, deadline: float) -> None:
        now = time.perf_counter()
        self._recorder.note_reply(step, answer, now - arrival)
        left = arrival + self.start.playclock - now
        if now - deadline > left and not self._is_in_the_opening(step):
            self._grow_margin("our reply used over half of the margin")

    def _grow_margin(self, reason: str) -> None:
        self._margin.grow(f"{self._recorder.name}: {reason}", self.start.playclock)
