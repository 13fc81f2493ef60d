"""What the sentences of a sheet in the dialect are, and what forms its facts and moves take."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ggp.core.source import Problem, warning
from ggp.gdl.infix import DEFINITION, OPERATION, TRANSITION, InfixFault, conjuncts, sign_of
from ggp.gdl.nodes import Node
from ggp.gdl.rules import Relation
from ggp.gdl.shape import head_and_body, keyword
from ggp.gdl.stanford.functions import BUILT_IN
from ggp.gdl.terms import Expr, match, may_unify

LEGAL = ("legal", 1)
INIT = ("init", 1)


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


def is_built_in(atom: Node) -> bool:
    """Whether the interpreter answers it without looking at the sheet."""
    return bool(atom.items) and keyword(atom) in BUILT_IN


class Outline:
    """A sheet's views, which are its rules and facts, and the effects of its operations."""

    def __init__(self, sentences: Iterable[Node]) -> None:
        self.views: dict[Relation, list[Node]] = defaultdict(list)
        self.heads: dict[Relation, list[Node]] = defaultdict(list)
        """The heads of the operations."""
        self.effects: list[Effect] = []
        self.definitions: dict[str, list[tuple[Expr, Expr]]] = defaultdict(list)
        """The functions that the sheet defines with `:=`."""
        self.problems: list[Problem] = []
        for sentence in sentences:
            _check_reading(sentence)
            self._add(sentence)
        self._defined = {name for name, _ in (*self.views, *self.heads)}.union(self.definitions)
        self.moves = list(self._patterns(LEGAL, 0, set()))
        additions = (effect.term for effect in self.effects if not effect.deletes)
        added = [*self._patterns(INIT, 0, set()), *filter(self.may_add_itself, [*additions, *self.moves])]
        self.is_open = any(term.is_variable for term in added)
        """Whether any relation may be in the state."""
        self.facts = {relation_of(term): term.position for term in reversed(added) if not term.is_variable}
        """The relations of the state, each with a place that adds one."""

    def _add(self, sentence: Node) -> None:
        head = head_and_body(sentence)[0]
        at = sentence.position
        if keyword(sentence) == "and":
            self.problems.append(warning(at, "this belongs to no rule, and has no effect"))
        elif keyword(sentence) == OPERATION:
            head = sentence.items[1]
            self.heads[relation_of(head)].append(head)
            self.effects += _effects_in(head, (), sentence.items[2])
        elif keyword(sentence) == DEFINITION:
            _, call, meaning = sentence.items
            self.definitions[keyword(call)].append((call.to_expr(), meaning.to_expr()))
        elif is_built_in(head):
            self.problems.append(warning(at, f"{keyword(head)} is built in, so this has no effect"))
        elif keyword(head) in ("rule", "handler", "definition") and head is sentence and head.items:
            raise InfixFault(at, f"Stanford's interpreter takes a fact that is called {keyword(head)} for a rule")
        else:
            self.views[relation_of(head)].append(sentence)

    def is_in_the_state(self, atom: Node) -> bool:
        """Whether an atom is looked up in the state. A name that the sheet defines, with any arity, never is."""
        return keyword(atom) not in self._defined and (self.is_open or relation_of(atom) in self.facts)

    def may_call(self, term: Node) -> bool:
        return any(may_unify(head.to_expr(), term.to_expr()) for head in self.heads.get(relation_of(term), ()))

    def may_add_itself(self, term: Node) -> bool:
        """Whether a move or an effect may add itself to the state, as it does if it matches no operation."""
        return not any(match(head.to_expr(), term.to_expr(), {}) for head in self.heads.get(relation_of(term), ()))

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


def _check_reading(sentence: Node) -> None:
    """Raises `InfixFault` at what the interpreter would read as a name, or as another number, or not at all."""
    for node in sentence.walk():
        if sign_of(node.spelling) not in ("", "=", "!=", "<", "<="):
            cause = "Stanford's dialect has no operators and no tuples: write plus(X,1,Y), or pair(X,Y)"
            raise InfixFault(node.position, cause)
        if node.written.startswith('"'):
            raise InfixFault(node.position, "strings are not supported in Stanford's dialect")
        if re.match(r"-(0|\d*\.)", node.spelling):
            raise InfixFault(node.position, "Stanford's interpreter reads only plain whole numbers after a minus")


def _effects_in(head: Node, conditions: tuple[Node, ...], effects: Node) -> Iterator[Effect]:
    for effect in conjuncts(effects):
        if keyword(effect) == TRANSITION:
            yield from _effects_in(head, (*conditions, *conjuncts(effect.items[1])), effect.items[2])
        elif keyword(effect) == "transition" and effect.items:
            raise InfixFault(
                effect.position, "Stanford's interpreter takes an effect that is called transition for ==>"
            )
        elif relation_of(effect) == ("not", 1):
            yield Effect(head, conditions, effect.items[1], deletes=True)
        else:
            yield Effect(head, conditions, effect, deletes=False)
