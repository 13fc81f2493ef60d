"""Connecting to a host that has several addresses, and saying why a port cannot be listened on."""

import errno
import socket
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from threading import Thread
from typing import Any

from ggp.hosting.spec import Address
from ggp.runtime.clock import wait_until

_HEAD_START_SECONDS = 0.25  # As in RFC 8305.
_MOST_HEAD_START = 0.2  # Of the time that there is.
_ACCESS_DENIED_ON_WINDOWS = 10013
_CAUSES = {
    errno.EADDRINUSE: "the port is already in use; --port takes another",
    errno.EACCES: "the system keeps that port for itself; --port takes another",
    _ACCESS_DENIED_ON_WINDOWS: "the port is reserved or already in use; --port takes another",
    errno.EADDRNOTAVAIL: "that is no address of this machine",
}
_last_good: dict[Address, Any] = {}


def first_connection(address: Address, deadline: float) -> socket.socket:
    """A connection to whichever of a host's addresses accepts first. Raises `OSError` if none does in time.

    The next is tried before the last has failed, since Windows takes two seconds to refuse `localhost` in IPv6.
    """
    untried = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
    untried.sort(key=lambda own: own[4] != _last_good.get(address))
    head_start = min(_HEAD_START_SECONDS, _MOST_HEAD_START * (deadline - time.perf_counter()))
    running: dict[Future[socket.socket], Any] = {}
    failure: BaseException = TimeoutError()
    try:
        while untried or running:
            if untried:
                family, _, _, _, place = untried.pop(0)
                running[_attempt(family, place, deadline)] = place
            until = min(deadline, time.perf_counter() + head_start) if untried else deadline
            if not wait_until(until, lambda seconds: wait(running, seconds, FIRST_COMPLETED).done) and not untried:
                raise TimeoutError
            for attempt in [own for own in running if own.done()]:
                place = running.pop(attempt)
                if not attempt.exception():
                    _last_good[address] = place
                    return attempt.result()
                failure = attempt.exception() or failure
        raise failure
    finally:
        for attempt in running:
            attempt.add_done_callback(_hang_up)


def _attempt(family: socket.AddressFamily, place: Any, deadline: float) -> "Future[socket.socket]":
    outcome: Future[socket.socket] = Future()

    def connect() -> None:
        connection = None
        try:
            connection = socket.socket(family)
            connection.settimeout(max(0.001, deadline - time.perf_counter()))
            connection.connect(place)
            outcome.set_result(connection)
        except OSError as failure:
            if connection:
                connection.close()
            outcome.set_exception(failure)

    Thread(target=connect, daemon=True).start()
    return outcome


def _hang_up(attempt: "Future[socket.socket]") -> None:
    if not attempt.exception():
        attempt.result().close()


def cannot_listen(address: Address, failure: OSError | UnicodeError) -> str:
    """A message for a server that could not start."""
    is_unknown = isinstance(failure, socket.gaierror | UnicodeError)
    cause = "there is no such host" if is_unknown else _CAUSES.get(getattr(failure, "errno", 0), str(failure))
    return f"cannot listen on {address}: {cause}"
