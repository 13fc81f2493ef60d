"""Running the web server until it is interrupted."""

import asyncio
import contextlib
import logging
import signal
import webbrowser
from pathlib import Path

from aiohttp import web

from gamemaster.web.app import WebApp
from gamemaster.web.guard import is_loopback
from gamemaster.web.routes import new_application
from ggp import UsageError
from ggp.evaluation.models.folder import check_models
from ggp.hosting.spec import Address
from ggp.protocol.sockets import cannot_listen
from ggp.runtime.interruption import on_stop_signals

_log = logging.getLogger("ggp")


def serve(folder: Path | None, *, host: str, port: int, opens_browser: bool, models: Path | None = None) -> None:
    """Serve the page until a signal to stop."""
    if folder and folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    if models:
        check_models(models)
    with contextlib.closing(WebApp(folder, models and models.absolute())) as app:
        asyncio.run(_listen(app, folder, Address(host, port), opens_browser))


async def _listen(app: WebApp, folder: Path | None, address: Address, opens_browser: bool) -> None:
    runner = web.AppRunner(
        new_application(app, address.host), access_log=None, handler_cancellation=True, shutdown_timeout=0.1
    )
    await runner.setup()
    stopped = asyncio.Event()
    loop = asyncio.get_running_loop()
    on_stop_signals(lambda: loop.is_closed() or loop.call_soon_threadsafe(_stop, stopped))
    try:
        try:
            await web.TCPSite(runner, address.host, address.port).start()
        except (OSError, UnicodeError) as failure:
            raise UsageError(cannot_listen(address, failure)) from None
        url = _announce(folder, Address(address.host, runner.addresses[0][1]))
        if opens_browser:
            await asyncio.to_thread(webbrowser.open, url)
        await stopped.wait()
    finally:
        await runner.cleanup()


def _stop(stopped: asyncio.Event) -> None:
    """Begin to shut down. A second Ctrl-C then does not wait for the matches to be saved."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    stopped.set()


def _announce(folder: Path | None, address: Address) -> str:
    if not is_loopback(address.host):
        _log.warning("Anyone who can reach this port can read the records and start matches.")
    if not folder:
        _log.info("No folder was given, so matches are not saved.")
    elif not folder.exists():
        _log.info("%s does not exist yet. It is made when the first match is saved.", folder)
    url = f"http://{Address('localhost', address.port) if address.host in ('0.0.0.0', '::') else address}/"
    _log.info("Open %s in a browser. Ctrl-C stops the server.", url)
    return url
