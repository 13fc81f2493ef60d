"""What differs on Windows and on Macs. Elsewhere these tests imitate it."""

import _thread
import contextlib
import pathlib
import queue
import socket
import subprocess
import sys
import threading
import time

import pytest

import gamemaster
import ggp
from ggp.hosting.runner import Request
from ggp.hosting.spec import Address
from ggp.protocol.sockets import cannot_listen, first_connection
from ggp.runtime import command_lines, storage
from ggp.runtime.clock import next_in
from scripts.run import python_to_take
from tests.support.processes import PATIENCE, environment, run_python

POOLED = """
import multiprocessing, ggp
def length(move): return len(move)
class Pooled(ggp.Player):
    def start(self, game, role, seconds):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.map_async(length, ["abc"]).get(60) == [3]
    def choose(self, turn): return turn.legal[0]
"""


@pytest.fixture
def held(monkeypatch):
    """Open a file as another program would. On Windows it then really cannot be replaced."""
    paths = set()
    replace = pathlib.Path.replace

    def replace_unless_held(partial, path):
        if path in paths:
            raise PermissionError(13, "Access is denied")
        return replace(partial, path)

    @contextlib.contextmanager
    def hold(path):
        paths.add(path)
        with path.open("rb"):
            yield
        paths.remove(path)

    if sys.platform != "win32":
        monkeypatch.setattr(pathlib.Path, "replace", replace_unless_held)
        monkeypatch.setattr(storage, "FILES_CAN_BE_HELD", True)
    monkeypatch.setattr(storage, "_PATIENCE_SECONDS", 0.05)
    return hold


def test_a_writer_waits_for_a_reader(tmp_path, held, monkeypatch):
    path = tmp_path / "record.json"
    path.write_bytes(b"old")
    with contextlib.ExitStack() as reading:
        reading.enter_context(held(path))
        with pytest.raises(storage.FileInUse, match="another program has it open"):
            storage.write_atomically(path, b"new")
        monkeypatch.setattr(storage, "_PATIENCE_SECONDS", PATIENCE)
        threading.Timer(0.05, reading.close).start()
        storage.write_atomically(path, b"new")
    assert [(own.name, own.read_bytes()) for own in tmp_path.iterdir()] == [("record.json", b"new")]


def test_a_spreadsheet_that_is_open_stops_no_report(tmp_path, held, caplog, without_match_processes):
    gamemaster.tournament(["tic_tac_toe"], ["legal", "random"], 1, tmp_path, seed=1)
    before = (tmp_path / "standings.csv").read_text(encoding="utf-8-sig")
    with held(tmp_path / "standings.csv"):
        gamemaster.tournament(["tic_tac_toe"], ["legal", "random"], 2, tmp_path, seed=1)
    assert (tmp_path / "standings.csv").read_text(encoding="utf-8-sig") == before
    assert ",4," in (tmp_path / "standings-2.csv").read_text(encoding="utf-8-sig") and ",4," not in before
    assert len((tmp_path / "matches.csv").read_text(encoding="utf-8-sig").splitlines()) == 1 + 2 * 4
    assert "the new one is standings-2.csv" in caplog.text


def test_a_model_that_is_open_loses_no_training(tmp_path, held):
    first = ggp.train("tic_tac_toe", tmp_path, games=1, seed=1)
    with held(first.model):
        second = ggp.train("tic_tac_toe", tmp_path, games=1, seed=1)
    third = ggp.train("tic_tac_toe", tmp_path, games=1, seed=1)
    assert first.model != second.model == third.model and first.games < second.games < third.games


def test_an_address_that_never_answers_does_not_hold_up_the_next(monkeypatch):
    tried = []
    connect = socket.socket.connect
    is_over = threading.Event()

    def hang_on_the_first(connection, place):
        tried.append(place[0])
        if place[0] == "::1":
            is_over.wait(PATIENCE)
            raise ConnectionRefusedError
        connect(connection, place)

    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        places = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (host, port)) for host in ("::1", "127.0.0.1")]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: places.copy())
        monkeypatch.setattr(socket.socket, "connect", hang_on_the_first)
        for _ in range(2):
            with first_connection(Address("localhost", port), time.perf_counter() + PATIENCE / 2) as connection:
                assert connection.getpeername() == ("127.0.0.1", port)
    is_over.set()
    assert tried[:3] == ["::1", "127.0.0.1", "127.0.0.1"]


def test_a_port_that_is_taken_is_called_so():
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.raises(OSError) as taken:
        socket.create_server(server.getsockname())
    assert "already in use" in cannot_listen(Address("127.0.0.1", 1), taken.value)


def test_the_back_end_is_that_of_the_process_whatever_the_host_is():
    script = "from ggp.reasoner.backends.choice import chosen_backend; print(type(chosen_backend()))"
    for machine in ("ARM64", "AMD64"):
        emulated = run_python("-c", f"import platform; platform.machine = lambda: {machine!r}; {script}")
        assert emulated.returncode == 0 and emulated.stdout == run_python("-c", script).stdout


@pytest.mark.parametrize(
    "wait", [lambda: Request(0).has_finished_by(float("inf")), lambda: next_in(queue.SimpleQueue())]
)
def test_a_long_wait_notices_an_interruption_that_wakes_no_lock(wait):
    """This is all that Ctrl-C does on Windows."""
    timer = threading.Timer(0.05, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        wait()


def test_a_spawned_pool_finds_a_player_whose_file_has_no_name_to_import(tmp_path):
    path = tmp_path / "Zoë's pool-player.py"
    path.write_text(POOLED, encoding="utf-8")
    record = gamemaster.match("tic_tac_toe", [f"{path}:Pooled", "legal"], startclock=PATIENCE, playclock=PATIENCE)
    assert record.errors == []


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\games\zoë.kif", r"C:\games\zoë.kif"),
        ("((mark 1 1) noop)", '"((mark 1 1) noop)"'),
        ("auto:threads=1,learn=false", '"auto:threads=1,learn=false"'),
        ("$(it's)", "'$(it''s)'"),
    ],
)
def test_a_command_is_quoted_for_the_shells_of_windows(word, typed):
    assert command_lines._on_windows(word) == typed


@pytest.mark.parametrize("encoding", ["ascii", "cp437", "cp1252"])
def test_output_survives_a_console_that_is_not_utf_8(tmp_path, encoding):
    players = ["--players", "Zoë=legal", "鈴木=random"]
    for arguments in (
        ["tournament", "--games", "tic_tac_toe", *players, "--rounds", "1", "--out", tmp_path],
        ["match", "tic_tac_toe", "legal", "random"],
    ):
        command = [sys.executable, "-m", "gamemaster", *arguments]
        result = subprocess.run(command, capture_output=True, env=environment(PYTHONIOENCODING=encoding))
        assert result.returncode == 0 and b"Traceback" not in result.stderr and result.stdout


@pytest.mark.parametrize(
    ("system", "machine", "version", "advice"),
    [
        ("macosx-10.13-universal2", "x86_64", (3, 14), "3.11 to 3.13"),
        ("win-arm64", "ARM64", (3, 13), "for x64"),
        ("win32", "AMD64", (3, 13), "for x64"),
        ("linux-x86_64", "x86_64", (3, 10), "3.11 to 3.15"),
    ],
)
def test_a_python_without_wheels_is_told_which_to_take(system, machine, version, advice):
    assert advice in python_to_take(system, machine, version)
    assert not python_to_take("macosx-10.13-universal2", "arm64", (3, 14))
    assert not python_to_take("win-amd64", "ARM64", (3, 13))
