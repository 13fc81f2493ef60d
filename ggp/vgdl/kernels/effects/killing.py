"""The effects that kill, at once or on a condition."""

import math

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Does
from ggp.vgdl.kernels.places import last_direction
from ggp.vgdl.kernels.purses import add_amount, amount_held
from ggp.vgdl.kernels.sprites import first_of, kill, next_after
from ggp.vgdl.layout import NONE, Effect, Sprite, World


@helper
def apply_killing(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    """Apply the effect, and return the points that it gives."""
    if effect.does == Does.KILL_ALL:
        _kill_all(world, effect.type)
        return effect.score
    if not _is_fatal(world, effect, first, second):
        scores_anyway = Does.KILL_IF_ALIVE <= effect.does <= Does.KILL_IF_SLOW
        return effect.score if scores_anyway else 0
    kill(world, first)
    if effect.does == Does.KILL_BOTH:
        kill(world, second)
    if effect.subtracts:
        add_amount(world, second, effect.resource, -effect.least)
    return effect.score


@inlined
def _is_fatal(world: World, effect: Effect, first: Sprite, second: Sprite) -> bool:
    does = effect.does
    if does == Does.KILL or does == Does.KILL_BOTH:
        return True
    if does == Does.KILL_IF_ALIVE:
        return not second.is_doomed
    if does == Does.KILL_IF_FAST:
        return _relative_speed(world, first, second) > effect.amount
    if does == Does.KILL_IF_SLOW:
        return _relative_speed(world, first, second) < effect.amount
    if does == Does.KILL_IF_FROM_ABOVE:
        return second.y > second.last_y and first.last_y > second.last_y + world.tables.cell // 2
    if does == Does.KILL_IF_FRONTAL or does == Does.KILL_IF_NOT_FRONTAL:
        x, y = last_direction(first)
        is_head_on = last_direction(second) == (-x, -y)
        return (x == 0 and y == 0) or is_head_on == (does == Does.KILL_IF_FRONTAL)
    if does == Does.KILL_IF_HAS_LESS:
        return amount_held(world, first, effect.resource) <= effect.least
    if does == Does.KILL_IF_HAS_MORE:
        return amount_held(world, first, effect.resource) >= effect.least
    return amount_held(world, second, effect.resource) >= effect.least


@helper
def _relative_speed(world: World, first: Sprite, second: Sprite) -> float:
    if world.tables.kinds[first.type].is_static:
        return second.speed
    if world.tables.kinds[second.type].is_static:
        return first.speed
    x = first.facing_x - second.facing_x
    y = first.facing_y - second.facing_y
    return math.sqrt(x * x + y * y)


@inlined
def _kill_all(world: World, type: int) -> None:
    number = first_of(world, type)
    while number != NONE:
        kill(world, world.sprites[number])
        number = next_after(world, number)
