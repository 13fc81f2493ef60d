"""A player at the other end of a connection, as a game master sees it."""

import contextlib
import threading
import time
from collections.abc import Callable, Sequence

from ggp.core.game import joint_text
from ggp.core.observation import Observation, Step
from ggp.core.terms import canonical, rename, split_items
from ggp.errors import PlayerError, UsageError
from ggp.gdl.rulesheet import Rulesheet
from ggp.hosting.runner import LATE, Answer, Assignment, Fault, Request, Runner
from ggp.hosting.spec import Address
from ggp.protocol.client import connect, exchange, read_reply, request_bytes
from ggp.reasoner.game import rules_of
from ggp.wording import printable

_ABORT_SECONDS = 1.0
_PRESENCE_SECONDS = 10.0


class MasterMessages:
    """The messages of one match, in ASCII and with one spelling for each name."""

    def __init__(self, sheet: Rulesheet, match_id: str, *, older_form: bool = False) -> None:
        self._id = match_id
        self._counts_turns = sheet.has_percepts and not older_form
        self._spelling = {symbol: _in_ascii(written) for symbol, written in sheet.spelling.items()}
        self._symbols = {written.lower(): symbol for symbol, written in self._spelling.items()}
        self.rules = f"({' '.join(self._spell(sheet.kif.lower()).splitlines())})"

    def start(self, role: str, startclock: float, playclock: float) -> str:
        return f"(START {self._id} {self._spell(role)} {self.rules} {startclock:.0f} {playclock:.0f})"

    def play(self, history: Sequence[Step]) -> str:
        return f"(PLAY {self._id} {self._last(history)})"

    def stop(self, history: Sequence[Step]) -> str:
        return f"(STOP {self._id} {self._last(history)})"

    def abort(self) -> str:
        return f"(ABORT {self._id})"

    def read_move(self, reply: str) -> str:
        """The move in a reply, which is its first term. Some players add an explanation."""
        with contextlib.suppress(UsageError, IndexError):
            reply = split_items(reply)[0]
        return rename(canonical(reply), self._symbols)

    def _last(self, history: Sequence[Step]) -> str:
        if not history:
            return "0 NIL NIL" if self._counts_turns else "NIL"
        last = history[-1]
        if not isinstance(last, Observation):
            return self._spell(joint_text(last))
        percepts = self._spell(joint_text(last.percepts or ()))
        return f"{len(history)} {self._spell(last.move)} {percepts}" if self._counts_turns else percepts

    def _spell(self, text: str) -> str:
        return rename(text, self._spelling)


def _in_ascii(symbol: str) -> str:
    return "".join(letter if letter.isascii() else f"_u{ord(letter):x}_" for letter in symbol)


class RemoteRunner(Runner):
    """Gets moves out of a player over HTTP."""

    is_local = False

    def __init__(self, address: Address) -> None:
        self._address = address
        self._unconfirmed_abort: str | None = None

    def check_presence(self) -> None:
        """Send INFO. Any reply will do, or none, since some players do not know that message."""
        try:
            connection = connect(self._address, time.perf_counter() + _PRESENCE_SECONDS)
        except OSError as failure:
            raise PlayerError(f"nobody answers at {self._address}: {failure.strerror or failure}") from None
        with connection, contextlib.suppress(OSError):
            connection.sendall(request_bytes(self._address, "(INFO)"))
            read_reply(connection, time.perf_counter() + _ABORT_SECONDS)

    def start(self, assignment: Assignment, deadline: float) -> Request:
        def converse() -> Answer:
            reply = exchange(address, message, deadline)
            if canonical(reply) == "busy":
                # It may still be in the last match, or in this very one from a tournament that was cut short.
                for abort in filter(None, [last_abort, messages.abort()]):
                    exchange(address, abort, deadline)
                reply = exchange(address, message, deadline)
            is_ready = canonical(reply) == "ready"
            return Answer(fault=None if is_ready else Fault("illegal", f"it replied {printable(reply, 60)!r} to START"))

        address = self._address
        sheet = rules_of(assignment.build.game)
        messages = MasterMessages(sheet, assignment.match_id, older_form=address.speaks_older_form)
        self._messages = messages
        self._playclock = assignment.playclock
        last_abort = self._unconfirmed_abort
        message = messages.start(assignment.role, assignment.startclock, assignment.playclock)
        return self._ask(converse, deadline)

    def choose(self, history: Sequence[Step], deadline: float) -> Request:
        messages = self._messages
        message = self._messages.play(history)
        return self._ask(lambda: Answer(messages.read_move(exchange(self._address, message, deadline))), deadline)

    def stop(self, history: Sequence[Step], completed: bool) -> None:
        """Send STOP, or ABORT if that fails. Until a player hears of the end, it is busy for every other match."""
        if completed and self._is_confirmed(self._messages.stop(history), self._playclock, "done"):
            return
        abort = self._messages.abort()
        if not self._is_confirmed(abort, _ABORT_SECONDS, "aborted", "done", "busy"):
            self._unconfirmed_abort = abort

    def _is_confirmed(self, message: str, seconds: float, *replies: str) -> bool:
        with contextlib.suppress(OSError):
            return canonical(exchange(self._address, message, time.perf_counter() + seconds)) in replies
        return False

    def _ask(self, converse: Callable[[], Answer], deadline: float) -> Request:
        def run() -> None:
            try:
                answer = converse()
            except TimeoutError:
                answer = Answer(fault=LATE)
            except OSError as failure:
                answer = Answer(fault=Fault("connection", f"{self._address}: {failure.strerror or failure}"))
            request.finish(answer)

        request = Request(deadline)
        threading.Thread(target=run, daemon=True).start()
        return request
