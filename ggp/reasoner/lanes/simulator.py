"""The circuit's `Simulator`: it runs the playout kernel a few milliseconds at a time."""

import math

import numpy as np

from ggp.core.batch import Batch
from ggp.core.engine import PlayoutPolicy, Simulator, Tactics
from ggp.core.stepper import States
from ggp.reasoner.backends.choice import chosen_backend
from ggp.reasoner.backends.native import functions_of, with_functions
from ggp.reasoner.backends.tape import Tape
from ggp.reasoner.backends.vectors import LANES
from ggp.reasoner.compiler.modes import ModeSchedule
from ggp.reasoner.lanes.playout import PlayoutContext, play
from ggp.reasoner.lanes.random_moves import new_move_counts
from ggp.reasoner.lanes.rng import new_lane_rng
from ggp.reasoner.lanes.state import StartStates, new_lanes
from ggp.reasoner.lanes.trails import new_history
from ggp.runtime.limit import UNLIMITED, Limit

_GATES_PER_CHOICE = 10
_LEAST_PLY_COST = 1000
# A refill waits until the idle lanes waste more than it costs, which includes the scoring.
_GATES_PER_REFILL = 2000
_LEAST_REFILL = 16
_GATES_BETWEEN_CHECKS = 4_000_000  # A few milliseconds.


class LoadedTape(PlayoutPolicy):
    """A tape that is ready to run. It points into machine code, so whoever runs the tape holds on to this."""

    def __init__(self, tape: Tape, schedule: ModeSchedule, tactics: Tactics | None = None) -> None:
        self.tactics = tactics
        self.tape = tape
        self.schedule = schedule
        backend = chosen_backend()
        if backend:
            program, self._code = with_functions(tape.program, functions_of(tape.program, tape.places.end, backend))
            self.tape = tape._replace(program=program)
        modes = schedule.mode[schedule.entry]
        gates_of_plies = tape.costs[modes] + _GATES_PER_CHOICE * tape.slots.first[modes, -1]
        self.ply_cost = _LEAST_PLY_COST + int(np.mean(gates_of_plies))
        self.round_length = schedule.round_length

    def simulator(self, seed: int) -> Simulator:
        return _LaneSimulator(self, seed)


class _LaneSimulator(Simulator):
    def __init__(self, loaded: LoadedTape, seed: int) -> None:
        tape = loaded.tape
        self._loaded = loaded
        rng = new_lane_rng(seed)
        move_counts = new_move_counts(tape.slots.move.shape[1])
        refill_cost = _GATES_PER_REFILL + tape.places.terminal + tape.scoring_cost
        least_refill = min(LANES // 2, max(_LEAST_REFILL, int(LANES / 4 * math.sqrt(refill_cost / loaded.ply_cost))))
        self._context = PlayoutContext(tape, loaded.schedule, *new_lanes(tape), rng, move_counts, least_refill)
        self._plies_at_once = 1 + _GATES_BETWEEN_CHECKS // loaded.ply_cost

    def start_from(self, states: States) -> None:
        words = self._loaded.schedule.certain.shape[1]  # A policy may have more facts than the game.
        own = np.zeros((len(states), words), np.uint64)
        own[:, : states.shape[1]] = states
        self._start = StartStates(own, self._loaded.schedule.entry_for(own), np.zeros(1, np.int64))

    def run(self, batch: Batch, playouts: int, limit: Limit = UNLIMITED) -> bool:
        assert playouts <= len(batch.goals) and not 1 < len(self._start.states) < playouts
        records = self._context.records
        if len(batch.made) and not len(records.history.modes):
            history = new_history(self._loaded.tape.slots, is_used=True)
            self._context = self._context._replace(records=records._replace(history=history))
        is_new = True
        while not play(self._context, self._start, batch, playouts, is_new, self._plies_at_once):
            if limit.is_up:
                return False
            is_new = False
        return True
