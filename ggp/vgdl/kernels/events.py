"""The interactions that have no second sprite: those with time, and with the edge of the screen."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.kernels.effects.applying import apply
from ggp.vgdl.kernels.effects.arranging import set_timer
from ggp.vgdl.kernels.places import is_at_the_edge
from ggp.vgdl.kernels.sprites import first_of, next_after
from ggp.vgdl.layout import NO_TYPE, Effect, World


@inlined
def ring_timers(world: World) -> None:
    """Apply the effects that are due."""
    status = world.status
    while status.timer_count and world.timers[status.timer_count - 1].due <= status.tick:
        status.timer_count -= 1
        timer = world.timers[status.timer_count]
        _ring(world, world.tables.effects[timer.effect], timer.type)


@helper
def _ring(world: World, effect: Effect, type: int) -> None:
    """Apply a timer's effect. It scores whether or not the effect's own condition holds."""
    if type == NO_TYPE:
        apply(world, effect, world.nobody, world.nobody)
        world.status.score += effect.score
    else:
        kind = world.tables.kinds[type]
        for rank in range(kind.kin_count):
            _ring_for_each(world, effect, kind.kin[rank])
    if effect.repeats:
        set_timer(world, world.status.tick + effect.delay, effect.number, type)


@inlined
def _ring_for_each(world: World, effect: Effect, type: int) -> None:
    end = world.status.end
    number = first_of(world, type)
    while number < end:
        sprite = world.sprites[number]
        if not (sprite.is_doomed or sprite.is_disabled):
            apply(world, effect, sprite, world.nobody)
            world.status.score += effect.score
        number = next_after(world, number)


@inlined
def resolve_edges(world: World) -> None:
    """Apply the effects for sprites that reach off the screen."""
    for place in range(world.tables.edge_count):
        edge = world.tables.edges[place]
        if world.status.present_unfixed & edge.first_bits:
            kind = world.tables.kinds[edge.first]
            for rank in range(kind.kin_count):
                _resolve_edge(world, world.tables.effects[edge.effect], kind.kin[rank])


@inlined
def _resolve_edge(world: World, effect: Effect, type: int) -> None:
    end = world.status.end
    number = world.census[type].head
    while number < end:
        sprite = world.sprites[number]
        if is_at_the_edge(world, sprite) and not (sprite.is_doomed or sprite.is_disabled):
            points = apply(world, effect, sprite, world.nobody)
            world.status.score += points
        number = sprite.next
