"""A player that answers a game master's messages."""

import asyncio
import logging
import re
import time
from pathlib import Path

from ggp.errors import GGPError
from ggp.hosting.background_training import BackgroundTraining
from ggp.hosting.patience import longest_silence
from ggp.hosting.spec import Entrant
from ggp.hosting.supervisor import WorkerRunner
from ggp.protocol.http_reader import decode_body
from ggp.protocol.messages import Abort, Info, LastStep, Message, Ping, Play, Preview, Start, Stop, parse_message
from ggp.protocol.served_match import ServedMatch
from ggp.protocol.timing import Margin
from ggp.records.files import new_record_path, write_record
from ggp.wording import counted, printable

_SMALL_MESSAGE_BYTES = 20_000
FORGET_SECONDS = 3600.0
"""A match whose master has fallen silent can be taken up again for this long, unless another starts."""
_RECORD_SECONDS = 10.0
_STOP_SECONDS = 0.3  # The reply to STOP or ABORT waits this long for the record to be written.
_log = logging.getLogger("ggp")


def refused(failure: GGPError) -> str:
    """The reply to a message that makes no sense. It goes into the log too."""
    reply = printable(str(failure).partition("\n")[0], 500)
    _log.warning("Refused a message: %s", reply)
    return reply


class PlayerService:
    """Plays one match at a time. All of it runs on the event loop."""

    def __init__(
        self,
        player: Entrant,
        runner: WorkerRunner,
        *,
        name: str,
        margin: Margin,
        out: Path | None,
        training: BackgroundTraining | None = None,
    ) -> None:
        self._player = player
        self._training = training
        self._runner = runner
        self._name = re.sub(r"[^A-Za-z0-9_.+-]+", "_", name) or "ggp"
        self._margin = margin
        self._out = out
        self._encoding = "utf-8"
        self._match: ServedMatch | None = None
        self._busy_until = 0.0
        self._forget: asyncio.TimerHandle | None = None
        self._saving: set[asyncio.Task[None]] = set()

    @property
    def match(self) -> ServedMatch | None:
        return self._match

    @property
    def is_busy(self) -> bool:
        return self._match is not None and time.perf_counter() < self._busy_until

    async def respond(self, body: bytes, arrival: float) -> tuple[int, bytes]:
        """The status and the body of the reply to a message."""

        def read() -> tuple[str, Message]:
            text, encoding = decode_body(body)
            return encoding, parse_message(text)

        try:
            encoding, message = read() if len(body) < _SMALL_MESSAGE_BYTES else await asyncio.to_thread(read)
            status = 200
            reply = await self.reply(message, arrival)
            if not body.isascii() and reply != "busy":  # Java's masters write and read their platform's encoding.
                self._encoding = encoding
        except GGPError as failure:
            status = 400
            reply = refused(failure)
        return status, reply.encode(self._encoding, "replace")

    async def reply(self, message: Message, arrival: float) -> str:
        """The reply to a message. Raises a `GGPError` for one that makes no sense, which then has changed nothing."""
        match message:
            case Info():
                return f"((name {self._name}) (status {'busy' if self.is_busy else 'available'}))"
            case Ping(is_stanford=True):
                return "nil" if self.is_busy else "ready"
            case Ping():
                return "busy" if self.is_busy else "available"
            case Preview():
                return "busy" if self.is_busy else "ready"
            case Start():
                return await self._start(message, arrival)
        if self._match is None or message.match_id.lower() != self._match.start.match_id.lower():
            return "aborted" if isinstance(message, Abort) and not self.is_busy else "busy"
        match message:
            case Play():
                self._renew_timeouts(self._match)
                return await self._match.play(message.last_step, arrival)
            case Stop():
                await asyncio.wait([self._end(self._match, message.last_step)], timeout=_STOP_SECONDS)
                return "done"
            case Abort():
                await asyncio.wait([self._end(self._match)], timeout=_STOP_SECONDS)
                return "aborted"

    async def close(self) -> None:
        """Save the match that is running."""
        if self._training:
            self._training.end()
        self._training = None
        if self._match:
            self._end(self._match)
        if self._saving:
            await asyncio.wait(self._saving, timeout=1)

    async def _start(self, start: Start, arrival: float) -> str:
        if self._match and self.is_busy:
            is_repeated = start == self._match.start and not self._match.has_had_a_play
            return "ready" if is_repeated else "busy"
        if self._match:
            self._end(self._match)
        if self._training:
            self._training.end()
        match = ServedMatch(start, self._runner, self._margin, arrival)
        self._match = match
        match.loaded.add_done_callback(lambda _: self._drop_if_broken(match))
        self._renew_timeouts(match)
        await match.get_ready()
        return "ready"

    def _drop_if_broken(self, match: ServedMatch) -> None:
        if not match.loaded.cancelled() and match.loaded.exception() and self._match is match:
            self._let_go()

    def _renew_timeouts(self, match: ServedMatch) -> None:
        silence = longest_silence(match.start.startclock, match.start.playclock)
        self._busy_until = time.perf_counter() + silence
        if self._forget:
            self._forget.cancel()
        self._forget = asyncio.get_running_loop().call_later(silence + FORGET_SECONDS, self._end, match)

    def _let_go(self) -> None:
        self._match = None
        if self._forget:
            self._forget.cancel()

    def _end(self, match: ServedMatch, final_step: LastStep | None = None) -> "asyncio.Task[None]":
        self._let_go()
        match.end()
        saving = asyncio.create_task(self._save_record(match, final_step))
        self._saving.add(saving)
        saving.add_done_callback(self._saving.discard)
        return saving

    async def _save_record(self, match: ServedMatch, final_step: LastStep | None) -> None:
        name = printable(match.start.match_id, 60)
        try:
            record = await asyncio.wait_for(match.record(final_step, self._player), _RECORD_SECONDS)
            goals = printable(
                ", ".join(f"{role} {goal}" for role, goal in zip(record.roles, record.goals, strict=True))
            )
            outcome = f"goals {goals}" if record.completed else ", ".join(record.warnings) or "not played to its end"
            _log.info("%s: over after %s, %s", name, counted(len(record.moves), "step"), outcome)
            if self._training and not self._match:
                self._training.begin(match.start.rules)
            if self._out:
                await asyncio.to_thread(write_record, new_record_path(self._out, record, record.id), record)
        except (GGPError, TimeoutError) as failure:
            _log.warning("%s: no record: %s", name, printable(str(failure) or "its rules are too slow"))
        finally:
            match.abandon()
