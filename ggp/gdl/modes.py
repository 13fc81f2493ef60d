"""Relations that some callers use one way round and others another, as in `(same ?x ?x)`.

The engines know one set of inputs for each relation. So each other way of calling one gets a copy of its rules.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ggp.gdl.inputs import Inputs, name_with_inputs, needs
from ggp.gdl.rules import OUTPUTS, Literal, Relation, Rule, by_relation
from ggp.gdl.terms import args_of, compound, variables

_MOST_SETBACKS = 200


class _Mode(NamedTuple):
    relation: Relation
    given: tuple[int, ...]


def with_modes(rules: list[Rule], inputs: Inputs) -> list[Rule]:
    """The rules with those copies. A mode is taken to work until one of its rules proves that it does not."""
    definitions = by_relation(rules)
    impossible = set[_Mode]()
    while len(impossible) < _MOST_SETBACKS:
        callers = _Callers(inputs, impossible)
        called = [callers.rewritten(rule, range(0 if rule.relation in OUTPUTS else rule.relation[1])) for rule in rules]
        copies = callers.copies(definitions)
        if copies is not None:
            return [new or old for new, old in zip(called, rules, strict=True)] + copies
    return rules


class _Callers:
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
        """With calls that can be made when these arguments are known. None if some variable never gets a value."""
        bound = set[str]().union(*(variables(args_of(rule.head)[place]) for place in given))
        waiting = list(rule.body)
        calls = dict[Literal, Literal]()
        while waiting:
            literal = next((x for x in waiting if needs(x, self._inputs) <= bound), None)
            if not literal:
                modes = {x: mode for x in waiting if x.binds and (mode := _mode_of(x, bound)) not in self._impossible}
                if not modes:
                    return None
                literal = max(modes, key=lambda x: len(modes[x].given))
                self._wanted += [modes[literal]] * (modes[literal] not in self._wanted)
                calls[literal] = replace(literal, atom=compound(name_with_inputs(*modes[literal]), *literal.args))
            waiting.remove(literal)
            bound |= literal.variables
        return replace(rule, body=tuple(calls.get(x, x) for x in rule.body)) if rule.head_variables <= bound else None


def _mode_of(literal: Literal, bound: set[str]) -> _Mode:
    return _Mode(literal.relation, tuple(place for place, arg in enumerate(literal.args) if variables(arg) <= bound))
