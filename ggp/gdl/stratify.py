"""Negation through recursion.

Many published sheets define one case of a relation by the absence of another: `(<= (goal r 0) (not (goal r 100)))`.
That is a cycle by name only. Each such use gets a copy of just the rules that could match it; a cycle that is
still there afterwards is a real one.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ggp.core.source import Problem, error, warning
from ggp.gdl.dependencies import Dependencies
from ggp.gdl.rules import Literal, Relation, Rule, by_relation, is_helper, written_name
from ggp.gdl.terms import args_of, compound, may_unify


def stratify(rules: list[Rule], show: Callable[[str], str]) -> tuple[list[Rule], list[Problem]]:
    """The rules with negation taken out of their cycles where that can be done, and the problems found."""
    dependencies = Dependencies(rules)
    suspects = list(_negations_in_cycles(rules, dependencies))
    if not suspects:
        return rules, []
    negated = {literal.relation for _, literal in suspects}
    tangled = {relation for group in dependencies.components if negated.intersection(group) for relation in group}
    rules = _specialise(rules, tangled, dependencies)
    errors = {
        literal.position: error(literal.position, f"negation through recursion: {_describe(rule, literal, show)}")
        for rule, literal in _negations_in_cycles(rules, Dependencies(rules))
    }
    harmless = "; it can be played because the rules that match are not recursive"
    return rules, [
        errors.get(literal.position)
        or warning(literal.position, f"negation through recursion: {_describe(rule, literal, show)}{harmless}")
        for rule, literal in suspects
    ]


def _negations_in_cycles(rules: list[Rule], dependencies: Dependencies) -> Iterator[tuple[Rule, Literal]]:
    for rule in rules:
        for literal in rule.body:
            if not literal.positive and dependencies.in_cycle(rule.relation, literal.relation):
                yield rule, literal


def _describe(rule: Rule, literal: Literal, show: Callable[[str], str]) -> str:
    head = "this rule" if is_helper(rule.relation) else show(written_name(rule.relation))
    used = "this condition" if is_helper(literal.relation) else show(written_name(literal.relation))
    if head == used:
        return f"{head} depends on its own negation"
    return f"{head} depends on the negation of {used}, which depends on {head}"


def _specialise(rules: list[Rule], tangled: set[Relation], dependencies: Dependencies) -> list[Rule]:
    """The rules, with each call within a cycle sent to a copy of just the rules that it can match."""
    definitions = by_relation(rules)
    copies: dict[tuple[Relation, tuple[int, ...]], str] = {}

    def narrow(head: Relation, literal: Literal) -> Literal:
        if not dependencies.in_cycle(head, literal.relation):
            return literal
        matching = tuple(
            i for i, rule in enumerate(definitions[literal.relation]) if may_unify(rule.head, literal.atom)
        )
        name = copies.setdefault((literal.relation, matching), f"{literal.relation[0]} {len(copies)}")
        return replace(literal, atom=compound(name, *literal.args))

    narrowed = [
        replace(rule, body=tuple(narrow(rule.relation, x) for x in rule.body)) if rule.relation in tangled else rule
        for rule in rules
    ]
    originals = by_relation(narrowed)
    return narrowed + [
        replace(rule, head=compound(name, *args_of(rule.head)))
        for (relation, matching), name in copies.items()
        for rule in (originals[relation][i] for i in matching)
    ]
