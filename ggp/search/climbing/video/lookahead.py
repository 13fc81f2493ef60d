"""One step of look-ahead, by the simple heuristic of the GVG-AI framework."""

import math

import numpy as np

from ggp.core.engine import Facts
from ggp.runtime.arrays import Bytes, Doubles, Longs
from ggp.runtime.jit import frequent_kernel, helper
from ggp.search.climbing.video.baseline import Baseline
from ggp.search.climbing.video.senses import count_in, count_seen, squared_distance
from ggp.vgdl.codes import MOVES, Category, Outcome
from ggp.vgdl.engine import VgdlEngine
from ggp.vgdl.kernels.forward import advance, any_roll, load
from ggp.vgdl.kernels.sprites import first_of, next_after
from ggp.vgdl.layout import NONE, World, WorldBox

_WIN = 1e15
_LOSS = -1e9
_PORTAL_PULL = 10
_CHARACTER_PULL = 0.01
_CHARACTER_COST = 100


class VideoLookahead(Baseline):
    """Each round tries one move."""

    def __init__(self, engine: VgdlEngine, state: Facts, seed: int) -> None:
        super().__init__(engine, state, seed, most_ticks_a_round=1)
        self._values = np.zeros(len(MOVES))

    def _begin(self) -> float:
        return len(self._actions)

    def _make_rounds(self, count: int) -> int:
        _try_each(self._box, self._state, self._actions[self._rounds :][:count], self._seed, self._values)
        return count

    def _merits(self) -> dict[int, float]:
        return {move: self._values[move] for move in self._actions[: self._rounds].tolist()}


@helper
def _nearest(world: World, category: int) -> float:
    """The squared distance to the nearest sprite of a category. As in the framework, only its last type counts."""
    nearest = 0.0
    for type in range(world.tables.type_count):
        if count_seen(world, type, category):
            nearest = math.inf
            number = first_of(world, type)
            while number != NONE:
                nearest = min(nearest, squared_distance(world, number))
                number = next_after(world, number)
    return nearest


@helper
def _simple_value(world: World) -> float:
    """The score, and nearness to a portal. Where there is none: few other characters, and nearness to one."""
    if world.status.outcome == Outcome.WON:
        return _WIN
    if world.status.outcome == Outcome.LOST:
        return _LOSS
    if count_in(world, Category.PORTAL.value):
        return world.status.score - _PORTAL_PULL * _nearest(world, Category.PORTAL.value)
    characters = count_in(world, Category.NPC.value)
    return world.status.score - _CHARACTER_COST * characters - _CHARACTER_PULL * _nearest(world, Category.NPC.value)


@frequent_kernel
def _try_each(box: WorldBox, state: Bytes, moves: Longs, seed: Longs, values: Doubles) -> None:
    world = box[0]
    for move in moves:
        load(world, state, 0)
        advance(world, move, any_roll(seed))
        values[move] = _simple_value(world)
