"""Work that goes on beside the server's event loop."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from ggp.protocol.messages import MessageError
from ggp.runtime.interruption import Interrupter, TimeUp

Result = TypeVar("Result")


class Interrupted(MessageError):
    """Work in a thread was interrupted."""


class BackgroundWork:
    """The tasks and the threads of one match. Nobody has to await them."""

    def __init__(self) -> None:
        self._interrupter = Interrupter()
        self._tasks: set[asyncio.Task[Any]] = set()

    def as_task(self, work: Coroutine[Any, Any, Result]) -> "asyncio.Task[Result]":
        task = asyncio.create_task(work)
        self._tasks.add(task)  # The event loop alone would not keep it alive.
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(_silence)
        return task

    def in_thread(self, work: Callable[[], Result]) -> "asyncio.Future[Result]":
        """Run work in a new thread. Unlike a pool's, that can be interrupted, and cannot hold up the exit."""
        outcome: concurrent.futures.Future[Result] = concurrent.futures.Future()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                with self._interrupter.guard():
                    result = work()
                outcome.set_result(result)
            except TimeUp:
                outcome.set_exception(Interrupted("the match is over"))
            except Exception as failure:
                outcome.set_exception(failure)

        threading.Thread(target=run, daemon=True).start()
        future = asyncio.wrap_future(outcome)
        future.add_done_callback(_silence)
        return future

    def interrupt(self) -> None:
        """Make the threads that are running now end with `Interrupted`."""
        self._interrupter.interrupt()


def _silence(future: "asyncio.Future[Any]") -> None:
    """Keep asyncio from logging an exception that nobody awaits, by looking at it."""
    if not future.cancelled():
        future.exception()
