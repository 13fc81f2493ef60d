"""Random playouts from given states, in batches of the size that suits the engine."""

import contextlib
import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ggp.core.batch import CUT_OFF, UNCLEAR, new_batch
from ggp.core.engine import Engine, Facts
from ggp.errors import UsageError
from ggp.runtime.quotas import usable_memory
from ggp.wording import printable

_GOALS_THAT_ALWAYS_FIT = 1 << 20  # Asking for the machine's memory takes longer than a few playouts.
_MEMORY_FOR_A_GOAL = 16  # Its 4 bytes, its mask, and room to work with them.


def random_playouts(engine: Engine, states: Sequence[Facts], n: int, seed: int | None) -> NDArray[np.int32]:
    """The goals of `n` playouts from each state, as `[state, playout, role]`. Those that were cut off are masked."""
    if not isinstance(n, int | np.integer) or n < 0:
        raise UsageError(f"the number of playouts cannot be {printable(repr(n), 60)}")
    starts = engine.pack(states)
    goals, is_cut = _room_for_playouts(len(starts) * int(n), len(engine.roles))
    size = max(1, min(engine.playout_batch, len(goals)))
    batch = new_batch(size, len(engine.roles))
    simulator = engine.simulator(random.Random(None if seed is None else int(seed)).getrandbits(64))
    previous = None
    for first in range(0, len(goals), size):
        end = min(first + size, len(goals))
        origin = first // n
        if origin < (end - 1) // n:
            simulator.start_from(starts[np.arange(first, end) // n])
            previous = None
        elif origin != previous:
            previous = origin
            simulator.start_from(starts[[previous]])
        simulator.run(batch, end - first)
        goals[first:end] = batch.goals[: end - first]
        is_cut[first:end] = batch.endings[: end - first] == CUT_OFF
    if is_cut.any():
        goals[is_cut] = UNCLEAR  # For code that drops the mask, it is at least no goal.
        goals = np.ma.MaskedArray(goals, is_cut[:, None].repeat(len(engine.roles), axis=1), fill_value=UNCLEAR)
    return goals.reshape(len(starts), n, len(engine.roles))


def _room_for_playouts(playouts: int, roles: int) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """Arrays for the goals of playouts, and for whether each was cut off."""
    goals = playouts * roles
    if goals <= _GOALS_THAT_ALWAYS_FIT or goals * _MEMORY_FOR_A_GOAL <= usable_memory():
        with contextlib.suppress(MemoryError):  # As under `ulimit -v`.
            return np.zeros((playouts, roles), np.int32), np.zeros(playouts, bool)
    raise UsageError(f"the goals of {playouts:,} playouts do not fit into memory: ask for fewer at a time")
