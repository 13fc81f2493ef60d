"""A game whose states are all listed: its solution and its analysis."""

import functools
import itertools
import math
from collections import deque

import numpy as np

from ggp.analysis.choices import (
    Tables,
    move_bounds,
    move_value,
    move_worths,
    ranked,
    rounded_bounds,
    rounded_values,
    with_lines,
)
from ggp.analysis.solution import MOST_RULES, Analysis, MoveValue, Solution, StrategyRule, strategy_rule
from ggp.core.engine import Engine
from ggp.core.game import JointMove, joint_text
from ggp.core.graph import StateGraph
from ggp.core.terms import Term
from ggp.runtime.limit import Limit
from ggp.search.exact.induction import LEAST_SHARE
from ggp.search.exact.matrices import Values
from ggp.search.exact.ranges import have_met
from ggp.search.exact.solved import SolvedGraph, solve_graph
from ggp.wording import counted


class SolvedGame:
    """A graph from the engine's initial state, in which play goes on, and what each of its states is worth."""

    def __init__(self, engine: Engine, solved: SolvedGraph) -> None:
        self.engine = engine
        self._solved = solved
        self._induction = solved.induction
        self._graph = solved.induction.graph
        self._players = solved.induction.endings.players

    @classmethod
    def solve(cls, engine: Engine, graph: StateGraph, limit: Limit) -> "SolvedGame | None":
        """Solve a graph. None if the time runs out before every state has bounds."""
        solved = solve_graph(engine, graph, limit)
        return cls(engine, solved) if solved else None

    def analysis(self) -> Analysis:
        """The analysis of the initial state."""
        induction = self._induction
        bounds = np.column_stack([induction.low[0], induction.high[0]])
        exploitability = None
        if induction.is_simultaneous:
            gains = (induction.replies[0] - induction.values[0])[self._players]
            exploitability = round(max(0.0, float(gains.mean())), 6)
        return Analysis(
            values=rounded_values(induction.values[0], rounded_bounds(bounds)),
            is_exact=have_met(bounds[self._players]),
            choices=self._choices(bounds),
            line=self._line(self._solved.best_cell(0))[0],
            iterations=0,
            bounds=rounded_bounds(bounds),
            exploitability=exploitability,
        )

    def solution(self, limit: Limit) -> Solution:
        analysis = self.analysis()
        moves, last = self._line(self._solved.best_cell(0))
        goals = None if self._graph.legal_counts[last, 0] else self._graph.goals[last].tolist()
        is_the_value = goals is not None and all(goals[role] == analysis.values[role] for role in self._players)
        return Solution(
            goals=goals,
            proven=analysis.is_exact and is_the_value,
            moves=moves if goals else [],
            reason=f"all {counted(len(self._graph.goals), 'state')} were searched"
            + self._doubt(analysis.is_exact, is_the_value, goals is not None),
            method="backward induction" if self._induction.is_solved[0] else "value iteration",
            bounds=analysis.bounds,
            values=analysis.values,
            strategy=self._strategy(limit) if self._induction.is_simultaneous else None,
            exploitability=analysis.exploitability,
            choices=analysis.choices,
            is_exact=analysis.is_exact,
        )

    def _doubt(self, is_exact: bool, is_the_value: bool, has_line: bool) -> str:
        """The end of the sentence that gives the reason: why the line is not proven, if it is not."""
        if is_exact and is_the_value:
            return ""
        if not has_line:
            return ", but with best play the game need never end"
        if is_exact:
            return ", and the expected goals are exact, but the line is only one that chance may take"
        if not self._induction.is_solved[0]:
            return ", but play can go round in a circle, and the bounds on the goals have not met"
        if self._induction.is_simultaneous:
            return ", but roles choose at the same time, and the goals may depend on which equilibrium they play"
        return ", but the goals may depend on how a role chooses between moves that are equally good for it"

    def _line(self, cell: tuple[int, ...]) -> tuple[list[JointMove], int]:
        """The best line that starts with these moves of the players, and its last state. It stops short of a circle."""
        state = 0
        facts = self.engine.initial
        moves: list[JointMove] = []
        while True:
            legal = self.engine.legal(facts)
            options = [[cell[role]] if role in self._players else range(len(own)) for role, own in enumerate(legal)]
            ranks = min(
                itertools.product(*options), key=lambda own: self._induction.plies[self._solved.child(state, own)]
            )
            moves.append(tuple(own[rank] for own, rank in zip(legal, ranks, strict=True)))
            state = self._solved.child(state, ranks)
            facts = self.engine.advance(facts, moves[-1])
            if not 0 < self._induction.plies[state] < math.inf:
                return moves, state
            cell = self._solved.best_cell(state)

    def _choices(self, own_bounds: Values) -> list[MoveValue]:
        """The value of each first move. In the line of a move, the other roles make those of the best line."""
        induction = self._induction
        group = self._induction.group_of(0)
        tables = Tables(*map(group.table, (induction.values, induction.low, induction.high)))
        strategies = induction.strategies(group)
        legal = self.engine.legal(self.engine.initial)
        best = self._solved.best_cell(0)
        bounds = move_bounds(tables, strategies, own_bounds, induction.endings)
        usual = [own[rank] for own, rank in zip(legal, best, strict=True)]

        def line_after(role: int, move: Term) -> list[JointMove]:
            return self._line((*best[:role], legal[role].index(move), *best[role + 1 :]))[0]

        choices = []
        for role, worths in move_worths(tables, strategies).items():
            own = [
                move_value(self.engine.roles[role], move, worth, limits, [(*usual[:role], move, *usual[role + 1 :])])
                for move, worth, limits in zip(legal[role], worths, bounds[role], strict=True)
            ]
            choices += with_lines(ranked(own, usual[role]), functools.partial(line_after, role))
        return choices

    def _strategy(self, limit: Limit) -> list[StrategyRule]:
        """The equilibrium's rules for the states that it may lead to, the nearest first."""
        engine = self.engine
        graph = self._graph
        induction = self._induction
        rules = list[StrategyRule]()
        seen = {0}
        queue = deque([(0, engine.initial, list[str]())])
        while queue and len(rules) < MOST_RULES and not (rules and limit.is_up):
            state, facts, after = queue.popleft()
            legal = engine.legal(facts)
            shares = [own[0] for own in induction.strategies(induction.group_of(state))]
            choosers = [role for role, own in enumerate(shares) if len(own) > 1]
            rules += [strategy_rule(engine.roles[role], after, legal[role], shares[role].tolist()) for role in choosers]
            for child, ranks in zip(graph.edges[graph.first[state] :], np.ndindex(*map(len, legal)), strict=False):
                is_likely = all(shares[role][ranks[role]] > LEAST_SHARE for role in choosers)
                if is_likely and child not in seen and graph.legal_counts[child, 0] and len(queue) < MOST_RULES:
                    moves = [own[rank] for own, rank in zip(legal, ranks, strict=True)]
                    seen.add(child)
                    queue.append((child, engine.advance(facts, moves), [*after, joint_text(moves)]))
        return rules[:MOST_RULES]
