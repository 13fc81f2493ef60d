"""The search must get exact answers right with any network, so these have random weights."""

import functools
import random

import pytest

import ggp
from ggp.core.game import engine_of, facts_of
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import Limit
from ggp.search.bestfirst.search import BestFirstSearch
from tests.support.learning import untrained
from tests.support.rules import DEAD_END, ENDLESS, GAMBLE, SIMULTANEOUS, THREE_ROLES, after, quietly
from tests.support.small_games import KINDS, mean_values, small_game


def new_search(game, state=None, threads=1, megabytes=64):
    facts = facts_of(state or game.initial)
    prove_endings(engine_of(game))
    return BestFirstSearch(
        NetworkEvaluator(engine_of(game), untrained(game)[1]), facts, threads=threads, megabytes=megabytes, seed=1
    )


def best(search, role):
    return search.result(role, random.Random(1))


@functools.cache
def minimax(game, state):
    """The first role's goal in tic-tac-toe."""
    if game.is_terminal(state):
        return game.goals(state)[0]
    ours, theirs = (game.legal(state, role) for role in game.roles)
    return max(min(minimax(game, game.next(state, [one, other])) for other in theirs) for one in ours)


@pytest.mark.parametrize(("threads", "megabytes"), [(1, 64), (3, 64), (1, 1)])
def test_it_plays_tic_tac_toe_perfectly_from_move_to_move(threads, megabytes):
    game = ggp.load("tic_tac_toe")
    rng = random.Random(threads + megabytes)
    for opening in rng.sample(game.legal(game.initial, "xplayer"), 4):
        state = after(game, opening)
        search = new_search(game, state, threads, megabytes)
        mover = 1
        while not game.is_terminal(state):
            search.run()
            move = best(search, mover)
            role = game.roles[mover]
            assert minimax(game, game.next(state, move.move)) == minimax(game, state)
            assert move.value == pytest.approx(abs(100 * mover - minimax(game, state)), abs=0.1)
            made = rng.choice(game.legal(state, role))
            state = game.next(state, made)
            search.advance([["noop", made] if mover else [made, "noop"]], facts_of(state))
            mover = 1 - mover


def test_a_full_tree_is_pruned_and_the_search_goes_on():
    game = ggp.load("connect_four")
    search = new_search(game, megabytes=1)
    assert (
        search.run(Limit(iterations=50_000)) == 50_000
    )  # That is seven times as many nodes, and a megabyte holds 20,000.
    assert best(search, 0).move in game.legal(game.initial, game.roles[0])


def test_it_takes_the_quickest_win():
    game = ggp.load("tic_tac_toe")
    search = new_search(game, after(game, "(mark 2 2)", "(mark 1 2)", "(mark 1 1)", "(mark 2 3)"))
    search.run()
    assert best(search, 0)[:2] == ("(mark 3 3)", 100)


def test_chance_is_a_mean_and_no_opponent():
    search = new_search(ggp.loads(GAMBLE.replace("(legal gambler timid)", "")))
    search.run()
    goals = [search.result(0, random.Random(seed)).value for seed in range(400)]
    assert sum(goals) / 400 == pytest.approx(75, abs=6)


def test_roles_that_move_at_once_mostly_make_their_dominant_moves():
    search = new_search(ggp.loads(SIMULTANEOUS))
    search.run()
    for role in (0, 1):
        assert [search.result(role, random.Random(seed)).move for seed in range(100)].count("best") > 80


def test_each_of_three_roles_plays_for_itself():
    game = ggp.loads(THREE_ROLES)
    search = new_search(game, after(game, "(take 2)", "(take 1)"))
    search.run()
    assert best(search, 2)[:2] == ("(take 2)", 100)


def test_a_dead_end_is_scored_and_an_endless_game_ends_with_its_budget():
    search = new_search(ggp.loads(DEAD_END))
    search.run()
    assert best(search, 0)[:2] == ("trap", 30)
    assert new_search(ggp.loads(ENDLESS)).run(Limit(iterations=300)) == 300


@pytest.mark.parametrize("kind", ["general sum", "three roles"])
def test_a_solved_game_has_the_values_of_random_ties(kind):
    for seed in range(6):
        game = small_game(random.Random(f"{kind} {seed}"), **KINDS[kind])
        search = new_search(ggp.loads(game.rules))
        search.run()
        assert best(search, 0).value == pytest.approx(mean_values(game)("s0_0")[0], abs=0.2)


def two_ways(at_once, later):
    """The first role can end the game at once, or a step later, with these goals for it and the other."""
    rules = """(role a) (role b) (init start) (legal b wait) (<= (legal a now) (true start)) (legal a on)
    (<= (next early) (does a now)) (<= (next middle) (true start) (does a on)) (<= (next late) (true middle))
    (<= terminal (or (true early) (true late)))"""
    for fact, goals in (("early", at_once), ("late", later)):
        rules += " ".join(f"(<= (goal {role} {goal}) (true {fact}))" for role, goal in zip("ab", goals, strict=True))
    return new_search(quietly(rules, "circuit"))


def test_a_win_settles_a_state_only_if_every_win_leaves_the_other_the_same():
    assert two_ways((100, 0), (90, 10)).run() == 1
    assert two_ways((100, 0), (100, 80)).run() == 2


@pytest.mark.parametrize(("at_once", "later"), [(100, 200), (-50, -10), (4999, 5000), (-999_999_999, 999_999_999)])
def test_goals_outside_0_to_100_keep_their_order(at_once, later):
    search = two_ways((at_once, 0), (later, 0))
    search.run()
    assert best(search, 0)[:2] == ("on", pytest.approx(later))
