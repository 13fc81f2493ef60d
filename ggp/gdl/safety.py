"""Variables that no positive literal binds: what they are taken to mean, and when they mean nothing.

- In an equation, such a variable is the other side.
- In the role position of `legal`, `goal`, `sees` or `input`, it ranges over the roles.
- Under `not` and nowhere in the head, it means "for no value".
- In the head of any other relation, it is an *input*: every rule that uses the relation must supply it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from ggp.core.source import Position, Problem, error, warning
from ggp.gdl.inputs import Inputs, bound_by, required_inputs, unbound_in
from ggp.gdl.modes import with_modes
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
    relation_of,
    variables_in,
)
from ggp.gdl.terms import args_of, is_variable, name_of, substitute, variables

Locator: TypeAlias = Callable[[Rule, str], Position]


class _Stuck(NamedTuple):
    """A variable that gets no value in any order of its rule's body."""

    rule: Rule
    variable: str


def make_safe(rules: list[Rule], locate: Locator, show: Callable[[str], str]) -> tuple[list[Rule], list[Problem]]:
    """The rules with their unbound variables given a meaning, and the problems found. `show` spells a variable."""
    problems: list[Problem] = []
    helpers = Helpers("some")
    repaired = [_repair(rule, helpers, locate, show, problems) for rule in rules] + helpers.rules
    safe = _made_callable(repaired)
    if safe is not None:
        return safe, problems
    # An equation may also be what gives a value to the input of another relation.
    solved = [_with_equations_solved(rule, lambda own: variables_in(own.body)) for rule in repaired]
    safe = _made_callable(solved) if solved != repaired else None
    if safe is not None:
        return safe, problems
    inputs = required_inputs(repaired)
    errors = {problem.position: problem for problem in reversed(list(_causes(repaired, inputs, locate, show)))}
    return repaired, [*(problem for problem in problems if problem.position not in errors), *errors.values()]


def _made_callable(rules: list[Rule]) -> list[Rule] | None:
    """The rules, with copies for other modes if they need any. None if some variable still gets no value."""
    inputs = required_inputs(rules)
    if not any(_stuck(rules, inputs)):
        return rules
    copied = with_modes(rules, inputs)
    return None if any(_stuck(copied, required_inputs(copied))) else copied


def _repair(rule: Rule, helpers: Helpers, locate: Locator, show: Callable[[str], str], problems: list[Problem]) -> Rule:
    """A rule with its unbound variables read as the top of this module says. Warnings are added to `problems`."""
    if not unbound_in(rule):
        return rule
    rule = _with_equations_solved(rule, unbound_in)
    unbound = unbound_in(rule)

    def warn(variable: str, reading: str) -> None:
        message = f"unsafe variable {show(variable)}: no positive literal binds it, so {reading}"
        if show(variable) != "_":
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


def _with_equations_solved(rule: Rule, unknowns: Callable[[Rule], frozenset[str]]) -> Rule:
    for equation in (x for x in rule.body if x.relation == DISTINCT and not x.positive):
        if not equation.variables & unknowns(rule):
            continue
        (left, right) = equation.args
        others = tuple(x for x in rule.body if x is not equation)
        if args_of(left) and relation_of(left) == relation_of(right):
            pairs = zip(args_of(left), args_of(right), strict=True)
            parts = tuple(replace(equation, atom=("distinct", *pair)) for pair in pairs)
            return _with_equations_solved(replace(rule, body=others + parts), unknowns)
        for side, other in ((left, right), (right, left)):
            if is_variable(side) and side not in variables(other):
                values = {name_of(side): other}
                body = tuple(replace(x, atom=substitute(x.atom, values)) for x in others)
                return _with_equations_solved(Rule(substitute(rule.head, values), body, rule.position), unknowns)
    return rule


def _stuck(rules: list[Rule], inputs: Inputs) -> Iterator[_Stuck]:
    for rule in rules:
        given = () if rule.relation in OUTPUTS else rule.head_variables
        for variable in sorted((rule.head_variables | variables_in(rule.body)) - bound_by(rule.body, given, inputs)):
            yield _Stuck(rule, variable)


def _causes(rules: list[Rule], inputs: Inputs, locate: Locator, show: Callable[[str], str]) -> Iterator[Problem]:
    """The errors for unbound variables. A rule that needs an input is blamed, and not each caller that lacks it."""
    definitions = by_relation(rules)
    for rule, variable in _stuck(rules, inputs):
        callees = [x.relation for x in rule.body if x.binds and variable in x.variables and x.relation in inputs]
        roots = [root for root in _needy_rules(callees, definitions, inputs) if unbound_in(root) & root.head_variables]
        if not roots:
            yield error(locate(rule, variable), f"unsafe variable {show(variable)}: no positive literal binds it")
        for root in roots:
            name = min(unbound_in(root) & root.head_variables)
            cause = f"no positive literal binds it, and the rule on line {rule.position.line} cannot supply its value"
            yield error(locate(root, name), f"unsafe variable {show(name)}: {cause}")


def _needy_rules(relations: list[Relation], definitions: dict[Relation, list[Rule]], inputs: Inputs) -> Iterator[Rule]:
    """The rules of some relations that need inputs, and of all such relations that they use."""
    found = list(dict.fromkeys(relations))
    for relation in found:
        for rule in definitions[relation]:
            yield rule
            found += {x.relation for x in rule.body if x.binds and x.relation in inputs}.difference(found)
