"""The bundled games in VGDL."""

import pytest

import ggp
from ggp.library import bundled_games, bundled_video_games, bundled_video_levels

MOVES = {move[0]: move for move in ("up", "down", "left", "right", "nil")}
SOLUTIONS = {
    "crates_lvl0": "urrr lldrr",
    "crates_lvl1": "ur luurrd d ld rrr dr uu lu rr llll ul dd ld rrrr dr uu lu rr",
    "crates_lvl2": "uuuurr ddld ldrrrr drruuulurrr lllddd rddluuu lurrrr llldddlllll uuuurddd ldrrrr druuu lurrrr",
}


def play(game, letters):
    state = game.initial
    for letter in letters.replace(" ", ""):
        state = game.next(state, [MOVES[letter], "(roll 1)"][: len(game.roles)])
    return state


def test_video_games_are_listed_apart_from_those_in_gdl():
    assert list(bundled_video_games()) == ["beekeeper", "crates", "lighthouse"]
    assert list(bundled_video_levels("crates")) == list(SOLUTIONS)
    assert bundled_games().keys().isdisjoint(bundled_video_games())


def test_a_games_name_means_its_first_level():
    assert ggp.load("Crates").initial == ggp.load("crates_lvl0").initial != ggp.load("crates_lvl1").initial


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(ggp.UsageError, match="did you mean lighthouse"):
        ggp.load("lighthose")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", bundled_video_levels())
def test_a_level_loads_without_a_warning_and_is_soon_lost_by_standing_still(level):
    game = ggp.load(level)
    state = game.initial
    while not game.is_terminal(state):
        state = game.next(state, ["nil", "(roll 1)"][: len(game.roles)])
    assert not game.observe(state).won
    assert game.observe(state).tick <= 301


@pytest.mark.parametrize("level", SOLUTIONS)
def test_crates_is_a_puzzle_that_can_be_solved(level):
    game = ggp.load(level)
    assert game.roles == ("player",)
    assert game.observe(play(game, SOLUTIONS[level])).won


def test_a_drum_of_oil_feeds_the_lamp():
    game = ggp.load("lighthouse")
    idle, busy = (game.observe(play(game, moves)) for moves in ("n" * 16, "rrrrrrr llllllull"))
    oil = [next(sprite.health for sprite in seen.sprites if sprite.type == "lamp") for seen in (idle, busy)]
    assert (oil[1] - oil[0], busy.score) == (10, 1)
