"""`Painter`: turning the states of a video game into observations. It loads kernels."""

from typing import NamedTuple

import numpy as np

from ggp.environments.backend import Observations
from ggp.environments.video.legend import Legend
from ggp.runtime.arrays import Bytes, Floats, FloatTable, Longs
from ggp.runtime.jit import helper, inlined, kernel
from ggp.vgdl.codes import LAST_TICK
from ggp.vgdl.kernels.forward import load
from ggp.vgdl.kernels.purses import amount_held
from ggp.vgdl.kernels.sprites import first_of, next_after
from ggp.vgdl.layout import NONE, Sprite, World, WorldBox
from ggp.vgdl.machine import Machine

_ABSENT = -1


class _Palette(NamedTuple):
    """A `Legend` in the numbers of one level."""

    sprite_maps: Longs  # [type]: the map of its sprites, or _ABSENT
    health_maps: Longs  # [type]
    full_healths: Longs  # [type]: the health that shows as 1
    most_health: int
    map_count: int
    has_facings: bool
    resources: Longs  # [gauge]: the level's number for the resource, or _ABSENT
    resource_limits: Longs  # [gauge]
    gauge_length: int  # How often the value of a gauge is repeated.


class Painter:
    """Makes observations of a shape: first the legend's maps, cell by cell, and then its gauges."""

    def __init__(self, machine: Machine, legend: Legend, shape: tuple[int, ...]) -> None:
        types = machine.description.rules.types
        sprite_maps = {name: place for place, name in enumerate(legend.sprites)}
        health_maps = {name: place for place, name in enumerate(legend.healths, len(sprite_maps))}
        resources = {name: number for number, name in enumerate(machine.outlook.resources)}
        self._machine = machine
        self._shape = shape
        self._palette = _Palette(
            sprite_maps=np.array([sprite_maps.get(name, _ABSENT) for name in types], np.int64),
            health_maps=np.array([health_maps.get(name, _ABSENT) for name in types], np.int64),
            full_healths=np.array([legend.healths.get(name, 1) for name in types], np.int64),
            most_health=legend.most_health,
            map_count=len(legend.maps),
            has_facings=bool(legend.facings),
            resources=np.array([resources.get(name, _ABSENT) for name in legend.resources], np.int64),
            resource_limits=np.array(list(legend.resources.values()), np.int64),
            gauge_length=int(np.prod(shape[1:])),
        )

    def observe(self, store: Bytes, starts: Longs) -> Observations:
        """An observation of each of the states that begin at these places."""
        observations = np.zeros((len(starts), np.prod(self._shape)), np.float32)
        _paint_each(self._machine.box, store, starts, self._palette, observations)
        return observations.reshape(len(starts), *self._shape)


@inlined
def _add(world: World, canvas: Floats, map: int, column: int, row: int, amount: float, most: float) -> None:
    tables = world.tables
    if 0 <= column < tables.columns and 0 <= row < tables.rows:
        place = (map * tables.rows + row) * tables.columns + column
        canvas[place] = min(canvas[place] + amount, most)


@inlined
def _cell_and_rest(world: World, pixel: int) -> tuple[int, int]:
    """The column or the row that has a pixel, and how far into that it lies. It must be near the screen."""
    cell = ((pixel + world.tables.cell) * world.tables.per_cell >> 32) - 1
    return cell, pixel - cell * world.tables.cell


@inlined
def _spread(world: World, canvas: Floats, map: int, sprite: Sprite, amount: float, most: float) -> None:
    """Share an amount out among the cells under a sprite, by how much of each it covers."""
    tables = world.tables
    cell = tables.cell
    if not (-cell < sprite.x < tables.columns * cell and -cell < sprite.y < tables.rows * cell):
        return
    column, across = _cell_and_rest(world, sprite.x)
    row, down = _cell_and_rest(world, sprite.y)
    if not across and not down:
        _add(world, canvas, map, column, row, amount, most)
        return
    per_pixel = amount / (cell * cell)
    _add(world, canvas, map, column, row, per_pixel * (cell - across) * (cell - down), most)
    _add(world, canvas, map, column + 1, row, per_pixel * across * (cell - down), most)
    _add(world, canvas, map, column, row + 1, per_pixel * (cell - across) * down, most)
    _add(world, canvas, map, column + 1, row + 1, per_pixel * across * down, most)


@inlined
def _paint_type(world: World, palette: _Palette, type: int, canvas: Floats) -> None:
    sprite_map = palette.sprite_maps[type]
    health_map = palette.health_maps[type]
    full = palette.full_healths[type]
    number = first_of(world, type)
    while number != NONE:
        sprite = world.sprites[number]
        if not sprite.is_disabled:
            _spread(world, canvas, sprite_map, sprite, 1.0, 1.0)
            if health_map != _ABSENT and sprite.health > 0:
                _spread(world, canvas, health_map, sprite, sprite.health / full, palette.most_health / full)
        number = next_after(world, number)


@helper
def _set_gauge(canvas: Floats, start: int, length: int, share: float) -> int:
    """Returns where the next gauge begins."""
    if share > 0:
        for place in range(start, start + length):
            canvas[place] = min(share, 1.0)
    return start + length


@inlined
def _paint_gauges(world: World, palette: _Palette, canvas: Floats) -> None:
    length = palette.gauge_length
    start = palette.map_count * world.tables.rows * world.tables.columns
    is_alive = world.status.avatar != NONE and not world.sprites[world.status.avatar].is_disabled
    avatar = world.sprites[world.status.avatar if is_alive else 0]
    if palette.has_facings:
        for share in (avatar.facing_y, -avatar.facing_x, avatar.facing_x, -avatar.facing_y):
            start = _set_gauge(canvas, start, length, share if is_alive else 0.0)
    for gauge in range(len(palette.resources)):
        resource = palette.resources[gauge]
        amount = amount_held(world, avatar, resource) if is_alive and resource != _ABSENT else 0
        start = _set_gauge(canvas, start, length, amount / palette.resource_limits[gauge])
    _set_gauge(canvas, start, length, world.status.tick / LAST_TICK)


@kernel
def _paint_each(box: WorldBox, store: Bytes, starts: Longs, palette: _Palette, canvases: FloatTable) -> None:
    """The canvases must be 0 before."""
    world = box[0]
    for row in range(len(starts)):
        load(world, store, starts[row])
        for type in range(len(palette.sprite_maps)):
            if palette.sprite_maps[type] != _ABSENT:
                _paint_type(world, palette, type, canvases[row])
        _paint_gauges(world, palette, canvases[row])
