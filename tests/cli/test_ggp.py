import shlex

import pytest

from tests.support.commands import call, call_json
from tests.support.processes import run, run_json
from tests.support.rules import DEAD_END, EXPLOSIVE


def test_games():
    assert {"tic_tac_toe", "connect_four", "checkers"} <= set(run_json("ggp", "games")["games"])


def test_perft(engine):
    assert call_json("ggp", "perft", "connect4", 3, "--engine", engine) == {"counts": [7, 49, 343], "engine": engine}


def test_bench_counts_whole_playouts_and_search():
    report = call_json("ggp", "bench", "tic_tac_toe", "--seconds", 0.2, "--threads", 2, "--player", "mcts")
    assert report["engine"] == "circuit" and report["playouts_per_s"] > 0 and report["iterations_per_s"] > 0
    assert report["mean_depth"] == pytest.approx(7.63, abs=0.2) and sum(report["mean_goals"]) == pytest.approx(100)


def test_show():
    report = call_json("ggp", "show", "tic_tac_toe", "--after", "((mark 1 1) noop) (mark 2 2)")
    assert "(cell 2 2 o)" in report["facts"] and not report["terminal"]
    assert (len(report["legal"][0]), report["legal"][1]) == (7, ["noop"])


def test_explain():
    moves = "(mark 1 1) (mark 2 1) (mark 1 2) (mark 2 2) (mark 1 3)"
    assert call_json("ggp", "explain", "tic_tac_toe", "terminal")["holds"] is False
    assert "(true (cell 1 3 x))" in call("ggp", "explain", "tic_tac_toe", "terminal", "--after", moves).stdout


def test_looking_at_one_state_builds_no_circuit(tmp_path):
    path = tmp_path / "huge.kif"
    path.write_text(EXPLOSIVE, encoding="utf-8")
    assert len(run_json("ggp", "show", path, GGP_CACHE_DIR=str(tmp_path / "cache"))["legal"][0]) == 40
    assert not (tmp_path / "cache").exists()


def test_check_prints_a_command_that_reproduces_a_fault(tmp_path):
    path = tmp_path / "it's broken.kif"
    path.write_text(DEAD_END, encoding="utf-8")
    report = call_json("ggp", "check", path, "--strict", "--seconds", 0.2, status=1)
    assert not report["ok"] and {"severity", "line", "column", "message"} <= report["problems"][0].keys()
    command = call("ggp", "check", path, "--seconds", 0.2).stdout.partition("To see it: ")[2].splitlines()[0]
    assert call_json(*shlex.split(command))["legal"] == [[]]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("ggp perft tictactow 1", 2, "did you mean tic_tac_toe"),
        ("ggp perft tic_tac_toe -1", 2, "whole number"),
        ("ggp perft bad.kif 1", 1, "bad.kif:2:1"),
        ("ggp bench tic_tac_toe --seconds nan", 2, "above 0"),
        ("ggp bench tic_tac_toe --player random", 2, "does not search"),
        ("ggp show tic_tac_toe --after '(mark 1 1) (mark 1 1)'", 2, "move 2: (mark 1 1) is not a legal move"),
        ("ggp show tic_tac_toe --after '(mark 1'", 2, "unbalanced"),
        ("ggp explain tic_tac_toe '(cell 1 1 b)'", 2, "(true ...)"),
        ("ggp serve --player 127.0.0.1:1", 2, "remote"),
        ("ggp", 2, "COMMAND"),
        ("gamemaster match bad.kif legal", 1, "bad.kif:2:1"),
        ("gamemaster match tic_tac_toe legal nobody", 2, "no player nobody"),
        ("gamemaster rehearse nowhere", 2, "HOST:PORT"),
    ],
)
def test_a_mistake_gets_its_cause_and_no_traceback(arguments, status, cause, tmp_path):
    (tmp_path / "bad.kif").write_text("(role a)\n(init (b)", encoding="utf-8")
    result = call(*shlex.split(arguments), cwd=tmp_path)
    assert result.returncode == status and cause in result.stderr and "Traceback" not in result.stderr


def test_output_survives_a_terminal_that_knows_only_ascii(tmp_path):
    path = tmp_path / "game.kif"
    path.write_text("(role é) (init ü) (goal é 1) terminal", encoding="utf-8")
    assert "\\xfc" in run("ggp", "show", path, PYTHONIOENCODING="ascii").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ggp perft tic_tac_toe x", "whole number"),
        ("ggp perft", "required"),
        ("ggp games --colour", "--colour"),
        ("ggp dance", "invalid choice"),
        ("gamemaster tournament --sprt 5", "ELO0,ELO1"),
    ],
)
def test_a_call_that_the_parser_refuses_still_gives_one_json_object(arguments, cause):
    report = call_json(*arguments.split(), status=2)
    assert report["ok"] is False and cause in report["error"]
