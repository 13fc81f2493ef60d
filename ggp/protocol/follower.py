"""Following a match from the event loop: at first on the prover, and on the circuit once that is built."""

import asyncio
import functools
from collections.abc import Callable, Mapping

from ggp.core.observation import Step
from ggp.core.source import Source
from ggp.core.terms import Term
from ggp.gdl.rulesheet import Rulesheet
from ggp.protocol.background import BackgroundWork, Interrupted, Result
from ggp.protocol.messages import LastStep, Start
from ggp.protocol.tracker import Tracker
from ggp.reasoner.loading import on_prover, with_cached_circuit
from ggp.runtime.interruption import TimeUp

_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 0.5


class MatchFollower:
    """Keeps the steps of a match, and runs its `Tracker` in threads. It knows nothing of deadlines."""

    tracker: Tracker
    legal: "asyncio.Task[tuple[Term, ...]]"
    """Our moves after all the steps so far."""

    def __init__(self, start: Start, work: BackgroundWork) -> None:
        self.history: list[Step] = []
        """The steps as the player is told them."""
        self.last_legal: tuple[Term, ...] = ()
        """Our moves in the last state for which they are known."""
        self.spelling: Mapping[str, str] = {}
        self.is_over = False
        self._start = start
        self._work = work
        self._steps: list[Step] = []
        self._moving = asyncio.Lock()

    async def read_rules(self) -> Tracker:
        self.tracker = await self._work.in_thread(lambda: _tracker_on_the_prover(self._start))
        self.spelling = self.tracker.sheet.spelling
        return self.tracker

    def begin(self) -> None:
        """Start working out the first legal moves, and watching for the circuit."""
        self.legal = self._work.as_task(self._find_legal_moves())
        self._work.as_task(self._watch_for_the_circuit())

    def look_for_the_circuit(self) -> "asyncio.Task[None]":
        """Look in the cache now, since a whole pause can outlast a short play clock."""
        return self._work.as_task(self._move_to_the_circuit())

    async def take_in(self, last_step: LastStep, our_reply: str | None) -> bool:
        """Add the steps that a message tells of, and say whether it had any. The legal moves follow later."""
        steps = await self.reason(lambda tracker: tracker.read(last_step, our_reply))
        if steps:
            self.history += await self.reason(lambda tracker: list(map(tracker.for_the_player, steps)))
            self._steps += steps
            self.legal = self._work.as_task(self._find_legal_moves())
        return bool(steps)

    async def reason(self, work: Callable[[Tracker], Result]) -> Result:
        """Do work on the tracker as it is after all the steps. If the circuit comes meanwhile, begin again there."""
        tracker = self.tracker
        steps = self._steps.copy()

        def catch_up_and_work() -> Result:
            if tracker is not self.tracker:  # The interruption came before this thread had begun.
                raise TimeUp
            tracker.catch_up(steps)
            return work(tracker)

        try:
            return await self._work.in_thread(catch_up_and_work)
        except Interrupted:
            if tracker is self.tracker:
                raise
        return await self.reason(work)

    async def _find_legal_moves(self) -> tuple[Term, ...]:
        self.last_legal = await self.reason(Tracker.legal_in_time)
        return self.last_legal

    @property
    def _wants_the_circuit(self) -> bool:
        return not self.is_over and self.tracker.game.engine == "prover"

    async def _watch_for_the_circuit(self) -> None:
        """The worker builds the circuit, since parts of a build would hold this process's interpreter lock."""
        pause = _FIRST_PAUSE_SECONDS
        while self._wants_the_circuit:
            await self._move_to_the_circuit()
            pause = min(1.2 * pause, _LONGEST_PAUSE_SECONDS)
            await asyncio.sleep(pause)

    async def _move_to_the_circuit(self) -> None:
        """Follow the match on the circuit from now on, if that is in the cache."""
        async with self._moving:
            if not self._wants_the_circuit:
                return
            faster = await self._work.in_thread(lambda: with_cached_circuit(self.tracker.game))
            if faster:
                tracker = await self._work.in_thread(functools.partial(Tracker, self._start, faster))
                # Catching up can take seconds, in which the old tracker must go on answering.
                while len(tracker.moves) < len(self._steps):
                    await self._work.in_thread(functools.partial(tracker.catch_up, self._steps.copy()))
                self.tracker = tracker
                self._work.interrupt()


def _tracker_on_the_prover(start: Start) -> Tracker:
    sheet = Rulesheet.read(Source.from_text(start.rules, "START"))
    _ = sheet.digest  # This also works out the text and the spelling, which would be too slow on the event loop.
    return Tracker(start, on_prover(sheet))
