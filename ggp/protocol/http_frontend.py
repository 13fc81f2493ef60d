"""The server's connections. Aiohttp writes every reply, but cannot read the requests of old game masters.

So it is told that a request without a body has come, and its handler reads the real one with an `HttpReader`.
"""

import asyncio
import contextlib
import re
import time
import urllib.parse
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, cast

from aiohttp import web

from ggp.protocol.http_reader import Completeness, HttpError, HttpReader

MAX_CONNECTIONS = 256
MAX_BUFFERED_BYTES = 64 << 20
READ_SECONDS = 30.0

_QUIET_SECONDS = 0.25
_LINGER_SECONDS = 2.0
_STAND_IN_REQUEST = b"POST / HTTP/1.0\r\n\r\n"
_HEADERS = {"Content-Type": "text/acl", "X-Content-Type-Options": "nosniff"}
_CORS_TO_READ = {"Access-Control-Allow-Origin": "*"}
_CORS_TO_SEND = {
    "Access-Control-Allow-Methods": "POST, GET, OPTIONS",
    "Access-Control-Allow-Headers": "Sender, Receiver, Content-Type, Accept",
    "Access-Control-Allow-Private-Network": "true",
}


class HttpRequest(NamedTuple):
    """A request that has been read."""

    method: str
    headers: Mapping[str, str]
    message: bytes | None
    """The message in it. A HEAD or OPTIONS request has none."""
    arrival: float
    """The time of its first byte."""


Respond = Callable[[HttpRequest], Awaitable[tuple[int, bytes]]]
"""From a request to a status and a reply."""


class HttpFrontend:
    """Makes an asyncio protocol for each connection. Past a limit, the one waited on the longest is dropped."""

    def __init__(self, respond: Respond) -> None:
        self.respond = respond
        self.connections: list[_HttpConnection] = []

    def __call__(self) -> asyncio.Protocol:
        return _HttpConnection(self)

    def make_room(self) -> None:
        """Drop connections until the limits hold."""
        if len(self.connections) > MAX_CONNECTIONS:
            next((x for x in self.connections if not x.awaits_reply), self.connections[-1]).drop()
        while sum(connection.buffered for connection in self.connections) > MAX_BUFFERED_BYTES:
            next(connection for connection in self.connections if connection.buffered).drop()

    def close(self) -> None:
        """Drop every connection."""
        for connection in self.connections.copy():
            connection.drop()


class _HttpConnection(asyncio.Protocol):
    """One request and its reply."""

    def __init__(self, frontend: HttpFrontend) -> None:
        self.buffered = 0
        self.awaits_reply = False
        self._frontend = frontend
        self._aiohttp = web.Server(self._handle, access_log=None)()
        self._stream = asyncio.StreamReader()
        self._arrival = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._stream.set_transport(transport)
        self._aiohttp.connection_made(transport)
        self._aiohttp.data_received(_STAND_IN_REQUEST)
        self._frontend.connections.append(self)
        self._frontend.make_room()

    def data_received(self, data: bytes) -> None:
        self._arrival = self._arrival or time.perf_counter()
        self._stream.feed_data(data)

    def eof_received(self) -> bool:
        """Keep the connection open, since a client may shut its sending side and still wait for the reply."""
        self._stream.feed_eof()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.drop()
        self._stream.feed_eof()
        self._aiohttp.connection_lost(None)

    def drop(self) -> None:
        if self in self._frontend.connections:
            self._frontend.connections.remove(self)
            self._transport.abort()

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        method = ""
        try:
            reader = await self._read(request)
            method, message = _method_and_message(reader)
            self.awaits_reply = True
            status, reply = await self._frontend.respond(HttpRequest(method, reader.headers, message, self._arrival))
        except HttpError as failure:
            status = failure.status
            reply = str(failure).encode()
        self.awaits_reply = False
        response = web.Response(status=status, body=reply, headers=_headers_for(method, status))
        # Closing while bytes still come in would reset the connection, and could destroy the reply on its way.
        with contextlib.suppress(OSError):
            await response.prepare(request)
            await response.write_eof()
            self._transport.write_eof()
            async with asyncio.timeout(_LINGER_SECONDS):
                while await self._stream.read(1 << 16):
                    pass
        return response

    async def _read(self, request: web.BaseRequest) -> HttpReader:
        reader = HttpReader()
        completeness = Completeness.UNFINISHED
        deadline = time.perf_counter() + READ_SECONDS
        try:
            while completeness != Completeness.FINISHED and _may_have_more(reader):
                patience = _QUIET_SECONDS if completeness == Completeness.PLAUSIBLE else READ_SECONDS
                async with asyncio.timeout(min(patience, deadline - time.perf_counter())):
                    data = await self._stream.read(1 << 18)
                had_head = reader.first_line is not None
                if not data:
                    raise EOFError
                completeness = reader.feed(data)
                self.buffered = reader.size
                self._frontend.make_room()
                if not had_head and not reader.body and reader.headers.get("expect", "").lower() == "100-continue":
                    await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        except TimeoutError:
            if completeness == Completeness.UNFINISHED:
                raise HttpError(408, f"the request was not complete after {READ_SECONDS:.0f} s") from None
        except (EOFError, ConnectionError):
            if self._transport.is_closing():
                raise HttpError(400, "the connection was lost") from None
        finally:
            self.buffered = 0
        return reader


def _may_have_more(reader: HttpReader) -> bool:
    """Whether more of a request can be on its way. Only a POST has a body without saying so."""
    is_post = reader.first_line is None or reader.first_line.upper().startswith("POST")
    return is_post or reader.headers.get("content-length", "0") != "0"


def _headers_for(method: str, status: int) -> dict[str, str]:
    """The headers of a reply. A page that is refused may read why, but its CORS preflight is granted nothing."""
    if status != 403:
        return _HEADERS | _CORS_TO_READ | _CORS_TO_SEND
    return _HEADERS if method == "OPTIONS" else _HEADERS | _CORS_TO_READ


def _method_and_message(reader: HttpReader) -> tuple[str, bytes | None]:
    """The method and the message of a request. The message is the body, or for a GET the path."""
    line = re.fullmatch(r"(?i)([a-z]{3,7}) /?(.*?)(?: HTTP/[0-9.]+)?", reader.first_line or "")
    if not line:
        raise HttpError(400, "this is not an HTTP request")
    method = line[1].upper()
    match method:
        case "POST":
            return method, bytes(reader.body)
        case "GET":
            path = urllib.parse.unquote_to_bytes(line[2].replace("+", " ").encode("latin-1"))
            return method, path or bytes(reader.body)
        case "OPTIONS" | "HEAD":
            return method, None
    raise HttpError(405, "")
