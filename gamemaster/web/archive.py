"""The matches and tournaments in the records folder. Other processes may be adding to it."""

import contextlib
import functools
import hashlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gamemaster.matches.live_record import is_live_record
from gamemaster.tournaments.folder import MATCHES
from gamemaster.tournaments.gathering import gather
from gamemaster.tournaments.manifest import MANIFEST, read_manifest
from gamemaster.web.catalogue import Catalogue
from gamemaster.web.refusals import Unfinished, Unknown
from gamemaster.web.shown import Json, Replay, Shown, summary_of
from ggp import GGPError, RecordError
from ggp.internal import MatchRecord, read_record

_DEEPEST = 3
_MOST_FOLDERS = 500
_MOST_PROBLEMS = 10


class _Stamp(NamedTuple):
    """One version of a file."""

    path: Path
    changed: int
    size: int

    @classmethod
    def of(cls, path: Path) -> "_Stamp":
        try:
            status = path.stat()
        except OSError:
            return cls(path, 0, 0)
        return cls(path, status.st_mtime_ns, status.st_size)


def match_id(record: MatchRecord) -> str:
    """The id of a match in addresses. It is the same while the match runs, and once it is on file."""
    return _hashed(f"{record.id} {record.started}")


class Archive:
    """Lists and opens the records of one folder."""

    def __init__(self, folder: Path | None, catalogue: Catalogue) -> None:
        self._folder, self._catalogue = folder, catalogue
        self._paths: dict[str, Path] = {}
        self._lock = threading.Lock()
        self._summary = functools.lru_cache(maxsize=100_000)(_summary)
        self._report = functools.lru_cache(maxsize=4)(_report)
        self._opened = functools.lru_cache(maxsize=8)(self._open)

    def matches(self) -> tuple[list[Json], list[str]]:
        """Those of no tournament, and what is wrong with the files that cannot be listed."""
        found, problems = {}, []
        for folder in self._folders():
            live_records = filter(is_live_record, folder.glob(".running-*"))
            for path in [*live_records, *_records_in(folder)]:  # A finished record takes the place of its live record.
                if isinstance(summary := self._summary(_Stamp.of(path)), dict):
                    found[summary["id"]], self._paths[summary["id"]] = summary, path
                elif not path.name.startswith("."):
                    problems.append(summary)
        return list(found.values()), problems[:_MOST_PROBLEMS]

    def tournaments(self) -> tuple[list[Json], list[str]]:
        """And what is wrong with those that cannot be listed."""
        listed, problems = [], []
        for identity, folder in self._tournament_folders().items():
            try:
                listed.append(_tournament_summary(identity, folder))
            except GGPError as failure:
                problems.append(str(failure))
        return sorted(listed, key=lambda tournament: -tournament["changed"]), problems

    def tournament(self, identity: str, most: int) -> Json:
        """With the `most` matches that ended last."""
        if not (folder := self._tournament_folders().get(identity)):
            raise Unknown("there is no such tournament in the folder")
        stamps = tuple(map(_Stamp.of, _records_in(folder / MATCHES)))
        matches = [
            summary | {"id": f"{identity}-{_hashed(stamp.path.name)}", "number": stamp.path.stem.lstrip("0")}
            for stamp in sorted(stamps, key=lambda stamp: (stamp.changed, stamp.path), reverse=True)[:most]
            if isinstance(summary := self._summary(stamp), dict)
        ]
        with self._lock:
            return _tournament_summary(identity, folder) | {"report": self._report(folder, stamps), "matches": matches}

    def find(self, identity: str) -> Shown:
        return self._opened(identity)

    def path_of(self, identity: str) -> Path:
        path = self._paths.get(identity)
        if not path or not path.exists() or (path.name.startswith(".") and not is_live_record(path)):
            self._paths.pop(identity, None)
            self._look_for(identity)
        if not (path := self._paths.get(identity)):
            raise Unknown("there is no such match; if it was running, it has been ended without a record")
        return path

    def _look_for(self, identity: str) -> None:
        tournament = identity.partition("-")[0]
        if folder := self._tournament_folders().get(tournament):
            self._paths |= {f"{tournament}-{_hashed(path.name)}": path for path in _records_in(folder / MATCHES)}
        else:
            self.matches()

    def _open(self, identity: str) -> Shown:
        record = read_record(self.path_of(identity))
        return _OnFile(self, identity, Replay(self._catalogue.rules_in_record(record.game, record.rules)))

    def _tournament_folders(self) -> dict[str, Path]:
        return {_hashed(str(folder)): folder for folder in self._folders() if (folder / MANIFEST).is_file()}

    def _folders(self) -> Iterator[Path]:
        for count, (name, children, files) in enumerate(os.walk(self._folder) if self._folder else ()):
            yield (folder := Path(name))
            if count == _MOST_FOLDERS:
                return
            is_leaf = MANIFEST in files or len(folder.relative_to(self._folder or "").parts) == _DEEPEST
            children[:] = [] if is_leaf else sorted(child for child in children if not child.startswith("."))


class _OnFile(Shown):
    def __init__(self, archive: Archive, identity: str, replay: Replay) -> None:
        self._archive, self._id, self.replay = archive, identity, replay
        self._read = functools.lru_cache(maxsize=1)(lambda stamp: read_record(stamp.path))

    @property
    def revision(self) -> str:
        return _hashed(repr(self._stamp()))

    def details(self) -> Json:
        stamp, record = self._latest()
        return self.replay.details(record) | _status(stamp.path)

    def frame(self, step: int) -> Json:
        return self.replay.frame(self._latest()[1], step)

    def hint(self, step: int, seat: int) -> Json:
        return self.replay.hint(self._latest()[1], step, seat)

    def record(self) -> MatchRecord:
        stamp, record = self._latest()
        if _status(stamp.path):
            raise Unfinished
        return record

    def _latest(self) -> tuple[_Stamp, MatchRecord]:
        with contextlib.suppress(RecordError):  # A live record can go between the look and the reading.
            return (stamp := self._stamp()), self._read(stamp)
        return (stamp := self._stamp()), self._read(stamp)

    def _stamp(self) -> _Stamp:
        return _Stamp.of(self._archive.path_of(self._id))


def _records_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*.json") if path.name != MANIFEST)


def _status(path: Path) -> Json:
    return {"status": "running", "goals": None} if path.name.startswith(".") else {}


def _summary(stamp: _Stamp) -> Json | str:
    try:
        record = read_record(stamp.path)
    except RecordError as failure:
        return str(failure)
    return summary_of(record) | {"id": match_id(record)} | _status(stamp.path)


def _report(folder: Path, _stamps: tuple[_Stamp, ...]) -> Json:
    return gather(folder).report().to_json()


def _tournament_summary(identity: str, folder: Path) -> Json:
    if not (manifest := read_manifest(folder)):
        raise Unknown("the tournament has gone")
    return {
        "id": identity,
        "name": folder.resolve().name,
        "games": manifest.stages[-1].games,
        "players": manifest.stages[-1].players,
        "played": len(_records_in(folder / MATCHES)),
        "planned": manifest.matches,
        "changed": _Stamp.of(folder / MATCHES).changed / 1e9,
    }


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode("ascii", "backslashreplace")).hexdigest()[:12]
