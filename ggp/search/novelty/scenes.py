"""Telling the *scene*, which lies still until the avatar changes it, from what only passes through."""

from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import mix
from ggp.search.novelty.layout import Planner
from ggp.vgdl.codes import Behaviour
from ggp.vgdl.kernels.purses import amount_held
from ggp.vgdl.layout import NONE, Sprite, World

# What a sprite is to the search.
IGNORED, STILL, PASSING = range(3)


@inlined
def place_of(sprite: Sprite) -> int:
    """A number for a sprite's type and place."""
    return (sprite.type << 48) + (sprite.x << 24) + sprite.y


@inlined
def facing_of(sprite: Sprite) -> int:
    """A number for the way that a sprite faces."""
    return int(sprite.facing_x) + 3 * int(sprite.facing_y) if sprite.is_oriented else 0


@inlined
def part_of(world: World, planner: Planner, sprite: Sprite) -> int:
    """Whether a sprite is `STILL`, is `PASSING` since the avatar set it off, or is `IGNORED`."""
    kind = world.tables.kinds[sprite.type]
    if kind.behaviour >= Behaviour.PRODUCE_AND_WANDER or (
        planner.is_restless[sprite.type] and not sprite.is_from_avatar
    ):
        return IGNORED
    fades = kind.behaviour == Behaviour.FLICKER or kind.behaviour == Behaviour.SPREAD or sprite.lifetime >= 0
    has_a_course = kind.drifts and sprite.is_oriented and sprite.speed != 0
    is_under_way = sprite.is_new or sprite.rest > 0 or sprite.x != sprite.last_x or sprite.y != sprite.last_y
    return PASSING if fades or (has_a_course and is_under_way and (sprite.facing_x or sprite.facing_y)) else STILL


@inlined
def pose_of(world: World) -> int:
    """A hash of where the avatar is, and of all else that decides where it can go next."""
    avatar = world.sprites[world.status.avatar]
    turns = world.tables.kinds[avatar.type].behaviour >= Behaviour.WALK_AND_TURN
    rest = min(avatar.rest + 1, world.tables.kinds[avatar.type].cooldown)
    return mix(place_of(avatar), 16 * rest + (facing_of(avatar) if turns else 0))


@helper
def outfit_of(world: World) -> int:
    """A hash of the avatar's type and resources."""
    avatar = world.sprites[world.status.avatar]
    outfit = avatar.type + 0
    for resource in range(world.tables.resource_count):
        outfit = mix(outfit, amount_held(world, avatar, resource))
    return outfit


@helper
def scene_of(world: World, planner: Planner) -> int:
    """A hash of the scene, with the avatar's outfit. A thing that slides counts by its lane, until it stops."""
    scene = outfit_of(world)
    for type in range(world.tables.type_count):
        if not planner.is_restless[type]:
            scene += _standing_of_type(world, type)
    for number in range(world.tables.fixed_count, world.status.end):
        sprite = world.sprites[number]
        part = part_of(world, planner, sprite)
        if part == STILL:
            scene += mix(place_of(sprite), 0)
        elif part == PASSING and not sprite.is_from_avatar and sprite.speed != 0:
            scene += mix(sprite.type * 16 + facing_of(sprite), sprite.y if sprite.facing_x else sprite.x)
    return scene


@inlined
def _standing_of_type(world: World, type: int) -> int:
    """A hash of which fixed sprites of a type are left."""
    kind = world.tables.kinds[type]
    total = 0
    if world.census[type].count != kind.end_of_fixed - kind.first_fixed or world.census[type].head != NONE:
        for word in range(kind.first_fixed >> 6, kind.end_of_fixed + 63 >> 6):
            low = max(kind.first_fixed - 64 * word, 0)
            high = min(kind.end_of_fixed - 64 * word, 64)
            own = -1 << low & ~(-2 << high - 1) if high > low else 0
            total += mix(word + 1, world.standing[word] & own)
    return total


@helper
def note_restless(world: World, planner: Planner, is_first: bool) -> None:
    """Mark the types that have changed since the last call, or with `is_first` begin anew."""
    for type in range(world.tables.type_count):
        total = world.census[type].count + 0
        number = world.census[type].head
        while number != NONE:
            total += mix(place_of(world.sprites[number]), 0)
            number = world.sprites[number].next
        planner.is_restless[type] = not is_first and (planner.is_restless[type] or total != planner.prints[type])
        planner.prints[type] = total
