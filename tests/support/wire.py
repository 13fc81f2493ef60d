"""Both ends of the wire, written apart from the project's own."""

import contextlib
import re
import socket
import socketserver
import threading
import time

from tests.support.processes import PATIENCE
from tests.support.rules import TIC_TAC_TOE


def post(body, length=None):
    body = body if isinstance(body, bytes) else body.encode()
    return b"POST / HTTP/1.0\r\nContent-Length: %d\r\n\r\n" % (len(body) if length is None else length) + body


def connect(address):
    connection = socket.create_connection((address.host, address.port), PATIENCE)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def read_to_the_close(connection):
    """The status, the head and the body. It returns only if the server closes the connection."""
    with connection, connection.makefile("rb") as stream:
        head, _, body = stream.read().rpartition(b"\r\n\r\n")
    return int(re.findall(rb"HTTP/1\.\d (\d+)", head)[-1]), head.decode().lower(), body


def send(address, *pieces):
    connection = connect(address)
    for number, piece in enumerate(pieces):
        time.sleep(0.002 if number else 0)
        connection.sendall(piece)
    return read_to_the_close(connection)


def say(address, message, status=200):
    found, _, body = send(address, post(message))
    assert found == status, body
    return body.decode()


def start_message(match_id="m", role="xplayer", rules=TIC_TAC_TOE, clocks="5 5"):
    return f"(start {match_id} {role} ({rules}\n) {clocks})"


def unused_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def http_reply(body):
    return f"HTTP/1.0 200 OK\r\nContent-length: {len(body)}\r\n\r\n{body}".encode()


@contextlib.contextmanager
def stand_in(respond, *, keep_open=False):
    """A player that, like ggp-base's, serves one connection at a time and counts the length in characters.

    `respond` gets each message, and returns the bytes to send, or None for silence.
    Yields its address and the list of requests so far.
    """
    requests = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError), self.request.makefile("r", encoding="utf-8", newline="") as stream:
                head = "".join(iter(lambda: stream.readline() or "\r\n", "\r\n"))
                body = stream.read(int(re.search(r"(?i)content-length: (\d+)", head)[1]))
                requests.append(body)
                reply = respond(body)
                self.request.sendall(reply or b"")
                if reply is None or keep_open:
                    stream.read()

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}", requests
        finally:
            server.shutdown()
