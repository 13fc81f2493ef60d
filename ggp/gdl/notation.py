"""Showing terms the way that their author writes them."""

from collections.abc import Iterable, Mapping

from ggp.core.terms import parts_of
from ggp.gdl.infix import NAMELESS, TUPLE, sign_of
from ggp.gdl.nodes import Node
from ggp.gdl.numbers.built_ins import HOLDS
from ggp.gdl.terms import Expr, args_of, name_of

_CONNECTIVES = {"and": " & ", "or": " | "}


class Notation:
    """The notation of KIF, in which all terms are kept. Subclasses translate to and from other notations."""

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
    """The infix notation, as in `~true(cell(X,Y,b))`."""

    is_infix = True

    def __init__(self, sentences: Iterable[Node]) -> None:
        symbols = (node for sentence in sentences for node in sentence.walk() if node.spelling)
        self._written = {node.symbol: node.written or node.spelling for node in symbols}
        self._formulas: dict[str, tuple[Expr, list[str]]] = {}
        self.has_tuples = NAMELESS in self._written

    def show(self, text: str) -> str:
        name, *args = parts_of(text)
        if name == "not" and len(args) == 1:
            return f"~{self.show(args[0])}"
        if name in _CONNECTIVES and args:
            return f"({_CONNECTIVES[name].join(map(self.show, args))})"
        if name in self._formulas and args:
            term, variables = self._formulas[name]
            shown = self._formula(term, dict(zip(variables, args, strict=False)))
            return shown if args[len(variables) :] in ([], [HOLDS]) else f"{shown} = {self.show(args[-1])}"
        return self._compound(name, list(map(self.show, args)))

    def _formula(self, term: Expr, values: Mapping[str, str]) -> str:
        if isinstance(term, str):
            return self.show(values.get(term, term))
        sign = sign_of(name_of(term))
        operands = [self._formula(arg, values) for arg in args_of(term)]
        if not sign:
            return self._compound(name_of(term), operands)
        if len(operands) > 1:
            return "(" + f" {sign} ".join(operands) + ")"
        return f"|{operands[0]}|" if sign == "|" else sign + operands[0]

    def _compound(self, name: str, args: list[str]) -> str:
        if name == TUPLE and self.has_tuples:
            return f"({args[0]},)" if len(args) == 1 else f"({','.join(args)})"
        word = self._written.get(name) or (name[1:].replace("_", "").capitalize() if name[0] == "?" else name)
        return f"{word}({','.join(args)})" if args else word
