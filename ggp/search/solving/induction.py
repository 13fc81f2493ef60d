"""Backward induction over a game's graph, with each role playing for its own goal.

A state gets a range for each role, which holds what that role can expect in any subgame-perfect equilibrium. A range
is wider than a point where the outcome hangs on how a role breaks a tie, or on moves that are made at the same time.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.gdl.rulesheet import CHANCE
from ggp.reasoner.engine import Engine
from ggp.search.solving.graph import StateGraph, explore
from ggp.search.solving.solution import Solution
from ggp.wording import counted

Values: TypeAlias = NDArray[np.float64]

_EDGES_AT_ONCE = 1 << 19
_ROUNDING = 1e-9


class Induction:
    def __init__(self, graph: StateGraph, chance: int | None) -> None:
        """`chance` is the role that moves at random, if there is one."""
        self._graph = graph
        self._chance = chance
        self._players = [role for role in range(graph.goals.shape[1]) if role != chance]
        self._is_solved = graph.legal_counts[:, 0] == 0
        self.low, self.high = graph.goals.astype(np.float64), graph.goals.astype(np.float64)  # [state, role]
        totals = np.unique(graph.goals[self._is_solved][:, self._players].sum(axis=1))
        self._duel_total = int(totals[0]) if len(self._players) == 2 and len(totals) == 1 else None

    def run(self, should_stop: Callable[[], bool]) -> bool:
        """False if it was stopped, or if play can go round in a circle."""
        first = self._graph.first
        cuts = np.unique([0, *np.searchsorted(first, range(0, first[-1], _EDGES_AT_ONCE)), len(first) - 1])
        has_gained = True
        while has_gained and not self._is_solved[0]:
            has_gained = False
            for start, end in reversed(list(itertools.pairwise(cuts))):
                if should_stop():
                    return False
                for states in self._ready_states(start, end):
                    self._solve(states)
                    has_gained = True
        return bool(self._is_solved[0])

    def best_child(self, state: int) -> int:
        """Its place among the state's children, if each role makes its safest move. Chance makes its first."""
        low, _ = self._outcomes(np.array([state]))
        choices = [0 if role == self._chance else _safety(low, role)[0].argmax() for role in range(low.shape[-1])]
        return int(np.ravel_multi_index(choices, self._graph.legal_counts[state]))

    def _ready_states(self, start: int, end: int) -> Iterator[NDArray[np.intp]]:
        """Those whose children are all solved, in groups that have the same numbers of legal moves."""
        first, edges = self._graph.first, self._graph.edges
        if self._is_solved[start:end].all():
            return
        inner = start + np.flatnonzero(self._graph.legal_counts[start:end, 0])
        solved_children = self._is_solved[edges[first[start] : first[end]]]
        ready = inner[np.logical_and.reduceat(solved_children, first[inner] - first[start]) & ~self._is_solved[inner]]
        if len(ready):
            ready = ready[np.lexsort(self._graph.legal_counts[ready].T)]
            changes = np.diff(self._graph.legal_counts[ready], axis=0).any(axis=1)
            yield from np.split(ready, 1 + np.flatnonzero(changes))

    def _outcomes(self, states: NDArray[np.intp]) -> tuple[Values, Values]:
        """The children's ranges as `[state, the first role's move, the second's, ..., role]`, chance averaged out."""
        counts = self._graph.legal_counts[states[0]]
        children = self._graph.edges[self._graph.first[states, None] + np.arange(counts.prod())].reshape(-1, *counts)
        low, high = self.low[children], self.high[children]
        if self._chance is None:
            return low, high
        return low.mean(1 + self._chance, keepdims=True), high.mean(1 + self._chance, keepdims=True)

    def _solve(self, states: NDArray[np.intp]) -> None:
        low, high = self._outcomes(states)
        choosers = [role for role in self._players if low.shape[1 + role] > 1]
        if len(choosers) > 1:
            self.low[states], self.high[states] = self._choose_together(low, high)
        else:
            self.low[states], self.high[states] = _choose_alone(low, high, choosers[0] if choosers else 0)
        self._is_solved[states] = True

    def _choose_together(self, low: Values, high: Values) -> tuple[Values, Values]:
        """A role expects at least what it can make sure of. In a duel that caps its rival."""
        floor = np.column_stack([_safety(low, role).max(axis=1) for role in range(low.shape[-1])])
        ceiling = _flat(high).max(axis=1)
        if self._duel_total is not None:
            ceiling[:, self._players] = self._duel_total - floor[:, self._players[::-1]]
        return floor, ceiling


def _choose_alone(low: Values, high: Values, role: int) -> tuple[Values, Values]:
    """The role may make any move that can be as good for it as its safest."""
    low, high = _flat(low), _flat(high)
    safe = low[..., role].max(axis=1)
    may_choose = (high[..., role] >= safe[:, None] - _ROUNDING)[..., None]
    floor, ceiling = np.where(may_choose, low, np.inf).min(axis=1), np.where(may_choose, high, -np.inf).max(axis=1)
    floor[:, role] = safe
    return floor, ceiling


def _safety(low: Values, role: int) -> Values:
    """`[state, move]`: the least that each of the role's moves gives it."""
    others = tuple(1 + other for other in range(low.shape[-1]) if other != role)
    return np.asarray(low[..., role].min(axis=others))


def _flat(outcomes: Values) -> Values:
    return outcomes.reshape(len(outcomes), -1, outcomes.shape[-1])


def solve_exhaustively(
    engine: Engine, memory: int, stop_exploring: Callable[[], bool], should_stop: Callable[[], bool]
) -> Solution | None:
    """Solve a game by its whole graph. None if there are too many states, or play can go on for ever."""
    chance = engine.roles.index(CHANCE) if CHANCE in engine.roles else None
    graph = explore(engine, memory, stop_exploring)
    if graph is None or not (induction := Induction(graph, chance)).run(should_stop):
        return None
    state, facts, moves = 0, engine.initial, []
    while graph.legal_counts[state, 0]:
        child = induction.best_child(state)
        moves.append(next(itertools.islice(itertools.product(*engine.legal(facts)), child, None)))
        state, facts = graph.edges[graph.first[state] + child], engine.advance(facts, moves[-1])
    goals = graph.goals[state].tolist()
    bounds = list(zip(induction.low[0].round(6).tolist(), induction.high[0].round(6).tolist(), strict=True))
    players = [role for role in range(len(goals)) if role != chance]
    proven = all(bounds[role] == (goals[role], goals[role]) for role in players)
    reason = f"all {counted(len(graph.goals), 'state')} were searched"
    if not proven and all(bounds[role][0] == bounds[role][1] for role in players):
        reason += ", and the expected goals are exact, but the line is only one that chance may take"
    elif not proven and ((graph.legal_counts[:, players] > 1).sum(axis=1) > 1).any():
        reason += ", but roles choose at the same time, and mixed strategies are not computed"
    elif not proven:
        reason += ", but the goals depend on how a role chooses between moves that are equally good for it"
    return Solution(goals, proven, moves, reason, "backward induction", bounds=bounds)
