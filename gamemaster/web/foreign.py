"""The match JSON of ggp-base, and of Tiltyard, which is built on it."""

import datetime
from collections.abc import Iterator
from typing import Any

from ggp import Game, IllegalMoveError, RecordError, Term
from ggp.core.game import score, steps_along
from ggp.core.terms import canonical, split_items
from ggp.reasoner.game import rules_of
from ggp.records.record import ErrorKind, MatchError, MatchRecord
from ggp.wording import printable

_KINDS: dict[str, ErrorKind] = {"TO": "timeout", "IL": "illegal"}


def is_from_ggp_base(content: object) -> bool:
    """Whether some JSON looks like a match of ggp-base."""
    return isinstance(content, dict) and "matchId" in content and "format" not in content


def from_ggp_base(content: dict[str, Any], name: str, game: Game) -> tuple[MatchRecord, list[str]]:
    """A record from ggp-base's JSON, which lacks the rules, and each way in which the file contradicts these rules."""
    try:
        record = _record(content, name, game)
        return record, list(_doubts(content, record, game))
    except IllegalMoveError as failure:
        raise RecordError(f"the match does not fit the rules of {name}, at {failure}") from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, OSError):
        raise RecordError("the file is not a whole match in ggp-base's format") from None


def _record(content: dict[str, Any], name: str, game: Game) -> MatchRecord:
    roles = list(map(str, game.roles))
    moves = [list(map(canonical, joint)) for joint in content["moves"]]
    if any(len(joint) != len(roles) for joint in moves):
        raise RecordError(f"the match is not one of {name}, which has the roles {', '.join(roles)}")
    names = content.get("playerNamesFromHost") or [""] * len(roles)
    players = [str(player or "unknown") for _, player in zip(roles, names, strict=True)]
    milliseconds = content.get("startTime")
    started = milliseconds and datetime.datetime.fromtimestamp(milliseconds / 1000, datetime.UTC)
    return MatchRecord(
        id=str(content["matchId"]),
        game=name,
        roles=roles,
        players=players,
        player_specs=[""] * len(roles),
        goals=[int(goal) for _, goal in zip(roles, content.get("goalValues") or [0] * len(roles), strict=True)],
        completed=bool(content.get("isCompleted") and content.get("goalValues") and not content.get("isAborted")),
        moves=moves,
        errors=_errors(content.get("errors") or [], roles),
        times=[[None] * len(roles) for _ in moves],
        values=[[None] * len(roles) for _ in moves],
        iterations=[[None] * len(roles) for _ in moves],
        startclock=float(content.get("startClock", 0)),
        playclock=float(content.get("playClock", 0)),
        seed=0,
        started=started.isoformat(timespec="milliseconds") if started else "",
        versions={},
        rules_hash=rules_of(game).digest,
        rules=rules_of(game).kif,
    )


def _errors(steps: list[list[str]], roles: list[str]) -> list[MatchError]:
    """The errors in ggp-base's lists, one for START and one for each step, of `TO`, `CE` or `IL (move)`."""
    return [
        MatchError(step=step, role=role, kind=_KINDS.get(text[:2], "connection"), message=str(text))
        for step, texts in enumerate(steps)
        for role, text in zip(roles, texts, strict=False)
        if text
    ]


def _doubts(content: dict[str, Any], record: MatchRecord, game: Game) -> Iterator[str]:
    states = [game.initial, *(state for _, state in steps_along(game, record.moves))]
    other = "These may be other rules"
    for step, (state, written) in enumerate(zip(states, content.get("states") or [], strict=False)):
        differing = set(game.facts(state)) ^ _facts_in(written)
        if differing:
            yield f"{other}: at step {step}, they and the file differ in {printable(min(differing))}."
            break
    if record.completed and not game.is_terminal(states[-1]):
        yield f"{other}: by them the match is not over."
    elif record.completed:
        goals = list(score(game, states[-1])[0])
        if goals != record.goals:
            yield f"{other}: they give the goals {goals}, and the file has {record.goals}."


def _facts_in(written: str | list[str]) -> set[Term]:
    """The facts of a state, from a list in KIF or in JSON. Some versions put `true` round each fact."""
    texts = split_items(written.strip()[1:-1]) if isinstance(written, str) else written
    facts = (Term(canonical(text)) for text in texts)
    return {fact.args[0] if fact.name == "true" and fact.args else fact for fact in facts}
