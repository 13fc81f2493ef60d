"""Talking to the player under test, and timing its replies."""

import contextlib
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator

from gamemaster.matches.fixture import Clocks
from ggp import Game, Term
from ggp.core.game import legal_moves
from ggp.core.terms import canonical
from ggp.hosting.match_view import MatchView
from ggp.hosting.spec import Address
from ggp.protocol.client import exchange
from ggp.protocol.remote import MasterMessages
from ggp.reasoner.game import rules_of
from ggp.wording import printable

_OVERTIME_SECONDS = 2.0  # A late reply is waited for, to tell how late it is.


class Failure(Exception):
    """What the player did wrong."""


class Examiner:
    """A game master for one player, which raises `Failure` at a late or wrong reply."""

    def __init__(self, address: Address, clocks: Clocks) -> None:
        self.address = address
        self.clocks = clocks
        self.times: dict[str, list[float]] = defaultdict(list)

    def clock_for(self, word: str) -> float:
        return self.clocks.start if word == "START" else self.clocks.play

    def ask(self, message: str) -> str:
        word = message.strip("( )").split()[0].upper()
        asked = time.perf_counter()
        clock = self.clock_for(word)
        try:
            reply = exchange(self.address, message, asked + clock + _OVERTIME_SECONDS)
        except TimeoutError:
            raise Failure(f"no reply to {word}") from None
        except OSError as failure:
            raise Failure(f"{word} to {self.address}: {failure.strerror or failure}") from None
        seconds = time.perf_counter() - asked
        self.times[word].append(seconds)
        if seconds > clock:
            raise Failure(f"the reply to {word} took {seconds:.2f} s, and the clock is {clock:g} s")
        return reply

    def expect(self, message: str, *wanted: str) -> None:
        reply = self.ask(message)
        if canonical(reply) not in wanted:
            raise Failure(f"{printable(message, 40)} got {printable(reply, 60)!r}, not {' or '.join(wanted)}")

    @contextlib.contextmanager
    def trial(self, game: Game, seat: int, *, upper_case: bool = False) -> Iterator["TrialMatch"]:
        """A started match. If it is left unfinished it is aborted, so that the player is free for the next."""
        trial = TrialMatch(self, game, seat, upper_case)
        try:
            trial.start()
            yield trial
        finally:
            if not trial.has_ended:
                with contextlib.suppress(OSError):
                    exchange(self.address, trial.messages.abort(), time.perf_counter() + self.clocks.play)


class TrialMatch:
    """One match. The other roles play their first legal moves."""

    def __init__(self, examiner: Examiner, game: Game, seat: int, upper_case: bool) -> None:
        self.messages = MasterMessages(rules_of(game), f"REHEARSAL.{uuid.uuid4().hex[:8].upper()}")
        self.has_ended = False
        self._examiner = examiner
        self._game = game
        self._seat = seat
        self._spell = str.upper if upper_case else str
        self._match = MatchView(game, seat)

    @property
    def legal(self) -> tuple[Term, ...]:
        return self._match.legal()

    def start(self) -> None:
        clocks = self._examiner.clocks
        role = self._game.roles[self._seat]
        self._examiner.expect(self._spell(self.messages.start(role, clocks.start, clocks.play)), "ready")

    def ask_for_move(self) -> Term:
        reply = self._examiner.ask(self._spell(self.messages.play(self._match.moves)))
        move = self.messages.read_move(reply)
        if move not in self.legal:
            step = len(self._match.moves) + 1
            raise Failure(f"at step {step} it replied {printable(reply, 60)!r}, which is not legal")
        if canonical(reply) != move:
            raise Failure(f"it added text to its move, which Dresden's master refuses: {printable(reply, 60)!r}")
        if self._spell is str and reply != reply.lower():
            raise Failure(f"it spelled {move} as {printable(reply, 60)!r}, which ggp-base's master refuses")
        return Term(move)

    def make(self, move: Term) -> None:
        legal = legal_moves(self._game, self._match.state)
        self._match.follow(tuple(move if seat == self._seat else own[0] for seat, own in enumerate(legal)))

    def play_to_the_end(self) -> None:
        while not self._game.is_terminal(self._match.state):
            self.make(self.ask_for_move())
        self._examiner.expect(self._spell(self.messages.stop(self._match.moves)), "done")
        self.has_ended = True
