"""The players of a page's match: a person, or a built-in one. No text of a page's is ever read as a player."""

import threading
from collections.abc import Callable
from pathlib import Path

from gamemaster.web.refusals import OutOfTurn, Refusal
from ggp import Turn
from ggp.internal import (
    BUILT_IN,
    HUMAN,
    BuiltIn,
    BuiltInFactory,
    Entrant,
    checked_move,
    fields_of,
    join_options,
    printable,
)

# A search's iterations, and the seconds that it has for a move in any case.
LEVELS: dict[str, tuple[int | None, float]] = {
    "easy": (20, 1.0),
    "medium": (1000, 1.0),
    "hard": (None, 1.0),
    "expert": (None, 5.0),
}

PATIENCE_SECONDS = 3600.0


def opponents() -> dict[str, bool]:
    """The built-in players, and whether each searches, and so has a difficulty."""
    names = sorted(BUILT_IN.keys() - {HUMAN}, key=lambda name: (name != "auto", name))
    return {name: BUILT_IN[name].searches for name in names}


def opponent(name: str, level: str, models: Path | None) -> Entrant:
    """A built-in player at a difficulty, with the models if it has a use for them."""
    if name not in (known := opponents()):
        raise Refusal(f"a player is one of {', '.join([HUMAN, *known])}, not {printable(name, 60)}")
    iterations = LEVELS[level][0] if known[name] else None
    models = models if "models" in fields_of(BUILT_IN[name].options) else None
    written = join_options(
        {key: str(value) for key, value in (("iterations", iterations), ("models", models)) if value}
    )
    # Even on a budget it keeps the clock, or a slow game would drag.
    factory = BuiltInFactory(
        name, f"iterations={iterations}" if iterations else "", keeps_the_clock=known[name], models=models
    )
    return Entrant(f"{name} ({level})" if iterations else name, f"{name}:{written}" if written else name, factory)


class Stopped(BaseException):
    """Ends a match from within. It is no `Exception`, which would count as a player's fault."""


class BrowserPlayer(BuiltIn):
    """A person, whose moves come from the page."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        super().__init__()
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
