"""`gamemaster match` with boards, and with a person at the keyboard."""

import io
import json
import sys

import pytest

import gamemaster
import ggp
from gamemaster.cli.main import main


@pytest.fixture(autouse=True)
def signals_and_logging_left_alone(monkeypatch):
    monkeypatch.setattr("ggp.cli.shell._prepare_process", lambda: None)


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))


def test_the_board_is_drawn_after_each_step_unless_that_is_turned_off(capsys):
    main(["match", "tic_tac_toe", "legal", "legal"])
    lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    assert "1 [X] .  ." in lines and "1  X [O] ." in lines
    main(["match", "tic_tac_toe", "legal", "legal", "--no-board"])
    assert "[X]" not in capsys.readouterr().out


def test_a_person_may_write_a_move_in_several_ways_and_is_asked_again(typing, capsys):
    typing("(MARK 3 1)", "mark 1 1", "", "moves", "mark 3 2", "hint", "3 3")
    assert main(["match", "tic_tac_toe", "human", "legal", "--playclock", "0.001", "--json"]) == 0
    out, talk = capsys.readouterr()
    assert json.loads(out)["goals"] == [100, 0] and json.loads(out)["errors"] == []
    assert "mark 1 1 is not a legal move" in talk and "100.0  (mark 3 3)" in talk


def test_the_end_of_the_input_ends_the_match_and_keeps_its_record(typing, tmp_path):
    typing("2 2")
    assert main(["match", "tic_tac_toe", "human", "legal", "--out", str(tmp_path)]) == 130
    (path,) = tmp_path.iterdir()
    assert len(gamemaster.read_record(path).moves) == 2


def test_a_person_learns_nothing_hidden_until_the_end(monkeypatch, capsys, tmp_path):
    shown = []
    files = []

    class Keyboard:
        def readline(self):
            shown.extend(capsys.readouterr())
            files.extend(tmp_path.iterdir())
            return "bet\n"

    monkeypatch.setattr(sys, "stdin", Keyboard())
    main(["match", "kuhn_poker", "human", "legal", "--out", str(tmp_path)])
    _, own, other = gamemaster.read_record(next(tmp_path.iterdir())).moves[0][2].strip("()").split()
    assert own in "".join(shown) and other not in "".join(shown)
    assert "seed" not in "".join(shown) and files == []
    assert f"(deal {own} {other})" in capsys.readouterr().out


def test_a_person_cannot_enter_a_tournament(tmp_path):
    with pytest.raises(ggp.GGPError, match="no terminal"):
        gamemaster.tournament(["tic_tac_toe"], ["human", "legal"], 1, tmp_path)
