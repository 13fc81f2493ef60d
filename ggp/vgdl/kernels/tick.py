"""The kernels that hold all the rules: one begins a game, and one plays a tick."""

from ggp.runtime.arrays import IntTable
from ggp.runtime.jit import kernel
from ggp.vgdl.codes import Outcome
from ggp.vgdl.kernels.actors import let_all_act
from ggp.vgdl.kernels.avatars import obey
from ggp.vgdl.kernels.collisions import resolve_collisions
from ggp.vgdl.kernels.effects.arranging import set_timer
from ggp.vgdl.kernels.endings import outcome_of
from ggp.vgdl.kernels.events import resolve_edges, ring_timers
from ggp.vgdl.kernels.luck import begin_draws
from ggp.vgdl.kernels.settling import settle
from ggp.vgdl.kernels.sprites import is_avatar, spawn_regardless
from ggp.vgdl.layout import NONE, World, WorldBox


@kernel
def begin(box: WorldBox, placements: IntTable, timers: IntTable) -> None:
    """Make the first state in a new world, from rows of `[type, x, y]` and of `[due, effect, type]`."""
    world = box[0]
    tables = world.tables
    status = world.status
    status.end = tables.fixed_count
    status.may_end = True
    for type in range(tables.type_count):
        world.census[type].head = NONE
        world.census[type].count = tables.kinds[type].end_of_fixed - tables.kinds[type].first_fixed
    for number in range(tables.fixed_count):
        world.standing[number >> 6] |= 1 << (number & 63)
    for row in range(len(placements)):
        number = spawn_regardless(world, placements[row, 0], placements[row, 1], placements[row, 2])
        if is_avatar(world, world.sprites[number]):
            status.avatar = number
    for row in range(len(timers)):
        set_timer(world, timers[row, 0], timers[row, 1], timers[row, 2])
    settle(world)


@kernel
def play_tick(world: World, move: int, roll: int) -> None:
    """Play one tick, unless the game is over. Other kernels get here through `forward.advance`."""
    status = world.status
    begin_draws(world, roll)
    if status.outcome != Outcome.PLAYING:
        return
    world.serial += 1
    world.pull_count = 0
    obey(world, move)
    let_all_act(world)
    ring_timers(world)
    resolve_edges(world)
    resolve_collisions(world)
    settle(world)
    if status.outcome != Outcome.OVERFLOWED:
        status.outcome = outcome_of(world)
    status.tick += 1
