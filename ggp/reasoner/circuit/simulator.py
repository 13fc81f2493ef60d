"""Playouts in the lanes."""

from collections.abc import Callable, Sequence

import numpy as np

from ggp.arrays import WordTable
from ggp.reasoner.batch import Batch
from ggp.reasoner.circuit.choice import new_tally
from ggp.reasoner.circuit.dice import new_dice
from ggp.reasoner.circuit.lanes import Start, new_lanes
from ggp.reasoner.circuit.machine import Machine
from ggp.reasoner.circuit.playout import Table, play
from ggp.reasoner.engine import Facts, Simulator, never

_GATES_BETWEEN_CHECKS = 4_000_000  # A few milliseconds.


class LaneSimulator(Simulator):
    def __init__(self, machine: Machine, pack: Callable[[Sequence[Facts]], WordTable], seed: int) -> None:
        tape = machine.tape
        self._machine = machine
        self._pack = pack
        self._table = Table(
            tape, machine.itinerary, *new_lanes(tape), new_dice(seed), new_tally(tape.slots.move.shape[1])
        )
        self._plies_at_once = 1 + _GATES_BETWEEN_CHECKS // machine.ply_cost

    def start_from(self, states: Sequence[Facts], lanes_each: Sequence[int]) -> None:
        packed = self._pack(states)
        self.start_from_packed(packed if len(states) == 1 else packed.repeat(lanes_each, axis=0))

    def start_from_packed(self, states: WordTable) -> None:
        """One state for all the lanes, or one for each."""
        self._start = Start(np.array(states, np.uint64, order="C"), self._machine.itinerary.station_for(states))

    def run(self, batch: Batch, lanes: int, should_stop: Callable[[], bool] = never) -> bool:
        assert lanes <= len(batch.goals) and not 1 < len(self._start.states) < lanes
        is_new = True
        while not play(self._table, self._start, batch, lanes, is_new, self._plies_at_once):
            if should_stop():
                return False
            is_new = False
        return True
