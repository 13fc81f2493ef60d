"""Rules in normal form: a head, and a conjunction of atoms that are positive or negated.

Relations that the project adds have a space in their name, which no rulesheet can write.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from ggp.core.source import TOP, Position
from ggp.gdl.terms import Expr, args_of, compound, name_of, to_text, variables

Relation: TypeAlias = tuple[str, int]
"""A name and an arity."""

ROLE = ("role", 1)
INIT = ("init", 1)
TRUE = ("true", 1)
DOES = ("does", 2)
NEXT = ("next", 1)
LEGAL = ("legal", 2)
GOAL = ("goal", 2)
TERMINAL = ("terminal", 0)
SEES = ("sees", 2)
BASE = ("base", 1)
INPUT = ("input", 2)
DISTINCT = ("distinct", 2)
PROBE = ("ggp:probe", 1)
"""An evaluation file adds rules for this relation, and the engines then report its instances."""
OUTPUTS = (ROLE, INIT, NEXT, LEGAL, GOAL, TERMINAL, SEES)
KEYWORDS = dict((*OUTPUTS, TRUE, DOES, BASE, INPUT, DISTINCT))
CONNECTIVES = ("<=", "not", "or", "and")
FEEDS = {INIT: TRUE, NEXT: TRUE, LEGAL: DOES}
"""Where the values of a keyword come back into the rules."""

TUPLE = " tuple"
"""The name of the terms that let one `distinct` stand for a disjunction of several."""


def relation_of(atom: Expr) -> Relation:
    """The name and the arity of an atom."""
    return name_of(atom), len(args_of(atom))


def is_helper(relation: Relation) -> bool:
    """Whether the relation stands for a part of a rule, and so has no name in the rulesheet."""
    return relation[0].startswith(" ")


def written_name(relation: Relation) -> str:
    """The name of a relation as the rulesheet has it."""
    return relation[0].split()[0]


@dataclass(frozen=True)
class Literal:
    """A condition: an atom, or its negation."""

    atom: Expr
    positive: bool = True
    position: Position = field(default=TOP, compare=False)

    @cached_property
    def relation(self) -> Relation:
        return relation_of(self.atom)

    @cached_property
    def variables(self) -> frozenset[str]:
        return variables(self.atom)

    @property
    def args(self) -> tuple[Expr, ...]:
        return args_of(self.atom)

    @cached_property
    def binds(self) -> bool:
        """Whether the literal can give its variables values. The others only test them."""
        return self.positive and self.relation != DISTINCT

    def compared_pairs(self) -> list[tuple[Expr, Expr]]:
        """The pairs of a `distinct`, of which at least one has to differ."""
        left, right = self.args
        return list(zip(args_of(left), args_of(right), strict=True)) if name_of(left) == TUPLE else [(left, right)]

    def __str__(self) -> str:
        if self.relation == DISTINCT:
            tests: list[Expr] = [("distinct", *pair) for pair in self.compared_pairs()]
            atom = tests[0] if len(tests) == 1 else ("or", *tests)
        else:
            atom = compound(written_name(self.relation), *self.args)
        return to_text(atom if self.positive else ("not", atom))


def any_distinct(pairs: list[tuple[Expr, Expr]], position: Position) -> Literal:
    """One test that holds if any of the pairs differs."""
    left, right = pairs[0] if len(pairs) == 1 else ((TUPLE, *side) for side in zip(*pairs, strict=True))
    return Literal(("distinct", left, right), position=position)


@dataclass(frozen=True)
class Rule:
    """A head that holds if all the literals of the body do."""

    head: Expr
    body: tuple[Literal, ...] = ()
    position: Position = field(default=TOP, compare=False)

    @cached_property
    def relation(self) -> Relation:
        return relation_of(self.head)

    @cached_property
    def head_variables(self) -> frozenset[str]:
        return variables(self.head)

    @property
    def is_fact(self) -> bool:
        return not self.body and not self.head_variables


def variables_in(literals: Iterable[Literal]) -> frozenset[str]:
    """The variables of all these literals."""
    return frozenset().union(*(literal.variables for literal in literals))


def by_relation(rules: Iterable[Rule]) -> dict[Relation, list[Rule]]:
    """Rules grouped by the relation of their heads."""
    groups = defaultdict(list)
    for rule in rules:
        groups[rule.relation].append(rule)
    return dict(groups)


class Helpers:
    """Makes up relations for parts of rules, and collects the rules that define them."""

    def __init__(self, kind: str) -> None:
        self.rules: list[Rule] = []
        self._kind = kind
        self._count = 0

    def new_atom(self, args: Iterable[Expr]) -> Expr:
        self._count += 1
        return compound(f" {self._kind} {self._count}", *args)

    def define(self, args: Iterable[Expr], bodies: Iterable[Iterable[Literal]], position: Position) -> Literal:
        """A literal that holds if any of the bodies does."""
        head = self.new_atom(args)
        self.rules += [Rule(head, tuple(body), position) for body in bodies]
        return Literal(head, position=position)
