"""Replies steer playouts, and change nothing of what a tree lists or proves."""

import random

import numpy as np
import pytest

import ggp
from ggp.core.batch import new_batch
from ggp.core.game import engine_of
from ggp.core.replies import NOWHERE, Replies, Reply
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import Limit
from ggp.search.mcts.planting import TreeParts
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.settings import TreeSettings
from ggp.search.options import TreeOptions
from tests.support.guidance import after_choosing, best_goals

GAMES = 200


@pytest.fixture(scope="module")
def circuit():
    return engine_of(ggp.load("tic_tac_toe"))


def random_replies(circuit):
    """Each cell of tic-tac-toe is a place."""
    rng = random.Random(1)
    marks = sorted(set(circuit.vocabulary.moves) - {"noop"})
    places = np.array([marks.index(move) if move in marks else NOWHERE for move in circuit.vocabulary.moves], np.int32)

    def facts():
        return tuple(rng.sample(range(len(circuit.vocabulary.facts)), rng.randint(0, 1)))

    replies = [Reply(n % 2, *rng.sample(range(9), 2), facts(), facts(), rng.random() < 0.4) for n in range(80)]
    return Replies(places, replies)


def playouts(circuit, policy, paths=None, plies=0):
    """A batch whose games follow some trails for so many plies."""
    batch = new_batch(GAMES, 2, path_plies=9, trail_plies=9, leaf_moves=20)
    if plies:
        batch.paths[:] = paths.trails.transpose(1, 2, 0)
        batch.path_lengths[:] = np.minimum(plies, paths.plies)
    simulator = policy.simulator(1)
    simulator.start_from(circuit.pack([circuit.initial]))
    simulator.run(batch, GAMES)
    return batch


def listed(batch):
    return [moves[: counts.sum()].tolist() for moves, counts in zip(batch.leaf_moves, batch.leaf_counts, strict=True)]


def without_replies(circuit, depth, is_duel=True):
    return circuit.without_blunders([0, 1], depth, 1e8, is_duel=is_duel) if depth else circuit


def wanted(circuit, replies, state, role, last_move, allowed):
    """The moves among which a playout has to draw, and the kind of reply that they are."""
    holds = [fact in state for fact in circuit.vocabulary.facts]
    for is_urgent in (True, False):
        places = {
            own.place
            for own in replies.replies
            if (own.role, own.after, own.is_urgent) == (role, replies.places[last_move], is_urgent)
            and all(holds[fact] for fact in own.holding)
            and not any(holds[fact] for fact in own.failing)
        }
        if moves := [move for move in allowed if replies.places[move] in places]:
            return moves, is_urgent
    return allowed, None


@pytest.mark.parametrize("depth", [0, 2])
def test_among_the_sensible_moves_playouts_prefer_urgent_replies_and_then_the_others(circuit, depth):
    replies = random_replies(circuit)
    games = playouts(circuit, circuit.without_blunders([0, 1], depth, 1e8, replies=replies))
    plain = without_replies(circuit, depth)
    sensible = {ply: listed(playouts(circuit, plain, games, ply)) for ply in range(1, 9)}
    kinds = set()
    for game, trail in enumerate(games.trails):
        state = circuit.initial
        for ply in range(1, games.plies[game]):
            role = ply % 2
            state = circuit.advance(state, list(map(circuit.move_text, trail[ply - 1])))
            moves, kind = wanted(circuit, replies, state, role, trail[ply - 1, 1 - role], sensible[ply][game])
            assert trail[ply, role] in moves
            kinds.add(kind)
    assert kinds == {True, False, None}


@pytest.mark.parametrize(("depth", "is_duel"), [(0, True), (2, True), (2, False)])
def test_a_tree_is_shown_the_same_moves_and_may_take_any_of_them(circuit, depth, is_duel):
    replying = circuit.without_blunders([0, 1], depth, 1e8, is_duel=is_duel, replies=random_replies(circuit))
    plain = without_replies(circuit, depth, is_duel)
    paths = playouts(circuit, circuit)
    for plies in range(1, 9):
        batch = playouts(circuit, replying, paths, plies)
        assert listed(batch) == listed(playouts(circuit, plain, paths, plies))
        assert (batch.trails[:, :plies] == paths.trails[:, :plies]).all()


@pytest.mark.parametrize("depth", [0, 2])
def test_proofs_are_right_whatever_the_replies(circuit, depth):
    policy = circuit.without_blunders([0, 1], depth, 1e8, replies=random_replies(circuit))
    parts = TreeParts(TreeSettings(solver=True, transpositions=True), prove_endings(circuit), policy)
    opened = after_choosing(circuit, circuit.initial, "(mark 1 1)")[1]
    for answer in circuit.legal(opened)[1]:
        state = after_choosing(circuit, opened, answer)[1]
        search = TreeSearch(circuit, state, TreeOptions(threads=1, memory=8, batch=64), 1, parts)
        search.run(Limit(iterations=100_000))
        assert search.result(0, random.Random(1)).bounds == (best_goals(circuit, state)[0],) * 2


def test_replies_at_places_without_moves_change_nothing(circuit):
    places = random_replies(circuit).places
    unreachable = [Reply(role, 4, 9 + fact, (), (), True) for role in (0, 1) for fact in range(20)]
    plain = playouts(circuit, circuit.without_blunders([0, 1], 1, 1e8))
    for own in places, np.full_like(places, NOWHERE):
        policy = circuit.without_blunders([0, 1], 1, 1e8, replies=Replies(own, unreachable))
        assert (playouts(circuit, policy).trails == plain.trails).all()
