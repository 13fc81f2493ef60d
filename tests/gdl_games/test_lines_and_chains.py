"""Hex, Gomoku and Nine Men's Morris, against rules that are written out in Python."""

import itertools
import random

import networkx as nx

import ggp
from tests.support.rules import with_state


def stones_along_a_game(game, seed):
    """After each random move: each role's cells, and the state."""
    rng = random.Random(seed)
    state = game.initial
    while not game.is_terminal(state):
        state = game.next(state, [rng.choice(game.legal(state, role)) for role in game.roles])
        cells = [fact.args for fact in game.facts(state) if fact.name == "cell"]
        yield [{(int(x), int(y)) for x, y, owner in cells if owner == role} for role in game.roles], state


def test_hex_ends_just_when_a_chain_joins_a_players_sides():
    def joins(cells, axis):
        steps = ((1, 0), (0, 1), (1, -1))
        graph = nx.Graph(((x, y), (x + u, y + v)) for x, y in cells for u, v in steps if (x + u, y + v) in cells)
        return any({1, 7} <= {cell[axis] for cell in chain} for chain in nx.connected_components(graph))

    game = ggp.load("hex", "prover")
    for seed in range(6):
        for (red, blue), state in stones_along_a_game(game, seed):
            assert game.is_terminal(state) == (joins(red, 1) or joins(blue, 0))
        assert game.goals(state) == (100 * joins(red, 1), 100 * joins(blue, 0))


def test_gomoku_ends_just_when_there_are_five_in_a_line():
    def has_five(cells):
        ways = itertools.product(cells, ((1, 0), (0, 1), (1, 1), (1, -1)))
        return any(all((x + n * u, y + n * v) in cells for n in range(5)) for (x, y), (u, v) in ways)

    game = ggp.load("gomoku", "prover")
    for seed in range(3):
        for stones, state in stones_along_a_game(game, seed):
            assert game.is_terminal(state) == any(map(has_five, stones))
        assert game.goals(state) == tuple(100 * has_five(own) for own in stones)


def morris(white, black):
    """White is to move, and all men have been placed."""
    men = {"white": white.split(), "black": black.split()}
    facts = [f"(man {point} {role})" for role, own in men.items() for point in own]
    facts += [fact for role, own in men.items() for fact in (f"(men {role} {len(own)})", f"(in_hand {role} 0)")]
    game = with_state("nine_mens_morris", [*facts, "(control white)", "(step 30)"], "prover")
    return game, game.initial


def test_a_mill_takes_a_loose_man_or_any_if_there_is_none():
    for black, takeable in [("a1 d1 g1 b2", ["b2"]), ("a1 d1 g1", ["a1", "d1", "g1"])]:
        game, state = morris("a7 d7 g4 c3", black)
        assert [move.args[1] for move in game.legal(state, "white") if move.args[0] == "g4"] == ["f4", "g7"]
        state = game.next(state, ["(move g4 g7)", "noop"])
        assert [move.args[0] for move in game.legal(state, "white")] == takeable
    state = game.next(state, ["(take a1)", "noop"])
    assert game.is_terminal(state) and game.goals(state) == (100, 0)


def test_three_men_fly_and_a_player_that_is_shut_in_loses():
    game, state = morris("a7 d7 g4", "a1 d1 b2 c3")
    assert len(game.legal(state, "white")) == 3 * (24 - 7)
    game, state = morris("a1 a7 g1 g7", "a4 d1 d7 g4")
    assert game.is_terminal(state) and game.goals(state) == (0, 100)
