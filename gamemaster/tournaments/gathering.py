"""Reading folders for a report: a tournament's, even while it runs, or any other with match records."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from gamemaster.reports.results import Result, result_of
from gamemaster.tournaments.folder import MATCHES
from gamemaster.tournaments.identities import is_same_player
from gamemaster.tournaments.manifest import MANIFEST, Manifest, read_manifest
from gamemaster.tournaments.scoreboard import Scoreboard
from ggp import RecordError, UsageError
from ggp.records.files import NewerFormat, read_record
from ggp.records.record import lacks_goals

_MOST_NAMED_FILES = 20


class Entry(NamedTuple):
    """A file, as a report sees it."""

    result: Result | None
    fault: str = ""
    """Why it does not count, if it does not."""


def entry_of(path: str) -> Entry:
    """Read one record."""
    try:
        record = read_record(path)
    except RecordError as failure:
        return Entry(None, str(failure))
    if record.truncated:
        return Entry(result_of(record))
    if lacks_goals(record):
        return Entry(result_of(record), f"{path} is one player's view of a match, and does not show the goals")
    is_aborted = not record.completed and not record.warnings
    return Entry(result_of(record), f"{path} is of a match that was aborted" if is_aborted else "")


def gather(*folders: Path, read: Callable[[str], Entry] = entry_of) -> Scoreboard:
    """The results in some folders, taken together. Players and games are known by their names."""
    left_out: list[str] = []
    distinct = {folder.resolve(): folder for folder in folders}.values()
    manifests = {folder: _manifest_of(folder, left_out) for folder in distinct}
    scoreboard = Scoreboard(list(manifests.values()))
    seen = set[str]()
    for folder, manifest in manifests.items():
        for path, result in _results_in(folder, manifest, read, left_out):
            if result.id in seen:
                left_out.append(f"{path} is a copy of another record")
            else:
                seen.add(result.id)
                scoreboard.add(result)
    scoreboard.notes += _namesakes([manifest for manifest in manifests.values() if manifest])
    scoreboard.notes += [f"left out: {reason}" for reason in left_out[:_MOST_NAMED_FILES]]
    if len(left_out) > _MOST_NAMED_FILES:
        scoreboard.notes.append(f"left out: {len(left_out) - _MOST_NAMED_FILES:,} more files")
    return scoreboard


def _namesakes(manifests: list[Manifest]) -> Iterator[str]:
    """Notes on the games and players that share a name across folders, but differ."""
    for kind, is_same in (("games", operator.eq), ("players", is_same_player)):
        entries = defaultdict(list)
        for entry in (entry for manifest in manifests for entry in manifest.settings[kind]):
            entries[entry["name"]].append(entry)
        for name, (first, *others) in entries.items():
            if not all(is_same(first, other) for other in others):
                yield f"{name} is not the same in all the folders, but counts as one"


def _manifest_of(folder: Path, left_out: list[str]) -> Manifest | None:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    try:
        return read_manifest(folder)
    except NewerFormat:
        raise
    except RecordError as failure:
        left_out.append(str(failure))
        return None


def _results_in(
    folder: Path, manifest: Manifest | None, read: Callable[[str], Entry], left_out: list[str]
) -> Iterator[tuple[str, Result]]:
    paths = list(folder.glob(f"{MATCHES}/*.json"))
    if not manifest:
        paths += folder.glob("*.json")
    if not paths and not manifest:
        raise UsageError(f"{folder} holds no tournament and no match record")
    # A name that starts with a dot is an operating system's own.
    for path in sorted(str(path) for path in paths if path.name != MANIFEST and not path.name.startswith(".")):
        result, fault = read(path)
        if result and manifest and result.tournament != manifest.id:
            left_out.append(f"{path} is not of this tournament")
        elif fault or not result:
            left_out.append(fault)
        else:
            yield path, result
