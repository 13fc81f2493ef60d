"""The paper's formula 1 and its Figure 2 in a video game, where the sprites' categories supply the terms."""

import math
from typing import NamedTuple

import numpy as np

from ggp.core.game import Game
from ggp.core.stepper import StateInfo, States
from ggp.evaluation.evaluator import RoleEvaluator
from ggp.runtime.arrays import Bytes, Doubles, Longs
from ggp.runtime.jit import frequent_kernel, helper
from ggp.runtime.notices import warn_once
from ggp.search.climbing.options import ClimbingOptions, EnhicOptions
from ggp.search.climbing.video.model import VideoModel
from ggp.search.climbing.video.senses import count_in, count_seen, squared_distance
from ggp.vgdl.codes import NIL, Category, Outcome
from ggp.vgdl.kernels.forward import advance, any_roll, is_playing, load
from ggp.vgdl.kernels.purses import amount_held
from ggp.vgdl.kernels.sprites import first_of, next_after
from ggp.vgdl.layout import NONE, World, WorldBox
from ggp.vgdl.machine import joined


class Weights(NamedTuple):
    """The options of the heuristic, as a kernel takes them. Without preservation the horizon is 0."""

    is_squared: bool
    alpha: float
    k_distance: float
    k_npc: float
    k_resource: float
    k_score: float
    horizon: int = 0
    beta: float = 0.0
    epsilon: float = 0.0


class VideoHeuristic(RoleEvaluator):
    """The player's values, which are its costs negated."""

    def __init__(self, game: Game, options: ClimbingOptions) -> None:
        if options.distance == "path":
            warn_once("A video game declares no links for distance=path, so the distances are straight.")
        self._weights = _weights_of(options)
        self.model = VideoModel(game, self._weights.horizon)
        self._box = self.model.machine.new_box()
        super().__init__(self.model.engine)

    def values_for(self, role: int, states: States, info: StateInfo) -> Doubles:
        costs = np.zeros(len(states))
        if role == self.model.role:
            seed = self.model.rng.integers(1 << 62, size=1)
            self.model.ticks += _find_costs(self._box, joined(states), self._weights, seed, costs)
        return -costs


def _weights_of(options: ClimbingOptions) -> Weights:
    factors = (options.alpha, options.k_distance, options.k_npc, options.k_resource, options.k_score)
    weights = Weights(options.distance in (None, "squared"), *map(float, factors))  # type: ignore[arg-type]
    if isinstance(options, EnhicOptions) and options.preservation:
        return weights._replace(horizon=options.horizon, beta=float(options.beta), epsilon=float(options.epsilon))
    return weights


@helper
def _mean_distance(world: World, category: int, is_squared: bool) -> float:
    """From the avatar to the sprites of a category, or 0 if there are none."""
    total = 0.0
    count = 0
    for type in range(world.tables.type_count):
        number = first_of(world, type) if count_seen(world, type, category) else NONE
        while number != NONE:
            squared = squared_distance(world, number)
            total += squared if is_squared else math.sqrt(squared)
            count += 1
            number = next_after(world, number)
    return total / max(1, count)


@helper
def _count_held(world: World) -> int:
    held = 0
    if world.status.avatar != NONE:
        for resource in range(world.tables.resource_count):
            held += amount_held(world, world.sprites[world.status.avatar], resource)
    return held


@helper
def _result(world: World) -> int:
    """1 for a win, -1 for a loss, and otherwise 0."""
    return int(world.status.outcome == Outcome.WON) - int(world.status.outcome == Outcome.LOST)


@helper
def _standing_cost(world: World, weights: Weights) -> float:
    """The formula without preservation."""
    if _result(world):
        return -weights.alpha * _result(world)
    to_portals = _mean_distance(world, Category.PORTAL.value, weights.is_squared)
    to_resources = _mean_distance(world, Category.RESOURCE.value, weights.is_squared)
    return (
        weights.k_distance * (to_portals + to_resources)
        + weights.k_npc * count_in(world, Category.NPC.value)
        - weights.k_resource * _count_held(world)
        - weights.k_score * world.status.score
    )


@helper
def _preservation(world: World, weights: Weights, seed: Longs) -> float:
    """What comes of staying idle. The world is left where that ends."""
    value = 0.0
    discount = 1.0
    for _ in range(weights.horizon):
        if not is_playing(world):
            break
        score = world.status.score
        advance(world, NIL, any_roll(seed))
        discount *= weights.epsilon
        if _result(world):
            return _result(world) * weights.alpha * discount
        value += (world.status.score - score) * weights.beta * discount
    return value


@frequent_kernel
def _find_costs(box: WorldBox, states: Bytes, weights: Weights, seed: Longs, costs: Doubles) -> int:
    """Fill in the cost of each state. Returns the ticks that preservation has played."""
    world = box[0]
    ticks_before = world.serial
    start = 0
    for row in range(len(costs)):
        start = load(world, states, start)
        costs[row] = _standing_cost(world, weights)
        costs[row] -= _preservation(world, weights, seed)
    return world.serial - ticks_before
