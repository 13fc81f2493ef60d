"""Merging the rules of a wide relation, where several of them care about only some of its arguments.

Each would have a ground copy for every atom of the relation. Joined in a narrower helper, they have one between them.
"""

from collections import defaultdict
from dataclasses import replace

from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.rules import Helpers, Literal, Rule, by_relation, variables_in
from ggp.gdl.terms import args_of, compound, name_of, substitute

_WIDE = 5


def merge_rules(rules: list[Rule]) -> list[Rule]:
    """The rules, with those merged that can be. The helpers may need their callers to bind some arguments."""
    dependencies = Dependencies(rules)
    helpers = Helpers("any")
    merged = []
    for own in by_relation(rules).values():
        narrow = [_in_common_terms(rule) for rule in own if _is_mergeable(rule)]
        merged += [rule for rule in own if not _is_mergeable(rule)] + _merged(narrow, dependencies, helpers)
    return merged + helpers.rules


def _is_mergeable(rule: Rule) -> bool:
    """Whether a rule's head is a long row of different variables, and its body has no others."""
    args = args_of(rule.head)
    return len(args) >= _WIDE and len(set(args)) == len(args) and set(args) == variables_in(rule.body)


def _in_common_terms(rule: Rule) -> Rule:
    names = {name_of(arg): f"? {place}" for place, arg in enumerate(args_of(rule.head))}
    body = tuple(replace(literal, atom=substitute(literal.atom, names)) for literal in rule.body)
    return replace(rule, head=compound(name_of(rule.head), *names.values()), body=body)


def _merged(rules: list[Rule], dependencies: Dependencies, helpers: Helpers) -> list[Rule]:
    """The merged rules of one relation. Each joins the widest helper that has all the arguments it cares about."""
    cares = [variables_in(x for x in rule.body if dependencies.level(x.relation) > Level.STATIC) for rule in rules]
    narrower = [own for own, rule in zip(cares, rules, strict=True) if own < rule.head_variables]
    groups: dict[tuple[frozenset[str], frozenset[Literal]], list[Rule]] = defaultdict(list)
    for rule, own in zip(rules, cares, strict=True):
        args = max((other for other in narrower if own <= other), key=len, default=own)
        groups[args, frozenset(literal for literal in rule.body if not literal.variables <= args)].append(rule)
    merged = []
    for (args, filters), (rule, *others) in groups.items():
        if filters and others:
            bodies = ([literal for literal in each.body if literal not in filters] for each in (rule, *others))
            either = helpers.define(sorted(args), bodies, rule.position)
            merged.append(replace(rule, body=(either, *(literal for literal in rule.body if literal in filters))))
        else:
            merged += [rule, *others]
    return merged
