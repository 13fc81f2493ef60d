"""The effects that make a new sprite."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import Does
from ggp.vgdl.kernels.luck import happens
from ggp.vgdl.kernels.places import has_left_its_place
from ggp.vgdl.kernels.purses import add_amount, amount_held
from ggp.vgdl.kernels.sprites import count_live_kin, spawn, variety_of
from ggp.vgdl.layout import Effect, Sprite, World


@helper
def apply_spawning(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    """Apply the effect, and return the points that it gives."""
    does = effect.does
    if does == Does.SPAWN_IF_HAS_LESS or does == Does.SPAWN_IF_HAS_MORE:
        return _spawn_by_resource(world, effect, first)
    if does == Does.SPAWN_IF_VARIED:
        return _spawn_if_varied(world, effect, first)
    if does == Does.CLONE:
        spawn(world, first.type, first.x, first.y)
    elif does == Does.SPAWN and happens(world, effect.probability):
        spawn(world, effect.type, first.x, first.y)
    elif does != Does.SPAWN and happens(world, effect.probability):
        _spawn_near(world, effect, second)
    return effect.score


@inlined
def _spawn_near(world: World, effect: Effect, sprite: Sprite) -> None:
    x = effect.beside_x * world.tables.cell
    y = effect.beside_y * world.tables.cell
    if effect.does == Does.SPAWN_BESIDE and not effect.steps_back:
        spawn(world, effect.type, sprite.x + x, sprite.y + y)
    elif has_left_its_place(world, sprite):
        spawn(world, effect.type, sprite.last_x + x, sprite.last_y + y)


@inlined
def _spawn_by_resource(world: World, effect: Effect, sprite: Sprite) -> int:
    held = amount_held(world, sprite, effect.resource)
    qualifies = held >= effect.least if effect.does == Does.SPAWN_IF_HAS_MORE else held <= effect.least
    if not (qualifies and happens(world, effect.probability)):
        return 0
    spawn(world, effect.type, sprite.x, sprite.y)
    if effect.does == Does.SPAWN_IF_HAS_MORE:
        add_amount(world, sprite, effect.resource, -effect.value)
    return effect.score


@inlined
def _spawn_if_varied(world: World, effect: Effect, sprite: Sprite) -> int:
    is_complete = count_live_kin(world, effect.counted_type) == effect.least
    qualifies = (
        is_complete and variety_of(world, effect.counted_type) // 2 == effect.variety
    )  # So the framework has it.
    spawn(world, effect.type if qualifies else effect.other_type, sprite.x, sprite.y)
    return effect.score if qualifies else 0
