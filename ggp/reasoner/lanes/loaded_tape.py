"""A tape that is ready to run."""

import numpy as np

from ggp.reasoner.backends.native import with_native_code
from ggp.reasoner.backends.tape import NEXT_PHASE, PHASES, Tape
from ggp.reasoner.compiler.modes import ModeSchedule

_GATES_A_CHOICE = 10
_LEAST_PLY_COST = 1000


class LoadedTape:
    """Threads may share it. The tape points into its machine code, so whoever runs the tape holds on to the loaded."""

    def __init__(self, tape: Tape, schedule: ModeSchedule) -> None:
        self.tape, self._code = with_native_code(tape)
        self.schedule = schedule
        first_gates, modes = tape.program.segments[tape.program.phases, 0], schedule.mode[schedule.entry]
        gates = first_gates[modes * PHASES + NEXT_PHASE + 1] - first_gates[modes * PHASES]
        self.ply_cost = _LEAST_PLY_COST + int(np.mean(gates + _GATES_A_CHOICE * tape.slots.first[modes, -1]))
        """In gates, roughly."""
