"""The sprites that wander, chase and flee."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Behaviour
from ggp.vgdl.kernels.luck import draw, happens
from ggp.vgdl.kernels.movement import EAST, NORTH, SOUTH, WEST, any_heading, direction_of, drift, step
from ggp.vgdl.kernels.places import distance
from ggp.vgdl.kernels.routes import first_step, route_cell
from ggp.vgdl.kernels.sprites import count_kin, first_of, next_after
from ggp.vgdl.layout import GONE, NO_HEADING, NONE, Sprite, World

_FAR = 1 << 60


@helper
def wander_or_chase(world: World, sprite: Sprite) -> None:
    """One tick of a character."""
    drift(world, sprite)
    step(world, sprite, _chosen_heading(world, sprite))


@inlined
def _chosen_heading(world: World, sprite: Sprite) -> int:
    kind = world.tables.kinds[sprite.type]
    if kind.behaviour == Behaviour.WANDER:
        return _wandering(world, sprite)
    if kind.behaviour == Behaviour.CHASE_BY_PATH:
        return _by_path(world, sprite)
    if kind.behaviour == Behaviour.CHASE or kind.behaviour == Behaviour.CHASE_ON_SIGHT:
        heading = _towards(world, sprite, _list_nearest(world, sprite, kind.named[0], False), kind.flees)
        return _wandering(world, sprite) if heading == NO_HEADING else heading
    if happens(world, kind.probability):
        return any_heading(world)
    if kind.behaviour == Behaviour.CHASE_ANY_BY_PATH:
        return _after_its_target(world, sprite)
    heading = _towards(world, sprite, _list_any(world, sprite), False)
    return any_heading(world) if heading == NO_HEADING else heading


@helper
def _wandering(world: World, sprite: Sprite) -> int:
    """A random heading, to which a sprite then keeps for some ticks."""
    if sprite.count < world.tables.kinds[sprite.type].persistence:
        sprite.count += 1
    else:
        sprite.heading = any_heading(world)
        sprite.count = 0
    return sprite.heading


@helper
def _list_nearest(world: World, sprite: Sprite, type: int, with_kin: bool) -> int:
    """List the `nearest` sprites of a type, or of its kin if it has none. Returns how many there are."""
    kind = world.tables.kinds[type]
    listed, least = _add_nearest(world, sprite, type, 0, _FAR)
    if with_kin or not world.census[type].count:
        for rank in range(kind.kin_count):
            listed, least = _add_nearest(world, sprite, kind.kin[rank], listed, least)
    return listed


@helper
def _add_nearest(world: World, sprite: Sprite, type: int, listed: int, least: int) -> tuple[int, int]:
    kind = world.tables.kinds[sprite.type]
    number = first_of(world, type)
    while number != NONE:
        other = world.sprites[number]
        pixels = 0 if kind.picks_any_target else distance(sprite, other.x, other.y)
        if pixels <= least and (kind.behaviour != Behaviour.CHASE_ON_SIGHT or _is_in_sight(sprite, other)):
            listed = listed if pixels == least else 0
            least = pixels
            world.nearest[listed] = number
            listed += 1
        number = next_after(world, number)
    return listed, least


@inlined
def _is_in_sight(sprite: Sprite, other: Sprite) -> bool:
    x, y = direction_of(sprite.heading)
    across = other.x - sprite.x
    down = other.y - sprite.y
    return sprite.heading != NO_HEADING and across * y == down * x and across * x + down * y >= 0


@helper
def _list_any(world: World, sprite: Sprite) -> int:
    """List the nearest sprites of any one of the types that a sprite is after.

    The framework means such a sprite to flee from `stype2` where that is in the majority, but never counts it.
    """
    kind = world.tables.kinds[sprite.type]
    for choice in range(kind.named_count):
        if count_kin(world, kind.named[choice]):
            return _list_nearest(world, sprite, kind.named[draw(world, kind.named_count)], True)
    return 0


@helper
def _towards(world: World, sprite: Sprite, listed: int, flees: bool) -> int:
    """Any heading that leads towards one of the listed sprites, or away from it. `NO_HEADING` if none does."""
    sight = world.tables.kinds[sprite.type].sight
    north = west = south = east = 0
    for place in range(listed):
        other = world.sprites[world.nearest[place]]
        if sight == -1 or distance(sprite, other.x, other.y) <= sight:
            north += (other.y < sprite.y) != flees
            west += (other.x < sprite.x) != flees
            south += (other.y > sprite.y) != flees
            east += (other.x > sprite.x) != flees
    total = north + west + south + east
    if not total:
        return NO_HEADING
    lot = 0 if total == max(north, west, south, east) else draw(world, total)
    if lot < north + west:
        return NORTH if lot < north else WEST
    return SOUTH if lot < north + west + south else EAST


@helper
def _by_path(world: World, sprite: Sprite) -> int:
    kind = world.tables.kinds[sprite.type]
    if not _list_nearest(world, sprite, kind.named[0], False):
        return _wandering(world, sprite)
    sprite.count = kind.persistence
    target = world.sprites[world.nearest[0]]
    return first_step(world, route_cell(world, sprite.x, sprite.y), route_cell(world, target.x, target.y))


@helper
def _after_its_target(world: World, sprite: Sprite) -> int:
    """The way to a target that a sprite keeps until it gets there, or else to where it last had a path to."""
    if sprite.target == NONE or _place_of_target(world, sprite) == (sprite.x, sprite.y):
        listed = _list_any(world, sprite)
        if not listed:
            return any_heading(world)
        sprite.target = world.nearest[draw(world, listed) if world.tables.kinds[sprite.type].picks_any_target else 0]
    x, y = _place_of_target(world, sprite)
    start = route_cell(world, sprite.x, sprite.y)
    goal = route_cell(world, x, y)
    if sprite.known_cell < 0 or first_step(world, start, goal) != NO_HEADING:
        sprite.known_cell = goal
    return first_step(world, start, sprite.known_cell)


@inlined
def _place_of_target(world: World, sprite: Sprite) -> tuple[int, int]:
    if sprite.target == GONE:
        return sprite.aim_x, sprite.aim_y
    target = world.sprites[sprite.target]
    return target.x, target.y
