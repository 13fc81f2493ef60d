"""Many states of a video game at once. It loads kernels."""

from collections.abc import Sequence

import numpy as np

from ggp.core.engine import Facts
from ggp.core.stepper import StateInfo
from ggp.environments.backend import Masks, Observations, Stepping
from ggp.environments.video.painting import Painter
from ggp.environments.video.states import StateRows
from ggp.runtime.arrays import Ints, IntTable, Longs
from ggp.vgdl.codes import FIRST_ROLL, MOVES, ROLLS, Outcome
from ggp.vgdl.engine import VgdlEngine
from ggp.vgdl.machine import goals_of

_MOVES_AMONG_BITS = np.array([bits.bit_count() for bits in range(1 << len(MOVES))], np.int32)


class VideoStepping(Stepping):
    """The ticks of a video game. Its one seat is the first role."""

    def __init__(self, engine: VgdlEngine, moves: Sequence[str], painter: Painter) -> None:
        """`moves` are those of the actions."""
        self._engine = engine
        self._painter = painter
        self.start = self.pack([engine.initial])
        self.move_of = np.array([list(map(MOVES.index, moves))], np.int32)

    def pack(self, states: Sequence[Facts]) -> StateRows:
        return StateRows.of(self._engine.machine.initial, list(map(self._engine.bytes_of, states)))

    def facts_in(self, states: StateRows, row: int) -> Facts:
        return self._engine.facts_of(states[row])

    def restart(self, states: StateRows, rows: Longs) -> None:
        states.restart(rows)

    def inspect(self, states: StateRows) -> StateInfo:
        statuses = states.statuses()
        is_terminal = (statuses["outcome"] == Outcome.WON) | (statuses["outcome"] == Outcome.LOST)
        goals = np.zeros((len(states), len(self._engine.roles)), np.int32)
        goals[:, 0] = goals_of(statuses)
        counts = np.full_like(goals, ROLLS)
        counts[:, 0] = _MOVES_AMONG_BITS[statuses["moves"]]
        counts[is_terminal] = 0
        return StateInfo(is_terminal, goals, np.ones_like(goals), counts, np.zeros((len(states), 0), np.uint64))

    def stopped(self, states: StateRows) -> Longs:
        return np.flatnonzero(states.statuses()["outcome"] == Outcome.OVERFLOWED)

    def masks(self, states: StateRows) -> Masks:
        statuses = states.statuses()
        bits = np.where(statuses["outcome"] == Outcome.PLAYING, statuses["moves"], 0)
        return Masks((bits[:, None, None] >> self.move_of & 1).astype(bool), np.zeros((len(states), 0), bool))

    def observe(self, states: StateRows) -> Observations:
        return self._painter.observe(states.store, states.starts)

    def moves_of_chance(self, masks: Masks, luck: np.random.Generator) -> Ints:
        return FIRST_ROLL + luck.integers(ROLLS, size=len(masks.of_chance), dtype=np.int32)

    def advance(self, states: StateRows, moves: IntTable) -> StateRows:
        return states.after(self._engine.machine, moves)

    def scores(self, states: StateRows) -> Longs:
        return states.statuses()["score"].astype(np.int64)
