"""The *mover* of a state, by which a network picks its outputs."""

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import StateInfo
from ggp.runtime.arrays import Ints, IntTable
from ggp.runtime.jit import kernel

OVER = -1
"""In place of a mover: the game has ended."""


def movers_of(engine: Engine, info: StateInfo) -> Ints:
    """The one role that has a choice; the first if none has; the number of roles for chance or several; or `OVER`."""
    chance_role = engine.traits.chance_role
    movers = np.empty(len(info.goals), np.int32)
    _find_movers(info.legal_counts, -1 if chance_role is None else chance_role, movers)
    return movers


@kernel
def _find_movers(legal_counts: IntTable, chance_role: int, movers: Ints) -> None:
    roles = legal_counts.shape[1]
    for state in range(len(movers)):
        mover = 0
        choosers = 0
        is_over = False
        for role in range(roles):
            is_over |= legal_counts[state, role] == 0
            if legal_counts[state, role] > 1:
                mover = role
                choosers += 1
        has_no_lone_mover = choosers > 1 or (choosers == 1 and mover == chance_role)
        movers[state] = OVER if is_over else roles if has_no_lone_mover else mover
