"""The effects on resources, health and the score."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Does
from ggp.vgdl.kernels.purses import add_amount, amount_held
from ggp.vgdl.kernels.sprites import first_of, is_avatar, kill, remove
from ggp.vgdl.layout import NONE, Effect, Sprite, World


@helper
def apply_supplying(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    """Apply the effect, and return the points that it gives."""
    does = effect.does
    if does == Does.CHANGE_RESOURCE:
        return _change_resource(world, effect, first, second)
    if does == Does.SUBTRACT_HEALTH:
        return _subtract_health(world, effect, first)
    if does == Does.ADD_HEALTH or does == Does.ADD_HEALTH_TO_THE_LIMIT:
        return _add_health(world, effect, first, second)
    if does == Does.REMOVE_SCORE:
        _remove_score(world, effect, first, second)
    elif world.tables.kinds[first.type].resource >= 0:
        is_plain = does == Does.COLLECT
        return _collect(world, effect, first, second) if is_plain else _collect_if_held(world, effect, first, second)
    return effect.score


@inlined
def _room_for(world: World, holder: Sprite, resource: int) -> int:
    return world.tables.resource_limits[resource] - amount_held(world, holder, resource)


@inlined
def _change_resource(world: World, effect: Effect, holder: Sprite, second: Sprite) -> int:
    if effect.value > _room_for(world, holder, effect.resource):
        return 0
    add_amount(world, holder, effect.resource, effect.value)
    if effect.kills:
        remove(world, second)
    return effect.score


@inlined
def _collect(world: World, effect: Effect, found: Sprite, finder: Sprite) -> int:
    kind = world.tables.kinds[found.type]
    room = _room_for(world, finder, kind.resource)
    if room <= 0:
        return 0
    add_amount(world, finder, kind.resource, min(kind.value, room))
    if effect.kills:
        remove(world, found)
    return effect.score


@inlined
def _collect_if_held(world: World, effect: Effect, found: Sprite, finder: Sprite) -> int:
    kind = world.tables.kinds[found.type]
    if amount_held(world, finder, effect.resource) < effect.value:
        return 0
    if effect.kills:
        kill(world, found)
    if kind.value > _room_for(world, finder, kind.resource):
        return 0
    add_amount(world, finder, kind.resource, kind.value)
    return effect.score


@inlined
def _add_health(world: World, effect: Effect, sprite: Sprite, second: Sprite) -> int:
    limit = world.tables.kinds[sprite.type].health_limit
    if sprite.health + effect.value >= limit and effect.does == Does.ADD_HEALTH:
        return 0
    sprite.health = min(sprite.health + effect.value, limit)
    if effect.kills and second.number != NONE:
        kill(world, second)
    return effect.score


@inlined
def _subtract_health(world: World, effect: Effect, first: Sprite) -> int:
    """Hurt the first sprite, or in its place the oldest of the last of some types that has any."""
    number = first.number
    if effect.type >= 0:
        kind = world.tables.kinds[effect.type]
        for rank in range(kind.kin_count):
            number = first_of(world, kind.kin[rank]) if world.census[kind.kin[rank]].count else number
    if number == NONE:
        return effect.score
    victim = world.sprites[number]
    victim.health -= effect.value
    if victim.health > 0:
        return effect.score
    kill(world, victim)
    return effect.score_if_killed


@inlined
def _remove_score(world: World, effect: Effect, first: Sprite, second: Sprite) -> None:
    number = first.number if effect.type < 0 else first_of(world, effect.type)
    if number != NONE and is_avatar(world, world.sprites[number]):
        world.status.score = 0
        if effect.kills:
            remove(world, second)
