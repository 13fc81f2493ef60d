"""Judging the ends of plans, and keeping the best."""

from ggp.runtime.jit import helper, inlined
from ggp.search.novelty.dangers import is_trapped
from ggp.search.novelty.layout import NO_PARENT, Planner
from ggp.search.novelty.rewards import Standing, reward_between
from ggp.vgdl.codes import Outcome
from ggp.vgdl.kernels.forward import advance
from ggp.vgdl.kernels.places import cell_at
from ggp.vgdl.layout import World

_WIN = 1e6
_TRAP = 1e4  # The cost of a plan after which the avatar seems bound to lose. The later that is, the better.
_CURIOSITY = 0.05  # The worth of a cell that the avatar has never been in. A point is worth 1.


@inlined
def play(world: World, planner: Planner, move: int) -> None:
    """Play a tick with the luck that is planned for."""
    advance(world, move, planner.rolls[world.status.tick])
    planner.has_met_chance |= world.draws > 0


@inlined
def depth_of(world: World, planner: Planner) -> int:
    """The ticks from the root."""
    return world.status.tick - planner.root_tick


@inlined
def advantage(world: World, planner: Planner, before: Standing, after: Standing) -> float:
    """What the last tick has brought, beyond what it would have brought an idle avatar."""
    return reward_between(before, after) - planner.idle_rewards[depth_of(world, planner)]


@inlined
def _seems_trapped(world: World, planner: Planner) -> bool:
    return is_trapped(world, planner.aside[:], planner.seed[:])  # type: ignore[arg-type]  # Such a slice is an array.


@inlined
def is_best(world: World, planner: Planner, value: float) -> bool:
    """Whether a plan that ends in this state beats the best so far. If so, its moves must be written there."""
    depth = depth_of(world, planner)
    wins = world.status.outcome == Outcome.WON
    if wins:
        value += _WIN - depth
    else:
        avatar = world.sprites[world.status.avatar]
        value += _CURIOSITY * planner.discounts[depth] / (1 + planner.visits[cell_at(world, avatar.x, avatar.y)])
    if value > planner.best.value and not wins and _seems_trapped(world, planner):
        value += depth - _TRAP
    if value <= planner.best.value:
        return False
    planner.best.value = value
    planner.best.length = depth
    planner.best.wins = wins
    return True


@helper
def write_best(planner: Planner, step: int, last_move: int) -> None:
    """Write the moves of the best plan, which goes one move beyond a step of the present walk."""
    place = planner.best.length - 1
    planner.best.moves[place] = last_move
    while planner.steps[step].parent != NO_PARENT:
        place -= 1
        planner.best.moves[place] = planner.steps[step].move
        step = planner.steps[step].parent
    event = planner.events[planner.walk_event]
    while event.parent != NO_PARENT:
        place -= event.move_count
        for offset in range(event.move_count):
            planner.best.moves[place + offset] = planner.moves[event.moves_at + offset]
        event = planner.events[event.parent]
