"""Finding the sprites that meet. Only those that are not fixed look around, so the fixed ones cost nothing.

Sprites meet in the order of their types among the kin, and then from the oldest on. A *key* sorts them so.
"""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.kernels.effects.applying import apply
from ggp.vgdl.kernels.places import cells_under, overlaps
from ggp.vgdl.kernels.sprites import is_standing
from ggp.vgdl.layout import NO_TYPE, NONE, Effect, Encounter, Kind, Line, Sprite, World

_NUMBER = 0xFFFF  # The part of a key that is the sprite's number. Above it is the rank of its type.


@inlined
def resolve_collisions(world: World) -> None:
    """Apply each interaction in turn to all the sprites that it concerns."""
    for place in range(world.tables.collision_count):
        collision = world.tables.collisions[place]
        present = world.status.present
        if present & collision.first_bits and present & collision.second_bits and collision.shielded_in != world.serial:
            _resolve(world, collision)


@inlined
def _resolve(world: World, collision: Encounter) -> None:
    first_kind = world.tables.kinds[collision.first]
    second_kind = world.tables.kinds[collision.second]
    seconds = world.seconds
    firsts = world.firsts
    _line_up(world, second_kind, seconds)
    _line_up(world, first_kind, firsts)
    if collision.has_fixed_firsts:
        for place in range(seconds.length):
            _add_fixed_under(world, world.sprites[seconds.keys[place] & _NUMBER], first_kind, firsts)
    for place in range(firsts.length):
        first = world.sprites[firsts.keys[place] & _NUMBER]
        _list_met(world, first, second_kind)
        if world.met.length:
            _meet(world, world.tables.effects[collision.effect], first)


@inlined
def _line_up(world: World, kind: Kind, line: Line) -> None:
    """List those of a type's kin that are not fixed. Sprites that are made from now on are not among them."""
    length = 0
    if world.status.present_unfixed & kind.kin_bits:
        for rank in range(kind.kin_count):
            number = world.census[kind.kin[rank]].head
            while number != NONE:
                line.keys[length] = rank << 16 | number
                length += 1
                number = world.sprites[number].next
    line.length = length


@inlined
def _list_met(world: World, first: Sprite, kind: Kind) -> None:
    length = 0
    for place in range(world.seconds.length):
        key = world.seconds.keys[place]
        second = world.sprites[key & _NUMBER]
        if overlaps(world, first, second.x, second.y) and second.number != first.number:
            world.met.keys[length] = key
            length += 1
    world.met.length = length
    _add_fixed_under(world, first, kind, world.met)


@inlined
def _add_fixed_under(world: World, sprite: Sprite, kind: Kind, line: Line) -> None:
    if sprite.touching & kind.kin_bits:
        _search_cells(world, sprite, kind, line)


@helper
def _search_cells(world: World, sprite: Sprite, kind: Kind, line: Line) -> None:
    tables = world.tables
    searched = -1
    for cell in cells_under(world, sprite.x, sprite.y):
        if cell > searched and tables.fixed_types_in[cell] & kind.kin_bits:
            searched = cell
            for place in range(tables.first_in[cell], tables.first_in[cell + 1]):
                number = tables.fixed_by_cell[place]
                rank = kind.ranks[world.sprites[number].type]
                if rank != NO_TYPE and is_standing(world, number):
                    _insert(line, rank << 16 | number)


@inlined
def _insert(line: Line, key: int) -> None:
    """Put a key in its place, unless it is there."""
    place = line.length
    while place and line.keys[place - 1] > key:
        place -= 1
    if place and line.keys[place - 1] == key:
        return
    for later in range(line.length, place, -1):
        line.keys[later] = line.keys[later - 1]
    line.keys[place] = key
    line.length += 1


@helper
def _meet(world: World, effect: Effect, first: Sprite) -> None:
    """Apply an effect with each sprite that the first has met, for as long as it lives and they still overlap."""
    for place in range(world.met.length):
        second = world.sprites[world.met.keys[place] & _NUMBER]
        if not first.is_doomed and overlaps(world, first, second.x, second.y):
            points = apply(world, effect, first, second)
            world.status.score += points
