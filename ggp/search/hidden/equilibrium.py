"""Playing a game with hidden information by an equilibrium, which regret minimisation goes on improving."""

import random

import numpy as np

from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.belief import Belief
from ggp.search.hidden.regret import Choice, RegretMinimiser
from ggp.search.hidden.sampling import RegretSampler
from ggp.search.interface import JointMoves, OnProgress, Result, Search, SearchWrapper, ignore_progress

_SOLVING_SHARE = 0.5  # The rest is kept for the other search.
_LEAST_SHARE = 0.002  # A rarer move is left over from the first rounds.


class EquilibriumSearch(SearchWrapper[Belief]):
    """Draws its moves from the solver's strategy. Where that has none for what was seen, another search runs."""

    def __init__(
        self, solver: RegretMinimiser | RegretSampler, inner: Search[Belief], role: int, belief: Belief
    ) -> None:
        super().__init__(inner, role, belief)
        self._solver = solver
        self._choice: Choice | None = None

    def advance(self, joint_moves: JointMoves, position: Belief) -> None:
        super().advance(joint_moves, position)
        self._choice = None

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        done = self._solver.run(limit.share(_SOLVING_SHARE))
        self._choice = self._look_up()
        return done if self._choice else self._inner.run(limit, on_progress)

    def result(self, role: int, rng: random.Random) -> Result | None:
        choice = self._choice
        if not choice:
            return self._inner.result(role, rng)
        shares = np.where(choice.shares < min(_LEAST_SHARE, choice.shares.max()), 0, choice.shares)
        (move,) = rng.choices(choice.moves.tolist(), shares.tolist())
        return Result(self.engine.move_text(move), choice.value)

    def ponder(self, limit: Limit) -> None:
        self._solver.run(limit)

    def _look_up(self) -> Choice | None:
        belief = self._position
        if belief.is_guess:
            return None
        moves = np.array([self.engine.move_number(self._role, move) for move in belief.legal()], np.int32)
        return self._solver.choice_at(int(belief.particles.views[0, self._role]), moves)
