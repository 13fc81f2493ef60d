"""Finding the sprites that meet. Only those that are not fixed look around, so the fixed ones cost nothing."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Does, Family
from ggp.vgdl.kernels.crowds import add_from_crowd, file_all, file_sprite
from ggp.vgdl.kernels.effects.applying import apply
from ggp.vgdl.kernels.lines import NUMBER, insert, line_up
from ggp.vgdl.kernels.places import cells_under, overlaps
from ggp.vgdl.kernels.sprites import is_standing
from ggp.vgdl.layout import NO_TYPE, Effect, Encounter, Kind, Line, Sprite, World

_CROWD = 8  # With so many sprites on both sides, it pays to file them by their cells.


@inlined
def resolve_collisions(world: World) -> None:
    """Apply each interaction in turn to all the sprites that it concerns."""
    status = world.status
    stirred_before = status.stirred
    status.stirred = 0
    for place in range(world.tables.collision_count):
        collision = world.tables.collisions[place]
        bit = 1 << place if place < 64 else 0
        if status.quiet & bit and not (stirred_before | status.stirred) & (
            collision.first_bits | collision.second_bits
        ):
            continue
        has_both = status.present & collision.first_bits and status.present & collision.second_bits
        may_meet = collision.shielded_in == world.serial or (has_both != 0 and _resolve(world, collision))
        status.quiet = status.quiet & ~bit if may_meet else status.quiet | bit


@inlined
def _resolve(world: World, collision: Encounter) -> bool:
    """Apply one interaction. Returns whether any sprites have met."""
    first_kind = world.tables.kinds[collision.first]
    second_kind = world.tables.kinds[collision.second]
    seconds = world.seconds
    firsts = world.firsts
    line_up(world, second_kind, seconds)
    line_up(world, first_kind, firsts)
    if collision.has_fixed_firsts:
        for place in range(seconds.length):
            _add_fixed_under(world, world.sprites[seconds.keys[place] & NUMBER], first_kind, firsts)
    effect = world.tables.effects[collision.effect]
    if min(firsts.length, seconds.length) >= _CROWD:
        return _resolve_in_a_crowd(world, effect, second_kind)
    have_met = False
    for place in range(firsts.length):
        first = world.sprites[firsts.keys[place] & NUMBER]
        _list_met(world, first)
        _add_fixed_under(world, first, second_kind, world.met)
        if world.met.length:
            have_met = True
            _meet(world, effect, first)
    return have_met


@helper
def _resolve_in_a_crowd(world: World, effect: Effect, second_kind: Kind) -> bool:
    have_met = False
    file_all(world, world.seconds)
    for place in range(world.firsts.length):
        first = world.sprites[world.firsts.keys[place] & NUMBER]
        world.met.length = 0
        add_from_crowd(world, first, world.met)
        _add_fixed_under(world, first, second_kind, world.met)
        if not world.met.length:
            continue
        have_met = True
        _meet(world, effect, first)
        rank = second_kind.ranks[first.type]
        if effect.does == Does.UNDO_ALL:
            file_all(world, world.seconds)
        elif effect.family == Family.MOVING and rank != NO_TYPE:
            file_sprite(world, rank << 16 | first.number)
    return have_met


@inlined
def _list_met(world: World, first: Sprite) -> None:
    length = 0
    for place in range(world.seconds.length):
        key = world.seconds.keys[place]
        second = world.sprites[key & NUMBER]
        if overlaps(world, first, second.x, second.y) and second.number != first.number:
            world.met.keys[length] = key
            length += 1
    world.met.length = length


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
                    insert(line, rank << 16 | number)


@helper
def _meet(world: World, effect: Effect, first: Sprite) -> None:
    """Apply an effect with each sprite that the first has met, for as long as it lives and they still overlap."""
    for place in range(world.met.length):
        second = world.sprites[world.met.keys[place] & NUMBER]
        if not first.is_doomed and overlaps(world, first, second.x, second.y):
            points = apply(world, effect, first, second)
            world.status.score += points
