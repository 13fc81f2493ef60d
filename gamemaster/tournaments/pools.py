"""Where a tournament's matches are sent to be played."""

import queue
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor

from gamemaster.matches.context import MatchContext
from gamemaster.tournaments.jobs import Done, Job, do
from ggp import GGPError, WorkerError
from ggp.runtime.processes import ChildProcess, Ended
from ggp.wording import printable

_TRIES = 3
_CLOSING_SECONDS = 4.0


class Pool(ABC):
    """Plays the matches that it is given."""

    @abstractmethod
    def capacity(self) -> int:
        """How many matches may be under way at once."""

    @abstractmethod
    def submit(self, job: Job) -> "Future[Done]":
        """Begin a job."""

    @abstractmethod
    def close(self) -> None:
        """End the pool, and give up the matches that are still running."""


class MatchProcess:
    """One worker process. It is started when first needed, and again if it dies."""

    def __init__(self) -> None:
        self._child: ChildProcess | None = None
        self._replies = queue.SimpleQueue[Done | GGPError | Ended]()
        self._is_closed = False
        self._lock = threading.Lock()

    def play(self, job: Job) -> Done:
        cause = "the tournament was closed"
        for _ in range(_TRIES):
            with self._lock:
                if self._is_closed:
                    break
                child = self._child or ChildProcess("gamemaster.tournaments.match_worker", self._replies.put)
                self._child = child
            child.send(job)
            reply = self._replies.get()
            if isinstance(reply, GGPError):
                raise reply
            if not isinstance(reply, Ended):
                return reply
            self._child = None
            cause = reply.cause
            child.close(patience=0)
        raise WorkerError(f"the process for {printable(job.id)} died each time ({cause}); the same command tries again")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        child = self._child
        if child:
            child.close(_CLOSING_SECONDS)


class LocalPool(Pool):
    """Plays matches in processes of this machine."""

    def __init__(self, workers: int) -> None:
        self._processes = [MatchProcess() for _ in range(workers)]
        self._idle = queue.LifoQueue[MatchProcess]()
        self._threads = ThreadPoolExecutor(workers)
        for process in self._processes:
            self._idle.put(process)

    def capacity(self) -> int:
        return len(self._processes)

    def submit(self, job: Job) -> "Future[Done]":
        return self._threads.submit(self._play, job)

    def close(self) -> None:
        with ThreadPoolExecutor(len(self._processes)) as closers:
            list(closers.map(MatchProcess.close, self._processes))
        self._threads.shutdown()

    def _play(self, job: Job) -> Done:
        process = self._idle.get()
        try:
            return process.play(job)
        finally:
            self._idle.put(process)


class DebugPool(Pool):
    """Plays each match at once, on the calling thread."""

    def __init__(self) -> None:
        self._context = MatchContext(debug=True, shows_tracebacks=True)

    def capacity(self) -> int:
        return 1

    def submit(self, job: Job) -> "Future[Done]":
        outcome: Future[Done] = Future()
        outcome.set_result(do(job, self._context))
        return outcome

    def close(self) -> None:
        self._context.close()
