"""Tree search by PUCT, with an evaluator that has an opinion of the moves."""

import random

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.limit import Limit
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.settings import TreeSettings
from ggp.search.options import TreeOptions


class Indifferent(Evaluator):
    def values(self, states, info):
        return np.where(info.is_live[:, None], 50, info.goals).astype(np.float32)


class Fond(Indifferent):
    """Of the second column for the first role, and of the sixth for the other."""

    def priors(self, states, legal):
        is_liked = np.isin(
            legal.moves, [self.engine.move_number(0, "(drop 2)"), self.engine.move_number(1, "(drop 6)")]
        )
        return np.where(is_liked, 0.7, 0.05).astype(np.float32)


def search_with(kind, **options):
    engine = engine_of(ggp.load("connect_four"))
    options = TreeOptions(iterations=1, batch=1, c=1e6, **options)
    return TreeSearch(engine, engine.initial, options, 1, settings=TreeSettings(puct=True), evaluator=kind(engine))


def shares(search, role):
    rows = search.statistics(role)
    return {row.move: row.visits / sum(row.visits for row in rows) for row in rows}


def test_without_a_policy_the_priors_are_uniform():
    search = search_with(Indifferent)
    search.run(Limit(iterations=700))
    assert list(shares(search, 0).values()) == pytest.approx([1 / 7] * 7, abs=0.01)


def test_where_values_count_for_little_the_visits_follow_the_priors_at_every_depth():
    search = search_with(Fond, memory=1)
    engine = search.engine
    state = engine.initial
    for role, liked in [(0, "(drop 2)"), (1, "(drop 6)")] * 2:
        search.run(Limit(iterations=3000))  # That fills the tree, so it is compacted after each move.
        assert shares(search, role)[liked] == pytest.approx(0.7, abs=0.02)
        moves = [search.result(seat, random.Random(1)).move for seat in (0, 1)]
        state = engine.advance(state, moves)
        search.advance([moves], state)
