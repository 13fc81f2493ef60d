"""`Baseline`: what the sample players of the GVG-AI framework have in common."""

import random
from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from ggp.core.engine import Facts
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress
from ggp.vgdl.codes import MOVES, NIL
from ggp.vgdl.machine import joined

if TYPE_CHECKING:
    from ggp.vgdl.engine import VgdlEngine

_TICKS_BETWEEN_LOOKS = 64  # At the clock.


class Baseline(Search[Facts]):
    """A search of a video game that goes in *rounds* of a few ticks each, and starts anew at each move."""

    engine: "VgdlEngine"

    def __init__(self, engine: "VgdlEngine", state: Facts, seed: int, most_ticks_a_round: int) -> None:
        self.engine = engine
        self._box = engine.machine.new_box()
        self._seed = np.array([seed % 2**62], np.int64)
        self._most_ticks_a_round = most_ticks_a_round
        self._rounds = 0
        self.advance((), state)

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        self._state = joined([self.engine.bytes_of(position)])
        legal = [self.engine.move_number(0, move) for move in self.engine.legal(position)[0]]
        self._actions = np.array([move for move in legal if move != NIL and move < len(MOVES)] or [NIL], np.int64)
        self._rounds = 0

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        """Make rounds for as long as one more is sure to fit into the budget. Returns the ticks."""
        most_rounds = self._begin()
        rounds_between_looks = max(1, _TICKS_BETWEEN_LOOKS // self._most_ticks_a_round)
        self._rounds = 0
        ticks = 0
        while not limit.is_up:
            affordable = (limit.iterations - ticks) / self._most_ticks_a_round
            rounds = int(min(rounds_between_looks, affordable, most_rounds - self._rounds))
            if rounds <= 0:
                break
            ticks += self._make_rounds(rounds)
            self._rounds += rounds
            on_progress(ticks)
        return ticks

    def result(self, role: int, rng: random.Random) -> Result | None:
        if not self._rounds:
            return None
        merits = self._merits()
        best = max(merits.values())
        return Result(self.engine.move_text(rng.choice([move for move, merit in merits.items() if merit == best])))

    def ponder(self, limit: Limit) -> None:
        """The framework's players think only when they are asked for a move."""

    @abstractmethod
    def _begin(self) -> float:
        """Get ready for a run. Returns the most rounds that it may have."""

    @abstractmethod
    def _make_rounds(self, count: int) -> int:
        """Make some more rounds. Returns their ticks."""

    @abstractmethod
    def _merits(self) -> dict[int, float]:
        """How good each move that has been tried seems, by its number."""
