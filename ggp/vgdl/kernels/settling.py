"""The end of a tick: the dead go, and the others are put in order, so that equal states have equal bytes."""

from ggp.runtime.addresses import address_of, copy_bytes
from ggp.runtime.jit import helper, inlined
from ggp.vgdl.kernels.sprites import enlist
from ggp.vgdl.layout import GONE, NONE, SPRITE_BYTES, Sprite, World


@helper
def settle(world: World) -> None:
    """Bring the world into the form in which it is saved."""
    for place in range(world.doomed_count):
        _bury(world, world.sprites[world.doomed[place]])
    world.doomed_count = 0
    if world.is_unsorted:
        world.is_unsorted = False
        _sort(world)
    status = world.status
    if status.avatar != NONE:
        status.moves = world.tables.kinds[world.sprites[status.avatar].type].moves


@inlined
def _bury(world: World, sprite: Sprite) -> None:
    census = world.census[sprite.type]
    census.count -= 1
    census.disabled -= sprite.is_disabled
    if sprite.number < world.tables.fixed_count:
        world.standing[sprite.number >> 6] &= ~(1 << (sprite.number & 63))
        sprite.is_doomed = False
        world.is_unsorted |= census.count == 0
    else:
        world.is_unsorted = True


@inlined
def _sort(world: World) -> None:
    status = world.status
    tables = world.tables
    survivors = _list_survivors(world)
    if status.avatar != NONE:
        status.avatar = NONE if world.sprites[status.avatar].is_doomed else world.new_numbers[status.avatar]
    if tables.has_targets:
        for place in range(survivors):
            _follow_target(world, world.sorted_sprites[place])
    status.end = tables.fixed_count + survivors
    copy_bytes(
        address_of(world.sprites[tables.fixed_count]), address_of(world.sorted_sprites), survivors * SPRITE_BYTES
    )
    if status.purse_count:
        _sort_purses(world)
    _take_census(world)


@inlined
def _list_survivors(world: World) -> int:
    survivors = 0
    for type in range(world.tables.type_count):
        number = world.census[type].head
        while number != NONE:
            sprite = world.sprites[number]
            if not sprite.is_doomed:
                copy_bytes(address_of(world.sorted_sprites[survivors]), address_of(sprite), SPRITE_BYTES)
                world.new_numbers[number] = world.tables.fixed_count + survivors
                survivors += 1
            number = sprite.next
    return survivors


@inlined
def _follow_target(world: World, chaser: Sprite) -> None:
    if world.tables.fixed_count <= chaser.target < GONE:
        target = world.sprites[chaser.target]
        if target.is_doomed:
            chaser.aim_x = target.x
            chaser.aim_y = target.y
        chaser.target = GONE if target.is_doomed else world.new_numbers[chaser.target]


@inlined
def _sort_purses(world: World) -> None:
    resources = world.tables.resource_count
    purses = 0
    for number in range(world.tables.fixed_count, world.status.end):
        sprite = world.sprites[number]
        if sprite.purse != NONE:
            for resource in range(resources):
                world.sorted_amounts[purses * resources + resource] = world.amounts[sprite.purse * resources + resource]
            sprite.purse = purses
            purses += 1
    copy_bytes(address_of(world.amounts), address_of(world.sorted_amounts), 4 * purses * resources)
    world.status.purse_count = purses


@inlined
def _take_census(world: World) -> None:
    status = world.status
    status.present = 0
    status.present_unfixed = 0
    for type in range(world.tables.type_count):
        census = world.census[type]
        census.head = NONE
        census.tail = NONE
        status.present |= world.tables.kinds[type].bit if census.count else 0
    for number in range(world.tables.fixed_count, status.end):
        type = world.sprites[number].type
        enlist(world, type, number)
        status.present_unfixed |= world.tables.kinds[type].bit
