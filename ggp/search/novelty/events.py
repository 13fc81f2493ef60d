"""The events that wait for their walk. Three orders take turns, since each is misled by some games."""

import math

from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import mix
from ggp.search.novelty.layout import MAX_EVENTS, NO_PARENT, Heap, Planner
from ggp.search.novelty.novelty import novelty_of
from ggp.search.novelty.rewards import Standing
from ggp.search.novelty.scenes import outfit_of
from ggp.vgdl.layout import World

_BY_PROGRESS, _BY_SCORE, _BY_AGE = range(3)
_FIELD = 1 << 15


@helper
def enqueue(world: World, planner: Planner, event: int, standing: Standing) -> None:
    """Have an event wait, whose state the world is in.

    It is novel or not among the events that are as near to a win, and again among those with its score.
    """
    outfit = outfit_of(world)
    depth = world.status.tick - planner.root_tick
    by_progress = novelty_of(world, planner, mix(outfit, 2 * standing.lacking))
    by_score = novelty_of(world, planner, mix(outfit, 2 * standing.score + 1))
    _push(planner.by_progress, _priority(by_progress, standing.lacking, depth, event))
    _push(planner.by_score, _priority(by_score, int(_FIELD // 2 - 4 * planner.events[event].gain), depth, event))


@inlined
def _priority(novelty: int, cost: int, depth: int, event: int) -> int:
    grade = int(math.log2(1 + novelty))
    return ((grade * _FIELD + min(max(cost, 0), _FIELD - 1)) * _FIELD + depth) * MAX_EVENTS + event


@helper
def take_event(planner: Planner) -> int:
    """The next event to walk from, or `NO_PARENT` if none is left."""
    planner.turn = (planner.turn + 1) % 3
    while planner.oldest_event < planner.event_count:
        heap = planner.by_progress if planner.turn == _BY_PROGRESS else planner.by_score
        if planner.turn == _BY_AGE or not heap.length:
            event = planner.oldest_event
            planner.oldest_event += 1
        else:
            event = _pop(heap) % MAX_EVENTS
        if not planner.events[event].is_taken:
            planner.events[event].is_taken = True
            return event
    return NO_PARENT


@helper
def _push(heap: Heap, key: int) -> None:
    place = heap.length
    heap.length += 1
    while place and heap.keys[place - 1 >> 1] > key:
        heap.keys[place] = heap.keys[place - 1 >> 1]
        place = place - 1 >> 1
    heap.keys[place] = key


@helper
def _pop(heap: Heap) -> int:
    least = heap.keys[0]
    heap.length -= 1
    sinking = heap.keys[heap.length]
    place = 0
    while 2 * place + 1 < heap.length:
        child = 2 * place + 1
        child += child + 1 < heap.length and heap.keys[child + 1] < heap.keys[child]
        if sinking <= heap.keys[child]:
            break
        heap.keys[place] = heap.keys[child]
        place = child
    heap.keys[place] = sinking
    return least
