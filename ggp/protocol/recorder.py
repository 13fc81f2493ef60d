"""What the server keeps of a match: its log, and at the end its record."""

import logging
import random
from typing import Any, NamedTuple, TypeVar

from ggp.hosting.runner import Answer, Fault
from ggp.hosting.spec import Entrant
from ggp.hosting.tracebacks import SeenTracebacks, error_entry
from ggp.protocol.messages import NO_MOVE, Start
from ggp.protocol.tracker import Outcome, Tracker
from ggp.records.record import MatchRecord, timestamp
from ggp.wording import printable

Value = TypeVar("Value")

_log = logging.getLogger("ggp")


class SentReply(NamedTuple):
    """An answer that went to the master, and how long it took."""

    answer: Answer
    seconds: float


class MatchRecorder:
    """Logs the player's replies and faults in one match, and keeps them for the record."""

    def __init__(self, start: Start) -> None:
        self.name = printable(start.match_id, 60)
        self.seed = random.getrandbits(31)
        self.replies: dict[int, SentReply] = {}
        """Our reply at each step, from 1."""
        self._start = start
        self._started = timestamp()
        self._faults: list[tuple[int, Fault]] = []
        self._tracebacks = SeenTracebacks()
        self._engine = ""
        self._strategy = ""

    def note_rules(self, tracker: Tracker) -> None:
        role = printable(tracker.game.roles[tracker.seat])
        _log.info(
            "%s: playing %s, clocks %g s and %g s", self.name, role, self._start.startclock, self._start.playclock
        )
        for problem in tracker.sheet.problems[:3]:
            _log.warning("%s: in the rules: %s", self.name, printable(problem.message))

    def note_engine(self, engine: str | None) -> bool:
        """Log the player's engine if it is a new one, and say whether it is."""
        if not engine or engine == self._engine:
            return False
        self._engine = engine
        _log.info("%s: on %s", self.name, printable(engine))
        return True

    def note_strategy(self, strategy: str | None) -> None:
        if strategy and strategy != self._strategy:
            self._strategy = strategy
            _log.info("%s: strategy: %s", self.name, printable(strategy, 2000))

    def note_fault(self, step: int, fault: Fault) -> None:
        self._faults.append((step, fault))
        _log.warning("%s step %d: the player failed: %s", self.name, step, printable(fault.message, 600))
        self._tracebacks.show("The player", f"at step {step}", fault.traceback)

    def note_reply(self, step: int, answer: Answer, seconds: float) -> None:
        self.replies[step] = SentReply(answer, seconds)
        value = "-" if answer.value is None else f"{answer.value:.1f}"
        summary = f"{printable(answer.move or NO_MOVE)}, value {value}, {answer.iterations or 0} iterations"
        _log.info("%s step %d: %s, %.2f s left", self.name, step, summary, self._start.playclock - seconds)

    def record(self, tracker: Tracker, player: Entrant, outcome: Outcome) -> MatchRecord:
        """The record of the match. Of the other roles, it has no more than the master has told."""
        roles = list(map(str, tracker.game.roles))

        def ours(value: Value, others: Any = None) -> list[Value]:
            return [value if seat == tracker.seat else others for seat in range(len(roles))]

        replies = [self.replies.get(step) for step in range(1, len(tracker.moves) + 1)]
        role = roles[tracker.seat]
        seen = SeenTracebacks()
        return MatchRecord(
            id=self._start.match_id,
            game=f"game-{tracker.sheet.digest[:8]}",
            roles=roles,
            players=ours(player.label, "unknown"),
            player_specs=ours(player.text, ""),
            goals=list(outcome.goals),
            completed=outcome.completed,
            truncated=outcome.truncated,
            moves=[list(map(str, moves)) for moves in tracker.moves],
            opening=min(self._start.opening_steps, len(tracker.moves)),
            percepts=[ours(list(map(str, own)), []) for own in tracker.percepts if tracker.sheet.has_percepts],
            errors=[error_entry(step, role, fault, seen) for step, fault in self._faults],
            warnings=outcome.warnings,
            times=[ours(reply and round(reply.seconds, 4)) for reply in replies],
            values=[ours(reply and reply.answer.value) for reply in replies],
            iterations=[ours(reply and reply.answer.iterations) for reply in replies],
            strategies={role: self._strategy} if self._strategy else {},
            startclock=self._start.startclock,
            playclock=self._start.playclock,
            seed=self.seed,
            started=self._started,
            rules_hash=tracker.sheet.digest,
            rules=tracker.sheet.kif,
        )
