"""Reading a folder for a report: a tournament's, even while it runs, or any other with match records."""

from pathlib import Path

from gamemaster.reports.results import result_of
from gamemaster.tournaments.folder import MANIFEST, MATCHES, read_manifest
from gamemaster.tournaments.scoreboard import Scoreboard
from ggp import RecordError, UsageError
from ggp.internal import UNKNOWN, NewerFormat, read_record

_MOST_NAMED_FILES = 20


def gather(folder: Path) -> Scoreboard:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    left_out = []
    try:
        manifest = read_manifest(folder)
    except NewerFormat:
        raise
    except RecordError as failure:
        manifest = None
        left_out.append(str(failure))
    paths = [*folder.glob(f"{MATCHES}/*.json"), *([] if manifest else folder.glob("*.json"))]
    if not paths and not manifest:
        raise UsageError(f"{folder} holds no tournament and no match record")
    scoreboard, seen = Scoreboard(manifest), set()
    # A name that starts with a dot is an operating system's own.
    for path in sorted(str(path) for path in paths if path.name != MANIFEST and not path.name.startswith(".")):
        try:
            record = read_record(path)
        except RecordError as failure:
            left_out.append(str(failure))
            continue
        if (result := result_of(record)).id in seen:
            left_out.append(f"{path} is a copy of another record")
        elif manifest and (record.tournament is None or record.tournament["id"] != manifest.id):
            left_out.append(f"{path} is not of this tournament")
        elif not record.completed and any(UNKNOWN in moves for moves in record.moves):
            left_out.append(f"{path} is one player's view of a match, and does not show the goals")
        elif not record.completed and not record.warnings:
            left_out.append(f"{path} is of a match that was aborted")
        else:
            seen.add(result.id)
            scoreboard.add(result)
    scoreboard.notes += [f"left out: {reason}" for reason in left_out[:_MOST_NAMED_FILES]]
    if len(left_out) > _MOST_NAMED_FILES:
        scoreboard.notes.append(f"left out: {len(left_out) - _MOST_NAMED_FILES:,} more files")
    return scoreboard
