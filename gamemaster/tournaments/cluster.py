"""Playing matches on a Dask cluster. A fixture carries its rules and its players' code, so no file is shared."""

import asyncio
import contextlib
import logging
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import distributed
import filelock

from gamemaster.matches.fixture import Fixture
from gamemaster.tournaments.plan import cores_needed
from gamemaster.tournaments.pools import MatchProcess, Pool
from ggp import GGPError, UsageError, WorkerError, __version__
from ggp.records.record import MatchRecord
from ggp.runtime.cache import cache_folder
from ggp.runtime.quotas import usable_core_numbers
from ggp.wording import printable

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1.0


class ClusterPool(Pool):
    """Plays matches on a Dask cluster.

    Dask plays a match again elsewhere if its worker is lost. Only this process writes records.
    """

    def __init__(self, address: str, tournament_id: str, most_workers: int | None) -> None:
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as failure:
            raise UsageError(f"there is no Dask scheduler at {printable(address)}: {failure}") from None
        self._plugin = f"ggp-{tournament_id}"
        self._most_workers = most_workers
        self._workers = -1
        self._counted_at = -_RECOUNT_SECONDS
        self._running: set[Any] = set()  # Dask forgets a task once nothing refers to it.
        try:
            with _as_worker_error():
                self._client.register_plugin(_MatchPlugin(), name=self._plugin)
        except GGPError:
            self._client.close()
            raise

    def capacity(self) -> int:
        """One match for each worker. Workers come and go, so they are counted now and then."""
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            with _as_worker_error():
                workers = len(self._client.nthreads())
                self._counted_at = time.monotonic()
            if not workers and self._workers:
                logging.getLogger("ggp").warning("The cluster has no worker. Waiting for one.")
            self._workers = workers
        return min(self._workers, self._most_workers or self._workers)

    def submit(self, fixture: Fixture) -> "Future[MatchRecord]":
        def pass_on(task: Any) -> None:
            try:
                with _as_worker_error():
                    outcome.set_result(task.result())
            except GGPError as failure:
                outcome.set_exception(failure)
            self._running.discard(task)

        outcome: Future[MatchRecord] = Future()
        with _as_worker_error():
            key = f"match-{uuid.uuid4().hex}"
            task = self._client.submit(_play_on_worker, _MatchTask(self._plugin, __version__, fixture), key=key)
        self._running.add(task)
        # A fetch never returns if the client closes meanwhile. In Dask's thread it would keep the process alive.
        task.add_done_callback(lambda done: threading.Thread(target=pass_on, args=[done], daemon=True).start())
        return outcome

    def close(self) -> None:
        with contextlib.suppress(GGPError), _as_worker_error():
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._plugin)
        self._client.close()


@contextlib.contextmanager
def _as_worker_error() -> Iterator[None]:
    try:
        yield
    except GGPError:
        raise
    except (Exception, asyncio.CancelledError) as failure:
        cause = printable(f"{type(failure).__name__}: {failure}", 400)
        advice = "The scheduler and every worker need this version of ggp. The same command resumes the tournament."
        raise WorkerError(f"the cluster failed ({cause}). {advice}") from None


class _MatchTask:
    """A match for a worker. Dask would take a dataclass or a tuple apart in search of tasks, so this is neither."""

    def __init__(self, plugin: str, version: str, fixture: Fixture) -> None:
        self.plugin = plugin
        self.version = version
        self.fixture = fixture


class _MatchPlugin(distributed.WorkerPlugin):  # type: ignore[misc]
    """Gives each Dask worker a match process, which keeps the games built until the tournament ends."""

    def setup(self, worker: object) -> None:
        self.process = MatchProcess()
        self.one_at_a_time = threading.Lock()

    async def teardown(self, worker: object) -> None:
        await asyncio.to_thread(self.process.close)


def _play_on_worker(task: _MatchTask) -> MatchRecord:
    if task.version != __version__:
        raise WorkerError(f"{socket.gethostname()} has ggp {__version__}, and the tournament runs on {task.version}")
    plugin: _MatchPlugin = distributed.get_worker().plugins[task.plugin]
    with plugin.one_at_a_time, _cores_of_this_machine(cores_needed(task.fixture.players)):
        return plugin.process.play(task.fixture)


@contextlib.contextmanager
def _cores_of_this_machine(wanted: int) -> Iterator[None]:
    """Wait for some cores and hold them, so that a machine with many workers plays no more matches than it can."""
    folder = cache_folder("cores", socket.gethostname())
    locks = [filelock.FileLock(folder / f"{core}.lock") for core in usable_core_numbers()]
    with contextlib.ExitStack() as held:
        with filelock.FileLock(folder / "queue.lock"):
            while sum(lock.is_locked for lock in locks) < min(wanted, len(locks)):
                for lock in (lock for lock in locks if not lock.is_locked):
                    with contextlib.suppress(filelock.Timeout):
                        held.enter_context(lock.acquire(timeout=0))
                        break
                else:
                    time.sleep(0.02)
        yield
