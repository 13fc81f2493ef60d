"""Rewrites that make rules cheaper to ground without changing the game."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.rules import (
    DISTINCT,
    DOES,
    GOAL,
    INIT,
    LEGAL,
    NEXT,
    PROBE,
    ROLE,
    SEES,
    TERMINAL,
    TRUE,
    Helpers,
    Literal,
    Relation,
    Rule,
    any_distinct,
    by_relation,
    variables_in,
)
from ggp.gdl.terms import Expr, args_of, is_variable, may_unify, name_of, substitute, variables
from ggp.reasoner.grounding.automata import with_automata

GROUND_OUTPUTS = (ROLE, INIT, NEXT, LEGAL, GOAL, TERMINAL, SEES, PROBE)


def simplify(rules: list[Rule]) -> list[Rule]:
    """The rules after all the rewrites, without those that the game does not need."""
    rules = _merge_inequalities(_relevant(rules))
    rules = with_automata(_inline_inequalities(_freeze_constant_facts(rules)))
    exceptions = Helpers("did")
    return _relevant([_ground_by_exception(rule, exceptions) for rule in rules] + exceptions.rules)


def _relevant(rules: list[Rule]) -> list[Rule]:
    needed = Dependencies(rules).needed_for(GROUND_OUTPUTS)
    return [rule for rule in rules if rule.relation in needed]


def _inequalities(rule: Rule) -> list[Literal]:
    return [literal for literal in rule.body if literal.relation == DISTINCT and literal.positive]


def _merge_inequalities(rules: list[Rule]) -> list[Rule]:
    """Merge the rules that differ in one `distinct` alone, as if they had been written with `or`."""
    merged = []
    siblings = defaultdict(list)
    for rule in rules:
        tests = _inequalities(rule)
        if len(tests) == 1:
            siblings[rule.head, frozenset(rule.body) - set(tests)].append((rule, tests[0]))
        else:
            merged.append(rule)
    for group in siblings.values():
        rule, first = group[0]
        test = any_distinct([pair for _, test in group for pair in test.compared_pairs()], first.position)
        merged.append(replace(rule, body=tuple(test if literal == first else literal for literal in rule.body)))
    return merged


def _inline_inequalities(rules: list[Rule]) -> list[Rule]:
    """Inline relations such as `different_cells`, which are a `distinct` in disguise that later rewrites must see."""
    dependencies = Dependencies(rules)
    macros: dict[Relation, Rule] = {}
    for relation, (rule, *others) in by_relation(rules).items():
        args = args_of(rule.head)
        is_plain = len(rule.head_variables) == len(args) and all(map(is_variable, args))
        is_static = dependencies.level(relation) == Level.STATIC and not dependencies.is_recursive(relation)
        if not others and is_plain and is_static and _inequalities(rule) and variables_in(rule.body) <= set(args):
            macros[relation] = rule

    def expand(literal: Literal) -> Iterator[Literal]:
        macro = macros.get(literal.relation)
        if macro and literal.positive:
            values = dict(zip(map(name_of, args_of(macro.head)), literal.args, strict=True))
            yield from (replace(part, atom=substitute(part.atom, values)) for part in macro.body)
        else:
            yield literal

    return [replace(rule, body=tuple(dict.fromkeys(x for y in rule.body for x in expand(y)))) for rule in rules]


def _freeze_constant_facts(rules: list[Rule]) -> list[Rule]:
    """Read the facts that are always kept and never added, such as walls, from `init`, which is static."""
    updates = [rule for rule in rules if rule.relation == NEXT]
    keepers = [rule for rule in updates if rule.body == (Literal(("true", args_of(rule.head)[0])),)]
    others = [rule.head for rule in set(updates) - set(keepers)]
    patterns = filter(_is_general, (args_of(rule.head)[0] for rule in keepers))
    frozen = {
        (name_of(fact), len(fact)) for fact in patterns if not any(may_unify(("next", fact), head) for head in others)
    }

    def freeze(literal: Literal) -> Literal:
        fact = literal.args[0] if literal.relation == TRUE else None
        if isinstance(fact, tuple) and (fact[0], len(fact)) in frozen:
            return replace(literal, atom=("init", fact))
        return literal

    return [replace(rule, body=tuple(map(freeze, rule.body))) for rule in rules] if frozen else rules


def _is_general(fact: Expr) -> bool:
    args = args_of(fact)
    return bool(args) and all(map(is_variable, args)) and len(set(args)) == len(args)


def _ground_by_exception(rule: Rule, exceptions: Helpers) -> Rule:
    """Rewrite a frame rule that joins every move with every cell: "the move goes to a cell that is not this one".

    A role makes exactly one move, so that is "the move does not go to this cell", which needs no such join.
    """
    move = next((literal for literal in rule.body if literal.relation == DOES and literal.positive), None)
    if move is None:
        return rule
    role = move.args[0]
    own = move.variables - variables(role)
    rewritten = {}
    for test in _inequalities(rule):
        pairs = [(a, b) if variables(a) & own else (b, a) for a, b in test.compared_pairs()]
        if all(variables(made) <= own and not variables(other) & own for made, other in pairs):
            made, other = zip(*pairs, strict=True)
            if test.variables - own and test.variables & own - rule.head_variables:
                did = exceptions.define((role, *made), [[move]], rule.position)
                rewritten[test] = Literal((name_of(did.atom), role, *other), False, test.position)
    return replace(rule, body=tuple(rewritten.get(literal, literal) for literal in rule.body))
