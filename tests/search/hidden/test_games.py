import functools
import itertools
from fractions import Fraction

import pytest

import ggp
from ggp.core.game import legal_moves
from tests.support.rules import after


def test_kuhn_poker_is_worth_minus_an_eighteenth_of_a_chip_at_an_equilibrium():
    game = ggp.load("kuhn_poker")
    third = Fraction(1, 3)
    # The chance of a bet or a call, with the jack and the queen. The king always calls, and bets only as second.
    bold = {"opening": (0, 0, 0), "checked": (third, 0, 1), "second_must_answer": (0, third, 1)}
    bold["first_must_answer"] = (0, third, 1)

    def value(state):
        if game.is_terminal(state):
            assert sum(game.goals(state)) == 100
            return Fraction(game.goals(state)[0] - 50, 25)
        role = next(role for role in game.roles if len(game.legal(state, role)) > 1)
        card = game.query(state, f"(true (holds {role} ?c))")[0].args[0].args[1]
        spot = game.facts(state)[-1].args[0]
        chance = bold[spot][["jack", "queen", "king"].index(card)]
        (brave, meek) = game.legal(state, role)
        return chance * value(game.next(state, brave)) + (1 - chance) * value(game.next(state, meek))

    deals = game.legal(game.initial, "random")
    assert sum(value(after(game, deal)) for deal in deals) / len(deals) == Fraction(-1, 18)


@pytest.mark.parametrize(("decision", "wins"), [("keep", 1), ("switch", 2)])
def test_monty_hall(decision, wins):
    game = ggp.load("monty_hall")
    won = 0
    for car in "123":
        state = after(game, ["(pick 2)", f"(park {car})"])
        (goal,) = {game.goals(game.next(game.next(state, x), decision))[0] for x in game.legal(state, "random")}
        won += goal // 100
    assert won == wins


def test_krieg_tic_tac_toe_has_the_boards_of_tic_tac_toe():
    game = ggp.load("krieg_tic_tac_toe")
    boards = set()
    frontier = [game.initial]
    while frontier:
        state = frontier.pop()
        board = tuple(fact for fact in game.facts(state) if fact.name == "cell")
        if board not in boards:
            boards.add(board)
            joint_moves = () if game.is_terminal(state) else itertools.product(*legal_moves(game, state))
            frontier += map(functools.partial(game.next, state), joint_moves)
    assert len(boards) == 5478


def test_a_failed_try_is_told_and_keeps_the_turn():
    game = ggp.load("krieg_tic_tac_toe")
    state = after(game, "(mark 2 2)")
    seen = [game.sees(state, "(mark 2 2)", role) for role in game.roles]
    assert seen == [("(control oplayer)",), ("(control oplayer)", "(theirs 2 2)")]
    assert len(game.legal(game.next(state, "(mark 2 2)"), "oplayer")) == 8


def test_pig_banks_loses_and_wins():
    game = ggp.load("pig")
    red = [["roll", "wait", "(show 6)"], ["roll", "wait", "(show 5)"], ["hold", "wait", "(show 1)"]]
    blue = [["wait", "roll", "(show 4)"], ["wait", "roll", "(show 1)"]]
    facts = game.facts(after(game, *red, *blue))
    assert facts == ("(bank blue 0)", "(bank red 11)", "(control red)", "(pot 0)", "(step 5)")
    end = after(game, *red, *blue, *red[:2])
    assert game.is_terminal(end) and game.goals(end) == (100, 0, 0)
