"""All the states that a game can reach, and the moves between them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ggp.reasoner.engine import Engine
from ggp.reasoner.state_table import StateTable, first_sightings
from ggp.reasoner.stepper import TooManyFacts
from ggp.runtime.arrays import Ints, IntTable, Longs

_BYTES_PER_STATE, _BYTES_PER_ROLE = 48, 32  # Besides its row. With what the induction will need.


class StateGraph(NamedTuple):
    """A game from its initial state, which is number 0.

    The children of state `i` are `edges[first[i] : first[i + 1]]`, in the order of `Stepper.expand`.
    """

    goals: IntTable  # [state, role]
    legal_counts: IntTable  # [state, role]: all 0 where the game is over
    first: Longs
    edges: Ints


def explore(engine: Engine, memory: int, should_stop: Callable[[], bool]) -> StateGraph | None:
    """The graph of a game that is not over at once. None if the time or the bytes run out."""
    stepper, roles = engine.stepper(), len(engine.roles)
    state_bytes = 8 * stepper.words + _BYTES_PER_STATE + roles * _BYTES_PER_ROLE
    table, edges = StateTable(stepper.words, memory), np.empty(memory // 4, np.int32)
    goals, legal_counts = np.zeros((2, memory // state_bytes + 1, roles), np.int32)
    legal_counts[0] = list(map(len, engine.legal(engine.initial)))
    frontier, edge_count = engine.pack([engine.initial]), 0
    try:
        table.add(stepper.bits(frontier))
        while len(frontier):
            following, waiting = [], len(frontier)
            for children in stepper.expand(frontier):
                count, known = len(children.parents), table.size
                needed = (known + count) * state_bytes + 4 * (edge_count + count) + waiting * engine.state_bytes
                if should_stop() or needed > memory:
                    return None
                sum(table.make_room(count))
                edges[edge_count : edge_count + count] = numbers = table.add(stepper.bits(children.states))
                edge_count += count
                new = children.take(first_sightings(numbers, known))
                goals[known : table.size] = new.info.goals
                legal_counts[known : table.size] = new.info.legal_counts * (is_live := new.info.is_live)[:, None]
                following.append(new.states[is_live])
                waiting += len(following[-1])
            frontier = np.concatenate(following)
    except TooManyFacts:
        return None
    first = np.concatenate([[0], np.cumsum(legal_counts[: table.size].prod(axis=1, dtype=np.int64))])
    return StateGraph(goals[: table.size], legal_counts[: table.size], first, edges[:edge_count])
