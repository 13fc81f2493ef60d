"""The effects on what is to come: shields, timers, speeds and products."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import LAST_TICK, Behaviour, Does
from ggp.vgdl.kernels.sprites import overflow
from ggp.vgdl.layout import MAX_TIMERS, NO_TYPE, Effect, Sprite, World


@helper
def apply_arranging(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    """Apply the effect, and return the points that it gives."""
    if effect.does == Does.SHIELD:
        _shield(world, effect, first.type)
    elif effect.does == Does.ADD_TIMER:
        set_timer(world, world.status.tick + effect.delay, effect.delayed, NO_TYPE)
    elif effect.does == Does.HALVE_SPEED:
        first.speed *= 0.5
    else:
        _change_all(world, effect, second)
    return effect.score


@inlined
def _shield(world: World, shield: Effect, type: int) -> None:
    """For the rest of the tick, stop the interactions that name just this type and the shield's, with one effect."""
    tables = world.tables
    for place in range(tables.collision_count):
        collision = tables.collisions[place]
        is_between_them = collision.first == type and collision.second == shield.type
        if is_between_them and tables.effects[collision.effect].named_as == shield.shielded:
            collision.shielded_in = world.serial


@helper
def set_timer(world: World, due: int, effect: int, type: int) -> None:
    """Have an effect happen at a tick, before those that were set for it earlier."""
    place = world.status.timer_count
    if due > LAST_TICK:
        return
    if place == MAX_TIMERS:
        overflow(world)
        return
    while place and world.timers[place - 1].due < due:
        earlier = world.timers[place - 1]
        _write_timer(world, place, earlier.due, earlier.effect, earlier.type)
        place -= 1
    _write_timer(world, place, due, effect, type)
    world.status.timer_count += 1


@inlined
def _write_timer(world: World, place: int, due: int, effect: int, type: int) -> None:
    timer = world.timers[place]
    timer.due = due
    timer.effect = effect
    timer.type = type


@inlined
def _change_all(world: World, effect: Effect, second: Sprite) -> None:
    is_about_products = effect.does == Does.CHANGE_PRODUCT
    kind = world.tables.kinds[effect.other_type if is_about_products else effect.type]
    for number in range(world.tables.fixed_count, world.status.end):
        sprite = world.sprites[number]
        if kind.ranks[sprite.type] == NO_TYPE:
            continue
        if is_about_products:
            _change_product(world, sprite, second.type, effect.type)
        elif effect.does == Does.SET_SPEEDS:
            sprite.speed = effect.amount
        elif effect.does == Does.RAISE_SPEEDS:
            sprite.speed += effect.amount
        else:
            sprite.speed = max(0.0, sprite.speed - effect.amount)


@inlined
def _change_product(world: World, producer: Sprite, old: int, new: int) -> None:
    kind = world.tables.kinds[producer.type]
    if kind.behaviour == Behaviour.PRODUCE or kind.behaviour == Behaviour.PRODUCE_AND_WANDER:
        producer.products[0] = new
    elif kind.behaviour == Behaviour.PRODUCE_ANY:
        for choice in range(kind.named_count):
            if producer.products[choice] == old:
                producer.products[choice] = new
                return
