"""A player whose moves come from a page."""

import threading
from collections.abc import Callable

from gamemaster.web.refusals import OutOfTurn
from ggp.players.builtin import BuiltIn
from ggp.players.player import Turn
from ggp.reasoner.game import checked_move

PATIENCE_SECONDS = 3600.0


class Stopped(BaseException):
    """Ends a match from within. It is no `Exception`, which would count as a player's fault."""


class Seat(BuiltIn):
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.turn: Turn | None = None
        """The question that waits for an answer."""
        self._on_change = on_change
        self._move: str | None = None
        self._has_left = False
        self._answered = threading.Condition()

    def choose(self, turn: Turn) -> str:
        """A forced move is made at once. A person who has gone away ends the match."""
        if len(turn.legal) == 1:
            return turn.legal[0]
        with self._answered:
            self.turn, self._move = turn, None
            self._on_change()
            self._answered.wait_for(lambda: self._move or self._has_left, PATIENCE_SECONDS)
            self.turn = None
            if self._move is None:
                raise Stopped
            return self._move

    def answer(self, step: int, move: str) -> None:
        """With the step, a second click cannot be taken for the next move."""
        with self._answered:
            if not self.turn or len(self.turn.history) != step:
                raise OutOfTurn("that move is not being asked for any more")
            self._move, self.turn = checked_move(move, self.turn.legal, self.turn.role), None
            self._answered.notify()
        self._on_change()

    def leave(self) -> None:
        with self._answered:
            self._has_left = True
            self._answered.notify()
