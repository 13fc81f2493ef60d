"""The data flow of a sheet: which rules read and give the values of each relation."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping

from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.inputs import needs, required_inputs
from ggp.gdl.numbers.built_ins import BuiltIn, Calculation, Count, Unsupported
from ggp.gdl.numbers.values import Values, values_among
from ggp.gdl.rules import (
    DOES,
    LEGAL,
    NEXT,
    TERMINAL,
    TRUE,
    Literal,
    Relation,
    Rule,
    by_relation,
    relation_of,
)
from ggp.gdl.terms import Expr, args_of, match, substitute, variables

Reading = tuple[Relation, Relation | None]
"""A relation, and for `true` or `does` perhaps the one function whose terms are read."""


class Flow:
    """Safe rules in the order in which to run them. A built-in is a relation whose callers give its variables."""

    def __init__(self, rules: list[Rule], built_ins: Iterable[BuiltIn]) -> None:
        self.built_ins = {built_in.name: built_in for built_in in built_ins}
        self.inputs = required_inputs(rules)
        self.dependencies = Dependencies(rules)
        definitions = by_relation(rule for rule in rules if rule.relation[0] not in self.built_ins)
        self._definitions = definitions
        ordered = [x for group in self.dependencies.components for name in group for x in definitions.get(name, ())]
        self.facts = {
            relation: values_among(rule.head for rule in own if rule.is_fact) for relation, own in definitions.items()
        }
        self.rules: list[Rule] = []
        self.helpers: dict[Relation, list[Rule]] = {x: [] for x in self.inputs if not self.dependencies.is_recursive(x)}
        """Relations that need inputs. They run apart for each caller, so that no caller gets another's numbers."""
        for rule in (Rule(x.head, self._in_order(x), x.position) for x in ordered if not x.is_fact):
            self.helpers.get(rule.relation, self.rules).append(rule)
        self.readers: dict[Reading, set[int]] = defaultdict(set)
        self.givers: dict[Relation, set[int]] = defaultdict(set)
        for number, rule in enumerate(self.rules):
            self.givers[rule.relation].add(number)
            for source in self._sources_of(rule):
                self.readers[source].add(number)
        self._tried: dict[Expr, set[str]] = defaultdict(set)
        self._last: dict[Expr, set[str]] = defaultdict(set)
        self.can_be_watched = functools.cache(self._can_be_watched)

    def is_part_of_a_step(self, rule: Rule) -> bool:
        """Whether a rule is part of making a move, and so counts only in states that are not terminal."""
        level = self.dependencies.level
        return rule.relation == NEXT or any(x.binds and level(x.relation) == Level.MOVES for x in rule.body)

    def last_among(self, values: Values, fact: Expr) -> set[str]:
        """The symbols that end the game if they stand for a fact's one variable. Only those given so far are tried."""
        new = values.symbols - self._tried[fact]
        (variable,) = variables(fact)
        self._tried[fact] |= new
        self._last[fact].update(x for x in new if self._ends_the_game(substitute(fact, {variable: x})))
        return self._last[fact]

    def _in_order(self, rule: Rule) -> tuple[Literal, ...]:
        """A body in the order in which to run it. A calculation comes late, when its variables are narrowest."""
        given = [args_of(rule.head)[place] for place in self.inputs.get(rule.relation, ())]
        bound = set[str]().union(*map(variables, given))
        waiting = list(rule.body)
        ordered = []
        while waiting:
            ready = [literal for literal in waiting if needs(literal, self.inputs) <= bound] or waiting
            first = min(ready, key=lambda x: (x.relation in self.inputs, not x.variables <= bound, len(x.variables)))
            waiting.remove(first)
            ordered.append(first)
            bound |= first.variables
        return tuple(ordered)

    def _sources_of(self, rule: Rule) -> set[Reading]:
        """What a rule reads, itself or through helpers."""
        sources = set[Reading]()
        pending = [rule]
        while pending:
            for source in set(map(self._read_by, pending.pop().body)) - sources:
                sources.add(source)
                pending += self.helpers.get(source[0], ())
        return sources

    def _read_by(self, literal: Literal) -> Reading:
        count = self.built_ins.get(literal.relation[0])
        if isinstance(count, Count):
            return (count.members, len(count.variables) + len(count.counted)), None
        has_a_function = literal.relation in (TRUE, DOES) and not isinstance(literal.args[-1], str)
        return literal.relation, relation_of(literal.args[-1]) if has_a_function else None

    def _ends_the_game(self, fact: Expr) -> bool:
        """Whether a `terminal` rule holds by this fact alone, with tests of what is in it."""
        for first, *tests in (rule.body for rule in self._definitions.get(TERMINAL, ()) if rule.body):
            values: dict[str, Expr] = {}
            applies = first.positive and match(first.atom, ("true", fact), values)
            if applies and all(test.variables <= values.keys() and self._passes(test, values) for test in tests):
                return True
        return False

    def _passes(self, test: Literal, values: Mapping[str, Expr]) -> bool:
        calculation = self.built_ins.get(test.relation[0])
        if not isinstance(calculation, Calculation):
            return False
        *row, result = args_of(substitute(test.atom, values))
        try:
            return (result in calculation.results(dict(zip(calculation.variables, row, strict=True)))) == test.positive
        except Unsupported:
            return False

    def _can_be_watched(self, relation: Relation) -> bool:
        """Whether a bound can be put on a relation: numbers may grow through it, and a rule can ask for all of it."""
        graph = self.dependencies
        if relation == TRUE or not graph.is_recursive(relation):
            return relation == TRUE
        needed = graph.needed_for([relation])
        cycle = [other for other in needed if graph.in_cycle(relation, other)]
        computes = any(used in self.inputs for other in cycle for used in graph.uses[other])
        is_plain = relation not in self.inputs and " " not in relation[0]
        return computes and is_plain and not needed & {DOES, LEGAL, TERMINAL}
