"""The effects that move or turn the first sprite."""

import math

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Does
from ggp.vgdl.kernels.luck import draw, happens
from ggp.vgdl.kernels.movement import SOUTH, any_heading, direction_of, face, faces, push, shift, step
from ggp.vgdl.kernels.places import last_direction, place, unit
from ggp.vgdl.kernels.sprites import kill, nth_of, overflow
from ggp.vgdl.layout import NO_TYPE, Effect, Sprite, World


@helper
def apply_moving(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    """Apply the effect, and return the points that it gives."""
    does = effect.does
    if does == Does.STEP_BACK and effect.is_pixel_perfect and second.type != NO_TYPE:
        _step_just_clear(world, first, second)
    elif does == Does.STEP_BACK:
        _step_back(world, first)
    elif does == Does.UNDO_ALL:
        _undo_all(world, effect)
    elif does == Does.BOUNCE_FORWARD:
        _bounce_forward(world, first, second)
    elif does == Does.PULL:
        _pull(world, effect, first, second)
    elif does == Does.TELEPORT:
        _teleport(world, first, world.tables.kinds[second.type].exit)
    elif does == Does.WRAP_AROUND:
        _wrap_around(world, first, effect.amount)
    elif does == Does.TURN_AROUND:
        _turn_around(world, first)
    elif does == Does.WALL_STOP:
        _stop_at_wall(world, first, second)
    elif does == Does.ALIGN:
        _align(world, effect, first, second)
    elif does == Does.ATTRACT_GAZE:
        _attract_gaze(world, effect, first, second)
    elif does == Does.FLIP:
        x, y = direction_of(any_heading(world))
        face(first, x, y)
    else:
        face(first, -first.facing_x, -first.facing_y)
    return effect.score


@inlined
def _step_back(world: World, sprite: Sprite) -> None:
    if sprite.x != sprite.last_x or sprite.y != sprite.last_y:
        place(world, sprite, sprite.last_x, sprite.last_y)


@helper
def _step_just_clear(world: World, sprite: Sprite, obstacle: Sprite) -> None:
    """Go back only until the two touch. A sprite that has not come straight goes all the way."""
    x, y = last_direction(sprite)
    if (x == 0) == (y == 0):
        _step_back(world, sprite)
    elif x:
        place(world, sprite, obstacle.x - int(x) * world.tables.cell, sprite.y)
    else:
        place(world, sprite, sprite.x, obstacle.y - int(y) * world.tables.cell)


@helper
def _undo_all(world: World, effect: Effect) -> None:
    for number in range(world.tables.fixed_count, world.status.end):
        sprite = world.sprites[number]
        if not effect.spares[sprite.type]:
            _step_back(world, sprite)


@helper
def _bounce_forward(world: World, pushed: Sprite, pusher: Sprite) -> None:
    x, y = last_direction(pusher)
    x = -x if x * pusher.facing_x < 0 else x
    y = -y if y * pusher.facing_y < 0 else y
    push(world, pushed, x, y, pusher.speed)
    face(pushed, x, y)


@helper
def _pull(world: World, effect: Effect, rider: Sprite, carrier: Sprite) -> None:
    """Have a sprite go along with another, but with only one in each tick."""
    pull = effect.number << 16 | rider.number
    for earlier in range(world.pull_count):
        if world.pulls[earlier] == pull:
            return
    if world.pull_count == len(world.pulls):
        overflow(world)
        return
    world.pulls[world.pull_count] = pull
    world.pull_count += 1
    x, y = last_direction(carrier)
    shift(world, rider, x, y, carrier.speed)
    if effect.is_pixel_perfect:
        place(world, rider, carrier.x, carrier.y)


@helper
def _teleport(world: World, sprite: Sprite, exit_type: int) -> None:
    if exit_type == NO_TYPE:
        return
    exits = world.census[exit_type].count
    if not exits:
        kill(world, sprite)
        return
    chosen = world.sprites[nth_of(world, exit_type, draw(world, exits))]
    place(world, sprite, chosen.x, chosen.y)
    sprite.rest = 0
    if chosen.is_oriented:
        face(sprite, chosen.facing_x, chosen.facing_y)


@helper
def _wrap_around(world: World, sprite: Sprite, offset: float) -> None:
    tables = world.tables
    if sprite.facing_x:
        place(world, sprite, _entry(tables.cell, tables.columns, sprite.facing_x, offset), sprite.y)
    elif sprite.facing_y:
        place(world, sprite, sprite.x, _entry(tables.cell, tables.rows, sprite.facing_y, offset))
    sprite.rest = 0


@inlined
def _entry(cell: int, cells: int, direction: float, offset: float) -> int:
    """The pixel at which a sprite that goes in this direction comes onto the screen."""
    return int(offset * cell if direction > 0 else cells * cell - cell * (1 + offset))


@helper
def _turn_around(world: World, sprite: Sprite) -> None:
    """Go back, take two steps down, and face the other way."""
    _step_back(world, sprite)
    for _ in range(2):
        sprite.rest = world.tables.kinds[sprite.type].cooldown
        step(world, sprite, SOUTH)
    face(sprite, -sprite.facing_x, -sprite.facing_y)


@helper
def _stop_at_wall(world: World, sprite: Sprite, wall: Sprite) -> None:
    """Keep only that part of a sprite's motion which goes along the wall."""
    _step_just_clear(world, sprite, wall)
    is_beside = abs(sprite.x - wall.x) > abs(sprite.y - wall.y)
    x = 0.0 if is_beside else sprite.facing_x
    y = sprite.facing_y if is_beside else 0.0
    sprite.speed = max(0.0, sprite.speed * math.sqrt(x * x + y * y))
    x, y = unit(x, y)
    face(sprite, x, y)


@inlined
def _align(world: World, effect: Effect, sprite: Sprite, other: Sprite) -> None:
    if effect.takes_facing:
        face(sprite, other.facing_x, other.facing_y)
    place(world, sprite, other.x, other.y)


@helper
def _attract_gaze(world: World, effect: Effect, sprite: Sprite, other: Sprite) -> None:
    if not (sprite.is_oriented and other.is_oriented and happens(world, effect.probability)):
        return
    face(sprite, other.facing_x, other.facing_y)
    if effect.aligns and (faces(sprite, -1, 0) or faces(sprite, 1, 0)):
        place(world, sprite, sprite.x, other.y)
    elif effect.aligns:
        place(world, sprite, other.x, sprite.y)
