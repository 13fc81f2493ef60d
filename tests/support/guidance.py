"""Tree search by PUCT, and evaluators for it that know nothing or mislead."""

import dataclasses
import functools
import itertools

import numpy as np

from ggp.core.game import engine_of
from ggp.core.stepper import spread
from ggp.evaluation.evaluator import Evaluator, Judgement
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.reasoner.proving.endings import prove_endings
from ggp.search.mcts.planting import TreeParts
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.settings import TreeSettings
from ggp.search.options import TreeOptions
from tests.support.learning import untrained

LEARNT = TreeSettings(
    solver=True, transpositions=True, scaled=True, mixed=True, puct=True, exploration=5, untried_gap=0.05
)
BLEND = dataclasses.replace(LEARNT, playout_share=0.5, playouts_a_leaf=4, rave=100)


class Indifferent(Evaluator):
    """All states are level to it, and all moves alike."""

    def values(self, states, info):
        return np.where(info.is_live[:, None], 50, info.goals).astype(np.float32)


class Biased(Indifferent):
    """Its priors are in proportion to a weight for each move's text."""

    def __init__(self, engine, weight):
        super().__init__(engine)
        self._weights = np.array(list(map(weight, engine.vocabulary.moves)), np.float32)

    def judge(self, states, legal):
        return super().judge(states, legal)._replace(priors=legal.normalised(self._weights[legal.moves]))


class Liar(Indifferent):
    """It knows a function for each state's goals. It turns them upside down, and has no hope for the best moves."""

    def __init__(self, engine, goals_of):
        super().__init__(engine)
        self._goals_of = goals_of

    def judge(self, states, legal):
        facts = self.engine.unpack(states)
        owners, roles = np.divmod(spread(legal.counts.ravel())[0], legal.counts.shape[1])
        weights = [self._weight(facts[owner], *move) for owner, *move in zip(owners, roles, legal.moves, strict=True)]
        values = np.array(list(map(self._goals_of, facts)), np.float32).reshape(legal.counts.shape)
        return Judgement(100 - values, legal.normalised(np.array(weights, np.float32)))

    @functools.cache  # noqa: B019 - it lives as long as the tests do
    def _weight(self, state, role, move):
        moves = [own[0] for own in self.engine.legal(state)]
        moves[role] = self.engine.move_text(move)
        is_best = self._goals_of(self.engine.advance(state, moves))[role] >= self._goals_of(state)[role]
        return 1e-6 if is_best else 1


def random_network(game):
    return NetworkEvaluator(engine_of(game), untrained(game)[1])


def guided_parts(evaluator, settings=LEARNT, policy=None):
    return TreeParts(settings, prove_endings(evaluator.engine), policy, evaluator)


def guided_search(evaluator, settings=LEARNT, state=None, seed=1, policy=None, keeps_best_line=False, **options):
    engine = evaluator.engine
    options = TreeOptions(**{"threads": 1, "memory": 16, **options})
    parts = guided_parts(evaluator, settings, policy)
    return TreeSearch(engine, state or engine.initial, options, seed, parts, keeps_best_line=keeps_best_line)


@functools.cache
def best_goals(engine, state):
    """The goals with best play in a duel of turns, by exhaustive search."""
    if engine.is_terminal(state):
        return tuple(engine.goals(state))
    legal = engine.legal(state)
    outcomes = [best_goals(engine, engine.advance(state, moves)) for moves in itertools.product(*legal)]
    return max(outcomes, key=lambda goals: goals[chooser_in(engine, state)])


def chooser_in(engine, state):
    """The role with the most moves."""
    return int(np.argmax(list(map(len, engine.legal(state)))))


def after_choosing(engine, state, move):
    """The joint move in which that role makes a move, and the state after it."""
    moves = [own[0] for own in engine.legal(state)]
    moves[chooser_in(engine, state)] = move
    return moves, engine.advance(state, moves)
