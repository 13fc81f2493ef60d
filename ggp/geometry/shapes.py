"""Terms as rows of a table: `(at (square 1 2) king)` has the shape `(at (square ? ?) ?)` and three arguments."""

import functools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ggp.gdl.terms import is_numeral

Row = tuple[str, ...]

_ARGUMENT = re.compile(r"(?<= )[^\s()]+")


class Flat(NamedTuple):
    """A term as its shape and its arguments."""

    shape: str
    args: Row


@functools.lru_cache(maxsize=1 << 16)
def flatten(term: str) -> Flat:
    """The shape and the arguments of a term."""
    return Flat(_ARGUMENT.sub("?", term), tuple(_ARGUMENT.findall(term)))


def name_in(shape: str) -> str:
    """The first symbol of a shape or a term."""
    return shape.lstrip("(").partition(" ")[0]


def pick(row: Sequence[str], positions: Iterable[int]) -> Row:
    """The items of a row at these positions."""
    return tuple([row[position] for position in positions])


def natural(text: str) -> tuple[tuple[int, str], ...]:
    """A sort key that puts `c2` before `c10`."""
    parts = re.findall("^-[0-9]{1,9}|[0-9]{1,9}|[^0-9]+", text)
    return tuple((int(part), "") if is_numeral(part) else (0, part) for part in parts)
