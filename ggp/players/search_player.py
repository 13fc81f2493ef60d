"""`SearchPlayer`: the one player behind every built-in search. It runs whatever strategy is chosen for its options."""

import math
import random
import time
from collections.abc import Callable
from typing import Any

from ggp.core.game import Game, engine_of, facts_of
from ggp.core.terms import Term
from ggp.players.builtin import BuiltIn
from ggp.players.player import Turn, belief_of, limit_of
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.limit import Limit
from ggp.search.interface import Search
from ggp.search.options import SearchOptions
from ggp.strategy.building import new_search
from ggp.strategy.choosing import check_options, choose_strategy, is_worth_choosing_again, is_worth_training
from ggp.strategy.plan import Plan, Root
from ggp.strategy.probing import probed_game

# The start clock is for choosing a strategy. What is kept back of it covers work that cannot be stopped.
_START_SHARE = 0.95
_START_RESERVE_SECONDS = 0.15
_SHARE_OF_A_MOVE = 0.5  # For choosing, if that could not be done on the start clock.
_PROBING_SHARE = 0.8  # For waiting for the circuit with probes. Until that is built, the prover answers.
_PROPOSAL_SECONDS = 0.02


class SearchPlayer(BuiltIn):
    """Has a strategy chosen, has a search built for it, and then runs that search at each move."""

    options: SearchOptions

    def __init__(self, options: SearchOptions) -> None:
        super().__init__(options)
        self._plan: Plan | None = None
        self._search: Search[Any] | None = None
        self._seconds_to_choose = math.inf
        self._root: Root | None = None
        self._probed: BackgroundBuild | None = None

    def start(self, game: Game, role: Term, seconds: float) -> None:
        """An option or an evaluation file that does not fit the game is an error here, and play goes on without it."""
        check_options(self.options, game)
        self._probed = probed_game(game, role, self.options)
        if self._probed:
            self._probed.begin()
            self._probed.wait(_PROBING_SHARE * seconds)

    def prepare(self, turn: Turn) -> None:
        """Use the start clock. The turn is that of the first position, but no move is asked for."""
        limit = limit_of(turn)
        reserve = min(_START_RESERVE_SECONDS, limit.seconds / 2)
        search = self._search_at(turn, self._root_of(turn), limit.share(_START_SHARE).less(reserve))
        if self.options.is_clocked:
            search.ponder(limit)

    def choose(self, turn: Turn) -> None:
        limit = limit_of(turn).with_iterations(self.options.iterations)
        root = self._root_of(turn)
        lot = turn.rng.getrandbits(64)  # Drawn once, so that the number of proposals changes nothing.
        fallback = random.Random(lot).choice(turn.legal)
        turn.propose(fallback, iterations=0)
        for_choosing = limit.share(_SHARE_OF_A_MOVE)
        if len(turn.legal) > 1 and self._has_far_more_time(for_choosing):
            self._forget_the_plan()
        search = self._search_at(turn, root, for_choosing)

        def propose(iterations: int) -> None:
            result = search.result(root.seat, random.Random(lot))
            turn.propose(result.move if result else fallback, value=result and result.value, iterations=iterations)

        propose(0)
        if len(turn.legal) > 1:
            propose(search.run(limit, _now_and_then(propose)))

    def ponder(self, turn: Turn) -> None:
        """Use the opponent's time. While a network is young, more training is worth more than a larger tree."""
        limit = limit_of(turn)
        training = self._plan and self._plan.findings.training
        if training and is_worth_training(training):
            training.train(limit)
            self._close_search()
        else:
            self._search_at(turn, self._root_of(turn), limit.share(_SHARE_OF_A_MOVE)).ponder(limit)

    def explain(self) -> str | None:
        return str(self._plan.strategy) if self._plan and self._plan.strategy.reasons else None

    def stop(self) -> None:
        self._forget_the_plan()
        if self._probed:
            self._probed.cancel()

    def _root_of(self, turn: Turn) -> Root:
        return Root(
            game=self._probed.game if self._probed else turn.game,
            seat=turn.game.roles.index(turn.role),
            position=belief_of(turn) if turn.state is None else facts_of(turn.state),
            ply=len(turn.history),
            seed=turn.rng.getrandbits(63),
            has_probes=self._probed is not None,
        )

    def _search_at(self, turn: Turn, root: Root, limit: Limit) -> Search[Any]:
        """The search, brought up to a root. The limit is for making a new one, if that is needed."""
        last_root = self._root or root
        self._root = root
        last_result = None
        if last_root.is_hidden != root.is_hidden:
            self._forget_the_plan()
        if self._search:
            self._search.advance(turn.history[last_root.ply :], root.position)
            if self._search.is_solved or self._search.engine is engine_of(root.game):
                return self._search
            last_result = self._search.result(root.seat, random.Random(0))
            self._close_search()  # The circuit has come at last.
        if not (self._plan and self._plan.fits(root)):
            began = time.perf_counter()
            self._plan = choose_strategy(self.options, root, limit.with_iterations(self.options.iterations))
            self._seconds_to_choose = time.perf_counter() - began + limit.seconds  # Pondering may have been cut short.
        self._search = new_search(self._plan, root, limit)
        if last_result:
            self._search.take_over(last_result)
        return self._search

    def _has_far_more_time(self, limit: Limit) -> bool:
        return self._plan is not None and is_worth_choosing_again(self._plan, self._seconds_to_choose, limit)

    def _forget_the_plan(self) -> None:
        self._close_search()
        self._plan = None

    def _close_search(self) -> None:
        if self._search:
            self._search.close()
        self._search = None


def _now_and_then(propose: Callable[[int], None]) -> Callable[[int], None]:
    """A listener for a search's progress, which passes that on at once and then only so often."""
    next_proposal = 0.0

    def on_progress(iterations: int) -> None:
        nonlocal next_proposal
        if time.perf_counter() > next_proposal:
            propose(iterations)
            next_proposal = time.perf_counter() + _PROPOSAL_SECONDS

    return on_progress
