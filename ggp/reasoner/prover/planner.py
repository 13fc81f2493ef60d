"""Join order. The order in which an author wrote the literals is only a tie-break."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ggp.core.terms import parts_of
from ggp.gdl.dependencies import Level
from ggp.gdl.inputs import needs
from ggp.gdl.rules import DISTINCT, DOES, TRUE, Literal, Relation, Rule, relation_of
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import Expr, args_of, is_variable, variables

_HUGE = 1e15
_SUSPICIOUS = 1e4  # A recursive call that looks dearer than this gets a closer look.
_RECURSION_DEPTH = 8  # How deep a recursion is taken to go.
_MAX_LOOK_AHEAD = 12  # How many calls deep the planner follows given arguments.


class Estimate(NamedTuple):
    """A guess at a relation: its rows, the different values in each column, and the steps to derive it all."""

    rows: float
    columns: tuple[float, ...]
    work: float = 0


def _measure(rows: Sequence[Sequence[Expr]]) -> Estimate:
    return Estimate(len(rows), tuple(len(set(column)) for column in zip(*rows, strict=True)))


def _product(factors: Iterable[float]) -> float:
    return min(math.prod(map(float, factors)), _HUGE)


def _guess(arity: int) -> Estimate:
    """An estimate for facts that the initial state lacks, such as the stones on a board that starts empty."""
    return Estimate(min(3**arity, 48), (3,) * arity)


class JoinPlanner:
    """Joins the smallest literal first.

    Sizes are estimated as a database does, as if columns were independent. That says little about a recursive
    relation, which may be tiny with one argument given and endless with another; there the rules are followed.
    """

    def __init__(self, sheet: Rulesheet) -> None:
        self._sheet = sheet
        self._relations: dict[Relation, Estimate] = {}
        self._fact_families: dict[Relation, list[list[str]]] = defaultdict(list)
        self._fact_patterns: dict[Expr, Estimate] = {}
        self._state_size = 0
        self._calls: dict[tuple[Relation, tuple[bool, ...]], tuple[float, float]] = {}
        self._estimate_relations(static=True)

    def learn_state(self, facts: Iterable[str]) -> None:
        """Take a state as typical of the game."""
        for name, *args in map(parts_of, facts):
            self._fact_families[name, len(args)].append(args)
            self._state_size += 1
        self._fact_patterns.clear()
        self._estimate_relations(static=False)

    def order(self, rule: Rule, given: Iterable[str], look_ahead: int = _MAX_LOOK_AHEAD) -> list[Literal]:
        """The body of a rule in the order in which to join it, when the caller gives these variables."""
        bound = set(given)
        waiting = list(rule.body)
        ordered = []
        while waiting:
            ready = [literal for literal in waiting if needs(literal, self._sheet.inputs) <= bound]
            tests = [literal for literal in ready if literal.variables <= bound]
            if tests:
                chosen = sorted(tests, key=lambda literal: self._test_rank(rule, literal, bound))
            else:
                chosen = [min(ready, key=lambda literal: self._join_rank(literal, bound, look_ahead))]
            waiting = [literal for literal in waiting if literal not in chosen]
            ordered += chosen
            bound |= chosen[0].variables
        return ordered

    def _test_rank(self, rule: Rule, literal: Literal, bound: set[str]) -> tuple[bool, float]:
        recursive = self._sheet.dependencies.in_cycle(rule.relation, literal.relation)
        return recursive, self._rows_and_work(literal, bound)[1]

    def _join_rank(self, literal: Literal, bound: set[str], look_ahead: int) -> float:
        rows, work = self._call_cost(literal, bound, look_ahead)
        if not work:
            return rows
        # A derived relation is a guess where a stored one was counted, and worse with nothing to narrow it.
        return (max(rows, 2) + math.sqrt(work) / 2) * (1 if literal.variables & bound else 4)

    def _call_cost(self, literal: Literal, bound: set[str], look_ahead: int) -> tuple[float, float]:
        rows, work = self._rows_and_work(literal, bound)
        if not look_ahead or work < _SUSPICIOUS or not self._sheet.dependencies.is_recursive(literal.relation):
            return rows, work
        mode = tuple(variables(arg) <= bound for arg in literal.args)
        call = (literal.relation, mode)
        if call not in self._calls:
            self._calls[call] = (1, 1)  # What the call costs to itself: its answers are shared.
            costs = [self._rule_cost(rule, mode, look_ahead - 1) for rule in self._sheet.definitions[literal.relation]]
            followed_rows, followed_work = (_RECURSION_DEPTH * sum(column) for column in zip(*costs, strict=True))
            self._calls[call] = (min(rows, followed_rows), min(work, followed_work))
        return self._calls[call]

    def _rule_cost(self, rule: Rule, mode: tuple[bool, ...], look_ahead: int) -> tuple[float, float]:
        bound = set[str]().union(*map(variables, itertools.compress(args_of(rule.head), mode)))
        rows = 0.5
        work = 1.0
        for literal in self.order(rule, bound, look_ahead):
            if not literal.variables <= bound:
                fan_out, steps = self._call_cost(literal, bound, look_ahead)
                work += rows * (steps + fan_out)
                rows = min(rows * fan_out, _HUGE)
                bound |= literal.variables
        return rows, work

    def _rows_and_work(self, literal: Literal, bound: set[str]) -> tuple[float, float]:
        if literal.relation == DISTINCT:
            return 1, -1
        estimate, args = self._columns_of(literal)
        share = 1.0
        computed_share = 1.0
        for arg, values in zip(args, estimate.columns, strict=True):
            inside = variables(arg)
            if not inside - bound:
                share /= values
                computed_share /= values
            elif not is_variable(arg):
                share /= values ** (len(inside & bound) / len(inside))
        return estimate.rows * share, estimate.work * computed_share

    def _columns_of(self, literal: Literal) -> tuple[Estimate, tuple[Expr, ...]]:
        if literal.relation == DOES:
            args = (literal.args[0], *sorted(variables(literal.args[1])))
            return Estimate(1, (1,) * len(args)), args
        if literal.relation != TRUE:
            return self._relations.get(literal.relation) or _guess(len(literal.args)), literal.args
        fact = literal.args[0]
        if is_variable(fact):
            return Estimate(self._state_size + 1, (self._state_size + 1,)), (fact,)
        if fact not in self._fact_patterns:
            family = self._fact_families.get(relation_of(fact), [])
            constants = [(i, arg) for i, arg in enumerate(args_of(fact)) if not variables(arg)]
            rows = [row for row in family if all(row[i] == arg for i, arg in constants)] or family
            self._fact_patterns[fact] = _measure(rows) if rows else _guess(len(args_of(fact)))
        return self._fact_patterns[fact], args_of(fact)

    def _estimate_relations(self, static: bool) -> None:
        dependencies = self._sheet.dependencies
        for component in dependencies.components:
            if (dependencies.level(component[0]) == Level.STATIC) == static:
                rounds = 2 if dependencies.is_recursive(component[0]) else 1
                for relation in component * rounds:
                    rules = self._sheet.definitions.get(relation)
                    if rules:
                        self._relations[relation] = self._estimate(relation, rules)

    def _estimate(self, relation: Relation, rules: list[Rule]) -> Estimate:
        parts = [self._estimate_rule(rule) for rule in rules if not rule.is_fact]
        facts = [args_of(rule.head) for rule in rules if rule.is_fact]
        if facts:
            parts.append(_measure(facts))
        rows = sum(part.rows for part in parts)
        columns = []
        for i in range(relation[1]):
            constants = {arg for rule in rules if not variables(arg := args_of(rule.head)[i])}
            columns.append(max(len(constants), *(part.columns[i] for part in parts)))
        work = sum(part.work for part in parts)
        if relation in self._relations:  # The second look at a recursive relation.
            rows *= _RECURSION_DEPTH
            work *= _RECURSION_DEPTH
        if self._sheet.dependencies.level(relation) == Level.STATIC:
            work = min(work, rows)  # Its answers are kept for the whole game.
        return Estimate(min(rows, _product(columns)), tuple(columns), min(work, _HUGE))

    def _estimate_rule(self, rule: Rule) -> Estimate:
        supplied = [variables(args_of(rule.head)[i]) for i in self._sheet.inputs.get(rule.relation, ())]
        values = dict.fromkeys(frozenset[str]().union(*supplied), 4.0)
        rows = _product(values.values())
        work = rows
        for literal in self.order(rule, values, look_ahead=0):
            if literal.binds:
                fan_out, steps = self._rows_and_work(literal, set(values))
                estimate, args = self._columns_of(literal)
                work += min(rows * steps, estimate.work)
                rows = min(rows * max(fan_out, 0.5), _HUGE)
                for arg, count in zip(args, estimate.columns, strict=True):
                    inside = variables(arg)
                    for variable in inside:
                        values[variable] = min(values.get(variable, _HUGE), count ** (1 / len(inside)))
            work += rows
        columns = tuple(_product(values[v] for v in variables(arg)) for arg in args_of(rule.head))
        return Estimate(max(1, min(rows, _product(columns))), columns, work)
