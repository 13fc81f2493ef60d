import errno
import json
import shutil
from pathlib import Path

import psutil
import pytest

import gamemaster
import ggp
from tests.support.commands import call, call_json
from tests.support.processes import GENTLE_STOPS, KILL, Server, is_gone, run_json, wait_until
from tests.support.rules import TIC_TAC_TOE
from tests.support.tournaments import count, play_of, records, spawn

SAMPLES = Path(__file__).parent / "samples"
SMALL = {"games": ["tic_tac_toe"], "players": ["random", "legal"], "rounds": 3, "seed": 1}


def command(out, *more):
    words = "gamemaster tournament --games connect_four tic_tac_toe --players mcts:iterations=300 random"
    return [*words.split(), "--rounds", 25, "--seed", 5, "--out", out, *more]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    assert run_json(*command(out, "--workers", 1))["matches"] == 100
    return play_of(out)


def test_two_workers_play_the_same_moves_as_one(undisturbed, tmp_path):
    run_json(*command(tmp_path, "--workers", 2))
    assert play_of(tmp_path) == undisturbed


@pytest.mark.parametrize("stop", [GENTLE_STOPS[0], KILL])
def test_an_interrupted_run_resumes_with_the_same_moves(stop, undisturbed, tmp_path):
    process = spawn(*command(tmp_path))
    wait_until(lambda: count(tmp_path) >= 5)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: all(map(is_gone, children)), seconds=20)
    before = records(tmp_path)
    assert len(before) < 100
    assert run_json(*command(tmp_path))["matches"] == 100
    assert play_of(tmp_path) == undisturbed and all(record in records(tmp_path) for record in before[:5])


def test_a_remote_player_is_freed_when_the_runner_is_killed(tmp_path):
    with Server(tmp_path, "--player", "mcts:threads=1") as server:
        options = f"--games tic_tac_toe --players {server.address} legal --rounds 1 --startclock 600".split()
        process = spawn("gamemaster", "tournament", *options, "--out", tmp_path / "out")
        wait_until(lambda: "playing" in server.log)
        process.kill()
        process.communicate()
        wait_until(lambda: "not played to its end" in server.log)


def test_a_second_runner_is_refused(tmp_path):
    endless = [*command(tmp_path), "--rounds", 100_000]
    with spawn(*endless) as process:
        wait_until(lambda: count(tmp_path))
        second = call(*endless)
        assert call_json("gamemaster", "report", tmp_path)["matches"] >= 1
        process.terminate()
    assert second.returncode == 2 and "already running" in second.stderr


def test_a_full_disk_stops_it_and_loses_nothing(tmp_path, monkeypatch):
    write_bytes = Path.write_bytes

    def fill_up(path, content):
        if count(tmp_path) < 4:
            return write_bytes(path, content)
        write_bytes(path, content[:50])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ggp.RecordError, match=r"No space left.*resumes"):
        patch.setattr(Path, "write_bytes", fill_up)
        gamemaster.tournament(**SMALL, out=tmp_path)
    assert len(list(tmp_path.glob("matches/*"))) == len(records(tmp_path)) == 4
    assert gamemaster.tournament(**SMALL, out=tmp_path).matches == 6


@pytest.mark.parametrize("damage", ["empty", "cut", "another match", "wrong goals"])
@pytest.mark.usefixtures("without_match_processes")
def test_a_damaged_record_is_named_and_replayed(damage, tmp_path, caplog):
    gamemaster.tournament(**SMALL, out=tmp_path)
    before = play_of(tmp_path)
    (first, _, victim, *_) = sorted(tmp_path.glob("matches/*"))
    wrong_goals = json.dumps({**json.loads(victim.read_bytes()), "goals": "many"}).encode()
    content = {
        "empty": b"",
        "cut": victim.read_bytes()[:300],
        "another match": first.read_bytes(),
        "wrong goals": wrong_goals,
    }
    victim.write_bytes(content[damage])
    report = gamemaster.report(tmp_path)
    assert report.matches == 5 and victim.name in report.notes[0]
    assert gamemaster.tournament(**SMALL, out=tmp_path).matches == 6 and victim.name in caplog.text
    assert play_of(tmp_path) == before and next(tmp_path.glob("matches/*.damaged")).read_bytes() == content[damage]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"rounds": 2}, "rounds was 3, and is now 2"),
        ({"seed": 2}, "seed was 1, and is now 2"),
        ({"playclock": 1}, "playclock was 5, and is now 1"),
        ({"players": ["legal"]}, "players were random, legal, and now lack random"),
        ({"openings": 2}, "openings was null, and is now 2"),
        ({"debug": True}, "debug was null, and is now true"),
        ({"players": ["random=legal", "legal"]}, "random was random, and is now legal"),
        ({"games": ["connect4"]}, "games were tic_tac_toe"),
    ],
)
def test_other_settings_are_refused_with_the_reason(change, reason, tmp_path):
    out = tmp_path / "out"
    shutil.copytree(SAMPLES / "format-1", out)
    settings = {**SMALL, "games": [out / "tic_tac_toe.kif"], "out": out}
    before = play_of(out)
    with pytest.raises(ggp.UsageError, match=reason):
        gamemaster.tournament(**settings | change)
    assert play_of(out) == before


@pytest.mark.usefixtures("without_match_processes")
def test_changed_rules_and_changed_code_are_other_settings(tmp_path):
    rules = tmp_path / "game.kif"
    rules.write_text(TIC_TAC_TOE, encoding="utf-8")
    source = "import ggp\nclass Mine(ggp.Player):\n    def choose(self, turn): return turn.legal[0]\n"
    code = tmp_path / "mine.py"
    code.write_text(source, encoding="utf-8")
    settings = {"games": [rules], "players": [f"me={code}:Mine", "legal"], "rounds": 1, "out": tmp_path / "out"}
    gamemaster.tournament(**settings)
    rules.write_text(TIC_TAC_TOE.replace("100", "90"), encoding="utf-8")
    code.write_text(source.replace("0", "-1"), encoding="utf-8")
    with pytest.raises(ggp.UsageError, match=r"rules of game have changed; .* of me has changed"):
        gamemaster.tournament(**settings)


@pytest.mark.usefixtures("without_match_processes")
def test_a_kept_folder_of_format_1_opens_and_resumes(tmp_path):
    """Its last two matches are missing. They must be the ones that its own version would have played."""
    out = tmp_path / "out"
    shutil.copytree(SAMPLES / "format-1", out)
    kept = records(out)
    assert (gamemaster.report(out).matches, gamemaster.report(out).planned) == (4, 6)
    assert gamemaster.tournament([out / "tic_tac_toe.kif"], ["random", "legal"], 3, out).matches == 6
    assert records(out)[:4] == kept
    assert [(x["players"][0], x["seed"]) for x in records(out)[4:]] == [
        ("random", 428240444010),
        ("legal", 428240444010),
    ]
