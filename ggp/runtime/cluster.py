"""A connection to a Dask cluster, whose failures are errors of ours."""

import asyncio
import contextlib
import logging
import pickle
import pkgutil
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from typing import Any

from ggp.errors import GGPError, UsageError, WorkerError
from ggp.runtime.compile_workers import load_kernels
from ggp.version import __version__
from ggp.wording import printable

try:
    import distributed
except ImportError:
    raise UsageError("a scheduler needs Dask: install the extra `cluster`, or the package distributed") from None

WorkerPlugin = distributed.WorkerPlugin

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1.0


class Cluster:
    """A cluster. No file is shared with its workers."""

    def __init__(self, address: str, how_to_resume: str = "") -> None:
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as failure:
            raise UsageError(f"there is no Dask scheduler at {printable(address)}: {failure}") from None
        self._plugin_name = f"ggp-{uuid.uuid4().hex}"
        self._has_plugin = False
        self._how_to_resume = how_to_resume
        self._threads: list[int] | None = None
        self._counted_at = -_RECOUNT_SECONDS

    def install(self, plugin: Any) -> None:
        """Give a plugin to every worker, and to those that join later. If that fails, the connection is closed."""
        try:
            with self.as_worker_error():
                self._client.register_plugin(_Sweeper(self._client.id, self._plugin_name), name=self._plugin_name)
                self._client.register_plugin(plugin, name=self._plugin_name)
        except GGPError:
            self._client.close()
            raise
        self._has_plugin = True

    def threads(self) -> list[int]:
        """How many threads each worker has. Workers come and go, so they are counted now and then."""
        if self._threads is None or time.perf_counter() > self._counted_at + _RECOUNT_SECONDS:
            with self.as_worker_error():
                threads = list(self._client.nthreads().values())
            if not threads and self._threads != []:
                logging.getLogger("ggp").warning("The cluster has no worker. Waiting for one.")
            self._threads = threads
            self._counted_at = time.perf_counter()
        return self._threads

    def submit(self, work: str, order: object) -> Any:
        """Dask's future for `work(plugin, order)` on some worker. It is done again elsewhere if that worker is lost.

        The function is named as `module:name`. Importing it may compile kernels, which must not stall the scheduler.
        """
        with self.as_worker_error():
            task = _Task(self._plugin_name, work, order)
            return self._client.submit(_run_on_worker, task, key=f"ggp-{uuid.uuid4().hex}")

    def close(self) -> None:
        with contextlib.suppress(GGPError), self.as_worker_error():
            if self._has_plugin and self._client.status == "running":
                self._client.unregister_worker_plugin(self._plugin_name)
        self._client.close()

    @contextlib.contextmanager
    def as_worker_error(self) -> Iterator[None]:
        """Turn whatever Dask raises into a `WorkerError`."""
        try:
            yield
        except GGPError:
            raise
        except (Exception, asyncio.CancelledError) as failure:
            cause = printable(f"{type(failure).__name__}: {failure}", 400)
            advice = f"The scheduler and every worker need this version of ggp. {self._how_to_resume}"
            raise WorkerError(f"the cluster failed ({cause}). {advice}".strip()) from None


class Parcel(WorkerPlugin):  # type: ignore[misc, valid-type]
    """A plugin that holds a pickle for the tasks on a worker, and whatever each of its threads keeps between them."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled

    def setup(self, worker: object) -> None:
        self.of_thread = threading.local()
        self.is_withdrawn = threading.Event()
        self._lock = threading.Lock()
        self._content: Any = None

    def opened(self) -> Any:
        """What the pickle holds. The threads share one copy."""
        with self._lock:
            self._content = self._content or pickle.loads(self._pickled)
        return self._content

    def teardown(self, worker: object) -> None:
        self.is_withdrawn.set()


class _Sweeper(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Takes a client's plugin off the workers when that client has gone, even if it was killed."""

    def __init__(self, client: str, name: str) -> None:
        self._client = client
        self.name = name

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


class _Task:
    """Work for a worker. Dask would take a dataclass or a tuple apart in search of tasks, so this is neither."""

    def __init__(self, plugin_name: str, work: str, order: object) -> None:
        self.version = __version__
        self.plugin_name = plugin_name
        self.work = work
        self.order = order


def _run_on_worker(task: _Task) -> Any:
    if task.version != __version__:
        raise WorkerError(f"{socket.gethostname()} has ggp {__version__}, and its work is from {task.version}")
    load_kernels(task.work.partition(":")[0])
    return pkgutil.resolve_name(task.work)(distributed.get_worker().plugins[task.plugin_name], task.order)
