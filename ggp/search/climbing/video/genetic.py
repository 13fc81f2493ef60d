"""The genetic player of the GVG-AI framework: for each first move, a few plans that meet in duels."""

import math
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Facts
from ggp.runtime.arrays import Bytes, Doubles, IntCube, Ints, Longs
from ggp.runtime.jit import frequent_kernel, helper
from ggp.runtime.memory import paged_zeros
from ggp.search.climbing.options import GeneticOptions
from ggp.search.climbing.video.baseline import Baseline
from ggp.vgdl.codes import MOVES, Outcome
from ggp.vgdl.engine import VgdlEngine
from ggp.vgdl.kernels.forward import advance, any_roll, below, is_playing, load, save
from ggp.vgdl.layout import MAX_STATE_BYTES, World, WorldBox

_POPULATION = 4  # The framework has five plans, and never draws the last.
_GENERATIONS = 100
_ONE_IN_SO_MANY_IS_COPIED = 10
_DISCOUNT = 0.9
_WIN = 1000.0
_GENES = math.lcm(*range(1, len(MOVES) + 1))  # So that any number of moves share them evenly.


class _Pool(NamedTuple):
    plans: IntCube
    """[first move, plan, step]: a gene, which picks one of the avatar's moves."""
    best: Doubles
    """The highest value that has followed each first move in this run."""
    after_first_move: Bytes


class VideoEvolution(Baseline):
    """Each round is a duel for the next of the first moves. The plans are kept, unshifted, from tick to tick."""

    def __init__(self, engine: VgdlEngine, state: Facts, options: GeneticOptions, seed: int) -> None:
        super().__init__(engine, state, seed, most_ticks_a_round=1 + 2 * options.length)
        shape = (len(MOVES), options.population or _POPULATION, options.length)
        plans = np.random.default_rng(seed).integers(0, _GENES, shape, np.int32)
        self._pool = _Pool(plans, np.zeros(len(MOVES)), paged_zeros((MAX_STATE_BYTES,), np.uint8))

    def _begin(self) -> float:
        self._pool.best.fill(-math.inf)
        return _GENERATIONS * len(self._actions)

    def _make_rounds(self, count: int) -> int:
        return _hold_duels(self._box, self._state, self._actions, self._pool, self._rounds, count, self._seed)

    def _merits(self) -> dict[int, float]:
        return {move: self._pool.best[move] for move in self._actions[: self._rounds].tolist()}


@helper
def _value_of(world: World, plan: Ints, actions: Longs, seed: Longs) -> float:
    """Play a plan. A win, a loss or else the score counts less for each step that the game has outlived."""
    discount = 1.0
    for gene in plan:
        advance(world, actions[gene % len(actions)], any_roll(seed))
        if not is_playing(world):
            break
        discount *= _DISCOUNT
    if world.status.outcome == Outcome.WON:
        return discount * _WIN
    return discount * (-_WIN if world.status.outcome == Outcome.LOST else world.status.score)


@helper
def _learn_from(winner: Ints, loser: Ints, seed: Longs) -> None:
    """The loser takes a few of the winner's genes, and about one of its genes mutates."""
    for step in range(len(loser)):
        if below(seed, _ONE_IN_SO_MANY_IS_COPIED) == 0:
            loser[step] = winner[step]
        if below(seed, len(loser)) == 0:
            loser[step] = below(seed, _GENES)


@helper
def _duel(world: World, move: int, actions: Longs, pool: _Pool, seed: Longs) -> float:
    """Let two of a first move's plans play on from the state after it. Returns the better value."""
    plans = pool.plans[move]
    one = below(seed, len(plans))
    other = (one + 1 + below(seed, len(plans) - 1)) % len(plans)
    save(world, pool.after_first_move, 0)
    one_value = _value_of(world, plans[one], actions, seed)
    load(world, pool.after_first_move, 0)
    other_value = _value_of(world, plans[other], actions, seed)
    winner, loser = (one, other) if one_value > other_value else (other, one)
    _learn_from(plans[winner], plans[loser], seed)
    return max(one_value, other_value)


@frequent_kernel
def _hold_duels(box: WorldBox, state: Bytes, actions: Longs, pool: _Pool, done: int, count: int, seed: Longs) -> int:
    world = box[0]
    ticks_before = world.serial
    for duel in range(done, done + count):
        move = actions[duel % len(actions)]
        load(world, state, 0)
        advance(world, move, any_roll(seed))
        pool.best[move] = max(pool.best[move], _duel(world, move, actions, pool, seed))
    return world.serial - ticks_before
