"""The life of sprites: making them, going through them, counting them, and killing them."""

from ggp.runtime.addresses import address_of, copy_bytes
from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Category, Outcome
from ggp.vgdl.kernels.places import place
from ggp.vgdl.layout import MAX_SPRITES, NONE, SPRITE_BYTES, Sprite, World


@inlined
def is_standing(world: World, fixed: int) -> bool:
    """Whether a fixed sprite is still there."""
    return world.standing[fixed >> 6] >> (fixed & 63) & 1 != 0


@helper
def _first_from(world: World, type: int, fixed: int) -> int:
    for number in range(fixed, world.tables.kinds[type].end_of_fixed):
        if is_standing(world, number):
            return number
    return world.census[type].head


@inlined
def first_of(world: World, type: int) -> int:
    """The oldest sprite of just this type, or `NONE`."""
    return _first_from(world, type, world.tables.kinds[type].first_fixed)


@inlined
def next_after(world: World, number: int) -> int:
    """The next sprite of the same type, or `NONE`."""
    sprite = world.sprites[number]
    return _first_from(world, sprite.type, number + 1) if number < world.tables.fixed_count else sprite.next


@helper
def nth_of(world: World, type: int, rank: int) -> int:
    """A sprite of just this type, counted from the oldest."""
    number = first_of(world, type)
    for _ in range(rank):
        number = next_after(world, number)
    return number


@helper
def count_kin(world: World, type: int) -> int:
    """The sprites that a type's name stands for, with those that were killed in this tick."""
    kind = world.tables.kinds[type]
    count = 0
    for rank in range(kind.kin_count):
        count += world.census[kind.kin[rank]].count
    return count


@helper
def count_live_kin(world: World, type: int) -> int:
    """As `count_kin`, but without avatars that have been killed."""
    kind = world.tables.kinds[type]
    count = 0
    for rank in range(kind.kin_count):
        census = world.census[kind.kin[rank]]
        count += census.count - census.disabled
    return count


@helper
def variety_of(world: World, type: int) -> int:
    """How many of the types that a name stands for have a sprite."""
    kind = world.tables.kinds[type]
    variety = 0
    for rank in range(kind.kin_count):
        kin = kind.kin[rank]
        variety += world.census[kin].count > 0 and count_live_kin(world, kin) > 0
    return variety


@inlined
def is_avatar(world: World, sprite: Sprite) -> bool:
    """Whether it is of an avatar's class. The player may be steering another."""
    return world.tables.kinds[sprite.type].moves != 0


@inlined
def category_of(world: World, sprite: Sprite) -> int:
    """The `Category` that a player sees."""
    category = world.tables.kinds[sprite.type].category
    return Category.FROM_AVATAR.value if category == Category.MOVABLE and sprite.is_from_avatar else category


@inlined
def overflow(world: World) -> None:
    """Note that play has passed a limit of the engine."""
    world.status.outcome = Outcome.OVERFLOWED.value


@helper
def spawn(world: World, type: int, x: int, y: int) -> int:
    """Make a sprite, and return its number. That is `NONE` for a singleton that is already there."""
    kind = world.tables.kinds[type]
    for rival in range(kind.rival_count):
        if world.census[kind.rivals[rival]].count:
            return NONE
    return spawn_regardless(world, type, x, y)


@helper
def spawn_regardless(world: World, type: int, x: int, y: int) -> int:
    """Make a sprite, even a second of a singleton."""
    status = world.status
    number = status.end
    if number == MAX_SPRITES:
        overflow(world)
        return NONE
    kind = world.tables.kinds[type]
    sprite = world.sprites[number]
    copy_bytes(address_of(sprite), address_of(kind.newborn), SPRITE_BYTES)
    place(world, sprite, x, y)
    sprite.last_x = x
    sprite.last_y = y
    enlist(world, type, number)
    world.census[type].count += 1
    status.end += 1
    status.present |= kind.bit
    status.present_unfixed |= kind.bit
    world.is_unsorted = True
    return number


@inlined
def enlist(world: World, type: int, number: int) -> None:
    """Make a sprite the youngest of its type."""
    census = world.census[type]
    if census.head == NONE:
        census.head = number
    else:
        world.sprites[census.tail].next = number
    census.tail = number
    world.sprites[number].number = number
    world.sprites[number].next = NONE


@helper
def kill(world: World, sprite: Sprite) -> None:
    """Kill a sprite. An avatar is only disabled."""
    if not is_avatar(world, sprite):
        remove(world, sprite)
    elif not sprite.is_disabled:
        sprite.is_disabled = True
        world.census[sprite.type].disabled += 1


@helper
def remove(world: World, sprite: Sprite) -> None:
    """Have a sprite go at the end of the tick, whatever it is."""
    if not sprite.is_doomed and sprite.number != NONE:
        sprite.is_doomed = True
        world.doomed[world.doomed_count] = sprite.number
        world.doomed_count += 1
