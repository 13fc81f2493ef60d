"""A person who plays a video game in a terminal."""

import json
import os
import select
import signal
import subprocess
import sys

import pytest

from ggp.library import bundled_video_games
from tests.support.processes import PATIENCE, environment

RULES = bundled_video_games()["crates"].read_text(encoding="utf-8")


@pytest.fixture
def command(tmp_path):
    game = tmp_path / "dock.txt"
    game.write_text(f"{RULES}--- level ---\nwwwwww\nwA.chw\nwwwwww\n", encoding="utf-8")
    return [sys.executable, "-m", "gamemaster", "match", str(game), "human", "--json", "--out", str(tmp_path)]


class Terminal:
    """A match on a terminal of its own."""

    def __init__(self, command):
        self._termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
        self._ours, self._its = os.openpty()
        self.first_mode = self.mode
        streams = {"stdin": self._its, "stdout": subprocess.PIPE, "stderr": self._its}
        self.process = subprocess.Popen(command, **streams, env=environment() | {"TERM": "xterm"})

    @property
    def mode(self):
        return self._termios.tcgetattr(self._its)

    def await_text(self, text):
        shown = b""
        while text not in shown:
            assert select.select([self._ours], [], [], PATIENCE)[0], shown
            news = os.read(self._ours, 4096)
            shown += news
            self.press(b"\x1b[1;1R" * news.count(b"\x1b[6n"))  # A terminal says where its cursor is, when asked.

    def press(self, keys):
        os.write(self._ours, keys)

    def close(self):
        self.process.kill()
        self.process.communicate()
        os.close(self._ours)
        os.close(self._its)


@pytest.fixture
def terminal(command):
    terminal = Terminal(command)
    yield terminal
    terminal.close()


def test_single_keys_steer_and_ticks_pass_without_them(terminal):
    terminal.await_text(b"Press a key")
    terminal.press(b"\x1b[C")
    terminal.await_text(b"tick 3,")
    terminal.press(b"D")
    terminal.await_text(b"Won")
    first, *idle, last = (joint[0] for joint in json.load(terminal.process.stdout)["moves"])
    assert (first, set(idle), last) == ("right", {"nil"}, "right")
    assert terminal.mode == terminal.first_mode


@pytest.mark.parametrize("ending", [b"q", signal.SIGTERM])
def test_the_terminal_is_restored_when_a_match_is_broken_off(terminal, ending):
    terminal.await_text(b"Press a key")
    assert terminal.mode != terminal.first_mode
    terminal.press(ending) if isinstance(ending, bytes) else terminal.process.send_signal(ending)
    assert terminal.process.wait(PATIENCE) != 0
    assert terminal.mode == terminal.first_mode


def test_without_a_terminal_each_line_is_a_move(command):
    done = subprocess.run(command, input=b"right\nnil\njump\nright\n", capture_output=True, env=environment())
    record = json.loads(done.stdout)
    assert (record["moves"], record["score"]) == ([["right"], ["nil"], ["right"]], 1)
    assert b"jump is not a legal move" in done.stderr
