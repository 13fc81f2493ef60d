"""The matches in the records folder, as a page can open them."""

import contextlib
import functools
import math
import threading
from pathlib import Path

from gamemaster.matches.live_record import is_live_record
from gamemaster.web.catalogue import Catalogue
from gamemaster.web.index import Contents, RecordIndex, Stamp
from gamemaster.web.refusals import Unfinished, Unknown
from gamemaster.web.replay import Replay
from gamemaster.web.shown import ShownMatch
from gamemaster.web.summaries import Json, as_running, hashed
from ggp import RecordError
from ggp.records.files import read_record
from ggp.records.record import MatchRecord, recorded_rules

_NO_SUCH_MATCH = (
    "there is no such match: its file may have been moved or deleted, "
    "and one that is in no folder, such as an opened file, is kept only until the server stops"
)


class Archive:
    """Finds the file of a match by its id."""

    def __init__(self, index: RecordIndex, catalogue: Catalogue) -> None:
        self._index = index
        self._contents = Contents({}, {}, [], 0)
        self._opened = functools.lru_cache(maxsize=8)(lambda identity: _MatchOnFile(self, catalogue, identity))

    def note(self, contents: Contents) -> None:
        """Remember where the matches of a list are."""
        self._contents = contents

    def find(self, identity: str) -> ShownMatch:
        """A match, whose file is looked for when it is needed."""
        return self._opened(identity)

    def locate(self, identity: str) -> tuple[Path, Json]:
        """A match's file and its summary. If the last list lacks it, the folder is read briefly, and then in full."""
        for seconds in (None, 0.3, math.inf):
            if seconds:
                self.note(self._index.contents(self._index.folders(), seconds))
            contents = self._contents
            path = contents.paths.get(identity)
            if path and Path(path).exists():
                return Path(path), contents.matches[identity]
        raise Unknown(_NO_SUCH_MATCH)


class _MatchOnFile(ShownMatch):
    def __init__(self, archive: Archive, catalogue: Catalogue, identity: str) -> None:
        self._archive = archive
        self._catalogue = catalogue
        self._id = identity
        self._lock = threading.Lock()
        self._last: tuple[Stamp, MatchRecord, Replay] | None = None

    @property
    def revision(self) -> str:
        path, _ = self._archive.locate(self._id)
        return hashed(f"{Stamp.of(path)} {is_live_record(path)}")

    def details(self) -> Json:
        path, record, replay = self._latest()
        details = replay.details(record) | {"tournament": self._archive.locate(self._id)[1]["tournament"]}
        if is_live_record(path):
            return as_running(details)
        return details if path.exists() else self.details()  # It has ended just now.

    def position(self) -> tuple[MatchRecord, Replay, int | None]:
        """A replay that has begun goes on when its file has gone."""
        try:
            return *self._latest()[1:], None
        except Unknown:
            if not self._last:
                raise
            return *self._last[1:], None

    def record(self) -> MatchRecord:
        path, record, _ = self._latest()
        if is_live_record(path):
            raise Unfinished
        return record

    def _latest(self) -> tuple[Path, MatchRecord, Replay]:
        with contextlib.suppress(RecordError):  # A live record can go between the look and the reading.
            return self._read()
        return self._read()

    def _read(self) -> tuple[Path, MatchRecord, Replay]:
        """Read the file if it has changed. The replay is kept as long as the file has the same match."""
        path = self._archive.locate(self._id)[0]
        stamp = Stamp.of(path)
        with self._lock:
            if not self._last or self._last[0] != stamp:
                record = read_record(path)
                if self._last and _goes_on(self._last[1], record):
                    replay = self._last[2]
                else:
                    replay = Replay(self._catalogue.rules_in_record(record.game, recorded_rules(record)))
                self._last = stamp, record, replay
            return path, *self._last[1:]


def _goes_on(old: MatchRecord, new: MatchRecord) -> bool:
    return (old.id, old.started, old.rules, old.moves) == (new.id, new.started, new.rules, new.moves[: len(old.moves)])
