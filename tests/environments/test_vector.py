import subprocess
import sys

import numpy as np
import pytest

import ggp
from ggp.core.batch import MAX_PLIES
from ggp.library import bundled_games


def legal_in(encoding, mask):
    return tuple(encoding.moves[action] for action in np.flatnonzero(mask))


def holding(encoding, observation):
    return {encoding.features[number] for number in np.flatnonzero(observation)}


@pytest.mark.parametrize("name", bundled_games())
def test_it_agrees_with_the_game_step_by_step(name):
    """Row 520 is in a second pass of the lanes. Where the state is hidden, a seat's features are kept by hand."""
    game = ggp.load(name)
    rows = (0, 520)
    env = ggp.VectorEnv(game, 530, seed=1)
    step = env.reset()
    encoding = env.encoding
    ends = 0
    states = dict.fromkeys(rows, game.initial)
    known = {(row, role): set() for row in rows for role in encoding.seats}
    while ends < 2:
        actions = env.random_actions()
        before = step
        step = env.step(actions)
        for row, state in states.items():
            moves, reached = env.last_step(row)
            assert reached == game.next(state, moves) and step.terminated[row] == game.is_terminal(reached)
            states[row] = game.initial if step.terminated[row] else reached
            ends = ends + step.terminated[row]
            assert env.state(row) == states[row]
            for seat, role in enumerate(encoding.seats):
                move = moves[game.roles.index(role)]
                seen = game.sees(state, moves, role)
                assert move == encoding.moves[actions[row, seat]]
                assert legal_in(encoding, before.legal_mask[row, seat]) == game.legal(state, role)
                assert step.goals[row, seat] == (step.terminated[row] and game.goals(reached)[game.roles.index(role)])
                known[row, role] |= {f"(did {move})", *(f"(seen {percept})" for percept in seen)}
                expected = known[row, role] | {f"(sees {percept})" for percept in seen}
                if step.terminated[row]:
                    expected = known[row, role] = set()
                expected = expected if encoding.is_hidden else set(game.facts(states[row]))
                assert holding(encoding, step.observation[row, seat]) == expected


def test_hidden_facts_do_not_change_an_observation_and_chance_is_uniform():
    game = ggp.load("kuhn_poker")
    env = ggp.VectorEnv(game, 6000, seed=2)
    step = env.step(env.random_actions())
    views = {}
    deals = []
    for row in range(env.n):
        deal = env.last_step(row)[0][2].args
        deals.append(deal)
        views.setdefault(deal[0], set()).add(step.observation[row, 0].tobytes())
    assert [len(own) for own in views.values()] == [1, 1, 1] and len(set.union(*views.values())) == 3
    assert all(900 < deals.count(deal) < 1100 for deal in set(deals)) and len(set(deals)) == 6
    turn = ggp.Turn.of(game, "first", after="(deal king jack)")
    assert {env.encoding.observe(turn).tobytes()} == views["king"]


def test_a_seed_repeats_it_and_arrays_stay_as_they_were():
    def play(env):
        steps = [env.reset(seed=5), *(env.step(env.random_actions()) for _ in range(30))]
        return np.array([step.observation for step in steps])

    first, second = (play(ggp.VectorEnv(ggp.load("pig"), 8)) for _ in range(2))
    assert (first == second).all() and (first[1] != first[-1]).any()


def test_an_illegal_action_is_named_and_nothing_is_lost():
    game = ggp.load("tic_tac_toe")
    env = ggp.VectorEnv(game, 4, seed=1)
    actions = env.random_actions()
    for action, text in [(env.encoding.action_of("(MARK 1  1)"), r"\(mark 1 1\)"), (-1, "beyond"), (2**40, "beyond")]:
        (wrong := actions.astype(int))[2, 1] = action
        with pytest.raises(ggp.IllegalMoveError, match=rf"row 2, seat 1 \(oplayer\): .*{text}"):
            env.step(wrong)
    for wrong, text in [(actions[:, 0], "shape"), (actions / 1, "whole numbers")]:
        with pytest.raises(ggp.UsageError, match=text):
            env.step(wrong)
    assert env.state(0) == game.initial and env.step(actions.tolist()).legal_mask[:, 1].sum() == 4 * 8


def test_planes_are_the_board_and_lose_nothing():
    game = ggp.load("connect_four")
    state = game.next(game.next(game.initial, "(drop 3)"), "(drop 3)")
    env = ggp.VectorEnv(game, 2, planes=True)
    planes = env.reset(states=[game.initial, state]).observation[1, 0]
    encoding = env.encoding
    discs = {name: np.argwhere(plane).tolist() for name, plane in zip(encoding.planes, planes, strict=True)}
    first, second = (discs[f"(cell ?x ?y {role})"] for role in game.roles)
    assert (first, second) == ([[0, 2]], [[1, 2]]) and planes.shape[1:] == (6, 7)
    assert encoding.state_of(planes) == state and (encoding.observe(state) == planes).all()


def test_a_game_that_never_ends_is_cut_off():
    env = ggp.VectorEnv(ggp.loads("(role p) (legal p go) (goal p 7) (<= terminal (true end))"), 1)
    steps = [env.step([[0]]) for _ in range(MAX_PLIES)]
    assert [step.truncated[0] for step in steps].index(True) == MAX_PLIES - 1
    assert not any(step.terminated[0] or step.goals.any() for step in steps)
    assert not env.step([[0]]).truncated[0]


@pytest.mark.parametrize(
    ("make", "error", "text"),
    [
        (lambda: ggp.VectorEnv(ggp.load("maze", "prover"), 1), ggp.CircuitError, "maze is on the prover"),
        (lambda: ggp.VectorEnv("maze", 1), ggp.UsageError, "ggp.load"),
        (lambda: ggp.VectorEnv(ggp.load("maze"), 10**15), ggp.UsageError, "memory"),
        (lambda: ggp.VectorEnv(ggp.load("maze"), 1, seed=-1), ggp.UsageError, "seed"),
        (lambda: ggp.VectorEnv(ggp.load("buttons"), 1, planes=True), ggp.UsageError, "no board"),
        (lambda: ggp.Encoding(game := ggp.load("kuhn_poker")).observe(game.initial), ggp.UsageError, "Turn"),
    ],
)
def test_refusals(make, error, text):
    with pytest.raises(error, match=text):
        make()


def test_a_function_over_arrays_plays():
    def first_free_cell(observation, mask):
        assert observation.shape == (ggp.Encoding(game).shape)
        return mask.argmax()

    game = ggp.load("tic_tac_toe")
    turn = ggp.Turn.of(ggp.load("tic_tac_toe", "prover"), "oplayer", after="(mark 1 1)")
    assert ggp.ask(ggp.ArrayPlayer(first_free_cell), turn).move == "(mark 1 2)"


def test_a_missing_library_gives_its_install_command_and_importing_needs_none():
    program = """
import sys, ggp
assert "numba" not in sys.modules
sys.modules.update(dict.fromkeys(["pyspiel", "gymnasium", "pettingzoo"]))
for extra in ["openspiel", "pettingzoo", "gymnasium"]:
    try:
        getattr(ggp, f"to_{extra}")(ggp.load("maze", "prover"))
    except ImportError as failure:
        print(failure)
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert [line.split()[-1] for line in output.splitlines()] == [
        "'ggp[openspiel]'",
        "'ggp[pettingzoo]'",
        "'ggp[gymnasium]'",
    ]
