"""What a tick of a video game is worth: points, supplies, and coming nearer to an ending that wins."""

import math
from typing import NamedTuple

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import EndsIf, Outcome
from ggp.vgdl.kernels.purses import amount_held
from ggp.vgdl.kernels.sprites import count_live_kin
from ggp.vgdl.layout import NONE, World

_WEIGHT_OF_PROGRESS = 2.0
_WEIGHT_OF_SUPPLIES = 0.5


class Standing(NamedTuple):
    """How the player stands."""

    score: int
    lacking: int
    """How many sprites have yet to go, or to come, for the endings that win."""
    supplies: int
    """The avatar's resources and health."""


@inlined
def has_lost(world: World) -> bool:
    """Whether the game has ended badly, or has gone on without the avatar."""
    status = world.status
    if status.outcome != Outcome.PLAYING:
        return status.outcome != Outcome.WON
    return status.avatar == NONE or world.sprites[status.avatar].is_disabled


@helper
def standing_of(world: World) -> Standing:
    """The player's standing in a state."""
    supplies = 0
    if world.status.avatar != NONE:
        avatar = world.sprites[world.status.avatar]
        supplies = avatar.health
        for resource in range(world.tables.resource_count):
            supplies += amount_held(world, avatar, resource)
    return Standing(world.status.score, _lacking(world), supplies)


@inlined
def _lacking(world: World) -> int:
    lacking = 0
    for place in range(world.tables.ending_count):
        ending = world.tables.endings[place]
        if ending.wins and ending.ends_if != EndsIf.TIME_IS_UP and ending.ends_if != EndsIf.NEVER:
            count = 0
            for counted in range(ending.type_count):
                count += count_live_kin(world, ending.types[counted])
            lacking += abs(count - ending.limit)
    return lacking


@inlined
def reward_between(before: Standing, after: Standing) -> float:
    """The worth of a change of standing."""
    return (
        _squashed(after.score - before.score)
        + _WEIGHT_OF_PROGRESS * _squashed(before.lacking - after.lacking)
        + _WEIGHT_OF_SUPPLIES * _squashed(after.supplies - before.supplies)
    )


@helper
def _squashed(change: int) -> float:
    """Games count points on very different scales, so a hundred are worth only a few times one."""
    return math.copysign(1 + math.log2(abs(change)) / 2, change) if change else 0.0
