"""The connections of the server. Each request is read whole and repaired here, and only then given to aiohttp."""

import asyncio
import contextlib
import http
import re
import time
import urllib.parse
from collections.abc import Callable, Iterable
from typing import Any, cast

from ggp.protocol.http_reader import Completeness, HttpError, HttpReader

MAX_CONNECTIONS = 256
MAX_BUFFERED_BYTES = 64 << 20
READ_SECONDS = 30.0
ARRIVAL = "arrival"
"""The key under which a transport gives the time of its request's first byte."""

_QUIET_SECONDS = 0.25
_LINGER_SECONDS = 2.0


class Doorway:
    """A protocol factory. Past a limit, the connection that has been waited on the longest is dropped."""

    def __init__(self, new_handler: Callable[[], asyncio.Protocol]) -> None:
        self.new_handler = new_handler
        self.connections: dict[_Connection, None] = {}

    def __call__(self) -> asyncio.Protocol:
        return _Connection(self)

    def make_room(self) -> None:
        if len(self.connections) > MAX_CONNECTIONS:
            next(filter(_Connection.can_be_dropped, self.connections), next(reversed(self.connections))).drop()
        while sum(connection.buffered for connection in self.connections) > MAX_BUFFERED_BYTES:
            next(connection for connection in self.connections if connection.buffered).drop()

    def close(self) -> None:
        for connection in list(self.connections):
            connection.drop()


class _Connection(asyncio.Protocol):
    def __init__(self, doorway: Doorway) -> None:
        self.arrival = 0.0
        self.is_answered = False
        self._doorway = doorway
        self._reader: HttpReader | None = HttpReader()
        self._handler: asyncio.Protocol | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._give_up_at = time.monotonic() + READ_SECONDS
        self._peer_has_finished = False

    @property
    def buffered(self) -> int:
        return self._reader.size if self._reader else 0

    def can_be_dropped(self) -> bool:
        return self._reader is not None or self.is_answered

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._doorway.connections[self] = None
        self._wait_for_more(Completeness.UNFINISHED)
        self._doorway.make_room()

    def data_received(self, data: bytes) -> None:
        if not (reader := self._reader):
            return
        self.arrival = self.arrival or time.monotonic()
        had_head = reader.first_line is not None
        try:
            completeness = reader.feed(data)
        except HttpError as failure:
            self._refuse(failure.status, str(failure))
            return
        if completeness == Completeness.FINISHED or (reader.first_line is not None and not _has_body(reader)):
            self._hand_over()
            return
        if not had_head and reader.headers.get("expect", "").lower() == "100-continue":
            self.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        self._wait_for_more(completeness)
        self._doorway.make_room()

    def eof_received(self) -> bool:
        """A client may shut its sending side, and still wait for the reply."""
        self._peer_has_finished = True
        if self._reader:
            self._hand_over()
        return not self.is_answered

    def connection_lost(self, exc: Exception | None) -> None:
        self._forget()
        if self._handler:
            self._handler.connection_lost(None)
            self._handler = None

    def drop(self) -> None:
        self._forget()
        self.transport.abort()

    def finish(self) -> None:
        """Closing while bytes still come in would reset the connection, and could destroy the reply on its way."""
        if self.is_answered:
            return
        self.is_answered, self._reader = True, None
        if self._peer_has_finished or self.transport.is_closing():
            self.transport.close()
            return
        with contextlib.suppress(OSError):
            self.transport.write_eof()
        self._set_timer(_LINGER_SECONDS, self.drop)

    def _forget(self) -> None:
        self._doorway.connections.pop(self, None)
        self._reader = None
        self._set_timer(None)

    def _wait_for_more(self, completeness: Completeness) -> None:
        left = self._give_up_at - time.monotonic()
        if completeness == Completeness.PLAUSIBLE:
            self._set_timer(min(_QUIET_SECONDS, left), self._hand_over)
        else:
            self._set_timer(left, lambda: self._refuse(408, f"the request was not complete after {READ_SECONDS:.0f} s"))

    def _set_timer(self, seconds: float | None, action: Callable[[], None] = lambda: None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, action)

    def _hand_over(self) -> None:
        assert self._reader
        if not (request := _plain_request(self._reader)):
            self._refuse(400, "this is not an HTTP request")
            return
        self._reader = None
        self._set_timer(None)
        self._handler = self._doorway.new_handler()
        self._handler.connection_made(_Outlet(self))
        self._handler.data_received(request)

    def _refuse(self, status: int, reason: str) -> None:
        head = f"HTTP/1.0 {status} {http.HTTPStatus(status).phrase}\r\nAccess-Control-Allow-Origin: *\r\n"
        self.transport.write(f"{head}Content-Length: {len(reason)}\r\n\r\n{reason}".encode())
        self.finish()


def _has_body(reader: HttpReader) -> bool:
    return (reader.first_line or "").upper().startswith("POST") or reader.headers.get("content-length", "0") != "0"


def _plain_request(reader: HttpReader) -> bytes | None:
    """The same message as a flawless HTTP/1.0 request, after whose reply aiohttp closes the connection."""
    if not (line := re.fullmatch(r"(?i)([a-z]{3,7}) /?(.*?)(?: HTTP/[0-9.]+)?", reader.first_line or "")):
        return None
    method, body = line[1].upper(), bytes(reader.body)
    if method == "GET":
        body = urllib.parse.unquote_to_bytes(line[2].replace("+", " ").encode("latin-1")) or body
    method = {"GET": "POST", "POST": "POST", "OPTIONS": "OPTIONS", "HEAD": "HEAD"}.get(method, "PUT")
    return f"{method} / HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


class _Outlet(asyncio.Transport):
    """What aiohttp takes for its socket."""

    def __init__(self, connection: _Connection) -> None:
        super().__init__()
        self._connection = connection

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._connection.arrival if name == ARRIVAL else default

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if not self.is_closing():
            self._connection.transport.write(data)

    def writelines(self, list_of_data: Iterable[bytes | bytearray | memoryview]) -> None:
        self.write(b"".join(list_of_data))

    def is_closing(self) -> bool:
        return self._connection.is_answered or self._connection.transport.is_closing()

    def close(self) -> None:
        self._connection.finish()

    def abort(self) -> None:
        self._connection.drop()

    def pause_reading(self) -> None:
        """The whole request is in already."""

    def resume_reading(self) -> None:
        """Reading is never paused."""
