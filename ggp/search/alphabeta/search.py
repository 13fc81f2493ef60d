"""Minimax with alpha-beta pruning, a transposition table, move ordering and iterative deepening.

The search is *paranoid*: our role moves first, and all the others then answer as one, against it. For two roles that
take turns in a zero-sum game, that is plain minimax.
"""

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from ggp.gdl.terms import Term
from ggp.reasoner.engine import Engine, Facts, never
from ggp.reasoner.stepper import States
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.alphabeta.evaluation import Evaluation
from ggp.search.options import MAX_DEPTH, MinimaxOptions

WIN = 100
_MOST_SORTED_CHILDREN = 4096
_BYTES_PER_ENTRY = 380  # Besides its state.


class Finding(NamedTuple):
    """The result of one depth."""

    move: Term
    value: float
    depth: int
    is_exact: bool
    """No estimate went into the value, so a deeper search would give the same."""


class _Child(NamedTuple):
    """The state after a joint move, which is `siblings[place]`."""

    moves: list[int]
    key: Hashable
    is_over: bool
    value: float
    """The role's goal if the game is over, and otherwise an estimate."""
    siblings: States
    place: int


class _Entry(NamedTuple):
    """`low <= the state's value at this depth <= high`."""

    depth: int
    low: float
    high: float
    is_exact: bool
    best: list[int]


class _Stopped(Exception):
    pass


class MinimaxSearch:
    """The search for one role. It keeps its table from move to move."""

    def __init__(self, engine: Engine, role: int, options: MinimaxOptions, evaluation: Evaluation) -> None:
        self.engine = engine
        self.nodes = 0
        self._role = role
        self._options = options
        self._evaluate = evaluation.evaluate
        self._stepper = engine.stepper()
        self._table: dict[Hashable, _Entry] = {}
        self._most_entries = obtainable_bytes(options.memory) // (_BYTES_PER_ENTRY + engine.state_bytes)
        self._estimates = 0
        self._should_stop = never

    def deepen(self, state: Facts, should_stop: Callable[[], bool] = never) -> Iterator[Finding]:
        """Ever better answers. The first win found is the quickest, and of equal moves the earlier choice stays."""
        self.nodes, self._should_stop = 0, should_stop
        if len(self._table) > self._most_entries / 2:
            self._table.clear()
        root, best = self.engine.pack([state]), None
        for depth in range(1, (self._options.depth or MAX_DEPTH) + 1):
            estimates = self._estimates
            try:
                value, best = self._best_move(root, depth, -math.inf, math.inf, best)
            except _Stopped:
                return
            is_exact = self._estimates == estimates or value >= WIN
            yield Finding(self.engine.move_text(best[self._role]), value, depth, is_exact)
            if is_exact:
                return

    def _value(self, child: _Child, depth: int, alpha: float, beta: float) -> float:
        """The result r and the true value v have v <= r if r <= alpha, v >= r if r >= beta, and else v == r."""
        self.nodes += 1
        if child.is_over or depth == 0:
            self._estimates += not child.is_over
            return child.value
        entry = self._table.get(child.key)
        # A result from another depth would change the value, unless it rests on terminal states alone.
        is_usable = entry and (entry.depth == depth or (entry.is_exact and entry.depth < depth))
        if entry and is_usable and (entry.low == entry.high or entry.low >= beta or entry.high <= alpha):
            self._estimates += not entry.is_exact
            return entry.low if entry.low >= beta else entry.high
        estimates = self._estimates
        state, first = child.siblings[child.place : child.place + 1], entry.best if entry else None
        value, best = self._best_move(state, depth, alpha, beta, first if self._options.ordering else None)
        if self._options.table and (entry or len(self._table) < self._most_entries):
            low, high = value if value > alpha else -math.inf, value if value < beta else math.inf
            self._table[child.key] = _Entry(depth, low, high, self._estimates == estimates, best)
        return value

    def _best_move(
        self, state: States, depth: int, alpha: float, beta: float, first: list[int] | None
    ) -> tuple[float, list[int]]:
        """The highest, over our moves, of the lowest over the answers; and the joint move that gives it."""
        best_value, best = -math.inf, []
        for answers in self._grouped_children(state, first):
            worst_value, worst = math.inf, []
            for child in answers:
                window = (max(alpha, best_value), min(beta, worst_value)) if self._options.pruning else (alpha, beta)
                if (value := self._value(child, depth - 1, *window)) < worst_value:
                    worst_value, worst = value, child.moves
                if worst_value <= window[0]:
                    break
            if worst_value > best_value:
                best_value, best = worst_value, worst
            if best_value >= beta:
                break
        return best_value, best

    def _grouped_children(self, state: States, first: list[int] | None) -> Iterable[Iterable[_Child]]:
        """For each of our moves, the children that the answers lead to. Pruning gains most if the best come first."""
        role, children = self._role, self._children(state)
        head = list(itertools.islice(children, _MOST_SORTED_CHILDREN))
        by_move = itertools.groupby(itertools.chain(head, children), lambda child: child.moves[role])
        if len(head) == _MOST_SORTED_CHILDREN:
            return (answers for _, answers in by_move)
        groups = [list(answers) for _, answers in by_move]
        if self._options.ordering:
            for answers in (answers for answers in groups if len(answers) > 1):
                answers.sort(key=lambda child: (child.moves != first, child.value))
            groups.sort(key=lambda answers: -answers[0].value)
        if first:
            groups.sort(key=lambda answers: answers[0].moves[role] != first[role])
        return groups

    def _children(self, state: States) -> Iterator[_Child]:
        """They are made only as they are needed."""
        stepper = self._stepper
        for _, moves, states, info in stepper.expand(state, self._role):
            if self._should_stop():
                raise _Stopped
            are_over = [0 in counts for counts in info.legal_counts.tolist()]
            values = self._evaluate(info, stepper.probes)
            for place in itertools.compress(range(len(values)), are_over):
                values[place] = int(info.goals[place, self._role])
            columns = (
                moves.tolist(),
                stepper.keys(states),
                are_over,
                values,
                itertools.repeat(states),
                itertools.count(),
            )
            yield from map(_Child, *columns)
