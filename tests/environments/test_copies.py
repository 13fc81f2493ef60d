"""A copy in mid-game goes on by itself, just as the original does."""

import copy
import pickle

import numpy as np
import pytest

import ggp
from tests.support.processes import run_python

COPIES = {"deepcopy": copy.deepcopy, "pickle": lambda env: pickle.loads(pickle.dumps(env))}


class Rotating(ggp.Player):
    """It remembers something that the history does not tell."""

    def start(self, game, role, seconds):
        self.count = 0

    def choose(self, turn):
        self.count += 1 + turn.rng.randrange(3)
        return turn.legal[self.count % len(turn.legal)]


def last_legal(mask):
    return mask.shape[-1] - 1 - mask[..., ::-1].argmax(axis=-1)


def step_turns(env):
    seen, reward, is_over, *_ = env.last()
    env.step(None if is_over else last_legal(seen["action_mask"]))
    if not env.agents:
        env.reset()
    return seen["observation"].tolist(), reward


def step_parallel(env):
    masks = {agent: env.unwrapped._episode.mask(seat) for seat, agent in enumerate(env.agents)}
    seen, rewards, *_ = env.step({agent: last_legal(mask) for agent, mask in masks.items()})
    if not env.agents:
        env.reset()
    return [own["observation"].tolist() for own in seen.values()], rewards


def step_seat(env):
    seen, reward, is_over, *_ = env.step(last_legal(env.action_masks()))
    if is_over:
        env.reset()
    return seen.tolist(), reward


def step_seats(env):
    return [part.tolist() for part in env.step(last_legal(env.action_masks()))[:3]]


def step_vector(env):
    return [part.tolist() for part in env.step(env.random_actions())]


KINDS = {
    "turns": (ggp.to_pettingzoo, step_turns),
    "parallel": (lambda game: ggp.to_pettingzoo(game, parallel=True), step_parallel),
    "random": (ggp.to_gymnasium, step_seat),
    "search": (lambda game: ggp.to_gymnasium(game, "mcts:iterations=30"), step_seat),
    "object": (lambda game: ggp.to_gymnasium(game, Rotating(), seconds=60), step_seat),
    "seats": (lambda game: ggp.to_gymnasium_vector(game, 5), step_seats),
    "vector": (lambda game: ggp.VectorEnv(game, 5), step_vector),
}


def in_mid_game(kind, name):
    new, step = KINDS[kind]
    env = new(ggp.load(name))
    env.reset(seed=3)
    for _ in range(2):
        step(env)
    return env


def play_on(kind, env):
    return [KINDS[kind][1](env) for _ in range(8)]


@pytest.mark.parametrize("how", COPIES)
@pytest.mark.parametrize("name", ["pig", "krieg_tic_tac_toe"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_plays_as_the_original(kind, name, how):
    env = in_mid_game(kind, name)
    twin = COPIES[how](env)
    assert play_on(kind, COPIES[how](twin)) == play_on(kind, twin) == play_on(kind, env)


def test_pickles_go_on_in_another_process(tmp_path):
    envs = {kind: in_mid_game(kind, "leduc_poker") for kind in ("turns", "parallel", "random", "seats", "vector")}
    path = tmp_path / "envs"
    path.write_bytes(pickle.dumps(envs))
    program = f"""import pickle, pathlib, sys
from {__name__} import play_on
print([play_on(*entry) for entry in pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()).items()])"""
    result = run_python("-c", program, path)
    assert result.stdout.strip() == str([play_on(*entry) for entry in envs.items()]), result.stderr


@pytest.mark.parametrize("kind", ["turns", "random", "seats"])
def test_copies_of_an_unused_environment_play_different_matches(kind):
    new, step = KINDS[kind]
    unused = new(ggp.load("pig"))
    plays = []
    for env in (copy.deepcopy(unused), copy.deepcopy(unused)):
        env.reset()
        plays.append([step(env) for _ in range(100)])
    assert plays[0] != plays[1]


def test_a_pickle_with_other_numbers_is_refused():
    restore, (*rules, _) = ggp.Encoding(ggp.load("maze")).__reduce__()
    with pytest.raises(ggp.UsageError, match="other numbers"):
        restore(*rules, "0")


@pytest.mark.parametrize("name", ["goofspiel", "kuhn_poker"])
def test_supersuit_vectorises_it(name):
    supersuit = pytest.importorskip("supersuit", reason="SuperSuit has no wheels for newer Pythons; .ci/run has it")
    env = supersuit.pettingzoo_env_to_vec_env_v1(ggp.to_pettingzoo(ggp.load(name), parallel=True, strict=True))
    envs = supersuit.concat_vec_envs_v1(env, 3)
    seen, _ = envs.reset(seed=1)
    ends = np.zeros(6)
    for _ in range(20):
        seen, rewards, terminated, *_ = envs.step(last_legal(seen["action_mask"]))
        ends += terminated
        assert rewards.sum() == 0
    assert ends.min() >= 2
