"""Matches and tournaments at video games. The players compute for set times, so a slow machine changes nothing."""

import csv
import gc
import json
import time

import pytest

import gamemaster
import ggp
from tests.support.commands import call
from tests.support.processes import IS_WINE, WINE_LACKS_TIMES
from tests.support.video_games import corridor, saved


def compute(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


class Walker(ggp.Player):
    """Goes right. At its start and its first move, it takes its time."""

    def __init__(self, starts=0.0, computes=0.0, sleeps=0.0, proposes=False, jams=False):
        self.starts = starts
        self.computes = computes
        self.sleeps = sleeps
        self.proposes = proposes
        self.jams = jams

    def start(self, game, role, seconds):
        compute(self.starts)

    def choose(self, turn):
        if not turn.history:
            if self.proposes:
                turn.propose("right")
            if self.jams:
                sum(range(10**11))  # Nothing can interrupt this.
            compute(self.computes)
            time.sleep(self.sleeps)
        return "right"


def walked(player, **options):
    return gamemaster.match(ggp.loads(corridor("Acd")), [player], seed=1, **options)


def own_moves(record):
    return [joint[0] for joint in record.moves]


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_a_record_replays_anywhere_to_its_score(tmp_path):
    (level,) = saved(tmp_path, "cAcwm wd", ticks=20)
    gamemaster.match(level, ["random"], seed=3, out=tmp_path / "out", after="(left (roll 7))")
    record = gamemaster.read_record(next((tmp_path / "out").glob("*.json")))
    game = ggp.loads(record.rules)
    state = game.initial
    for joint in record.moves:
        state = game.next(state, joint)
    assert (record.game, record.players, record.opening) == ("hall_lvl0", ["random", "chance"], 1)
    assert (record.startclock, record.playclock, record.rules_hash) == (1, 0.04, game.source.digest)
    assert record.completed and record.score == record.reported_score == game.observe(state).score >= 3
    assert list(game.goals(state)) == record.goals


def test_a_win_without_points_is_reported_as_one():
    record = gamemaster.match(ggp.loads(corridor("Ad")), [Walker()])
    assert (record.goals, record.score, record.reported_score) == ([100], 0, 1)


def test_a_late_move_counts_as_nil():
    record = walked(Walker(computes=0.42), playclock=0.4)
    assert own_moves(record) == ["nil", "right", "right"] and not record.disqualified
    assert [(error["step"], error["kind"]) for error in record.errors] == [(1, "timeout")]


@pytest.mark.parametrize(("player", "step"), [(Walker(computes=60), 1), (Walker(starts=60), 0)])
def test_computing_far_too_long_disqualifies(player, step):
    record = walked(player, startclock=0.1)
    assert (record.disqualified, record.goals, record.score, record.reported_score) == (True, [0], 0, -1000)
    assert not record.moves and record.errors[-1]["step"] == step and "disqualified" in record.errors[-1]["message"]


@pytest.mark.parametrize("player", [Walker(sleeps=0.06), Walker(computes=60, proposes=True)])
def test_neither_a_hiccup_nor_thinking_on_after_a_proposal_is_late(player):
    record = walked(player)
    assert own_moves(record) == ["right", "right"] and not record.errors


def test_a_long_stall_costs_a_move_but_not_the_match():
    record = walked(Walker(sleeps=0.35))
    assert own_moves(record) == ["nil", "right", "right"] and record.goals == [100]


def test_the_garbage_collector_is_on_no_clock():
    class Tidy(ggp.Player):
        def choose(self, turn):
            gc.callbacks.insert(0, slow := lambda phase, _: compute(0.06 * (phase == "stop")))
            gc.collect(0)
            gc.callbacks.remove(slow)
            return "right"

    assert not walked(Tidy()).disqualified


def test_a_debugged_player_is_never_late():
    record = walked(Walker(starts=0.06, computes=0.06), startclock=0.02, debug=True)
    assert own_moves(record) == ["right", "right"] and not record.errors


@pytest.mark.skipif(IS_WINE, reason=WINE_LACKS_TIMES)
def test_a_player_in_a_worker_is_disqualified_even_if_it_never_answers():
    record = walked(f"{__file__}:Walker:jams=true", playclock=0.02)
    assert record.disqualified and record.errors[-1]["step"] == 1


def test_passing_the_limit_of_sprites_is_no_result():
    record = gamemaster.match(ggp.loads(corridor("Awnwd", ticks=100)), ["legal"])
    assert record.truncated and record.reported_score is None and "sprites" in record.warnings[0]


def test_a_long_match_prints_little(tmp_path):
    (level,) = saved(tmp_path, "Awm wd", ticks=500)
    result = call("gamemaster", "match", level, "random", "--no-board")
    assert "Lost after 501 ticks" in result.stdout and "Score 0" in result.stdout
    assert "roll" not in result.stdout and len(result.stdout.splitlines()) < 15


@pytest.mark.parametrize(
    ("arguments", "subject"),
    [(["127.0.0.1:9"], "a remote player"), (["random", "--scramble"], "scrambling")],
)
def test_what_needs_gdl_says_so(tmp_path, arguments, subject):
    (level,) = saved(tmp_path, "Ad")
    cup = ["tournament", "--games", level, "--rounds", 1, "--out", tmp_path / "cup", "--players"]
    for command in (["match", level], cup):
        result = call("gamemaster", *command, *arguments)
        assert result.returncode == 2 and f"{subject} needs rules in GDL, and hall_lvl0 is a video" in result.stderr
    assert not (tmp_path / "cup").exists()


def test_a_report_has_the_share_of_wins_and_the_mean_score(tmp_path, without_match_processes):
    saved(tmp_path, "Acd", "Acpd", "Ad")
    report = gamemaster.tournament([str(tmp_path / "hall*.txt")], {"walker": Walker()}, 1, tmp_path / "cup")
    (row,) = report.standings
    assert (row.wins, row.draws, row.losses) == (2, 0, 1)
    assert (row.win_share, row.mean_score) == pytest.approx((2 / 3, (3 + 2 + 1) / 3))
    scores = [(x["game"], x["score"], x["reported_score"]) for x in rows(tmp_path / "cup" / "matches.csv")]
    assert scores == [("hall_lvl0", "3", "3"), ("hall_lvl1", "2", "2"), ("hall_lvl2", "0", "1")]
    assert [float(x["mean_score"]) for x in rows(tmp_path / "cup" / "games.csv")] == [3, 2, 1]
    assert "Mean score" in call("gamemaster", "report", tmp_path / "cup").stdout


def test_a_disqualification_counts_as_a_loss(tmp_path):
    walked(Walker(computes=60), out=tmp_path)
    walked(Walker(), out=tmp_path)
    report = gamemaster.report(tmp_path)
    assert (report.matches, report.standings[0].losses, report.standings[0].mean_score) == (2, 1, (3 - 1000) / 2)
    assert len(report.notes) == 1 and "disqualified in 1 match" in report.notes[0]


def test_each_kind_of_game_keeps_its_clocks_as_a_tournament_grows(tmp_path, without_match_processes):
    saved(tmp_path, "Acd", "cAd")
    settings = tmp_path / "cup.toml"
    settings.write_text('games = "hall_lvl?.txt"\nplayers = ["legal", "random"]\nrounds = 1\nout = "cup"\nopenings = 1')
    assert call("gamemaster", "tournament", settings).returncode == 0
    refusal = call("gamemaster", "tournament", settings, "--playclock", 5)
    assert "video_playclock was 0.04, and is now 5" in refusal.stderr
    grown = call("gamemaster", "tournament", settings, "--games", tmp_path / "hall_lvl?.txt", "tic_tac_toe")
    records = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("cup/matches/*.json"))]
    assert [(x["startclock"], x["playclock"]) for x in records] == [(1, 0.04)] * 4 + [(10, 5)] * 2, grown.stderr


def test_deterministic_play_is_seen_to_repeat(tmp_path, without_match_processes):
    report = gamemaster.tournament(saved(tmp_path, "A  d"), ["legal"], 2, tmp_path / "cup")
    assert "1 of 2 matches repeat" in report.notes[0]
