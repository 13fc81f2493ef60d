"""Which arguments the rules pass to each other. Those hold the same kind of thing, whatever they are called."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from ggp.gdl.rules import BASE, DISTINCT, DOES, INIT, INPUT, LEGAL, NEXT, TRUE, Rule, relation_of
from ggp.gdl.terms import Expr, args_of, compound, is_variable, name_of, to_text
from ggp.geometry.shapes import Row, flatten

Space = Literal["fact", "move", "relation"]


class Slot(NamedTuple):
    """One argument of the terms of one shape."""

    space: Space
    shape: str
    position: int


class _UnionFind:
    """Disjoint sets of slots. SciPy has these too, but importing it would delay every board."""

    def __init__(self) -> None:
        self._parent: dict[Slot, Slot] = {}

    def root(self, slot: Slot) -> Slot:
        while (parent := self._parent.get(slot, slot)) != slot:
            grandparent = self._parent.get(parent, parent)
            self._parent[slot] = grandparent  # This shortens the path for the next time.
            slot = grandparent
        return slot

    def join_all(self, groups: Iterable[list[Slot]]) -> None:
        for first, *others in groups:
            for other in others:
                self._parent[self.root(other)] = self.root(first)


class RuleWiring:
    """Classes of arguments that the rules link through their variables."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._values = _UnionFind()
        self._pairs = _UnionFind()
        for rule in rules:
            if rule.body:
                self._follow(rule)

    def share_values(self, one: Slot, other: Slot) -> bool:
        """Whether the rules pass values between two slots."""
        return self._values.root(one) == self._values.root(other)

    def share_pairs(self, one: Slot, other: Slot) -> bool:
        """Whether each slot and the one after it travel together, as the coordinates of a cell do."""
        return self._pairs.root(one) == self._pairs.root(other)

    def _follow(self, rule: Rule) -> None:
        values: dict[Hashable, list[Slot]] = defaultdict(list)
        pairs: dict[Hashable, list[Slot]] = defaultdict(list)
        for atom in (rule.head, *(literal.atom for literal in rule.body if literal.relation != DISTINCT)):
            space, shape, args = subject_of(atom)
            for position, arg in enumerate(args):
                if is_variable(arg):
                    values[arg].append(Slot(space, shape, position))
            for position, (first, second) in enumerate(itertools.pairwise(args)):
                if is_variable(first) and is_variable(second) and first != second:
                    pairs[first, second].append(Slot(space, shape, position))
        self._values.join_all(values.values())
        self._pairs.join_all(pairs.values())


def subject_of(atom: Expr) -> tuple[Space, str, Row]:
    """The fact in `true` or `next`, the move in `legal` or `does`, and otherwise the atom itself."""
    relation = relation_of(atom)
    if relation in (TRUE, NEXT, INIT, BASE):
        return "fact", *flatten(to_text(args_of(atom)[0]))
    if relation in (LEGAL, DOES, INPUT):
        return "move", *flatten(to_text(args_of(atom)[1]))
    return "relation", *flatten(to_text(compound(name_of(atom).replace(" ", "_"), *args_of(atom))))
