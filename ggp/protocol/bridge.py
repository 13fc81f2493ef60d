"""The protocol of Stanford's current manager.

The manager is a web page, which talks to other pages of its origin through `localStorage`. Our `bridge.html` is such a
page. It passes each message on to the server, where this module translates it into the classic protocol.
"""

import asyncio
import html
import itertools
import re
import string
from importlib import resources
from typing import NamedTuple

from ggp.errors import UsageError
from ggp.protocol.messages import Abort, LastStep, MessageError, Play, Start, Stop, clock_in
from ggp.protocol.service import PlayerService
from ggp.wording import printable

_ENVELOPE = re.compile(rb"\s*message\(")
_CALL = re.compile(r"\s*(\w+)(?:\((.*)\))?\s*", re.DOTALL)
_NOTHING = ("[]", "nil")


class _Call(NamedTuple):
    name: str
    args: list[str]


def is_for_the_bridge(body: bytes) -> bool:
    """Whether a message is one of the manager's."""
    return _ENVELOPE.match(body) is not None


def bridge_page(player: str, server: str) -> bytes:
    """The page for a player of this name, whose server has this URL."""
    if not re.fullmatch(r"[a-z][A-Za-z0-9_]*", player):
        raise UsageError(
            f"the manager needs a --name of letters, digits and _, with a small first letter, not {player}"
        )
    template = string.Template(resources.files(__package__).joinpath("bridge.html").read_text(encoding="utf-8"))
    return template.substitute(player=player, server=html.escape(server)).encode()


class Bridge:
    """Answers the manager for a service. Its messages name no match, so each `start` begins a new one."""

    def __init__(self, service: PlayerService) -> None:
        self._service = service
        self._numbers = itertools.count(1)
        self._match_id = ""

    async def reply(self, text: str, arrival: float) -> str:
        """The reply to a message of the manager. It is empty where the manager expects none."""
        match await asyncio.to_thread(_call_in, text):
            case "message", [number, sender, receiver, content]:
                answer = await self._answer(await asyncio.to_thread(_call_in, content), arrival)
                return answer and f"message({number},{receiver},{sender},{answer})"
        raise MessageError("expected message(ID,SENDER,RECEIVER,CONTENT)")

    async def _answer(self, call: _Call, arrival: float) -> str:
        service = self._service
        is_ours = service.match is not None and service.match.start.match_id == self._match_id
        match call:
            case "ping", _:
                return "ready" if is_ours or not service.is_busy else ""
            case "start", [role, ruleset, startclock, playclock]:
                rules = "\n".join((await asyncio.to_thread(_call_in, ruleset)).args)
                start = Start(f"stanford.{next(self._numbers)}", role, rules, clock_in(startclock), clock_in(playclock))
                if is_ours:  # The manager's page was loaded again, or its match was run again.
                    await service.reply(Abort(self._match_id), arrival)
                self._match_id = start.match_id
                return "ready" if await service.reply(start, arrival) == "ready" else ""
            case "play", [move] if is_ours and service.match:
                match = service.match  # The service may have let it go by the time of the reply.
                return await match.for_the_manager(await service.reply(Play(self._match_id, _step(move)), arrival))
            case "stop", [move] if is_ours:
                await service.reply(Stop(self._match_id, _step(move)), arrival)
            case "abort", _ if is_ours:
                await service.reply(Abort(self._match_id), arrival)
            case name, _ if name not in ("play", "stop", "abort"):
                raise MessageError(f"there is no message {printable(name, 40)} with {len(call.args)} arguments")
        return ""


def _step(move: str) -> LastStep | None:
    return None if move in _NOTHING else LastStep((move,), is_of_the_mover=True)


def _call_in(text: str) -> _Call:
    """`name(a,b(c,d))` as its name and the texts of its arguments."""
    found = _CALL.fullmatch(text)
    if not found:
        raise MessageError(f"expected a name with arguments, not {printable(text, 60)}")
    inside = found[2] or ""
    depth = 0
    commas = [-1]
    for sign in re.finditer(r"[][(),]", inside):
        if sign[0] in "([":
            depth += 1
        elif sign[0] in ")]":
            depth -= 1
        elif not depth:
            commas.append(sign.start())
    args = [inside[start + 1 : end].strip() for start, end in itertools.pairwise([*commas, len(inside)])]
    return _Call(found[1], args if inside.strip() else [])
