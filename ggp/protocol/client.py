"""Sending a message to a player, in the plainest form that there is, and reading whatever it calls a reply.

A plain socket does this, since it has to accept what HTTP clients refuse, and keep one deadline for the whole exchange.
"""

import re
import selectors
import socket
import time

from ggp.hosting.spec import Address
from ggp.protocol.http_reader import Completeness, HttpError, HttpReader, decode_body
from ggp.protocol.sockets import first_connection
from ggp.runtime.clock import wait_until

_CONNECT_SECONDS = 5.0
_QUIET_SECONDS = 0.1


def exchange(address: Address, message: str, deadline: float) -> str:
    """Send a message, and return the reply.

    Raises `TimeoutError` at the deadline, and another `OSError` if there is no connection or no HTTP reply.
    """
    with connect(address, deadline) as connection:
        connection.sendall(request_bytes(address, message))
        return read_reply(connection, deadline)


def connect(address: Address, deadline: float) -> socket.socket:
    try:
        connection = first_connection(address, time.perf_counter() + min(_CONNECT_SECONDS, _left(deadline)))
    except (TimeoutError, UnicodeError):
        raise ConnectionError(f"{address} accepts no connection") from None
    connection.settimeout(max(0.001, deadline - time.perf_counter()))
    return connection


def request_bytes(address: Address, message: str) -> bytes:
    """A message as an HTTP request. It must be ASCII, since ggp-base's player counts the length in characters."""
    headers = {
        "Accept": "text/delim",
        "Host": str(address),
        "Sender": "GAMESERVER",
        "Receiver": "PLAYER",
        "Content-Type": "text/acl",
        "Content-Length": len(message),
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST / HTTP/1.0\r\n{head}\r\n{message}".encode("ascii", "replace")


def read_reply(connection: socket.socket, deadline: float) -> str:
    """The body of the reply. Its status is ignored, as real masters ignore it."""
    reader = HttpReader()
    completeness = Completeness.UNFINISHED
    while completeness != Completeness.FINISHED:
        may_be_all = completeness == Completeness.PLAUSIBLE and bool(reader.body)
        try:
            data = _receive(connection, min(deadline, time.perf_counter() + _QUIET_SECONDS) if may_be_all else deadline)
            if not data:
                break
            completeness = reader.feed(data)
        except (TimeoutError, ConnectionResetError):
            if not may_be_all:
                raise
            break
        except HttpError as failure:
            raise ConnectionError(str(failure)) from None
    if not re.match(r"HTTP/\S+ +[0-9]{3}", reader.first_line or ""):
        raise ConnectionError("the reply is not HTTP" if reader.size else "the connection was closed with no reply")
    text, _ = decode_body(bytes(reader.body))
    return text.strip()


def _receive(connection: socket.socket, deadline: float) -> bytes:
    _left(deadline)
    with selectors.DefaultSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        if not wait_until(deadline, selector.select):
            raise TimeoutError
    return connection.recv(1 << 16)


def _left(deadline: float) -> float:
    left = deadline - time.perf_counter()
    if left <= 0:
        raise TimeoutError
    return left
