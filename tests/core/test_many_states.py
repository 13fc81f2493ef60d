"""The calls for many states give what those for one state give."""

import random

import pytest

import ggp


def steps_of_random_games(game, count):
    rng = random.Random(1)
    state = game.initial
    for _ in range(count):
        moves = [rng.choice(game.legal(state, role)) for role in game.roles]
        following = game.next(state, moves)
        yield state, moves, following
        state = game.initial if game.is_terminal(following) else following


@pytest.mark.parametrize(
    ("name", "engine", "count"),
    [
        ("connect_four", "circuit", 700),
        ("checkers", "circuit", 150),
        ("kuhn_poker", "prover", 40),
        ("crates", "auto", 60),
    ],
)
def test_they_agree_with_the_calls_for_one_state(name, engine, count):
    game = ggp.load(name, engine)
    states, moves, following = zip(*steps_of_random_games(game, count), strict=True)
    assert game.next_of_each(states, moves) == list(following)
    assert game.legal_in_each(iter(following)) == [
        tuple(() if game.is_terminal(state) else game.legal(state, role) for role in game.roles) for state in following
    ]
    assert game.next_of_each([], []) == game.legal_in_each([]) == []


def test_moves_are_read_and_refused_as_by_next(engine):
    game = ggp.load("tic_tac_toe", engine)
    marked = game.next(game.initial, "(mark 1 1)")
    assert game.next_of_each([game.initial] * 2, ["(mark 1 1)", ["(MARK  1 1)", "noop"]]) == [marked] * 2
    with pytest.raises(ggp.IllegalMoveError, match="mark 1 1"):
        game.next_of_each([game.initial, marked], [["(mark 1 1)", "noop"], ["noop", "(mark 1 1)"]])
    with pytest.raises(ggp.UsageError, match="2 states, but 1 joint move"):
        game.next_of_each([game.initial, marked], ["(mark 1 1)"])
    with pytest.raises(ggp.UsageError, match="not of this game"):
        game.legal_in_each([ggp.load("connect_four").initial])
    for move in ["(mark 2 1)", "(mark 1 2)", "(mark 2 2)", "(mark 1 3)"]:
        marked = game.next(marked, move)
    with pytest.raises(ggp.IllegalMoveError, match="the game is over"):
        game.next_of_each([marked], [["noop", "(mark 3 3)"]])
