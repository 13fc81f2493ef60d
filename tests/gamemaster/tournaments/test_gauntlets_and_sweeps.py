import csv
import json
from xml.etree import ElementTree

import pytest

import gamemaster
import ggp
from gamemaster.cli.main import main
from tests.support.tournaments import records

pytestmark = pytest.mark.usefixtures("with_plots", "without_match_processes")


class Picker(ggp.Player):
    def __init__(self, places):
        self.places = places

    def choose(self, turn):
        return turn.legal[turn.rng.choice(self.places) % len(turn.legal)]


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_opponents_in_a_gauntlet_get_the_same_deals_and_openings(tmp_path):
    players = ["a=random", "b=random", "c=legal"]
    gamemaster.tournament(["kuhn_poker"], players, 8, tmp_path / "deals", gauntlet=True, workers=1)
    gamemaster.tournament(["connect_four"], players, 8, tmp_path / "openings", gauntlet=True, openings=3, workers=1)
    for name, steps in (("deals", 1), ("openings", 3)):
        starts = {(x["tournament"]["round"], str(x["moves"][:steps])) for x in records(tmp_path / name)}
        assert len(starts) == 8 and len({start for _, start in starts}) > 1


def test_the_verdict_of_a_gauntlet_is_on_its_first_player(tmp_path):
    players = {"weak": "random", "one": "minimax:depth=2", "two": "minimax:depth=3", "twin": "random"}
    verdict = gamemaster.tournament("connect_four", players, 10, tmp_path, gauntlet=True, seed=1, workers=1).verdict
    assert "one is stronger than weak" in verdict and "two is stronger than weak" in verdict
    assert verdict.endswith(".") and "do not tell weak from twin" in verdict and verdict.count("weak") == 3


def test_a_sweep_tries_a_grid_against_its_opponents_and_grows(tmp_path, capsys):
    call = f"sweep --games tic_tac_toe --player mcts:iterations=5,c=9 --opponents random --rounds 25 --out {tmp_path}"
    assert main([*call.split(), "--vary", "iterations=1,300", "--vary", "urgency=true,false", "--seed", "1"]) == 0
    assert "iterations=300,urgency=" in capsys.readouterr().out
    assert main([*call.split(), "--vary", "iterations=1,20,300", "urgency=true,false", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [tuple(row["options"].values()) for row in report["sweep"]] == [
        (iterations, urgency) for iterations in ("1", "20", "300") for urgency in ("true", "false")
    ]
    assert report["matches"] == 300 and report["sweep"][0]["high"] < report["sweep"][-1]["low"]
    assert all("random" in record["players"] for record in records(tmp_path))
    assert records(tmp_path)[0]["player_specs"][0] == "mcts:iterations=1,c=9,urgency=true"
    table = rows_of(tmp_path / "sweep.csv")
    assert [(row["iterations"], float(row["mean_goal"])) for row in table] == [
        (row["options"]["iterations"], row["mean_goal"]) for row in report["sweep"]
    ]
    assert "urgency=false" in "".join(ElementTree.parse(tmp_path / "sweep.svg").getroot().itertext())


def test_a_sweep_over_a_class_takes_any_values(tmp_path):
    report = gamemaster.sweep("tic_tac_toe", Picker, {"places": [[0, 1], [4]]}, "random", 2, tmp_path, workers=1)
    assert [(row.player, row.matches, row.errors) for row in report.sweep] == [
        ("places=[0, 1]", 4, 0),
        ("places=[4]", 4, 0),
    ]


@pytest.mark.parametrize(
    ("player", "options", "cause"),
    [
        ("mcts", {"iteration": [1]}, "did you mean iterations"),
        ("mcts", {"c": [-1]}, "c must be"),
        ("mcts", {"c": 5}, "list of values"),
        ("mcts", {"c": range(20), "batch": range(1, 20)}, "limit is 100"),
        ("localhost:9147", {"c": [1]}, "remote"),
        (Picker, {"c": [1]}, "could not be created"),
    ],
)
def test_a_wrong_sweep_is_refused_before_it_begins(player, options, cause, tmp_path):
    with pytest.raises(ggp.UsageError, match=cause):
        gamemaster.sweep("tic_tac_toe", player, options, "random", 1, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_files_for_a_paper_agree_with_the_records(tmp_path):
    report = gamemaster.tournament("tic_tac_toe", ["mcts:iterations=30", "random"], 10, tmp_path, seed=1, workers=1)
    played = records(tmp_path)
    seats = [(record, seat) for record in played for seat in (0, 1)]
    for row, (record, seat) in zip(rows_of(tmp_path / "matches.csv"), seats, strict=True):
        assert (int(row["goal"]), int(row["steps"])) == (record["goals"][seat], len(record["moves"]))
        assert float(row["time"]) == pytest.approx(sum(times[seat] for times in record["times"]), abs=0.001)
        assert int(row["iterations"] or 0) == sum(counts[seat] or 0 for counts in record["iterations"])
    first = report.balance[0]
    lengths = [len(record["moves"]) for record in played]
    assert (first.role, first.mean_goal) == ("xplayer", sum(record["goals"][0] for record in played) / 20)
    assert first.draw_share == sum(record["goals"] == [50, 50] for record in played) / 20
    assert (first.min_steps, first.mean_steps, first.max_steps) == (min(lengths), sum(lengths) / 20, max(lengths))
    assert len(rows_of(tmp_path / "balance.csv")) == 2 and (tmp_path / "elo.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "mean-goal.svg").getroot().tag == "{http://www.w3.org/2000/svg}svg"
