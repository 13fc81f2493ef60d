"""Pools, a player against itself, balance, and one player in several folders."""

import csv
import json
import random

import pytest

import gamemaster
import ggp
from gamemaster.reports import tables
from gamemaster.reports.analysis import analyse
from gamemaster.reports.page import html_page
from gamemaster.reports.plots import plots
from gamemaster.reports.report import main_tables
from gamemaster.reports.results import Result, Seat
from gamemaster.tournaments.identities import is_same_player
from gamemaster.web.standings import _tables
from tests.support.processes import run_python

PLAYER = (
    "import ggp\nclass Mine(ggp.Player):\n    def choose(self, turn):\n        return turn.rng.choice(turn.legal)\n"
)


class Leaning(ggp.Player):
    def __init__(self, place):
        self.place = place

    def choose(self, turn):
        return turn.legal[self.place]


def matches(first, second, goals, block=0, **fields):
    """One block for each of the first seat's goals."""
    return [
        Result(
            f"{first} {second} {n}",
            "game",
            (block, n),
            n,
            n,
            0,
            1,
            True,
            (Seat("x", first, goal, 0), Seat("o", second, 100 - goal, 0)),
            **fields,
        )
        for n, goal in enumerate(goals)
    ]


def report_on(results):
    return analyse(results, None, None, [])


def test_pools_that_never_met_have_no_common_scale_in_any_form():
    results = matches("a", "b", [100] * 10) + matches("b", "a", [0] * 10)
    results += matches("c", "d", [0] * 10, block=1) + matches("d", "c", [100] * 10, block=1)
    report = report_on(results)
    assert [(row.player, row.pool) for row in report.standings] == [("a", 1), ("b", 1), ("d", 2), ("c", 2)]
    assert "2 pools that never met" in report.notes[0] and "1: a, b; 2: d, c" in report.notes[0]
    assert all(x in report.verdict for x in ("a is stronger than b", "d is stronger than c", "No verdict between"))
    table = tables.standings_table(report.standings)
    assert [row[table.header.index("Pool")] for row in table.rows] == ["1", "1", "2", "2"]
    assert b"Elo within pool 2" in html_page("", report, plots(report, results, with_pdf=False))
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["standings"][2]["pool"] == 2


def test_a_lead_from_one_seat_is_no_verdict():
    assert "never changed seats" in report_on(matches("a", "b", [100] * 20)).verdict


def test_one_player_against_itself_draws_as_often_as_the_balance_says(tmp_path):
    report = gamemaster.tournament("tic_tac_toe", ["random"], 40, tmp_path, seed=1, debug=True)
    (row,) = report.standings
    (first, second) = report.balance
    assert row.matches == 80 and row.draws / row.matches == first.draw_share < 0.3
    assert row.wins == row.losses == first.wins + second.wins and first.equal_players and not report.notes


def test_players_of_whom_one_always_wins_give_no_balance():
    report = report_on(matches("strong", "weak", [100] * 50) + matches("weak", "strong", [0] * 50))
    assert [(row.equal_players, row.low, row.high) for row in report.balance] == [(False, 0, 100)] * 2
    table = main_tables(report)[-1]
    assert table.title.startswith("Balance unknown") and "Mean goal" not in table.header


def test_the_balance_is_of_the_equal_players_alone():
    unequal = matches("strong", "weak", [100] * 50) + matches("weak", "strong", [0] * 50)
    report = report_on(unequal + matches("strong", "twin", [100, 100, 100, 0] * 5, block=1, is_between_twins=True))
    assert [(row.matches, row.mean_goal, row.equal_players) for row in report.balance] == [
        (20, 75, True),
        (20, 25, True),
    ]
    assert list(_tables(report))[-1]["filters"] == [[None] * 8] * 2


def test_players_are_equal_if_many_matches_from_both_seats_show_it():
    goals = random.Random(1).choices([100, 0], [4, 1], k=200)
    both_seats = matches("a", "b", goals[:100]) + matches("b", "a", goals[100:])
    too_few = both_seats[:3] + both_seats[100:103]
    one_seat = matches("a", "b", [100, 0] * 100)
    assert [report_on(x).balance[0].equal_players for x in (both_seats, too_few, one_seat)] == [True, False, False]


@pytest.mark.parametrize(("place", "equal"), [(0, "True"), (-1, "False")])
def test_objects_are_twins_by_their_attributes(tmp_path, place, equal):
    gamemaster.tournament("tic_tac_toe", [Leaning(0), Leaning(place)], 1, tmp_path, debug=True)
    rows = csv.DictReader((tmp_path / "balance.csv").read_text("utf-8-sig").splitlines())
    assert [row["equal_players"] for row in rows] == [equal] * 2


@pytest.mark.parametrize("label", ["", "me="])
def test_a_file_is_one_player_by_any_path(tmp_path, monkeypatch, label):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "by_any_path.py").write_text(PLAYER, encoding="utf-8")
    for out, folder in (("one", ""), ("two", f"{tmp_path}/"), *[("one", "./")] * bool(label)):
        gamemaster.tournament(
            "tic_tac_toe", [f"{label}{folder}by_any_path.py:Mine", f"{out}=random"], 1, out, debug=True
        )
    report = gamemaster.report("one", "two")
    assert sorted(row.matches for row in report.standings) == [2, 2, 4] and report.notes == []


def test_a_class_of_a_script_is_the_same_after_it_has_been_debugged(tmp_path):
    script = """import gamemaster
for out in "ab":
    gamemaster.tournament("tic_tac_toe", {"me": Mine(), out: "random"}, 1, out, debug=True)
print(gamemaster.report("a", "b").notes)"""
    (tmp_path / "cup.py").write_text(PLAYER + script, encoding="utf-8")
    assert run_python("cup.py", cwd=tmp_path).stdout == "[]\n"


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("mcts:c=30,iterations=5", "MCTS:iterations=5, c=30.0", True),
        ("mcts:c=30", "mcts:c=31", False),
        ("minimax:eval=a.eval", "minimax:eval=rules/a.eval", True),
        ("a.py:P:x=1,y=2", "old/a.py:P:y=2,x=1", True),
        ("a.py:P:x=1", "a.py:P:x=2", False),
        ("a.py:P", "a.py:Q", False),
        ("http://Host:9147/", "host:9147", True),
    ],
)
def test_a_spelling_does_not_make_another_player(one, other, is_same):
    entries = [{"name": "me", "spec": spec, "parts": {}} for spec in (one, other)]
    assert is_same_player(*entries) == is_same
