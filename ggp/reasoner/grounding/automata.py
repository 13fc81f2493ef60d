"""Static conditions on many variables at once, such as "these nine digits all differ", as automata.

Such a condition has too many instances to list. An automaton reads the variables one by one, and needs only a table
of steps for each. Those are joined by its states, so the rule can then be split.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.rules import DISTINCT, Helpers, Literal, Rule, by_relation, variables_in
from ggp.gdl.terms import Expr, args_of, compound, is_variable, name_of, substitute

Box: TypeAlias = tuple[frozenset[Expr] | None, ...]
"""One way to meet a condition: the values that each of the remaining variables may have. None is any."""
AutomatonState: TypeAlias = tuple[frozenset[Box], ...]
"""For each condition, the ways that are left."""

_WIDE = 7
_MOST_BOXES = 200
_MOST_STATES = 2000


class _Unsuitable(Exception):
    """The condition ties variables together in some other way, or its automaton would be too large."""


def with_automata(rules: list[Rule]) -> list[Rule]:
    """The rules, with steps in place of the wide static conditions that are made of tests on single variables."""
    if not any(len(literal.variables) >= _WIDE for rule in rules for literal in rule.body):
        return rules
    maker = _AutomatonMaker(rules)
    return [maker.rewrite(rule) for rule in rules] + maker.steps


class _AutomatonMaker:
    def __init__(self, rules: list[Rule]) -> None:
        self.steps: list[Rule] = []
        self._definitions = by_relation(rules)
        self._dependencies = Dependencies(rules)
        self._names = Helpers("step")

    def rewrite(self, rule: Rule) -> Rule:
        static = [x for x in rule.body if self._dependencies.level(x.relation) == Level.STATIC]
        wide = [literal for literal in static if len(literal.variables) >= _WIDE]
        if not wide or len(static) == len(rule.body):
            return rule
        names = sorted(variables_in(wide))
        try:
            tables = list(_tables_of_steps(tuple(self._boxes(literal, names) for literal in wide), len(names)))
        except _Unsuitable:
            return rule
        body = [literal for literal in rule.body if literal not in wide]
        for place, (name, table) in enumerate(zip(names, tables, strict=True)):
            step = self._names.new_atom((f"? state {place}", name, f"? state {place + 1}"))
            self.steps += [Rule(compound(name_of(step), *row)) for row in table]
            body.append(Literal(step, position=rule.position))
        return replace(rule, body=tuple(body))

    def _boxes(self, literal: Literal, names: list[str]) -> frozenset[Box]:
        possible = (tests for tests in self._unfolded(literal) if all(x.variables or self._holds(x, {}) for x in tests))
        return frozenset(tuple(self._values(name, tests) for name in names) for tests in possible)

    def _unfolded(self, literal: Literal) -> list[list[Literal]]:
        """A literal as a disjunction of conjunctions of tests, each of which looks up at most one variable."""
        rules = self._definitions.get(literal.relation, [])
        if len(literal.variables) <= 1 and all(rule.is_fact for rule in rules):
            return [[literal]]
        if not literal.binds or self._dependencies.is_recursive(literal.relation):
            raise _Unsuitable
        ways = (way for rule in rules for way in itertools.product(*map(self._unfolded, _body_for(literal, rule))))
        unfolded = [list(itertools.chain(*way)) for way in itertools.islice(ways, _MOST_BOXES + 1)]
        if len(unfolded) > _MOST_BOXES:
            raise _Unsuitable
        return unfolded

    def _values(self, name: str, tests: list[Literal]) -> frozenset[Expr] | None:
        own = [test for test in tests if name in test.variables]
        if not own:
            return None
        source = next((test for test in own if test.binds and name in test.args), None)
        if not source:
            raise _Unsuitable
        listed = (args_of(fact.head)[source.args.index(name)] for fact in self._definitions.get(source.relation, ()))
        return frozenset(value for value in listed if all(self._holds(test, {name: value}) for test in own))

    def _holds(self, test: Literal, values: dict[str, Expr]) -> bool:
        atom = substitute(test.atom, values)
        if test.relation == DISTINCT:
            return (len(set(args_of(atom))) == 2) == test.positive
        return any(fact.head == atom for fact in self._definitions.get(test.relation, ())) == test.positive


def _body_for(call: Literal, rule: Rule) -> list[Literal]:
    args = args_of(rule.head)
    if not all(map(is_variable, args)) or len(set(args)) < len(args) or not variables_in(rule.body) <= set(args):
        raise _Unsuitable
    values = dict(zip(map(name_of, args), call.args, strict=True))
    return [replace(literal, atom=substitute(literal.atom, values)) for literal in rule.body]


def _tables_of_steps(start: AutomatonState, variables: int) -> Iterator[list[tuple[str, Expr, str]]]:
    """For each variable, the automaton's transitions: a state, a value, and the state that follows."""
    states = {start: "0"}
    for _ in range(variables):
        following: dict[AutomatonState, str] = {}
        table = []
        for state, name in states.items():
            for value in _next_values(state):
                after = tuple(_after(boxes, value) for boxes in state)
                if all(after):
                    table.append((name, value, following.setdefault(after, str(len(following)))))
        yield table
        states = following
        if len(states) > _MOST_STATES:
            raise _Unsuitable


def _next_values(state: AutomatonState) -> list[Expr]:
    """All that may come next, by the first condition that limits them in each of its ways."""
    for boxes in state:
        if all(box[0] is not None for box in boxes):
            return sorted({value for box in boxes for value in box[0] or ()}, key=str)
    raise _Unsuitable


def _after(boxes: frozenset[Box], value: Expr) -> frozenset[Box]:
    return frozenset(box[1:] for box in boxes if box[0] is None or value in box[0])
