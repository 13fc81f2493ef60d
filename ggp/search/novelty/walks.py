"""Walks: breadth first from one event, to all the events that can come next."""

from ggp.runtime.arrays import Bytes
from ggp.runtime.jit import helper, inlined
from ggp.search.novelty.events import enqueue
from ggp.search.novelty.layout import MAX_STEPS, MOVES_AN_EVENT, NO_PARENT, TICKS, Planner
from ggp.search.novelty.novelty import is_new_on_the_walk, key_of, tally
from ggp.search.novelty.plans import advantage, depth_of, is_best, play, write_best
from ggp.search.novelty.rewards import Standing, has_lost, standing_of
from ggp.search.novelty.scenes import scene_of
from ggp.vgdl.codes import MOVES, NIL
from ggp.vgdl.kernels.forward import is_playing, load, save, state_bytes
from ggp.vgdl.layout import World

_MOVE_COUNT = len(MOVES)
_WALKED = 1  # Added to a key, to count the walks that have come by there.


@helper
def begin_walk(world: World, planner: Planner, number: int, store: Bytes, trail: Bytes) -> None:
    """Start a walk from an event, unless another has come by there. `store` has the states of events."""
    event = planner.events[number]
    if number and tally(planner, event.key + _WALKED):
        return
    load(world, store, planner.events[event.parent].state_at if number else 0)
    for offset in range(event.move_count):
        play(world, planner, planner.moves[event.moves_at + offset])
    if planner.store_end + state_bytes(world) > len(store):
        planner.is_over = True
        return
    event.state_at = planner.store_end
    planner.store_end = save(world, store, planner.store_end)
    planner.walk_event = number
    planner.walk_scene = scene_of(world, planner)
    planner.next_step = 0
    planner.step_count = 0
    planner.steps_end = 0
    is_new_on_the_walk(world, planner)
    _add_step(world, planner, trail, NO_PARENT, NIL, event.value, event.gain)


@helper
def extend_walk(world: World, planner: Planner, trail: Bytes) -> None:
    """Try each move at the walk's next step. `trail` has the states of its steps."""
    number = planner.next_step
    planner.next_step += 1
    load(world, trail, planner.steps[number].state_at)
    if planner.best.wins and depth_of(world, planner) + 1 >= planner.best.length:
        return
    before = standing_of(world)
    moves = world.status.moves if depth_of(world, planner) else planner.first_moves
    is_fresh = True
    for rank in range(_MOVE_COUNT):
        move = (rank + planner.salt) % _MOVE_COUNT
        if moves >> move & 1:
            if not is_fresh:
                load(world, trail, planner.steps[number].state_at)
            is_fresh = False
            play(world, planner, move)
            if not has_lost(world):
                _arrive(world, planner, trail, number, move, before)


@inlined
def _arrive(world: World, planner: Planner, trail: Bytes, parent: int, move: int, before: Standing) -> None:
    after = standing_of(world)
    reward = advantage(world, planner, before, after)
    value = planner.steps[parent].value + reward * planner.discounts[depth_of(world, planner)]
    gain = planner.steps[parent].gain + reward
    if is_best(world, planner, value):
        write_best(planner, parent, move)
    if not is_playing(world):
        return
    scene = scene_of(world, planner)
    bonuses = planner.events[planner.walk_event].bonuses + (reward > 0 and scene == planner.walk_scene)
    key = key_of(world, planner, scene, bonuses)
    if scene != planner.walk_scene or reward > 0:
        if not tally(planner, key) and _add_event(planner, parent, move, key, bonuses, value, gain):
            enqueue(world, planner, planner.event_count - 1, after)
    elif is_new_on_the_walk(world, planner):
        tally(planner, key + _WALKED)
        _add_step(world, planner, trail, parent, move, value, gain)


@inlined
def _add_step(world: World, planner: Planner, trail: Bytes, parent: int, move: int, value: float, gain: float) -> None:
    if planner.step_count < MAX_STEPS and planner.steps_end + state_bytes(world) <= len(trail):
        step = planner.steps[planner.step_count]
        step.state_at = planner.steps_end
        step.value = value
        step.gain = gain
        step.parent = parent
        step.move = move
        planner.step_count += 1
        planner.steps_end = save(world, trail, planner.steps_end)


@inlined
def _add_event(planner: Planner, step: int, move: int, key: int, bonuses: int, value: float, gain: float) -> bool:
    """Keep an event that is one move beyond a step. Returns whether there was room."""
    if planner.event_count == planner.most_events or planner.moves_end + TICKS > MOVES_AN_EVENT * planner.most_events:
        return False
    event = planner.events[planner.event_count]
    event.key = key
    event.value = value
    event.gain = gain
    event.bonuses = bonuses
    event.is_taken = False
    event.parent = planner.walk_event
    event.moves_at = planner.moves_end
    event.move_count = _write_moves(planner, step, move)
    planner.moves_end += event.move_count
    planner.event_count += 1
    return True


@inlined
def _write_moves(planner: Planner, last_step: int, last_move: int) -> int:
    count = 1
    step = last_step
    while planner.steps[step].parent != NO_PARENT:
        count += 1
        step = planner.steps[step].parent
    planner.moves[planner.moves_end + count - 1] = last_move
    step = last_step
    for offset in range(count - 2, -1, -1):
        planner.moves[planner.moves_end + offset] = planner.steps[step].move
        step = planner.steps[step].parent
    return count
