import signal
import zipfile
from argparse import Namespace

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.cli.training import train_game
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.evaluation.models.files import read_model
from ggp.evaluation.models.folder import find_model
from ggp.evaluation.playouts import PlayoutEvaluator
from ggp.learning import arena
from ggp.learning.arena import score_against
from ggp.learning.trainer import network_for
from ggp.reasoner.game import rules_of
from ggp.training import api
from ggp.training import run as training_run
from tests.support.learning import values_of_states
from tests.support.processes import posix_only, run, run_json, wait_until
from tests.support.rules import DEAD_END, ENDLESS, GAMBLE, PIT, SIMULTANEOUS, THREE_ROLES, after
from tests.support.tournaments import spawn


def test_with_one_ply_of_search_it_holds_perfect_play_and_beats_random(trained):
    player = f"learner:models={trained},iterations=1"
    for seat in (0, 1):

        def goal_against(other, seed, seat=seat):
            return gamemaster.match("tic_tac_toe", [player, other][:: -1 if seat else 1], seed=seed).goals[seat]

        assert goal_against("minimax:depth=9", 1) == 50
        goals = [goal_against("random", seed) for seed in range(10)]
        assert min(goals) >= 50 and sum(goals) >= 800


@pytest.mark.parametrize(
    ("rules", "moves", "goals"),
    [
        pytest.param(THREE_ROLES, ["(take 2)", "(take 1)"], [0, 0, 100], id="three roles"),
        pytest.param(SIMULTANEOUS, [], [86, 86], id="simultaneous moves"),
        pytest.param(GAMBLE, [], [72], id="chance"),
        pytest.param(DEAD_END, [], [30], id="one role"),
    ],
)
def test_any_kind_of_game_gets_a_value(rules, moves, goals, tmp_path):
    game = ggp.loads(rules)
    ggp.train(game, tmp_path, games=60_000, seed=1)
    network = network_for(engine_of(game), find_model(tmp_path, rules_of(game)).model.for_play, {})
    values = values_of_states(game, network, [after(game, *moves)])[0, : len(goals)]
    assert 50 + 50 * values == pytest.approx(goals, abs=6)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_budget_with_a_seed_repeats_exactly(threads, tmp_path):
    def weights(folder, seed):
        done = ggp.train("connect_four", tmp_path / folder, games=600, seed=seed, threads=threads)
        with zipfile.ZipFile(done.model) as archive:
            return done.games, archive.read("best.npy"), archive.read("latest.npy")

    assert weights("one", 1) == weights("two", 1) != weights("other", 2)


def test_the_command_shows_a_curve_and_goes_on_where_it_was(tmp_path):
    command = ["ggp", "train", "tic_tac_toe", "--seconds", 0.5, "--threads", 1, "--models", tmp_path / "new folder"]
    shown = run(*command)
    assert shown.returncode == 0 and "Random" in shown.stdout and "kept" in shown.stdout
    (path,) = (tmp_path / "new folder").glob("*.model")
    before = read_model(path)
    again = run_json(*command)
    assert (
        again["model"] == str(path)
        and again["games"] > before.latest.games
        and again["seconds"] > before.latest.seconds
    )
    assert again["curve"][0]["games"] == before.curve[0].games and len(again["curve"]) > len(before.curve)


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_run_that_is_stopped_has_saved_its_work_and_keeps_others_out(stop, tmp_path):
    with spawn("ggp", "train", "tic_tac_toe", "--seconds", 600, "--threads", 1, "--models", tmp_path) as process:
        (path,) = wait_until(lambda: list(tmp_path.glob("*.model")))
        with pytest.raises(ggp.ModelError, match="another process"):
            ggp.train("tic_tac_toe", tmp_path, games=1)
        process.send_signal(getattr(signal, stop))
        errors = process.communicate()[1]
    assert stop == "SIGKILL" or (process.returncode == 130 and "same command" in errors)
    saved = read_model(path).latest.games
    assert saved > 0 and ggp.train("tic_tac_toe", tmp_path, games=1).games > saved


def test_a_network_that_loses_does_not_replace_the_best(models, monkeypatch):
    def forget(trainer, limit):
        trainer.knowledge.weights[:] = 0
        trainer.knowledge.games += 1

    (path,) = models.glob("*.model")
    best = read_model(path).best
    monkeypatch.setattr(training_run.SelfPlayTrainer, "run_round", forget)
    assert not ggp.train("tic_tac_toe", models, games=1, seed=1).curve[-1].is_kept
    assert np.array_equal(read_model(path).for_play.weights, best)


def test_scores_are_level_between_equals_and_high_against_random():
    engine = engine_of(ggp.load("connect_four"))
    rng = np.random.default_rng(1)
    openings = profile_of(engine, 1).openings[:100]
    (one, other) = (PlayoutEvaluator(engine, 8, seed) for seed in (1, 2))
    assert score_against(one, other, openings, 1, rng) == pytest.approx(50, abs=10)
    assert score_against(one, None, openings, 1, rng) > 90


def test_a_game_that_never_ends_is_trained_for_its_time(tmp_path):
    assert ggp.train(ggp.loads(ENDLESS), tmp_path, seconds=0.3, threads=1).model.exists()


@pytest.mark.parametrize(
    ("game", "limits", "cause"),
    [
        ("kuhn_poker", {}, "hides its state"),
        ("tic_tac_toe", {"seconds": -1}, "seconds must be a number"),
        ("tic_tac_toe", {"threads": 0}, "threads must be a whole number"),
        ("(role p) (init a) (legal p x) (<= terminal (true a)) (goal p 0)", {}, "over before the first move"),
    ],
)
def test_what_cannot_be_trained_is_refused_with_the_cause(game, limits, cause, tmp_path):
    with pytest.raises(ggp.UsageError, match=cause):
        ggp.train(ggp.loads(game) if "(" in game else game, tmp_path / "models", **limits)
    assert not (tmp_path / "models").exists()


def test_a_short_run_with_no_matches_does_not_replace_the_best(models, monkeypatch):
    monkeypatch.setattr(training_run, "score_against", lambda *_: None)
    (path,) = models.glob("*.model")
    before = read_model(path)
    assert not ggp.train("tic_tac_toe", models, games=1, seed=1).curve[-1].is_kept
    assert np.array_equal(read_model(path).best, before.best)
    assert any(x.is_kept for x in ggp.train("tic_tac_toe", models, games=10_000).curve[len(before.curve) :])


def test_matches_and_playouts_that_are_cut_off_give_no_score(monkeypatch):
    monkeypatch.setattr(arena, "MAX_PLIES", 5)
    game = ggp.loads(PIT)
    rng = np.random.default_rng(1)
    engine = engine_of(game)
    evaluator = PlayoutEvaluator(engine_of(game), 16, 0)
    states = engine.pack([engine.initial, engine.advance(engine.initial, ["fall"])])
    assert evaluator.values(states, engine.stepper().inspect(states)).tolist() == [[100], [50]]
    assert score_against(evaluator, None, states[[0] * 16], 1, rng) == 50  # Both win, or the random one is cut off.
    assert score_against(evaluator, None, states[[1]], 1, rng) is None


def test_an_interruption_before_any_training_claims_no_saving(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(api, "profile_of", interrupt)
    arguments = Namespace(game="maze", models=tmp_path, seconds=1, games=None, threads=1, seed=1, json=False)
    with pytest.raises(KeyboardInterrupt) as interruption:
        train_game(arguments)
    assert not str(interruption.value)
