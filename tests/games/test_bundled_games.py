import pytest

import ggp
from ggp.authoring.check import check
from ggp.gdl.library import bundled_games, find_source
from ggp.reasoner.game import engine_of
from ggp.reasoner.perft import perft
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
