"""A match as one line of a list."""

import hashlib
from typing import Any

from ggp.records.record import MatchRecord, lacks_goals

Json = dict[str, Any]

RUNNING = ("starting", "running")


def hashed(text: str) -> str:
    """An id for an address."""
    return hashlib.sha256(text.encode("ascii", "backslashreplace")).hexdigest()[:12]


def match_id(record: MatchRecord) -> str:
    """A match's id, which is the same while it runs and once it is on file."""
    return hashed(f"{record.id} {record.started}")


def summary_of(record: MatchRecord) -> Json:
    """A match as a line of the list. One that a flaw of the rules has broken off has goals, unlike one cut off."""
    status = _status_of(record)
    return {
        "id": match_id(record),
        "game": record.game,
        "roles": record.roles,
        "players": record.players,
        "goals": record.goals if status in ("finished", "broken") and not record.truncated else None,
        "truncated": record.truncated,
        "score": record.score,
        "disqualified": record.disqualified,
        "forfeited": record.forfeited,
        "steps": len(record.moves),
        "started": str(record.started),
        "status": status,
        "erring": [error["role"] for error in record.errors],
        "number": record.tournament and record.tournament["number"],
        "tournament": None,
    }


def _status_of(record: MatchRecord) -> str:
    if record.truncated:
        return "broken"
    if record.completed or record.disqualified or record.forfeited:
        return "finished"
    if not record.warnings:
        return "stopped"
    return "unknown" if lacks_goals(record) else "broken"


def as_running(summary: Json) -> Json:
    """A summary marked as running, with no result yet."""
    return summary | {"status": "running", "goals": None}
