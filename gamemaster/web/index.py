"""The files in the records folder. Other processes may be adding to it, so each look compares it with the last."""

import contextlib
import json
import os
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from gamemaster.matches.live_record import PREFIX, is_live_record
from gamemaster.tournaments.folder import MATCHES
from gamemaster.tournaments.manifest import MANIFEST
from gamemaster.web.foreign import is_from_ggp_base
from gamemaster.web.summaries import Json, as_running, hashed, summary_of
from ggp import RecordError
from ggp.records.files import read_record
from ggp.runtime.storage import text_of

MOST_FOLDERS = 5000
_READING_SECONDS = 0.3
_SPARE_SUMMARIES = 1000


class Stamp(NamedTuple):
    """One version of a file."""

    path: str
    changed: int
    size: int
    inode: int

    @classmethod
    def of(cls, path: str | Path) -> "Stamp":
        try:
            status = os.stat(path)  # noqa: PTH116 - making a Path takes longer than the call, and there are many
        except OSError:
            return cls(str(path), 0, 0, 0)
        return cls(str(path), status.st_mtime_ns, status.st_size, status.st_ino)


class Folder(NamedTuple):
    """A folder with its records. Those of a tournament are the ones in its `matches`."""

    path: Path
    name: str
    is_tournament: bool
    stamps: tuple[Stamp, ...]

    @property
    def id(self) -> str:
        return hashed(str(self.path))


class Contents(NamedTuple):
    """What one look has found."""

    matches: dict[str, Json]
    paths: dict[str, str]
    problems: list[str]
    unread: int
    """The number of files that there was no time to read."""


class RecordIndex:
    """Keeps a summary of each record, and reads a file again only if it has changed."""

    def __init__(self, root: Path | None) -> None:
        self._root = root
        self._read: dict[Stamp, Json | str] = {}

    def folders(self) -> list[Folder]:
        """All the folders with their records. This also drops the summaries of files that have gone."""
        folders = [_with_records(path, self._name_of(path), names) for path, names in self._walk()]
        stamps = [stamp for folder in folders for stamp in folder.stamps]
        if len(self._read) > 2 * len(stamps) + _SPARE_SUMMARIES:
            self._read = self._known(stamps)
        return folders

    def contents(self, folders: list[Folder], seconds: float = _READING_SECONDS) -> Contents:
        """The matches in some folders. New files are read for `seconds`, newest first, and the rest next time."""
        deadline = time.perf_counter() + seconds
        stamps = [(x, folder) for folder in folders for x in folder.stamps]
        for stamp, folder in sorted((x for x in stamps if x[0] not in self._read), key=lambda x: -x[0].changed):
            if time.perf_counter() > deadline:
                break
            if stamp not in self._read:  # Another thread may have read it since.
                self._read[stamp] = _summary(stamp.path, folder)
        known = self._known(stamp for stamp, _ in stamps)
        found = Contents({}, {}, [], len(stamps) - len(known))
        if len(folders) > MOST_FOLDERS:
            found.problems.append(f"Only the first {MOST_FOLDERS:,} folders are listed.")
        for stamp, entry in known.items():  # A finished record comes after its live record, and takes its place.
            is_live = f"{os.sep}{PREFIX}" in stamp.path and is_live_record(Path(stamp.path))
            if isinstance(entry, dict):
                found.matches[entry["id"]] = as_running(entry) if is_live else entry
                found.paths[entry["id"]] = stamp.path
            elif f"{os.sep}{PREFIX}" not in stamp.path:
                found.problems.append(entry)
        return found

    def read_all(self, stop: threading.Event) -> None:
        """Read every file ahead of time, so that the first search need not."""
        folders = self.folders()
        while not stop.is_set() and self.contents(folders, seconds=1).unread:
            pass

    def _known(self, stamps: Iterable[Stamp]) -> dict[Stamp, Json | str]:
        return {stamp: entry for stamp in stamps if (entry := self._read.get(stamp))}

    def _name_of(self, path: Path) -> str:
        return "/".join(path.relative_to(self._root or "").parts) or path.resolve().name

    def _walk(self) -> Iterator[tuple[Path, list[str]]]:
        """Each folder once, however many links lead to it, with the names of its files."""
        seen = set[Path]()
        for name, children, files in os.walk(self._root, followlinks=True) if self._root else ():
            real = Path(name).resolve()
            if real in seen or len(seen) > MOST_FOLDERS:
                children.clear()
                continue
            seen.add(real)
            own = [MATCHES] if MANIFEST in files else []
            children[:] = sorted(child for child in children if not child.startswith(".") and child not in own)
            yield Path(name), files


def _with_records(path: Path, name: str, files: list[str]) -> Folder:
    """A folder with its record files. A tournament's folder may hold single matches beside its own."""
    paths = [f"{path}{os.sep}{file}" for file in sorted(files) if _is_record(file)]
    if MANIFEST in files:
        with contextlib.suppress(OSError):
            paths += sorted(entry.path for entry in os.scandir(path / MATCHES) if _is_record(entry.name))
    return Folder(path, name, MANIFEST in files, tuple(map(Stamp.of, paths)))


def _is_record(name: str) -> bool:
    return name.endswith(".json") and name != MANIFEST and (name.startswith(PREFIX) or not name.startswith("."))


def _summary(path: str, folder: Folder) -> Json | str:
    """The summary of a record file, or what is wrong with it.

    A tournament's match takes its id from its file, so that its address shows the new match if it is played again.
    """
    try:
        summary = summary_of(read_record(path))
    except RecordError as failure:
        with contextlib.suppress(OSError, ValueError, RecursionError):
            if is_from_ggp_base(json.loads(text_of(Path(path).read_bytes()))):
                return f"{path} is from ggp-base, and has no rules: use “Open a match file”"
        return str(failure)
    within, _, name = path.rpartition(os.sep)
    if not folder.is_tournament or within == str(folder.path):
        return summary
    return summary | {"id": f"{folder.id}-{hashed(name)}", "tournament": {"id": folder.id, "name": folder.name}}
