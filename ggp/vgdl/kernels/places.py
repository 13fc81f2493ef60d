"""Where sprites are: their cells, and whether they overlap."""

import math

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.layout import Sprite, World


@inlined
def _ring_index(world: World, pixel: int, cells: int) -> int:
    """A column or a row, counted from the ring of cells around the level."""
    cell = world.tables.cell
    return min(max(pixel + cell, 0), (cells + 1) * cell) * world.tables.per_cell >> 32


@inlined
def column_at(world: World, x: int) -> int:
    """The column that has a pixel. The first of the level is 1."""
    return _ring_index(world, x, world.tables.columns)


@inlined
def row_at(world: World, y: int) -> int:
    """The row that has a pixel. The first of the level is 1."""
    return _ring_index(world, y, world.tables.rows)


@inlined
def cell_at(world: World, x: int, y: int) -> int:
    """The number of the cell that has a pixel."""
    return row_at(world, y) * (world.tables.columns + 2) + column_at(world, x)


@inlined
def cells_under(world: World, x: int, y: int) -> tuple[int, int, int, int]:
    """The cells at the four corners of a sprite that stands there. They need not differ."""
    last = world.tables.cell - 1
    return (
        cell_at(world, x, y),
        cell_at(world, x + last, y),
        cell_at(world, x, y + last),
        cell_at(world, x + last, y + last),
    )


@helper
def place(world: World, sprite: Sprite, x: int, y: int) -> None:
    """Put a sprite somewhere."""
    sprite.x = x
    sprite.y = y
    world.status.stirred |= world.tables.kinds[sprite.type].bit
    first, second, third, fourth = cells_under(world, x, y)
    types_in = world.tables.fixed_types_in
    sprite.touching = types_in[first] | types_in[second] | types_in[third] | types_in[fourth]


@inlined
def overlaps(world: World, sprite: Sprite, x: int, y: int) -> bool:
    """Whether a sprite shares a pixel with one that stands there."""
    cell = world.tables.cell
    return (abs(sprite.x - x) < cell) & (abs(sprite.y - y) < cell)


@inlined
def has_left_its_place(world: World, sprite: Sprite) -> bool:
    """Whether it is clear of where it was before this tick."""
    return not overlaps(world, sprite, sprite.last_x, sprite.last_y)


@inlined
def is_at_the_edge(world: World, sprite: Sprite) -> bool:
    """Whether any of it is off the screen."""
    tables = world.tables
    is_inside_across = 0 <= sprite.x <= (tables.columns - 1) * tables.cell
    return not (is_inside_across and 0 <= sprite.y <= (tables.rows - 1) * tables.cell)


@inlined
def distance(sprite: Sprite, x: int, y: int) -> int:
    """The pixels to a place, along the grid."""
    return abs(sprite.x - x) + abs(sprite.y - y)


@helper
def unit(x: float, y: float) -> tuple[float, float]:
    """The direction of a vector, or nothing if it has no length."""
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length else (0.0, 0.0)


@inlined
def last_direction(sprite: Sprite) -> tuple[float, float]:
    """The direction in which it has moved in this tick."""
    return unit(sprite.x - sprite.last_x, sprite.y - sprite.last_y)
