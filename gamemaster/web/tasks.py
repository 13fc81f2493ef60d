"""Long work that a page asks for, such as an analysis. It goes on when the page is left, and its result is kept."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator

from gamemaster.web.refusals import TooMany
from gamemaster.web.summaries import Json
from ggp import GGPError

_KEPT_TASKS = 50
_SECONDS_FOR_A_SEARCH_TO_END = 90.0

Work = Callable[[Callable[[float], None]], Json]
"""Gives a result, and on the way tells what share of it is done."""


class Tasks:
    """Does one search at a time, so that each has the machine."""

    def __init__(self) -> None:
        self._statuses: dict[Hashable, Json] = {}
        self._lock = threading.Lock()
        self._one_search = threading.Lock()

    def status(self, key: Hashable) -> Json:
        """Whether a task `is_running`, its `progress` from 0 to 1, and its `result` or its `error`."""
        return self._statuses.get(key) or _status()

    def start(self, key: Hashable, work: Work) -> Json:
        """Begin a task, unless it is running."""
        with self._lock:
            if not self.status(key)["is_running"]:
                self._statuses.pop(key, None)
                self._statuses[key] = _status(is_running=True)
                for old in list(self._statuses)[:-_KEPT_TASKS]:
                    del self._statuses[old]
                threading.Thread(target=self._run, args=[key, work], name="task", daemon=True).start()
            return self.status(key)

    @contextlib.contextmanager
    def searching(self) -> Iterator[None]:
        """Wait for the other searches to end."""
        if not self._one_search.acquire(timeout=_SECONDS_FOR_A_SEARCH_TO_END):
            raise TooMany("another hint, analysis or playtest is being worked out")
        try:
            yield
        finally:
            self._one_search.release()

    def _run(self, key: Hashable, work: Work) -> None:
        def note(progress: float) -> None:
            self._statuses[key] = _status(is_running=True, progress=progress)

        ending = _status(error="it has failed, and the server's log says why")
        try:
            with self.searching():
                ending = _status(progress=1.0, result=work(note))
        except GGPError as failure:
            ending = _status(error=str(failure))
        finally:
            self._statuses[key] = ending


def _status(**known: object) -> Json:
    return {"is_running": False, "progress": 0.0, "result": None, "error": None} | known
