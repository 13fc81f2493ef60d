"""Proving a limit on how many choices a match can have."""

import contextlib
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine
from ggp.core.graph import StateGraph, small_graph
from ggp.core.propnet import FALSE
from ggp.reasoner.proving.formula import Undecided
from ggp.reasoner.proving.reachable import Reachable
from ggp.reasoner.proving.supplies import Supply, fails_to_shrink, guess_supplies, guess_weighted_supply, random_steps
from ggp.runtime.limit import UNLIMITED

_MOST_GUESSES = 4
_REWEIGHINGS_TIMES_FACTS = 6000  # Each solves a program with a variable for each fact.
_LEAST_EFFORT = 8
_MOST_EFFORT = 50
_EFFORT_TIMES_GATES = 300_000  # A conflict costs more in a larger circuit.


def most_choices(engine: Engine, roles: Sequence[int]) -> int:
    """A limit to the steps of a match in which any of these roles has more than one move. It is the same on every run.

    It is exact for a small game that has one. Where no limit is proven, it is the step at which matches are cut off.
    """
    if not roles:
        return 0
    graph = small_graph(engine)
    if graph:
        return _most_in_the_graph(graph, roles)
    most = _most_in_the_trace(engine, roles)
    with contextlib.suppress(Undecided):
        most = _SupplyProver(engine, roles).improve(most)
    return most


class _SupplyProver:
    """The search for a supply that some roles' choices use up. It raises `Undecided` as `Reachable` does."""

    def __init__(self, engine: Engine, roles: Sequence[int]) -> None:
        gates = engine.propnet.gate_count if engine.propnet else 0
        effort = min(_MOST_EFFORT, _LEAST_EFFORT + _EFFORT_TIMES_GATES // (1 + gates))
        self._reachable = Reachable(engine, UNLIMITED, effort)
        self._formula = self._reachable.formula
        self._step = self._reachable.step
        self._facts = engine.stepper().facts
        self._steps = random_steps(engine, self._reachable.sample, roles)
        legal = self._step.by_role(self._step.legal)
        self._has_choice = self._formula.any_of([self._formula.at_least(2, legal[role]) for role in roles])

    def improve(self, known: int) -> int:
        """A lower limit than the known one if that can be proven, and otherwise the same."""
        for supply in guess_supplies(self._facts, self._steps)[:_MOST_GUESSES]:
            if self._steps.size_of(supply) <= known and self._prove(supply):
                return self._limit_by(supply)
        for _ in range(_REWEIGHINGS_TIMES_FACTS // (1 + len(self._facts)) if known == MAX_PLIES else 0):
            weighted = guess_weighted_supply(self._steps)
            if weighted is None:
                break
            if self._prove(weighted):
                return min(known, self._limit_by(weighted))
        return known

    def _prove(self, supply: Supply) -> bool:
        """Whether a supply is proven to shrink. If not, the step that refutes it joins those that guesses must fit."""
        step = self._step
        failure = fails_to_shrink(supply, step, self._has_choice)
        found = self._reachable.example([failure], [*step.facts, *step.next_facts, self._has_choice])
        if found is not None:
            before, after = ([fact in found for fact in facts] for facts in (step.facts, step.next_facts))
            self._steps = self._steps.with_one_more(before, after, self._has_choice in found)
        return found is None

    def _limit_by(self, supply: Supply) -> int:
        """The size of a supply, less one if a choice needs two items, as when the last empty cell leaves one move."""
        size = self._steps.size_of(supply)
        has_two = self._formula.at_least(2, [item.is_left(self._formula, self._step.facts) for item in supply])
        self._formula.effort = min(self._formula.effort, _LEAST_EFFORT)
        with contextlib.suppress(Undecided):
            if self._reachable.example([self._has_choice, -has_two]) is None:
                return max(0, size - 1)
        return size


def _most_in_the_graph(graph: StateGraph, roles: Sequence[int]) -> int:
    """The most choices on any path through a game's graph."""
    has_choice = graph.legal_counts[:, list(roles)].max(axis=1) > 1
    if not has_choice.any():
        return 0
    size = len(has_choice)
    parents = np.repeat(np.arange(size, dtype=np.int32), np.diff(graph.first))  # SciPy 1.11 takes no wider numbers.
    links = csr_array((np.ones(len(parents)), (parents, graph.edges)), shape=(size, size))
    _, components = connected_components(links, connection="strong")
    if has_choice[parents[components[parents] == components[graph.edges]]].any():
        return MAX_PLIES  # A choice lies on a cycle.
    live = np.flatnonzero(~graph.is_over)
    most = np.zeros(size, np.int64)  # From each state on, within as many steps as there have been rounds.
    for _ in range(MAX_PLIES):
        longer = has_choice[live] + np.maximum.reduceat(most[graph.edges], graph.first[live])
        if (longer == most[live]).all():
            break
        most[live] = longer
    return int(most[0])


def _most_in_the_trace(engine: Engine, roles: Sequence[int]) -> int:
    """The number of plies at which a choice is not ruled out, or `MAX_PLIES` if one of them may come again."""
    trace = engine.trace
    propnet = engine.propnet
    if not (trace and propnet):
        return MAX_PLIES
    possible = [(trace.legal[:, propnet.moves_of(role)] != FALSE).sum(axis=1) for role in roles]
    may_choose = np.max(possible, axis=0) > 1
    if trace.repeats_from == len(may_choose):
        return int(may_choose[:-1].sum())  # The game is over at the last ply.
    return MAX_PLIES if may_choose[trace.repeats_from :].any() else int(may_choose.sum())
