"""`ggp.load_model`, and the values and policies that it gives."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ggp
from ggp.core.terms import rename
from tests.support.learning import FORMAT_1, disguised, save_untrained
from tests.support.processes import run_python
from tests.support.rules import DEAD_END, GAMBLE, TIC_TAC_TOE, after

WIN = ["(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)", "(mark 1 3)"]


@pytest.fixture(params=["format 1", "format 2"])
def folder(request, trained):
    return FORMAT_1 if request.param == "format 1" else trained


def along_the_win(game):
    return [after(game, *WIN[:steps]) for steps in range(len(WIN) + 1)]


def test_it_knows_a_won_state(folder, engine):
    game = ggp.load("tic_tac_toe", engine)
    model = ggp.load_model(game, folder)
    ours, theirs = model.values(after(game, "(mark 2 2)", "(mark 1 2)"))
    assert ours > 75 and theirs < 25


def test_a_policy_knows_the_only_good_reply(trained):
    model = ggp.load_model("tic_tac_toe", trained)
    assert model.policy(after(model.game, "(mark 1 1)"), "oplayer")["(mark 2 2)"] > 0.5


def test_a_model_without_a_policy_looks_a_move_ahead():
    model = ggp.load_model("tic_tac_toe", FORMAT_1)
    state = after(model.game, "(mark 1 1)")
    policy = model.policy(state, "oplayer")
    worths = model.values(model.game.next(state, move) for move in policy)[:, 1].tolist()
    assert worths == sorted(worths, reverse=True) and len(set(policy.values())) > 1


def test_many_states_get_what_each_gets_alone(folder):
    model = ggp.load_model("tic_tac_toe", folder)
    states = along_the_win(model.game)
    alone = np.array([model.values(state) for state in states])
    assert alone.shape == (6, 2)
    assert model.values(iter(states * 100)) == pytest.approx(np.tile(alone, (100, 1)), abs=0.01)
    policies = [pytest.approx(model.policy(state, "oplayer"), abs=1e-4) for state in states]
    assert model.policy(states * 100, "oplayer") == policies * 100
    assert model.values([]).shape == (0, 2) and model.policy([], "xplayer") == []


def test_a_policy_shares_one_among_the_legal_moves_and_an_end_has_its_goals(folder):
    model = ggp.load_model("tic_tac_toe", folder)
    *states, end = along_the_win(model.game)
    for role in model.game.roles:
        for state, policy in zip(states, model.policy(states, role), strict=True):
            assert tuple(sorted(policy)) == model.game.legal(state, role) and sum(policy.values()) == pytest.approx(1)
            assert list(policy.values()) == sorted(policy.values(), reverse=True)
        assert model.policy(end, role) == {}
    assert model.values(end).tolist() == [100, 0]


def test_a_disguised_game_gets_the_same_answers(folder):
    text, names = disguised(TIC_TAC_TOE)
    known = ggp.load_model("tic_tac_toe", folder)
    stranger = ggp.load_model(ggp.loads(text), folder)
    ours = after(known.game, *WIN[:3])
    theirs = after(stranger.game, *(rename(move, names) for move in WIN[:3]))
    assert stranger.values(theirs)[::-1] == pytest.approx(known.values(ours), abs=1e-3)
    policy = {rename(move, names): share for move, share in known.policy(ours, "oplayer").items()}
    assert stranger.policy(theirs, rename("oplayer", names)) == pytest.approx(policy, abs=1e-4)


def test_chance_makes_each_move_alike_and_a_dead_end_has_its_goal(tmp_path):
    gamble, trap = map(ggp.loads, (GAMBLE, DEAD_END))
    rolls = ggp.load_model(gamble, save_untrained(gamble, tmp_path)).policy(gamble.initial, "random")
    assert list(rolls.values()) == [0.25] * 4
    model = ggp.load_model(trap, save_untrained(trap, tmp_path))
    assert model.values(after(trap, "trap")).tolist() == [30] and model.policy(after(trap, "trap"), "p") == {}


def test_threads_may_share_it_and_it_can_be_pickled(trained):
    model = ggp.load_model("tic_tac_toe", trained)
    batches = [[state] * 500 for state in along_the_win(model.game)] * 10
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(model.values, batches))
    assert np.array_equal(together, list(map(pickle.loads(pickle.dumps(model)).values, batches)))


def test_a_wrong_call_is_refused_with_the_cause(trained, tmp_path):
    model = ggp.load_model("tic_tac_toe", trained)
    for call, cause in [
        (lambda: ggp.load_model("tic_tac_toe", tmp_path / "nowhere"), "no folder of models .*nowhere"),
        (lambda: ggp.load_model("tic_tac_toe", None), "expected the path"),
        (lambda: ggp.load_model("connect_four", trained), "has no model for connect_four"),
        (lambda: ggp.load_model("connect_four", model.path), "for another game"),
        (lambda: model.values(ggp.load("connect_four", "prover").initial), "not of this game"),
        (lambda: model.values(7), "expected a state"),
        (lambda: model.values(["(cell 1 1 x)"]), "expected a state"),
        (lambda: model.policy(model.game.initial, "white"), "the roles are xplayer, oplayer"),
    ]:
        with pytest.raises(ggp.UsageError, match=cause):
            call()


def test_importing_the_packages_and_their_commands_does_not_load_numba():
    script = "import sys, ggp.cli.main, gamemaster.cli.main; print('numba' in sys.modules)"
    assert run_python("-c", script).stdout.split() == ["False"]
