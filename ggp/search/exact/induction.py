"""Backward induction over a game's graph, with each role playing for its own goal.

Each state gets its bounds (see `ranges`), and the values of one equilibrium, in which ties are broken at random.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.core.graph import StateGraph
from ggp.reasoner.proving.endings import Endings
from ggp.runtime.arrays import Ints
from ggp.runtime.limit import Limit
from ggp.search.exact.matrices import Values, best_replies, choosers_in, equilibria, expected, odds_of
from ggp.search.exact.ranges import Outcomes, ranges_from

States: TypeAlias = NDArray[np.intp]

LEAST_SHARE = 1e-3
"""A move that a rough strategy makes more seldom is no part of it."""

_EDGES_AT_ONCE = 1 << 19
_MATRICES_AT_ONCE = 1000


class Group(NamedTuple):
    """States in which the roles have the same numbers of moves."""

    states: States
    children: Ints  # [state, the first role's move, the second's, ..., chance's]: chance's own axis has one place

    def table(self, values: Values) -> Values:
        """The children's rows of some values, as a table of `matrices`."""
        rows = values[self.children]
        return rows[..., 0, :] if self.children.shape[-1] == 1 else rows.mean(axis=-2)

    def only(self, places: NDArray[np.bool_]) -> "Group":
        return Group(self.states[places], self.children[places])


class Induction:
    """The solution of a graph, as far as it has got. `cycles` takes over where play can go round in a circle."""

    def __init__(self, graph: StateGraph, endings: Endings) -> None:
        """`endings` are those of the graph."""
        self.graph = graph
        self.endings = endings
        self.is_solved = graph.is_over
        self.is_simultaneous = graph.has_simultaneous_choices(endings.players)
        self.values = graph.goals.astype(np.float64)  # [state, role]
        # In a duel the bounds are the values, and no reply gains anything.
        self.low = self.values if endings.is_duel else self.values.copy()
        self.high = self.values if endings.is_duel else self.values.copy()
        self.replies = self.values.copy() if self.is_simultaneous and not endings.is_duel else self.values
        """What each role gets by its best reply to the others' strategies."""
        self.plies = np.where(graph.is_over, np.float32(0), np.float32(np.inf))
        """For each state, the length of its best line."""
        self._duel = endings.players if endings.is_duel else None
        self._chance = [role for role in range(graph.goals.shape[1]) if role not in endings.players]
        self._outcomes = None
        if not endings.is_duel and endings.possible is not None and len(endings.possible) <= Outcomes.MOST_KINDS:
            self._outcomes = Outcomes(endings.possible, graph.goals, endings.players)

    def run(self, limit: Limit) -> bool:
        """Solve the states from which play cannot go round in a circle. False if it was stopped."""
        first = self.graph.first
        cuts = np.unique([0, *np.searchsorted(first, range(0, first[-1], _EDGES_AT_ONCE)), len(first) - 1])
        has_gained = True
        while has_gained and not self.is_solved[0]:
            has_gained = False
            for start, end in reversed(list(itertools.pairwise(cuts))):
                for group in self.groups_of(self._ready_states(start, end)):
                    if limit.is_up:
                        return False
                    self._solve(group)
                    has_gained = True
        return True

    def groups_of(self, states: States) -> Iterator[Group]:
        """Some states in which play goes on, in groups that are quick to solve."""
        if not len(states):
            return
        legal_counts = self.graph.legal_counts
        states = states[np.lexsort(legal_counts[states].T)]
        changes = np.diff(legal_counts[states], axis=0).any(axis=1)
        for alike in np.split(states, 1 + np.flatnonzero(changes)):
            counts = legal_counts[alike[0]]
            is_slow = (counts[self.endings.players] > 1).sum() > 1
            most = _MATRICES_AT_ONCE if is_slow else 1 + _EDGES_AT_ONCE // counts.prod()
            yield from map(self._group, np.array_split(alike, 1 + (len(alike) - 1) // most))

    def group_of(self, state: int) -> Group:
        return self._group(np.array([state]))

    def strategies(self, group: Group) -> list[Values]:
        return equilibria(group.table(self.values), self._duel)

    def evaluate(self, group: Group) -> list[Values]:
        """Take the values of some states from their children. Returns the strategies."""
        table = group.table(self.values)
        strategies = equilibria(table, self._duel)
        if self.replies is not self.values:
            self.replies[group.states] = best_replies(group.table(self.replies), strategies)
        self.values[group.states] = expected(table, strategies)
        return strategies

    def best_cells(self, group: Group, strategies: list[Values]) -> tuple[States, NDArray[np.float32]]:
        """For each state, the joint move of the players that its best line starts with, and the line's length.

        Among the moves of the equilibrium that is the quickest, unless the chooser would rather that play never ended.
        """
        odds = odds_of(strategies).reshape(len(group.states), -1)
        plies = self.plies[group.children].min(axis=-1).reshape(odds.shape)
        haste = -np.minimum(plies, len(self.plies), dtype=np.float64)
        choosers = choosers_in(group.children)
        if len(choosers) == 1:
            is_beaten = self.values[group.states, choosers[0]] < self.endings.endless[choosers[0], 1] - LEAST_SHARE
            haste[is_beaten] *= -1
        is_made = odds >= LEAST_SHARE * odds.max(axis=1, keepdims=True)
        cells = np.where(is_made, haste + odds / 2, -np.inf).argmax(axis=1)
        return cells, 1 + plies[np.arange(len(cells)), cells]

    def _group(self, states: States) -> Group:
        counts = self.graph.legal_counts[states[0]]
        children = self.graph.edges[self.graph.first[states, None] + np.arange(counts.prod())].reshape(-1, *counts, 1)
        return Group(states, children.swapaxes(1 + self._chance[0], -1) if self._chance else children)

    def _ready_states(self, start: int, end: int) -> States:
        """The unsolved states in a range whose children are all solved."""
        first = self.graph.first
        edges = self.graph.edges
        if self.is_solved[start:end].all():
            return np.arange(0)
        inner = start + np.flatnonzero(self.graph.legal_counts[start:end, 0])
        solved_children = self.is_solved[edges[first[start] : first[end]]]
        is_ready = np.logical_and.reduceat(solved_children, first[inner] - first[start]) & ~self.is_solved[inner]
        return np.asarray(inner[is_ready])

    def _solve(self, group: Group) -> None:
        _, self.plies[group.states] = self.best_cells(group, self.evaluate(group))
        if not self._duel:
            ranges = ranges_from(group.table(self.low), group.table(self.high), self.endings)
            outcomes = self._outcomes
            if outcomes:
                sets = np.bitwise_or.reduce(outcomes.sets[group.children], axis=-1)
                outcomes.sets[group.states] = outcomes.narrow(ranges, sets)
            self.low[group.states] = ranges.low
            self.high[group.states] = ranges.high
        self.is_solved[group.states] = True
