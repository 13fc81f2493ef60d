"""A running match's record so far, kept in its folder for `gamemaster web` to follow."""

import contextlib
import dataclasses
import os
import threading
import time
from pathlib import Path

import filelock

from ggp import RecordError
from ggp.records.files import write_record
from ggp.records.record import MatchRecord
from ggp.runtime.storage import patiently

PREFIX = ".running-"  # Reports pass over names that start with a dot.
_STEPS_OF_A_LONG_MATCH = 500
_one_look = threading.Lock()


class LiveRecord:
    """The file that shows a running match, and beside it a lock, which the system frees when the process ends."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / f"{PREFIX}{os.getpid()}.json"
        self._lock = filelock.FileLock(self._path.with_suffix(".lock"), thread_local=False)
        self._posted = 0.0

    def post(self, record: MatchRecord) -> None:
        """Write the record so far, unless that was done just now. A failure is no reason to stop the match."""
        if time.perf_counter() >= self._posted + _pause_for(record):
            with contextlib.suppress(RecordError, OSError):
                if not self._lock.is_locked:
                    self._lock.acquire(timeout=1)
                # The seeds would tell whoever reads the file what chance will do.
                write_record(self._path, dataclasses.replace(record, seed=0, scramble_seed=None))
            self._posted = time.perf_counter()

    def take_down(self) -> None:
        with contextlib.suppress(OSError):
            patiently(self._path.unlink)
        self._lock.release()
        with contextlib.suppress(OSError):
            self._path.with_suffix(".lock").unlink()


def _pause_for(record: MatchRecord) -> float:
    """The seconds between writings. Each takes longer as the record grows, and a video game's ticks come fast."""
    if len(record.moves) >= _STEPS_OF_A_LONG_MATCH:
        return 1.0
    return 0.0 if record.score is None else 0.2


def is_live_record(path: Path) -> bool:
    """Whether a file is that of a running match, and not one that a killed process has left behind."""
    return path.name.startswith(PREFIX) and is_held(path.with_suffix(".lock"))


def is_held(lock: Path) -> bool:
    """Whether some process holds a lock. To find out, it takes a free one for a moment."""
    try:
        with _one_look:
            if lock.exists():
                with filelock.FileLock(lock, timeout=0):
                    pass
    except filelock.Timeout:
        return True
    except OSError:  # A folder that we cannot write to is seldom one that is being written.
        pass
    return False
