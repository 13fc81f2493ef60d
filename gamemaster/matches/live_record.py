"""A running match's record so far, kept in its folder for `gamemaster web` to follow."""

import contextlib
import os
import re
import time
from pathlib import Path

import psutil

from ggp import RecordError
from ggp.internal import MatchRecord, write_record

_NAME = re.compile(r"\.running-([0-9]{1,9})\.json")  # Reports pass over names that start with a dot.
_STEPS_ALWAYS_POSTED = 500


class LiveRecord:
    """The file that shows a running match."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / f".running-{os.getpid()}.json"
        self._posted = 0.0

    def post(self, record: MatchRecord) -> None:
        """A spectator's loss is no reason to stop the match. A long record is written once a second at most."""
        if len(record.moves) < _STEPS_ALWAYS_POSTED or time.monotonic() > self._posted + 1:
            with contextlib.suppress(RecordError):
                write_record(self._path, record)
            self._posted = time.monotonic()

    def take_down(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()


def is_live_record(path: Path) -> bool:
    """Whether a file is that of a running match, and not one that a killed process has left behind."""
    return (name := _NAME.fullmatch(path.name)) is not None and psutil.pid_exists(int(name[1]))
