"""Any rulesheet as plain, safe KIF, which every older master and player can read."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from ggp.core.terms import rename
from ggp.gdl.dependencies import Dependencies
from ggp.gdl.domains import Domains, places_of
from ggp.gdl.inputs import needs, unbound_in
from ggp.gdl.rules import BASE, DISTINCT, INPUT, OUTPUTS, Helpers, Literal, Rule, by_relation, variables_in
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import Expr, args_of, compound, name_of, to_text
from ggp.reasoner.grounding.demand import add_demand

_MOST_VALUES = 10_000
_WIDTH = 100


def to_standard_kif(sheet: Rulesheet) -> str:
    """The same game, in rules whose variables are all bound by positive conditions, and before any test."""
    needed = Dependencies(sheet.rules).needed_for([*OUTPUTS, BASE, INPUT])
    rules = list(_with_domains([rule for rule in sheet.rules if rule.relation in needed], sheet))
    names = _public_names(rules, sheet)
    spelling = sheet.spelling
    blocks = ("\n".join(_text(rule, names) for rule in own) for own in by_relation(rules).values())
    return rename("\n\n".join(blocks), {name: spelling[name] for name in spelling if name[0] != "?"}) + "\n"


def _with_domains(rules: list[Rule], sheet: Rulesheet) -> Iterator[Rule]:
    """The rules made safe: a variable that only callers bind is bound by a new list of its values."""
    guarded, guards = add_demand(rules) if sheet.inputs else (rules, [])
    domains = Domains([*guarded, *guards])
    lists = Helpers("argument")
    for rule in rules:
        conditions = []
        for variable in sorted(unbound_in(rule)):
            values = domains.terms_at(places_of(rule.head, variable)[0], _MOST_VALUES)
            if values is None:
                message = (
                    f"standard GDL needs a list of the values of {sheet.notation.show(variable)}, which has too many"
                )
                raise sheet.source.fault(rule.position, message)
            atom = lists.new_atom([variable])
            conditions.append(Literal(atom))
            yield from (Rule((name_of(atom), value), (), rule.position) for value in values)
        yield replace(rule, body=(*rule.body, *conditions))


def _public_names(rules: list[Rule], sheet: Rulesheet) -> dict[str, str]:
    """Legal names for the helper relations, whose own names have spaces in them."""
    names = {}
    taken = set(sheet.spelling)
    for name in dict.fromkeys(x.relation[0] for rule in rules for x in (Literal(rule.head), *rule.body)):
        if " " in name:
            tries = ("_".join(name.split()) + "_" * count for count in itertools.count())
            public = next(text for text in tries if text not in taken)
            taken.add(public)
            names[name] = public
    return names


def _text(rule: Rule, names: dict[str, str]) -> str:
    def atom(expr: Expr) -> str:
        return to_text(compound(names.get(name_of(expr), name_of(expr)), *args_of(expr)))

    def condition(literal: Literal) -> str:
        if literal.relation == DISTINCT:
            return str(literal)
        return atom(literal.atom) if literal.positive else f"(not {atom(literal.atom)})"

    parts = [atom(rule.head), *map(condition, _tests_after_their_binders(rule))]
    separator = " " if len(" ".join(parts)) < _WIDTH else "\n    "
    return f"(<= {separator.join(parts)})" if rule.body else parts[0]


def _tests_after_their_binders(rule: Rule) -> list[Literal]:
    ordered = list[Literal]()
    waiting = list(rule.body)
    while waiting:
        ready = next(x for x in waiting if needs(x, {}) <= variables_in(ordered))
        waiting.remove(ready)
        ordered.append(ready)
    return ordered
