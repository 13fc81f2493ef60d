"""Training on several threads, and on a cluster."""

import pickle
import time

import numpy as np
import pytest

import ggp
from ggp.core.batch import new_batch
from ggp.core.game import engine_of
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.network.optimiser import Optimiser
from tests.support.wire import unused_port


def assert_knows_the_opening(models):
    """After the centre, a reply at an edge loses, and one in a corner draws."""
    game = ggp.load("tic_tac_toe")
    centre = game.next(game.initial, "(mark 2 2)")
    edge, corner = ggp.load_model(game, models).values(
        [game.next(centre, move) for move in ("(mark 1 2)", "(mark 1 1)")]
    )
    assert edge[0] > 75 > corner[0]


@pytest.mark.long
def test_training_on_a_cluster_outlives_a_worker_and_writes_an_ordinary_model(cluster, tmp_path):
    address, workers = cluster
    games_at_the_kill = []

    def kill_one(point):
        workers[0].kill()
        games_at_the_kill.append(point.games)

    done = ggp.train(
        "tic_tac_toe", tmp_path / "models", games=12_000, threads=1, scheduler=address, on_checkpoint=kill_one
    )
    assert games_at_the_kill[0] < 12_000 <= done.games < done.states
    assert_knows_the_opening(tmp_path / "models")
    assert ggp.train("tic_tac_toe", tmp_path / "models", games=100).games > done.games


def test_a_scheduler_that_is_not_there_is_named_and_leaves_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr("ggp.runtime.cluster._CONNECT_SECONDS", 0.2)
    with pytest.raises(ggp.UsageError, match="there is no Dask scheduler at tcp:"):
        ggp.train("tic_tac_toe", tmp_path, scheduler=f"tcp://127.0.0.1:{unused_port()}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("seconds", "fitters"), [(None, 1), (3600, 2)])
def test_on_a_clock_several_threads_fit_and_on_a_budget_only_one(tmp_path, monkeypatch, seconds, fitters):
    fit = Optimiser.fit
    used = set()

    def noting(optimiser, samples, rates):
        if len(samples.shares):  # The warm-up has no policy to learn.
            used.add(optimiser)
        fit(optimiser, samples, rates)

    monkeypatch.setattr(Optimiser, "fit", noting)
    ggp.train("tic_tac_toe", tmp_path, seconds=seconds, games=4000, threads=4, seed=1)
    monkeypatch.setattr(NetworkEvaluator, "judge", lambda *_: used.add(None))
    time.sleep(0.1)  # An actor that had not stopped would ask the network meanwhile.
    assert len(used) == fitters
    assert_knows_the_opening(tmp_path)


def test_a_copy_of_a_circuit_plays_the_same_games_on_machine_code_of_its_own():
    circuit = engine_of(ggp.load("checkers"))
    copy = pickle.loads(pickle.dumps(circuit))
    batches = [new_batch(100, 2, trail_plies=50) for _ in range(2)]
    for engine, batch in zip([circuit, copy], batches, strict=True):
        simulator = engine.simulator(1)
        simulator.start_from(engine.pack([engine.initial]))
        simulator.run(batch, 100)
    assert np.array_equal(batches[0].made, batches[1].made)
    assert not set(circuit.loaded.tape.program.native) & set(copy.loaded.tape.program.native) - {0}
