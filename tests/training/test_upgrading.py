"""Training a model of format 1, whose network has no policy."""

import json
import shutil
import zipfile

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.core.terms import rename
from ggp.evaluation.models.files import read_model
from ggp.strategy.coach import Coach
from ggp.training.examiner import Examiner
from tests.support.learning import FORMAT_1, disguised
from tests.support.rules import TIC_TAC_TOE, after

WON_FOR_X = ["(mark 1 1)", "(mark 1 2)"]


@pytest.fixture
def path(tmp_path):
    return next(shutil.copytree(FORMAT_1, tmp_path / "models").glob("*.model"))


@pytest.fixture(params=["as it was trained", "in disguise"])
def game(request):
    return ggp.loads(disguised(TIC_TAC_TOE)[0] if request.param == "in disguise" else TIC_TAC_TOE)


def test_the_old_network_plays_until_it_is_beaten(game, path, monkeypatch):
    monkeypatch.setattr(Examiner, "against", lambda _, other, *__: other and 30.0)
    before = read_model(path)
    values = ggp.load_model(game, path).values(game.initial)
    done = ggp.train(game, path.parent, games=50, seed=1)
    now = read_model(path)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("model.json"))["format"] == 2
    assert list(path.parent.glob("*.model")) == [done.model] == [path]
    assert now.game == before.game and now.curve[: len(before.curve)] == before.curve and not now.curve[-1].is_kept
    assert now.latest.design.moves and now.latest.games > before.latest.games
    assert now.latest.seconds > before.latest.seconds
    assert now.best.design == before.best.design and np.array_equal(now.best.weights.dense, before.best.weights.dense)
    assert np.array_equal(ggp.load_model(game, path).values(game.initial), values)


def test_the_new_network_takes_over_and_knows_the_game_under_any_names(game, path):
    ggp.train(game, path.parent, games=2000, seed=1)
    assert read_model(path).best.design.moves
    text, names = disguised(TIC_TAC_TOE, seed=2)
    for own, own_names in ((ggp.load("tic_tac_toe"), {}), (ggp.loads(text), names)):
        model = ggp.load_model(own, path)
        state = after(own, *(rename(move, own_names) for move in WON_FOR_X))
        assert model.values(state)[own.roles.index(rename("xplayer", own_names))] > 75
        replies = model.policy(after(own, rename("(mark 1 1)", own_names)), rename("oplayer", own_names))
        assert next(iter(replies)) == rename("(mark 2 2)", own_names)
    record = gamemaster.match("tic_tac_toe", [f"learner:models={path.parent},iterations=50", "minimax:depth=9"])
    assert not record.errors and record.goals == [50, 50]


def test_a_run_that_ends_before_the_old_network_has_taught_leaves_that_to_the_next(path, monkeypatch):
    elders = []
    begin = Coach.begin

    def noting_the_elder(coach, threads, limit, elder, troupe):
        elders.append(elder)
        begin(coach, threads, limit, elder, troupe)

    ggp.train("tic_tac_toe", path.parent, seconds=0.001, threads=1)
    assert read_model(path).latest.samples == 0
    monkeypatch.setattr(Coach, "begin", noting_the_elder)
    ggp.train("tic_tac_toe", path.parent, games=1, seed=1)
    assert len(elders) == 1 and elders[0] is not None
