"""Filing sprites by their cells, so that in a crowd each need only be held against its neighbours."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.kernels.lines import NUMBER, insert
from ggp.vgdl.kernels.places import cell_at, column_at, overlaps, row_at
from ggp.vgdl.layout import NONE, Line, Sprite, World


@helper
def file_all(world: World, line: Line) -> None:
    """Make the crowd of just these sprites."""
    world.crowd.edition += 1
    world.crowd.length = 0
    for place in range(line.length):
        file_sprite(world, line.keys[place])


@inlined
def file_sprite(world: World, key: int) -> None:
    """File a sprite where it is now."""
    crowd = world.crowd
    sprite = world.sprites[key & NUMBER]
    cell = cell_at(world, sprite.x, sprite.y)
    crowd.keys[crowd.length] = key
    crowd.nexts[crowd.length] = crowd.heads[cell] if crowd.editions[cell] == crowd.edition else NONE
    crowd.heads[cell] = crowd.length
    crowd.editions[cell] = crowd.edition
    crowd.length += 1


@inlined
def add_from_crowd(world: World, sprite: Sprite, line: Line) -> None:
    """Add those of the crowd that overlap a sprite to a line."""
    reach = world.tables.cell - 1
    for row in range(row_at(world, sprite.y - reach), row_at(world, sprite.y + reach) + 1):
        for column in range(column_at(world, sprite.x - reach), column_at(world, sprite.x + reach) + 1):
            cell = row * (world.tables.columns + 2) + column
            if world.crowd.editions[cell] == world.crowd.edition:
                _add_from_cell(world, sprite, cell, line)


@inlined
def _add_from_cell(world: World, sprite: Sprite, cell: int, line: Line) -> None:
    crowd = world.crowd
    entry = crowd.heads[cell]
    while entry != NONE:
        other = world.sprites[crowd.keys[entry] & NUMBER]
        if overlaps(world, sprite, other.x, other.y) and other.number != sprite.number:
            insert(line, crowd.keys[entry])
        entry = crowd.nexts[entry]
