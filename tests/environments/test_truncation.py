"""The limit of steps truncates an episode, and gives no reward."""

import pytest

import ggp
from ggp.core.batch import MAX_PLIES
from ggp.environments import positions
from tests.support.rules import DAWDLE, ENDLESS, countdown, quietly

STEPS = 6


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setattr(positions, "MAX_PLIES", STEPS)
    return ggp.loads(DAWDLE)


def test_a_game_that_ends_at_the_very_limit_has_its_goals():
    env = ggp.VectorEnv(ggp.loads(countdown(MAX_PLIES)), 1)
    *_, last = (env.step([[0]]) for _ in range(MAX_PLIES))
    assert (last.terminated[0], last.truncated[0], last.goals[0, 0]) == (True, False, 100)


@pytest.mark.parametrize(("last", "outcome"), [("dawdle", (0, False, True)), ("home", (1, True, False))])
def test_gymnasium(last, outcome, game):
    env = ggp.to_gymnasium(game)
    env.reset(seed=1)
    steps = [env.step(env.encoding.action_of(move)) for move in [*["dawdle"] * (STEPS - 1), last]]
    assert [step[1:4] for step in steps] == [*[(0, False, False)] * (STEPS - 1), outcome]
    assert ("goal" in steps[-1][4]) == (last == "home")


def test_pettingzoo_in_turns(game):
    env = ggp.to_pettingzoo(game)
    ends = {}
    env.reset()
    for agent in env.agent_iter():
        _, *ends[agent] = env.last()
        env.step(None if env.truncations[agent] else env.encoding.action_of("dawdle"))
    assert ends == {agent: [0, False, True, {}] for agent in game.roles}


def test_pettingzoo_in_parallel(game):
    env = ggp.to_pettingzoo(game, parallel=True)
    env.reset()
    *_, last = (env.step({"walker": env.encoding.action_of("dawdle")}) for _ in range(STEPS))
    assert [part["walker"] for part in last[1:]] == [0, False, True, {}] and not env.agents


def test_openspiel_gives_the_even_share(game):
    pytest.importorskip("pyspiel")
    spiel = ggp.to_openspiel(game)
    state = spiel.new_initial_state()
    for _ in range(STEPS):
        state.apply_action(spiel.encoding.action_of("dawdle"))
    assert state.is_terminal() and state.returns() == [0, 0] and spiel.utility_sum() == 0


def test_a_game_that_never_comes_to_a_choice_is_truncated(monkeypatch):
    monkeypatch.setattr(positions, "MAX_PLIES", STEPS)
    env = ggp.to_gymnasium(quietly(ENDLESS, "circuit"))
    env.reset()
    assert env.step(0)[1:4] == (0, False, True)
