"""The policy of an evaluator that has none."""

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.core.stepper import LegalMoves
from ggp.evaluation.lookahead import Lookahead
from tests.support.guidance import Indifferent, after_choosing, chooser_in, random_network
from tests.support.rules import GAMBLE, SIMULTANEOUS


def test_moves_rank_as_the_states_that_they_lead_to_and_the_best_gives_the_value():
    network = random_network(ggp.load("tic_tac_toe"))
    engine = network.engine
    stepper = engine.stepper()
    states = profile_of(engine, 1).middles[:40]
    states = states[stepper.inspect(states).legal_counts.max(axis=1) > 1]
    legal = stepper.legal_moves(states)
    values, priors = Lookahead(network).judge(states, legal)
    for state, own_values, firsts in zip(engine.unpack(states), values, legal.firsts, strict=True):
        role = chooser_in(engine, state)
        children = engine.pack([after_choosing(engine, state, move)[1] for move in engine.legal(state)[role]])
        theirs = network.values(children, stepper.inspect(children))
        own = priors[firsts[role] :][: len(children)]
        assert own_values[role] == pytest.approx(theirs[:, role].max(), abs=1e-3)
        assert own.sum() == pytest.approx(1) and priors[firsts[1 - role]] == 1
        assert (np.diff(own[theirs[:, role].argsort()]) > -1e-5).all()
        assert own.max() > own.min() or np.ptp(theirs[:, role]) == 0


@pytest.mark.parametrize(("rules", "favourite"), [(SIMULTANEOUS, "best"), (GAMBLE, "timid")])
def test_where_others_choose_too_it_ranks_the_moves_but_keeps_the_value(rules, favourite):
    engine = engine_of(ggp.loads(rules))
    state = engine.pack([engine.initial])
    legal = engine.stepper().legal_moves(state)
    values, priors = Lookahead(Indifferent(engine)).judge(state, legal)
    assert values.tolist() == [[50, 50]]
    assert engine.move_text(legal.moves[priors[: legal.counts[0, 0]].argmax()]) == favourite


@pytest.mark.parametrize("count", [0, 2])
def test_states_whose_moves_were_not_listed_get_values_alone(count):
    engine = engine_of(ggp.loads(SIMULTANEOUS))
    unlisted = LegalMoves(np.zeros((count, 2), np.int32), np.zeros(0, np.int32))
    values, priors = Lookahead(Indifferent(engine)).judge(engine.pack([engine.initial])[[0] * count], unlisted)
    assert values.tolist() == [[50, 50]] * count and not len(priors)
