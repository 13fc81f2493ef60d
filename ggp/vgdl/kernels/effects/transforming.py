"""The effects that put a sprite of another type in the place of one."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Does
from ggp.vgdl.kernels.luck import draw
from ggp.vgdl.kernels.movement import face, faces
from ggp.vgdl.kernels.purses import hand_over
from ggp.vgdl.kernels.sprites import count_kin, first_of, is_avatar, kill, next_after, remove, spawn, spawn_regardless
from ggp.vgdl.layout import NONE, Effect, Sprite, World


@helper
def apply_transforming(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    """Apply the effect, and return the points that it gives."""
    does = effect.does
    if does == Does.TRANSFORM_IF_COUNT:
        return _transform_if_count(world, effect, first, second)
    if does == Does.TRANSFORM_ALL:
        _transform_all(world, effect, second)
    elif does == Does.TRANSFORM_TO_SINGLETON:
        _transform_to_singleton(world, effect, first, second)
    elif does == Does.TRANSFORM_TO_ANY_CHILD:
        _transform_to_any_child(world, effect, first, second)
    elif not first.is_disabled:
        _transform(world, effect, first, spawn(world, effect.type, first.x, first.y), second)
    return effect.score


@helper
def _transform(world: World, effect: Effect, old: Sprite, made: int, second: Sprite) -> None:
    """Have a sprite that was just made, if any, take the place of an old one."""
    if made == NONE:
        return
    new = world.sprites[made]
    if effect.takes_facing or (new.is_oriented and old.is_oriented and faces(new, 0, 0)):
        face(new, old.facing_x, old.facing_y)
    new.health = old.health
    _succeed(world, old, new)
    if effect.kills:
        remove(world, second)


@helper
def _succeed(world: World, old: Sprite, new: Sprite) -> None:
    new.last_x = old.last_x
    new.last_y = old.last_y
    hand_over(world, old, new)
    if is_avatar(world, old) and is_avatar(world, new):
        world.status.avatar = new.number
        remove(world, old)
    else:
        kill(world, old)


@inlined
def _transform_all(world: World, effect: Effect, second: Sprite) -> None:
    end = world.status.end
    number = first_of(world, effect.type)
    while number < end:
        old = world.sprites[number]
        _transform(world, effect, old, spawn_regardless(world, effect.other_type, old.x, old.y), second)
        number = next_after(world, number)


@inlined
def _transform_if_count(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    qualifies = effect.least <= count_kin(world, effect.counted_type) <= effect.most
    if qualifies or effect.other_type >= 0:
        made = spawn_regardless(world, effect.type if qualifies else effect.other_type, first.x, first.y)
        _transform(world, effect, first, made, second)
    return effect.score if qualifies else 0


@inlined
def _transform_to_any_child(world: World, effect: Effect, first: Sprite, second: Sprite) -> None:
    """Draw among all the other types that the name stands for. Those that only group others count as blanks."""
    lot = draw(world, effect.variety)
    for type in range(world.tables.type_count):
        lot -= not effect.spares[type]
        if lot < 0:
            _transform(world, effect, first, spawn(world, type, first.x, first.y), second)
            return


@inlined
def _transform_to_singleton(world: World, effect: Effect, first: Sprite, second: Sprite) -> None:
    """Make the first sprite the only one of a type, and turn those that were of it into another."""
    end = world.status.end
    number = first_of(world, effect.type)
    while number < end:
        _replace(world, world.sprites[number], effect.other_type)
        number = next_after(world, number)
    made = _replace(world, first, effect.type)
    if made != NONE and effect.takes_facing:
        world.sprites[made].is_oriented = True
        face(world.sprites[made], -second.facing_x, -second.facing_y)


@helper
def _replace(world: World, old: Sprite, type: int) -> int:
    made = spawn(world, type, old.x, old.y)
    if made != NONE:
        new = world.sprites[made]
        if new.is_oriented and old.is_oriented:
            face(new, old.facing_x, old.facing_y)
        _succeed(world, old, new)
    return made
