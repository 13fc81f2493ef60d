"""The forward model of a video game."""

import time

import numpy as np

from ggp.core.game import Game
from ggp.core.stepper import LegalMoves, States
from ggp.core.terms import Term
from ggp.runtime.arrays import Ints, IntTable, Longs
from ggp.search.climbing.model import ForwardModel, Frames
from ggp.vgdl.codes import FIRST_ROLL, MOVES, NIL, ROLLS, Outcome
from ggp.vgdl.game import video_engine_of
from ggp.vgdl.machine import statuses_of

_LARGEST_BATCH = 256
_SECONDS_A_BATCH = 0.0015  # On a clock. One game's ticks take a hundred times as long as another's.


class VideoModel(ForwardModel):
    """It lists only the avatar's own moves, draws a roll without listing any, and counts its ticks."""

    def __init__(self, game: Game, idle_steps: int) -> None:
        """`idle_steps` is the most that the heuristic plays on from a state."""
        super().__init__(game, 0, Term(MOVES[NIL]))
        self.machine = video_engine_of(game).machine
        self.has_score = True
        self.most_iterations_a_state = 1 + idle_steps
        self.ticks = 0
        """Those of this search, with those of preservation."""
        self._is_timed = False

    def begin_search(self, seed: int, is_timed: bool) -> None:
        super().begin_search(seed, is_timed)
        self.batch_size = _LARGEST_BATCH
        self.ticks = 0
        self._is_timed = is_timed

    def iterations(self, states_tried: int) -> int:
        return self.ticks

    def legal_moves(self, states: States) -> LegalMoves:
        statuses = statuses_of(states)
        actions = statuses["moves"] & (0xFF ^ 1 << NIL)
        actions[actions == 0] = 1 << NIL
        actions[statuses["outcome"] != Outcome.PLAYING] = 0
        flags = np.unpackbits(actions[:, None], axis=1, bitorder="little")
        return LegalMoves(flags.sum(axis=1, dtype=np.int32, keepdims=True), flags.nonzero()[1].astype(np.int32))

    def can_idle(self, moves: list[int]) -> bool:
        return True

    def joint_moves(self, frames: Frames, rows: Longs, moves: Ints) -> IntTable:
        joint = self.rng.integers(FIRST_ROLL, FIRST_ROLL + ROLLS, (len(moves), len(self.engine.roles)), np.int32)
        joint[:, self.role] = moves
        return joint

    def step(self, states: States, joint_moves: IntTable) -> States:
        began = time.perf_counter()
        following = super().step(states, joint_moves)
        self.ticks += len(states)
        if self._is_timed and len(states):
            self._fit_batches_to((time.perf_counter() - began) / len(states))
        return following

    def _fit_batches_to(self, seconds_a_tick: float) -> None:
        seconds_a_state = max(seconds_a_tick * self.most_iterations_a_state, _SECONDS_A_BATCH / _LARGEST_BATCH)
        self.batch_size = max(1, int(_SECONDS_A_BATCH / seconds_a_state))
