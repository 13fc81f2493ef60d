"""The search of `auto`: it studies a game, learns it, and tries out what it has learnt, before it plants a tree."""

import math
import time
from collections.abc import Sequence

from ggp.analysis.exhaustive import SolvedGame, SolvedPlay
from ggp.core.game import engine_of, facts_of
from ggp.core.graph import small_graph
from ggp.core.profile import profile_of
from ggp.evaluation.models.files import MAX_FACTS
from ggp.evaluation.models.folder import Found, find_model, warn
from ggp.evaluation.models.verdicts import PLAYOUTS
from ggp.learning.online import OnlineTrainer
from ggp.players import time_policy
from ggp.players.mcts import Mcts
from ggp.players.player import Turn, limit_of
from ggp.reasoner.game import rules_of
from ggp.runtime.limit import Limit
from ggp.runtime.notices import warn_once
from ggp.search.interface import Search
from ggp.search.mcts.config import SearchConfig
from ggp.search.options import AutoOptions, Method
from ggp.strategy.choosing import study

_SAMPLES_AN_ITERATION = 100
_MOST_SAMPLES_ON_A_BUDGET = 500_000


class Studious(Mcts):
    """A search by one of some methods. If there are several, trial matches decide."""

    options: AutoOptions

    def __init__(self, options: AutoOptions, methods: Sequence[Method]) -> None:
        super().__init__(options)
        self._methods = methods
        self._method = PLAYOUTS
        self._apprentice: OnlineTrainer | None = None
        self._is_starting = True
        self._study_seconds = math.inf

    def ponder(self, turn: Turn) -> None:
        """While its network is young, more training is worth more than a larger tree."""
        apprentice = self._apprentice
        if (
            apprentice
            and not self._is_starting
            and self._may_learn
            and apprentice.would_gain_from(time_policy.SECONDS_BETWEEN_MOVES)
        ):
            apprentice.train(limit_of(turn))
            self._search = None
        else:
            super().ponder(turn)

    def choose(self, turn: Turn) -> None:
        self._is_starting = False
        has_more_time = time_policy.is_worth_studying_again(
            self._study_seconds, time_policy.STUDY_SHARE_OF_A_MOVE * turn.time_left
        )
        if len(turn.legal) > 1 and self.options.is_clocked and has_more_time:
            self._search = None
            self._apprentice = None
        super().choose(turn)

    def stop(self) -> None:
        super().stop()
        self._apprentice = None

    @property
    def _may_learn(self) -> bool:
        return self.options.learn is not False

    def _new_search(self, turn: Turn) -> Search:
        if not self._apprentice:
            share = time_policy.start_share(turn.time_left) if self._is_starting else time_policy.STUDY_SHARE_OF_A_MOVE
            began = time.monotonic()
            limit = limit_of(turn).share(share)
            search = self._prepare(turn, limit)
            self._study_seconds = time.monotonic() - began + limit.seconds  # Pondering may be cut short.
            if not self._apprentice:
                return search
        return self._apprentice.searches.new(self._method, facts_of(turn.state), turn.rng.getrandbits(63))

    def _prepare(self, turn: Turn, limit: Limit) -> Search:
        """Returns the search with playouts. If one with a network is better, it sets the apprentice and the method."""
        engine = engine_of(turn.game)
        seed = turn.rng.getrandbits(64)
        fits = (
            engine.vocabulary is not None
            and len(engine.vocabulary.facts) <= MAX_FACTS
            and set(self._methods) != {PLAYOUTS}
        )
        found = self._find_model(turn) if fits else None
        needs_network = fits and PLAYOUTS not in self._methods
        has_time = self._may_learn and self.options.is_clocked and limit.seconds >= time_policy.LEAST_SECONDS_TO_LEARN
        may_use_network = found or needs_network or (fits and (has_time or self.options.learn))
        for_study = limit.share(time_policy.study_share(limit.seconds) if may_use_network else 1)
        config = study(
            engine, self.options, turn.rng.getrandbits(64), for_study.with_iterations(self.options.iterations)
        )
        if not needs_network and (solved := self._solve_if_cyclic(turn, config, limit)):
            return SolvedPlay(engine, solved)
        search = self._tree_search(turn, seed, config)
        if may_use_network and (needs_network or not self._is_soon_solved(search, limit)):
            self._learn(turn, config, found, limit)
        return search

    def _solve_if_cyclic(self, turn: Turn, config: SearchConfig, limit: Limit) -> SolvedGame | None:
        """A tree never comes to the end of a game in which play can go round in a circle, however few its states."""
        if not (config.solver and config.endings and config.endings.is_small):
            return None
        engine = engine_of(turn.game).starting_from(facts_of(turn.state))
        limit = limit.share(time_policy.CYCLES_SHARE)
        graph = small_graph(engine, limit)
        solved = SolvedGame.solve(engine, graph, limit) if graph and graph.has_cycle else None
        return solved if limit.seconds > 0 else None

    def _find_model(self, turn: Turn) -> Found | None:
        folder = self.options.models
        if not folder:
            return None
        found = find_model(folder, rules_of(turn.game), warn)
        if not found and PLAYOUTS not in self._methods:
            warn_once(f"{folder} has no model for this game, so the player learns what it can in the time that it has.")
        return found

    def _is_soon_solved(self, search: Search, limit: Limit) -> bool:
        if not self.options.is_clocked:
            return False
        limit = limit.share(time_policy.SOLVING_SHARE)
        search.run(math.inf, limit)
        return not limit.is_up

    def _learn(self, turn: Turn, config: SearchConfig, found: Found | None, limit: Limit) -> None:
        engine = engine_of(turn.game)
        options = self.options
        seed = turn.rng.getrandbits(63)
        profile = profile_of(engine, seed, limit)
        if not (profile and profile.mean_plies):
            return
        apprentice = OnlineTrainer(engine, options, config, profile, found, seed)
        has_choice = PLAYOUTS in self._methods
        if options.iterations:
            if not found:
                apprentice.train(limit, min(_SAMPLES_AN_ITERATION * options.iterations, _MOST_SAMPLES_ON_A_BUDGET))
            self._method = apprentice.choose(
                [method for method in self._methods if apprentice.tallies or method != PLAYOUTS]
            )
        else:
            for_training = limit.share(time_policy.TRAINING_SHARE if has_choice else 1)
            if not found or (self._may_learn and apprentice.would_gain_from(for_training.seconds)):
                apprentice.train(for_training)
                apprentice.tallies = {}
            if has_choice and not apprentice.tallies:
                apprentice.hold_trials(self._methods, limit)
            self._method = apprentice.choose(self._methods)
        self._apprentice = None if self._method == PLAYOUTS else apprentice
