"""The `mcts` player."""

import importlib
import math
import time
from typing import TYPE_CHECKING

from ggp.players.builtin import Searcher
from ggp.players.player import Turn
from ggp.reasoner.game import engine_of, facts_of
from ggp.search.options import SearchOptions

if TYPE_CHECKING:
    from ggp.search.mcts import TreeSearch

_PROPOSAL_SECONDS = 0.02


class Mcts(Searcher):
    """Monte Carlo tree search. It plays the most visited move, and keeps that move's subtree."""

    def __init__(self, options: SearchOptions) -> None:
        self._options = options
        self._search: TreeSearch | None = None
        self._root_ply = 0

    @property
    def is_clocked(self) -> bool:
        return self._options.iterations is None

    @property
    def threads(self) -> int:
        return self._options.most_threads

    def load_kernels(self) -> None:
        importlib.import_module("ggp.search.mcts")

    def ponder(self, turn: Turn) -> None:
        self._search_at(turn).run(should_stop=lambda: turn.time_left == 0)

    def choose(self, turn: Turn) -> None:
        search, role = self._search_at(turn), turn.game.roles.index(turn.role)
        next_proposal = 0.0

        def propose(iterations: int) -> None:
            if statistics := search.statistics(role):
                turn.propose(statistics[0].move, value=statistics[0].mean, iterations=iterations)
            else:
                turn.propose(turn.rng.choice(turn.legal), iterations=iterations)

        def propose_now_and_then(iterations: int) -> None:
            nonlocal next_proposal
            if time.monotonic() > next_proposal:
                propose(iterations)
                next_proposal = time.monotonic() + _PROPOSAL_SECONDS

        budget = 0 if len(turn.legal) == 1 else self._options.iterations or math.inf
        propose(search.run(budget, lambda: turn.time_left == 0, propose_now_and_then))

    def stop(self) -> None:
        self._search = None

    def _search_at(self, turn: Turn) -> "TreeSearch":
        from ggp.search.mcts import TreeSearch  # Not at the top: a process that only names this player needs no numba.

        engine, state = engine_of(turn.game), facts_of(turn.state)
        if self._search is None or self._search.engine is not engine:
            self._search = TreeSearch(engine, state, self._options, turn.rng.getrandbits(64))
        else:
            self._search.advance(turn.history[self._root_ply :], state)
        self._root_ply = len(turn.history)
        return self._search
