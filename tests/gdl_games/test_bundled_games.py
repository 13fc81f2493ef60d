import random

import pytest

import gamemaster
import ggp
from ggp.authoring.check import check
from ggp.core.game import engine_of
from ggp.library import bundled_games, find_source
from ggp.reasoner.measuring import perft
from tests.support.rules import after


@pytest.mark.parametrize("name", bundled_games())
def test_it_passes_the_strict_check(name):
    verdict = check(find_source(name), strict=True, seconds=0.3)
    assert verdict.problems == [] and verdict.game.engine == "circuit"


def test_tic_tac_toe_has_the_known_paths(engine):
    counts = perft(engine_of(ggp.load("tic_tac_toe", engine)), 9)
    assert counts == [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]


def test_connect_four_has_the_known_paths():
    assert perft(engine_of(ggp.load("connect_four")), 8) == [7, 49, 343, 2401, 16807, 117649, 823536, 5673234]


@pytest.mark.parametrize("columns", ["1122334", "1212121", "12233434474", "76655454414"])
def test_connect_four_knows_each_kind_of_line(columns, engine):
    game = ggp.load("connect_four", engine)
    end = after(game, *(f"(drop {column})" for column in columns))
    assert game.is_terminal(end) and game.goals(end) == (100, 0)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("breakthrough", [22, 484, 11132, 256036]),
        ("reversi", [4, 12, 56, 244, 1396, 8200, 55092]),
        ("peg", [4, 12, 60, 400, 2960, 24600]),
        ("goofspiel", [36, 36 * 25, 36 * 25 * 16]),
        ("tic_tac_trio", [25, 25 * 24, 25 * 24 * 23]),
    ],
)
def test_other_games_have_the_known_paths(name, counts):
    assert perft(engine_of(ggp.load(name)), len(counts)) == counts


def test_reversi_is_won_by_the_count_of_discs():
    game = ggp.load("reversi")
    rng = random.Random(1)
    winners = set()
    for _ in range(60):
        state = game.initial
        while not game.is_terminal(state):
            state = game.next(state, [rng.choice(game.legal(state, role)) for role in game.roles])
        lead = sum({"black": 1, "white": -1}[fact.args[2]] for fact in game.facts(state) if fact.name == "cell")
        goals = (100, 0) if lead > 0 else (0, 100) if lead < 0 else (50, 50)
        winners.add(goals)
        assert game.goals(state) == goals
    assert len(winners) == 3


def test_goofspiel_adds_up_the_prizes():
    game = ggp.load("goofspiel")
    end = after(game, *([f"(bid {left})", f"(bid {right})"] for left, right in zip("164532", "654321", strict=True)))
    assert game.facts(end) == ("(points left 11)", "(points right 6)", "(prize 0)") and game.goals(end) == (100, 0)


def test_white_can_force_mate_in_minichess():
    record = gamemaster.match("minichess", ["minimax:depth=9", "minimax:depth=9"])
    assert record.values[0][0] == 100 and record.goals == [100, 0]


def test_the_snake_can_eat_every_apple_and_can_bite_itself():
    game = ggp.load("snake")
    ways = {"u": "up", "d": "down", "l": "left", "r": "right"}

    def end_of(route):
        state = after(game, *(f"(go {ways[letter]})" for letter in route))
        return game.is_terminal(state), game.goals(state)

    assert end_of("rrrruuululdldldluurulurrrrr") == (True, (100,))
    assert [end_of("l"), end_of("d"), end_of("rr")] == [(True, (0,)), (True, (0,)), (False, (10,))]
