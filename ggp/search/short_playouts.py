"""A look at each move by playouts that are cut ever later, for when a search could not finish even a few whole ones."""

from collections.abc import Sequence

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, new_batch
from ggp.core.engine import Engine, Facts
from ggp.core.terms import Term
from ggp.runtime.limit import Limit

_UNDECIDED = 50


def most_promising(
    engine: Engine,
    role: int,
    moves: Sequence[Term],
    states: Sequence[Facts],
    seed: int,
    limit: Limit,
) -> list[Term]:
    """The moves with the best goals so far. All of them if nothing tells them apart, or whole playouts prove quick.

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
