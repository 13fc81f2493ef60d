"""Magic sets: ground a relation only for the arguments in *demand*.

A relation whose callers all know some of its arguments gets a *guard*: a relation that lists the values asked for,
and is a condition of each of its rules. Guards only steer the grounder. They become no gates: every guard that can
hold is taken to hold.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.inputs import needs, required_inputs
from ggp.gdl.rules import Helpers, Literal, Relation, Rule, by_relation, relation_of, variables_in
from ggp.gdl.terms import Expr, args_of, compound, variables
from ggp.reasoner.grounding.simplify import GROUND_OUTPUTS

_WIDE = 3


def add_demand(rules: list[Rule]) -> tuple[list[Rule], list[Rule]]:
    """The rules with guards for demand, and the rules of the guards."""
    demand = _Demand(rules)
    guarded = [replace(rule, body=(*demand.guard(rule.head), *rule.body)) for rule in rules]
    guards = [
        Rule(guard.atom, _connected(before, guard.variables))
        for rule in rules
        for call, before in demand.calls(rule)
        for guard in demand.guard(call.atom)
    ]
    projections = Helpers("projection")
    return guarded, [_projected(guard, projections) for guard in dict.fromkeys(guards)] + projections.rules


def _projected(guard: Rule, projections: Helpers) -> Rule:
    """A guard without the variables that only one literal has. Clingo would write it again for each of their values."""

    def project(literal: Literal) -> Literal:
        needed = guard.head_variables | variables_in(other for other in guard.body if other is not literal)
        if literal.variables <= needed or not literal.binds or len(guard.body) == 1:
            return literal
        return projections.define(sorted(literal.variables & needed), [[literal]], guard.position)

    return replace(guard, body=tuple(map(project, guard.body)))


class _Demand:
    def __init__(self, rules: list[Rule]) -> None:
        self._dependencies = Dependencies(rules)
        self._inputs = required_inputs(rules)
        definitions = by_relation(rules)
        # Static relations stay whole: behind a guard, clingo would no longer know them to be facts.
        self._known = {
            relation: [True] * relation[1]
            for relation in definitions
            if relation not in GROUND_OUTPUTS and (self._is_changing(relation) or relation in self._inputs)
        }
        callers_first = itertools.chain(*reversed(self._dependencies.components))
        ordered = [rule for relation in callers_first for rule in definitions.get(relation, ())]
        is_narrowing = True
        while is_narrowing:
            narrowed = [self._narrow(rule) for rule in ordered]
            is_narrowing = any(narrowed)

    def guard(self, atom: Expr) -> tuple[Literal, ...]:
        relation = relation_of(atom)
        asked = list(itertools.compress(args_of(atom), self._known.get(relation, ())))
        return (Literal(compound(f" asked {relation}", *asked)),) if asked else ()

    def calls(self, rule: Rule) -> Iterator[tuple[Literal, list[Literal]]]:
        """Each call of a relation that may get a guard, with the literals that come before it."""
        before = list(self.guard(rule.head))
        waiting = list(rule.body)
        while waiting:
            bound = variables_in(before)
            ready = [literal for literal in waiting if needs(literal, self._inputs) <= bound]
            open_calls = (call for call in waiting if call.relation in self._known and call.binds)
            keys = bound | variables_in(call for call in open_calls if len(call.variables - bound) >= _WIDE)
            literal = min(ready, key=lambda literal: self._rank(literal, bound, keys))
            waiting.remove(literal)
            if literal.relation in self._known:
                yield literal, before.copy()
            if literal.binds or not self._is_changing(literal.relation):
                before.append(literal)

    def _narrow(self, rule: Rule) -> bool:
        """Strike out the arguments that this rule does not know when it makes a call. True if there were any."""
        changed = False
        for call, before in self.calls(rule):
            bound = variables_in(before)
            known = self._known[call.relation]
            for index, arg in enumerate(call.args):
                if known[index] and not variables(arg) <= bound:
                    known[index] = False
                    changed = True
        return changed

    def _rank(self, literal: Literal, bound: frozenset[str], keys: frozenset[str]) -> tuple[int, int]:
        """How early a literal comes in a body. Values flow from the guard through static lookups and calls.

        A literal that merely lists a domain, as `true` does, would multiply a guard and restrict nothing. It comes
        late, and serves only the negated calls, which need every argument. But a static one comes before a call with
        many free arguments, whose relation may be far too large to ground whole. `keys` has those and `bound`.
        """
        free = len(literal.variables - bound)
        if literal.relation in self._known:
            return (1 if literal.positive else 3), free
        is_lookup = not self._is_changing(literal.relation) and bool(literal.variables & keys)
        return (0 if is_lookup or not free else 2), free

    def _is_changing(self, relation: Relation) -> bool:
        return self._dependencies.level(relation) > Level.STATIC


def _connected(literals: list[Literal], wanted: frozenset[str]) -> tuple[Literal, ...]:
    """The literals that have a bearing on the wanted variables."""
    while True:
        linked = tuple(literal for literal in literals if literal.variables & wanted)
        if variables_in(linked) <= wanted:
            return linked
        wanted |= variables_in(linked)
