"""A game whose states are all listed: its solution, its analysis, and play by them."""

import functools
import itertools
import math
import random
from collections import deque
from collections.abc import Callable, Sequence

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
from ggp.analysis.solution import MOST_RULES, Analysis, Solution, StrategyRule, strategy_rule
from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove, joint_text
from ggp.core.graph import StateGraph
from ggp.core.terms import Term
from ggp.reasoner.proving.endings import endings_in
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.exact.cycles import Cycles
from ggp.search.exact.induction import LEAST_SHARE, Induction
from ggp.search.exact.matrices import Values
from ggp.search.exact.ranges import have_met
from ggp.search.interface import MoveStatistics, MoveValue
from ggp.wording import counted

_BOUNDING_SHARE = 0.6


class SolvedGame:
    """A graph from the engine's initial state, in which play goes on, and what each of its states is worth."""

    def __init__(self, engine: Engine, induction: Induction) -> None:
        self.engine = engine
        self._induction = induction
        self._graph = induction.graph
        self._players = induction.endings.players
        self._best_cells: dict[int, tuple[int, ...]] = {}

    @classmethod
    def solve(cls, engine: Engine, graph: StateGraph, limit: Limit) -> "SolvedGame | None":
        """None if the time runs out before every state has bounds."""
        induction = Induction(graph, endings_in(engine, graph))
        if not induction.run(limit):
            return None
        if not induction.is_solved[0]:
            cycles = Cycles(induction)
            cycles.narrow_bounds(limit.share(_BOUNDING_SHARE))
            cycles.find_values(limit)
        return cls(engine, induction)

    def analysis(self) -> Analysis:
        """Of the initial state."""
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
            line=self._line(self._best_cell(0))[0],
            iterations=0,
            bounds=rounded_bounds(bounds),
            exploitability=exploitability,
        )

    def solution(self, limit: Limit) -> Solution:
        analysis = self.analysis()
        moves, last = self._line(self._best_cell(0))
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

    def after(self, state: int, facts: Facts, moves: Sequence[str]) -> int:
        """The number of the state after a joint move."""
        ranks = [own.index(move) for own, move in zip(self.engine.legal(facts), moves, strict=True)]
        return self._child(state, ranks)

    def best_move(self, state: int, facts: Facts, role: int, rng: random.Random) -> MoveStatistics:
        """It makes progress where the role chooses alone, and is drawn from its strategy otherwise."""
        rank = self._best_cell(state)[role]
        if (self._graph.legal_counts[state, self._players] > 1).sum() > 1:
            shares = self._induction.strategies(self._induction.group_of(state))[role][0]
            (rank,) = rng.choices(range(len(shares)), np.where(shares < LEAST_SHARE, 0, shares).tolist())
        return MoveStatistics(0, float(self._induction.values[state, role]), self.engine.legal(facts)[role][rank])

    def _doubt(self, is_exact: bool, is_the_value: bool, has_line: bool) -> str:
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

    def _child(self, state: int, ranks: Sequence[int]) -> int:
        place = np.ravel_multi_index(tuple(ranks), self._graph.legal_counts[state])
        return int(self._graph.edges[self._graph.first[state] + place])

    def _best_cell(self, state: int) -> tuple[int, ...]:
        """The rank of each role's move in the best line. That of chance is left at 0."""
        if state not in self._best_cells:
            group = self._induction.group_of(state)
            (cell,), _ = self._induction.best_cells(group, self._induction.strategies(group))
            self._best_cells[state] = tuple(map(int, np.unravel_index(cell, group.children.shape[1:-1])))
        return self._best_cells[state]

    def _line(self, cell: tuple[int, ...]) -> tuple[list[JointMove], int]:
        """The best line that starts with these moves of the players, and its last state. It stops short of a circle."""
        state = 0
        facts = self.engine.initial
        moves: list[JointMove] = []
        while True:
            legal = self.engine.legal(facts)
            options = [[cell[role]] if role in self._players else range(len(own)) for role, own in enumerate(legal)]
            ranks = min(itertools.product(*options), key=lambda own: self._induction.plies[self._child(state, own)])
            moves.append(tuple(own[rank] for own, rank in zip(legal, ranks, strict=True)))
            state = self._child(state, ranks)
            facts = self.engine.advance(facts, moves[-1])
            if not 0 < self._induction.plies[state] < math.inf:
                return moves, state
            cell = self._best_cell(state)

    def _choices(self, own_bounds: Values) -> list[MoveValue]:
        """In the line of a move, the other roles make those of the best line."""
        induction = self._induction
        group = self._induction.group_of(0)
        tables = Tables(*map(group.table, (induction.values, induction.low, induction.high)))
        strategies = induction.strategies(group)
        legal = self.engine.legal(self.engine.initial)
        best = self._best_cell(0)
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
        """For the states that the equilibrium may lead to, the nearest first."""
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


class SolvedPlay:
    """A `Search` that has nothing left to search."""

    def __init__(self, engine: Engine, game: SolvedGame) -> None:
        """`engine` is that of the whole game, which may start before the solved part."""
        self.engine = engine
        self._game = game
        self._state = 0
        self._facts = game.engine.initial

    def advance(self, joint_moves: Sequence[Sequence[str]], state: Facts) -> None:
        for moves in joint_moves:
            self._state = self._game.after(self._state, self._facts, moves)
            self._facts = self.engine.advance(self._facts, moves)

    def run(
        self,
        iterations: float = math.inf,
        limit: Limit = UNLIMITED,
        on_progress: Callable[[int], None] = lambda done: None,
    ) -> int:
        return 0

    def best_move(self, role: int, rng: random.Random) -> MoveStatistics | None:
        return self._game.best_move(self._state, self._facts, role, rng)
