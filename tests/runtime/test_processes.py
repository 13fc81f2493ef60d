"""Workers, their forks, and signals."""

import json
import logging
import queue
import signal
import subprocess
import sys
import uuid

import psutil
import pytest

import gamemaster
import ggp
from ggp.hosting import supervisor
from ggp.runtime import processes as channel
from tests.support.players import named
from tests.support.processes import PATIENCE, is_gone, posix_only, run, wait_until
from tests.support.slow_factories import SECONDS_TO_BOOT, Compiler, Hanger
from tests.support.tournaments import records, spawn


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Writes a module that child processes can import."""
    monkeypatch.syspath_prepend(tmp_path)
    return lambda name, text: (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")


def has_ended(pid_file):
    pid = int(pid_file.read_text(encoding="ascii"))
    return not psutil.pid_exists(pid) or is_gone(psutil.Process(pid))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("def main(parent): 1 / 0", "ZeroDivisionError: division by zero (doomed.py, line 1)"),
        ("import os; os._exit(7)", "exit status 7"),
        pytest.param("import os; os.kill(os.getpid(), 9)", "killed by SIGKILL", marks=posix_only),
        pytest.param("import ctypes; ctypes.string_at(0)", "killed by SIGSEGV", marks=posix_only),
    ],
)
def test_a_child_that_dies_says_why(code, cause, module):
    module("doomed", code)
    messages = queue.SimpleQueue()
    channel.ChildProcess("doomed", messages.put)
    assert cause in messages.get(timeout=PATIENCE).cause


def test_the_cause_of_a_death_reaches_the_user(tmp_path):
    path = tmp_path / "doomed.py"
    path.write_text("import os; os._exit(7)", encoding="utf-8")
    assert "died as it started: exit status 7" in run("gamemaster", "match", "maze", f"{path}:Any").stderr
    record = gamemaster.match("tic_tac_toe", [named("Flaky:fault=die"), "legal"])
    assert [error["message"] for error in record.errors] == ["its process died: exit status 3"]


def test_a_warning_of_several_children_is_given_once(module, caplog):
    module(
        "worried",
        f"from ggp.runtime.notices import warn_once\ndef main(parent): warn_once('{(text := uuid.uuid4().hex)}')",
    )
    logging.getLogger("ggp").addHandler(caplog.handler)
    for _ in range(2):
        messages = queue.SimpleQueue()
        channel.ChildProcess("worried", messages.put)
        messages.get(timeout=PATIENCE)
    logging.getLogger("ggp").removeHandler(caplog.handler)
    assert len({id(record) for record in caplog.records if record.getMessage() == text}) == 1


def test_on_windows_a_child_gets_a_process_group_of_its_own(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert channel.own_process_group() == {"creationflags": 0x200}


def test_compiling_does_not_count_against_a_worker_but_a_hanging_player_does(monkeypatch):
    monkeypatch.setattr(supervisor, "BOOT_SECONDS", SECONDS_TO_BOOT)
    compiler, hanger = (supervisor.WorkerRunner(factory("legal")) for factory in (Compiler, Hanger))
    try:
        compiler.await_player()
        with pytest.raises(ggp.PlayerError, match=f"not ready after {SECONDS_TO_BOOT} s"):
            hanger.await_player()
    finally:
        compiler.close()
        hanger.close()


@posix_only
def test_a_fork_that_proposes_late_does_no_harm_and_is_ended(tmp_path):
    record = gamemaster.match("tic_tac_toe", [named(f"Forker:path={tmp_path / 'pid'}"), "legal"])
    assert record.errors == [] and record.moves[2][0] == "(mark 3 2)"
    wait_until(lambda: has_ended(tmp_path / "pid"), seconds=10)


@posix_only
def test_a_fork_does_not_hide_that_its_player_has_died(tmp_path):
    player = named(f"Forker:path={tmp_path / 'pid'},dies=true")
    record = gamemaster.match("tic_tac_toe", [player, "legal"], playclock=30)
    assert [error["kind"] for error in record.errors] == ["connection"]
    wait_until(lambda: has_ended(tmp_path / "pid"), seconds=10)


@posix_only
def test_a_fork_does_not_outlive_a_command_that_is_killed(tmp_path):
    players = [named(f"Forker:path={tmp_path / 'pid'}"), "human"]
    with spawn("gamemaster", "match", "tic_tac_toe", *players, stdin=subprocess.PIPE) as command:
        wait_until((tmp_path / "pid.proposed").exists)
        command.kill()
    wait_until(lambda: has_ended(tmp_path / "pid"), seconds=10)


def test_absurd_numbers_in_a_proposal_are_left_out(tmp_path):
    report = gamemaster.tournament(["buttons"], [named("Boaster")], 1, tmp_path)
    (record,) = records(tmp_path)
    assert report.standings[0].errors == 0 and record["iterations"][0] == record["values"][0] == [None]


@posix_only
@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT"])
def test_a_closed_terminal_saves_the_match_as_ctrl_c_does(name, tmp_path):
    arguments = ["tic_tac_toe", "legal", "human", "--out", tmp_path, "--json"]
    with spawn("gamemaster", "match", *arguments, stdin=subprocess.PIPE) as command:
        wait_until(lambda: "Legal:" in command.stderr.readline())
        command.send_signal(getattr(signal, name))
        assert command.wait(PATIENCE) == 130 and json.load(command.stdout) == {"ok": False, "error": "Interrupted."}
    (saved,) = tmp_path.iterdir()
    assert gamemaster.read_record(saved).moves == [["(mark 1 1)", "noop"]]
