"""A match file that a page uploads: one of ours, or ggp-base's match JSON."""

import datetime
from typing import Any

from gamemaster.web.catalogue import Rules
from ggp import RecordError
from ggp.internal import ErrorKind, MatchError, MatchRecord, canonical

_KINDS: dict[str, ErrorKind] = {"TO": "timeout", "IL": "illegal"}


def is_from_ggp_base(content: object) -> bool:
    """Whether some JSON looks like a match of ggp-base."""
    return isinstance(content, dict) and "matchId" in content and "format" not in content


def from_ggp_base(content: dict[str, Any], name: str, rules: Rules) -> MatchRecord:
    """A record from ggp-base's JSON. Its states are not read: they follow from the rules, which the file lacks."""
    try:
        return _record(content, name, rules)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, OSError):
        raise RecordError("the file is not a whole match in ggp-base's format") from None


def _record(content: dict[str, Any], name: str, rules: Rules) -> MatchRecord:
    roles = list(map(str, rules.game.roles))
    moves = [list(map(canonical, joint)) for joint in content["moves"]]
    if any(len(joint) != len(roles) for joint in moves):
        raise RecordError(f"the match is not one of {name}, which has the roles {', '.join(roles)}")
    names = content.get("playerNamesFromHost") or [""] * len(roles)
    players = [str(player or "unknown") for _, player in zip(roles, names, strict=True)]
    started = datetime.datetime.fromtimestamp(content.get("startTime", 0) / 1000, datetime.UTC)
    return MatchRecord(
        id=str(content["matchId"]),
        game=name,
        roles=roles,
        players=players,
        player_specs=players,
        goals=[int(goal) for _, goal in zip(roles, content.get("goalValues") or [0] * len(roles), strict=True)],
        completed=bool(content.get("isCompleted")) and "goalValues" in content,
        moves=moves,
        errors=_errors(content.get("errors") or [], roles),
        times=[[None] * len(roles) for _ in moves],
        values=[[None] * len(roles) for _ in moves],
        iterations=[[None] * len(roles) for _ in moves],
        startclock=float(content.get("startClock", 0)),
        playclock=float(content.get("playClock", 0)),
        seed=0,
        started=started.isoformat(timespec="milliseconds"),
        versions={},
        rules_hash=rules.sheet.digest,
        rules=rules.sheet.kif,
    )


def _errors(steps: list[list[str]], roles: list[str]) -> list[MatchError]:
    """There is a list for START and one for each step, with `TO`, `CE` or `IL (move)` for a role at fault."""
    return [
        MatchError(step=step, role=role, kind=_KINDS.get(text[:2], "connection"), message=str(text))
        for step, texts in enumerate(steps)
        for role, text in zip(roles, texts, strict=False)
        if text
    ]
