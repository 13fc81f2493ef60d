"""The resources that sprites hold. Few hold any, so a sprite gets a *purse* only when it first needs one."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.layout import NONE, Sprite, World


@inlined
def amount_held(world: World, sprite: Sprite, resource: int) -> int:
    """How much of a resource a sprite has."""
    return 0 if sprite.purse == NONE else world.amounts[sprite.purse * world.tables.resource_count + resource]


@helper
def set_amount(world: World, sprite: Sprite, resource: int, amount: int) -> None:
    """Say how much of a resource a sprite has."""
    resources = world.tables.resource_count
    if sprite.purse == NONE:
        if not amount:
            return
        sprite.purse = world.status.purse_count
        world.status.purse_count += 1
        world.is_unsorted = True
        for other in range(resources):
            world.amounts[sprite.purse * resources + other] = 0
    world.amounts[sprite.purse * resources + resource] = amount


@inlined
def add_amount(world: World, sprite: Sprite, resource: int, change: int) -> None:
    """Give or take some of a resource. No less than none is left."""
    set_amount(world, sprite, resource, max(0, amount_held(world, sprite, resource) + change))


@helper
def hand_over(world: World, giver: Sprite, taker: Sprite) -> None:
    """Give a sprite all that another holds."""
    if giver.purse != NONE:
        for resource in range(world.tables.resource_count):
            add_amount(world, taker, resource, amount_held(world, giver, resource))
