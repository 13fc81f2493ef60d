"""The players `mcts` and `bandit`."""

import dataclasses
import importlib
import math
import random
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from ggp.players.builtin import Searcher
from ggp.players.player import Turn
from ggp.reasoner.game import engine_of, facts_of
from ggp.runtime.quotas import default_megabytes
from ggp.search.mcts.best_line import BestLine
from ggp.search.mcts.cutoff import calibrate
from ggp.search.options import BanditOptions, TreeOptions

if TYPE_CHECKING:
    from ggp.search.mcts.config import SearchConfig
    from ggp.search.mcts.search import TreeSearch

_PROPOSAL_SECONDS = 0.02


def now_and_then(propose: Callable[[int], None]) -> Callable[[int], None]:
    """To be told of a search's progress. It passes that on at once, and then only so often."""
    next_proposal = 0.0

    def on_progress(iterations: int) -> None:
        nonlocal next_proposal
        if time.monotonic() > next_proposal:
            propose(iterations)
            next_proposal = time.monotonic() + _PROPOSAL_SECONDS

    return on_progress


class Mcts(Searcher):
    """Monte Carlo tree search. It plays the most visited move, and keeps that move's subtree.

    In a game for one player it plays the best whole line that it has seen.
    """

    keeps_best_line = True

    def __init__(self, options: TreeOptions) -> None:
        self.options = options
        self._search: TreeSearch | None = None
        self._line = BestLine()
        self._root_ply = 0

    @property
    def is_clocked(self) -> bool:
        return self.options.iterations is None

    @property
    def threads(self) -> int:
        return self.options.most_threads

    @property
    def megabytes(self) -> int:
        return self.options.memory

    def load_kernels(self) -> None:
        importlib.import_module("ggp.search.mcts.search")

    def ponder(self, turn: Turn) -> None:
        self._search_at(turn).run(should_stop=lambda: turn.time_left == 0)

    def choose(self, turn: Turn) -> None:
        lot = turn.rng.random()  # Drawn once, so that the number of proposals changes nothing.
        turn.propose(fallback := random.Random(lot).choice(turn.legal))
        search, role = self._search_at(turn), turn.game.roles.index(turn.role)

        def propose(iterations: int) -> None:
            if self._line.moves:
                turn.propose(self._line.moves[0], value=self._line.goal, iterations=iterations)
            elif best := search.best_move(role, random.Random(lot)):
                turn.propose(best.move, value=best.mean, iterations=iterations)
            else:
                turn.propose(fallback, iterations=iterations)

        propose(0)
        budget = 0 if len(turn.legal) == 1 else self.options.iterations or math.inf
        propose(search.run(budget, lambda: turn.time_left == 0, now_and_then(propose)))

    def stop(self) -> None:
        self._search = None

    def _search_at(self, turn: Turn) -> "TreeSearch":
        new_steps, self._root_ply = turn.history[self._root_ply :], len(turn.history)
        if self._line.moves:
            self._line.follow(new_steps)
        if self._search and self._search.engine is engine_of(turn.game):
            self._search.advance(new_steps, facts_of(turn.state))
        else:
            self._search = self._new_search(turn)
        return self._search

    def _new_search(self, turn: Turn) -> "TreeSearch":
        from ggp.search.mcts.search import (
            TreeSearch,  # Not at the top: a process that only names this player needs no numba.
        )

        seed, config = turn.rng.getrandbits(64), self._config(turn)
        engine, role, half_time = engine_of(turn.game), turn.game.roles.index(turn.role), turn.time_left / 2
        cutoff = calibrate(engine, role, self.options, seed + 1, lambda: turn.time_left < half_time)
        line = self._line if self.keeps_best_line and len(engine.roles) == 1 else None
        return TreeSearch(
            engine,
            facts_of(turn.state),
            self.options,
            seed,
            cutoff=cutoff.seen_from(len(turn.history)),
            best_line=line,
            config=config,
        )

    def _config(self, turn: Turn) -> "SearchConfig":
        from ggp.search.mcts.config import PLAIN

        return PLAIN


class Bandit(Mcts):
    """Flat Monte Carlo: UCB chooses among the moves at the root, and everything after them is random.

    That is tree search with a tree that never grows, so it has nothing to keep from move to move.
    """

    keeps_best_line = False

    def __init__(self, options: BanditOptions) -> None:
        super().__init__(
            TreeOptions(
                **dataclasses.asdict(options), urgency=False, expand_after=math.inf, memory=min(64, default_megabytes())
            )
        )
