"""Short playouts, for a game so slow that a search may not finish even a few whole ones in the time for a move."""

import random
from collections.abc import Sequence

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, new_batch
from ggp.core.engine import Engine, Facts
from ggp.core.terms import Term
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.belief import Belief
from ggp.search.interface import JointMoves, OnProgress, Result, Search, SearchWrapper, ignore_progress

_SHARE = 0.3
_ENOUGH_ITERATIONS = 32
_STATES = 8
_UNDECIDED = 50


class ShortPlayouts(SearchWrapper[Facts | Belief]):
    """Narrows the moves down by short playouts before a search runs, until that proves fast enough to do without."""

    def __init__(self, inner: Search[Facts | Belief], role: int, position: Facts | Belief, seed: int) -> None:
        super().__init__(inner, role, position)
        self._rng = random.Random(seed)
        self._is_needed = True
        self._promising: list[Term] = []
        """The moves to keep to, until the search has made enough iterations."""

    def advance(self, joint_moves: JointMoves, position: Facts | Belief) -> None:
        super().advance(joint_moves, position)
        self._promising = []

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        def note_progress(iterations: int) -> None:
            if iterations >= _ENOUGH_ITERATIONS:
                self._promising = []
            on_progress(iterations)

        if self._is_needed and limit.is_timed:
            self._promising = self._find_promising(limit.share(_SHARE))
            on_progress(0)
        done = self._inner.run(limit, note_progress)
        # A search that ends with time left has nothing more to find.
        self._is_needed = done < _ENOUGH_ITERATIONS and limit.is_up
        if not self._is_needed:
            self._promising = []
        return done

    def result(self, role: int, rng: random.Random) -> Result | None:
        result = self._inner.result(role, rng)
        if not self._promising or (result and (result.line or result.move in self._promising)):
            return result
        return Result(rng.choice(self._promising))

    def _find_promising(self, limit: Limit) -> list[Term]:
        position = self._position
        if isinstance(position, Belief):
            moves = position.legal()
            states = position.draw(_STATES, self._rng)
        else:
            moves = self.engine.legal(position)[self._role]
            states = [position]
        return most_promising(self.engine, self._role, moves, states, self._rng.getrandbits(63), limit)


def most_promising(
    engine: Engine, role: int, moves: Sequence[Term], states: Sequence[Facts], seed: int, limit: Limit
) -> list[Term]:
    """The moves with the best goals after playouts that are cut ever later. All of them if whole playouts prove quick.

    Each round starts from the next of the states, in all of which the moves are legal.
    """
    rng = np.random.default_rng(seed)
    simulator = engine.simulator(seed)
    batch = new_batch(len(moves), len(engine.roles), path_plies=1)
    totals = np.zeros(len(moves))
    for doublings in range(MAX_PLIES.bit_length()):
        state = states[doublings % len(states)]
        legal = engine.legal(state)
        if limit.is_up or not all(legal) or not set(moves) <= set(legal[role]):
            break
        batch.paths[0] = [[engine.move_number(other, own[rng.integers(len(own))])] for other, own in enumerate(legal)]
        batch.paths[0, role] = [engine.move_number(role, move) for move in moves]
        batch.path_lengths[:] = 1
        batch.limits[:] = 2**doublings
        simulator.start_from(engine.pack([state]))
        if not simulator.run(batch, len(moves), limit):
            break
        is_cut = batch.endings == CUT_OFF
        if not is_cut.any():
            return list(moves)
        # The first rounds count most: they show what the move itself does, and the later ones mostly luck.
        totals += np.where(is_cut & (batch.goal_counts[:, role] == 0), _UNDECIDED, batch.goals[:, role]) / 2**doublings
    return [move for move, total in zip(moves, totals, strict=True) if total == totals.max()]
