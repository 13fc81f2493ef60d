"""Repeats of deterministic play are no evidence, and the honest repeats of a tiny game are."""

import runpy

import pytest

import gamemaster
import ggp
from tests.support.shared import ROOT
from tests.support.tournaments import records

pytestmark = pytest.mark.usefixtures("without_match_processes")


class Stubborn(ggp.Player):
    """After its first move it always makes its first legal one."""

    def choose(self, turn):
        return turn.rng.choice(turn.legal) if len(turn.history) < 2 else turn.legal[0]


def width(row):
    return row.high - row.low


def test_a_duel_of_deterministic_players_gives_no_verdict(tmp_path):
    report = gamemaster.tournament("connect_four", ["minimax:depth=2", "legal"], 30, tmp_path, sprt=True, workers=1)
    assert (report.matches, report.distinct_matches, report.standings[0].mean_goal) == (60, 2, 100)
    assert report.sprt.accepted is None and report.verdict.startswith("No verdict")
    assert all(row.low < 50 < row.high and row.elo_low < 0 < row.elo_high for row in report.standings)
    assert "58 of 60 matches repeat" in report.notes[0] and "--openings" in report.notes[0]
    assert gamemaster.report(tmp_path) == report
    (tmp_path / "tournament.json").unlink()
    assert gamemaster.report(tmp_path).verdict.startswith("No verdict on")


def test_a_few_lines_are_a_few_observations(tmp_path):
    report = gamemaster.tournament("connect_four", {"a": Stubborn(), "b": "legal"}, 60, tmp_path, seed=1, workers=1)
    assert report.distinct_matches == 14 == len({str([x["players"], x["moves"]]) for x in records(tmp_path)})
    assert width(report.standings[0]) > 30 and len(report.notes) == 1


@pytest.mark.parametrize(
    ("game", "players"),
    [
        ("kuhn_poker", ["random", "random"]),
        ("kuhn_poker", ["legal", "legal"]),
        ("tic_tac_toe", ["minimax:depth=2", "random"]),
    ],
)
def test_honest_repeats_count_in_full(game, players, tmp_path):
    report = gamemaster.tournament(game, players, 150, tmp_path, seed=1, workers=1)
    assert report.distinct_matches < 0.8 * report.matches and report.notes == [] and width(report.standings[0]) < 12


def test_a_solver_of_a_puzzle_is_still_told_from_a_random_player_but_not_from_another_solver(tmp_path):
    players = {"solver": "minimax:depth=10", "random": "random", "legal": "legal"}
    report = gamemaster.tournament("maze", players, 25, tmp_path, seed=1, workers=1)
    duels = {row.opponent: row for row in report.cross if row.player == "solver"}
    assert duels["random"].elo_low > 0 and duels["random"].low > 80 and duels["legal"].low < 50


@pytest.mark.parametrize("case", ["deterministic after a random first move", "deterministic in half of the matches"])
def test_simulated_equals_are_seldom_told_apart(case):
    simulation = runpy.run_path(str(ROOT / "scripts" / "simulate_verdicts.py"))
    rates = simulation["simulate"](simulation["CASES"][case], trials=30, rounds=80, most_rounds=80)
    assert rates["goal covered"] >= 0.87 <= rates["Elo covered"] and rates["H1"] <= 0.13
