"""What searches may count on in every engine. A new engine gets a line in `GAMES`."""

import functools
import itertools
import pickle
import random

import numpy as np
import pytest

import ggp
from ggp.core.batch import CUT_OFF, TERMINAL, UNCLEAR, new_batch
from ggp.core.game import engine_of
from ggp.core.stepper import percept_key
from ggp.core.terms import Term, canonical
from ggp.runtime.bits import unpack_flags
from tests.support.engines import PLAIN_GAMES

# Turns, simultaneous moves, a puzzle, chance, and hidden information.
RULESHEETS = ["tic_tac_toe", "goofspiel", "buttons", "pig", "kuhn_poker"]
GAMES = PLAIN_GAMES | {
    f"{name} on the {kind}": functools.partial(ggp.load, name, kind)
    for name in RULESHEETS
    for kind in ("prover", "circuit")
}
GAMES |= {name: functools.partial(ggp.load, name) for name in ("crates", "beekeeper")}
PLAYOUTS = 8
MOST_PLIES = 320


@pytest.fixture(scope="module", params=GAMES)
def game(request):
    return GAMES[request.param]()


@pytest.fixture(scope="module")
def engine(game):
    return engine_of(game)


@pytest.fixture(scope="module")
def steps(engine):
    """The steps of some whole random games, each as a state, a joint move and the next state."""
    rng = random.Random(1)
    steps = []
    while len(steps) < 60:
        state = engine.initial
        while not engine.is_terminal(state):
            moves = tuple(map(rng.choice, engine.legal(state)))
            steps.append((state, moves, engine.advance(state, moves)))
            state = steps[-1][2]
    return steps


@pytest.fixture(scope="module")
def states(engine, steps):
    return [engine.initial, *(following for _, _, following in steps)]


def numbers_of(engine, moves):
    return [engine.move_number(role, move) for role, move in enumerate(moves)]


def moves_in_play(engine, state):
    return [()] * len(engine.roles) if engine.is_terminal(state) else engine.legal(state)


def assert_described(engine, info, states):
    assert info.is_terminal.tolist() == list(map(engine.is_terminal, states))
    assert info.goals.tolist() == list(map(engine.goals, states))
    assert info.goal_counts.tolist() == [list(map(len, engine.goal_values(state))) for state in states]
    assert info.legal_counts.tolist() == [list(map(len, moves_in_play(engine, state))) for state in states]


def test_facts_moves_and_percepts_are_canonical_and_sorted(engine, steps):
    for state, moves, following in steps:
        legal = engine.legal(state)
        assert len(legal) == len(engine.roles)
        for terms in [*legal, *(engine.percepts(state, moves, role) for role in range(len(moves)))]:
            assert terms == tuple(sorted(set(map(canonical, terms))))
            assert all(isinstance(term, Term) for term in terms)
        assert isinstance(following, frozenset)
        assert all(fact == canonical(fact) and engine.may_hold(fact) for fact in following)


def test_a_step_depends_on_the_state_and_the_moves_alone(engine, steps):
    for state, moves, following in reversed(steps):
        assert engine.advance(frozenset(sorted(state)), moves) == following


def test_the_declared_traits_hold(engine, steps):
    traits = engine.traits
    assert all(len(engine.legal(state)[role]) == 1 for state, _, _ in steps for role in traits.onlookers)
    seen = [engine.percepts(state, moves, role) for state, moves, _ in steps for role in traits.seats]
    assert any(seen) == traits.has_percepts
    assert traits.can_be_stopped or not any(engine.is_stop(move) for _, moves, _ in steps for move in moves)


def test_goals_keep_to_their_range(engine, states):
    for role in range(len(engine.roles)):
        lowest, highest = engine.goal_range(role)
        assert lowest <= 0
        for state in states:
            values = engine.goal_values(state)[role]
            assert list(values) == sorted(values)
            assert engine.goals(state)[role] == max(values, default=0)
            assert all(lowest <= value <= highest for value in values)


def test_states_and_moves_come_back_from_their_packed_form(engine, states):
    packed = engine.pack(states)
    assert engine.unpack(packed) == states
    assert engine.unpack(packed[[2, 0]]) == [states[2], states[0]]
    for state in states:
        for role, moves in enumerate(moves_in_play(engine, state)):
            assert tuple(engine.move_text(engine.move_number(role, move)) for move in moves) == moves


def test_the_stepper_describes_states_as_single_calls_do(engine, states):
    stepper = engine.stepper()
    packed = engine.pack(states)
    assert_described(engine, stepper.inspect(packed), states)
    legal = stepper.legal_moves(packed)
    expected = [moves_in_play(engine, state) for state in states]
    assert legal.counts.tolist() == [list(map(len, by_role)) for by_role in expected]
    assert list(map(engine.move_text, legal.moves)) == [move for by_role in expected for own in by_role for move in own]
    rows = unpack_flags(stepper.bits(packed))
    assert [{stepper.facts[bit] for bit in np.flatnonzero(row)} for row in rows] == states
    assert sorted(stepper.best_order(packed)) == list(range(len(states)))


def test_keys_and_hashes_are_equal_just_where_states_are(engine, states):
    stepper = engine.stepper()
    twice = states * 2
    for keys in (stepper.keys(engine.pack(twice)), stepper.hashes(engine.pack(twice)).tolist()):
        assert list(map(keys.index, keys)) == list(map(twice.index, twice))


def test_the_stepper_advances_and_sees_as_single_calls_do(engine, steps):
    stepper = engine.stepper()
    before, joint_moves, after = map(list, zip(*steps, strict=True))
    numbers = np.array([numbers_of(engine, moves) for moves in joint_moves], np.int32)
    assert engine.unpack(stepper.advance(engine.pack(before), numbers)) == after
    packed, seen = stepper.advance_and_see(engine.pack(before), numbers)
    assert engine.unpack(packed) == after
    roles = range(len(engine.roles))
    assert seen.tolist() == [[percept_key(engine.percepts(*step[:2], role)) for role in roles] for step in steps]


def test_children_come_by_parent_and_then_by_the_move_of_the_lead(engine, states):
    parents = states[: 12 if engine.traits.chance_role is None else 3]
    for lead in range(len(engine.roles)):
        expected = [
            (place, moves, engine.advance(state, moves))
            for place, state in enumerate(parents)
            for moves in sorted(itertools.product(*moves_in_play(engine, state)), key=lambda joint: joint[lead])
        ]
        found = []
        for part in engine.stepper().expand(engine.pack(parents), lead):
            children = engine.unpack(part.states)
            assert_described(engine, part.info, children)
            joint_moves = [tuple(map(engine.move_text, numbers)) for numbers in part.moves]
            found += zip(part.parents, joint_moves, children, strict=True)
        assert found == expected


def batch_for(engine):
    roles = len(engine.roles)
    return new_batch(PLAYOUTS, roles, path_plies=1, leaf_moves=2048, trail_plies=MOST_PLIES, goal_plies=MOST_PLIES)


def played(engine, batch, starts, seed=1):
    simulator = engine.simulator(seed)
    simulator.start_from(engine.pack(starts))
    assert simulator.run(batch, PLAYOUTS)
    return batch


def test_playouts_are_legal_games_from_their_own_starts(engine, states):
    starts = states[:PLAYOUTS]
    batch = played(engine, batch_for(engine), starts)
    assert (batch.endings == TERMINAL).all()
    for playout, state in enumerate(starts):
        for ply in range(batch.plies[playout]):
            moves = list(map(engine.move_text, batch.trails[playout, ply]))
            assert all(move in own for move, own in zip(moves, moves_in_play(engine, state), strict=True))
            goals = [own[0] if len(own) == 1 else UNCLEAR for own in engine.goal_values(state)]
            assert batch.goal_trails[playout, ply].tolist() == goals
            state = engine.advance(state, moves)
        assert engine.is_terminal(state)
        assert batch.goals[playout].tolist() == engine.goals(state)


def test_a_playout_follows_its_path_lists_its_leaf_and_stops_at_its_limit(engine, steps):
    state, moves, leaf = steps[0]
    batch = batch_for(engine)
    batch.paths[0] = np.array(numbers_of(engine, moves))[:, None]
    batch.path_lengths[:] = 1
    batch.limits[:] = 1
    played(engine, batch, [state])
    listed = [engine.move_number(role, move) for role, own in enumerate(engine.legal(leaf)) for move in own]
    assert batch.leaf_counts.tolist() == [list(map(len, engine.legal(leaf)))] * PLAYOUTS
    assert batch.leaf_moves[:, : len(listed)].tolist() == [listed] * PLAYOUTS
    assert batch.plies.tolist() == [1] * PLAYOUTS
    assert batch.endings.tolist() == [CUT_OFF] * PLAYOUTS


def test_the_seed_decides_the_playouts(engine):
    first, again, other = (played(engine, batch_for(engine), [engine.initial], seed).trails for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_the_game_and_its_states_survive_a_pickle(game):
    moves = [game.legal(game.initial, role)[0] for role in game.roles]
    copy, state = pickle.loads(pickle.dumps((game, game.initial)))
    assert (copy.name, copy.engine, copy.roles) == (game.name, game.engine, game.roles)
    assert copy.next(state, moves) == game.next(game.initial, moves)
