"""Searching the list of matches."""

import contextlib
import datetime
import math
import re
import statistics
from collections.abc import Iterable, Mapping

from gamemaster.reports.results import FORFEIT, outcome_of
from gamemaster.web.summaries import RUNNING, Json
from ggp.core.traits import seats_among

PAGE = 50
_OUTCOMES = {"won": 1.0, "drawn": 0.5, "lost": 0.0}
_FILLERS = ("vs", "vs.", "v", "versus", "against")


def search(matches: Iterable[Json], query: Mapping[str, str]) -> Json:
    """One page of the matches that fit, the running and then the newest first, with all that could be asked for."""
    everything = list(matches)
    players = sorted({match["players"][seat] for match in everything for seat in seats_among(match["roles"])})
    page = query.get("page", "")
    found = list(filter(_Filter(query, players).fits, everything))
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
        "players": players,
    }


class _Filter:
    """A query. Results and errors are those of its `player`, or else of the first player among its words."""

    def __init__(self, query: Mapping[str, str], players: Iterable[str]) -> None:
        self._query = query
        self._names = set(map(_plain, players))
        words = map(_plain, query.get("q", "").split())
        self._words = [word for word in words if word and (word not in _FILLERS or word in self._names)]
        self._period = [_time_in(query[key]) for key in ("since", "until") if key in query]

    def fits(self, match: Json) -> bool:
        tournament = match["tournament"] or {"id": "none", "name": ""}
        if not (self._allows("game", match["game"]) and self._allows("tournament", tournament["id"])):
            return False
        if self._period and not self._period[0] <= _time_in(match["started"]) < self._period[-1]:
            return False
        if not all(self._has(match, tournament["name"], word) for word in self._words):
            return False
        if not any(map(self._query.get, ("player", "role", "opponent", "result", "errors"))):
            return True
        return any(self._fits_the_seat(match, seat) for seat in self._seats_meant(match))

    def _allows(self, key: str, value: str) -> bool:
        return self._query.get(key) in (None, "", value)

    def _has(self, match: Json, tournament: str, word: str) -> bool:
        if re.fullmatch("#[0-9]+", word):
            return word == f"#{match['number']}"
        is_in_a_title = any(word in _plain(title) for title in (match["game"], tournament, f"#{match['number'] or ''}"))
        return is_in_a_title or bool(self._seats_named(match, word))

    def _seats_named(self, match: Json, word: str) -> list[int]:
        """A word that is somebody's whole name does not stand for the longer names of others."""
        names = {seat: _plain(match["players"][seat]) for seat in seats_among(match["roles"])}
        return [seat for seat, name in names.items() if (word == name if word in self._names else word in name)]

    def _seats_meant(self, match: Json) -> Iterable[int]:
        words = () if self._query.get("player") else self._words
        return next(filter(None, (self._seats_named(match, word) for word in words)), seats_among(match["roles"]))

    def _fits_the_seat(self, match: Json, seat: int) -> bool:
        query = self._query
        role = match["roles"][seat]
        players = match["players"]
        result = query.get("result")
        if not (self._allows("player", players[seat]) and self._allows("role", role)):
            return False
        rivals = [x for x in seats_among(match["roles"]) if x != seat and self._allows("opponent", players[x])]
        if (query.get("opponent") and not rivals) or (query.get("errors") and role not in match["erring"]):
            return False
        if result not in _OUTCOMES:
            return not result or result == ("live" if match["status"] in RUNNING else match["status"])
        return bool(match["goals"]) and _outcome(match, seat, rivals, bool(query.get("role"))) == _OUTCOMES[result]


def _outcome(match: Json, seat: int, rivals: list[int], is_of_the_role: bool) -> float:
    """A result as a report counts it, where a player with several seats has the mean of their goals."""
    goals = [
        FORFEIT if role in match["forfeited"] else x for role, x in zip(match["roles"], match["goals"], strict=True)
    ]
    players = match["players"]
    seats = seats_among(match["roles"])
    if not is_of_the_role and len({players[other] for other in seats}) > 1:
        goals = [
            statistics.fmean(goal for goal, owner in zip(goals, players, strict=True) if owner == x) for x in players
        ]
        rivals = [rival for rival in rivals if players[rival] != players[seat]]
    return outcome_of(goals[seat], [goals[rival] for rival in rivals], is_video=match["score"] is not None)


def _plain(text: str) -> str:
    """A name in lower case, and without what parts its words, so that `tic-tac-toe` finds `tic_tac_toe`."""
    return re.sub(r"[-_\s]", "", text.casefold())


def _time_in(text: str) -> float:
    """A time in seconds. One that cannot be read lies in no period."""
    with contextlib.suppress(ValueError, OverflowError, OSError):
        return datetime.datetime.fromisoformat(text).timestamp()
    return math.nan
