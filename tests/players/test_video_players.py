"""The built-in players in video games."""

import pytest

import ggp
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.spec import parse_player
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock
from tests.support.corridor import RULES, corridor

PLANNERS = ["enhic:iterations=600", "genetic:iterations=3000", "mcts:horizon=10,iterations=3000"]
OF_THE_PAPER = [*PLANNERS, "ehc:iterations=600", "lookahead"]


def started(game, player, seed=1):
    driver = PlayerDriver(parse_player(player).source.create(), BackgroundBuild(game), game.roles[0], seed)
    assert driver.start(Clock()).fault is None
    return driver


def answer(driver):
    given = driver.choose(Clock(), lambda _: None)
    assert given.fault is None
    return given


def first_moves(game, player):
    return {answer(started(game, player, seed)).move for seed in range(12)}


def play(game, player, most_ticks=40):
    driver = started(game, player)
    while not game.is_terminal(driver.view.state) and len(driver.view.moves) < most_ticks:
        driver.follow([[answer(driver).move, "(roll 7)"][: len(game.roles)]])
    return game.observe(driver.view.state)


@pytest.mark.parametrize("player", OF_THE_PAPER)
def test_it_walks_to_the_door_and_not_into_the_pit(player):
    assert play(corridor("pA..DwG"), player).won


@pytest.mark.parametrize("player", [*PLANNERS, "ehc:iterations=600"])
def test_a_planner_finds_the_way_round_a_wall_where_one_step_of_look_ahead_stays(player):
    game = corridor("AwD ...")
    assert play(game, player).won and not play(game, "lookahead").won


@pytest.mark.parametrize("player", [*PLANNERS[1:], "lookahead"])
def test_a_baseline_tries_only_the_avatars_own_moves(player):
    assert "nil" not in first_moves(corridor("wpw pAp wpw wDw"), player)


def test_enhic_stays_idle_where_its_random_move_would_lose_or_is_turned_off():
    assert first_moves(corridor("wpw pAp wpw wDw"), "enhic:iterations=200") == {"nil"}
    assert first_moves(corridor("AwD"), "enhic:iterations=200,random=false") == {"nil"}
    assert len(first_moves(corridor("AwD"), "enhic:iterations=200")) > 2


def test_only_with_preservation_does_enhic_see_an_arrow_beyond_its_search():
    game = corridor("D.A...< ww.wwww")
    assert first_moves(game, "enhic:iterations=30") == {"down"}
    assert first_moves(game, "enhic:iterations=5,preservation=false") == {"left"}


def test_fast_enhic_stops_at_the_first_better_state():
    game = corridor("gA.......D")
    fast, full = (answer(started(game, f"enhic:iterations=600,fast={x}")).iterations for x in ("true", "false"))
    # The random move, the root's preservation, the four moves, and the preservation of the three places they lead to.
    assert fast == 1 + 5 + 4 + 3 * 5 and full > 594


@pytest.mark.parametrize("player", ["enhic:", "enhic:preservation=false,", "ehc:", "genetic:", "mcts:horizon=10,"])
def test_a_budget_is_in_ticks_and_is_nearly_all_used(player):
    game = corridor("DwA.....wG.H. ww......w....")
    assert 485 < answer(started(game, f"{player}iterations=500")).iterations <= 500


def test_the_genetic_player_stops_after_a_hundred_generations():
    assert answer(started(corridor("AwD"), "genetic:iterations=99999")).iterations == 100 * 4 * (1 + 2 * 7)


def test_short_playouts_see_no_further_than_the_horizon():
    game = corridor("w..A..D")
    assert first_moves(game, "mcts:horizon=3,iterations=900") == {"right"}
    assert len(first_moves(game, "mcts:horizon=2,iterations=900")) > 2


def test_short_playouts_play_on_when_their_memory_is_full():
    given = answer(started(corridor("A.gwDwG ...wwww"), "mcts:horizon=40,iterations=600000,memory=1"))
    assert given.iterations > 599_900 and given.move != "nil"


def test_look_ahead_heads_for_a_character_only_where_there_is_no_portal():
    assert first_moves(corridor("D..A..wGw"), "lookahead") == {"left"}
    assert first_moves(corridor("D..A..wGw", RULES.replace("door   > Door", "door > Immovable")), "lookahead") == {
        "right"
    }


@pytest.mark.parametrize("rows", ["A.D", "A.DwG"], ids=["without chance", "with chance"])
@pytest.mark.parametrize(
    "player",
    ["legal", "random", "minimax:depth=1", *(f"{name}:iterations=20" for name in ("mcts", "bandit", "learner"))],
)
def test_the_general_players_play_too(player, rows):
    assert play(corridor(rows), player, most_ticks=2).tick == 2


def test_auto_plans_by_novelty_unless_it_is_asked_for_a_tree():
    game = corridor("A.D")
    by_default = answer(started(game, "auto:iterations=50,learn=false"))
    assert by_default.strategy == "planning by novelty, because the game is a video game"
    assert answer(started(game, "auto:iterations=50,puzzles=false")).strategy.startswith("tree search, because")


def test_a_horizon_is_refused_in_any_other_game():
    game = ggp.load("tic_tac_toe", "prover")
    with pytest.raises(ggp.UsageError, match="horizon needs a video game, and tic_tac_toe is none"):
        parse_player("mcts:horizon=5").source.create().start(game, game.roles[0], 1)
