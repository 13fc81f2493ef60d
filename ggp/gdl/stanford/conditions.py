"""The bodies of the dialect's rules as standard conditions. They run from left to right, and name facts bare."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

from ggp.gdl.infix import TRANSITION
from ggp.gdl.nodes import Node, form
from ggp.gdl.rules import BASE, DISTINCT, INIT, KEYWORDS, ROLE, TERMINAL
from ggp.gdl.shape import keyword
from ggp.gdl.source import Problem, error, warning
from ggp.gdl.stanford.built_ins import FUNCTIONS, Calculation, Count
from ggp.gdl.stanford.names import Names
from ggp.gdl.stanford.outline import LEGAL, Outline, conjuncts, relation_of

GOAL = ("goal", 2)
_AS_IN_GDL = (ROLE, INIT, BASE, TERMINAL, DISTINCT)
_UNSUPPORTED = ("member", "setofall", "exists", "map", "matches", "append", "length", "symleq", "symless")


@dataclass
class Scope:
    """A body as far as it has run: the variables that have values, and its conditions."""

    bound: set[str] = field(default_factory=set)
    passed: list[Node] = field(default_factory=list)

    def branch(self) -> "Scope":
        return Scope(set(self.bound), list(self.passed))


class Conditions:
    """Translates conditions, and collects the built-ins and the problems in them."""

    def __init__(self, outline: Outline, names: Names) -> None:
        self.built_ins: list[Count | Calculation] = []
        self.problems: list[Problem] = []
        self._outline, self._names = outline, names

    def view(self, atom: Node, rank: str = "") -> Node:
        """An atom of a view, under a name that means nothing else in GDL. A goal has the rank of its rule."""
        (name, _), args, names = (relation := relation_of(atom)), atom.items[1:], self._names
        if relation == GOAL:
            return form(atom.position, names.of("ranked_goal", "goal"), rank or names.new("?rank", "_"), *args)
        if name in KEYWORDS and relation not in _AS_IN_GDL:
            return form(atom.position, names.of("legal_move" if relation == LEGAL else f"{name}_view", name), *args)
        return atom

    def all_of(self, nodes: Iterable[Node], scope: Scope) -> list[Node]:
        """It adds them to the scope."""
        first = len(scope.passed)
        for part in (part for node in nodes for part in conjuncts(node)):
            if keyword(condition := self._translated(part, scope)) != "and" or condition.items:
                scope.passed.append(condition)
        return scope.passed[first:]

    def _translated(self, node: Node, scope: Scope) -> Node:
        relation, args, at, names = relation_of(node), node.items[1:], node.position, self._names
        if node.is_variable:
            self.problems.append(warning(at, f"the variable {node.written} is no condition, so this never holds"))
            return form(at, "or")
        if relation[0] == "or":
            branches = [(_conjunction(self.all_of([arg], own := scope.branch()), arg), own) for arg in args]
            scope.bound.update(*(own.bound for _, own in branches))
            return form(at, "or", *(branch for branch, _ in branches))
        if relation == ("not", 1):  # A variable without a value yet stands for any, whatever it gets later.
            loose = {x.spelling: x.written for x in node.walk() if x.is_variable and x.symbol not in scope.bound}
            operand = args[0].respelt({spelling: names.new(spelling, written) for spelling, written in loose.items()})
            return form(at, "not", _conjunction(self.all_of([operand], scope.branch()), operand))
        if relation == DISTINCT and not scope.bound.issuperset(node.variables):
            return form(at, "and")
        is_own = relation in self._outline.views or relation in self._outline.facts
        translated = (None if is_own else self._built_in(node, scope)) or self._atom(node)
        scope.bound.update(translated.variables)
        return translated

    def _atom(self, node: Node) -> Node:
        relation, outline, fact = relation_of(node), self._outline, form(node.position, "true", node)
        if relation == DISTINCT or not (relation in outline.facts or outline.is_open):
            return self.view(node)
        if relation not in outline.views:
            return fact
        return form(node.position, "or", fact, self.view(node)) if relation in outline.facts else self.view(node)

    def _built_in(self, node: Node, scope: Scope) -> Node | None:
        args, at = node.items[1:], node.position
        match relation_of(node):
            case ("true" | "false") as name, 0:
                return form(at, "and" if name == "true" else "or")
            case "same", 2:
                return form(at, "not", form(at, "distinct", *args))
            case "mutex", _:
                return form(at, "and", *(form(at, "distinct", *pair) for pair in itertools.combinations(args, 2)))
            case "countofall", 3:
                shared = [name for name in form(at, "of", *args[:2]).variables if name in scope.bound]
                counted = [name for name in args[0].variables if name not in scope.bound]
                conditions = self.all_of([args[1]], scope.branch())
                self.built_ins.append(Count(at, self._names.new("count", "countofall"), shared, counted, conditions))
                return form(at, self.built_ins[-1].name, *shared, args[2])
            case "evaluate", 2:
                return self._calculated(args[0], args[1], scope)
            case "leq" | "less", 2:
                return self._calculated(node, form(at, "true"), scope)
            case name, arity if name in FUNCTIONS and arity > 1:
                return self._calculated(form(at, name, *args[:-1]), args[-1], scope)
            case name, _ if name == TRANSITION:
                self.problems.append(error(at, "==> belongs in an operation, after ::"))
            case name, arity if name in _UNSUPPORTED and arity > 1:
                self.problems.append(error(at, f"the built-in {name} is not supported: define it by rules"))
        return None

    def _calculated(self, expression: Node, result: Node, scope: Scope) -> Node:
        name = self._names.new("calculated", keyword(expression))
        self.built_ins.append(Calculation(expression.position, name, expression, list(scope.passed)))
        return form(expression.position, name, *expression.variables, result)


def _conjunction(conditions: list[Node], source: Node) -> Node:
    return conditions[0] if len(conditions) == 1 else form(source.position, "and", *conditions)
