"""A tournament on disk: `tournament.json` with its settings, and a record for each match in `matches/`."""

import contextlib
import logging
import os
import re
import uuid
from collections.abc import Iterator
from pathlib import Path

import filelock

from gamemaster.matches.fixture import Fixture
from gamemaster.reports.results import Result, result_of
from gamemaster.tournaments.identities import PlayerEntry
from gamemaster.tournaments.jobs import Played
from gamemaster.tournaments.manifest import MANIFEST, Amendments, Manifest, read_manifest, write_manifest
from gamemaster.tournaments.plan import Plan
from gamemaster.tournaments.revision import Revision, begun, revised
from ggp import RecordError, UsageError
from ggp.hosting.factories import FileFactory
from ggp.hosting.fingerprints import OWN_FILE
from ggp.records.files import (
    NewerFormat,
    distinct_name_for,
    file_name_for,
    prepare_folder,
    read_record,
    write_file,
    write_record,
)
from ggp.records.record import Placement, timestamp
from ggp.runtime.storage import patiently
from ggp.wording import counted

MATCHES = "matches"
LOGS = "logs"
SOURCES = "sources"
SET_ASIDE = "set_aside"
LOCK = ".lock"


class TournamentFolder:
    """A tournament that is being run. Get one from `claim`. Nothing on file changes before `settle` is called."""

    def __init__(self, path: Path, revision: Revision) -> None:
        self.plan = revision.plan
        self.manifest = revision.manifest
        self._revision = revision
        self._folder = path
        self._matches = path / MATCHES
        existing = {entry.name for entry in os.scandir(self._matches)}
        self._superseded = existing & set(map(_file_name, revision.superseded))
        self._existing = existing - self._superseded

    @property
    def has_records(self) -> bool:
        return bool(self._existing)

    def settle(self) -> None:
        """Set aside the records that no longer count, and then write the manifest. After a crash, both are repeated."""
        if self._superseded:
            moment = re.sub("[^0-9T]", "", timestamp()[:19])
            aside = self._folder / SET_ASIDE / f"{moment}-{uuid.uuid4().hex[:4]}"
            prepare_folder(aside)
            for name in sorted(self._superseded, reverse=True):
                _move(self._matches / name, aside / name)
            count = counted(len(self._superseded), "record")
            logging.getLogger("ggp").warning("Set aside in %s, and no longer counted: %s.", aside, count)
        self._keep_sources()
        if self._revision.is_new:
            self.update(self.manifest)

    def update(self, manifest: Manifest) -> None:
        write_manifest(self._folder, manifest)
        self.manifest = manifest

    def finished(self, fixture: Fixture) -> Result | None:
        """The result of a match, if it is on file. A damaged record is set aside, so that its match is played again."""
        path = self._path(fixture)
        if path.name not in self._existing:
            return None
        try:
            record = read_record(path)
            if _place_of(record.tournament) != _place_of(fixture.placement) or record.rules_hash != fixture.game.digest:
                raise RecordError(f"{path} is the record of another match")
            result = result_of(record)
            if [seat.player for seat in result.seats] != [player.label for player in fixture.players]:
                raise RecordError(f"{path} is damaged: it names other players")
        except NewerFormat:
            raise
        except RecordError as failure:
            aside = path.with_suffix(f".{uuid.uuid4().hex[:4]}.damaged")
            logging.getLogger("ggp").warning("%s. It is now %s, and its match is played again.", failure, aside.name)
            with contextlib.suppress(OSError):
                path.rename(aside)
            return None
        return result

    def save(self, fixture: Fixture, played: Played) -> None:
        """Write a match's logs and then its record, which names them."""
        record = played.record
        try:
            for role, text in played.logs.items():
                player = distinct_name_for(record.players[record.roles.index(role)])
                record.logs[role] = f"{LOGS}/{player}/{self._path(fixture).stem}-{uuid.uuid4().hex[:6]}.log"
                self._write(record.logs[role], text.encode())
            write_record(self._path(fixture), record)
        except (RecordError, UsageError) as failure:
            raise RecordError(f"{failure}. Once that is mended, the same command resumes the tournament.") from None

    def _keep_sources(self) -> None:
        for player, entry in zip(self.plan.players, self.plan.settings()["players"], strict=True):
            name = source_name(entry)
            if isinstance(player.source, FileFactory) and name and not (self._folder / name).exists():
                self._write(name, player.source.source)

    def _write(self, name: str, content: bytes) -> None:
        path = self._folder / name
        prepare_folder(path.parent)
        write_file(path, content)

    def _path(self, fixture: Fixture) -> Path:
        assert fixture.placement
        return self._matches / _file_name(fixture.placement["number"])


def source_name(entry: PlayerEntry) -> str | None:
    """Where a folder keeps the copy of a player's file, if the player has one."""
    digest = entry["parts"].get(OWN_FILE)
    return f"{SOURCES}/{distinct_name_for(entry['name'])}/{file_name_for(str(digest))[:12]}.py" if digest else None


def _file_name(number: int) -> str:
    return f"{number:06}.json"


def _move(path: Path, target: Path) -> None:
    try:
        patiently(lambda: path.rename(target))
    except OSError as failure:
        raise RecordError(f"cannot set {path} aside: {failure.strerror}") from None


def _place_of(placement: Placement | None) -> object:
    """A placement without its observation, which comes or goes if a player is changed for one of another kind."""
    return placement and {**placement, "observation": None}


@contextlib.contextmanager
def claim(path: Path, plan: Plan, seed: int | None, amendments: Amendments) -> Iterator[TournamentFolder]:
    """Begin, resume or grow a tournament, as its only runner. The system frees the lock of one that dies."""
    prepare_folder(path)
    prepare_folder(path / MATCHES)
    lock = filelock.FileLock(path / LOCK)
    try:
        lock.acquire(timeout=0.5)  # A page may be looking whether it is held.
    except filelock.Timeout:
        raise UsageError(f"another process is already running the tournament in {path}") from None
    try:
        for leftover in [*path.glob(".*.partial"), *path.glob(f"{MATCHES}/.*.partial")]:
            leftover.unlink(missing_ok=True)
        yield TournamentFolder(path, _revision_for(path, plan, seed, amendments))
    finally:
        lock.release()


def _revision_for(path: Path, plan: Plan, seed: int | None, amendments: Amendments) -> Revision:
    """Until a match has been played there is nothing to lose, so a mistake in the settings can simply be corrected."""
    old = read_manifest(path)
    records = list((path / MATCHES).glob("[!.]*.json"))
    if records and not old:
        raise UsageError(f"{path} has matches but no {MANIFEST}, so it cannot be resumed: choose another folder")
    if not (old and (records or (path / SET_ASIDE).exists())):
        return begun(old, plan, seed, amendments)
    last_played = max((int(record.stem) for record in records if record.stem.isdecimal()), default=0)
    try:
        return revised(old, plan, seed, last_played, amendments)
    except UsageError as failure:
        raise UsageError(f"{path}: {failure}") from None
