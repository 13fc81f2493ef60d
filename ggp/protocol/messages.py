"""The messages that a game master sends, in every dialect."""

import re
from typing import NamedTuple

from ggp.core.terms import split_items
from ggp.errors import GGPError, UsageError
from ggp.vgdl.source import is_vgdl
from ggp.wording import printable

NO_MOVE = "nil"
"""The reply to a PLAY when there is no move to make."""
MAX_CLOCK_SECONDS = 86_400.0
"""A longer clock counts as this long."""
_TELLING_CHARACTERS = 4096  # So much of the rules tells their language.


class MessageError(GGPError):
    """A message cannot be understood, or does not fit the match. It has changed nothing."""


class Info(NamedTuple):
    """INFO: the player's name, and whether it is free."""


class Ping(NamedTuple):
    """PING: whether the player is free."""

    is_stanford: bool
    """Whether it came in lower case, as from Stanford's masters, which expect other words in reply."""


class Preview(NamedTuple):
    """PREVIEW: a game that may be played soon."""


class Start(NamedTuple):
    """START: a match begins."""

    match_id: str
    role: str
    rules: str
    startclock: float
    playclock: float

    @property
    def opening_steps(self) -> int:
        """For how many steps the master will play moves of its own. Ours says so in the id, by `with_opening`."""
        found = re.search(r"(?i)\.opening([0-9]{1,5})$", self.match_id)
        return int(found[1]) if found else 0


def with_opening(match_id: str, steps: int) -> str:
    """The id of a match that has an opening. To other programs it is an id like any other."""
    return f"{match_id}.opening{steps}" if steps else match_id


class LastStep(NamedTuple):
    """What has happened since the last message: a joint move, or the percepts of one."""

    terms: tuple[str, ...]
    own_move: str | None = None
    turn: int | None = None
    """The number of steps so far. It and the own move come only in the later of Dresden's two forms."""
    is_of_the_mover: bool = False
    """Whether the one term is the infix move of the role in control, as Stanford's current manager sends it."""


class Play(NamedTuple):
    """PLAY: the last step, and a request for a move."""

    match_id: str
    last_step: LastStep | None


class Stop(NamedTuple):
    """STOP: the last step of a match that is over."""

    match_id: str
    last_step: LastStep | None


class Abort(NamedTuple):
    """ABORT: a match ends early."""

    match_id: str


Message = Info | Ping | Preview | Start | Play | Stop | Abort

_FORMS = {
    "start": "(START id role (rules) startclock playclock)",
    "play": "(PLAY id moves)",
    "stop": "(STOP id moves)",
    "abort": "(ABORT id)",
}


def parse_message(text: str) -> Message:
    """The message in a text. Raises `MessageError` if there is none."""
    word, *fields = _fields(text) or ["info"]
    match word.lower(), fields:
        case "info", _:
            return Info()
        case "ping", _:
            return Ping(is_stanford=word.islower())
        case "preview", _:
            return Preview()
        case "start", [_, _, rules, *_] if is_vgdl(rules[:_TELLING_CHARACTERS].lstrip("(")):
            raise MessageError("the protocol needs rules in GDL, and these are of a video game in VGDL")
        case "start", [match_id, role, rules, startclock, playclock] if rules.startswith("("):
            return Start(match_id, role, rules, clock_in(startclock), clock_in(playclock))
        case "play", [match_id, *last_step] if len(last_step) in (1, 3):
            return Play(match_id, _last_step(last_step))
        case "stop", [match_id, *last_step] if len(last_step) in (0, 1, 3):
            return Stop(match_id, _last_step(last_step))
        case "abort", [match_id]:
            return Abort(match_id)
        case known, _ if known in _FORMS:
            raise MessageError(f"expected {_FORMS[known]}")
    raise MessageError(f"there is no message {printable(word, 40)}")


def _fields(text: str) -> list[str]:
    try:
        items = split_items(re.sub(r";[^\r\n]*|[\0\ufeff]", "", text))
    except UsageError:
        raise MessageError(f"unbalanced parentheses in {printable(text, 60)}") from None
    if len(items) > 1:
        raise MessageError(f"a message is one list in parentheses, not {printable(text, 60)}")
    return split_items(items[0][1:-1]) if items and items[0].startswith("(") else items


def clock_in(text: str) -> float:
    """The seconds of a clock in a message."""
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        raise MessageError(f"a clock is a number of seconds, not {printable(text, 40)}")
    return min(float(text), MAX_CLOCK_SECONDS)


def _last_step(fields: list[str]) -> LastStep | None:
    """The last step in the fields of a PLAY or a STOP. A bare word in place of the list means that there is none."""
    terms = tuple(split_items(fields[-1][1:-1])) if fields and fields[-1].startswith("(") else None
    if len(fields) == 3:
        if not re.fullmatch("[0-9]{1,9}", fields[0]):
            raise MessageError(f"a turn is a whole number, not {printable(fields[0], 40)}")
        turn = int(fields[0])
        return LastStep(terms or (), own_move=fields[1], turn=turn) if turn else None
    return None if terms is None else LastStep(terms)
