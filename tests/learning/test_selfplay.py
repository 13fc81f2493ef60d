"""Learning on a small budget, as a player does it before a match."""

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.hosting.spec import parse_player
from ggp.learning import openings
from ggp.runtime.limit import Limit
from ggp.strategy.choosing import choose_strategy
from ggp.strategy.strategy import Evaluation
from tests.support.guidance import after_choosing, best_goals, chooser_in
from tests.support.rules import DAWDLE, DEAD_END, GAMBLE, SIMULTANEOUS, THREE_ROLES, combination, quietly
from tests.support.searches import root_of

CODE = [f"(press {place % 4})" for place in range(16)]


def trained(game, iterations):
    """The network after a budget. There are no tactics, so it has to learn wins and losses too."""
    options = parse_player(f"auto:method=learnt,decisive=0,iterations={iterations}").source.options
    return choose_strategy(options, root_of(game), Limit(iterations=iterations)).findings.evaluators[Evaluation.NETWORK]


def first_thoughts(network, state):
    """The values of a state, and the move with the highest prior."""
    engine = network.engine
    packed = engine.pack([state])
    legal = network.stepper.legal_moves(packed)
    values, priors = network.judge(packed, legal)
    _, places = legal.of_role(chooser_in(engine, state))
    return values[0], engine.move_text(legal.moves[places[priors[places].argmax()]])


def moves_without_any_search(network):
    engine = network.engine
    state = engine.initial
    moves = []
    while not engine.is_terminal(state):
        moves.append(first_thoughts(network, state)[1])
        state = engine.advance(state, moves[-1:])
    return moves


def test_it_learns_tic_tac_toe():
    game = ggp.load("tic_tac_toe")
    engine = engine_of(game)
    network = trained(game, 1500)
    errors = []
    are_right = []
    odds_by_luck = []
    for state in set(engine.unpack(profile_of(engine, 7).middles)):
        values, move = first_thoughts(network, state)
        goals = best_goals(engine, state)
        moves = engine.legal(state)[chooser_in(engine, state)]
        good = [own for own in moves if best_goals(engine, after_choosing(engine, state, own)[1]) == goals]
        errors.append(abs(values[0] - goals[0]))
        if len(good) < len(moves):
            are_right.append(move in good)
            odds_by_luck.append(len(good) / len(moves))
    assert np.mean(odds_by_luck) < 0.5 and np.mean(are_right) > 0.85 and np.mean(errors) < 18


def test_it_learns_a_game_in_which_random_play_hardly_ever_scores():
    """One random game in 16,384 opens the lock."""
    assert moves_without_any_search(trained(ggp.loads(combination(7)), 1000)) == CODE[:7]


def test_it_learns_from_the_goals_on_the_way_where_random_play_never_scores(monkeypatch):
    """Until the end, the goal tells how many keys were right. One random game in four thousand million has them all."""
    monkeypatch.setattr(openings, "_MOST_GATES_TO_FIND_LINES", 1e6)
    counts = " ".join(f"(worth {count} {6 * count})" for count in range(17))
    rules = f"""{combination(16)} (init (right 0)) {counts} (<= fits (true (at ?n)) (code ?n ?k) (does p (press ?k)))
    (<= (next (right ?m)) fits (true (right ?n)) (succ ?n ?m)) (<= (next (right ?n)) (not fits) (true (right ?n)))
    (<= (goal p ?goal) (not terminal) (true (right ?n)) (worth ?n ?goal))"""
    # The last few keys are left to the search, since the goals on the way say nothing of them.
    assert moves_without_any_search(trained(ggp.loads(rules), 1000))[:8] == CODE[:8]


@pytest.mark.parametrize("method", ["learnt", "blend"])
@pytest.mark.parametrize(
    ("rules", "move"),
    [(GAMBLE, "bold"), (SIMULTANEOUS, "best"), (THREE_ROLES, "(take 1)"), (DEAD_END, "trap"), (DAWDLE, "home")],
    ids=["chance", "at once", "three roles", "dead end", "may never end"],
)
def test_it_learns_and_plays_games_of_every_kind(rules, move, method):
    game = quietly(rules, "circuit")
    rivals = ["random"] * (len(engine_of(game).traits.seats) - 1)
    record = gamemaster.match(game, [f"learner:method={method},iterations=100,memory=16", *rivals], seed=1)
    assert record.moves[0][0] == move and not record.errors
