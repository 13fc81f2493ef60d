"""`auto` in video games, on budgets of ticks."""

import random

import pytest

import gamemaster
import ggp
from ggp.runtime.limit import Limit
from ggp.search.novelty.search import NoveltySearch
from ggp.vgdl.game import video_engine_of
from tests.support.scenes import scene

TO_THE_DOOR = "SpriteCounter stype=avatar win=False; SpriteCounter stype=door win=True; Timeout limit=400 win=False"


def sight_at_the_end(game, ticks=2000, seed=1, megabytes=16):
    engine = video_engine_of(game)
    rng = random.Random(seed)
    state = engine.initial
    search = NoveltySearch(engine, state, megabytes, seed)
    while not engine.is_terminal(state):
        search.run(Limit(iterations=ticks))
        moves = [search.result(0, rng).move, *map(rng.choice, engine.legal(state)[1:])]
        assert moves[0] in engine.legal(state)[0]
        state = engine.advance(state, moves)
        search.advance([moves], state)
    return game.observe(ggp.State(state))


def test_it_takes_the_shortest_way_through_a_maze_in_which_nothing_scores():
    maze = "wwwwwww/wA.wd.w/w..ww.w/w.....w/wwwwwww"
    seen = sight_at_the_end(scene("door > Door", "avatar wall > stepBack; door avatar > killSprite", maze, TO_THE_DOOR))
    assert (seen.won, seen.tick) == (True, 9)


@pytest.mark.parametrize("level", ["crates_lvl0", "crates_lvl1", "crates_lvl2"])
def test_it_waits_and_thinks_on_where_one_move_is_too_short_for_a_puzzle(level):
    assert sight_at_the_end(ggp.load(level), ticks=4000).won


def test_points_do_not_lure_it_into_a_dead_end():
    rules = "avatar wall pit > stepBack; door avatar > killSprite; gold avatar > transformTo stype=ice scoreChange=9"
    rules += "; avatar ice > transformTo stype=statue"
    sprites = "door > Door; gold > Immovable; ice > Immovable; pit > Immovable; statue > NullAvatar"
    game = scene(sprites, rules, "wwwwwwwww/wgA....dw/wwwwwwwww", "SpriteCounter stype=door win=True; Timeout limit=20")
    assert sight_at_the_end(game).won


def test_it_waits_for_a_gap_in_the_traffic():
    sprites = "door > Door; car > Missile orientation=RIGHT speed=0.2"
    rules = "avatar wall > stepBack; car EOS > wrapAround; avatar car > killSprite; door avatar > killSprite"
    assert sight_at_the_end(scene(sprites, rules, "wwwwwwww/wwwwwdww/..cccccc/wwwwwAww/wwwwwwww", TO_THE_DOOR)).won


@pytest.mark.parametrize("seed", range(3))
def test_it_does_not_count_on_its_luck(seed):
    """Half of those who step on the trap die there, and a plan that knew its luck would often take that short cut."""
    sprites = "door > Door; trap > Immovable; fire > Flicker limit=0"
    rules = "avatar wall > stepBack; avatar trap > spawn stype=fire prob=0.5; avatar fire > killSprite"
    game = scene(sprites, f"{rules}; door avatar > killSprite", "wwwww/wAtdw/w.w.w/w...w/wwwww", TO_THE_DOOR)
    seen = sight_at_the_end(game, seed=seed)
    assert seen.won and seen.tick >= 6


def test_it_plays_on_with_little_memory_and_without_an_avatar():
    assert sight_at_the_end(ggp.load("crates"), megabytes=1).won
    doomed = scene(
        "moth > Missile orientation=LEFT; avatar > NullAvatar", "avatar moth > killSprite", "Am", "Timeout limit=9"
    )
    assert sight_at_the_end(doomed).tick == 10


def test_auto_wins_a_match_says_how_and_repeats_it_from_a_seed():
    first, again = (gamemaster.match("beekeeper", ["auto:iterations=3000"], seed=2) for _ in range(2))
    assert first.goals[0] == 100 and "novelty" in first.strategies["player"]
    assert first.moves == again.moves
