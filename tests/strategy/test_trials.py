"""Learning on the start clock, and the trial matches that decide whether it is used."""

import functools
import random

import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.evaluation.models.methods import BLEND, LEARNT, METHODS, PLAYOUTS, REPLIES, Trial
from ggp.evaluation.playouts import PlayoutEvaluator
from ggp.learning import arena
from ggp.runtime.clock import Clock
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.strategy.pupil import Pupil
from ggp.strategy.strategy import Evaluation
from ggp.strategy.study import Study
from ggp.strategy.trials import Trials
from ggp.strategy.verdicts import is_settled
from tests.support.guidance import Indifferent
from tests.support.rules import ENDLESS, quietly
from tests.support.searches import CountingClock, driver_of, studied


class Contrary(PlayoutEvaluator):
    """It takes the worst states for the best."""

    def values(self, states, info):
        return 100 - super().values(states, info)


@pytest.fixture
def without_clocks(monkeypatch):
    """Each move of a trial gets a number of leaves in place of its time."""
    on_a_budget = functools.partial(arena.ForestContestant, leaves=64)
    monkeypatch.setattr("ggp.strategy.trials.ForestContestant", lambda forest, **_: on_a_budget(forest))


def trials_with(game, evaluator, has_replies=False):
    plan = studied(game, decisive=0)
    plan.findings.evaluators[Evaluation.NETWORK] = evaluator
    plan.findings.with_replies = engine_of(game) if has_replies else None
    return Trials(plan, profile_of(engine_of(game), 1), random.Random(1))


def test_a_trial_ends_once_a_method_has_clearly_lost(without_clocks):
    game = ggp.load("connect_four")
    trial = trials_with(game, Contrary(engine_of(game), 8, 1)).hold(Trial(LEARNT, PLAYOUTS), UNLIMITED)
    assert is_settled(trial) and trial.share < 0.15 and trial.pairs <= 24


def test_matches_that_are_cut_off_or_have_no_time_give_no_points(without_clocks, monkeypatch):
    monkeypatch.setattr(arena, "MAX_PLIES", 5)
    for game, limit in (quietly(ENDLESS, "circuit"), UNLIMITED), (ggp.load("tic_tac_toe"), Limit.of(0)):
        assert trials_with(game, Indifferent(engine_of(game))).knockout(METHODS, limit) == []


@pytest.mark.parametrize(
    ("has_replies", "share", "meetings"),
    [
        (True, 0.75, [(REPLIES, PLAYOUTS), (BLEND, LEARNT), (BLEND, REPLIES)]),
        (True, 0.25, [(REPLIES, PLAYOUTS), (BLEND, LEARNT), (LEARNT, PLAYOUTS)]),
        (False, 0.75, [(BLEND, LEARNT), (BLEND, PLAYOUTS)]),
    ],
)
def test_the_winners_of_the_heats_meet_in_the_final(has_replies, share, meetings, monkeypatch):
    monkeypatch.setattr(Trials, "hold", lambda _, trial, limit: trial._replace(points=12 * share, pairs=12))
    game = ggp.load("tic_tac_toe")
    trials = trials_with(game, Indifferent(engine_of(game)), has_replies).knockout(METHODS, UNLIMITED)
    assert [trial[:2] for trial in trials] == meetings


@pytest.mark.parametrize(
    ("points", "said"),
    [
        (5, "tree search with a network learnt by self-play, because it won 83% against method=playouts"),
        (1, "tree search with playouts that take wins and avoid losses, because it won 83% against method=learnt"),
    ],
    ids=["won", "lost"],
)
def test_auto_learns_on_its_start_clock_and_goes_by_the_trials(points, said, monkeypatch, tmp_path):
    samples = []

    def hold_trials(pupil, methods, limit):
        samples.append(pupil._coach.knowledge.samples)
        pupil.trials = [Trial(LEARNT, PLAYOUTS, points, 6)]

    monkeypatch.setattr(Pupil, "hold_trials", hold_trials)
    monkeypatch.chdir(tmp_path)
    answer = driver_of("auto:threads=1", ggp.load("connect_four")).start(CountingClock(10, looks=1500))
    assert answer.fault is None and answer.strategy.startswith(said) and "6 pairs of trial matches" in answer.strategy
    assert samples[0] > 0 and not list(tmp_path.iterdir())


def test_a_network_is_used_even_if_there_was_no_time_to_tune_the_playouts(monkeypatch):
    monkeypatch.setattr(Study, "look", lambda *_: None)
    answer = driver_of("learner:iterations=10", ggp.load("tic_tac_toe")).start(Clock())
    assert answer.strategy.startswith("tree search with a network")
