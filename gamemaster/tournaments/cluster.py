"""Playing matches on a Dask cluster. A fixture carries its rules and its players' code, so no file is shared."""

import asyncio
import contextlib
import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import filelock

from gamemaster.tournaments.jobs import Done, Job
from gamemaster.tournaments.plan import cores_needed
from gamemaster.tournaments.pools import MatchProcess, Pool
from ggp import GGPError
from ggp.runtime.cache import cache_folder
from ggp.runtime.cluster import Cluster, WorkerPlugin
from ggp.runtime.quotas import usable_core_numbers


class ClusterPool(Pool):
    """Plays matches on a Dask cluster.

    Dask plays a match again elsewhere if its worker is lost. Only this process writes records.
    """

    def __init__(self, address: str, most_workers: int | None) -> None:
        self._cluster = Cluster(address, "The same command resumes the tournament.")
        self._cluster.install(_MatchPlugin())
        self._most_workers = most_workers
        self._running: set[Any] = set()  # Dask forgets a task once nothing refers to it.

    def capacity(self) -> int:
        """One match for each worker."""
        workers = len(self._cluster.threads())
        return min(workers, self._most_workers or workers)

    def submit(self, job: Job) -> "Future[Done]":
        def pass_on(task: Any) -> None:
            try:
                with self._cluster.as_worker_error():
                    outcome.set_result(task.result())
            except GGPError as failure:
                outcome.set_exception(failure)
            self._running.discard(task)

        outcome: Future[Done] = Future()
        task = self._cluster.submit(f"{__name__}:_MatchPlugin.play", job)
        self._running.add(task)
        # A fetch never returns if the client closes meanwhile. In Dask's thread it would keep the process alive.
        task.add_done_callback(lambda done: threading.Thread(target=pass_on, args=[done], daemon=True).start())
        return outcome

    def close(self) -> None:
        self._cluster.close()


class _MatchPlugin(WorkerPlugin):  # type: ignore[misc]
    """Gives each Dask worker a match process, which keeps the games built until the tournament ends."""

    def setup(self, worker: object) -> None:
        self._process = MatchProcess()
        self._one_at_a_time = threading.Lock()

    def play(self, job: Job) -> Done:
        with self._one_at_a_time, _cores_of_this_machine(cores_needed(job.players, job.conduct)):
            return self._process.play(job)

    async def teardown(self, worker: object) -> None:
        await asyncio.to_thread(self._process.close)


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
