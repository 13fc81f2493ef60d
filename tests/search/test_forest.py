"""Short searches in many states at once."""

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.runtime.limit import Limit
from ggp.search.mcts.forest import Forest
from ggp.search.mcts.planting import TreeParts
from ggp.search.mcts.settings import TreeSettings
from ggp.search.options import TreeOptions
from tests.support.guidance import (
    BLEND,
    LEARNT,
    Biased,
    Indifferent,
    after_choosing,
    best_goals,
    chooser_in,
    guided_parts,
    random_network,
)
from tests.support.rules import GAMBLE, ONE_MOVE, SIMULTANEOUS, THREE_ROLES


def forest_of(evaluator, settings=LEARNT, policy=None, memory=32):
    return Forest(evaluator.engine, TreeOptions(threads=1, memory=memory), 1, guided_parts(evaluator, settings, policy))


def texts(engine, moves):
    return list(map(engine.move_text, moves))


def late_states(engine):
    """Of tic-tac-toe, with either role to move, and at most six empty cells."""
    states = engine.unpack(profile_of(engine, 1).middles)
    return [state for state in states if 1 < max(map(len, engine.legal(state))) <= 6][:60]


@pytest.mark.parametrize("settings", [LEARNT, BLEND, TreeSettings(solver=True)], ids=["learnt", "blend", "playouts"])
def test_each_root_gets_its_own_best_move_and_value(settings):
    game = ggp.load("tic_tac_toe")
    engine = engine_of(game)
    parts = guided_parts(random_network(game), settings)
    forest = Forest(engine, TreeOptions(memory=32), 1, parts if settings.puct else parts._replace(evaluator=None))
    for states in late_states(engine), late_states(engine)[::-7]:
        outcome = forest.search(engine.pack(states), 2000)
        for state, moves, values in zip(states, outcome.best, outcome.values, strict=True):
            assert best_goals(engine, engine.advance(state, texts(engine, moves))) == best_goals(engine, state)
            assert values.tolist() == list(best_goals(engine, state))


def test_the_shares_move_from_misleading_priors_to_the_best_move():
    rules = ONE_MOVE.replace("(goal p 100)", "(<= (goal p ?n) (true (made ?n)))")
    engine = engine_of(ggp.loads(rules + "(legal p 10) (legal p 50) (legal p 90)"))
    forest = forest_of(Biased(engine, {"10": 6, "50": 3, "90": 1}.get))
    outcome = forest.search(engine.pack([engine.initial]), 64, noise=0.1)
    shares = dict(zip(texts(engine, outcome.legal.moves), outcome.shares, strict=True))
    assert sum(shares.values()) == pytest.approx(1) and shares["90"] > 0.9
    assert not len(forest.search(engine.pack([engine.initial]), 64).shares)


def test_tactics_leave_the_blunders_out_of_the_roots():
    engine = engine_of(ggp.load("tic_tac_toe"))
    state = engine.initial
    for cell in ("1 1", "2 2", "1 2"):
        state = after_choosing(engine, state, f"(mark {cell})")[1]
    forest = forest_of(Indifferent(engine), policy=engine.without_blunders([0, 1], 2, 1e8))
    assert texts(engine, forest.search(engine.pack([state]), 8, noise=0.1).legal.moves) == ["noop", "(mark 1 3)"]


@pytest.mark.parametrize("noise", [0, 0.4])
@pytest.mark.parametrize(
    ("rules", "move", "value"), [(GAMBLE, "bold", 75), (SIMULTANEOUS, "best", 90), (THREE_ROLES, "(take 1)", 50)]
)
def test_it_copes_with_chance_moves_at_once_and_three_roles(rules, move, value, noise):
    game = ggp.loads(rules)
    engine = engine_of(game)
    outcome = forest_of(random_network(game)).search(engine.pack([engine.initial] * 8), 2000, noise=noise)
    assert texts(engine, outcome.best[:, 0]) == [move] * 8
    assert outcome.values[:, 0] == pytest.approx([value] * 8, abs=0.5)


def test_there_is_a_round_even_without_time():
    engine = engine_of(ggp.load("tic_tac_toe"))
    states = late_states(engine)
    outcome = forest_of(Indifferent(engine)).search(engine.pack(states), np.inf, Limit.of(0))
    for state, moves in zip(states, outcome.best, strict=True):
        role = chooser_in(engine, state)
        assert engine.move_text(moves[role]) in engine.legal(state)[role]


def test_roots_that_do_not_fit_into_the_tree_keep_what_the_evaluator_says():
    engine = engine_of(ggp.loads(ONE_MOVE + " ".join(f"(legal p m{number})" for number in range(200))))
    forest = forest_of(Biased(engine, lambda move: 801 if move == "m7" else 1), memory=1)
    outcome = forest.search(engine.pack([engine.initial] * 256), 4, noise=0.1)
    assert outcome.values[[0, -1], 0].tolist() == [100, 50]
    assert outcome.shares[-200:].max() == pytest.approx(0.801)


def test_it_refuses_more_states_than_a_batch_holds_and_games_that_are_over():
    engine = engine_of(ggp.loads(SIMULTANEOUS))
    with pytest.raises(ValueError, match="a batch holds 2048 playouts, not 2400"):
        forest_of(Indifferent(engine), BLEND).search(engine.pack([engine.initial] * 600), 8)
    over = engine.advance(engine.initial, ["best", "best"])
    with pytest.raises(ValueError, match="play is over"):
        Forest(engine, TreeOptions(memory=1), 1, TreeParts()).search(engine.pack([engine.initial, over]), 8)
