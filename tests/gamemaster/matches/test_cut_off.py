"""A match that a limit has stopped is no result."""

import csv
import json

import pytest

import gamemaster
import ggp
from gamemaster.matches import referee
from gamemaster.reports.analysis import analyse
from gamemaster.reports.results import Result, Seat
from gamemaster.tournaments.scoreboard import SequentialTest
from ggp.core.batch import MAX_PLIES
from tests.support.commands import call
from tests.support.processes import Server, wait_until
from tests.support.rules import DAWDLE, ENDLESS, SWELLING, countdown, quietly
from tests.support.web import WebServer
from tests.support.wire import say, start_message

pytestmark = pytest.mark.filterwarnings("ignore::ggp.RuleWarning")


@pytest.fixture
def swelling(tmp_path):
    path = tmp_path / "swelling.kif"
    path.write_text(SWELLING, encoding="utf-8")
    return path


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_the_last_step_may_end_a_match_and_otherwise_cuts_it_off(monkeypatch):
    monkeypatch.setattr(referee, "MAX_STEPS", 20)
    whole, cut = (gamemaster.match(quietly(countdown(steps)), ["legal"]) for steps in (20, 21))
    assert (whole.completed, whole.truncated, whole.goals) == (True, False, [100])
    assert (cut.completed, cut.truncated, len(cut.moves)) == (False, True, 20)


def test_the_commentary_gives_no_goals(swelling):
    last_line = call("gamemaster", "match", swelling, "legal", "legal", "--no-board").stdout.splitlines()[-1]
    assert last_line.startswith("Cut off after") and last_line.endswith("with no result")


@pytest.mark.parametrize("opening", ["nonsense " * MAX_PLIES, [["nonsense"]] * (MAX_PLIES + 1)], ids=["text", "list"])
def test_an_opening_at_the_limit_is_refused_before_its_moves_are_looked_at(opening, tmp_path):
    with pytest.raises(ggp.UsageError, match="at most 10,000"):
        gamemaster.match(quietly(ENDLESS), ["legal"], after=opening)
    with pytest.raises(ggp.UsageError, match="at most 10,000"):
        gamemaster.tournament([quietly(ENDLESS)], ["legal"], 1, tmp_path, openings=[opening])


def test_too_many_openings_are_refused_unread(tmp_path):
    with pytest.raises(ggp.UsageError, match="too many openings"):
        gamemaster.tournament(["maze"], ["legal"], 1, tmp_path, openings=range(10**12))


def test_a_tournament_counts_them_apart_and_does_not_play_them_again(swelling, tmp_path):
    out = tmp_path / "out"
    arguments = [swelling], ["legal", "random"], 3, out
    report = gamemaster.tournament(*arguments, seed=1, workers=1)
    assert (report.matches, report.cut_off, report.planned) == (3, 3, 6)
    assert [(x.player, x.wins, x.draws, x.losses) for x in report.standings] == [
        ("random", 3, 0, 0),
        ("legal", 0, 0, 3),
    ]
    assert report.verdict.startswith("No verdict") and "3 matches of swelling" in report.notes[-1]
    assert {row.matches for row in report.balance} == {3}
    assert len(rows(out / "matches.csv")) == 6 and [row["goal"] for row in rows(out / "cut_off.csv")] == [""] * 6
    assert "6 matches, 3 cut off" in (out / "report.html").read_text(encoding="utf-8")
    stored = {path: path.read_bytes() for path in out.glob("matches/*")}
    assert gamemaster.tournament(*arguments) == report == gamemaster.report(out)
    assert {path: path.read_bytes() for path in stored} == stored


@pytest.mark.usefixtures("without_match_processes")
def test_a_tournament_with_no_result_at_all_is_finished_and_has_no_verdict(swelling, tmp_path):
    (tmp_path / "records").mkdir()
    report = gamemaster.tournament(
        [swelling], ["legal", "legal"], 2, tmp_path / "records" / "cup", sprt=True, workers=1
    )
    assert (report.matches, report.cut_off, report.standings, report.sprt.accepted) == (0, 4, [], None)
    assert report.verdict.startswith("No verdict") and "cut off" in report.verdict
    with WebServer(tmp_path) as server:
        wait_until(lambda: server.get("records")["total"] == 4)
        found = server.get("records")
        assert {(x["status"], x["truncated"], x["goals"]) for x in found["matches"]} == {("broken", True, None)}
        assert [server.get(f"records?result={x}")["total"] for x in ("won", "drawn", "lost")] == [0, 0, 0]
        page = server.get(f"tournaments/{found['tournaments'][0]['id']}")
        assert (page["status"], page["headline"]) == ("finished", "4 matches, 4 cut off")


def win(number, winner, loser, *, is_cut_off=False):
    seats = Seat("first", winner, 100, 0), Seat("second", loser, 0, 0)
    return Result(str(number), "game", number // 2, number // 2 + 1, number, 0, 1, True, seats, is_cut_off=is_cut_off)


def test_wins_from_one_seat_decide_nothing_if_the_other_seat_is_cut_off():
    won = [win(number, "a", "b") for number in range(0, 100, 2)]
    cut_off = [win(number, "b", "a", is_cut_off=True) for number in range(1, 100, 2)]
    test = SequentialTest(gamemaster.Sprt(), ["a", "b"], 2)
    for result in won + cut_off:
        test.add(result)
    assert (test.run.rounds, test.run.accepted) == (50, None)
    assert analyse(won, None, None, [], cut_off=cut_off).verdict.startswith("No verdict")
    assert analyse(won, None, None, [], cut_off=cut_off[:5]).verdict.startswith("a is stronger")


@pytest.mark.parametrize(
    ("warning", "counts"),
    [
        ("the match was cut off at the limit of 10,000 steps", (0, 1)),
        ("the match was cut off: a term is too long", (0, 1)),
        ("the percepts do not tell the goals", (0, 0)),
        ("robot has no legal move, so the match ends here", (1, 0)),
    ],
)
def test_a_record_without_the_key_is_told_by_its_warning(warning, counts, tmp_path):
    content = gamemaster.match("maze", ["legal"]).to_json() | {"completed": False, "warnings": [warning]}
    del content["truncated"]
    (tmp_path / "old.json").write_text(json.dumps(content), encoding="utf-8")
    report = gamemaster.report(tmp_path)
    assert (report.matches, report.cut_off) == counts


def test_a_player_server_records_them_as_truncated(tmp_path):
    with Server(tmp_path, "--player", "legal", "--out", out := tmp_path / "out") as server:
        say(server.address, start_message("stopped", "walker", DAWDLE))
        say(server.address, "(play stopped nil)")
        say(server.address, "(stop stopped (dawdle wait))")
        say(server.address, start_message("swollen", "one", SWELLING.replace("(ball o)", f"(ball {'o' * 30_000})")))
        say(server.address, "(play swollen nil)")
        say(server.address, "(stop swollen (grow wait))")
        wait_until(lambda: len(list(out.glob("[!.]*.json"))) == 2)
    report = gamemaster.report(out)
    assert (report.matches, report.cut_off) == (0, 2)
