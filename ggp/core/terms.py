"""Roles, facts, moves and percepts as *canonical text*.

Such text hashes quickly, nests to any depth, and means the same to every engine and process.
"""

import re
from collections.abc import Iterable, Mapping

from ggp.errors import UsageError
from ggp.wording import printable

TOKEN = re.compile(r"[()]|[^\s()]+")


class Term(str):
    """A role, fact, move or percept. It is its own canonical KIF text, so `term == "(mark 1 2)"` works."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """The first symbol: `mark` for `(mark 1 2)`, and `noop` for `noop`."""
        return parts_of(self)[0]

    @property
    def args(self) -> tuple["Term", ...]:
        """The arguments: `("1", "2")` for `(mark 1 2)`, and none for a bare symbol."""
        return tuple(map(Term, parts_of(self)[1:]))


def sorted_terms(texts: Iterable[str]) -> tuple[Term, ...]:
    """Canonical texts as terms, in the order in which an engine lists moves and percepts."""
    return tuple(map(Term, sorted(texts)))


def split_items(text: str) -> list[str]:
    """The outermost symbols and lists of KIF text, each as it was written."""
    items = []
    depth = 0
    start = 0
    for token in TOKEN.finditer(text):
        if depth == 0:
            start = token.start()
        if token[0] == "(":
            depth += 1
        elif token[0] == ")":
            depth -= 1
        if depth == 0:
            items.append(text[start : token.end()])
        elif depth < 0:
            break
    if depth:
        raise UsageError(f"unbalanced parentheses in {printable(text)}")
    return items


def parts_of(text: str) -> tuple[str, ...]:
    """The name and the arguments of a term in canonical text."""
    if text[0] != "(":
        return (text,)
    inside = text[1:-1]
    return tuple(split_items(inside) if "(" in inside else inside.split(" "))


def canonical(text: str) -> str:
    """KIF text in lower case with single spaces, and `(noop)` as `noop`."""
    spaced = " ".join(TOKEN.findall(text.lower())).replace("( ", "(").replace(" )", ")")
    return re.sub(r"\(([^ ()]+)\)", r"\1", spaced)


def rename(text: str, names: Mapping[str, str]) -> str:
    """KIF text with each symbol replaced by its entry in `names`, if it has one."""
    return TOKEN.sub(lambda token: names.get(token[0], token[0]), text)
