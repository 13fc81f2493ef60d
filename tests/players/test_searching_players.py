import pytest

import gamemaster
import ggp
from tests.support.rules import GAMBLE
from tests.support.shared import ROOT

# `risky` leads to one way to 100 among twenty to 0. `safe` gives 60.
NEEDLE = (
    " ".join(f"(door {number})" for number in range(21))
    + """
(role p) (init hall)
(<= (legal p safe) (true hall)) (<= (legal p risky) (true hall)) (<= (legal p (open ?n)) (true maze) (door ?n))
(<= (next maze) (does p risky)) (<= (next (won 60)) (does p safe))
(<= (next (won 100)) (does p (open 13))) (<= (next (won 0)) (does p (open ?n)) (distinct ?n 13))
(<= terminal (true (won ?points))) (<= (goal p ?points) (true (won ?points)))
"""
)


def test_the_bandit_goes_by_averages_where_a_search_finds_the_one_good_line(engine):
    def goal(player):
        return gamemaster.match(ggp.loads(NEEDLE, engine), [player], seed=1).goals[0]

    assert goal("bandit:iterations=2000,c=400") == 60
    assert goal("mcts:iterations=200,c=400") == goal("minimax:depth=2") == 100
    assert goal("minimax:depth=1") == 60


def test_the_best_line_is_kept_when_later_searches_miss_it():
    record = gamemaster.match("peg", ["mcts:iterations=30"], seed=1)
    promised = [row[0] for row in record.values]
    assert promised == sorted(promised) and promised[-1] == record.goals[0]


@pytest.mark.parametrize(("name", "steps"), [("buttons", 6), ("maze", 6), ("memory", 4), ("blocks_world", 3)])
@pytest.mark.parametrize("player", ["mcts:iterations=30000", "minimax:depth=9"])
def test_small_puzzles_are_solved_by_the_shortest_way(name, steps, player):
    record = gamemaster.match(name, [player], seed=1)
    assert (record.goals, len(record.moves)) == ([100], steps)


def test_the_bandit_takes_chance_by_its_odds_and_minimax_fears_it():
    moves = [
        gamemaster.match(ggp.loads(GAMBLE), [x]).moves[0][0] for x in ("bandit:iterations=2000", "minimax:depth=1")
    ]
    assert moves == ["bold", "timid"]


@pytest.mark.parametrize("player", ["minimax", "minimax:pruning=false", "bandit", "minimax:eval=dodgem"])
def test_a_match_under_the_clock(player):
    record = gamemaster.match("dodgem", [player, "legal"], startclock=1, playclock=0.3, seed=1)
    assert record.completed and max(row[0] or 0 for row in record.iterations) > 0
    assert {error["kind"] for error in record.errors} <= {"timeout"}


def test_depth_is_difficulty(tmp_path):
    players = ["minimax:depth=5", "minimax:depth=2", "minimax:depth=1"]
    report = gamemaster.tournament(["connect4"], ["random", *players], 10, tmp_path, seed=1, gauntlet=True)
    goals = {row.player: row.mean_goal for row in report.standings}
    assert goals[players[0]] >= goals[players[1]] > goals[players[2]]


def test_minimax_keeps_to_a_budget_of_nodes():
    record = gamemaster.match("connect4", ["minimax:iterations=500", "random"], seed=1)
    assert 500 <= record.iterations[0][0] < 520


@pytest.mark.parametrize("example", ["first_player.py:Sampler", "own_selection.py:Uct", "own_selection.py:Tuned"])
def test_the_examples_beat_random(example, tmp_path):
    players = [f"example={ROOT / 'examples' / example}", "random"]
    best = gamemaster.tournament(["connect4"], players, 4, tmp_path, seed=1, playclock=60).standings[0]
    assert (best.player, best.errors) == ("example", 0) and best.wins >= 7
