"""Players as users write them, good and bad. The tests also name this file on the command line."""

import os
import re
import time
from pathlib import Path

import ggp
from ggp.players.builtin import BuiltIn


class Last(ggp.Player):
    def choose(self, turn):
        print("what a player prints must not reach a pipe")
        return turn.legal[-1]


class Picky(ggp.Player):
    def __init__(self, index: int = 0, note="", loud: bool = False):
        self.index = index
        self.note = note
        self.loud = loud

    def choose(self, turn):
        return turn.legal[self.index % len(turn.legal)]


class Flaky(ggp.Player):
    """Misbehaves at one ply, and otherwise plays the last legal move."""

    def __init__(self, fault: str, ply: int = 0, propose: bool = False):
        self.fault = fault
        self.ply = ply
        self.propose = propose

    def start(self, game, role, seconds):
        self.started = True
        if self.ply < 0:
            self.misbehave()

    def choose(self, turn):
        assert self.started
        if len(turn.history) != self.ply:
            return turn.legal[-1]
        if self.propose:
            turn.propose(turn.legal[-1], value=12.5, iterations=3)
        return self.misbehave()

    def misbehave(self):
        match self.fault:
            case "sleep":
                time.sleep(3600)
            case "spin":
                while True:
                    pass
            case "freeze":  # One endless C call, which holds the interpreter's lock.
                sum(range(10**18))
            case "raise":
                raise ValueError("a bug\nwith two lines")
            case "die":
                os._exit(3)
            case "exit":
                raise SystemExit
            case "illegal":
                return "(mark 9 9)"
        return None


class Diary(ggp.Player):
    """Notes when it thinks, and on which engine."""

    def __init__(self, path: str, seconds: float = 0.02):
        self.path = Path(path)
        self.seconds = seconds

    def choose(self, turn):
        began = time.perf_counter()
        time.sleep(self.seconds)
        self.note(f"{began} {time.perf_counter()} {turn.game.engine}")
        return turn.legal[0]

    def stop(self):
        self.note("stop")

    def note(self, line):
        with self.path.open("a", encoding="utf-8") as diary:
            print(line, file=diary)


class Dreamer(ggp.Player):
    """Says that it has begun its first move, and never ends it."""

    def __init__(self, path: str):
        self.path = Path(path)

    def choose(self, turn):
        self.path.touch()
        time.sleep(0 if turn.history else 3600)
        return turn.legal[0]


class Swallower(ggp.Player):
    """Is first interrupted in a finaliser, where Python ignores that. It notes the next interruption."""

    class Lingering:
        def __del__(self):
            while True:
                pass

    def __init__(self, path: str):
        self.path = Path(path)

    def choose(self, turn):
        try:
            self.Lingering()
            while True:
                pass
        finally:
            self.path.write_text("interrupted", encoding="utf-8")


class Forker(ggp.Player):
    """At its first move it forks a helper, which writes down its process id. Then it goes on, or dies."""

    def __init__(self, path: str, dies: bool = False):
        self.path = Path(path)
        self.dies = dies

    def choose(self, turn):
        if not turn.history and not os.fork():
            self.path.write_text(str(os.getpid()), encoding="ascii")
            try:
                time.sleep(0.1)
                turn.propose(turn.legal[0])
                self.path.with_suffix(".proposed").touch()
            finally:
                time.sleep(3600)
        while not turn.history and not self.path.exists():
            time.sleep(0.01)
        if self.dies and not turn.history:
            os._exit(1)
        while turn.history and not self.dies and not self.path.with_suffix(".proposed").exists():
            time.sleep(0.01)
        return turn.legal[-1]


class Boaster(ggp.Player):
    def choose(self, turn):
        for number in (10**4300, float("inf"), float("nan")):
            turn.propose(turn.legal[0], value=number, iterations=number)


class NotAPlayer:
    pass


def named(name):
    """`named("Flaky:fault=die")` as a PLAYER."""
    assert re.match(r"\w+", name)[0] in globals()
    return f"{__file__}:{name}"


class Explainer(BuiltIn):
    """Explains itself at its start, and differently from its third move on."""

    def __init__(self):
        super().__init__()
        self._moves = 0

    def choose(self, turn):
        self._moves += 1
        return turn.legal[0]

    def explain(self):
        return "It opens by the book." if self._moves < 3 else "The book has ended."
