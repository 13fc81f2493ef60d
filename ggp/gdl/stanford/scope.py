"""What is known of a rule's variables at one point of its body, which runs from left to right."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ggp.gdl.nodes import Node, form
from ggp.gdl.stanford.outline import relation_of
from ggp.gdl.terms import Expr, args_of, compound, subterms

GROUND = "?ground"
FREE = "?free"
UNUSED = "?unused"
UNSURE = "?unsure"
"""What a caller has in a place: a value, none yet, none and no use for one, or perhaps a part of one."""


def uses_in(nodes: Iterable[Node]) -> Counter[str]:
    """How often each variable occurs."""
    return Counter(part.symbol for node in nodes for part in node.walk() if part.is_variable)


@dataclass
class BodyScope:
    """One way through a body, as far as it has run. A variable that is neither ground nor unsure has no value yet."""

    uses: Counter[str]
    ground: set[str] = field(default_factory=set)
    passed: list[Node] = field(default_factory=list)
    """The conditions so far, in standard GDL."""
    unsure: set[str] = field(default_factory=set)
    aliases: dict[str, Node] = field(default_factory=dict)
    """Variables that have been made the same as a term which is not ground."""
    sought: Node | None = None
    """A term whose first value counts, for as long as the order of the ways to it is known."""
    choices: tuple[int, ...] = ()
    """Which rule or branch was taken at each fork on the way to the sought term."""

    @classmethod
    def called_with(cls, pattern: Expr, head: Node, body: Iterable[Node]) -> "BodyScope":
        """The scope at the start of a rule that is called with a pattern."""
        scope = cls(uses_in([head, *body]))
        for variable, state in _states(head, pattern):
            if state == GROUND:
                scope.ground.add(variable)
            elif state == UNSURE:
                scope.unsure.add(variable)
        scope.unsure -= scope.ground
        return scope

    def branch(self, choice: int | None = None) -> "BodyScope":
        choices = (*self.choices, choice) if choice is not None and self.is_seeking else self.choices
        copies = (Counter(self.uses), set(self.ground), list(self.passed), set(self.unsure), dict(self.aliases))
        return BodyScope(*copies, self.sought, choices)

    def inside(self) -> "BodyScope":
        """A scope for a condition whose bindings are forgotten afterwards."""
        return replace(self.branch(), passed=[], sought=None)

    @property
    def is_seeking(self) -> bool:
        return self.sought is not None and not self.is_ground(self.resolved(self.sought))

    def is_ground(self, term: Node) -> bool:
        return self.ground.issuperset(term.variables)

    def is_free(self, term: Node) -> bool:
        return term.is_variable and term.symbol not in self.ground and term.symbol not in self.unsure

    def is_a_choice(self, atom: Node) -> bool:
        """Whether an atom gives a value to a variable that is used again."""
        return any(name not in self.ground and self.uses[name] > 1 for name in atom.variables)

    def resolved(self, node: Node) -> Node:
        """A tree with each alias replaced by its term."""
        if not self.aliases:
            return node
        if node.is_variable and node.symbol in self.aliases:
            return self.resolved(self.aliases[node.symbol])
        return node._replace(items=tuple(map(self.resolved, node.items)))

    def bind(self, term: Node) -> None:
        self.ground.update(term.variables)
        self.unsure -= self.ground

    def pattern_of(self, atom: Node) -> Expr:
        """The pattern with which an atom calls a view. A variable that stands in it twice is unsure in both places."""
        own = uses_in([atom])

        def pattern(term: Node) -> Expr:
            if self.is_ground(term):
                return GROUND
            if term.items:
                return compound(term.items[0].symbol, *map(pattern, term.items[1:]))
            if term.symbol in self.unsure or own[term.symbol] > 1:
                return UNSURE
            return FREE if self.uses[term.symbol] > 1 else UNUSED

        return compound(relation_of(atom)[0], *map(pattern, atom.items[1:]))

    def unify(self, left: Node, right: Node) -> bool:
        """Make two terms the same. False if they never are."""
        left = self.resolved(left)
        right = self.resolved(right)
        if left.to_expr() == right.to_expr():
            return True
        if not (left.is_variable or right.is_variable):
            return relation_of(left) == relation_of(right) and all(map(self.unify, left.items[1:], right.items[1:]))
        if not self.is_ground(left) and not self.is_ground(right):
            for variable, term in ((left, right), (right, left)):
                if self.is_free(variable) and variable.symbol not in term.variables:
                    self.aliases[variable.symbol] = term
                    self.uses.update(term.variables * self.uses[variable.symbol])
                    return True
        equation = form(left.position, "not", form(left.position, "distinct", left, right))
        if self.is_ground(left) or self.is_ground(right):
            self.bind(equation)
        self.unsure |= set(equation.variables) - self.ground
        self.passed.append(equation)
        return True


def _states(term: Node, pattern: Expr) -> Iterator[tuple[str, str]]:
    """What each occurrence of a variable in a head is matched with."""
    if isinstance(pattern, str):
        yield from ((variable, pattern) for variable in term.variables)
    elif term.is_variable:
        yield term.symbol, UNSURE
    elif relation_of(term) == (pattern[0], len(args_of(pattern))):
        for pair in zip(term.items[1:], args_of(pattern), strict=True):
            yield from _states(*pair)
    else:  # The rule does not match, so it may as well mean what it does for other callers.
        yield from ((variable, GROUND if GROUND in subterms(pattern) else FREE) for variable in term.variables)
