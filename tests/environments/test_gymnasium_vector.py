import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import ggp
from ggp.environments import seat_matches
from tests.support.infos import assert_same_info
from tests.support.rules import DAWDLE

ROWS = 6


def by_the_observation(observations, masks):
    """A legal action that depends on what the seat sees, for one choice or many."""
    ranks = np.asarray(observations.sum(axis=-1) % masks.sum(axis=-1))
    return (masks.cumsum(axis=-1) > ranks[..., None]).argmax(axis=-1)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("name", "seat"), [("tic_tac_toe", 0), ("krieg_tic_tac_toe", 1), ("goofspiel", 1)])
def test_it_is_a_sync_vector_env_of_the_single_one(name, seat, mode):
    game = ggp.load(name)
    rng = np.random.default_rng(1)
    ours = ggp.to_gymnasium_vector(game, ROWS, by_the_observation, role=game.roles[seat], autoreset_mode=mode)
    single = [lambda: ggp.to_gymnasium(game, ggp.ArrayPlayer(by_the_observation), role=game.roles[seat], seconds=60)]
    theirs = SyncVectorEnv(single * ROWS, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata == theirs.metadata
    results = [env.reset(seed=1) for env in (ours, theirs)]
    keys = set()
    for _ in range(25):
        (*arrays, info), (*expected, expected_info) = results
        for own, other in zip(arrays, expected, strict=True):
            assert own.dtype == other.dtype and np.array_equal(own, other)
        assert_same_info(info, expected_info)
        keys |= info.get("final_info", info).keys()
        if mode is AutoresetMode.DISABLED and len(arrays) > 1 and arrays[2].any():
            results = [env.reset(options={"reset_mask": arrays[2]}) for env in (ours, theirs)]
        else:
            # Now and then an action is illegal.
            actions = (rng.random(info["action_mask"].shape) + 0.7 * ours.action_masks()).argmax(axis=1)
            actions[0] = rng.integers(ours.single_action_space.n)
            results = [env.step(actions) for env in (ours, theirs)]
    assert {"goal", "illegal"} <= keys


def test_random_play_gives_the_known_odds_and_a_wrapper_counts_them():
    """The first player wins 58.5% of random games of tic-tac-toe, and loses 28.8%."""
    game = ggp.load("tic_tac_toe")
    rng = np.random.default_rng(1)
    env = ggp.to_gymnasium_vector(game, 8000, role=game.roles, planes=True, strict=True)
    counted = gymnasium.wrappers.vector.RecordEpisodeStatistics(env)
    seen, info = counted.reset(seed=1)
    roles = info["role"]
    returns = np.full(env.num_envs, np.nan)
    while np.isnan(returns).any():
        seen, _, terminated, _, info = counted.step(
            (rng.random(info["action_mask"].shape) + info["action_mask"]).argmax(1)
        )
        is_first = terminated & np.isnan(returns)
        if is_first.any():
            returns[is_first] = info["episode"]["r"][is_first]
    assert [returns[roles == role].mean() for role in game.roles] == pytest.approx([0.297, -0.297], abs=0.04)
    assert env.observation_space.contains(seen)


@pytest.mark.parametrize("seed", [7, [1, 2, None, 4, 5, 6]])
def test_a_seed_repeats_it(seed):
    env = ggp.to_gymnasium_vector(ggp.load("liars_dice"), ROWS)
    first, other, again = (env.reset(seed=own)[0].tolist() for own in (seed, 8, seed))
    assert first == again != other


def test_a_match_that_is_cut_off_is_truncated(monkeypatch):
    monkeypatch.setattr(seat_matches, "MAX_PLIES", 2)
    env = ggp.to_gymnasium_vector(ggp.loads(DAWDLE), 2, render_mode="ansi")
    dawdle, home = map(env.encoding.action_of, ["dawdle", "home"])
    env.reset()
    env.step([dawdle, dawdle])
    _, *outcome, info = env.step([dawdle, home])
    assert [part.tolist() for part in outcome] == [[0, 1], [False, True], [True, False]]
    assert info["_goal"].tolist() == [False, True] and len(env.render()) == 2


def test_refusals():
    game = ggp.load("tic_tac_toe")
    env = ggp.to_gymnasium_vector(game, 2, strict=True)
    with pytest.raises(ggp.UsageError, match="call reset"):
        env.step([0, 0])
    env.reset()
    with pytest.raises(ggp.IllegalMoveError, match=r"row 1, .*noop"):
        env.step([0, env.encoding.action_of("noop")])
    assert env.action_masks().sum() == 18
    for wrong, text in [
        (lambda: env.step([0]), "shape"),
        (lambda: env.reset(seed=-1), "seed"),
        (lambda: env.reset(seed=[1]), "one for each"),
        (lambda: env.reset(options={"reset_mask": [0, 1]}), "boolean"),
        (lambda: ggp.to_gymnasium_vector(game, 2, "mcts"), "function over arrays"),
        (lambda: ggp.to_gymnasium_vector(game, 2, autoreset_mode="soon"), "NextStep"),
    ]:
        with pytest.raises(ggp.UsageError, match=text):
            wrong()
    with pytest.raises(ggp.PlayerError, match="opponent failed in row 0"):
        ggp.to_gymnasium_vector(game, 2, lambda _, masks: masks.argmin(axis=1), role="oplayer").reset()
