"""Learning on the start clock, and the trial matches that decide whether it is used."""

import random

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.evaluation.models.tallies import Tally
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.playouts import PlayoutEvaluator
from ggp.learning import arena
from ggp.runtime.clock import Clock
from ggp.runtime.limit import Limit
from ggp.strategy.strategy import Algorithm, Evaluation, Strategy
from ggp.strategy.study import Study
from ggp.strategy.trials import Trials
from ggp.strategy.verdicts import favourite
from tests.support.learning import untrained
from tests.support.rules import ENDLESS, quietly
from tests.support.searches import CountingClock, driver_of, studied

BEST_FIRST = Strategy(Algorithm.BEST_FIRST, Evaluation.NETWORK)


class Contrary(PlayoutEvaluator):
    """It takes the worst states for the best."""

    def values(self, states, info):
        return 100 - super().values(states, info)


def trials_with(game, evaluator):
    plan = studied(game)
    plan.findings.evaluators[Evaluation.NETWORK] = evaluator
    return Trials(plan, game, profile_of(engine_of(game), 1), random.Random(1))


def test_trials_end_once_a_candidate_has_clearly_lost():
    game = ggp.load("connect_four")
    trials = trials_with(game, Contrary(engine_of(game), 8, 1))
    assert trials.run({"learnt": BEST_FIRST}, Limit(lambda: 0.1)) == {"learnt": Tally(0, 5)}


def test_trials_that_are_cut_off_give_no_points(monkeypatch):
    monkeypatch.setattr(arena, "MAX_PLIES", 5)
    game = quietly(ENDLESS, "circuit")
    trials = trials_with(game, NetworkEvaluator(engine_of(game), untrained(game)[1]))
    assert trials.run({"learnt": BEST_FIRST}, Limit(lambda: 1))["learnt"].pairs == 0


@pytest.mark.parametrize(
    ("tally", "said"),
    [
        (Tally(5, 6), "best-first minimax with a network learnt by self-play, because it won 83% against playouts"),
        (Tally(1, 6), "tree search with playouts that take wins"),
    ],
)
def test_auto_learns_on_its_start_clock_and_goes_by_the_trials(tally, said, monkeypatch, tmp_path):
    scores = []

    def hold_trials(study, rival, candidates, limit):
        learnt = study.findings.evaluators[Evaluation.NETWORK]
        ignorant = NetworkEvaluator(study.engine, untrained(game)[1])
        scores.append(arena.score_against(learnt, ignorant, study.profile.openings[:64], 1, np.random.default_rng(1)))
        return {"learnt": tally}

    monkeypatch.setattr(Study, "hold_trials", hold_trials)
    monkeypatch.chdir(tmp_path)
    game = ggp.load("connect_four")
    answer = driver_of("auto:threads=1", game).start(CountingClock(10, looks=1500))
    assert answer.fault is None and answer.strategy.startswith(said) and "6 pairs of trial matches" in answer.strategy
    assert scores[0] > 75 and not list(tmp_path.iterdir())


def test_a_network_is_used_even_if_there_was_no_time_to_tune_the_playouts(monkeypatch):
    monkeypatch.setattr(Study, "look", lambda *_: None)
    answer = driver_of("learner:iterations=10", ggp.load("tic_tac_toe")).start(Clock())
    assert answer.strategy.startswith("best-first minimax with a network")


def test_playouts_stay_until_trials_speak_for_a_network():
    methods = ["playouts", "learnt", "blend"]
    assert favourite(methods, {}) == favourite(methods, {"learnt": Tally(3, 6), "blend": Tally(1, 4)}) == "playouts"
    assert favourite(methods, {"learnt": Tally(5, 6)}) == "learnt"
    assert favourite(methods, {"learnt": Tally(1, 6), "blend": Tally(5, 6)}) == "blend"
