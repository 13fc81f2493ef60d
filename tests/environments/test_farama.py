import random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import ggp
from tests.support.suites import GAMES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # The suites' advice on names and spaces.


@pytest.mark.parametrize("name", GAMES)
def test_the_suites_own_tests_pass(name):
    game = ggp.load(name)
    api_test(ggp.to_pettingzoo(game, strict=True), num_cycles=30)
    parallel_api_test(ggp.to_pettingzoo(game, parallel=True, strict=True), num_cycles=30)
    seed_test(lambda: ggp.to_pettingzoo(game), num_cycles=10)
    parallel_seed_test(lambda: ggp.to_pettingzoo(game, parallel=True), num_cycles=10)
    check_env(ggp.to_gymnasium(game))


def test_turns_give_the_rewards_of_the_goals():
    env = ggp.to_pettingzoo(ggp.load("tic_tac_toe"), planes=True, render_mode="ansi")
    rewards = {}
    env.reset()
    moves = iter(["(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)", "(mark 1 3)"])
    for agent in env.agent_iter():
        _, rewards[agent], is_over, _, _ = env.last()
        env.step(None if is_over else env.encoding.action_of(next(moves)))
    assert rewards == {"xplayer": 1, "oplayer": -1} and env.render().count("X") == 3


def test_a_choice_at_the_same_time_is_not_shown_to_the_next_seat():
    env = ggp.to_pettingzoo(ggp.load("goofspiel"))
    seen = set()
    for pick in (0, -1):
        env.reset(seed=1)
        env.step(np.flatnonzero(env.last()[0]["action_mask"])[pick])
        seen.add((env.agent_selection, env.last()[0]["observation"].tobytes()))
    assert [agent for agent, _ in seen] == [env.possible_agents[1]]


def test_an_illegal_action_loses_or_is_raised():
    game = ggp.load("tic_tac_toe")
    lenient = ggp.to_gymnasium(game)
    strict = ggp.to_gymnasium(game, strict=True)
    lenient.reset(), strict.reset()
    noop = lenient.encoding.action_of("noop")
    _, reward, is_over, _, info = lenient.step(noop)
    assert (reward, is_over) == (-1, True) and "noop" in info["illegal"]
    with pytest.raises(ggp.IllegalMoveError, match="noop, is not legal for xplayer"):
        strict.step(noop)
    with pytest.raises(ggp.UsageError, match="reset"):
        lenient.step(0)


@pytest.mark.parametrize(
    ("name", "opponent"), [("tic_tac_toe", "minimax:depth=9"), ("kuhn_poker", "mcts:iterations=20")]
)
def test_the_opponent_plays_its_seat(name, opponent):
    game = ggp.load(name)
    env = ggp.to_gymnasium(game, opponent, role=game.roles[:2], strict=True)
    rng = random.Random(1)
    results = []
    for seed in range(12):
        is_over = False
        _ = env.reset(seed=seed)
        while not is_over:
            _, reward, is_over, _, info = env.step(rng.choice(np.flatnonzero(env.action_masks())))
        results.append((info["role"], reward))
        assert reward == (info["goal"] - 50) / 50
    roles, rewards = zip(*results, strict=True)
    assert len(set(roles)) == 2 and (max(rewards) <= 0 or name == "kuhn_poker")


def test_a_failing_opponent_is_not_passed_over():
    class Broken(ggp.Player):
        def choose(self, turn):
            raise KeyError("lost")

    with pytest.raises(ggp.PlayerError, match=r"xplayer.*KeyError"):
        ggp.to_gymnasium(ggp.load("tic_tac_toe"), Broken(), role="oplayer").reset()
