"""What a controller of the GVG-AI framework is told of a state, for kernels. Places are in pixels."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import NIL
from ggp.vgdl.layout import NONE, World


@inlined
def actions_of(world: World) -> int:
    """A bit for each of the avatar's own moves. `nil` is among them only if it has no other."""
    return (world.status.moves & ~(1 << NIL)) or 1 << NIL


@inlined
def count_seen(world: World, type: int, category: int) -> int:
    """The sprites of a type, if that is of the category and not hidden."""
    kind = world.tables.kinds[type]
    return world.census[type].count if kind.category == category and not kind.is_hidden else 0


@helper
def count_in(world: World, category: int) -> int:
    """The sprites of a category that are not hidden."""
    count = 0
    for type in range(world.tables.type_count):
        count += count_seen(world, type, category)
    return count


@inlined
def squared_distance(world: World, number: int) -> float:
    """From the avatar to a sprite. It is 0 once the avatar has gone."""
    if world.status.avatar == NONE:
        return 0.0
    avatar = world.sprites[world.status.avatar]
    sprite = world.sprites[number]
    return float(sprite.x - avatar.x) ** 2 + float(sprite.y - avatar.y) ** 2
