"""What the sprites other than the avatar do of their own accord."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Behaviour
from ggp.vgdl.kernels.chasers import wander_or_chase
from ggp.vgdl.kernels.luck import draw, happens
from ggp.vgdl.kernels.movement import any_heading, begin_turn, direction_of, drift, face, faces, step
from ggp.vgdl.kernels.sprites import kill, spawn
from ggp.vgdl.layout import NONE, Sprite, World

_SPREADING_AGE = 2


@inlined
def let_all_act(world: World) -> None:
    """Have every sprite act, type by type. One that is made meanwhile acts too, if its type is still to come."""
    for actor in range(world.tables.actor_count):
        end = world.status.end
        number = world.census[world.tables.actors[actor]].head
        while number < end:
            sprite = world.sprites[number]
            begin_turn(world, sprite)
            _act(world, sprite)
            number = sprite.next


@inlined
def _act(world: World, sprite: Sprite) -> None:
    behaviour = world.tables.kinds[sprite.type].behaviour
    if behaviour == Behaviour.DRIFT:
        _drift_and_age(world, sprite)
    elif behaviour >= Behaviour.WANDER:
        wander_or_chase(world, sprite)
    elif behaviour >= Behaviour.PRODUCE:
        _produce(world, sprite)
    elif behaviour >= Behaviour.FLICKER:
        _flicker(world, sprite)
    else:
        _drift_any_way(world, sprite)


@inlined
def _drift_and_age(world: World, sprite: Sprite) -> None:
    drift(world, sprite)
    if sprite.lifetime > 0:
        sprite.lifetime -= 1
    elif sprite.lifetime == 0:
        kill(world, sprite)


@helper
def _drift_any_way(world: World, sprite: Sprite) -> None:
    if faces(sprite, -1, -1):
        x, y = direction_of(any_heading(world))
        face(sprite, x, y)
    drift(world, sprite)


@helper
def _flicker(world: World, sprite: Sprite) -> None:
    kind = world.tables.kinds[sprite.type]
    _drift_and_age(world, sprite)
    if sprite.count > kind.last_age:
        kill(world, sprite)
    sprite.count += 1
    if kind.behaviour == Behaviour.SPREAD and sprite.count == _SPREADING_AGE:
        cell = world.tables.cell
        for heading in range(4):
            if happens(world, kind.probability):
                x, y = direction_of(heading)
                spawn(world, kind.named[0], sprite.last_x + x * cell, sprite.last_y + y * cell)


@helper
def _produce(world: World, sprite: Sprite) -> None:
    kind = world.tables.kinds[sprite.type]
    if kind.behaviour == Behaviour.PRODUCE_AND_WANDER:
        step(world, sprite, any_heading(world))
    if sprite.first_tick < 0:
        sprite.first_tick = world.status.tick
    # It is the sum, and not the difference, in the framework too.
    if (sprite.first_tick + world.status.tick) % kind.cooldown == 0 and happens(world, kind.probability):
        if kind.behaviour == Behaviour.PRODUCE_ALL:
            for choice in range(kind.named_count):
                _make(world, sprite, sprite.products[choice])
        else:
            _make(world, sprite, sprite.products[draw(world, kind.named_count)])
    _drift_and_age(world, sprite)
    if 0 < kind.most_products <= sprite.count:
        kill(world, sprite)


@helper
def _make(world: World, producer: Sprite, type: int) -> None:
    number = spawn(world, type, producer.x, producer.y)
    if number == NONE:
        return
    kind = world.tables.kinds[producer.type]
    product = world.sprites[number]
    producer.count += kind.most_products > 0
    if kind.product_facing_x != 0 or kind.product_facing_y != 0:
        face(product, kind.product_facing_x, kind.product_facing_y)
    elif faces(product, 0, 0):
        face(product, producer.facing_x, producer.facing_y)
