"""Choosing how to solve a game, and keeping to the time."""

import contextlib
import threading
import time
from concurrent.futures import Future

from ggp.reasoner.engine import Facts
from ggp.reasoner.game import Game, engine_of, rules_of
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.puzzles.options import PuzzleOptions
from ggp.search.puzzles.portfolio import Portfolio
from ggp.search.puzzles.puzzle import shorten_best_line
from ggp.search.puzzles.structure import puzzle_role
from ggp.search.solving.hidden import solve_with_hidden_information
from ggp.search.solving.induction import solve_exhaustively
from ggp.search.solving.lookahead import solve_by_lookahead
from ggp.search.solving.solution import NO_SOLUTION, Solution

_EXPLORING_SHARE, _INDUCTION_SHARE = 0.6, 0.9
_GRACE_SECONDS = 0.2
_POLL_SECONDS = 0.05


def solve(game: Game, state: Facts, seconds: float, options: PuzzleOptions, seed: int = 0) -> Solution:
    """The best that can be found out in time about a game from a state on.

    One step of the prover can take any time, so the search runs in a thread that can be left behind.
    """
    solver, outcome = _Solver(game, state, seconds, options, seed), Future[Solution]()

    def work() -> None:
        try:
            outcome.set_result(solver.run())
        except Exception as failure:
            outcome.set_exception(failure)

    threading.Thread(target=work, name="solver", daemon=True).start()
    try:
        while time.monotonic() < solver.deadline + _GRACE_SECONDS:
            with contextlib.suppress(TimeoutError):
                return outcome.result(_POLL_SECONDS)  # On Windows, a long wait would not notice Ctrl-C.
        return solver.best_line()
    finally:
        solver.deadline = 0


class _Solver:
    def __init__(self, game: Game, state: Facts, seconds: float, options: PuzzleOptions, seed: int) -> None:
        self.deadline = time.monotonic() + seconds
        self._seconds = seconds
        self._engine, self._sheet = engine_of(game).starting_from(state), rules_of(game)
        self._memory = obtainable_bytes(options.memory)
        self._portfolio = None
        if puzzle_role(self._sheet) is not None:
            self._portfolio = Portfolio(self._engine, self._sheet, self._engine.initial, options, seed)
            self._portfolio.puzzle.plays_for_time = False

    def run(self) -> Solution:
        engine = self._engine
        if engine.is_terminal(engine.initial) or not all(engine.legal(engine.initial)):
            goals = engine.goals(engine.initial)
            return Solution(goals, True, [], "the game is over before its first move")
        if self._portfolio:
            with contextlib.closing(self._portfolio):
                self._portfolio.run(should_stop=lambda: self._has_used(1))
            for _ in shorten_best_line(self._portfolio.puzzle):
                if time.monotonic() > self.deadline + _GRACE_SECONDS:
                    break
            return self.best_line()
        limits = self._memory, lambda: self._has_used(_EXPLORING_SHARE), lambda: self._has_used(_INDUCTION_SHARE)
        if self._sheet.has_hidden_information and (solution := solve_with_hidden_information(engine, *limits)):
            return solution
        solution = solve_exhaustively(engine, *limits) or solve_by_lookahead(engine, self._memory, self.deadline)
        if self._sheet.has_hidden_information and solution.goals:
            reason = "the game hides information, but is too large for that, and was searched as if it did not"
            return solution._replace(proven=False, reason=reason, bounds=None, values=None, strategy=None)
        return solution

    def best_line(self) -> Solution:
        if not (search := self._portfolio):
            return NO_SOLUTION
        if not (best := search.best).moves:
            return NO_SOLUTION._replace(reason="no line ends the game") if search.has_seen_everything else NO_SOLUTION
        if best.goal >= search.puzzle.highest_goal:
            proven, reason = True, "the rules give no higher goal"
        elif proven := search.has_seen_everything and search.best is best:
            reason = "every line was searched"
        else:
            reason = f"a goal of up to {search.puzzle.highest_goal} has not been ruled out"
        return Solution(list(best.all_goals), proven, list(map(search.puzzle.joint, best.moves)), reason, best.finder)

    def _has_used(self, share: float) -> bool:
        return time.monotonic() > self.deadline - (1 - share) * self._seconds
