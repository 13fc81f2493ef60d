"""Choosing how to solve a game, and keeping to the time."""

import contextlib
import threading
import time
from concurrent.futures import Future

import numpy as np

from ggp.analysis.analyst import Analyst, without_proofs
from ggp.analysis.choices import rounded_bounds, with_proof
from ggp.analysis.exhaustive import SolvedGame
from ggp.analysis.game_solver import GameSolver
from ggp.analysis.hidden import solve_with_hidden_information
from ggp.analysis.solution import NO_SOLUTION, Analysis, Solution
from ggp.analysis.video import planned_line
from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of
from ggp.core.graph import small_graph
from ggp.reasoner.game import rules_if_any
from ggp.reasoner.proving.endings import prove_endings, unproven_endings
from ggp.runtime.limit import Limit
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.exact.ranges import have_met
from ggp.search.options import AutoOptions
from ggp.search.puzzles.options import PuzzleOptions
from ggp.search.puzzles.portfolio import Portfolio
from ggp.search.puzzles.puzzle import shorten_best_line
from ggp.vgdl.game import VideoGame

_UNFOLDING_SHARE = 0.6
_MINIMISING_SHARE = 0.9
_SHARE_FOR_CHOICES = 0.1
_MOST_SECONDS_FOR_CHOICES = 1.0
_SHARE_FOR_ONLOOKERS = 0.2
_PLANNING_SHARE = 0.6
_GRACE_SECONDS = 0.2
_POLL_SECONDS = 0.05


def solve(
    game: Game, state: Facts, seconds: float, options: PuzzleOptions, seed: int = 0, patience: float = 0
) -> Solution:
    """The best that can be found out in time about a game from a state on.

    After a proof, it takes up to `patience` more seconds over the values of the other first moves.
    One step of the prover can take any time, so the search runs in a thread that can be left behind.
    """
    solver = _Solver(game, state, seconds, options, seed)
    outcome = Future[Solution]()

    def work() -> None:
        try:
            outcome.set_result(solver.run(patience))
        except Exception as failure:
            outcome.set_exception(failure)

    threading.Thread(target=work, name="solver", daemon=True).start()
    try:
        while time.perf_counter() < solver.deadline + _GRACE_SECONDS:
            with contextlib.suppress(TimeoutError):
                return outcome.result(_POLL_SECONDS)  # On Windows, a long wait would not notice Ctrl-C.
        return solver.best_line()
    finally:
        solver.deadline = 0


class _Solver:
    def __init__(self, game: Game, state: Facts, seconds: float, options: PuzzleOptions, seed: int) -> None:
        self.deadline = time.perf_counter() + seconds
        self._limit = Limit(lambda: max(0.0, self.deadline - time.perf_counter()))
        self._game = game
        self._engine = engine_of(game).starting_from(state)
        self._sheet = rules_if_any(game)
        self._endings = unproven_endings(self._engine)
        self._memory = obtainable_bytes(options.memory)
        self._seed = seed
        self._portfolio = None
        if self._engine.traits.puzzle_role is not None:
            self._portfolio = Portfolio(self._engine, self._sheet, self._engine.initial, options, seed)
            self._portfolio.puzzle.plays_for_time = False

    def run(self, patience: float) -> Solution:
        engine = self._engine
        if engine.is_terminal(engine.initial) or not all(engine.legal(engine.initial)):
            goals = engine.goals(engine.initial)
            values = list(map(float, goals))
            reason = "the game is over before its first move"
            return Solution(goals, True, [], reason, None, [(x, x) for x in values], values=values, is_exact=True)
        if self._portfolio:
            with contextlib.closing(self._portfolio):
                return self._solve_puzzle(self._portfolio, patience)
        if not engine.traits.has_hidden_information:
            return GameSolver(engine, self._memory, self._limit, self._seed).solve(patience)
        limits = self._limit.share(_UNFOLDING_SHARE), self._limit.share(_MINIMISING_SHARE)
        return solve_with_hidden_information(engine, self._memory, *limits) or self._as_if_nothing_were_hidden()

    def best_line(self) -> Solution:
        """The solution by a puzzle's best line so far."""
        search = self._portfolio
        if not search:
            return NO_SOLUTION
        best = search.best
        if not best.moves:
            return NO_SOLUTION._replace(reason="no line ends the game") if search.has_seen_everything else NO_SOLUTION
        bounds = self._endings.narrow(np.array(search.bounds, np.float64))
        low, high = bounds[search.puzzle.role]
        if low < high:
            reason = f"a goal of up to {high:.0f} has not been ruled out"
        elif high >= search.puzzle.highest_goal:
            reason = "the rules give no higher goal"
        else:
            reason = "every line was searched"
        is_exact = have_met(bounds[self._endings.players])
        if low == high and not is_exact:
            reason += ", but the other roles' goals may depend on which of the best lines is played"
        goals = list(best.all_goals)
        moves = list(map(search.puzzle.joint, best.moves))
        values = list(map(float, goals)) if is_exact else None
        return Solution(
            goals, is_exact, moves, reason, best.finder, rounded_bounds(bounds), None, values, is_exact=is_exact
        )

    def _solve_puzzle(self, portfolio: Portfolio, patience: float) -> Solution:
        """Solve a puzzle. If other players look on, their goals need more than the best line."""
        engine = self._engine
        if len(self._endings.players) > 1:
            limit = self._limit.share(_SHARE_FOR_ONLOOKERS)
            graph = small_graph(engine, limit)
            solved = SolvedGame.solve(engine, graph, limit) if graph and not graph.has_cycle else None
            if solved:
                return solved.solution(limit)
            self._endings = prove_endings(engine, limit)
        if isinstance(self._game, VideoGame):
            limit = self._limit.share(_PLANNING_SHARE)
            line = planned_line(self._game, engine.initial, max(1, self._memory >> 20), self._seed, limit)
            sum(portfolio.puzzle.offer(line, "planning by novelty"))
        spare = min(patience, _SHARE_FOR_CHOICES * self._limit.seconds, _MOST_SECONDS_FOR_CHOICES)
        portfolio.run(self._limit.less(spare))
        for _ in shorten_best_line(portfolio.puzzle):
            if time.perf_counter() > self.deadline + _GRACE_SECONDS:
                break
        solution = self.best_line()
        spare = min(spare, self._limit.seconds)
        if not (solution.bounds and spare):
            return solution
        options = AutoOptions(memory=max(1, self._memory >> 22), threads=1)
        analysis = Analyst(engine, options, spare, self._seed).analyse(engine.initial, Limit.of(spare))
        analysis = with_proof(analysis, engine.roles, self._endings.players, np.array(solution.bounds), solution.moves)
        return solution._replace(choices=analysis.choices)

    def _as_if_nothing_were_hidden(self) -> Solution:
        found = GameSolver(self._engine, self._memory, self._limit, self._seed).solve(patience=0)
        guess = without_proofs(Analysis([], False, list(found.choices), [], 0, []), self._engine)
        reason = "the game hides information, but is too large for that, and was searched as if it did not"
        estimates = found.values or found.estimates
        return Solution(
            found.goals, False, found.moves, reason, found.method, guess.bounds, estimates, choices=guess.choices
        )
