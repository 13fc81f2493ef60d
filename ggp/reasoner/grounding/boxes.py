"""Static conditions that are made of tests on single variables, such as "these pieces are all tall, or all round".

Each way to meet such a condition is a *box*: a set of values for each variable, which combine freely.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from ggp.gdl.rules import DISTINCT, Literal, Relation, Rule, by_relation, variables_in
from ggp.gdl.terms import Expr, args_of, is_variable, name_of, substitute

Box: TypeAlias = tuple[frozenset[Expr] | None, ...]
"""The values that each of some variables may have. None is any."""

_MOST_BOXES = 200
_MOST_TESTS_OF_A_BOX = 500
_DEEPEST_CALL = 20


class Unsuitable(Exception):
    """A condition ties its variables together in some other way, or is too large."""


class BoxFinder:
    """Finds the boxes of a rulesheet's static conditions."""

    def __init__(self, rules: list[Rule]) -> None:
        self._definitions = by_relation(rules)
        self._facts = {rule.head for rule in rules if rule.is_fact}
        self._derived = {rule.relation for rule in rules if not rule.is_fact}
        self._column = functools.cache(self._read_column)

    def boxes(self, condition: Literal, names: list[str]) -> list[Box]:
        """The boxes of a condition, over the variables with these names. It may raise `Unsuitable`."""
        ways = self._unfolded(condition)
        possible = (tests for tests in ways if all(x.variables or self._holds(x, {}) for x in tests))
        return list(dict.fromkeys(tuple(self._values(name, tests) for name in names) for tests in possible))

    def _unfolded(self, literal: Literal, depth: int = 0) -> list[list[Literal]]:
        """A literal as a disjunction of conjunctions of tests, each of which looks up at most one variable."""
        if len(literal.variables) <= 1 and literal.relation not in self._derived:
            return [[literal]]
        if not literal.binds or depth > _DEEPEST_CALL:
            raise Unsuitable
        bodies = (body for rule in self._definitions.get(literal.relation, ()) for body in self._bodies(literal, rule))
        ways = (way for body in bodies for way in itertools.product(*(self._unfolded(x, depth + 1) for x in body)))
        unfolded = [list(itertools.chain(*way)) for way in itertools.islice(ways, _MOST_BOXES + 1)]
        if not 0 < len(unfolded) <= _MOST_BOXES or max(map(len, unfolded)) > _MOST_TESTS_OF_A_BOX:
            raise Unsuitable
        return unfolded

    def _bodies(self, call: Literal, rule: Rule) -> Iterator[list[Literal]]:
        """A rule's body in the terms of a call, once for each choice of values for the rule's own variables."""
        args = args_of(rule.head)
        if not all(map(is_variable, args)) or len(set(args)) < len(args):
            raise Unsuitable
        own = sorted(variables_in(rule.body) - rule.head_variables)
        for chosen in itertools.product(*(self._listed(name, list(rule.body)) for name in own)):
            values = dict(zip([*map(name_of, args), *own], [*call.args, *chosen], strict=True))
            yield [replace(literal, atom=substitute(literal.atom, values)) for literal in rule.body]

    def _values(self, name: str, tests: list[Literal]) -> frozenset[Expr] | None:
        own = [test for test in tests if name in test.variables]
        if not own:
            return None
        return frozenset(value for value in self._listed(name, own) if all(self._holds(x, {name: value}) for x in own))

    def _listed(self, name: str, tests: list[Literal]) -> list[Expr]:
        """All the values that a variable can have, and perhaps more, from the first table of facts that binds it."""
        for test in tests:
            if test.binds and name in test.args and test.relation not in self._derived:
                return self._column(test.relation, test.args.index(name))
        raise Unsuitable

    def _read_column(self, table: Relation, place: int) -> list[Expr]:
        return list(dict.fromkeys(args_of(fact.head)[place] for fact in self._definitions.get(table, ())))

    def _holds(self, test: Literal, values: dict[str, Expr]) -> bool:
        atom = substitute(test.atom, values)
        if test.relation == DISTINCT:
            return (len(set(args_of(atom))) == 2) == test.positive
        return (atom in self._facts) == test.positive
