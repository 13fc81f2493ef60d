"""A tournament on disk: `tournament.json` with its settings, and a record for each match in `matches/`."""

import contextlib
import logging
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

import filelock

from gamemaster.matches.fixture import Fixture
from gamemaster.reports.results import Result, result_of
from gamemaster.tournaments.manifest import MANIFEST, Manifest, continued, new_manifest, read_manifest, write_manifest
from gamemaster.tournaments.plan import Plan
from ggp import RecordError, UsageError
from ggp.records.files import NewerFormat, prepare_folder, read_record, write_record
from ggp.records.record import MatchRecord, Placement

MATCHES = "matches"
LOCK = ".lock"


class TournamentFolder:
    """The records of a tournament that is being run. Get one from `claim`."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self._matches = path / MATCHES
        self._existing = {entry.name for entry in os.scandir(self._matches)}

    @property
    def has_records(self) -> bool:
        return bool(self._existing)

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

    def save(self, fixture: Fixture, record: MatchRecord) -> None:
        try:
            write_record(self._path(fixture), record)
        except RecordError as failure:
            raise RecordError(f"{failure}. Once that is mended, the same command resumes the tournament.") from None

    def _path(self, fixture: Fixture) -> Path:
        assert fixture.placement
        return self._matches / f"{fixture.placement['number']:06}.json"


def _place_of(placement: Placement | None) -> object:
    """A placement without its observation, which comes or goes if a player is changed for one of another kind."""
    return placement and {**placement, "observation": None}


@contextlib.contextmanager
def claim(path: Path, plan: Plan, seed: int | None, accept_changes: bool) -> Iterator[TournamentFolder]:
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
        yield TournamentFolder(path, _manifest_for(path, plan, seed, accept_changes))
    finally:
        lock.release()


def _manifest_for(path: Path, plan: Plan, seed: int | None, accept_changes: bool) -> Manifest:
    """The folder's manifest, written anew if the plan changes it.

    Until a match has been played there is nothing to lose, so a mistake in the settings can simply be corrected.
    """
    old = read_manifest(path)
    records = list((path / MATCHES).glob("[!.]*.json"))
    if records and not old:
        raise UsageError(f"{path} has matches but no {MANIFEST}, so it cannot be resumed: choose another folder")
    if old and records:
        last_played = max((int(record.stem) for record in records if record.stem.isdecimal()), default=0)
        try:
            manifest = continued(old, plan, seed, last_played, accept_changes)
        except UsageError as failure:
            raise UsageError(f"{path}: {failure}") from None
    else:
        manifest = new_manifest(plan, seed)
        if old and old.settings == manifest.settings and seed in (None, old.seed):
            return old
    if manifest is not old:
        write_manifest(path, manifest)
    return manifest
