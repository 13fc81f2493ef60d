"""A player behind HTTP."""

import asyncio
import contextlib
import functools
import gc
import ipaddress
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from ggp.errors import GGPError, UsageError
from ggp.evaluation.models.folder import check_models, warn
from ggp.hosting.background_training import BackgroundTraining
from ggp.hosting.factories import BuiltInFactory, PlayerFactory
from ggp.hosting.spec import Address, parse_player
from ggp.hosting.supervisor import WorkerRunner
from ggp.protocol.bridge import Bridge, bridge_page, is_for_the_bridge
from ggp.protocol.http_frontend import HttpFrontend, HttpRequest
from ggp.protocol.http_reader import decode_body
from ggp.protocol.origins import Origins
from ggp.protocol.service import PlayerService, refused
from ggp.protocol.sockets import cannot_listen
from ggp.protocol.timing import Margin
from ggp.reasoner.loading import load_circuit_kernels
from ggp.records.files import prepare_folder, write_file
from ggp.runtime.interruption import on_stop_signals
from ggp.wording import printable

BUILD_SECONDS = 180.0
"""Play goes on meanwhile, so the server can give a circuit longer than `load` does."""

_log = logging.getLogger("ggp")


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
    origins: Sequence[str] = (),
    bridge: Path | None = None,
) -> None:
    """Answer game masters until a signal to stop. The port opens only when the player is ready for a clock."""
    entrant = parse_player(player, checks_models=False)
    if not isinstance(entrant.source, PlayerFactory):
        raise UsageError(f"{entrant.text} is a remote player, which serves itself")
    if entrant.is_human:
        raise UsageError("the server's player has no terminal, so it cannot be human")
    if bridge and not origins:
        raise UsageError("--bridge needs --allow-origin, with the address of the site that has the manager")
    allowed = Origins(origins)
    name = name or (entrant.label if entrant.label != entrant.text else "ggp")
    if out:
        prepare_folder(out)
    training = _look_after_models(entrant.source, learning_seconds)
    with contextlib.closing(WorkerRunner(entrant.source, ponders=ponders, build_seconds=BUILD_SECONDS)) as runner:
        load_circuit_kernels()  # The server follows a match on the circuit that its worker builds.
        runner.await_player()
        service = PlayerService(entrant, runner, name=name, margin=Margin(margin), out=out, training=training)
        gc.freeze()  # A full collection then has little to look at.
        announce = functools.partial(_announce, entrant.label, name, bridge)
        asyncio.run(_serve_until_signalled(service, allowed, Address(host, port), announce))


def _look_after_models(factory: PlayerFactory, learning_seconds: float | None) -> BackgroundTraining | None:
    """Check the player's models, and set up learning between matches. A damaged model only gets a warning."""
    if not (isinstance(factory, BuiltInFactory) and factory.models):
        if learning_seconds:
            raise UsageError("--learn needs a player with a folder of models, such as --player auto:models=DIR")
        return None
    if learning_seconds:
        prepare_folder(factory.models)
    check_models(factory.models, warn)
    return (
        BackgroundTraining(factory.models, learning_seconds, factory.options.most_threads) if learning_seconds else None
    )


class _Dispatcher:
    """Takes each message to the service or to its bridge, if its origin may send it."""

    def __init__(self, service: PlayerService, origins: Origins) -> None:
        self._service = service
        self._bridge = Bridge(service)
        self._origins = origins

    async def respond(self, request: HttpRequest) -> tuple[int, bytes]:
        method, headers, body, arrival = request
        refusal = self._origins.refusal(method, headers, needs_allowed_origin=is_for_the_bridge(body or b""))
        if refusal:
            _log.warning("Refused a message: %s", refusal)
            return 403, refusal.encode()
        if body is None:
            return 200, b""
        if not is_for_the_bridge(body):
            return await self._service.respond(body, arrival)
        try:
            text, _ = decode_body(body)
            return 200, (await self._bridge.reply(text, arrival)).encode()
        except GGPError as failure:
            return 400, refused(failure).encode()


async def _serve_until_signalled(
    service: PlayerService, origins: Origins, address: Address, on_listening: Callable[[list[Address]], None]
) -> None:
    loop = asyncio.get_running_loop()
    stopped = asyncio.Event()
    on_stop_signals(lambda: loop.is_closed() or loop.call_soon_threadsafe(stopped.set))
    frontend = HttpFrontend(_Dispatcher(service, origins).respond)
    try:
        server = await loop.create_server(frontend, address.host, address.port, backlog=512)
    except (OSError, UnicodeError) as failure:
        raise UsageError(cannot_listen(address, failure)) from None
    try:
        on_listening([Address(*listener.getsockname()[:2]) for listener in server.sockets])
        await stopped.wait()
    finally:
        server.close()
        await service.close()
        frontend.close()


def _announce(label: str, name: str, bridge: Path | None, addresses: list[Address]) -> None:
    if bridge:
        host = "localhost" if ipaddress.ip_address(addresses[0].host).is_unspecified else addresses[0].host
        write_file(bridge, bridge_page(name, f"http://{Address(host, addresses[0].port)}/"))
        _log.info("Put %s beside the manager's pages, open it, and name the player %s there", bridge, name)
    _log.info("%s is listening on %s", printable(label), ", ".join(map(str, addresses)))
    if all(ipaddress.ip_address(address.host).is_loopback for address in addresses):
        _log.info("Only this machine can reach it. To let other machines in, add --host 0.0.0.0")
