"""What trial matches speak for, and when there have been enough."""

import numpy as np
import pytest

from ggp.evaluation.models.methods import BLEND, LEARNT, METHODS, PLAYOUTS, REPLIES, Trial
from ggp.strategy.thresholds import THRESHOLDS
from ggp.strategy.trials import replies_pay
from ggp.strategy.verdicts import favourite, is_settled, lead, winner


def final(points, pairs):
    return Trial(LEARNT, PLAYOUTS, points, pairs)


def test_the_rival_keeps_a_tie():
    assert [winner(final(points, 10)) for points in (4.5, 5, 5.5)] == [PLAYOUTS, PLAYOUTS, LEARNT]
    assert winner(final(0, 0)) == PLAYOUTS


def test_more_pairs_bring_the_belief_nearer_to_their_result():
    few, many = lead(final(3, 4)), lead(final(300, 400))
    assert 0 < few.mean < many.mean < 0.25 and many.stdev < few.stdev / 5


def test_a_trial_is_settled_once_a_wrong_choice_would_cost_little():
    rng = np.random.default_rng(1)
    verdicts = set()
    for trial in [final(share * pairs, pairs) for share in (0, 0.3, 0.5, 0.6, 0.9) for pairs in (0, 4, 24, 120, 9000)]:
        belief = lead(trial)
        regret = np.maximum(0, -rng.normal(abs(belief.mean), belief.stdev, 100_000)).mean()
        if regret != pytest.approx(THRESHOLDS.regret_to_settle_for, rel=0.1):
            assert is_settled(trial) == (regret < THRESHOLDS.regret_to_settle_for)
            verdicts.add(is_settled(trial))
    assert verdicts == {False, True}


def test_playouts_stay_until_trials_speak_for_another_method():
    heats = [Trial(REPLIES, PLAYOUTS, 9, 12), Trial(BLEND, LEARNT, 8, 12)]
    assert favourite(METHODS, []) == favourite(METHODS, [final(0, 0)]) == favourite(METHODS, [final(3, 6)]) == PLAYOUTS
    assert favourite(METHODS, [final(5, 6)]) == LEARNT
    assert favourite(METHODS, [*heats, Trial(BLEND, REPLIES, 7, 12)]) == BLEND
    assert favourite(METHODS, [*heats, Trial(BLEND, REPLIES, 5, 12)]) == REPLIES


def test_only_trials_between_the_allowed_methods_count():
    trials = [Trial(BLEND, LEARNT, 8, 12), Trial(BLEND, PLAYOUTS, 0, 12)]
    assert favourite([LEARNT, BLEND], trials) == BLEND and favourite([LEARNT], trials) == LEARNT


def test_replies_are_kept_unless_they_have_failed_a_trial():
    assert replies_pay([]) and replies_pay([final(0, 12), Trial(REPLIES, PLAYOUTS, 7, 12)])
    assert not replies_pay([Trial(REPLIES, PLAYOUTS, 5, 12)])
