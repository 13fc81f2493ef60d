"""How novel a state is: how seldom the search has seen the rarest of its *atoms*, such as a box in a certain cell.

The tallies are hash tables in which a new key takes the place of an old one. To forget costs only some repeated work.
"""

from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import mix
from ggp.search.novelty.layout import WALK_TALLIES, Planner
from ggp.search.novelty.scenes import PASSING, STILL, part_of, place_of, pose_of
from ggp.vgdl.kernels.places import cell_at
from ggp.vgdl.layout import World

_COUNT = 0xFFF  # The parts of an entry: a count, the tick at which that last rose, and above those some of the key.
_TICK = 0xFFF000
_KEY = ~(_COUNT | _TICK)
_REVISITS_AT_THE_ROOT = 3  # The first moves matter most, and may have to be timed well.


@helper
def tally(planner: Planner, atom: int) -> int:
    """Count an atom of an event, and return how often it had been counted before."""
    key = mix(planner.salt, atom)
    entry = planner.event_tallies[key & planner.tally_mask]
    count = entry & _COUNT if entry & _KEY == key & _KEY else 0
    planner.event_tallies[key & planner.tally_mask] = key & _KEY | min(count + 1, _COUNT)
    return count


@inlined
def key_of(world: World, planner: Planner, scene: int, bonuses: int) -> int:
    """What events share that are not worth telling apart. A walk that may wait longer tells more ticks apart."""
    return mix(mix(scene, pose_of(world)), bonuses << 16 | world.status.tick & planner.revisits - 1)


@helper
def novelty_of(world: World, planner: Planner, context: int) -> int:
    """Count the atoms of an event among those of its context. Returns how often the rarest had been seen."""
    avatar = world.sprites[world.status.avatar]
    least = tally(planner, context + cell_at(world, avatar.x, avatar.y))
    for type in range(world.tables.type_count):
        if world.tables.kinds[type].kin_count and not planner.is_restless[type]:
            least = min(least, tally(planner, mix(context, type << 16 | world.census[type].count)))
    for number in range(world.tables.fixed_count, world.status.end):
        if part_of(world, planner, world.sprites[number]) == STILL:
            least = min(least, tally(planner, context + mix(place_of(world.sprites[number]), 0)))
    return least


@helper
def is_new_on_the_walk(world: World, planner: Planner) -> bool:
    """Whether the avatar, or anything that it has set off, is where this walk has not had it often enough."""
    is_new = _visit(world, planner, pose_of(world))
    for number in range(world.tables.fixed_count, world.status.end):
        sprite = world.sprites[number]
        if part_of(world, planner, sprite) == PASSING:
            is_new |= _visit(
                world, planner, mix(place_of(sprite), (sprite.count + sprite.rest << 16) + sprite.lifetime)
            )
    return is_new


@inlined
def _visit(world: World, planner: Planner, atom: int) -> bool:
    key = mix(planner.salt + planner.walk_event, atom)
    entry = planner.walk_tallies[key & WALK_TALLIES - 1]
    count = entry & _COUNT if entry & _KEY == key & _KEY else 0
    tick = world.status.tick << 12
    most = planner.revisits * (1 if planner.walk_event else _REVISITS_AT_THE_ROOT)
    if count >= most or (count and entry & _TICK == tick):
        return False
    planner.walk_tallies[key & WALK_TALLIES - 1] = key & _KEY | tick | count + 1
    return True
