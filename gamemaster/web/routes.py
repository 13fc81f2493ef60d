"""The HTTP interface of the page. It is internal, and changes with the page."""

import asyncio
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiohttp import web

from gamemaster.reports.page import POLICY
from gamemaster.web.app import WebApp
from gamemaster.web.catalogue import MAX_UPLOAD_BYTES, SentFile
from gamemaster.web.guard import guard
from gamemaster.web.refusals import Refusal, TooLarge, Unknown
from gamemaster.web.summaries import Json
from ggp.records.files import file_name_for
from ggp.runtime.settings import convert

_STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where they may be wrong.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_MAX_RECORD_BYTES = 16_000_000
_MAX_REQUEST_BYTES = 100_000
_LONGEST_WAIT_SECONDS = 20.0
_POLL_SECONDS = 0.03


def new_application(app: WebApp, host: str) -> web.Application:
    """The page's routes, behind their guard."""
    application = web.Application(middlewares=[guard(host)])
    routes = _Routes(app)
    match = "/api/matches/{id}"
    application.add_routes(
        [
            web.get("/", routes.file),
            web.get("/static/{name}", routes.file),
            web.get("/api/games", routes.games),
            web.post("/api/games", routes.upload_game),
            web.get("/api/games/{id}", routes.game),
            web.get("/api/games/{id}/check", routes.check),
            web.get("/api/games/{id}/playtest", routes.playtest),
            web.post("/api/games/{id}/playtest", routes.playtest),
            web.get("/api/games/{id}/playtest/page", routes.playtest_page),
            web.post("/api/games/{id}/remove", routes.remove_game),
            web.get("/api/records", routes.records),
            web.post("/api/records", routes.upload_record),
            web.get("/api/tournaments/{id}", routes.tournament),
            web.get("/api/tournaments/{id}/plots", routes.plots),
            web.post("/api/matches", routes.start),
            web.get(match, routes.match),
            web.get(match + "/frames/{step:[0-9]{1,9}}", routes.frame),
            web.get(match + "/record", routes.download),
            web.post(match + "/move", routes.move),
            web.post(match + "/back", routes.take_back),
            web.post(match + "/hint", routes.hint),
            web.get(match + "/analysis", routes.analysis),
            web.post(match + "/analysis", routes.analysis),
            web.post(match + "/stop", routes.stop),
        ]
    )
    return application


class _Routes:
    def __init__(self, app: WebApp) -> None:
        self._app = app
        self._files = {path.name: path for path in _STATIC.iterdir() if path.suffix in _TYPES}

    async def file(self, request: web.Request) -> web.Response:
        path = self._files.get(request.match_info.get("name", "index.html"))
        if not path:
            raise Unknown("there is no such file")
        return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")

    async def games(self, request: web.Request) -> web.Response:
        return await _answer(self._app.games)

    async def game(self, request: web.Request) -> web.Response:
        return await _answer(lambda: self._app.game(request.match_info["id"]))

    async def upload_game(self, request: web.Request) -> web.Response:
        """Add a game. Of the two files of a video game, one comes first in the body, as for `upload_record`."""
        content = await _body(request, MAX_UPLOAD_BYTES)
        first, rest = _split(request, content)
        files = [*filter(None, [first]), SentFile(request.query.get("name", ""), rest)]
        return await _answer(lambda: self._app.catalogue.upload(*files).to_json())

    async def check(self, request: web.Request) -> web.Response:
        return await _answer(lambda: self._app.check(request.match_info["id"]))

    async def playtest(self, request: web.Request) -> web.Response:
        (seconds,) = await _fields(request, seconds=int) if request.method == "POST" else [None]
        return await _answer(lambda: self._app.playtest(request.match_info["id"], seconds))

    async def playtest_page(self, request: web.Request) -> web.Response:
        status = await asyncio.to_thread(self._app.playtest, request.match_info["id"])
        if not status["result"]:
            raise Unknown("these rules have had no playtest since the server started")
        headers = {"Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'"}
        return web.Response(text=status["result"]["page"], content_type="text/html", headers=headers)

    async def remove_game(self, request: web.Request) -> web.Response:
        self._app.catalogue.remove(request.match_info["id"])
        return web.json_response({})

    async def records(self, request: web.Request) -> web.Response:
        return await _answer(lambda: self._app.records(dict(request.query)))

    async def upload_record(self, request: web.Request) -> web.Response:
        """Open a match file. A rulesheet may come first in the body, and `rules_bytes` then gives its length."""
        rulesheet, content = _split(request, await _body(request, _MAX_RECORD_BYTES))
        query = request.query
        return await _answer(lambda: self._app.open(query.get("name", ""), content, query.get("game", ""), rulesheet))

    async def tournament(self, request: web.Request) -> web.Response:
        return await _answer(lambda: self._app.tournament(request.match_info["id"]))

    async def plots(self, request: web.Request) -> web.Response:
        return await _answer(lambda: self._app.plots(request.match_info["id"]))

    async def start(self, request: web.Request) -> web.Response:
        game, players, level = await _fields(request, game=str, players=list, level=str)
        return await _answer(lambda: self._app.start(game, list(map(str, players)), level))

    async def match(self, request: web.Request) -> web.Response:
        """The details of a match. Given the revision that the page has, the answer waits for a newer one."""
        match = await asyncio.to_thread(self._app.match, request.match_info["id"])
        deadline = time.perf_counter() + _LONGEST_WAIT_SECONDS
        while (revision := await asyncio.to_thread(lambda: match.revision)) == request.query.get("after"):
            if time.perf_counter() > deadline:
                break
            await asyncio.sleep(_POLL_SECONDS)
        return await _answer(lambda: match.details() | {"revision": revision})

    async def frame(self, request: web.Request) -> web.Response:
        return await _answer(lambda: self._app.match(request.match_info["id"]).frame(int(request.match_info["step"])))

    async def download(self, request: web.Request) -> web.Response:
        record = await asyncio.to_thread(lambda: self._app.match(request.match_info["id"]).record())
        name = "-".join(map(file_name_for, [str(record.started)[:19], record.game, " ".join(record.players)]))
        disposition = f'attachment; filename="{name}.json"'
        return web.json_response(record.to_json(), headers={"Content-Disposition": disposition})

    async def move(self, request: web.Request) -> web.Response:
        seat, step, move = await _fields(request, seat=int, step=int, move=str)
        await asyncio.to_thread(self._app.running_match(request.match_info["id"]).move, seat, step, move)
        return web.json_response({})

    async def take_back(self, request: web.Request) -> web.Response:
        seat, step = await _fields(request, seat=int, step=int)
        self._app.running_match(request.match_info["id"]).take_back(seat, step)
        return web.json_response({})

    async def hint(self, request: web.Request) -> web.Response:
        seat, step = await _fields(request, seat=int, step=int)
        return await _answer(lambda: self._app.hint(request.match_info["id"], step, seat))

    async def analysis(self, request: web.Request) -> web.Response:
        return await _answer(lambda: self._app.analysis(request.match_info["id"], begins=request.method == "POST"))

    async def stop(self, request: web.Request) -> web.Response:
        self._app.running_match(request.match_info["id"]).stop()
        return web.json_response({})


async def _answer(work: Callable[[], Json]) -> web.Response:
    return web.json_response(text=await asyncio.to_thread(lambda: json.dumps(work())))


async def _body(request: web.Request, limit: int) -> bytes:
    content = bytearray()
    async for chunk in request.content.iter_chunked(1 << 16):
        content += chunk
        if len(content) > limit:
            raise TooLarge(f"that is larger than the limit of {limit:,} bytes")
    return bytes(content)


def _split(request: web.Request, content: bytes) -> tuple[SentFile | None, bytes]:
    """The file of rules at the start of a body, if the query names one, and the rest."""
    text = request.query.get("rules_bytes", "")
    length = int(text) if text.isdecimal() and len(text) < 12 else 0
    if length > MAX_UPLOAD_BYTES:
        raise TooLarge(f"the rulesheet is larger than the limit of {MAX_UPLOAD_BYTES:,} bytes")
    return SentFile(request.query.get("rules_name", ""), content[:length]) if length else None, content[length:]


async def _fields(request: web.Request, **kinds: type) -> list[Any]:
    body = await _body(request, _MAX_REQUEST_BYTES)
    try:
        content = convert("the request", json.loads(body), dict)
    except (ValueError, RecursionError):
        raise Refusal(f"expected a JSON object with {', '.join(kinds)}") from None
    return [convert(name, content.get(name), kind) for name, kind in kinds.items()]
