"""Applying any effect."""

from ggp.runtime.jit import helper
from ggp.vgdl.codes import Family
from ggp.vgdl.kernels.effects.arranging import apply_arranging
from ggp.vgdl.kernels.effects.killing import apply_killing
from ggp.vgdl.kernels.effects.moving import apply_moving
from ggp.vgdl.kernels.effects.spawning import apply_spawning
from ggp.vgdl.kernels.effects.supplying import apply_supplying
from ggp.vgdl.kernels.effects.transforming import apply_transforming
from ggp.vgdl.layout import Effect, Sprite, World


@helper
def apply(world: World, effect: Effect, first: Sprite, second: Sprite) -> int:
    """Apply an effect to two sprites, either of which may be `nobody`. Returns the points that it gives."""
    if effect.family == Family.MOVING:
        return apply_moving(world, effect, first, second)
    if effect.family == Family.KILLING:
        return apply_killing(world, effect, first, second)
    if effect.family == Family.SPAWNING:
        return apply_spawning(world, effect, first, second)
    if effect.family == Family.TRANSFORMING:
        return apply_transforming(world, effect, first, second)
    if effect.family == Family.SUPPLYING:
        return apply_supplying(world, effect, first, second)
    if effect.family == Family.ARRANGING:
        return apply_arranging(world, effect, first, second)
    return effect.score
