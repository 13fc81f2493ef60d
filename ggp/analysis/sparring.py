"""Many whole matches at once between searches of given budgets, in a game that hides nothing."""

import random
from collections.abc import Sequence

import numpy as np

from ggp.analysis.bouts import Bout, Order, Sparring
from ggp.core.batch import MAX_PLIES
from ggp.core.game import Game, engine_of
from ggp.core.stepper import LegalMoves, States
from ggp.runtime.arrays import FloatTable, IntTable
from ggp.runtime.limit import Limit
from ggp.search.mcts.forest import Forest
from ggp.search.options import AutoOptions
from ggp.strategy.building import tree_parts
from ggp.strategy.choosing import choose_playouts
from ggp.strategy.plan import Plan, Root
from ggp.strategy.study import Study

_OPTIONS = AutoOptions(threads=1, memory=256, value=False)
_MOST_LEAVES = 1 << 17  # In all the trees of one step.
_MOST_MATCHES = 256


class ForestSparring(Sparring):
    """Plays by the tree search and the playouts that `auto` would choose, with a root for each match."""

    def __init__(self, game: Game, seed: int, limit: Limit) -> None:
        """The limit is for studying the game."""
        self._engine = engine_of(game)
        self._stepper = self._engine.stepper()
        self._rng = np.random.default_rng(random.Random(seed).getrandbits(63))
        study = Study(_OPTIONS, Root(game, 0, self._engine.initial, 0, seed))
        plan = Plan(choose_playouts(study, limit), _OPTIONS, study.findings)
        self._forest = Forest(self._engine, _OPTIONS, seed, tree_parts(plan))

    def most_at_once(self, iterations: int) -> int:
        return min(_MOST_MATCHES, max(1, _MOST_LEAVES // max(1, iterations)))

    def play(self, orders: Sequence[Order], limit: Limit) -> list[Bout] | None:
        engine = self._engine
        bouts = [Bout(order) for order in orders]
        budgets = np.array([order.iterations for order in orders])
        states = engine.pack([engine.initial] * len(orders))
        for _ in range(MAX_PLIES):
            legal = self._stepper.legal_moves(states)
            live = np.flatnonzero(legal.is_live)
            if not len(live) or limit.is_up:
                break
            moves, values = self._choose(states[live], legal.only_states(legal.is_live), budgets[live], limit)
            for place, number in enumerate(live.tolist()):
                bout = bouts[number]
                counts = legal.counts[number].tolist()
                if bout.opens_now(counts):
                    own = legal.moves[legal.firsts[number, bout.order.opener] :][: counts[bout.order.opener]]
                    moves[place, bout.order.opener] = own[bout.opening_among(len(own))]
                expected = None if np.isnan(values[place, 0]) else values[place].tolist()
                bout.add_step(tuple(map(engine.move_text, moves[place].tolist())), counts, expected)
            states[live] = self._stepper.advance(states[live], moves)
        if limit.is_up:
            return None
        ends = self._stepper.inspect(states)
        for bout, end, goals, is_live in zip(bouts, engine.unpack(states), ends.goals, ends.is_live, strict=True):
            bout.finish(end, goals.tolist(), is_cut_off=bool(is_live) or any(map(engine.is_stop, end)))
        return bouts

    def _choose(
        self, states: States, legal: LegalMoves, budgets: IntTable, limit: Limit
    ) -> tuple[IntTable, FloatTable]:
        """A joint move in each state, and the goals that the search expects there, or NaN where nobody has searched."""
        moves = legal.at_random(slice(None), self._rng)
        values = np.full(moves.shape, np.nan, np.float32)
        wanted = np.where(legal.counts > 1, budgets, 0)
        for iterations in np.unique(wanted[wanted > 0]).tolist():
            rows = np.flatnonzero((wanted == iterations).any(axis=1))
            outcome = self._forest.search(states[rows], iterations, limit, stop=limit)
            moves[rows] = np.where(wanted[rows] == iterations, outcome.best, moves[rows])
            values[rows] = outcome.values
        return moves, values
