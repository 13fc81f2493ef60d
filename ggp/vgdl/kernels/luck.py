"""The random draws of a tick. They all follow from its roll, so a state holds nothing from which to foresee them."""

from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import mix
from ggp.vgdl.layout import World

_BITS = 31
_MASK = (1 << _BITS) - 1


@inlined
def begin_draws(world: World, roll: int) -> None:
    """Start the draws of a tick."""
    world.luck = roll << 16 | world.status.tick
    world.draws = 0


@inlined
def _bits(world: World) -> int:
    world.draws += 1
    return mix(world.luck, world.draws << 32) >> 20 & _MASK


@helper
def draw(world: World, count: int) -> int:
    """Any number below the count."""
    return _bits(world) * count >> _BITS if count > 1 else 0


@helper
def happens(world: World, probability: float) -> bool:
    """Whether something of this probability comes to pass."""
    if probability >= 1 or probability <= 0:
        return probability >= 1
    return _bits(world) < probability * (1 << _BITS)
