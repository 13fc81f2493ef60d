"""The `human` player: a person at the terminal."""

import functools
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ggp.analysis.hints import BUILD_SECONDS, best_moves
from ggp.core.game import Game, facts_of
from ggp.core.terms import Term
from ggp.players.builtin import BuiltIn
from ggp.players.player import Turn
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import build_limit, on_prover, with_engine
from ggp.vgdl.game import VideoGame
from ggp.wording import counted, printable, suggestion

if TYPE_CHECKING:
    from ggp.boards.artist import Artist
    from ggp.boards.video.artist import VideoArtist
    from ggp.players.keyboard import Keyboard

_MOVES_AT_A_GLANCE = 30
_HELP = "Type a move, with or without its name and brackets. `moves` lists them, `hint` searches, and `quit` ends."


class Human(BuiltIn):
    """A person at the terminal.

    It has no clock, and a move that is forced is made for it. It talks on standard error. A video game runs in real
    time, unless the moves come from a pipe or a file.
    """

    rulesheet: Path | None = None
    """The file of the rules, beside which there may be hints for the board."""

    def start(self, game: Game, role: Term, seconds: float) -> None:
        self._game = game
        self._percepts_told = 0
        self._keyboard: Keyboard | None = None
        if isinstance(game, VideoGame) and sys.stdin.isatty() and sys.stderr.isatty():
            from ggp.players import keyboard  # Not at the top: no other player needs its libraries.

            self._keyboard = keyboard.Keyboard()
        else:
            _say(f"You are {role}. {_HELP}")

    def choose(self, turn: Turn) -> str:
        if self._keyboard:
            return self._keyboard.steer(self._artist.scene(facts_of(turn.state)), turn)
        if len(turn.legal) == 1:
            return turn.legal[0]
        self._show(turn)
        _list(turn.legal, _MOVES_AT_A_GLANCE)
        while True:
            words = _words(_ask(f"{turn.role}> "))
            named = _moves_named(words, turn.legal)
            if len(named) == 1:
                return named[0]
            self._respond(" ".join(words), named, turn)

    def _respond(self, text: str, named: Sequence[str], turn: Turn) -> None:
        if named:
            _say(f"That could be {' or '.join(named)}.")
        elif text == "quit":
            raise KeyboardInterrupt
        elif text == "moves":
            _list(turn.legal, len(turn.legal))
        elif text == "hint":
            self._advise(turn)
        elif text in ("", "?", "help"):
            _say(_HELP)
        else:
            _say(f"{text} is not a legal move{suggestion(f'({text[:200]})', turn.legal[:1000], most=1)}")

    def _show(self, turn: Turn) -> None:
        from ggp.boards.artist import Artist
        from ggp.boards.text import print_scene  # Not at the top: no other player needs rich.

        seat = turn.game.roles.index(turn.role)
        if turn.state is not None:
            scene = self._artist.scene(facts_of(turn.state), moves=turn.history[-1] if turn.history else ())
        else:
            assert isinstance(self._artist, Artist)  # A video game hides nothing.
            scene = self._artist.view(seat, turn.all_percepts, [moves[seat] for moves in turn.history])
            for step in range(self._percepts_told, len(turn.all_percepts)):
                _say(f"In step {step + 1} you saw {' '.join(turn.all_percepts[step]) or 'nothing'}")
            self._percepts_told = len(turn.all_percepts)
        print_scene(scene, turn.game.roles, sys.stderr, indent=6)

    def _advise(self, turn: Turn) -> None:
        if turn.state is None:
            _say("There are no hints where the state is hidden.")
            return
        for advice in best_moves(self._fast_game, facts_of(turn.state), turn.game.roles.index(turn.role)):
            certainty = "exact" if advice.is_exact else f"give or take {advice.margin:.0f}"
            _say(f"{advice.value:6.1f}  {advice.move}  ({certainty})")

    @functools.cached_property
    def _artist(self) -> "Artist | VideoArtist":
        from ggp.boards.finding import artist_for

        return artist_for(self._game, self.rulesheet)

    @functools.cached_property
    def _fast_game(self) -> Game:
        if isinstance(self._game, VideoGame):
            return self._game
        return with_engine(on_prover(rules_of(self._game)), "auto", build_limit(BUILD_SECONDS))


def _words(text: str) -> list[str]:
    return text.lower().replace("(", " ").replace(")", " ").split()


def _moves_named(words: list[str], legal: Sequence[str]) -> list[str]:
    """The legal moves that some words may mean: `mark 1 2` or just `1 2` for `(mark 1 2)`."""
    whole = [move for move in legal if _words(move) == words]
    return whole[:1] or [move for move in legal if words and _words(move)[1:] == words]


def _list(legal: Sequence[str], most: int) -> None:
    more = f" and {counted(len(legal) - most, 'more move')}" if len(legal) > most else ""
    _say(f"Legal: {' '.join(legal[:most])}{more}")


def _ask(prompt: str) -> str:
    print(printable(prompt), end="", file=sys.stderr, flush=True)
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError:
        return "?"
    if not line:
        _say("")
        raise KeyboardInterrupt  # The end of the input is how one leaves a terminal program.
    return line


def _say(line: str) -> None:
    print(printable(line, 1_000_000), file=sys.stderr, flush=True)
