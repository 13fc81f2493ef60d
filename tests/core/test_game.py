import copy
import pickle
import random

import numpy as np
import pytest

import ggp
from ggp.core.game import states_along
from tests.support.generated import random_game
from tests.support.rules import ONE_MOVE, SIMULTANEOUS, after, quietly


@pytest.fixture
def game(engine):
    return ggp.load("tic_tac_toe", engine)


def test_the_engine_is_the_one_asked_for(game, engine):
    assert game.engine == engine
    assert ggp.load("tic_tac_toe").engine == "circuit"


def test_states_compare_hash_and_pickle_by_their_facts_across_engines():
    prover, circuit = (ggp.load("tic_tac_toe", engine) for engine in ("prover", "circuit"))
    one = after(prover, "(mark 1 1)", "(mark 2 2)", "(mark 3 3)")
    other = pickle.loads(pickle.dumps(after(circuit, "(mark 3 3)", "(mark 2 2)", "(mark 1 1)")))
    assert one == other and hash(one) == hash(other) and one != prover.initial
    assert circuit.legal(one, "oplayer") == prover.legal(other, "oplayer")


def test_a_joint_move_can_be_written_in_several_ways(game):
    forms = [["(mark 1 2)", "noop"], ("( MARK 1  2 )", "(noop)"), "((mark 1 2) noop)", "(mark 1 2) noop", "(mark 1 2)"]
    (state,) = {game.next(game.initial, form) for form in forms}
    assert "(cell 1 2 x)" in game.facts(state)


def test_terms_know_their_parts(game):
    move = game.legal(game.initial, "XPLAYER")[1]
    assert (str(move), move.name, move.args) == ("(mark 1 2)", "mark", ("1", "2"))


@pytest.mark.parametrize(
    ("moves", "cause"),
    [(["(mark 4 4)", "noop"], r"\(mark 4 4\) is not a legal move for xplayer"), (["noop"], "2 moves")],
)
def test_an_illegal_move_is_refused_by_name(game, moves, cause):
    with pytest.raises(ggp.IllegalMoveError, match=cause):
        game.next(game.initial, moves)


def test_a_lone_move_will_not_do_where_two_roles_choose():
    with pytest.raises(ggp.IllegalMoveError, match="move 1"):
        list(states_along(ggp.loads(SIMULTANEOUS, "prover"), "best"))


def test_queries(game):
    won = after(game, "(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)", "(mark 1 3)")
    assert game.query(won, "(line ?who)") == ("(line x)",)
    assert game.query(game.initial, "(line ?who)") == ()
    assert game.query(won, "(true (cell 2 ?y o))") == ("(true (cell 2 1 o))", "(true (cell 2 2 o))")
    with pytest.raises(ggp.UsageError, match="did you mean line"):
        game.query(won, "(lien ?who)")


def test_percepts(engine):
    game = ggp.loads(ONE_MOVE + "(legal p a) (legal p b) (<= (sees p (echo ?m)) (does p ?m))", engine)
    assert game.sees(game.initial, ["b"], "p") == ("(echo b)",)


def test_playouts_start_from_each_state_and_repeat_with_a_seed(game):
    won = after(game, "(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)", "(mark 1 3)")
    goals = game.playouts([game.initial, won, game.initial], 700, seed=1)
    assert goals.shape == (3, 700, 2) and (goals[1] == [100, 0]).all()
    assert set(goals[2, :, 0]) == {0, 50, 100}
    assert (goals == game.playouts([game.initial, won, game.initial], 700, seed=1)).all()
    assert (goals != game.playouts([game.initial, won, game.initial], 700, seed=2)).any()


def test_random_play_gives_the_known_odds(game, engine):
    count = 400_000 if engine == "circuit" else 2000
    goals = game.playouts(game.initial, count, seed=3)[:, 0]
    assert np.mean(goals == 100) == pytest.approx(0.5849, abs=2 / count**0.5)
    assert np.mean(goals == 0) == pytest.approx(0.2881, abs=2 / count**0.5)


@pytest.mark.parametrize("other", ["connect_four", "tic_tac_trio", "peg"])
def test_a_state_of_another_game_is_refused(game, other):
    state = ggp.load(other, "prover").initial
    for ask in (
        game.goals,
        game.is_terminal,
        lambda state: game.legal(state, "xplayer"),
        lambda state: game.next(state, "(mark 1 1)"),
        lambda state: game.query(state, "terminal"),
        lambda state: game.playouts(state, 1),
    ):
        with pytest.raises(ggp.UsageError, match="not of this game"):
            ask(state)


@pytest.mark.parametrize("seed", range(40))
def test_the_prover_takes_any_state_of_its_game_from_elsewhere(seed):
    rng = random.Random(seed)
    text = random_game(rng)
    game = quietly(text)
    twin = quietly(text)
    state = game.initial
    while not game.is_terminal(state):
        state = game.next(state, [rng.choice(game.legal(state, role)) for role in game.roles])
        assert twin.is_terminal(state) == game.is_terminal(state)


def test_a_term_that_nests_for_ever_is_still_of_its_game():
    text = "(role p) (init (n 0)) (legal p go) (goal p 1) (<= (next (n (s ?x))) (true (n ?x))) (<= terminal (true end))"
    game, twin = (ggp.loads(text, "prover") for _ in range(2))
    assert twin.legal(after(game, "go", "go", "go"), "p") == ("go",)


def test_a_game_pickles_and_copies_with_its_name_and_engine(game, engine):
    for twin in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert (twin.name, twin.engine) == ("tic_tac_toe", engine)
        assert twin.next(game.initial, "(mark 1 1)") == game.next(game.initial, "(mark 1 1)")


@pytest.mark.parametrize("initial", ["f", "g"])
def test_a_fact_with_a_thousand_arguments(initial, engine):
    zeros = " ".join(["z"] * 1100)
    names = " ".join(f"?v{number}" for number in range(1100))
    rules = f"""(role p) (goal p 100) (legal p go) (init ({initial} {zeros})) (<= (next (g {names})) (true (f {names})))
    (<= (wide {names}) (true (g {names}))) (<= terminal (wide {names}))"""
    game = ggp.loads(rules, engine)
    assert game.is_terminal(game.initial if initial == "g" else game.next(game.initial, "go"))
