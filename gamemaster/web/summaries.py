"""A match as one line of a list, and searching such lines."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from typing import Any

from gamemaster.reports.results import outcome_of
from ggp.core.traits import seats_among
from ggp.records.record import MatchRecord, lacks_goals

Json = dict[str, Any]

PAGE = 50
RUNNING = ("starting", "running")
_OUTCOMES = {"won": 1.0, "drawn": 0.5, "lost": 0.0}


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
    if record.completed or record.disqualified:
        return "finished"
    if not record.warnings:
        return "stopped"
    return "unknown" if lacks_goals(record) else "broken"


def as_running(summary: Json) -> Json:
    """A summary marked as running, with no result yet."""
    return summary | {"status": "running", "goals": None}


def search(matches: Iterable[Json], query: Mapping[str, str]) -> Json:
    """One page of the matches that fit, the running and then the newest first, with all that could be asked for."""
    everything = list(matches)
    page = query.get("page", "")
    found = [match for match in everything if _fits(match, query)]
    found.sort(key=lambda match: (match["status"] in RUNNING, match["started"], match["id"]), reverse=True)
    pages = max(1, math.ceil(len(found) / PAGE))
    number = min(max(1, int(page)), pages) if page.isdecimal() and len(page) < 9 else 1
    return {
        "matches": found[PAGE * (number - 1) : PAGE * number],
        "total": len(found),
        "all": len(everything),
        "page": number,
        "pages": pages,
        "games": sorted({match["game"] for match in everything}),
        "players": sorted({match["players"][seat] for match in everything for seat in seats_among(match["roles"])}),
    }


def _allows(query: Mapping[str, str], key: str, value: str) -> bool:
    return query.get(key) in (None, "", value)


def _fits(match: Json, query: Mapping[str, str]) -> bool:
    tournament = match["tournament"] or {"id": "none", "name": ""}
    if not (_allows(query, "game", match["game"]) and _allows(query, "tournament", tournament["id"])):
        return False
    words = query.get("q", "").lower().replace("_", " ").split()
    if words:
        number = f"#{match['number'] or ''}"
        text = " ".join([match["game"], *match["players"], tournament["name"], match["started"][:10], number])
        if not all(word in text.lower().replace("_", " ") for word in words):
            return False
    if not any(map(query.get, ("player", "role", "opponent", "result", "errors"))):
        return True
    return any(_fits_the_seat(match, seat, query) for seat in seats_among(match["roles"]))


def _fits_the_seat(match: Json, seat: int, query: Mapping[str, str]) -> bool:
    """Whether one seat fits a search. Results and errors are that seat's, as a report counts them."""
    role = match["roles"][seat]
    players = match["players"]
    result = query.get("result")
    if not (_allows(query, "player", players[seat]) and _allows(query, "role", role)):
        return False
    rivals = [x for x in seats_among(match["roles"]) if x != seat and _allows(query, "opponent", players[x])]
    if (query.get("opponent") and not rivals) or (query.get("errors") and role not in match["erring"]):
        return False
    if result not in _OUTCOMES:
        return not result or result == ("live" if match["status"] in RUNNING else match["status"])
    goals = match["goals"]
    if not goals:
        return False
    outcome = outcome_of(goals[seat], [goals[rival] for rival in rivals], is_video=match["score"] is not None)
    return outcome == _OUTCOMES[result]
