"""Relations that some callers use one way round and others another, as in `(same ?x ?x)`.

As in Prolog, a *mode* is the set of arguments that a caller gives. The engines know one mode for each relation, so
each other mode gets a copy of the relation's rules.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ggp.gdl.inputs import Inputs, name_with_inputs, needs
from ggp.gdl.rules import OUTPUTS, Literal, Relation, Rule, by_relation
from ggp.gdl.terms import args_of, compound, variables

_MOST_IMPOSSIBLE_MODES = 200


class _Mode(NamedTuple):
    relation: Relation
    given: tuple[int, ...]


def with_modes(rules: list[Rule], inputs: Inputs) -> list[Rule]:
    """The rules with a copy for each further mode. A mode is taken to work until one of its rules fails to."""
    definitions = by_relation(rules)
    impossible = set[_Mode]()
    while len(impossible) < _MOST_IMPOSSIBLE_MODES:
        callers = _Callers(inputs, impossible)
        called = [callers.rewritten(rule, range(0 if rule.relation in OUTPUTS else rule.relation[1])) for rule in rules]
        copies = callers.copies(definitions)
        if copies is not None:
            return [new or old for new, old in zip(called, rules, strict=True)] + copies
    return rules


class _Callers:
    """Rewrites rules to call the copies, and collects the modes that those calls need."""

    def __init__(self, inputs: Inputs, impossible: set[_Mode]) -> None:
        self._inputs = inputs
        self._impossible = impossible
        self._wanted = list[_Mode]()

    def copies(self, definitions: Mapping[Relation, list[Rule]]) -> list[Rule] | None:
        """The rules of each mode that is wanted. None if one more has turned out to be impossible."""
        copies = []
        for mode in self._wanted:
            for rule in definitions[mode.relation]:
                copy = self.rewritten(rule, mode.given)
                if not copy:
                    self._impossible.add(mode)
                    return None
                copies.append(replace(copy, head=compound(name_with_inputs(*mode), *args_of(rule.head))))
        return copies

    def rewritten(self, rule: Rule, given: tuple[int, ...] | range) -> Rule | None:
        """A rule whose calls can all be made once the `given` arguments are known, or None if there is no such rule."""
        bound = set[str]().union(*(variables(args_of(rule.head)[place]) for place in given))
        waiting = list(rule.body)
        calls = dict[Literal, Literal]()
        while waiting:
            literal = next((x for x in waiting if needs(x, self._inputs) <= bound), None)
            if not literal:
                modes = {call: _mode_of(call, bound) for call in waiting if call.binds}
                modes = {call: mode for call, mode in modes.items() if mode not in self._impossible}
                if not modes:
                    return None
                literal = max(modes, key=lambda x: len(modes[x].given))
                if modes[literal] not in self._wanted:
                    self._wanted.append(modes[literal])
                calls[literal] = replace(literal, atom=compound(name_with_inputs(*modes[literal]), *literal.args))
            waiting.remove(literal)
            bound |= literal.variables
        return replace(rule, body=tuple(calls.get(x, x) for x in rule.body)) if rule.head_variables <= bound else None


def _mode_of(literal: Literal, bound: set[str]) -> _Mode:
    return _Mode(literal.relation, tuple(place for place, arg in enumerate(literal.args) if variables(arg) <= bound))
