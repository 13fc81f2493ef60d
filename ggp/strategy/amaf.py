"""Is a move that is good later also good now? RAVE takes that for granted.

In Hex it is. In Dots and Boxes, the line that will one day close a box gives that box away if it is drawn today.
"""

import random

import numpy as np

from ggp.core.batch import Batch, new_batch
from ggp.core.engine import Engine
from ggp.core.sampling import states_after
from ggp.runtime.arrays import DoubleTable
from ggp.runtime.bits import words_for
from ggp.runtime.limit import Limit

_FEWEST_STATES = 12
_MOST_STATES = 128
_PLAYOUTS_FROM_EACH = 2048
# Of a game of the mean length.
_EARLIEST = 0.1
_LATEST = 0.8


def amaf_correlation(engine: Engine, mean_plies: float, rng: random.Random, limit: Limit) -> float | None:
    """The correlation between what a move is worth now and later, in states from random games.

    None if there was no time for enough of them.
    """
    assert engine.vocabulary
    simulator = engine.simulator(rng.getrandbits(64))
    limit = limit.share(0.3)
    count = int(min(max(limit.iterations / _PLAYOUTS_FROM_EACH, 3 * _FEWEST_STATES), _MOST_STATES))
    plies = [round(rng.uniform(_EARLIEST, _LATEST) * mean_plies) for _ in range(count)]
    move_words = words_for(len(engine.vocabulary.moves))
    worths = []
    batch = new_batch(_PLAYOUTS_FROM_EACH, len(engine.roles), trail_plies=1, move_words=move_words)
    states = states_after(engine, plies, rng, limit)
    for state in () if states is None else states[engine.stepper().inspect(states).is_live]:
        simulator.start_from(state[None])
        if limit.is_up or not simulator.run(batch, _PLAYOUTS_FROM_EACH, limit):
            break
        worths.append(_worths(batch, engine.traits.seats))
    return _correlation(np.concatenate(worths)) if len(worths) >= _FEWEST_STATES else None


def _worths(batch: Batch, players: list[int]) -> DoubleTable:
    """A row for each move of the player with the most: its lead if made now, in each half of the playouts, or later."""
    role = max(players, key=lambda role: len(np.unique(batch.trails[:, 0, role])))
    leads = batch.goals[:, role] - batch.goals[:, role].mean()
    first = batch.trails[:, 0, role]
    moves = np.unique(first)
    now = first[:, None] == moves
    later = (batch.played[:, moves // 64] >> (moves % 64).astype(np.uint64) & 1).astype(bool) & ~now
    samples = ((leads[::2], now[::2]), (leads[1::2], now[1::2]), (leads, later))
    means = np.array([own @ made / np.maximum(made.sum(axis=0), 1) for own, made in samples]).T
    return np.asarray(means - means.mean(axis=0))


def _correlation(worths: DoubleTable) -> float:
    """The correlation between now and later, which errs towards 0.

    The two halves share no luck, so their product measures how much the moves truly differ.
    """
    one, other, later = worths.T
    variance = max(one @ other, 0) + np.linalg.norm(one * other) / 2
    spread = np.sqrt(variance * (later @ later))
    return float(np.clip((one + other) @ later / 2 / spread, -1, 1)) if spread else 0.0
