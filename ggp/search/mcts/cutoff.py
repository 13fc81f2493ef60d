"""Finnsson's two ways to end playouts early. A playout that is cut is scored by the goals where it stops."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.batch import MAX_PLIES, UNCLEAR, new_batch
from ggp.core.engine import Engine
from ggp.runtime.arrays import Ints
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.options import TreeOptions

_SAMPLES = 100
_MOST_VARIANCE = 1000
_STEPS_AFTER_A_CHANGE = 2
_LEAST_SPAN = 10
_SHARE_OF_THE_SPAN = 0.33


class Cutoff(NamedTuple):
    """Where playouts are cut short."""

    ply: int
    """The ply of the game at which playouts stop."""
    least_playout: int
    """The plies that a playout makes from its leaf in any case."""

    def seen_from(self, ply: int) -> "Cutoff":
        return self._replace(ply=self.ply - ply)


NO_CUTOFF = Cutoff(MAX_PLIES, MAX_PLIES)


def calibrate(engine: Engine, role: int, options: TreeOptions, seed: int, limit: Limit = UNLIMITED) -> Cutoff:
    """Choose a cutoff from random playouts of the whole game.

    GDL promises goals only at the end, so a game may have none to cut by.
    """
    if not (options.goal_stability or options.terminal_interval):
        return NO_CUTOFF
    simulator = engine.simulator(seed)
    batch = new_batch(_SAMPLES, len(engine.roles), goal_plies=MAX_PLIES)
    simulator.start_from(engine.pack([engine.initial]))
    if not simulator.run(batch, _SAMPLES, limit):
        return NO_CUTOFF
    trails = [trail[:plies] for trail, plies in zip(batch.goal_trails, batch.plies, strict=True)]
    players = engine.traits.seats
    if any((trail[:, players] == UNCLEAR).any() for trail in trails):
        return NO_CUTOFF
    by_goals = by_goal_stability([trail[:, role] for trail in trails]) if options.goal_stability else None
    by_length = by_terminal_interval(batch.plies.tolist()) if options.terminal_interval else None
    return by_goals or by_length or NO_CUTOFF


def by_goal_stability(trails: Sequence[Ints]) -> Cutoff | None:
    """Cut soon after the goal can first change, if it changes in small steps and so says how the game stands."""
    changes = [np.diff(trail) for trail in trails if len(trail) > 2]
    if not changes or not 0 < np.mean([change.var(ddof=1) for change in changes]) < _MOST_VARIANCE:
        return None
    ply = min(int(change.nonzero()[0][0]) + 1 for change in changes if change.any()) + _STEPS_AFTER_A_CHANGE
    return Cutoff(ply, _STEPS_AFTER_A_CHANGE) if ply < max(map(len, trails)) else None


def by_terminal_interval(lengths: Sequence[int]) -> Cutoff | None:
    """Cut after the first third of the range of lengths, if that is wide: long playouts are then mostly noise."""
    span = max(lengths) - min(lengths)
    ply = min(lengths) + int(_SHARE_OF_THE_SPAN * span)
    return Cutoff(ply, ply) if span >= _LEAST_SPAN else None
