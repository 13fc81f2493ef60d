"""The players `mcts` and `bandit`."""

import dataclasses
import math
import random

from ggp.core.game import engine_of, facts_of
from ggp.players.builtin import Searcher
from ggp.players.hidden import InformationSetMcts
from ggp.players.player import Turn, limit_of
from ggp.players.stopgap import Stopgap
from ggp.players.time_policy import CALIBRATION_SHARE, now_and_then
from ggp.search.interface import MoveStatistics, Search
from ggp.search.mcts.best_line import BestLine
from ggp.search.mcts.config import PLAIN, SearchConfig
from ggp.search.mcts.cutoff import calibrate
from ggp.search.mcts.search import TreeSearch
from ggp.search.options import BanditOptions, TreeOptions


class Mcts(Searcher):
    """Monte Carlo tree search. It plays the most visited move, and keeps that move's subtree.

    In a game for one player it plays the best whole line that it has seen.
    """

    options: TreeOptions
    keeps_best_line = True

    def __init__(self, options: TreeOptions) -> None:
        super().__init__(options)
        self._search: Search | None = None
        self._line = BestLine()
        self._root_ply = 0
        self._stopgap = Stopgap()

    def for_hidden_information(self) -> Searcher:
        return InformationSetMcts(self.options)

    def ponder(self, turn: Turn) -> None:
        self._search_at(turn).run(limit=limit_of(turn))

    def choose(self, turn: Turn) -> None:
        lot = turn.rng.random()  # Drawn once, so that the number of proposals changes nothing.
        fallback = self._stopgap.first_choice(turn, lot)
        turn.propose(fallback)
        search = self._search_at(turn)

        def propose(iterations: int) -> None:
            if self._line.moves:
                turn.propose(self._line.moves[0], value=self._line.goal, iterations=iterations)
            elif (best := self._best_move(turn, search, random.Random(lot))) and self._stopgap.allows(
                best.move, iterations
            ):
                turn.propose(best.move, value=best.mean, iterations=iterations)
            else:
                turn.propose(fallback, iterations=iterations)

        propose(0)
        if len(turn.legal) > 1:
            done = search.run(self.options.iterations or math.inf, limit_of(turn), now_and_then(propose))
            self._stopgap.note(turn, done)
            propose(done)

    def stop(self) -> None:
        self._search = None

    def _best_move(self, turn: Turn, search: Search, rng: random.Random) -> MoveStatistics | None:
        return search.best_move(turn.game.roles.index(turn.role), rng)

    def _search_at(self, turn: Turn) -> Search:
        new_steps = turn.history[self._root_ply :]
        self._root_ply = len(turn.history)
        if self._line.moves:
            self._line.follow(new_steps)
        if self._search and self._search.engine is engine_of(turn.game):
            self._search.advance(new_steps, facts_of(turn.state))
        else:
            self._search = self._new_search(turn)
        return self._search

    def _new_search(self, turn: Turn) -> Search:
        return self._tree_search(turn, turn.rng.getrandbits(64), PLAIN)

    def _tree_search(self, turn: Turn, seed: int, config: SearchConfig) -> TreeSearch:
        engine = engine_of(turn.game)
        role = turn.game.roles.index(turn.role)
        limit = limit_of(turn).share(CALIBRATION_SHARE)
        cutoff = calibrate(engine, role, self.options, seed + 1, limit)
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


class Bandit(Mcts):
    """Flat Monte Carlo: UCB chooses among the moves at the root, and everything after them is random.

    That is tree search with a tree that never grows, so it has nothing to keep from move to move.
    """

    keeps_best_line = False

    def __init__(self, options: BanditOptions) -> None:
        common = dataclasses.asdict(options)
        super().__init__(TreeOptions(**common, urgency=False, expand_after=math.inf, memory=options.megabytes))
