"""From text, in prefix or infix syntax, to trees that know where they stand."""

import contextlib
import functools
from collections.abc import Iterator
from importlib import resources
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from ggp.core.source import Position, Source, SourceLimitError, error
from ggp.gdl.infix import InfixFault, InfixLimit, InfixNodes, code_of, is_infix, position_of
from ggp.gdl.nodes import MAX_NESTING, Node, TooDeep, list_of
from ggp.gdl.spelling_out import spelt_out


def parse(source: Source) -> tuple[Node, ...]:
    """The sentences of a rulesheet. Raises `SourceError` at the first syntax error."""
    with faults_in(source):
        if is_infix(source.text):
            return spelt_out(cast(tuple[Node, ...], _parser("infix").parse(code_of(source))))
        forms = cast(tuple[Node, ...], _parser("kif").parse(source.text))
    if len(forms) == 1 and any(item.items for item in forms[0].items[:1]):
        return forms[0].items  # The whole sheet stands in one pair of parentheses, as in a START message.
    return forms


@contextlib.contextmanager
def faults_in(source: Source) -> Iterator[None]:
    """Makes a `SourceError` of what goes wrong in reading or translating a text."""
    try:
        yield
    except UnexpectedCharacters as failure:
        raise source.fault(Position(failure.line, failure.column), f"unexpected character {failure.char!r}") from None
    except UnexpectedToken as failure:
        raise source.fault(*_explain(failure)) from None
    except InfixLimit as failure:
        raise SourceLimitError(source, error(*failure.args)) from None
    except InfixFault as failure:
        raise source.fault(*failure.args) from None
    except TooDeep as failure:
        problem = error(failure.args[0], f"terms nest deeper than the limit of {MAX_NESTING} levels")
        raise SourceLimitError(source, problem) from None


def _explain(failure: UnexpectedToken) -> tuple[Position, str]:
    token = failure.token
    unclosed = _open_parentheses(failure)
    if unclosed and token in ("", ".", ":-", "::"):
        return position_of(unclosed[0]), "this ( is never closed"
    if token.type == "$END":
        return position_of(token), "the text ends in the middle of a rule"
    return position_of(token), "this ) closes nothing" if token == ")" and not unclosed else f"unexpected {token.value}"


def _open_parentheses(failure: UnexpectedToken) -> list[Token]:
    return [value for value in failure.state.value_stack if isinstance(value, Token) and value == "("]


class _KifNodes(Transformer[Token, tuple[Node, ...]]):
    def start(self, forms: list[Node]) -> tuple[Node, ...]:
        return tuple(forms)

    def symbol(self, children: list[Token]) -> Node:
        return Node(position_of(children[0]), children[0].value)

    def parenthesised(self, children: list[Token | Node]) -> Node:
        return list_of(position_of(cast(Token, children[0])), cast(list[Node], children[1:]))


@functools.cache
def _parser(syntax: str) -> Lark:
    """The parser for one syntax. Infix needs the contextual lexer, since `not` and `<` may be operators or names."""
    grammar = resources.files("ggp.gdl").joinpath(f"{syntax}.lark").read_text(encoding="utf-8")
    lexer, nodes = ("basic", _KifNodes()) if syntax == "kif" else ("contextual", InfixNodes())
    return Lark(grammar, parser="lalr", lexer=lexer, transformer=nodes)
