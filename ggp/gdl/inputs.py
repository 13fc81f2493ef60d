"""Which arguments of a relation its callers have to bind, and so in which orders a body can be evaluated."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from ggp.gdl.dependencies import Dependencies
from ggp.gdl.rules import Literal, Relation, Rule, by_relation, variables_in
from ggp.gdl.terms import args_of, variables

Inputs: TypeAlias = Mapping[Relation, frozenset[int]]
"""For each relation that has any, the positions of the arguments that its callers must bind."""

_GIVEN = " given "


def required_inputs(rules: list[Rule]) -> Inputs:
    """For each relation, the arguments that a caller must give."""
    inputs: dict[Relation, frozenset[int]] = {}
    if not any(map(unbound_in, rules)):
        return inputs
    definitions = by_relation(rule for rule in rules if not rule.is_fact)
    for component in Dependencies(rules).components:
        growing = True
        while growing:
            growing = False
            for rule in (rule for relation in component for rule in definitions.get(relation, ())):
                known = inputs.get(rule.relation, frozenset())
                more = _head_inputs(rule, inputs) - known
                if more:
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
    bound = set(given)
    waiting = list(body)
    while ready := [literal for literal in waiting if needs(literal, inputs) <= bound]:
        waiting = [literal for literal in waiting if not needs(literal, inputs) <= bound]
        bound |= variables_in(ready)
    return bound


def unbound_in(rule: Rule) -> frozenset[str]:
    """The variables that no positive literal has."""
    return (rule.head_variables | variables_in(rule.body)) - variables_in(x for x in rule.body if x.binds)


def name_with_inputs(relation: Relation, given: Iterable[int]) -> str:
    """The name for a copy of a relation whose inputs are to be among these arguments."""
    return relation[0] + _GIVEN + " ".join(map(str, given))


def _head_inputs(rule: Rule, inputs: Inputs) -> frozenset[int]:
    """The arguments that a rule needs from its caller.

    A variable that stands in several arguments needs only one of them. That is the first, unless the relation is a copy
    whose name asks for others.
    """
    args = args_of(rule.head)
    preferred = rule.relation[0].partition(_GIVEN)[2].split()
    places = sorted(range(len(args)), key=lambda place: str(place) not in preferred)
    produced = frozenset().union(*(literal.variables - needs(literal, inputs) for literal in rule.body))
    chosen = set[int]()
    given = set[str]()
    # First come the variables that no literal produces, and then those that no order of the body can reach.
    for is_second_pass in (False, True):
        for place in places:
            known = bound_by(rule.body, given, inputs) if is_second_pass else produced | given
            if not variables(args[place]) <= known:
                chosen.add(place)
                given |= variables(args[place])
    return frozenset(chosen)
