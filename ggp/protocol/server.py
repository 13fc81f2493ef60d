"""A player behind HTTP."""

import asyncio
import contextlib
import gc
import ipaddress
import logging
import os
import socket
import time
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from ggp.errors import GGPError, UsageError
from ggp.gdl.source import decode
from ggp.players.recipes import Recipe
from ggp.players.spec import Address, parse_player
from ggp.players.supervisor import WorkerRunner
from ggp.protocol.doorway import ARRIVAL, Doorway
from ggp.protocol.margin import Margin
from ggp.protocol.messages import parse_message
from ggp.protocol.service import PlayerService
from ggp.reasoner.loading import load_circuit_kernels
from ggp.records.files import prepare_folder
from ggp.signals import on_stop_signals
from ggp.wording import printable

BUILD_SECONDS = 180.0
"""Play goes on meanwhile, so the server can give a circuit longer than `load` does."""

_SMALL_MESSAGE_CHARACTERS = 20_000
_HEADERS = {
    "Content-Type": "text/acl",
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "POST, GET, OPTIONS",
    "Access-Control-Allow-Headers": "Sender, Receiver, Content-Type, Accept",
    "Access-Control-Allow-Private-Network": "true",
    "X-Content-Type-Options": "nosniff",
}
_log = logging.getLogger("ggp")


def serve(
    player: str, *, host: str, port: int, name: str | None, margin: float | None, ponders: bool, out: Path | None
) -> None:
    """Answer game masters until a signal to stop. The port opens only when the player is ready for a clock."""
    entrant = parse_player(player)
    if not isinstance(entrant.source, Recipe):
        raise UsageError(f"{entrant.text} is a remote player, which serves itself")
    if entrant.is_human:
        raise UsageError("the server's player has no terminal, so it cannot be human")
    if out:
        prepare_folder(out)
    with contextlib.closing(WorkerRunner(entrant.source, ponders=ponders, build_seconds=BUILD_SECONDS)) as runner:
        load_circuit_kernels()  # The server follows a match on the circuit that its worker builds.
        runner.await_player()
        name = name or (entrant.label if entrant.label != entrant.text else "ggp")
        service = PlayerService(entrant, runner, name=name, margin=Margin(margin), out=out)
        gc.freeze()  # A full collection then has little to look at.
        asyncio.run(_serve_until_signalled(service, entrant.label, host, port))


@contextlib.asynccontextmanager
async def listening(service: PlayerService, host: str, port: int) -> AsyncIterator[list[Address]]:
    doorway = Doorway(web.Server(_Handler(service).handle, access_log=None))
    try:
        server = await asyncio.get_running_loop().create_server(doorway, host, port, backlog=512)
    except (OSError, UnicodeError) as failure:
        is_system_error = isinstance(failure, OSError) and not isinstance(failure, socket.gaierror)
        cause = os.strerror(failure.errno) if is_system_error and failure.errno else failure  # type: ignore[union-attr]
        raise UsageError(f"cannot listen on {Address(host, port)}: {cause}") from None
    try:
        yield [Address(*listener.getsockname()[:2]) for listener in server.sockets]
    finally:
        server.close()
        await service.close()
        doorway.close()


async def _serve_until_signalled(service: PlayerService, label: str, host: str, port: int) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    on_stop_signals(lambda: loop.is_closed() or loop.call_soon_threadsafe(stopped.set))
    async with listening(service, host, port) as addresses:
        _log.info("%s is listening on %s", printable(label), ", ".join(map(str, addresses)))
        if all(ipaddress.ip_address(address.host).is_loopback for address in addresses):
            _log.info("Only this machine can reach it. To let other machines in, add --host 0.0.0.0")
        await stopped.wait()


class _Handler:
    def __init__(self, service: PlayerService) -> None:
        self._service = service
        self._encoding = "utf-8"

    async def handle(self, request: web.BaseRequest) -> web.Response:
        if request.method != "POST":
            return web.Response(status=405 if request.method == "PUT" else 200, body=b"", headers=_HEADERS)
        arrival = request.transport.get_extra_info(ARRIVAL) if request.transport else time.monotonic()
        body = await request.content.read()
        try:
            is_small = len(body) < _SMALL_MESSAGE_CHARACTERS
            message = (
                parse_message(decode(body))
                if is_small
                else await asyncio.to_thread(lambda: parse_message(decode(body)))
            )
            status, reply = 200, await self._service.reply(message, arrival)
            if not body.isascii() and reply != "busy":
                self._encoding = _encoding_of(body)
        except GGPError as failure:
            status, reply = 400, printable(str(failure).partition("\n")[0], 500)
            _log.warning("Refused a message: %s", reply)
        return web.Response(status=status, body=reply.encode(self._encoding, "replace"), headers=_HEADERS)


def _encoding_of(body: bytes) -> str:
    """Java's masters write in their platform's encoding, and read replies in it too."""
    try:
        body.decode("utf-8")
    except UnicodeDecodeError:
        return "latin-1"
    return "utf-8"
