"""Splitting long bodies, so that a variable is projected away before the rest of the rule is joined with it.

A rule has a ground copy for each combination of its variables' values. Two short rules have far fewer than one long.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.inputs import bound_by, required_inputs
from ggp.gdl.rules import DISTINCT, Helpers, Literal, Rule, any_distinct, variables_in
from ggp.gdl.terms import variables


class _Join(NamedTuple):
    """Literals that can be joined on their own, and the variables that the rest of the rule needs from them."""

    literals: list[Literal]
    shared: frozenset[str]


def split_rules(rules: list[Rule], *, on_demand: bool = False) -> list[Rule]:
    """The rules with their long bodies cut into helpers.

    For a program with demand, a helper may leave some of its arguments for its caller to bind.
    """
    splitter = _Splitter(rules, on_demand)
    return [splitter.split(piece) for rule in rules for piece in _separate_inequalities(rule)] + splitter.parts.rules


def _separate_inequalities(rule: Rule) -> Iterator[Rule]:
    """Make a rule each of "another x" and "another y" from "a piece that is not on (x, y)", which splits badly."""
    tests = [x for x in rule.body if x.relation == DISTINCT and x.positive and len(x.compared_pairs()) > 1]
    if len(tests) == 1 and all(
        (variables(a) <= rule.head_variables) != (variables(b) <= rule.head_variables) and variables(a) and variables(b)
        for a, b in tests[0].compared_pairs()
    ):
        for pair in tests[0].compared_pairs():
            test = any_distinct([pair], tests[0].position)
            yield replace(rule, body=tuple(test if literal is tests[0] else literal for literal in rule.body))
    else:
        yield rule


class _Splitter:
    def __init__(self, rules: list[Rule], on_demand: bool) -> None:
        dependencies = Dependencies(rules)
        self.parts = Helpers("part")
        self._on_demand = on_demand
        self._inputs = dict(required_inputs(rules))
        self._changing = {r for group in dependencies.components for r in group if dependencies.level(r) > Level.STATIC}

    def split(self, rule: Rule) -> Rule:
        while self._has_gates(rule) and (groups := list(self._groups(rule)) or list(self._open_groups(rule))):
            group = min(groups, key=lambda group: (len(variables_in(group.literals)), len(group.shared)))
            part = self.parts.define(sorted(group.shared), [group.literals], rule.position)
            given = group.shared - bound_by(group.literals, (), self._inputs)
            if given:
                self._inputs[part.relation] = frozenset(at for at, name in enumerate(part.args) if name in given)
            if any(literal.relation in self._changing for literal in group.literals):
                self._changing.add(part.relation)
            rule = replace(rule, body=(part, *(literal for literal in rule.body if literal not in group.literals)))
        return rule

    def _groups(self, rule: Rule) -> Iterator[_Join]:
        everything = variables_in(rule.body)
        for variable in sorted(everything - rule.head_variables):
            joined = variables_in(literal for literal in rule.body if variable in literal.variables)
            if joined == everything:
                continue
            # Static filters come along: they keep the part small, and may be all that binds a variable.
            inside = [x for x in rule.body if variable in x.variables or self._is_filter(x, joined)]
            outside = [x for x in rule.body if x not in inside]
            if joined <= bound_by(inside, (), self._inputs):
                yield _Join(inside, joined & (rule.head_variables | variables_in(outside)))

    def _open_groups(self, rule: Rule) -> Iterator[_Join]:
        """The groups that need values from the rest of the rule, as "some king that this move does not expose" does."""
        if not self._on_demand:
            return
        everything = variables_in(rule.body)
        for variable in sorted(everything - rule.head_variables):
            joined = variables_in(literal for literal in rule.body if variable in literal.variables)
            inside = [x for x in rule.body if x.variables <= joined and x.variables - rule.head_variables]
            outside = [x for x in rule.body if x not in inside]
            shared = joined & (rule.head_variables | variables_in(outside))
            given = shared & bound_by(outside, (), self._inputs)
            if joined < everything and joined <= bound_by(inside, given, self._inputs) and shared <= given:
                yield _Join(inside, shared)

    def _is_filter(self, literal: Literal, joined: frozenset[str]) -> bool:
        return bool(literal.variables) and literal.variables <= joined and literal.relation not in self._changing

    def _has_gates(self, rule: Rule) -> bool:
        """Whether a rule becomes gates. A static one becomes facts, however many copies it has."""
        return any(literal.relation in self._changing for literal in rule.body)
