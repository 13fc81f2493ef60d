"""The kernels that Python calls: to begin a search, to go on with it, and to try moves out."""

import math

from ggp.runtime.arrays import Bytes
from ggp.runtime.jit import frequent_kernel, helper
from ggp.runtime.words import mix
from ggp.search.novelty.events import take_event
from ggp.search.novelty.layout import NO_PARENT, Planner, PlannerBox
from ggp.search.novelty.plans import advantage, depth_of, is_best, play
from ggp.search.novelty.rewards import has_lost, reward_between, standing_of
from ggp.search.novelty.scenes import note_restless
from ggp.search.novelty.walks import begin_walk, extend_walk
from ggp.vgdl.codes import NIL, Outcome
from ggp.vgdl.kernels.forward import advance, is_playing, load, save
from ggp.vgdl.kernels.places import cell_at
from ggp.vgdl.layout import World, WorldBox

_IDLE_TICKS = 100
_MOST_REVISITS = 64


@helper
def _watch_idly(world: World, planner: Planner) -> None:
    """Find what happens if the avatar does nothing."""
    note_restless(world, planner, True)
    before = standing_of(world)
    for depth in range(1, _IDLE_TICKS + 1):
        planner.idle_rewards[depth] = 0
        if is_playing(world) and not has_lost(world):
            play(world, planner, NIL)
            if is_playing(world) and not has_lost(world):
                after = standing_of(world)
                planner.idle_rewards[depth] = reward_between(before, after)
                before = after
                note_restless(world, planner, False)


@helper
def _follow(world: World, planner: Planner, moves: Bytes) -> None:
    """Offer each beginning of some moves as a plan."""
    value = 0.0
    before = standing_of(world)
    for move in moves:
        if not (world.status.moves if depth_of(world, planner) else planner.first_moves) >> move & 1:
            return
        play(world, planner, move)
        if has_lost(world):
            return
        after = standing_of(world)
        value += advantage(world, planner, before, after) * planner.discounts[depth_of(world, planner)]
        before = after
        if is_best(world, planner, value):
            for place in range(planner.best.length):
                planner.best.moves[place] = moves[place]
        if not is_playing(world):
            return


@helper
def _begin_pass(planner: Planner, root_bytes: int) -> None:
    planner.salt = mix(planner.salt, 1) & (1 << 62) - 1
    planner.store_end = root_bytes
    planner.moves_end = 0
    planner.by_progress.length = 0
    planner.by_score.length = 0
    planner.oldest_event = 0
    planner.event_count = 1
    planner.step_count = 0
    planner.events[0].parent = NO_PARENT
    planner.events[0].is_taken = False


@frequent_kernel
def begin(box: WorldBox, planners: PlannerBox, root: Bytes, store: Bytes, first_moves: int, hint: Bytes) -> None:
    """Begin a search from a state in which the avatar lives. The moves of the hint are its first plan."""
    world = box[0]
    planner = planners[0]
    load(world, root, 0)
    planner.root_tick = world.status.tick
    planner.first_moves = first_moves
    planner.has_met_chance = False
    planner.is_over = False
    planner.revisits = 1
    planner.best.value = -math.inf
    planner.best.length = 0
    planner.best.wins = False
    _begin_pass(planner, save(world, store, 0))
    _watch_idly(world, planner)
    load(world, root, 0)
    _follow(world, planner, hint)


@frequent_kernel
def search(box: WorldBox, planners: PlannerBox, store: Bytes, trail: Bytes, ticks: int) -> bool:
    """Go on for about so many ticks at most. Returns whether there is more to do."""
    world = box[0]
    planner = planners[0]
    end = world.serial + ticks
    for _ in range(ticks):  # Passing over an event takes time too, though no tick.
        if world.serial >= end or planner.is_over:
            break
        if planner.next_step < planner.step_count:
            extend_walk(world, planner, trail)
            continue
        event = take_event(planner)
        if event != NO_PARENT:
            begin_walk(world, planner, event, store, trail)
        elif planner.revisits < _MOST_REVISITS and not planner.best.wins:
            planner.revisits *= 2
            _begin_pass(planner, load(world, store, 0))
        else:
            planner.is_over = True
    return not (planner.is_over or (planner.best.wins and not planner.has_met_chance))


@frequent_kernel
def note_visit(box: WorldBox, planners: PlannerBox, state: Bytes) -> bool:
    """Count the avatar's cell as visited. Returns whether there is an avatar to plan for."""
    world = box[0]
    load(world, state, 0)
    if has_lost(world):
        return False
    avatar = world.sprites[world.status.avatar]
    planners[0].visits[cell_at(world, avatar.x, avatar.y)] += 1
    return True


@frequent_kernel
def rehearse(box: WorldBox, state: Bytes, moves: Bytes) -> tuple[int, bool]:
    """Make moves for as long as they are legal and certain, and do not lose. Returns how many, and whether they win."""
    world = box[0]
    load(world, state, 0)
    for made in range(len(moves)):
        if not (is_playing(world) and world.status.moves >> moves[made] & 1):
            return made, world.status.outcome == Outcome.WON
        advance(world, moves[made], 0)
        if world.draws or has_lost(world):
            return made, False
    return len(moves), world.status.outcome == Outcome.WON
