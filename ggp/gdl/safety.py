"""Variables that no positive literal binds: what they are taken to mean, and when they mean nothing.

- In the role position of `legal`, `goal`, `sees` or `input`, such a variable ranges over the roles.
- Under `not` and nowhere in the head, it means "for no value".
- In the head of any other relation, it is an *input*: every rule that uses the relation must supply it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

from ggp.gdl.dependencies import Dependencies
from ggp.gdl.rules import (
    DISTINCT,
    GOAL,
    INPUT,
    LEGAL,
    OUTPUTS,
    SEES,
    Helpers,
    Literal,
    Relation,
    Rule,
    by_relation,
    is_helper,
    variables_in,
)
from ggp.gdl.source import Position, Problem, error, warning
from ggp.gdl.terms import args_of, variables

Inputs: TypeAlias = Mapping[Relation, frozenset[int]]
"""For each relation that has any, the positions of the arguments that its callers must bind."""

Locator: TypeAlias = Callable[[Rule, str], Position]


def make_safe(rules: list[Rule], locate: Locator) -> tuple[list[Rule], list[Problem]]:
    """The rules with their unbound variables given a meaning, and the problems found."""
    problems: list[Problem] = []
    helpers = Helpers("some")
    repaired = [_repair(rule, helpers, locate, problems) for rule in rules] + helpers.rules
    errors = list(_unbindable(repaired, locate))
    hopeless = {problem.position for problem in errors}
    return repaired, [problem for problem in problems if problem.position not in hopeless] + errors


def required_inputs(rules: list[Rule]) -> Inputs:
    """For each relation, the arguments that a caller must give."""
    inputs: dict[Relation, frozenset[int]] = {}
    if not any(map(_unbound, rules)):
        return inputs
    definitions = by_relation(rules)
    for component in Dependencies(rules).components:
        growing = True
        while growing:
            growing = False
            for rule in (rule for relation in component for rule in definitions.get(relation, ())):
                known = inputs.get(rule.relation, frozenset())
                if more := _head_inputs(rule, inputs) - known:
                    inputs[rule.relation] = known | more
                    growing = True
    return inputs


def needs(literal: Literal, inputs: Inputs) -> frozenset[str]:
    """The variables that must have values before the literal can be evaluated."""
    if not literal.binds:
        return literal.variables
    return frozenset().union(*(variables(literal.args[i]) for i in inputs.get(literal.relation, ())))


def bound_by(body: Iterable[Literal], given: Iterable[str], inputs: Inputs) -> set[str]:
    """The variables that have values once a body has been evaluated as far as it can be."""
    bound, waiting = set(given), list(body)
    while ready := [literal for literal in waiting if needs(literal, inputs) <= bound]:
        waiting = [literal for literal in waiting if not needs(literal, inputs) <= bound]
        bound |= variables_in(ready)
    return bound


def _unbound(rule: Rule) -> frozenset[str]:
    return (rule.head_variables | variables_in(rule.body)) - variables_in(x for x in rule.body if x.binds)


def _head_inputs(rule: Rule, inputs: Inputs) -> frozenset[int]:
    produced = frozenset().union(*(literal.variables - needs(literal, inputs) for literal in rule.body))
    given = rule.head_variables - produced
    given |= rule.head_variables - bound_by(rule.body, given, inputs)
    return frozenset(i for i, arg in enumerate(args_of(rule.head)) if variables(arg) & given)


def _repair(rule: Rule, helpers: Helpers, locate: Locator, problems: list[Problem]) -> Rule:
    if not (unbound := _unbound(rule)):
        return rule

    def warn(variable: str, reading: str) -> None:
        message = f"unsafe variable {variable}: no positive literal binds it, so {reading}"
        problems.append(warning(locate(rule, variable), message))

    body = []
    for literal in rule.body:
        local = (literal.variables & unbound) - rule.head_variables
        if local and literal.relation != DISTINCT:
            for variable in sorted(local):
                warn(variable, "the negation is read as 'for no value of it'")
            some = helpers.define(sorted(literal.variables - local), [[replace(literal, positive=True)]], rule.position)
            literal = replace(some, positive=False, position=literal.position)
        body.append(literal)
    for variable in sorted(unbound & rule.head_variables):
        if rule.relation in (LEGAL, GOAL, SEES, INPUT) and variable == args_of(rule.head)[0]:
            warn(variable, "it ranges over the roles")
            body.append(Literal(("role", variable), position=rule.position))
        elif not is_helper(rule.relation):
            warn(variable, "every rule that uses this one has to supply its value")
    return replace(rule, body=tuple(body))


def _unbindable(rules: list[Rule], locate: Locator) -> Iterator[Problem]:
    inputs = required_inputs(rules)
    for rule in rules:
        given = () if rule.relation in OUTPUTS else rule.head_variables
        for variable in sorted((rule.head_variables | variables_in(rule.body)) - bound_by(rule.body, given, inputs)):
            callers = [x for x in rule.body if x.binds and variable in x.variables and not is_helper(x.relation)]
            cause = f"{callers[0]} needs its value, and " if callers else ""
            yield error(locate(rule, variable), f"unsafe variable {variable}: {cause}no positive literal binds it")
