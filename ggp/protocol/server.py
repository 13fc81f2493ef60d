"""A player behind HTTP."""

import asyncio
import contextlib
import gc
import ipaddress
import logging
import os
import re
import socket
import time
from collections.abc import AsyncIterator
from pathlib import Path

from ggp.errors import GGPError, UsageError
from ggp.hosting.factories import BuiltInFactory, PlayerFactory
from ggp.hosting.practice import Practice
from ggp.hosting.spec import Address, Entrant, parse_player
from ggp.hosting.supervisor import WorkerRunner
from ggp.learning.models.folder import check_models, warn
from ggp.players.time_policy import Margin, longest_silence
from ggp.protocol.http_frontend import HttpFrontend
from ggp.protocol.messages import Abort, Info, LastStep, Message, Ping, Play, Preview, Start, Stop, parse_message
from ggp.protocol.served_match import ServedMatch
from ggp.reasoner.loading import load_circuit_kernels
from ggp.records.files import new_record_path, prepare_folder, write_record
from ggp.runtime.interruption import on_stop_signals
from ggp.runtime.storage import text_of
from ggp.wording import counted, printable

BUILD_SECONDS = 180.0
"""Play goes on meanwhile, so the server can give a circuit longer than `load` does."""

_SMALL_MESSAGE_BYTES = 20_000
FORGET_SECONDS = 3600.0
"""A match whose master has fallen silent can be taken up again for this long, unless another starts."""
_RECORD_SECONDS = 10.0
_STOP_SECONDS = 0.3  # The reply to STOP or ABORT waits this long for the record to be written.
_log = logging.getLogger("ggp")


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
        practice: Practice | None = None,
    ) -> None:
        self._player = player
        self._practice = practice
        self._runner = runner
        self._name = re.sub(r"[^A-Za-z0-9_.+-]+", "_", name) or "ggp"
        self._margin = margin
        self._out = out
        self._encoding = "utf-8"
        self._match: ServedMatch | None = None
        self._busy_until = 0.0
        self._forget: asyncio.TimerHandle | None = None
        self._filing: set[asyncio.Task[None]] = set()

    @property
    def is_busy(self) -> bool:
        return self._match is not None and time.monotonic() < self._busy_until

    async def respond(self, body: bytes, arrival: float) -> tuple[int, bytes]:
        """The status and the body of the reply to a message."""

        def read() -> tuple[str, Message]:
            return (text := text_of(body)), parse_message(text)

        try:
            text, message = read() if len(body) < _SMALL_MESSAGE_BYTES else await asyncio.to_thread(read)
            status, reply = 200, await self.reply(message, arrival)
            if not body.isascii() and reply != "busy":  # Java's masters write and read their platform's encoding.
                self._encoding = "utf-8" if body.endswith(text.encode()) else "latin-1"
        except GGPError as failure:
            status, reply = 400, printable(str(failure).partition("\n")[0], 500)
            _log.warning("Refused a message: %s", reply)
        return status, reply.encode(self._encoding, "replace")

    async def reply(self, message: Message, arrival: float) -> str:
        """The reply. Raises a `GGPError` for a message that makes no sense, which then has changed nothing."""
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
                self._hear_of(self._match)
                return await self._match.play(message.last_step, arrival)
            case Stop():
                await asyncio.wait([self._end(self._match, message.last_step)], timeout=_STOP_SECONDS)
                return "done"
            case Abort():
                await asyncio.wait([self._end(self._match)], timeout=_STOP_SECONDS)
                return "aborted"

    async def close(self) -> None:
        """Save the match that is running."""
        if self._practice:
            self._practice.end()
        self._practice = None
        if self._match:
            self._end(self._match)
        if self._filing:
            await asyncio.wait(self._filing, timeout=1)

    async def _start(self, start: Start, arrival: float) -> str:
        if self._match and self.is_busy:
            is_repeated = start == self._match.start and not self._match.has_had_a_play
            return "ready" if is_repeated else "busy"
        if self._match:
            self._end(self._match)
        if self._practice:
            self._practice.end()
        match = self._match = ServedMatch(start, self._runner, self._margin, arrival)
        match.loaded.add_done_callback(lambda _: self._drop_if_broken(match))
        self._hear_of(match)
        await match.get_ready()
        return "ready"

    def _drop_if_broken(self, match: ServedMatch) -> None:
        if not match.loaded.cancelled() and match.loaded.exception() and self._match is match:
            self._let_go()

    def _hear_of(self, match: ServedMatch) -> None:
        silence = longest_silence(match.start.startclock, match.start.playclock)
        self._busy_until = time.monotonic() + silence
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
        filing = asyncio.create_task(self._file(match, final_step))
        self._filing.add(filing)
        filing.add_done_callback(self._filing.discard)
        return filing

    async def _file(self, match: ServedMatch, final_step: LastStep | None) -> None:
        name = printable(match.start.match_id, 60)
        try:
            record = await asyncio.wait_for(match.record(final_step, self._player), _RECORD_SECONDS)
            goals = printable(
                ", ".join(f"{role} {goal}" for role, goal in zip(record.roles, record.goals, strict=True))
            )
            outcome = f"goals {goals}" if record.completed else ", ".join(record.warnings) or "not played to its end"
            _log.info("%s: over after %s, %s", name, counted(len(record.moves), "step"), outcome)
            if self._practice and not self._match:
                self._practice.begin(match.start.rules)
            if self._out:
                await asyncio.to_thread(write_record, new_record_path(self._out, record, record.id), record)
        except (GGPError, TimeoutError) as failure:
            _log.warning("%s: no record: %s", name, printable(str(failure) or "its rules are too slow"))
        finally:
            match.abandon()


def serve(
    player: str,
    *,
    host: str,
    port: int,
    name: str | None,
    margin: float | None,
    ponders: bool,
    out: Path | None,
    learning_seconds: float | None = None,
) -> None:
    """Answer game masters until a signal to stop. The port opens only when the player is ready for a clock."""
    entrant = parse_player(player, checks_models=False)
    if not isinstance(entrant.source, PlayerFactory):
        raise UsageError(f"{entrant.text} is a remote player, which serves itself")
    if entrant.is_human:
        raise UsageError("the server's player has no terminal, so it cannot be human")
    if out:
        prepare_folder(out)
    practice = _look_after_models(entrant.source, learning_seconds)
    with contextlib.closing(WorkerRunner(entrant.source, ponders=ponders, build_seconds=BUILD_SECONDS)) as runner:
        load_circuit_kernels()  # The server follows a match on the circuit that its worker builds.
        runner.await_player()
        name = name or (entrant.label if entrant.label != entrant.text else "ggp")
        service = PlayerService(entrant, runner, name=name, margin=Margin(margin), out=out, practice=practice)
        gc.freeze()  # A full collection then has little to look at.
        asyncio.run(_serve_until_signalled(service, entrant.label, host, port))


def _look_after_models(factory: PlayerFactory, learning_seconds: float | None) -> Practice | None:
    """A damaged model is no reason to stay away from a tournament."""
    if not (isinstance(factory, BuiltInFactory) and factory.models):
        if learning_seconds:
            raise UsageError("--learn needs a player with a folder of models, such as --player auto:models=DIR")
        return None
    if learning_seconds:
        prepare_folder(factory.models)
    check_models(factory.models, warn)
    return Practice(factory.models, learning_seconds, factory.options.most_threads) if learning_seconds else None


@contextlib.asynccontextmanager
async def listening(service: PlayerService, host: str, port: int) -> AsyncIterator[list[Address]]:
    """The service on a port. It gives the addresses that it listens on."""
    frontend = HttpFrontend(service.respond)
    try:
        server = await asyncio.get_running_loop().create_server(frontend, host, port, backlog=512)
    except (OSError, UnicodeError) as failure:
        is_system_error = isinstance(failure, OSError) and not isinstance(failure, socket.gaierror)
        cause = os.strerror(failure.errno) if is_system_error and failure.errno else failure  # type: ignore[union-attr]
        raise UsageError(f"cannot listen on {Address(host, port)}: {cause}") from None
    try:
        yield [Address(*listener.getsockname()[:2]) for listener in server.sockets]
    finally:
        server.close()
        await service.close()
        frontend.close()


async def _serve_until_signalled(service: PlayerService, label: str, host: str, port: int) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    on_stop_signals(lambda: loop.is_closed() or loop.call_soon_threadsafe(stopped.set))
    async with listening(service, host, port) as addresses:
        _log.info("%s is listening on %s", printable(label), ", ".join(map(str, addresses)))
        if all(ipaddress.ip_address(address.host).is_loopback for address in addresses):
            _log.info("Only this machine can reach it. To let other machines in, add --host 0.0.0.0")
        await stopped.wait()
