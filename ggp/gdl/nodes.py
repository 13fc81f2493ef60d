"""The trees that rulesheets are read into. They know where they stand in the text."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ggp.core.source import Position
from ggp.gdl.terms import Expr

MAX_NESTING = 200


class Node(NamedTuple):
    """A symbol or a list. `spelling` is the symbol in KIF, and is empty for a list."""

    position: Position
    spelling: str
    items: tuple["Node", ...] = ()
    depth: int = 0
    written: str = ""
    """The symbol as its author wrote it, if that was not in KIF."""

    @property
    def symbol(self) -> str:
        return self.spelling.lower()

    @property
    def is_variable(self) -> bool:
        return self.spelling.startswith("?")

    @property
    def variables(self) -> list[str]:
        """The variables of the tree, in reading order and each once."""
        return list(dict.fromkeys(node.symbol for node in self.walk() if node.is_variable))

    def to_expr(self) -> Expr:
        """The tree without its positions. A list of one symbol becomes that symbol: `(noop)` is `noop`."""
        if self.spelling:
            return self.symbol
        return self.items[0].to_expr() if len(self.items) == 1 else tuple(map(Node.to_expr, self.items))

    def walk(self) -> Iterator["Node"]:
        """This tree and all the trees in it, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.items))

    def respelt(self, spellings: Mapping[str, str]) -> "Node":
        """The tree with some of its symbols replaced."""
        if self.spelling:
            return self._replace(spelling=spellings.get(self.spelling, self.spelling))
        return self._replace(items=tuple([item.respelt(spellings) for item in self.items]))


class TooDeep(Exception):
    """A tree nests past the limit. The argument is its position."""


def list_of(position: Position, items: list[Node]) -> Node:
    """A list of trees. Raises `TooDeep` if it nests past the limit."""
    depth = 1 + max([item.depth for item in items], default=0)
    if depth > MAX_NESTING:
        raise TooDeep(position)
    return Node(position, "", tuple(items), depth)


def form(position: Position, *parts: Node | str) -> Node:
    """A name with its arguments, which are trees or symbols. Without any, it is the bare name."""
    items = [Node(position, part) if isinstance(part, str) else part for part in parts]
    return items[0] if len(items) == 1 else list_of(position, items)


def rule_of(head: Node, *conditions: Node) -> Node:
    """A rule, or without conditions a fact."""
    return form(head.position, "<=", head, *conditions) if conditions else head


def tree_of(position: Position, expr: Expr) -> Node:
    """An expression as a tree, all at one position."""
    return form(position, expr) if isinstance(expr, str) else form(position, *(tree_of(position, x) for x in expr))
