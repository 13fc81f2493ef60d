import random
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
from ggp.evaluation.playouts import PlayoutEvaluator
from ggp.learning import arena, designing
from ggp.learning.arena import ForestContestant, level_openings, score_against
from ggp.runtime.limit import UNLIMITED
from ggp.search.mcts.forest import Forest
from ggp.search.mcts.planting import TreeParts
from ggp.search.options import TreeOptions
from ggp.strategy.coach import Coach
from ggp.training import api, examiner
from tests.support.processes import posix_only, run, run_json, wait_until
from tests.support.rules import ENDLESS, GAMBLE, PIT, SIMULTANEOUS, THREE_ROLES, after
from tests.support.tournaments import spawn

# Two steps, each to the left or to the right.
TWO_DOORS = """
(role p) (init (at start)) (legal p left) (legal p right)
(door start left hall) (door start right 30) (door hall left 10) (door hall right 80) (end 10) (end 30) (end 80)
(<= (next (at ?to)) (true (at ?from)) (does p ?way) (door ?from ?way ?to))
(<= terminal (true (at ?end)) (end ?end)) (<= (goal p ?end) (true (at ?end)) (end ?end))
"""


def with_playouts(engine, seed):
    return ForestContestant(Forest(engine, TreeOptions(threads=1, memory=32), seed, TreeParts()), 64)


def best_weights(path):
    return [table.tolist() for table in read_model(path).for_play.weights]


def test_with_a_tiny_search_it_holds_perfect_play_and_beats_random(trained):
    player = f"learner:models={trained},iterations=10"
    for seat in (0, 1):

        def goal_against(other, seed, seat=seat):
            return gamemaster.match("tic_tac_toe", [player, other][:: -1 if seat else 1], seed=seed).goals[seat]

        assert goal_against("minimax:depth=9", 1) == 50
        goals = [goal_against("random", seed) for seed in range(5)]
        assert min(goals) >= 50 and sum(goals) >= 400


@pytest.mark.parametrize(
    ("rules", "moves", "goals", "role", "best"),
    [
        pytest.param(THREE_ROLES, ["(take 2)", "(take 1)"], [0, 0, 100], "c", "(take 2)", id="three roles"),
        # The best moves give 90, but where several choose, the value takes in the moves that the search only tries.
        pytest.param(SIMULTANEOUS, [], [85, 85], "b", "best", id="simultaneous moves"),
        pytest.param(GAMBLE, [], [75], "gambler", "bold", id="chance"),
        pytest.param(TWO_DOORS, ["left"], [80], "p", "right", id="one role"),
    ],
)
def test_any_kind_of_game_gets_a_value_and_a_policy(rules, moves, goals, role, best, tmp_path):
    game = ggp.loads(rules)
    ggp.train(game, tmp_path, games=10_000, seed=1)
    model = ggp.load_model(game, tmp_path)
    state = after(game, *moves)
    assert model.values(state)[: len(goals)] == pytest.approx(goals, abs=6)
    assert model.policy(state, role)[best] > 0.8


@pytest.mark.parametrize("threads", [1, 2])
def test_a_budget_with_a_seed_repeats_exactly(threads, tmp_path):
    def weights(folder, seed):
        done = ggp.train("connect_four", tmp_path / folder, games=150, seed=seed, threads=threads)
        with zipfile.ZipFile(done.model) as archive:
            tables = [archive.read(name) for name in archive.namelist() if name.endswith(".npy")]
        return done.games, [(point.against_random, point.against_best) for point in done.curve], tables

    assert weights("one", 1) == weights("two", 1) != weights("other", 2)


def test_the_command_shows_a_curve_and_goes_on_where_it_was(tmp_path):
    command = ["ggp", "train", "tic_tac_toe", "--games", 50, "--threads", 1, "--models", tmp_path / "new folder"]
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
    places = "--models", tmp_path, "--samples", tmp_path / "samples.npz"
    with spawn("ggp", "train", "tic_tac_toe", "--seconds", 600, "--threads", 1, *places) as process:
        (path,) = wait_until(lambda: list(tmp_path.glob("*.model")))
        with pytest.raises(ggp.ModelError, match="another process"):
            ggp.train("tic_tac_toe", tmp_path, games=1)
        process.send_signal(getattr(signal, stop))
        errors = process.communicate()[1]
    assert stop == "SIGKILL" or (process.returncode == 130 and "same command" in errors)
    if stop == "SIGINT":
        with np.load(tmp_path / "samples.npz") as arrays:
            assert len(arrays["states"]) == len(arrays["values"]) == len(arrays["policy_starts"]) - 1 > 0
        assert "Its samples are saved" in errors
    else:
        assert [own for own in tmp_path.iterdir() if own.suffix not in (".lock", ".partial")] == [path]
    saved = read_model(path).latest.games
    assert saved > 0 and ggp.train("tic_tac_toe", tmp_path, games=1).games > saved


def test_a_network_that_loses_does_not_replace_the_best(models, monkeypatch):
    def forget(coach, limit):
        for table in coach.knowledge.weights:
            table *= -1
        coach.knowledge.games += 1

    (path,) = models.glob("*.model")
    best = best_weights(path)
    monkeypatch.setattr(Coach, "run_round", forget)
    assert not ggp.train("tic_tac_toe", models, games=1, seed=1).curve[-1].is_kept
    assert best_weights(path) == best


def test_scores_are_level_between_equals_and_high_against_random():
    engine = engine_of(ggp.load("connect_four"))
    rng = np.random.default_rng(1)
    openings = level_openings(engine, profile_of(engine, 1), 100, random.Random(1))
    one, other = (with_playouts(engine, seed) for seed in (1, 2))
    assert score_against(engine, one, other, openings, rng, UNLIMITED) == pytest.approx(50, abs=10)
    assert score_against(engine, one, None, openings, rng, UNLIMITED) > 90


def test_a_game_that_never_ends_is_trained_for_its_time(tmp_path):
    assert ggp.train(ggp.loads(ENDLESS), tmp_path, seconds=0.3, threads=1).model.exists()


def test_a_run_with_no_time_leaves_a_model_that_plays_and_learns_on(tmp_path):
    assert ggp.train("tic_tac_toe", tmp_path, seconds=0.001, threads=1).games == 0
    assert not gamemaster.match("tic_tac_toe", [f"learner:models={tmp_path},iterations=5", "random"]).errors
    assert ggp.train("tic_tac_toe", tmp_path, games=300, seed=1).curve[-1].against_random > 80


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
    monkeypatch.setattr(examiner, "score_against", lambda *_: None)
    (path,) = models.glob("*.model")
    before = read_model(path)
    best = best_weights(path)
    assert not ggp.train("tic_tac_toe", models, games=1, seed=1).curve[-1].is_kept
    assert best_weights(path) == best
    assert any(x.is_kept for x in ggp.train("tic_tac_toe", models, games=2000).curve[len(before.curve) :])


def test_matches_and_playouts_that_are_cut_off_give_no_score(monkeypatch):
    monkeypatch.setattr(arena, "MAX_PLIES", 5)
    game = ggp.loads(PIT)
    rng = np.random.default_rng(1)
    engine = engine_of(game)
    evaluator = PlayoutEvaluator(engine_of(game), 16, 0)
    states = engine.pack([engine.initial, engine.advance(engine.initial, ["fall"])])
    assert evaluator.values(states, engine.stepper().inspect(states)).tolist() == [[100], [50]]
    player = with_playouts(engine, 1)
    # Both win, or the random one is cut off.
    assert score_against(engine, player, None, states[[0] * 16], rng, UNLIMITED) == 50
    assert score_against(engine, player, None, states[[1]], rng, UNLIMITED) is None


def test_an_interruption_before_any_training_claims_no_saving(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(api, "profile_of", interrupt)
    arguments = Namespace(
        game="maze", models=tmp_path, seconds=1, games=None, threads=1, seed=1, samples=None, scheduler=None, json=False
    )
    with pytest.raises(KeyboardInterrupt) as interruption:
        train_game(arguments)
    assert not str(interruption.value)


def test_a_game_with_too_many_moves_for_a_policy_gets_a_model_that_opens_and_learns_on(tmp_path, monkeypatch):
    monkeypatch.setattr(designing, "_MOST_MOVES", 10)
    game = ggp.load("tic_tac_toe")
    first = read_model(ggp.train(game, tmp_path, games=300, seed=1).model).latest
    second = read_model(ggp.train(game, tmp_path, games=300, seed=1).model).latest
    assert not first.design.moves and not first.design.geometry
    assert second.design == first.design and second.samples > first.samples
    state = after(game, "(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)")
    policy = ggp.load_model(game, tmp_path).policy(state, game.roles[0])
    assert max(policy, key=policy.get) == "(mark 1 3)"


def test_a_geometry_that_a_file_could_not_hold_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(designing, "_MOST_NUMBERS_OF_MOVES", 10)
    design = read_model(ggp.train("tic_tac_toe", tmp_path, games=10, seed=1).model).latest.design
    assert design.moves and not design.geometry
