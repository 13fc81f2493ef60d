"""The lines of a game's rules, each with those that are indented under it."""

import functools
from dataclasses import dataclass, field
from importlib import resources
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from ggp.core.source import TOP, Position, Source, SourceLimitError, error

MAX_CHARACTERS = 200_000
MAX_NESTING = 100


class Word(NamedTuple):
    """A word, with its place in the text."""

    text: str
    position: Position


@dataclass
class Line:
    """A line, such as `base bomb > killBoth scoreChange=1`."""

    left: list[Word]
    """The words before the arrow, or all if there is none."""
    right: list[Word] | None
    """The words after the arrow."""
    fields: dict[str, Word]
    """The value of each field, with the place where the field begins. Of two with one name the last counts."""
    children: list["Line"] = field(default_factory=list)

    @property
    def head(self) -> Word:
        return self.left[0]

    @property
    def indent(self) -> int:
        """The characters before the first word. A tab counts as one, as in the framework."""
        return self.head.position.column - 1


def outline_of(source: Source) -> Line:
    """The first line, with all the others under it. Raises `SourceError` at the first syntax error."""
    if len(source.text) > MAX_CHARACTERS:
        cause = f"the rules are longer than the limit of {MAX_CHARACTERS:,} characters"
        raise SourceLimitError(source, error(TOP, cause))
    try:
        lines: list[Line] = _parser().parse(source.text + "\n")  # type: ignore[assignment]
    except UnexpectedInput as failure:
        cause = "a line has words, one arrow with a space on each side, and fields such as speed=0.5 with no spaces"
        raise source.fault(Position(failure.line, failure.column), f"this cannot be read: {cause}") from None
    if not lines:
        raise source.fault(TOP, "there are no rules")
    above = [lines[0]]
    for line in lines[1:]:
        while above and above[-1].indent >= line.indent:
            above.pop()
        if not above:
            raise source.fault(line.head.position, f"this must be indented under {lines[0].head.text}")
        if len(above) > MAX_NESTING:
            cause = f"lines nest deeper than the limit of {MAX_NESTING} levels"
            raise SourceLimitError(source, error(line.head.position, cause))
        above[-1].children.append(line)
        above.append(line)
    return lines[0]


class _Lines(Transformer[Token, list[Line]]):
    def start(self, lines: list[Line]) -> list[Line]:
        return lines

    def words(self, tokens: list[Token]) -> list[Token]:
        return tokens

    def line(self, parts: tuple[Token, list[Token]] | tuple[Token, list[Token], list[Token]]) -> Line:
        first, *sides = parts
        left, *right = ([_word(token) for token in side if token.type == "WORD"] for side in sides)
        given = [_word(token) for side in sides for token in side if token.type == "FIELD"]
        fields = {word.text.partition("=")[0]: word._replace(text=word.text.partition("=")[2]) for word in given}
        return Line([_word(first), *left], right[0] if right else None, fields)


def _word(token: Token) -> Word:
    return Word(token.value, Position(token.line or 1, token.column or 1))


@functools.cache
def _parser() -> Lark:
    grammar = resources.files("ggp.vgdl.reading").joinpath("vgdl.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Lines())
