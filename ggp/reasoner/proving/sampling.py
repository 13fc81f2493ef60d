"""States of random games, from which to guess what to prove."""

import numpy as np

from ggp.core.batch import new_batch
from ggp.core.engine import Engine
from ggp.reasoner.proving.formula import Undecided
from ggp.runtime.arrays import WordTable
from ggp.runtime.limit import Limit

_GAMES = 256
_MOST_PLIES = 500


def sample_states(engine: Engine, limit: Limit) -> WordTable:
    """The initial state, the last states of some games, and states along others. They are the same on every run."""
    initial = engine.pack([engine.initial])
    simulator = engine.simulator(0)
    simulator.start_from(initial)
    batch = new_batch(_GAMES, len(engine.roles), end_words=initial.shape[1])
    states = [initial]
    batch.limits[:] = _MOST_PLIES
    for _ in range(2):
        if not simulator.run(batch, _GAMES, limit):
            raise Undecided
        states.append(batch.end_states.copy())
        batch.limits[:] = 1 + batch.plies * np.linspace(0, 1, _GAMES)
    return np.concatenate(states)
