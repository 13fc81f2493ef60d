"""A match that is over before the first choice counts like any other."""

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test

import ggp

# One ticket in two wins at once. With the other, the buyer may ask for 20 back.
RAFFLE = """(role buyer) (role random) (init drawing)
(<= (legal random (draw ?t)) (true drawing) (ticket ?t)) (ticket prize) (ticket blank)
(<= (legal buyer wait) (true drawing))
(<= (legal random wait) (true unlucky)) (<= (legal buyer ask) (true unlucky)) (<= (legal buyer sulk) (true unlucky))
(<= (next unlucky) (does random (draw blank))) (<= (next (has 100)) (does random (draw prize)))
(<= (next (has 20)) (does buyer ask)) (<= (next (has 0)) (does buyer sulk))
(<= terminal (true (has ?n))) (<= (goal buyer ?n) (true (has ?n)))"""
MATCHES = 400
MEAN = pytest.approx(0.2, abs=0.12)


def test_gymnasium():
    env = ggp.to_gymnasium(ggp.loads(RAFFLE), strict=True)
    rewards = []
    for seed in range(MATCHES):
        _, info = env.reset(seed=seed)
        assert "goal" not in info and info["action_mask"].any()
        _, reward, is_over, _, info = env.step(info["action_mask"].argmax())
        assert is_over and info["goal"] == round(50 + 50 * reward)
        rewards.append(reward)
    assert np.mean(rewards) == MEAN


def test_a_seat_that_never_has_a_choice_gets_its_goal_whatever_it_does():
    game = ggp.loads("""(role a) (role b) (legal a x) (legal a y) (legal b wait) (next over) (<= terminal (true over))
    (goal a 25) (goal b 75)""")
    env = ggp.to_gymnasium(game, role="b")
    env.reset()
    assert env.step(env.encoding.action_of("x"))[1:4] == (0.5, True, False)


def test_pettingzoo_in_turns():
    env = ggp.to_pettingzoo(ggp.loads(RAFFLE), strict=True)
    total = 0
    for seed in range(MATCHES):
        env.reset(seed=seed)
        assert not env.terminations["buyer"]
        for _ in env.agent_iter():
            seen, reward, is_over, *_ = env.last()
            total += reward
            env.step(None if is_over else seen["action_mask"].argmax())
    assert total / MATCHES == MEAN


def test_pettingzoo_in_parallel():
    env = ggp.to_pettingzoo(ggp.loads(RAFFLE), parallel=True, strict=True)
    total = 0
    for seed in range(MATCHES):
        seen, _ = env.reset(seed=seed)
        total += env.step({"buyer": seen["buyer"]["action_mask"].argmax()})[1]["buyer"]
        assert not env.agents
    assert total / MATCHES == MEAN


def test_many_at_once():
    game = ggp.loads(RAFFLE)
    env = ggp.to_gymnasium_vector(game, MATCHES, strict=True)
    seen, info = env.reset(seed=1)
    _, rewards, terminated, *_ = env.step(info["action_mask"].argmax(axis=1))
    assert terminated.all() and rewards.mean() == MEAN
    assert {env.encoding.state_of(own) for own in seen[rewards == 1]} == {game.initial}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_it():
    game = ggp.loads(RAFFLE)
    env = ggp.to_pettingzoo(game)
    for _ in range(5):
        api_test(env, num_cycles=10)
    parallel_api_test(ggp.to_pettingzoo(game, parallel=True), num_cycles=10)
    assert env.state_space.contains(env.state())
