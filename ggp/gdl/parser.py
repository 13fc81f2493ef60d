"""From text, in prefix or infix syntax, to trees that know where they stand."""

import functools
import re
from collections.abc import Iterator
from importlib import resources
from typing import NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from ggp.gdl.source import TOP, Position, Source, SourceLimitError, error
from ggp.gdl.terms import Expr

MAX_NESTING = 200


class Node(NamedTuple):
    """A symbol or a list. `spelling` is the symbol as it was written, and is empty for a list."""

    position: Position
    spelling: str
    items: tuple["Node", ...] = ()
    depth: int = 0

    @property
    def symbol(self) -> str:
        return self.spelling.lower()

    def to_expr(self) -> Expr:
        """A list of one symbol is that symbol: `(noop)` is `noop`."""
        if self.spelling:
            return self.symbol
        return self.items[0].to_expr() if len(self.items) == 1 else tuple(map(Node.to_expr, self.items))

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.items))


def parse(source: Source) -> tuple[Node, ...]:
    """The sentences of a rulesheet. Raises `SourceError` at the first syntax error."""
    syntax = "infix" if _is_infix(source.text) else "kif"
    try:
        forms = cast(tuple[Node, ...], _parser(syntax).parse(source.text))
    except UnexpectedCharacters as failure:
        raise source.fault(Position(failure.line, failure.column), f"unexpected character {failure.char!r}") from None
    except UnexpectedToken as failure:
        raise source.fault(*_explain(failure)) from None
    except _TooDeep as failure:
        problem = error(failure.args[0], f"terms nest deeper than the limit of {MAX_NESTING} levels")
        raise SourceLimitError(source, problem) from None
    if len(forms) == 1 and any(item.items for item in forms[0].items[:1]):
        return forms[0].items  # The whole sheet stands in one pair of parentheses, as in a START message.
    return forms


def _is_infix(text: str) -> bool:
    code = re.sub(r"[;%].*|[\u200b\ufeff]", "", text).lstrip()
    if code.startswith("(") or re.search(r"\(\s*role\s+[^\s,]", code, re.IGNORECASE):
        return False
    return re.search(r"\w\s*\(|:-", code) is not None


def _explain(failure: UnexpectedToken) -> tuple[Position, str]:
    token = failure.token
    if token.type != "$END":
        closes_nothing = token == ")" and not _open_parentheses(failure)
        return _position(token), "this ) closes nothing" if closes_nothing else f"unexpected {token.value}"
    if unclosed := _open_parentheses(failure):
        return _position(unclosed[0]), "this ( is never closed"
    return _position(token), "the text ends in the middle of a rule"


def _open_parentheses(failure: UnexpectedToken) -> list[Token]:
    return [value for value in failure.state.value_stack if isinstance(value, Token) and value == "("]


class _TooDeep(Exception):
    pass


def _position(token: Token) -> Position:
    return Position(token.line, token.column) if token.line and token.column else TOP


def _list(position: Position, items: list[Node]) -> Node:
    depth = 1 + max([item.depth for item in items], default=0)
    if depth > MAX_NESTING:
        raise _TooDeep(position)
    return Node(position, "", tuple(items), depth)


def _operation(operator: str, operands: list[Node]) -> Node:
    position = operands[0].position
    return _list(position, [Node(position, operator), *operands])


class _KifNodes(Transformer[Token, tuple[Node, ...]]):
    def start(self, forms: list[Node]) -> tuple[Node, ...]:
        return tuple(forms)

    def symbol(self, children: list[Token]) -> Node:
        return Node(_position(children[0]), children[0].value)

    def parenthesised(self, children: list[Token | Node]) -> Node:
        return _list(_position(cast(Token, children[0])), cast(list[Node], children[1:]))


class _InfixNodes(_KifNodes):
    """Builds the same trees as the prefix syntax gives."""

    def term(self, children: list[Token | Node]) -> Node:
        name = cast(Token, children[0])
        position = _position(name)
        if arguments := cast(list[Node], children[2:]):
            return _list(position, [Node(position, name.value), *arguments])
        if name == "_":
            return Node(position, f"?_{position.line}_{position.column}")
        if name[0].isupper() or name[0] == "_":
            # Case tells infix variables apart, so it has to survive folding.
            return Node(position, "?" + name[0] + re.sub("([a-z])", r"_\1", name[1:].replace("_", "__")))
        return Node(position, name.value)

    def negation(self, children: list[Token | Node]) -> Node:
        return _operation("not", [cast(Node, children[1])])

    def both(self, children: list[Node]) -> Node:
        return _operation("and", children)

    def either(self, children: list[Node]) -> Node:
        return _operation("or", children)

    def rule(self, children: list[Node]) -> Node:
        head, body = children
        is_conjunction = bool(body.items) and body.items[0].spelling == "and"
        return _operation("<=", [head, *(body.items[1:] if is_conjunction else [body])])


@functools.cache
def _parser(syntax: str) -> Lark:
    grammar = resources.files("ggp.gdl").joinpath(f"{syntax}.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_KifNodes() if syntax == "kif" else _InfixNodes())
