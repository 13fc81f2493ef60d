import os
import threading
import time

import pytest

import gamemaster
import ggp
from tests.support.processes import run_python
from tests.support.tournaments import records

CRASHER = """import ggp
def share(turn):
    return {}[len(turn.history)]
class Crasher(ggp.Player):
    def choose(self, turn):
        return share(turn)
"""
COMPILED = """import ggp, numba
@numba.njit(cache=True)
def first(count):
    return 0 * count
class Fast(ggp.Player):
    def choose(self, turn):
        move = turn.legal[first(len(turn.legal))]
        turn.propose(move, iterations=sum(first.stats.cache_hits.values()))
"""


class Dawdler(ggp.Player):
    def choose(self, turn):
        self.place = os.getpid(), threading.current_thread()
        time.sleep(0.05)
        turn.propose(turn.legal[0])
        while turn.time_left:
            pass
        return turn.legal[-1]


class Faulty(ggp.Player):
    def choose(self, turn):
        return turn.legal[1 // (2 - len(turn.history)) * 0]


def run(folder, command):
    return run_python("-m", "gamemaster", *command.split(), cwd=folder)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(CRASHER, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "match tic_tac_toe mine.py:Crasher legal --out out/matches",
        "tournament --games tic_tac_toe --players mine.py:Crasher legal --rounds 2 --out out",
    ],
)
def test_an_exception_is_shown_once_and_kept_in_each_record(folder, command):
    result = run(folder, command)
    assert result.returncode == 0 and result.stderr.count("Traceback") == 1 and "driver.py" not in result.stderr
    assert 'mine.py", line 6, in choose' in result.stderr and "line 3, in share" in result.stderr
    for first, *others in (record["errors"] for record in records(folder / "out")):
        assert first["traceback"].endswith("KeyError: 0") and others and not any("traceback" in x for x in others)


@pytest.mark.parametrize(
    "command",
    [
        "match tic_tac_toe mine.py:Crasher legal --debug",
        "tournament --games tic_tac_toe --players mine.py:Crasher legal --rounds 2 --out out --debug",
    ],
)
def test_debugging_stops_at_the_first_error(folder, command):
    result = run(folder, command)
    assert result.returncode == 1 and result.stderr.count("Traceback") == 1 and "stopped at step 1" in result.stderr


def test_a_breakpoint_gets_the_terminal(folder):
    source = CRASHER.replace("return share(turn)", "turn.history or breakpoint(); return turn.legal[0]")
    (folder / "mine.py").write_text(source, encoding="utf-8")
    command = ["match", "tic_tac_toe", "mine.py:Crasher", "legal", "--debug"]
    result = run_python("-m", "gamemaster", *command, cwd=folder, input="p len(turn.legal) * 111\nc\n")
    assert result.returncode == 0 and "999" in result.stdout


def test_a_debugged_player_runs_on_this_thread_and_is_never_late():
    player = Dawdler()
    record = gamemaster.match("tic_tac_toe", [player, "legal"], playclock=0.03, debug=True)
    assert player.place == (os.getpid(), threading.current_thread())
    assert record.errors == [] and record.moves[0][0] == "(mark 3 3)"


def test_from_python_the_exception_is_the_cause_and_the_match_is_saved(tmp_path):
    with pytest.raises(ggp.PlayerError, match="stopped at step 3") as failure:
        gamemaster.match("tic_tac_toe", [Faulty(), "legal"], debug=True, out=tmp_path / "matches")
    assert isinstance(failure.value.__cause__, ZeroDivisionError)
    assert "ZeroDivisionError" in records(tmp_path)[0]["errors"][0]["traceback"]


def test_a_players_file_has_its_own_name_as_a_module_and_so_shares_its_numba_cache(folder):
    (folder / "fast.py").write_text(COMPILED, encoding="utf-8")
    assert run_python("-c", "import fast; fast.first(1)", cwd=folder).returncode == 0
    record = gamemaster.match("tic_tac_toe", [f"{folder}/fast.py:Fast", "legal"], playclock=30)
    assert record.errors == [] and record.iterations[0][0] == 1
    assert run_python("-c", "import fast; fast.first(1)", cwd=folder).returncode == 0


def test_a_file_cannot_take_the_place_of_another_module(folder):
    source = "import ggp, random\nclass P(ggp.Player):\n    def choose(self, turn): return random.choice(turn.legal)\n"
    (folder / "random.py").write_text(source, encoding="utf-8")
    assert gamemaster.match("tic_tac_toe", [f"{folder}/random.py:P", "legal"]).errors == []
