"""The Swiss system and the knock-out: their draws on made-up results, and real ones."""

import dataclasses
import json
import random
from collections import Counter

import pytest

import gamemaster
import ggp
from gamemaster.tournaments.formats.competition import Score
from gamemaster.tournaments.formats.knockout import Knockout
from gamemaster.tournaments.formats.swiss import Swiss
from tests.support.commands import call, call_json
from tests.support.processes import run_json, wait_until
from tests.support.tournaments import count, play_of, read_records, spawn

FIELD = {"ann": "minimax:depth=9", "bob": "random", "cyd": "legal", "dee": "random", "eve": "legal"}


def played_out(competition, score):
    """`score(player, rival)` is what a player gets in a leg."""
    scores = {}
    while legs := competition.next_legs(scores):
        for number, leg in enumerate(legs, len(competition.legs) + 1):
            for pair in leg.pairs:
                scores |= {(number, player): score(player, rival) for player, rival in (pair, pair[::-1])}
        competition = dataclasses.replace(competition, legs=[*competition.legs, *legs])
    return competition, competition.ranking(scores, is_played=True)


def by_the_alphabet(player, rival):
    return Score(2 * (player < rival))


def test_the_best_seeds_get_the_byes_and_meet_last():
    competition, ranking = played_out(Knockout("abcdef", 1, 1), by_the_alphabet)
    ties = [(tie.title, "".join(tie.players)) for tie in ranking.bracket]
    assert [players for _, players in ties] == ["a", "de", "b", "cf", "ad", "bc", "ab"]
    assert [title for title, _ in ties[3:]] == ["Quarter-finals", "Semi-finals", "Semi-finals", "Final"]
    assert ranking.ranks == {"a": 1, "b": 2, "c": 3, "d": 3, "e": 5, "f": 5} and ranking.winner == "a"
    assert competition.matches == Knockout("abcdef", 1, 1).matches == 10


@pytest.mark.parametrize(
    ("of_a", "of_b", "winner", "cause", "legs"),
    [
        (Score(0.5, 90, 0), Score(1.5, 10, 9), "b", "points", 2),
        (Score(1, 90, 0), Score(1, 110, 9), "b", "goals", 5),
        (Score(1, 100, 1), Score(1, 100, 0), "b", "errors", 5),
        (Score(1, 100, 0), Score(1, 100, 0), "a", "seed", 5),
    ],
)
def test_a_level_tie_gets_three_more_legs_and_then_the_tie_breaks(of_a, of_b, winner, cause, legs):
    competition, ranking = played_out(Knockout("ab", 2, 1), lambda player, _: of_a if player == "a" else of_b)
    assert (ranking.winner, ranking.bracket[0].decided_by, len(competition.legs)) == (winner, cause, legs)


def test_swiss_pairs_the_halves_and_then_equal_points():
    competition, ranking = played_out(Swiss("abcdefgh", 3, 1), by_the_alphabet)
    rounds = [["".join(pair) for pair in leg.pairs] for leg in competition.legs]
    assert rounds[:2] == [["ae", "bf", "cg", "dh"], ["ac", "bd", "eg", "fh"]] and rounds[2][0] == "ab"
    assert (ranking.winner, ranking.points["a"], ranking.buchholz["a"]) == ("a", 6, 2 + 4 + 4)


@pytest.mark.parametrize("players", range(2, 13))
def test_swiss_repeats_no_pair_and_no_bye_until_all_have_met(players):
    rng = random.Random(players)
    everybody = players - 1 + players % 2
    for rounds in (everybody, everybody, everybody - 1 or 1, everybody + 1):
        seeds = list(map(str, range(players)))
        competition, _ = played_out(Swiss(seeds, rounds, 1), lambda *_: Score(rng.randrange(3)))
        assert all(sorted(leg.players) == sorted(seeds) for leg in competition.legs)
        met = Counter(frozenset(x) for leg in competition.legs[:everybody] for x in [*leg.pairs, leg.byes] if x)
        assert max(met.values()) == 1 and len(competition.legs) == rounds


@pytest.mark.parametrize("game", ["tic_tac_toe", "tic_tac_trio", "maze"])
@pytest.mark.parametrize("kind", ["swiss", "knockout"])
@pytest.mark.usefixtures("without_match_processes")
def test_every_pair_changes_seats_and_the_report_agrees_with_the_records(kind, game, tmp_path):
    players = dict.fromkeys(FIELD, "random")
    report = gamemaster.tournament([game], players, None, tmp_path, format=kind, seed=1)
    seats = Counter((x.tournament["round"], *seat) for x in read_records(tmp_path) for seat in zip(x.roles, x.players))  # noqa: B905
    assert set(seats.values()) == {1} and report.matches == report.planned == count(tmp_path)
    assert report.winner == report.standings[0].player and report.verdict.startswith(f"{report.winner} wins the")
    assert all(sum(tie.points) % 2 == 0 < sum(tie.points) for tie in report.bracket if len(tie.players) == 2)
    assert gamemaster.report(tmp_path) == report
    assert 'class="bracket"' in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.usefixtures("without_match_processes")
def test_an_earlier_folder_seeds_the_final(tmp_path):
    league = gamemaster.tournament(["tic_tac_toe"], FIELD, 2, tmp_path / "league", seed=1)
    first, second, third = (row.player for row in league.standings[:3])
    assert league.winner == first == "ann" and league.format == "round-robin"
    options = ["--games", "tic_tac_toe", "--players", *map("=".join, FIELD.items()), "--format", "knockout"]
    final = call_json(
        "gamemaster", "tournament", *options, "--seeding", "league", "--top", 3, "--out", "f", cwd=tmp_path
    )
    assert [tie["players"] for tie in final["bracket"][:2]] == [[first], [second, third]]
    refused = call("gamemaster", "tournament", *options, "--out", "f", cwd=tmp_path)
    assert refused.returncode == 2 and "no players can be added" in refused.stderr


def knockout(out, *more):
    players = [f"{name}=mcts:iterations={10 * 2**number}" for number, name in enumerate(FIELD)]
    words = [
        "gamemaster",
        "tournament",
        "--games",
        "connect_four",
        "--format",
        "knockout",
        "--rounds",
        "6",
        "--seed",
        "2",
        "--players",
    ]
    return [*words, *players, "--out", out, *more]


def test_a_knockout_that_is_killed_or_on_a_cluster_has_the_same_matches(cluster, tmp_path):
    whole = run_json(*knockout(tmp_path / "whole", "--scheduler", cluster[0]))
    with spawn(*knockout(tmp_path / "cut", "--workers", 1)) as process:
        wait_until(lambda: count(tmp_path / "cut") > 12)
        process.kill()
    so_far = gamemaster.report(tmp_path / "cut")
    assert so_far.winner is None and so_far.verdict == "The knock-out is not over." and so_far.bracket[1].winner
    resumed = call_json(*knockout(tmp_path / "cut"))
    assert (resumed["winner"], resumed["bracket"]) == (whole["winner"], whole["bracket"])
    assert play_of(tmp_path / "cut") == play_of(tmp_path / "whole")


@pytest.mark.usefixtures("without_match_processes")
def test_a_swiss_tournament_grows_by_rounds_and_goes_on_without_one_that_withdraws(tmp_path):
    def play(rounds, **more):
        return gamemaster.tournament(["tic_tac_toe"], FIELD, rounds, tmp_path, format="swiss", seed=1, **more)

    first = play(2)
    before = read_records(tmp_path)
    later = play(3, withdraw=[first.winner])
    assert read_records(tmp_path)[: len(before)] == before and later.matches == later.planned == 12
    assert later.standings[-1].player == first.winner and f"{first.winner} has withdrawn" in later.notes
    assert all(first.winner not in tie.players for tie in later.bracket if tie.round == 3)


@pytest.mark.usefixtures("without_match_processes")
def test_a_replaced_player_unsettles_only_the_rounds_that_rest_on_its_results(tmp_path):
    def play(players, **more):
        return gamemaster.tournament(["tic_tac_toe"], players, None, tmp_path, format="knockout", seed=1, **more)

    weak = dict.fromkeys("abcd", "random")
    loser = play(weak).standings[-1].player
    before = read_records(tmp_path)
    assert play(weak | {loser: "minimax:depth=9"}, replace=[loser]).winner == loser
    kept = [record for record in before if record in read_records(tmp_path)]
    assert [(x.tournament["round"], loser in x.players) for x in kept] == [(1, False)] * 2
    assert len(list(tmp_path.glob("set_aside/*/*.json"))) == len(before) - 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"format": "ladder"}, "round-robin, swiss, knockout"),
        ({"format": "swiss", "gauntlet": True}, "its own pairings"),
        ({"top": 2}, "needs --seeding"),
        ({"forfeit_after": 0}, "whole number from 1"),
        ({"withdraw": ["anne"]}, "did you mean ann"),
    ],
)
def test_a_competition_that_makes_no_sense_makes_no_folder(options, cause, tmp_path):
    with pytest.raises(ggp.UsageError, match=cause):
        gamemaster.tournament(["tic_tac_toe"], FIELD, 1, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.usefixtures("without_match_processes")
def test_a_draw_that_names_a_stranger_is_damaged(tmp_path):
    gamemaster.tournament(["tic_tac_toe"], ["random", "legal"], 1, tmp_path, format="swiss")
    path = tmp_path / "tournament.json"
    content = json.loads(path.read_bytes())
    content["legs"][0]["pairs"][0][0] = "stranger"
    path.write_text(json.dumps(content), encoding="ascii")
    assert any("damaged" in note for note in gamemaster.report(tmp_path).notes)


def test_level_players_are_listed_by_name_and_the_lot_picks_the_winner(tmp_path, without_match_processes):
    players = {"bob": "legal", "ann": "legal"}
    reports = [gamemaster.tournament(["tic_tac_toe"], players, 1, tmp_path / str(x), seed=x) for x in range(8)]
    assert {tuple((row.player, row.rank) for row in x.standings) for x in reports} == {(("ann", 1), ("bob", 1))}
    assert {x.winner for x in reports} == {"ann", "bob"}
