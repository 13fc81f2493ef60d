import pytest

import gamemaster
import ggp
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.spec import parse_player
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock
from tests.support.arcade import level

PLAYERS = ["enhic:iterations=40", "ehc:iterations=40", "genetic:iterations=16,population=8", "lookahead"]


def graph(edges, goals, endings):
    """A puzzle whose moves are `(go PLACE)`. Each edge is two letters, and play starts at s."""
    facts = [f"(edge {start} {end})" for start, end in edges.split()] + [f"(ending {place})" for place in endings]
    facts += [f"(worth {place} {goals.get(place, 0)})" for place in sorted(set(edges) - {" "})]
    return f"""(role p) (init (at s)) {" ".join(facts)}
    (<= (legal p (go ?to)) (true (at ?from)) (edge ?from ?to)) (<= (next (at ?to)) (does p (go ?to)))
    (<= (goal p ?goal) (true (at ?place)) (worth ?place ?goal)) (<= terminal (true (at ?place)) (ending ?place))"""


def answer(game, player, seed=1):
    """The first, on the engine that the game has."""
    host = PlayerDriver(parse_player(player).source.create(), BackgroundBuild.finished(game), game.roles[0], seed)
    faults = [host.start(Clock()).fault, (result := host.choose(Clock(), lambda _: None)).fault, host.stop()]
    assert faults == [None] * 3
    return result


def first_moves(game, player):
    return {answer(game, player, seed).move for seed in range(16)}


# Going to a gains a little at once. Going to b gains nothing for a step, and then more.
FORK = graph("sa sb aa bc cc", {"a": 10, "c": 30}, "z")
PLAIN = "enhic:iterations=100,preservation=false"


def test_enhic_searches_on_where_fast_enhic_and_lookahead_take_the_first_gain(engine):
    game = ggp.loads(FORK, engine)
    assert answer(game, PLAIN).move == answer(game, "genetic:iterations=128").move == "(go b)"
    assert answer(game, f"{PLAIN},fast=true").move == answer(game, "lookahead").move == "(go a)"


def test_a_state_is_visited_once_and_a_budget_is_kept(engine):
    assert answer(ggp.loads(FORK, engine), PLAIN).iterations == 5
    assert answer(ggp.load("tic_tac_toe", engine), "enhic:iterations=33").iterations == 33


def test_a_search_ends_when_its_memory_is_full():
    assert 1000 < answer(ggp.load("breakthrough"), "ehc:iterations=1e9,memory=1,k_score=0").iterations < 20_000


def test_preservation_sees_a_trap_beyond_the_search(engine):
    game = ggp.loads(graph("sa sb ac cd dz bb", {"a": 30, "b": 10}, "z"), engine)
    assert answer(game, "enhic:iterations=2").move == "(go b)"
    assert answer(game, "enhic:iterations=2,preservation=false").move == "(go a)"
    assert answer(game, "enhic:iterations=2,horizon=2,beta=0").move == "(go a)"


def test_on_a_plateau_it_moves_at_random_but_not_to_its_death():
    plateau = graph("sa sb ss sz aa bb", {}, "z")
    with_idle_move = ggp.loads(plateau + "(arcade_idle (go s))", "prover")
    assert first_moves(with_idle_move, PLAIN) == {"(go a)", "(go b)", "(go s)"}
    assert first_moves(with_idle_move, f"{PLAIN},random=false") == {"(go s)"}
    assert first_moves(ggp.loads(graph("sa sb sz aa bb", {}, "z"), "prover"), PLAIN) == {"(go a)", "(go b)"}


def test_the_first_move_of_the_way_is_played_even_if_it_is_the_idle_one():
    game = ggp.loads(graph("sa sb ac ad bb", {"d": 100}, "cd") + "(arcade_idle (go a))", "prover")
    assert first_moves(game, PLAIN) == {"(go a)"}


def test_path_distance_leads_round_a_wall():
    game = level("frogs", "H.. ##. A..", steps=9)
    goals = [gamemaster.match(game, [f"lookahead:distance={x}"], seed=1).goals[0] for x in ("euclidean", "path")]
    assert goals == [0, 100]


def test_classic_climbing_crosses_a_plateau_and_follows_its_way_without_searching_again():
    record = gamemaster.match("sokoban", ["ehc:iterations=100000"], seed=1)
    assert record.goals[0] == 100 and sum(row[0] > 0 for row in record.iterations) == 2  # One search for each box.


def test_classic_climbing_commits_to_the_nearest_gain_and_settles_for_the_best_ending():
    game = ggp.loads(graph("sa sb ax ay bc cw", {"a": 10, "x": 20, "y": 40, "w": 100}, "xyw"), "prover")
    assert gamemaster.match(game, ["ehc:iterations=100"], seed=1).goals == [40]
    assert gamemaster.match(game, [PLAIN], seed=1).goals == [100]


def test_classic_climbing_searches_again_after_a_move_of_chance():
    record = gamemaster.match(level("zelda", "A..K ###. M#D."), ["ehc:iterations=500"], seed=1)
    assert record.goals[0] == 100 and all(row[0] > 0 for row in record.iterations)


@pytest.mark.parametrize("name", ["tic_tac_toe", "goofspiel", "buttons", "kuhn_poker"])
@pytest.mark.parametrize("player", PLAYERS)
def test_they_play_any_game_and_a_seed_repeats_it(player, name):
    seats = [player for role in ggp.load(name, "prover").roles if role != "random"]
    first, second = (gamemaster.match(name, seats, seed=3) for _ in range(2))
    assert first.completed and first.errors == [] and first.moves == second.moves


def test_enhic_plays_under_a_clock():
    record = gamemaster.match(level("sokoban", "AB.O"), ["enhic"], playclock=1, seed=1)
    assert record.goals[0] == 100 and {error["kind"] for error in record.errors} <= {"timeout"}


@pytest.mark.parametrize(
    ("player", "cause"), [("enhic:distance=far", "one of euclidean, path"), ("genetic:population=1", "from 2 to")]
)
def test_a_bad_option_is_named(player, cause):
    with pytest.raises(ggp.GGPError, match=cause):
        gamemaster.match("maze", [player])


def test_enhic_with_several_draws_takes_no_risk_that_one_draw_hides():
    """A hop is the quickest way home, and fatal unless the truck stalls, which it does at one spin in four."""
    game = level("frogs", ".H.. >... .A..", "circuit")

    def hops(player):
        return sum(gamemaster.match(game, [player], seed=seed).moves[0][0] == "up" for seed in range(12))

    assert hops("enhic:iterations=30") > 0 and hops("enhic:iterations=30,draws=32") == 0
