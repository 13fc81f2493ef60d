"""Backward induction over a game's graph, with each role playing for its own goal.

A state gets a range for each role, which holds what that role can expect in any subgame-perfect equilibrium. A range
is wider than a point where the outcome hangs on how a role breaks a tie, or on which equilibrium is played.
It also gets the values of one equilibrium, in which ties are broken at random.
"""

import itertools
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from ggp.gdl.rulesheet import CHANCE
from ggp.reasoner.engine import Engine
from ggp.reasoner.game import JointMove, joint_text
from ggp.search.equilibrium import TIE
from ggp.search.interface import MoveValue
from ggp.reasoner.graph import StateGraph, Exploration
from ggp.search.solving.matrices import ROUNDING, Values, equilibria, expected, is_duel, ranges_together
from ggp.search.solving.solution import MOST_RULES, Solution, StrategyRule, strategy_rule
from ggp.wording import counted

_EDGES_AT_ONCE = 1 << 19
_MATRICES_AT_ONCE = 1000
_LEAST_SHARE = 1e-3


class Induction:
    def __init__(self, graph: StateGraph, chance: int | None) -> None:
        """`chance` is the role that moves at random, if there is one."""
        self._graph = graph
        self._chance = chance
        self._players = [role for role in range(graph.goals.shape[1]) if role != chance]
        self._is_solved = graph.legal_counts[:, 0] == 0
        self.low, self.high = graph.goals.astype(np.float64), graph.goals.astype(np.float64)  # [state, role]
        self._duel = self._players if is_duel(graph.goals[self._is_solved][:, self._players]) else None
        self.values = self.low if self._duel else self.low.copy()  # A duel's ranges are points.
        self.is_simultaneous = bool(((graph.legal_counts[:, self._players] > 1).sum(axis=1) > 1).any())

    def run(self, should_stop: Callable[[], bool]) -> bool:
        """False if it was stopped, or if play can go round in a circle."""
        first = self._graph.first
        cuts = np.unique([0, *np.searchsorted(first, range(0, first[-1], _EDGES_AT_ONCE)), len(first) - 1])
        has_gained = True
        while has_gained and not self._is_solved[0]:
            has_gained = False
            for start, end in reversed(list(itertools.pairwise(cuts))):
                for states in self._ready_states(start, end):
                    if should_stop():
                        return False
                    self._solve(states)
                    has_gained = True
        return bool(self._is_solved[0])

    def best_child(self, state: int) -> int:
        """Its place among the state's children, if each role makes its likeliest move, or alone its safest."""
        states = np.array([state])
        if len(choosers := self._choosers(state)) == 1:
            low = _flat(self._outcomes(states, self.low))[0, :, choosers[0]]
            choices = [low.argmax() * (role == choosers[0]) for role in range(self.low.shape[1])]
        else:
            choices = [own[0].argmax() for own in self.strategies(states)]
        return int(np.ravel_multi_index(choices, self._graph.legal_counts[state]))

    def strategies(self, states: NDArray[np.intp]) -> list[Values]:
        """`[state, move]` for each role, in states that have the same numbers of moves. Chance counts as having one."""
        table, choosers = self._outcomes(states, self.values), self._choosers(states[0])
        if len(choosers) > 1:
            return equilibria(table, self._duel)
        strategies = [np.ones((len(states), count)) for count in table.shape[1:-1]]
        for role in choosers:
            worths = _flat(table)[..., role]
            is_best = worths >= worths.max(axis=1, keepdims=True) - TIE
            strategies[role] = is_best / is_best.sum(axis=1, keepdims=True)
        return strategies

    def worths(self, state: int) -> dict[int, Values]:
        """For each player that has a choice, what each of its moves gives it against the others' strategies."""
        states, worths = np.array([state]), {}
        table, strategies = self._outcomes(states, self.values), self.strategies(states)
        for role in self._choosers(state):
            pure = np.eye(strategies[role].shape[1])
            plans = ([*strategies[:role], move[None], *strategies[role + 1 :]] for move in pure)
            worths[role] = np.array([expected(table, plan)[0, role] for plan in plans])
        return worths

    def _choosers(self, state: int) -> list[int]:
        return [role for role in self._players if self._graph.legal_counts[state, role] > 1]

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
            for group in np.split(ready, 1 + np.flatnonzero(changes)):
                is_slow = len(self._choosers(group[0])) > 1
                yield from np.array_split(group, 1 + is_slow * (len(group) // _MATRICES_AT_ONCE))

    def _outcomes(self, states: NDArray[np.intp], values: Values) -> Values:
        """The children's values as `[state, the first role's move, the second's, ..., role]`, chance averaged out."""
        counts = self._graph.legal_counts[states[0]]
        children = self._graph.edges[self._graph.first[states, None] + np.arange(counts.prod())].reshape(-1, *counts)
        return values[children] if self._chance is None else values[children].mean(1 + self._chance, keepdims=True)

    def _solve(self, states: NDArray[np.intp]) -> None:
        choosers = self._choosers(states[0])
        low, high = self._outcomes(states, self.low), self._outcomes(states, self.high)
        if len(choosers) > 1 or not self._duel:
            self.values[states] = expected(self._outcomes(states, self.values), self.strategies(states))
        if len(choosers) <= 1:
            self.low[states], self.high[states] = _choose_alone(low, high, choosers[0] if choosers else 0)
        elif self._duel:
            self.high[states] = self.low[states]
        else:
            self.low[states], self.high[states] = ranges_together(low, high)
        self._is_solved[states] = True


def _choose_alone(low: Values, high: Values, role: int) -> tuple[Values, Values]:
    """The role may make any move that can be as good for it as its safest."""
    low, high = _flat(low), _flat(high)
    safe = low[..., role].max(axis=1)
    may_choose = (high[..., role] >= safe[:, None] - ROUNDING)[..., None]
    floor, ceiling = np.where(may_choose, low, np.inf).min(axis=1), np.where(may_choose, high, -np.inf).max(axis=1)
    floor[:, role] = safe
    return floor, ceiling


def _flat(outcomes: Values) -> Values:
    return outcomes.reshape(len(outcomes), -1, outcomes.shape[-1])


def _strategy(
    engine: Engine, graph: StateGraph, induction: Induction, should_stop: Callable[[], bool]
) -> list[StrategyRule]:
    """For the states that the equilibrium may lead to, the nearest first."""
    rules, seen, queue = list[StrategyRule](), {0}, deque([(0, engine.initial, list[str]())])
    while queue and len(rules) < MOST_RULES and not (rules and should_stop()):
        state, facts, after = queue.popleft()
        legal, strategies = engine.legal(facts), [own[0] for own in induction.strategies(np.array([state]))]
        choosers = [role for role, shares in enumerate(strategies) if len(shares) > 1]
        rules += [strategy_rule(engine.roles[role], after, legal[role], strategies[role].tolist()) for role in choosers]
        for child, ranks in zip(graph.edges[graph.first[state] :], np.ndindex(*map(len, legal)), strict=False):
            is_likely = all(strategies[role][ranks[role]] > _LEAST_SHARE for role in choosers)
            if is_likely and child not in seen and graph.legal_counts[child, 0]:
                moves = [own[rank] for own, rank in zip(legal, ranks, strict=True)]
                seen.add(child)
                queue.append((child, engine.advance(facts, moves), [*after, joint_text(moves)]))
    return rules[:MOST_RULES]


def _best_line(
    engine: Engine, graph: StateGraph, induction: Induction, child: int
) -> tuple[list[JointMove], list[int]]:
    """From the initial state by way of one of its children, and the goals at the end."""
    state, facts, moves = 0, engine.initial, list[JointMove]()
    while graph.legal_counts[state, 0]:
        child = induction.best_child(state) if moves else child
        moves.append(next(itertools.islice(itertools.product(*engine.legal(facts)), child, None)))
        state, facts = graph.edges[graph.first[state] + child], engine.advance(facts, moves[-1])
    return moves, graph.goals[state].tolist()


def _choices(engine: Engine, graph: StateGraph, induction: Induction) -> list[MoveValue]:
    """In the line of a move, the other roles make their likeliest."""
    legal, choices = engine.legal(engine.initial), []
    counts = list(map(len, legal))
    usual = np.unravel_index(induction.best_child(0), counts)
    for role, worths in induction.worths(0).items():
        for rank in np.argsort(-worths.round(3), kind="stable"):
            child = int(np.ravel_multi_index([*usual[:role], rank, *usual[role + 1 :]], counts))
            line, _ = _best_line(engine, graph, induction, child)
            choices.append(
                MoveValue(engine.roles[role], legal[role][rank], round(float(worths[rank]), 3), 0, True, line)
            )
    return choices


def solve_exhaustively(
    engine: Engine, memory: int, stop_exploring: Callable[[], bool], should_stop: Callable[[], bool]
) -> Solution | None:
    """Solve a game by its whole graph. None if there are too many states, or play can go on for ever."""
    chance = engine.roles.index(CHANCE) if CHANCE in engine.roles else None
    graph = Exploration(engine, memory).run(stop_exploring)
    if graph is None or not (induction := Induction(graph, chance)).run(should_stop):
        return None
    moves, goals = _best_line(engine, graph, induction, induction.best_child(0))
    bounds = list(zip(induction.low[0].round(6).tolist(), induction.high[0].round(6).tolist(), strict=True))
    players = [role for role in range(len(goals)) if role != chance]
    proven = all(bounds[role] == (goals[role], goals[role]) for role in players)
    reason = f"all {counted(len(graph.goals), 'state')} were searched"
    if not proven and all(bounds[role][0] == bounds[role][1] for role in players):
        reason += ", and the expected goals are exact, but the line is only one that chance may take"
    elif not proven and induction.is_simultaneous:
        reason += ", but roles choose at the same time, and the goals may depend on which equilibrium they play"
    elif not proven:
        reason += ", but the goals depend on how a role chooses between moves that are equally good for it"
    strategy = _strategy(engine, graph, induction, should_stop) if induction.is_simultaneous else None
    values = induction.values[0].round(3).tolist()
    choices = _choices(engine, graph, induction)
    return Solution(goals, proven, moves, reason, "backward induction", bounds, None, values, strategy, None, choices)
