"""A tournament on disk: `tournament.json` with its settings, and a record for each match in `matches/`."""

import contextlib
import json
import logging
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from gamemaster.matches.fixture import Fixture, checked_seed
from gamemaster.reports.results import Result, result_of
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.schedule import Schedule
from ggp import GGPError, RecordError, UsageError
from ggp.internal import (
    MatchRecord,
    NewerFormat,
    decode,
    prepare_folder,
    printable,
    read_record,
    refuse_newer_format,
    text_of,
    write_file,
    write_record,
)

FORMAT = 1
MANIFEST = "tournament.json"
MATCHES = "matches"


class Manifest(NamedTuple):
    id: str
    seed: int
    matches: int
    matches_per_round: int
    settings: dict[str, Any]

    @property
    def sprt(self) -> Sprt | None:
        return Sprt(**self.settings["sprt"]) if self.settings["sprt"] else None

    @property
    def players(self) -> list[str]:
        return [player["name"] for player in self.settings["players"]]


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    try:
        content = json.loads(text_of(path.read_bytes()))
        refuse_newer_format(path, content["format"], FORMAT)
        manifest = decode(Manifest, {key: content[key] for key in Manifest._fields})
        if manifest.sprt and len(manifest.players) != 2:
            raise ValueError
    except FileNotFoundError:
        return None
    except OSError as failure:
        raise RecordError(f"cannot read {path}: {failure.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise RecordError(f"{path} is damaged") from None
    return manifest


class TournamentFolder:
    """Get one from `claim`."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self._matches = path / MATCHES
        self._existing = {entry.name for entry in os.scandir(self._matches)}

    @property
    def has_records(self) -> bool:
        return bool(self._existing)

    def finished(self, fixture: Fixture) -> Result | None:
        """A damaged record is set aside, so that its match is played again."""
        if (path := self._path(fixture)).name not in self._existing:
            return None
        try:
            record = read_record(path)
            if record.tournament != fixture.placement or record.rules_hash != fixture.game.digest:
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


@contextlib.contextmanager
def claim(path: Path, schedule: Schedule, seed: int | None) -> Iterator[TournamentFolder]:
    """Begin a tournament or resume it, as its only runner. The operating system frees the lock of one that dies."""
    prepare_folder(path)
    prepare_folder(path / MATCHES)
    lock = filelock.FileLock(path / ".lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise UsageError(f"another process is already running the tournament in {path}") from None
    try:
        for leftover in [*path.glob(".*.partial"), *path.glob(f"{MATCHES}/.*.partial")]:
            leftover.unlink(missing_ok=True)
        is_begun = any((path / MATCHES).glob("*.json"))
        yield TournamentFolder(path, _resumed(path, schedule, seed) if is_begun else _begun(path, schedule, seed))
    finally:
        lock.release()


def _begun(path: Path, schedule: Schedule, seed: int | None) -> Manifest:
    """Until a match has been played there is nothing to lose, so a mistake in the settings can simply be corrected."""
    with contextlib.suppress(GGPError):
        return _resumed(path, schedule, seed)
    read_manifest(path)  # Somebody else's file of that name is not overwritten.
    identity = f"cup.{uuid.uuid4().hex[:10]}"
    manifest = Manifest(
        identity, checked_seed(seed), schedule.matches, schedule.matches_per_round, schedule.plan.settings()
    )
    write_file(path / MANIFEST, json.dumps({"format": FORMAT, **manifest._asdict()}, indent=1).encode())
    return manifest


def _resumed(path: Path, schedule: Schedule, seed: int | None) -> Manifest:
    if not (manifest := read_manifest(path)):
        raise UsageError(f"{path} has matches but no {MANIFEST}, so it cannot be resumed: choose another folder")
    stored = {**manifest.settings, "seed": manifest.seed}
    given = {**schedule.plan.settings(), "seed": manifest.seed if seed is None else seed}
    if differences := [
        _difference(key, stored.get(key), value) for key, value in given.items() if stored.get(key) != value
    ]:
        reason = printable("; ".join(differences), 2000)
        raise UsageError(f"{path} holds a tournament with other settings ({reason}): choose another folder")
    return manifest


def _difference(key: str, stored: Any, given: Any) -> str:
    if key not in ("games", "players") or not isinstance(stored, list):
        return f"{key} was {json.dumps(stored)}, and is now {json.dumps(given)}"
    old, new = ([entry["name"] for entry in entries] for entries in (stored, given))
    if old != new:
        return f"the {key} were {', '.join(old)}, and are now {', '.join(new)}"
    before, now = next(pair for pair in zip(stored, given, strict=True) if pair[0] != pair[1])
    if before.get("spec") != now.get("spec"):
        return f"{now['name']} was {before['spec']}, and is now {now['spec']}"
    return f"the {'rules' if key == 'games' else 'code or attributes'} of {now['name']} have changed"
