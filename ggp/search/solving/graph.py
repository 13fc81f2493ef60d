"""All the states that a game can reach, and the moves between them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ggp.reasoner.engine import Facts
from ggp.reasoner.state_table import StateTable, first_sightings
from ggp.runtime.arrays import Ints, IntTable, Longs, WordTable
from ggp.search.states.space import Space, TooManyFacts

_BYTES_PER_STATE, _BYTES_PER_ROLE = 48, 24  # Besides its row. With what the induction will need.


class StateGraph(NamedTuple):
    """State 0 is the root. The children of state `i` are `edges[first[i] : first[i + 1]]`, in the order of a brood."""

    states: WordTable
    goals: IntTable  # [state, role]
    legal_counts: IntTable  # [state, role]: all 0 where the game is over
    first: Longs
    edges: Ints


def explore(space: Space, root: Facts, memory: int, should_stop: Callable[[], bool]) -> StateGraph | None:
    """None if the time or the bytes run out. The root must not be the end of the game."""
    roles = len(space.engine.roles)
    state_bytes = 8 * space.words + _BYTES_PER_STATE + roles * _BYTES_PER_ROLE
    table, edges = StateTable(space.words, memory), np.empty(memory // 4, np.int32)
    goals, legal_counts = np.zeros((2, memory // state_bytes + 1, roles), np.int32)
    legal_counts[0] = list(map(len, space.engine.legal(root)))
    expanded = edge_count = 0
    try:
        table.add(space.pack([root]))
        while expanded < table.size:
            parents = slice(expanded, expanded := min(table.size, expanded + (1 << 16)))
            for brood in space.broods(table.rows[parents][legal_counts[parents, 0] > 0]):
                count, known = len(brood.parents), table.size
                if should_stop() or (known + count) * state_bytes + 4 * (edge_count + count) > memory:
                    return None
                sum(table.make_room(count))
                edges[edge_count : edge_count + count] = numbers = table.add(brood.states)
                edge_count += count
                new = brood.take(first_sightings(numbers, known))
                goes_on = ~new.terminal & new.legal_counts.all(axis=1)
                goals[known : table.size] = new.goals
                legal_counts[known : table.size] = new.legal_counts * goes_on[:, None]
    except TooManyFacts:
        return None
    size = table.size
    first = np.concatenate([[0], np.cumsum(legal_counts[:size].prod(axis=1, dtype=np.int64))])
    return StateGraph(table.rows[:size], goals[:size], legal_counts[:size], first, edges[:edge_count])
