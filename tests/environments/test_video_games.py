"""Video games as arrays, held against `Game.next` and `Game.observe`."""

import copy
import math
import pickle
from collections import Counter

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import gamemaster
import ggp
from tests.support.infos import assert_same_info
from tests.support.processes import run_python

# A coin lies to the right, and beyond it a trap that takes some health. A potion to the left stops all side steps.
CORRIDOR = """BasicGame square_size=10
    SpriteSet
        trap   > Immovable hidden=True
        coin   > Resource limit=4
        potion > Immovable
        door   > Door
        ghost  > Immovable
        dart   > Missile orientation=RIGHT speed=0.3
        hero   >
            walker  > OrientedAvatar rotateInPlace=False healthPoints=4
            climber > VerticalAvatar
    LevelMapping
        t > trap
        c > coin
        p > potion
        d > door
        g > ghost
        - > dart
        A > walker
    InteractionSet
        hero EOS      > stepBack
        coin hero     > collectResource scoreChange=2
        hero trap     > subtractHealthPoints value=1 scoreChange=-1
        walker potion > transformTo stype=climber
        door hero     > killSprite scoreChange=5
    TerminationSet
        SpriteCounter stype=door win=True
        Timeout limit=8 win=False
--- level ---
pActd
p   -
"""

# Each sprite makes another in every tick, and the avatar gets a point.
SWARM = """BasicGame
    SpriteSet
        germ   > SpawnPoint stype=germ cooldown=1
        avatar > MovingAvatar
    LevelMapping
        g > germ
    InteractionSet
        avatar EOS  > stepBack
        avatar TIME > stepBack nextExecution=1 timer=1 repeating=True scoreChange=1
    TerminationSet
        Timeout limit=100 win=True
--- level ---
Ag
"""


def shown(encoding, observation):
    """The features of a flat observation that are not 0."""
    return {encoding.features[number]: observation[number] for number in np.flatnonzero(observation)}


def cover_of(sight, type, rows, columns):
    """How much of each cell the sprites of a type cover."""
    cover = np.zeros((rows, columns))
    for sprite in (sprite for sprite in sight.sprites if sprite.type == type):
        across, down = np.abs(np.arange(columns) - sprite.x), np.abs(np.arange(rows) - sprite.y)
        cover += np.outer((1 - down).clip(0), (1 - across).clip(0))
    return cover.clip(0, 1)


@pytest.mark.parametrize("name", ["beekeeper", "lighthouse", "crates", "corridor"])
def test_rows_play_and_show_the_game(name):
    game = ggp.loads(CORRIDOR) if name == "corridor" else ggp.load(name)
    env = ggp.VectorEnv(game, 3, seed=1, planes=True)
    encoding = env.encoding
    types = {plane: name.split()[1] for plane, name in enumerate(encoding.planes) if name.startswith("(sprite ")}
    states = [game.initial] * env.n
    for _ in range(60):
        actions = env.random_actions()
        step = env.step(actions)
        for row, before in enumerate(states):
            joint, reached = env.last_step(row)
            assert joint[0] == encoding.moves[actions[row, 0]] and reached == game.next(before, joint)
            assert step.score[row] == game.observe(reached).score
            assert step.score_change[row] == step.score[row] - game.observe(before).score
            assert step.terminated[row] == game.is_terminal(reached) and not step.truncated[row]
            assert step.goals[row, 0] == (game.goals(reached)[0] if step.terminated[row] else 0)
            state = states[row] = game.initial if step.terminated[row] else reached
            assert env.state(row) == state
            assert (step.legal_mask[row, 0] == encoding.mask_of(game.legal(state, "player"))).all()
            assert (step.observation[row, 0] == encoding.observe(state)).all()
            sight = game.observe(state)
            covers = [cover_of(sight, type, *encoding.shape[1:]) for type in types.values()]
            assert np.allclose(step.observation[row, 0, list(types)], covers, atol=1e-6)


def test_what_a_learner_sees():
    game = ggp.loads(CORRIDOR)
    flat, planes = ggp.Encoding(game), ggp.Encoding(game, planes=True)
    state = game.initial
    for move in ("right", "right", "down"):
        state = game.next(state, move)
    assert shown(flat, flat.observe(state)) == pytest.approx(
        {
            "(sprite potion 0 0)": 1,
            "(sprite potion 0 1)": 1,
            "(sprite door 4 0)": 1,
            "(sprite dart 4 1)": 0.4,  # It has left the screen by 0.3 in each tick but its first.
            "(sprite walker 3 1)": 1,
            "(health walker 3 1)": 0.75,
            "(facing down)": 1,
            "(holds coin)": 0.25,
            "tick": 3 / 2000,
        }
    )
    laid_out = planes.observe(state)
    assert laid_out.shape == (len(planes.planes), 2, 5) and laid_out.dtype == planes.dtype == np.float32
    assert laid_out[planes.planes.index("(health walker ?x ?y)"), 1, 3] == 0.75
    assert (laid_out[planes.planes.index("(holds coin)")] == 0.25).all()


def test_a_hidden_sprite_leaves_no_trace():
    games = [ggp.loads(CORRIDOR.replace("pActd", level)) for level in ("pActd", "pAc d")]
    with_trap, without = (ggp.Encoding(game).observe(game.initial) for game in games)
    assert (with_trap == without).all()


def test_all_levels_have_the_same_actions_and_planes():
    games = [ggp.loads(CORRIDOR), ggp.loads(CORRIDOR.partition("pActd")[0] + "Agd\n")]
    first, second = (ggp.Encoding(game, planes=True) for game in games)
    assert (first.moves, first.planes) == (second.moves, second.planes)
    assert second.observe(games[1].initial)[second.planes.index("(sprite ghost ?x ?y)")].tolist() == [[0, 1, 0]]


def test_it_is_rendered_as_a_board():
    game = ggp.load("crates")
    single = ggp.to_gymnasium(game, render_mode="ansi")
    many = ggp.to_gymnasium_vector(game, 2, render_mode="ansi")
    single.reset()
    many.reset()
    start = single.render()
    single.step(single.encoding.action_of("up"))
    many.step(list(map(many.encoding.action_of, ["up", "nil"])))
    assert many.render()[0] == single.render() != many.render()[1]
    assert len(start.splitlines()) >= ggp.Encoding(game, planes=True).shape[1]


def test_a_healed_sprite_stays_in_the_space():
    env = ggp.to_gymnasium(ggp.loads(CORRIDOR.replace("subtractHealthPoints value=1", "addHealthPoints value=2")))
    env.reset()
    *_, (observation, *_) = (env.step(env.encoding.action_of("right")) for _ in range(2))
    assert shown(env.encoding, observation)["(health walker 3 0)"] == 1.5 and observation in env.observation_space


def test_a_seed_repeats_chance_and_rows_draw_their_own():
    def rolls(seed):
        env = ggp.VectorEnv(ggp.load("beekeeper"), 400, seed=seed)
        env.step(env.random_actions())
        return [env.last_step(row)[0][1] for row in range(env.n)]

    assert rolls(1) == rolls(1) != rolls(2)
    assert len(Counter(rolls(1))) == pytest.approx(1024 * (1 - math.exp(-400 / 1024)), abs=30)


def test_it_begins_from_given_states_and_restarts_from_the_first():
    game = ggp.loads(CORRIDOR)
    late = game.next(game.next(game.initial, "right"), "right")
    env = ggp.VectorEnv(game, 2)
    assert env.reset(states=[late, game.initial]).score.tolist() == [1, 0]
    step = env.step([[env.encoding.action_of("right")]] * 2)
    _, _, terminated, goals, _ = step
    assert (terminated.tolist(), goals.tolist()) == ([True, False], [[100], [0]])
    assert (step.score.tolist(), step.score_change.tolist()) == ([6, 2], [5, 2])
    assert env.state(0) == game.initial and pickle.loads(pickle.dumps(step)).score.tolist() == [6, 2]


@pytest.mark.parametrize(("reward", "expected"), [("goal", [0, 0, 1]), ("score", [2, -1, 5])])
def test_rewards(reward, expected):
    env = ggp.to_gymnasium(ggp.loads(CORRIDOR), reward=reward)
    env.reset()
    steps = [env.step(env.encoding.action_of("right")) for _ in range(3)]
    assert [step[1] for step in steps] == expected
    assert [step[4]["score"] for step in steps] == [2, 1, 6] and steps[-1][4]["goal"] == 100


@pytest.mark.parametrize("reward", ["goal", "score"])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_adapter_is_a_sync_vector_env_of_the_single_one(mode, reward):
    game = ggp.loads(CORRIDOR)
    rng = np.random.default_rng(1)
    ours = ggp.to_gymnasium_vector(game, 6, planes=True, reward=reward, autoreset_mode=mode)
    theirs = SyncVectorEnv([lambda: ggp.to_gymnasium(game, planes=True, reward=reward)] * 6, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    results = [env.reset(seed=1) for env in (ours, theirs)]
    keys = set()
    for _ in range(40):
        (*arrays, info), (*expected, expected_info) = results
        for own, other in zip(arrays, expected, strict=True):
            assert own.dtype == other.dtype and np.array_equal(own, other)
        assert_same_info(info, expected_info)
        keys |= info.get("final_info", info).keys()
        if mode is AutoresetMode.DISABLED and len(arrays) > 1 and arrays[2].any():
            results = [env.reset(options={"reset_mask": arrays[2]}) for env in (ours, theirs)]
        else:
            actions = rng.integers(ours.single_action_space.n, size=6)
            results = [env.step(actions) for env in (ours, theirs)]
    assert {"goal", "illegal", "score"} <= keys


def test_too_many_sprites_truncate_a_game_without_a_result():
    game = ggp.loads(SWARM)
    state = game.initial
    with pytest.raises(ggp.LimitError):
        for _ in range(100):
            state = game.next(state, "nil")
    last = game.observe(state)
    assert last.score > 0
    rows = ggp.VectorEnv(game, 2)
    single = ggp.to_gymnasium(game, reward="score")
    many = ggp.to_gymnasium_vector(game, 1, reward="score")
    nil = rows.encoding.action_of("nil")
    single.reset()
    many.reset()
    *earlier, step = (rows.step([[nil]] * 2) for _ in range(last.tick + 1))
    assert step.truncated.all() and not any(own.truncated.any() for own in earlier)
    assert not (step.terminated.any() or step.goals.any() or step.score_change.any())
    assert step.score[0] == last.score and rows.state(1) == game.initial
    for env, action in ((single, nil), (many, [nil])):
        *_, (_, *outcome, info) = (env.step(action) for _ in range(last.tick + 1))
        assert np.ravel(outcome).tolist() == [0, False, True] and "goal" not in info and info["score"] == last.score
    with pytest.raises(ggp.UsageError, match="over before its first move"):
        rows.reset(states=rows.last_step(0)[1])


def test_an_avatar_without_a_choice_gets_the_result_in_one_step():
    game = ggp.loads(SWARM.replace("MovingAvatar", "NullAvatar").replace("limit=100", "limit=3"))
    state = game.initial
    while not game.is_terminal(state):
        state = game.next(state, "nil")
    single = ggp.to_gymnasium(game, reward="score")
    many = ggp.to_gymnasium_vector(game, 1, reward="score")
    for env, action in ((single, 0), (many, [0])):
        observation, info = env.reset()
        assert info["score"] == 0 and (observation == env.encoding.observe(game.initial)).all()
        assert np.ravel(env.step(action)[1:4]).tolist() == [game.observe(state).score, True, False]


@pytest.mark.filterwarnings("ignore:.*(unconventional shape|alternative render modes|image)")
@pytest.mark.parametrize(("name", "planes"), [("beekeeper", True), ("lighthouse", False), ("crates", False)])
def test_gymnasiums_own_check_passes(name, planes):
    check_env(ggp.to_gymnasium(ggp.load(name), planes=planes, render_mode="ansi"))


KINDS = {
    "vector": (lambda game: ggp.VectorEnv(game, 3, planes=True), [[1], [4], [5]]),
    "single": (lambda game: ggp.to_gymnasium(game, reward="score"), 3),
    "many": (lambda game: ggp.to_gymnasium_vector(game, 3, reward="score"), [1, 4, 5]),
}


def play_on(kind, env):
    return [np.asarray(part).tolist() for _ in range(20) for part in env.step(KINDS[kind][1])[:4]]


def in_mid_game(kind):
    env = KINDS[kind][0](ggp.load("beekeeper"))
    env.reset(seed=3)
    play_on(kind, env)
    return env


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_plays_as_the_original(kind):
    env = in_mid_game(kind)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert play_on(kind, twins[0]) == play_on(kind, twins[1]) == play_on(kind, env)


def test_a_pickle_goes_on_in_another_process_without_the_kernels_of_circuits(tmp_path):
    env = in_mid_game("vector")
    path = tmp_path / "env"
    path.write_bytes(pickle.dumps(env))
    program = """import pickle, pathlib, sys
step = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()).step([[3]] * 3)
print(step.observation.tobytes().hex(), "ggp.reasoner.lanes.engine" in sys.modules)"""
    result = run_python("-c", program, path)
    assert result.stdout.split() == [env.step([[3]] * 3).observation.tobytes().hex(), "False"], result.stderr


def test_an_array_player_sees_what_it_was_trained_on():
    game = ggp.loads(CORRIDOR)
    env = ggp.to_gymnasium(game, planes=True)
    right = env.encoding.action_of("right")
    seen = []

    def policy(observation, legal_mask):
        seen.append(observation)
        return right

    assert gamemaster.match(game, [ggp.ArrayPlayer(policy, planes=True)], startclock=60, playclock=60).goals == [100]
    assert np.array_equal(seen, [env.reset()[0], env.step(right)[0], env.step(right)[0]])


def test_refusals():
    game = ggp.load("crates")
    encoding = ggp.Encoding(game)
    for wrong, text in [
        (lambda: ggp.to_pettingzoo(game), "PettingZoo needs a game in GDL"),
        (lambda: ggp.to_openspiel(game), "OpenSpiel needs a game in GDL"),
        (lambda: ggp.to_gymnasium(game, reward="points"), "goal or score"),
        (lambda: ggp.to_gymnasium(ggp.load("maze"), reward="score"), "no score"),
        (lambda: encoding.state_of(encoding.observe(game.initial)), "does not tell the state"),
        (lambda: encoding.observe(ggp.load("crates_lvl1").initial), "not of this game"),
        (lambda: ggp.VectorEnv(game, 10**9), "fit into memory"),
    ]:
        with pytest.raises(ggp.UsageError, match=text):
            wrong()
    with pytest.raises(ggp.IllegalMoveError, match="row 0"):
        ggp.VectorEnv(game, 1).step([[5]])
