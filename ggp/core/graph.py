"""All the states that a game can reach, and the moves between them."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.state_table import StateTable, first_sightings
from ggp.core.stepper import TooManyFacts, spread
from ggp.runtime.arrays import Flags, Ints, IntTable, Longs
from ggp.runtime.bits import unpack_flags
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.memory import paged_zeros

# The memory of a state besides its row of bits, with what backward induction will need.
_BYTES_PER_STATE = 64
_BYTES_PER_ROLE = 40

# A small graph is listed in some hundredths of a second.
_SMALL_BYTES = 64 << 20
_SMALL_EDGES_IN_BATCHES = 50_000
_SMALL_EDGES_IN_SERIES = 1500


class StateGraph(NamedTuple):
    """A game from its initial state, which is number 0.

    The children of state `i` are `edges[first[i] : first[i + 1]]`, in the order of `Stepper.expand`.
    """

    goals: IntTable  # [state, role]
    legal_counts: IntTable  # [state, role]: all 0 where the game is over
    first: Longs
    edges: Ints

    @property
    def is_over(self) -> Flags:
        """For each state, whether it is terminal or a dead end."""
        return np.asarray(self.legal_counts[:, 0] == 0)

    def has_simultaneous_choices(self, players: list[int]) -> bool:
        """Whether two of these roles ever have a choice at once."""
        return bool(((self.legal_counts[:, players] > 1).sum(axis=1) > 1).any())

    @property
    def has_cycle(self) -> bool:
        """Whether play can come back to a state."""
        parents = np.bincount(self.edges, minlength=len(self.goals))
        orphans = np.flatnonzero(parents == 0)
        while len(orphans):
            owners, ranks = spread(self.first[orphans + 1] - self.first[orphans])
            children, counts = np.unique(self.edges[self.first[orphans][owners] + ranks], return_counts=True)
            parents[children] -= counts
            orphans = children[parents[children] == 0]
        return bool(parents.any())


class Exploration:
    """A breadth-first listing of a game's states, which can be stopped and taken up again."""

    def __init__(self, engine: Engine, memory: int) -> None:
        self.graph: StateGraph | None = None
        """The result, once all the states are listed."""
        self.is_over = False
        """Whether the listing has ended: with the graph, for lack of memory, or at a limit of the rules."""
        self._engine = engine
        self._memory = memory
        self._edge_count = 0
        self._work = self._list_states()

    def run(self, limit: Limit = UNLIMITED, most_edges: float = math.inf) -> StateGraph | None:
        """Go on until it is over, it has made so many joint moves in all, or the time is up."""
        while not (self.is_over or self._edge_count > most_edges or limit.is_up):
            try:
                next(self._work)
            except (StopIteration, TooManyFacts):
                self.is_over = True
        return self.graph

    def _list_states(self) -> Iterator[None]:
        engine = self._engine
        stepper = engine.stepper()
        roles = len(engine.roles)
        state_bytes = 8 * stepper.words + _BYTES_PER_STATE + roles * _BYTES_PER_ROLE
        table = StateTable(stepper.words, self._memory)
        edges = paged_zeros((self._memory // 4,), np.int32)
        goals, legal_counts = paged_zeros((2, self._memory // state_bytes + 1, roles), np.int32)

        frontier = engine.pack([engine.initial])
        table.add(stepper.bits(frontier))
        start = stepper.inspect(frontier)
        goals[0] = start.goals[0]
        legal_counts[0] = start.legal_counts[0] if start.is_live[0] else 0
        frontier = frontier[start.is_live]
        while len(frontier):
            following = []
            waiting = len(frontier)
            for children in stepper.expand(frontier):
                known = table.size
                end = self._edge_count + len(children.parents)
                needed = (known + len(children.parents)) * state_bytes + 4 * end + waiting * engine.state_bytes
                if needed > self._memory:
                    return
                sum(table.make_room(len(children.parents)))
                numbers = table.add(stepper.bits(children.states))
                edges[self._edge_count : end] = numbers
                self._edge_count = end
                new = children.take(first_sightings(numbers, known))
                goals[known : table.size] = new.info.goals
                legal_counts[known : table.size] = np.where(new.info.is_live[:, None], new.info.legal_counts, 0)
                following.append(new.states[new.info.is_live])
                waiting += len(following[-1])
                yield
            frontier = np.concatenate(following)
        ever_true = unpack_flags(np.bitwise_or.reduce(table.rows[: table.size]), len(stepper.facts))
        if any(map(self._engine.is_stop, itertools.compress(stepper.facts, ever_true))):
            return
        first = np.concatenate([[0], np.cumsum(legal_counts[: table.size].prod(axis=1, dtype=np.int64))])
        self.graph = StateGraph(goals[: table.size], legal_counts[: table.size], first, edges[: self._edge_count])


def edges_of_a_small_game(engine: Engine) -> int:
    """The most joint moves that a game may have, for its graph to cost next to nothing."""
    return _SMALL_EDGES_IN_SERIES if engine.is_serial else _SMALL_EDGES_IN_BATCHES


def small_graph(engine: Engine, limit: Limit = UNLIMITED) -> StateGraph | None:
    """The graph of a game, if that is small."""
    return Exploration(engine, _SMALL_BYTES).run(limit, edges_of_a_small_game(engine))
