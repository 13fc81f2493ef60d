"""A child process of this project, and Python objects going to and from it.

Children are started with `subprocess`: `multiprocessing` would run the user's script again, and fails inside Dask.
"""

import contextlib
import importlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

import psutil

from ggp.runtime.notices import LOGGER, warn_once
from ggp.wording import PROJECT_FOLDER, describe_failure

_EXIT_SECONDS = 1.0
_SIGNAL_CAUSES = {"SIGKILL": ", as the system does when memory runs out", "SIGSEGV": ", a crash in native code"}


class Ended(NamedTuple):
    """The last message from a child."""

    cause: str


class _Notice(NamedTuple):
    text: str


class ChildProcess:
    """Runs `main(parent)` of a module in a new process. `receive` is called in a thread with each of its messages.

    Further `options` are for `Popen`.
    """

    def __init__(self, module: str, receive: Callable[[Any], None], **options: Any) -> None:
        search_path = [str(Path(entry).absolute()) for entry in (*sys.path, str(PROJECT_FOLDER.parent))]
        environment = {**options.pop("env", os.environ), "PYTHONPATH": os.pathsep.join(dict.fromkeys(search_path))}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import run_child; run_child({module!r})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            **own_process_group() | options,
        )
        self.id = self._process.pid
        self.error_output = self._process.stderr
        self._receive = receive
        self._reported_end: Ended | None = None
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, args=[self._process.stdout], daemon=True)
        self._reader.start()
        threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._await_end, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        """Queue a message for the child. This never waits, even for a child that does not read."""
        self._outbox.put(pickle.dumps(message))

    def close(self, patience: float = _EXIT_SECONDS) -> None:
        """End the child and all that it has started. It first has `patience` seconds to exit by itself."""
        family = _descendants(self._process.pid) if self.is_alive else []
        self._outbox.put(None)
        self._kill_after(patience)
        _kill_all(family)

    def _kill_after(self, patience: float) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._process.kill()
        self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (content := self._outbox.get()) is not None:
                pipe.write(content)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for message in _messages(pipe):
                if isinstance(message, _Notice):
                    warn_once(message.text)
                elif isinstance(message, Ended):
                    self._reported_end = message
                else:
                    self._receive(message)
        self._kill_after(_EXIT_SECONDS)  # A child that cannot be heard is of no use.

    def _await_end(self) -> None:
        """Wait for the child to end, and report why. The pipe would not tell, since a fork may hold it open."""
        status = self._process.wait()
        _kill_group(self._process.pid)
        self._reader.join(_EXIT_SECONDS)
        self._receive(self._reported_end or Ended(describe_exit(status)))


class ParentProcess:
    """The parent, as a child sees it. The child exits when the parent closes it or dies."""

    def __init__(self) -> None:
        # The pipes move out of the way of `print` and `input` in a user's code.
        self._inbound = os.fdopen(os.dup(0), "rb")
        self._outbound = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._lock = threading.Lock()

    def listen(self, receive: Callable[[Any], None], on_close: Callable[[], None] = lambda: None) -> None:
        """Start a thread that calls `receive` with each message from the parent."""

        def read() -> None:
            with self.exiting():
                for message in _messages(self._inbound):
                    receive(message)
                on_close()

        threading.Thread(target=read, daemon=True).start()

    def send(self, message: object) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._outbound.write(pickle.dumps(message))
            self._outbound.flush()

    @contextlib.contextmanager
    def exiting(self) -> Iterator[None]:
        """End the process when this block ends. If that is by an exception, the parent is told which."""
        try:
            yield
        except BaseException as failure:
            self.send(Ended(describe_failure(failure)))
            if not isinstance(failure, MemoryError | SystemExit):
                traceback.print_exc()
        finally:
            self.exit()

    def exit(self) -> NoReturn:
        """End this process and its forks at once, whatever other threads are doing."""
        if sys.platform == "win32":
            _kill_all(_descendants(os.getpid()))
        _kill_group(os.getpid())
        os._exit(0)


class _NoticeForwarder(logging.Handler):
    def __init__(self, parent: ParentProcess) -> None:
        super().__init__()
        self._parent = parent

    def emit(self, record: logging.LogRecord) -> None:
        self._parent.send(_Notice(record.getMessage()))


def run_child(module: str) -> None:
    """Run the `main` of a module as a child process, with its notices sent to the parent."""
    parent = ParentProcess()
    logger = logging.getLogger(LOGGER)
    logger.handlers = [_NoticeForwarder(parent)]
    logger.propagate = False
    with parent.exiting():
        importlib.import_module(module).main(parent)


def own_process_group() -> dict[str, Any]:
    """The arguments for `Popen` that keep Ctrl-C from a child, so that its parent can handle it."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def describe_exit(status: int) -> str:
    """What the exit status of a process says of its end."""
    if status >= 0:
        return f"exit status {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return f"killed by {name}{_SIGNAL_CAUSES.get(name, '')}"


def interrupt_main_thread() -> None:
    """Raise Ctrl-C in the main thread. Unlike `_thread.interrupt_main`, a signal also ends a sleep."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _kill_group(leader: int) -> None:
    """Kill a process group, which also reaches the processes whose parent has gone."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _messages(pipe: IO[bytes]) -> Iterator[Any]:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
