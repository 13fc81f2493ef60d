"""Steering in a video game from a terminal, in real time."""

import sys
import time
from collections import deque

from blessed import Terminal
from rich.console import Console
from rich.text import Text

from ggp.boards.scene import Scene
from ggp.boards.text import lines_of
from ggp.players.player import Turn

TICK_SECONDS = 0.125

_MOVES = {
    **{"KEY_UP": "up", "KEY_LEFT": "left", "KEY_DOWN": "down", "KEY_RIGHT": "right"},
    **{"w": "up", "a": "left", "s": "down", "d": "right", " ": "use"},
}
_QUITTING = ("q", "\x03", "\x04")  # Ctrl-C comes as a key on Windows.
_MOST_WAITING_MOVES = 2
_HELP = "Arrows or WASD move, Space uses, P pauses, and Q quits."
_PAUSED = f"Press a key to go. {_HELP}"


class Keyboard:
    """Shows each tick, and takes the key that is pressed during it. It starts paused.

    The terminal is in another mode only while a tick is shown, so no way of ending a match can leave it so.
    """

    def __init__(self) -> None:
        self._terminal = Terminal(stream=sys.stderr)
        self._console = Console(file=sys.stderr)
        self._waiting = deque[str](maxlen=_MOST_WAITING_MOVES)
        self._is_paused = True
        self._is_new = True

    def steer(self, scene: Scene, turn: Turn) -> str:
        """The move of this tick, which is `nil` if no key was pressed. Q raises `KeyboardInterrupt`."""
        with self._terminal.cbreak():
            end = time.perf_counter() + TICK_SECONDS
            self._draw(scene, turn)
            last = None
            while key := self._next_key(end):
                if key == "p" or self._is_paused:
                    self._is_paused = not self._is_paused
                    self._draw(scene, turn)
                if key != last and _MOVES.get(key) in turn.legal:  # The repeats of a held key must not pile up.
                    self._waiting.append(_MOVES[key])
                last = key
        move = self._waiting.popleft() if self._waiting else "nil"
        return move if move in turn.legal else turn.legal[0]

    def _next_key(self, end: float) -> str | None:
        """The next key that is pressed before the tick ends. A pause does not end by itself."""
        try:
            pressed = self._terminal.inkey(None if self._is_paused else max(0, end - time.perf_counter()))
        except EOFError:
            raise KeyboardInterrupt from None
        key = pressed.name if pressed.name in _MOVES else pressed.lower()
        if key in _QUITTING:
            raise KeyboardInterrupt
        return key

    def _draw(self, scene: Scene, turn: Turn) -> None:
        """Draw over the last picture. The first scrolls away what the terminal has shown, which is thus kept."""
        terminal = self._terminal
        with self._console.capture() as picture:
            for line in self._lines(scene, turn):
                self._console.print(line, no_wrap=True, overflow="crop")
        room = "\n" * terminal.height if self._is_new else ""
        text = picture.get().replace("\n", f"{terminal.clear_eol}\n")
        print(f"{room}{terminal.home}{text}{terminal.clear_eos}", end="", file=sys.stderr, flush=True)
        self._is_new = False

    def _lines(self, scene: Scene, turn: Turn) -> list[Text]:
        """What fits the terminal. Of a level that is too high, that is the rows around the avatar."""
        assert scene.screen
        width, height = self._console.size
        lines = lines_of(scene, turn.game.roles, self._console.encoding, width)
        rows = scene.screen.rows
        words = [*lines[rows:], Text(_PAUSED if self._is_paused else _HELP, "dim")]
        below = [part for line in words for part in line.wrap(self._console, width)]
        room = max(1, height - len(below) - 2)  # The match may print a line between two ticks.
        avatar = turn.game.observe(turn.state).avatar
        top = max(0, min(rows - room, round(avatar.y) - room // 2)) if avatar else 0
        return [*lines[:rows][top : top + room], *below]
