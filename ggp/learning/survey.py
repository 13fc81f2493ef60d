"""A look at a game before learning it: states from random games, and how long and wide those are."""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, Batch, new_batch
from ggp.core.engine import Engine
from ggp.runtime.arrays import WordTable
from ggp.runtime.limit import UNLIMITED, Limit

_GAMES = 256
_OPENING_SHARE = 0.15
_MOST_OPENING_PLIES = 8


class Survey(NamedTuple):
    """What some random games have shown."""

    mean_plies: float
    mean_children: float
    is_simultaneous: bool
    """Somewhere several roles have a choice at once, even if one of them is chance."""
    openings: WordTable
    """States a few moves in, where the game goes on."""
    middles: WordTable
    """Such states from anywhere along the games."""
    states: WordTable
    """Those, and the states in which games have ended."""


def survey_of(engine: Engine, rng: np.random.Generator, limit: Limit = UNLIMITED) -> Survey | None:
    """None if it was stopped, or if the game is over before it begins."""
    initial = engine.pack([engine.initial])
    stepper = engine.stepper()
    simulator = engine.simulator(int(rng.integers(2**63)))
    simulator.start_from(initial)

    def play(least_plies: int, most_plies: float) -> Batch | None:
        batch = new_batch(_GAMES, len(engine.roles), end_words=initial.shape[1])
        batch.limits[:] = rng.integers(least_plies, int(most_plies) + 1, size=_GAMES)
        return batch if simulator.run(batch, _GAMES, limit) else None

    def live_states(batch: Batch) -> WordTable:
        goes_on = (batch.endings == CUT_OFF) & stepper.inspect(batch.end_states).is_live
        return np.where(goes_on[:, None], batch.end_states, initial)

    if not stepper.inspect(initial).is_live[0] or not (whole := play(MAX_PLIES, MAX_PLIES)):
        return None
    plies = float(whole.plies.mean())
    early = play(1, np.clip(_OPENING_SHARE * plies, 1, _MOST_OPENING_PLIES))
    later = play(0, plies)
    if not (early and later):
        return None
    middles = live_states(later)
    counts = stepper.inspect(middles).legal_counts
    return Survey(
        mean_plies=plies,
        mean_children=float(counts.prod(axis=1, dtype=float).mean()),
        is_simultaneous=bool(((counts > 1).sum(axis=1) > 1).any()),
        openings=live_states(early),
        middles=middles,
        states=np.concatenate([middles, whole.end_states]),
    )
