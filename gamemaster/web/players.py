"""The players of a page's match: a person, or a built-in one. No text of a page's is ever read as a player."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gamemaster.web.refusals import OutOfTurn, Refusal
from gamemaster.web.rules import Rules
from ggp import Turn
from ggp.core.game import checked_move
from ggp.hosting.factories import BuiltInFactory
from ggp.hosting.options import join_options
from ggp.hosting.spec import Entrant
from ggp.players.builtin import BuiltIn
from ggp.players.registry import BUILT_IN, HUMAN
from ggp.runtime.settings import fields_of
from ggp.wording import counted, printable

# A search's iterations, and the seconds that it has for a move in any case.
LEVELS: dict[str, tuple[int | None, float]] = {
    "easy": (20, 1.0),
    "medium": (1000, 1.0),
    "hard": (None, 1.0),
    "expert": (None, 5.0),
}

PATIENCE_SECONDS = 3600.0
TRAINED = "trained"


def opponents(rules: Rules, models: Path | None) -> dict[str, dict[str, Any]]:
    """The built-in players, and a model if there is one for the game. Those that search have a difficulty."""
    names = sorted(BUILT_IN.keys() - {HUMAN}, key=lambda name: (name != "auto", name))
    listed = {name: {"searches": BUILT_IN[name].searches, "description": description_of(name)} for name in names}
    found = rules.model_in(models)
    if found:
        games = counted(found.model.curve[-1].games if found.model.curve else 0, "game")
        trained = {"searches": True, "description": f"The model {found.path.name}, after {games} of self-play"}
        return {"auto": listed.pop("auto"), TRAINED: trained, **listed}
    return listed


def description_of(spec: str) -> str:
    """A line on a player, by how it was named."""
    name = spec.partition(":")[0].lower()
    if name == HUMAN:
        return "A person"
    return BUILT_IN[name].summary if name in BUILT_IN else printable(spec, 100)


def opponent(name: str, level: str, rules: Rules, models: Path | None) -> Entrant:
    """A player at a difficulty, with the models if it has a use for them. A video game has only its clock."""
    known = opponents(rules, models)
    if name not in known:
        raise Refusal(f"a player is one of {', '.join([HUMAN, *known])}, not {printable(name, 60)}")
    kind = "learner" if name == TRAINED else name
    searches = known[name]["searches"]
    iterations = LEVELS[level][0] if searches and not rules.is_video else None
    models = models if "models" in fields_of(BUILT_IN[kind].options) else None
    given = {key: str(value) for key, value in (("iterations", iterations), ("models", models)) if value}
    # Even on a budget it keeps the clock, or a slow game would drag.
    budget = f"iterations={iterations}" if iterations else ""
    factory = BuiltInFactory(kind, budget, keeps_the_clock=searches, models=models)
    return Entrant(f"{name} ({level})" if iterations else name, f"{kind}:{join_options(given)}".rstrip(":"), factory)


class TakenBack(BaseException):
    """Ends a match from within, so that it can go on from an earlier step."""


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
        self._takes_back = False
        self._answered = threading.Condition()

    def choose(self, turn: Turn) -> str:
        """Wait for the person's move, unless it is forced. A person who has gone away ends the match."""
        if len(turn.legal) == 1:
            return turn.legal[0]
        with self._answered:
            self.turn = turn
            self._move = None
            self._on_change()
            self._answered.wait_for(lambda: self._move or self._has_left or self._takes_back, PATIENCE_SECONDS)
            self.turn = None
            if self._takes_back:
                self._takes_back = False
                raise TakenBack
            if self._move is None:
                raise Stopped
            return self._move

    def answer(self, step: int, move: str) -> None:
        """Take the person's move. `step` keeps a second click from being taken for the next move."""
        with self._answered:
            if not self.turn or len(self.turn.history) != step:
                raise OutOfTurn("that move is not being asked for any more")
            self._move = checked_move(move, self.turn.legal, self.turn.role)
            self.turn = None
            self._answered.notify()
        self._on_change()

    def take_back(self, step: int) -> None:
        """Ask to take back a move, in place of answering the question of this step."""
        with self._answered:
            if not self.turn or len(self.turn.history) != step:
                raise OutOfTurn("a move can be taken back only when it is your turn")
            self._takes_back = True
            self.turn = None
            self._answered.notify()

    def leave(self) -> None:
        with self._answered:
            self._has_left = True
            self._answered.notify()
