"""Each entry has its own folder, log and share of the machine."""

import sys

import psutil
import pytest

import gamemaster
from ggp.hosting.player_log import MOST_BYTES
from ggp.runtime.quotas import usable_cores
from tests.support.processes import descendants, is_gone, posix_only, wait_until
from tests.support.tournaments import count, entry, read_records, spawn


def play(tmp_path, *players, **options):
    gamemaster.tournament(["tic_tac_toe"], list(players), 1, tmp_path / "out", **{"workers": 1, "seed": 1} | options)
    return read_records(tmp_path / "out")


def log_of(tmp_path, record, player):
    return (tmp_path / "out" / record.logs[record.roles[record.players.index(player)]]).read_text(encoding="utf-8")


@pytest.mark.parametrize("debug", [False, True])
def test_entries_open_their_own_files_and_import_their_own_modules(debug, tmp_path):
    choose = "assert open('book.txt').read() == NAME\nreturn turn.legal[0]"
    for name in "ab":
        entry(tmp_path / name, choose, more=f"NAME = {name!r}" if debug else "from util import NAME")
        (tmp_path / name / "book.txt").write_text(name, encoding="ascii")
        (tmp_path / name / "util.py").write_text(f"NAME = {name!r}", encoding="ascii")
    assert [record.errors for record in play(tmp_path, tmp_path / "a", tmp_path / "b", debug=debug)] == [[], []]


def test_a_log_has_one_match_of_one_player_and_a_flood_is_cut(tmp_path, capfd):
    terse = "print(turn.role, len(turn.history), 'é\\x1b[2J', end='|')\nreturn turn.legal[0]"
    flood = "import os\nfor n in range(5000): os.write(1, b'%d %d\\n' % (len(turn.history), n))\nreturn turn.legal[0]"
    for record in play(tmp_path, ("terse", entry(tmp_path / "a", terse)), ("flood", entry(tmp_path / "b", flood))):
        role = record.roles[record.players.index("terse")]
        assert log_of(tmp_path, record, "terse") == "".join(f"{role} {n} é\\x1b[2J|" for n in range(7)) + "\n"
        long = log_of(tmp_path, record, "flood")
        assert long.startswith("0 0\n") and long.endswith("6 4999\n") and "lines left out]" in long
        assert len(long) < MOST_BYTES + 100
    assert "4999" not in "".join(capfd.readouterr())


def test_a_player_that_takes_too_much_memory_is_ended(tmp_path):
    greedy = entry(tmp_path / "a", "import time\nhoard = b'x' * (700 << 20)\ntime.sleep(60)")
    for record in play(tmp_path, greedy, "legal", memory=600, playclock=60, forfeit_after=1):
        assert [error["message"] for error in record.errors] == [
            "its process died: it took more than its 600 MB of memory"
        ]


BACKGROUND = """import threading, time
ticks = 0
def think():
    global ticks
    while True:
        time.sleep(0.001)
        ticks += 1
        with open("ticks", "a") as file: file.write(".")
threading.Thread(target=think, daemon=True).start()"""

WATCH = """import os, time
time.sleep(0.02)
before = os.path.getsize("../a/ticks")
time.sleep(0.05)
print(os.path.getsize("../a/ticks") - before)
return turn.legal[0]"""


@posix_only
def test_a_player_does_not_think_on_in_its_rivals_time(tmp_path):
    thinker = entry(tmp_path / "a", "time.sleep(0.02)\nreturn turn.legal[0]", more=BACKGROUND)
    for record in play(tmp_path, thinker, ("rival", entry(tmp_path / "b", WATCH))):
        assert set(log_of(tmp_path, record, "rival").split()) == {"0"}
    assert (tmp_path / "a" / "ticks").stat().st_size > 0


SPIN = """import hashlib, os, psutil, threading, time
def spin():
    while len(psutil.Process().cpu_affinity()) > 1 and time.perf_counter() < until:
        hashlib.sha256(bytes(1 << 22))
until = time.perf_counter() + (0 if turn.history else {seconds})
threads = [threading.Thread(target=spin) for _ in range({threads})]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
print(os.environ["OMP_NUM_THREADS"], len(psutil.Process().cpu_affinity()))
return turn.legal[0]"""

on_two_cores = pytest.mark.skipif(
    sys.platform != "linux" or usable_cores() < 2, reason="it needs two cores that can be told apart"
)


def settings_and_cores(tmp_path, **spinning):
    """The thread setting and the number of cores that a player sees after it has spun at its first move."""
    first, _ = play(tmp_path, ("busy", entry(tmp_path / "a", SPIN.format(**spinning))), "legal", playclock=120)
    return [int(number) for number in log_of(tmp_path, first, "busy").split()[:2]]


@on_two_cores
def test_a_player_that_keeps_too_many_cores_busy_is_held_to_one(tmp_path, monkeypatch, without_match_processes):
    monkeypatch.setattr("ggp.hosting.confinement._SPARE_CORES", -0.9)  # The other tests may leave it only one core.
    assert settings_and_cores(tmp_path, threads=2, seconds=60) == [1, 1]


@on_two_cores
def test_a_player_with_one_busy_thread_keeps_all_its_cores(tmp_path, without_match_processes):
    assert settings_and_cores(tmp_path, threads=1, seconds=1.2) == [1, len(psutil.Process().cpu_affinity())]


def test_no_paused_player_outlives_a_tournament_that_is_killed(tmp_path):
    players = [entry(tmp_path / name) for name in "abc"]
    options = ["--games", "connect_four", "--rounds", 1000, "--workers", 1, "--out", tmp_path / "out"]
    with spawn("gamemaster", "tournament", *options, "--players", *players) as process:
        wait_until(lambda: count(tmp_path / "out") > 6)
        family = descendants(process)
        for each in [family[0], process]:
            each.kill()
    wait_until(lambda: all(map(is_gone, family)), seconds=20)
