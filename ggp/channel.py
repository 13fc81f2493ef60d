"""A child process of this project, and Python objects going to and from it. Internal.

Children are started with `subprocess`: `multiprocessing` would run the user's script again, and fails inside Dask.
"""

import _thread
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import psutil

_EXIT_SECONDS = 1.0


class Child:
    """Runs `python -m module`. `receive` is called in a thread with each message, and with None at the end."""

    def __init__(self, module: str, receive: Callable[[Any], None]) -> None:
        search_path = [str(Path(entry).absolute()) for entry in (*sys.path, str(Path(__file__).parent.parent))]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(dict.fromkeys(search_path))},
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self._process.stdout, receive], daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        """Never waits, even for a child that does not read."""
        self._outbox.put(pickle.dumps(message))

    def close(self, patience: float = _EXIT_SECONDS) -> None:
        """End the child and all that it has started. Within `patience` it may go by itself."""
        family = descendants(self._process.pid) if self.is_alive else []
        self._outbox.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._process.kill()
        self._process.wait()
        end_processes(family)

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (content := self._outbox.get()) is not None:
                pipe.write(content)
                pipe.flush()

    def _read(self, pipe: IO[bytes], receive: Callable[[Any], None]) -> None:
        with pipe:
            for message in _messages(pipe):
                receive(message)
        receive(None)


class Parent:
    """The child's end. The child exits when the parent closes it or dies."""

    def __init__(self) -> None:
        # The pipes move out of the way of `print` and `input` in a user's code.
        self._inbound, self._outbound = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._lock = threading.Lock()

    def listen(self, receive: Callable[[Any], None], on_close: Callable[[], None] = lambda: None) -> None:
        def read() -> None:
            try:
                for message in _messages(self._inbound):
                    receive(message)
                on_close()
            finally:
                self.exit()

        threading.Thread(target=read, daemon=True).start()

    def exit(self) -> None:
        """At once, whatever other threads are doing."""
        os._exit(0)

    def send(self, message: object) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._outbound.write(pickle.dumps(message))
            self._outbound.flush()


def interrupt_main_thread() -> None:
    """A real signal, where there are any, also ends a sleep."""
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def end_processes(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _messages(pipe: IO[bytes]) -> Iterator[Any]:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
