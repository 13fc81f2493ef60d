"""How `auto` plays when it is not shown the state: by an equilibrium, if it can find one in time."""

import math
import random
from collections.abc import Iterator

import numpy as np

from ggp.core.engine import Engine
from ggp.core.game import engine_of
from ggp.players.hidden import InformationSetMcts
from ggp.players.player import Turn, belief_of, limit_of
from ggp.players.time_policy import EQUILIBRIUM_SHARE
from ggp.runtime.limit import Limit
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.hidden.regret import Choice, RegretMinimiser
from ggp.search.hidden.sampling import RegretSampler
from ggp.search.hidden.sequences import BYTES_A_HISTORY, count_histories, unfold
from ggp.search.options import TreeOptions

_HISTORIES_A_SECOND = 200_000
_HISTORIES_AN_ITERATION = 50
_LEAST_HISTORIES = 20_000
_PROVER_SLOWDOWN = 50
_DOUBT_IN_THE_COUNT = 3
_TIMES_LARGER_TO_SAMPLE = 1000
_LEAST_COVERAGE = 0.9
_TOLERANCE = 0.005
_LEAST_SHARE = 0.002


class EquilibriumPlayer(InformationSetMcts):
    """It solves a small game outright, and samples a larger one. Where neither serves, it searches as `mcts` does."""

    def __init__(self, options: TreeOptions) -> None:
        super().__init__(options)
        self._engine: Engine | None = None
        self._preparation: Iterator[None] = iter(())
        self._solver: RegretMinimiser | RegretSampler | None = None

    def ponder(self, turn: Turn) -> None:
        self._prepare(turn, limit_of(turn))
        if self._solver:
            self._solver.run(math.inf, limit_of(turn))
        else:
            super().ponder(turn)

    def choose(self, turn: Turn) -> None:
        lot = turn.rng.random()
        turn.propose(random.Random(lot).choice(turn.legal), iterations=0)
        if len(turn.legal) == 1:
            return
        limit = limit_of(turn).share(EQUILIBRIUM_SHARE)
        self._prepare(turn, limit)
        done = self._solver.run(self.options.iterations or math.inf, limit) if self._solver else 0
        if isinstance(self._solver, RegretSampler) and self._solver.coverage < _LEAST_COVERAGE:
            self._solver = None
        choice = self._choice(turn)
        if not choice:
            super().choose(turn)
            return
        shares = np.where(choice.shares < min(_LEAST_SHARE, choice.shares.max()), 0, choice.shares)
        (move,) = random.Random(lot).choices(choice.moves.tolist(), shares.tolist())
        turn.propose(engine_of(turn.game).move_text(move), value=choice.value, iterations=done)

    def stop(self) -> None:
        super().stop()
        self._engine = None
        self._preparation = iter(())
        self._solver = None

    def _prepare(self, turn: Turn, limit: Limit) -> None:
        """Go on from where the last call stopped. Views differ between engines, so a new one starts all anew."""
        engine = engine_of(turn.game)
        if engine is not self._engine:
            self._engine = engine
            self._solver = None
            self._preparation = self._find_a_solver(engine, self._most_histories(turn), turn.rng.getrandbits(63))
        for _ in self._preparation:
            if limit.is_up:
                return

    def _most_histories(self, turn: Turn) -> float:
        iterations = self.options.iterations
        engine = engine_of(turn.game)
        affordable = _HISTORIES_AN_ITERATION * iterations if iterations else _HISTORIES_A_SECOND * turn.time_left
        most = max(affordable, _LEAST_HISTORIES) / (_PROVER_SLOWDOWN if engine.is_serial else 1)
        return min(most, obtainable_bytes(self.options.memory) / BYTES_A_HISTORY)

    def _find_a_solver(self, engine: Engine, most: float, seed: int) -> Iterator[None]:
        count = yield from count_histories(engine, _TIMES_LARGER_TO_SAMPLE * most, seed)
        if count <= _DOUBT_IN_THE_COUNT * most and (whole := (yield from unfold(engine, most))):
            self._solver = RegretMinimiser(whole, engine.traits.seats, _TOLERANCE)
        elif count <= _TIMES_LARGER_TO_SAMPLE * most and len(engine.traits.seats) > 1 and not engine.is_serial:
            self._solver = RegretSampler(engine, obtainable_bytes(self.options.memory) // 2, seed)

    def _choice(self, turn: Turn) -> Choice | None:
        engine = engine_of(turn.game)
        belief = belief_of(turn)
        seat = turn.game.roles.index(turn.role)
        if not self._solver or belief.is_guess:
            return None
        moves = np.array([engine.move_number(seat, move) for move in turn.legal], np.int32)
        return self._solver.choice_at(int(belief.particles.views[0, seat]), moves)
