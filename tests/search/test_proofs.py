"""Proofs and tactics, against exhaustive search on the prover."""

import functools
import random

import numpy as np
import pytest

import ggp
from ggp.core.batch import new_batch
from ggp.core.game import engine_of, facts_of
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.planting import TreeParts
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.settings import TreeSettings
from ggp.search.options import TreeOptions
from tests.support.rules import GAMBLE, THREE_ROLES, after


def children(engine, state):
    """Of a game in which one role chooses at a time: that role, and the state after each of its moves."""
    legal = engine.legal(state)
    role = max(range(len(legal)), key=lambda role: len(legal[role]))
    return role, {
        m: engine.advance(state, [m if r == role else own[0] for r, own in enumerate(legal)]) for m in legal[role]
    }


def exact_values(engine):
    @functools.cache
    def value(state):
        if engine.is_terminal(state):
            return tuple(max(own) for own in engine.goal_values(state))
        role, states = children(engine, state)
        return max(map(value, states.values()), key=lambda goals: goals[role])

    return value


def some_states(engine, count):
    rng = random.Random(1)
    state = engine.initial
    for _ in range(count):
        yield state
        state = engine.advance(state, list(map(rng.choice, engine.legal(state))))
        state = engine.initial if engine.is_terminal(state) else state


def searched(engine, state, iterations=200_000, transpositions=False, endings=None, tactics=None):
    options = TreeOptions(iterations=iterations, urgency=False, memory=32, batch=min(16, engine.search_batch))
    parts = TreeParts(TreeSettings(solver=True, transpositions=transpositions), endings, tactics)
    search = TreeSearch(engine, state, options, 1, parts)
    return search, search.run(Limit(iterations=iterations))


@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize("transpositions", [False, True])
def test_proven_moves_are_the_best(depth, transpositions):
    engine = engine_of(ggp.load("tic_tac_toe"))
    value = exact_values(engine)
    tactics = engine.without_blunders([0, 1], depth, 1e8) if depth else None
    for state in [state for state in some_states(engine, 30) if state != engine.initial]:
        role, states = children(engine, state)
        search, done = searched(
            engine, state, endings=prove_endings(engine), transpositions=transpositions, tactics=tactics
        )
        best = search.result(role, random.Random())
        assert done < 200_000 and best.value == value(states[best.move])[role] == value(state)[role]


@pytest.mark.parametrize("role", [0, 1])
def test_a_kept_tree_with_tactics_plays_the_best_move_to_the_end(role):
    engine = engine_of(ggp.load("tic_tac_toe"))
    rng = random.Random(1)
    value = exact_values(engine)
    tactics = engine.without_blunders([0, 1], 2, 1e8)
    for _ in range(20):
        state = engine.initial
        search, _ = searched(engine, state, endings=prove_endings(engine), transpositions=True, tactics=tactics)
        while not engine.is_terminal(state):
            search.run(Limit(iterations=50_000))
            moves = list(map(rng.choice, engine.legal(state)))
            moves[role] = search.result(role, rng).move
            before = value(state)[role]
            state = engine.advance(state, moves)
            search.advance([moves], state)
            assert value(state)[role] >= before


def test_transpositions_shorten_a_proof():
    engine = engine_of(ggp.load("tic_tac_toe"))
    plain, shared = (
        searched(engine, engine.initial, 500_000, endings=prove_endings(engine), transpositions=x)
        for x in (False, True)
    )
    assert {search.result(0, random.Random()).value for search, _ in (plain, shared)} == {50}
    assert shared[1] < 0.75 * plain[1]


def test_each_of_three_roles_is_proven_to_play_for_itself(engine):
    engine = engine_of(ggp.loads(THREE_ROLES, engine))
    search, done = searched(engine, engine.initial, 50_000)
    # With four stones left b loses whatever it takes, and one of its two moves gives the game to a.
    assert done < 50_000 and search.result(0, random.Random())[:2] == ("(take 1)", 50)
    for state in some_states(engine, 12):
        role, states = children(engine, state)
        wins = [
            m for m, after in states.items() if engine.is_terminal(after) and engine.goal_values(after)[role] == (100,)
        ]
        assert not wins or searched(engine, state, 50_000)[0].result(role, random.Random()).move in wins


def test_a_lucky_draw_proves_nothing():
    engine = engine_of(ggp.loads(GAMBLE))
    best = searched(engine, engine.initial, 3000)[0].result(0, random.Random())
    assert best.move == "bold" and best.value == pytest.approx(75, abs=5)


def race(winner):
    """The first role picks how long the game lasts, and that is all."""
    return f"""(role a) (role b) (init start) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6)
    (legal b wait) (<= (legal a wait) (not (true start))) (<= (legal a (last ?n)) (true start) (succ ?m ?n))
    (<= (next (left ?n)) (does a (last ?n))) (<= (next (left ?m)) (true (left ?n)) (succ ?m ?n))
    (<= terminal (true (left 1))) (goal {winner} 100) (<= (goal ?r 0) (role ?r) (distinct ?r {winner}))
    (<= (goal ?r 100) (role ?r) (true start))"""


@pytest.mark.parametrize(("winner", "move"), [("a", "(last 2)"), ("b", "(last 6)")])
def test_it_wins_soon_and_loses_late(winner, move, engine):
    engine = engine_of(ggp.loads(race(winner), engine))
    assert searched(engine, engine.initial, 500)[0].result(0, random.Random()).move == move


def sensible_moves(engine, state, depth):
    def has_won(state, role):
        return engine.is_terminal(state) and engine.goal_values(state)[role] == (100,)

    role, states = children(engine, state)
    wins = [move for move, child in states.items() if has_won(child, role)]
    if wins:
        return wins
    if depth == 1:
        return list(states)
    replies = {m: [] if engine.is_terminal(x) else children(engine, x)[1].values() for m, x in states.items()}
    return [move for move in states if not any(has_won(x, 1 - role) for x in replies[move])] or list(states)[:1]


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("name", ["tic_tac_toe", "connect_four"])
def test_tactics_leave_out_just_the_blunders(name, depth):
    engine = engine_of(ggp.load(name))
    simulator = engine.without_blunders([0, 1], depth, 1e8).simulator(1)
    batch = new_batch(1, 2, leaf_moves=20)
    pruned = 0
    for state in some_states(engine, 150):
        simulator.start_from(engine.pack([state]))
        simulator.run(batch, 1)
        listed = {engine.move_text(number) for number in batch.leaf_moves[0, : batch.leaf_counts[0].sum()]}
        assert (
            listed | {"noop"} == {"noop", *sensible_moves(engine, state, depth)}
            or len(sum(engine.legal(state), ())) == 2
        )
        pruned += len(listed) < len(sum(engine.legal(state), ()))
    assert pruned > 10


def test_a_blunder_that_tactics_left_out_can_still_be_followed():
    game = ggp.load("connect_four")
    engine = engine_of(game)
    moves = ["(drop 1)", "(drop 7)", "(drop 1)", "(drop 7)"]
    tactics = engine.without_blunders([0, 1], 2, 1e8)
    search, _ = searched(engine, facts_of(after(game, *moves)), 5000, tactics=tactics)
    search.advance([("(drop 1)", "noop"), ("noop", "(drop 4)")], facts_of(after(game, *moves, "(drop 1)", "(drop 4)")))
    search.run(Limit(iterations=5000))
    assert search.result(0, random.Random())[:2] == ("(drop 1)", 100)


def test_tactics_give_up_past_their_budget():
    assert engine_of(ggp.load("connect_four")).without_blunders([0, 1], 2, 1000) is None


def test_proofs_survive_compaction_and_two_threads():
    engine = engine_of(ggp.load("tic_tac_toe"))
    value = exact_values(engine)
    rng = random.Random(1)
    config = TreeSettings(solver=True, transpositions=True, slow_growth_when_full=True)
    state = engine.initial
    options = TreeOptions(threads=2, memory=2, urgency=False)
    search = TreeSearch(engine, state, options, 1, TreeParts(config, prove_endings(engine)))
    while not engine.is_terminal(state):
        calls = iter(np.arange(2000))
        search.run(limit=UNLIMITED.or_when(lambda calls=calls: next(calls, None) is None))
        role, states = children(engine, state)
        move = search.result(role, rng).move
        assert value(states[move]) == (50, 50)
        search.advance(
            [[move if r == role else own[0] for r, own in enumerate(engine.legal(state))]], state := states[move]
        )


@pytest.mark.parametrize(("name", "is_duel"), [("tic_tac_toe", True), ("tic_tac_trio", False)])
def test_tactics_hide_blunders_from_the_tree_only_in_a_duel(name, is_duel):
    engine = engine_of(ggp.load(name))
    simulator = engine.without_blunders(list(range(len(engine.roles))), 2, 1e9, is_duel=is_duel).simulator(1)
    batch = new_batch(1, len(engine.roles), leaf_moves=40)
    pruned = 0
    for state in some_states(engine, 60):
        simulator.start_from(engine.pack([state]))
        simulator.run(batch, 1)
        pruned += batch.leaf_counts[0].tolist() != list(map(len, engine.legal(state)))
    assert pruned > 5 if is_duel else pruned == 0
