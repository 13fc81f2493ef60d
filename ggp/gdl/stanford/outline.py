"""What the sentences of a sheet in the dialect are, and what forms its facts and moves take."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ggp.gdl.infix import OPERATION, TRANSITION
from ggp.gdl.nodes import Node
from ggp.gdl.rules import Relation
from ggp.gdl.shape import head_and_body, keyword
from ggp.gdl.terms import Expr, args_of, is_variable, may_unify, name_of

LEGAL, INIT = ("legal", 1), ("init", 1)


class Effect(NamedTuple):
    """One thing that an operation does, if its conditions hold."""

    head: Node
    conditions: tuple[Node, ...]
    term: Node
    deletes: bool


def relation_of(node: Node) -> Relation:
    """The name and the arity of a tree."""
    return keyword(node), len(node.items[1:])


def is_in_the_dialect(sentences: Sequence[Node]) -> bool:
    """Whether infix sentences have an operation, or a `legal` without a role and no `next`."""
    heads = {relation_of(head_and_body(sentence)[0]) for sentence in sentences if sentence.items[1:]}
    return (OPERATION, 2) in heads or (LEGAL in heads and not heads & {("legal", 2), ("next", 1)})


def conjuncts(node: Node) -> tuple[Node, ...]:
    """The parts of `A & B`, or the tree itself."""
    return tuple(part for item in node.items[1:] for part in conjuncts(item)) if keyword(node) == "and" else (node,)


class Outline:
    """A sheet's views, which are its rules and facts, and the effects of its operations."""

    def __init__(self, sentences: Iterable[Node]) -> None:
        self.views: dict[Relation, list[Node]] = defaultdict(list)
        self.heads: dict[Relation, list[Node]] = defaultdict(list)
        """Of the operations."""
        self.effects: list[Effect] = []
        self.strays: list[Node] = []
        for sentence in sentences:
            if keyword(sentence) == "and":
                self.strays.append(sentence)
            elif keyword(sentence) == OPERATION:
                self.heads[relation_of(head := sentence.items[1])].append(head)
                self.effects += _effects_in(head, (), sentence.items[2])
            else:
                self.views[relation_of(head_and_body(sentence)[0])].append(sentence)
        self.moves = list(self._patterns(LEGAL, 0, set()))
        additions = (effect.term for effect in self.effects if not effect.deletes)
        added = [*self._patterns(INIT, 0, set()), *filter(self.may_add_itself, [*additions, *self.moves])]
        self.is_open = any(term.is_variable for term in added)
        """Whether any relation may be in the state."""
        self.facts = {relation_of(term): term.position for term in reversed(added) if not term.is_variable}
        """The relations of the state, each with a place that adds one."""

    def may_call(self, term: Node) -> bool:
        return any(may_unify(head.to_expr(), term.to_expr()) for head in self.heads.get(relation_of(term), ()))

    def may_add_itself(self, term: Node) -> bool:
        """A move or an effect does so if it matches no operation."""
        return not any(_covers(head.to_expr(), term.to_expr(), {}) for head in self.heads.get(relation_of(term), ()))

    def _patterns(self, relation: Relation, place: int, seen: set[tuple[Relation, int]]) -> Iterator[Node]:
        """The forms of one argument of a view. A variable is followed into a view that gives it its values."""
        seen.add((relation, place))
        for head, body in map(head_and_body, self.views.get(relation, ())):
            term = head.items[1 + place]
            sources = [
                (relation_of(literal), at)
                for literal in (body if term.is_variable else ())
                for at, arg in enumerate(literal.items[1:])
                if arg.symbol == term.symbol and relation_of(literal) in self.views
            ]
            if not sources:
                yield term
            elif sources[0] not in seen:
                yield from self._patterns(*sources[0], seen)


def _effects_in(head: Node, conditions: tuple[Node, ...], effects: Node) -> Iterator[Effect]:
    for effect in conjuncts(effects):
        if keyword(effect) == TRANSITION:
            yield from _effects_in(head, (*conditions, *conjuncts(effect.items[1])), effect.items[2])
        elif relation_of(effect) == ("not", 1):
            yield Effect(head, conditions, effect.items[1], deletes=True)
        else:
            yield Effect(head, conditions, effect, deletes=False)


def _covers(general: Expr, term: Expr, values: dict[str, Expr]) -> bool:
    """Whether every instance of the term is one of `general`."""
    if is_variable(general):
        return values.setdefault(name_of(general), term) == term
    is_alike = (name_of(general), len(args_of(general))) == (name_of(term), len(args_of(term)))
    return is_alike and all(_covers(*pair, values) for pair in zip(args_of(general), args_of(term), strict=True))
