"""Games in which random playouts say little: those that are too slow for any, and those that they never win."""

import pytest

import gamemaster
import ggp
from ggp.core.game import engine_of
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.spec import parse_player
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.limit import UNLIMITED
from ggp.search.hindsight import Hindsight
from ggp.search.short_playouts import most_promising
from tests.support.arcade import level
from tests.support.searches import CountingClock

# Of eight things one is worth having, but the game goes on for thousands of steps, each with a choice.
LONG = (
    " ".join(f"(thing {n})" for n in range(8))
    + " ".join(f"(succ {n} {n + 1})" for n in range(4000))
    + """(role p) (role q) (init (step 0)) (legal q wait) (legal q nod) (goal q 0)
    (<= (legal p (take ?n)) (thing ?n)) (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
    (<= (next rich) (or (true rich) (and (true (step 0)) (does p (take 5))))) (<= terminal (true (step 4000)))
    (<= (goal p 90) (true rich)) (<= (goal p 10) (not (true rich)))"""
)


@pytest.mark.parametrize("hidden", ["", "(<= (sees p (at ?n)) (true (step ?n)))"], ids=["open", "hidden"])
@pytest.mark.parametrize("player", ["mcts", "auto:learn=false"])
def test_a_search_that_finishes_no_playout_still_beats_a_random_move(player, hidden):
    game = ggp.loads(LONG + hidden, "prover")
    for seed in range(3):
        driver = PlayerDriver(parse_player(player).source.create(), BackgroundBuild.finished(game), "p", seed)
        answer = driver.choose(CountingClock(1000, looks=1000), lambda _: None)
        assert (answer.move, answer.iterations, answer.fault) == ("(take 5)", 0, None)


def test_a_glance_leaves_a_quick_game_to_the_search(engine):
    game = ggp.load("tic_tac_toe", engine)
    moves = game.legal(game.initial, "xplayer")
    engine = engine_of(game)
    assert most_promising(engine, 0, moves, [engine.initial], 1, UNLIMITED) == list(moves)


def outlook_of(name, rows):
    game = level(name, rows, "circuit", steps=30)
    engine = engine_of(game)
    outlook = Hindsight(engine, 0, 100, seed=1).outlook(engine.initial, UNLIMITED)
    return (dict(zip(game.legal(game.initial, "player"), column, strict=True)) for column in outlook)


def test_hindsight_finds_the_quickest_way_to_a_distant_win():
    wins, _, merits = outlook_of("zelda", "K.......A....D#M")
    assert set(wins.values()) == {1} and max(merits, key=merits.get) == "left"


def test_safety_has_no_hindsight():
    """The truck moves on at six spins of eight. A frog that hops in front of it lives only if it stalls."""
    wins, safety, _ = outlook_of("frogs", ".H.. >... .A..")
    assert (safety["up"], wins["up"], safety["wait"], wins["wait"]) == (0.25, 0.25, 1, 1)


@pytest.mark.parametrize("name", ["frogs_3", "zelda_2"])
def test_auto_wins_levels_that_random_playouts_do_not(name):
    assert gamemaster.match(name, ["auto:iterations=200,memory=8"], seed=1).goals[0] == 100
