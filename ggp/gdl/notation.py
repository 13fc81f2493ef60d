"""Showing terms the way that their author writes them."""

from collections.abc import Iterable

from ggp.gdl.nodes import Node
from ggp.gdl.terms import parts_of

_CONNECTIVES = {"and": " & ", "or": " | "}


class Notation:
    """That of KIF, in which all terms are kept."""

    is_infix = False
    has_operations = False
    """Whether it is Stanford's dialect."""

    def show(self, text: str) -> str:
        """A term, a condition or a name, given in KIF."""
        return text

    def term(self, node: Node) -> Node:
        """A term that was read apart from its sheet, with the sheet's symbols."""
        return node

    def question(self, node: Node) -> Node:
        """An infix condition that was read apart from its sheet, as the sheet's rules would have it."""
        return node


class InfixNotation(Notation):
    """Such as `~true(cell(X,Y,b))`."""

    is_infix = True

    def __init__(self, sentences: Iterable[Node]) -> None:
        symbols = (node for sentence in sentences for node in sentence.walk() if node.spelling)
        self._written = {node.symbol: node.written or node.spelling for node in symbols}

    def show(self, text: str) -> str:
        name, *args = parts_of(text)
        if name == "not" and len(args) == 1:
            return f"~{self.show(args[0])}"
        if name in _CONNECTIVES and args:
            return f"({_CONNECTIVES[name].join(map(self.show, args))})"
        word = self._written.get(name) or (name[1:].replace("_", "").capitalize() if name[0] == "?" else name)
        return f"{word}({','.join(map(self.show, args))})" if args else word
