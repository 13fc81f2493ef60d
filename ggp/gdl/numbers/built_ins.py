"""The relations that a dialect asks to have tabulated."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from ggp.core.source import Position
from ggp.gdl.nodes import Node
from ggp.gdl.terms import Expr

MOST_ROWS = 100_000
"""The limit for all the calculations of a sheet together."""
HOLDS = "yes"
"""The result of a calculation that is only a test."""


class Unsupported(Exception):
    """A calculation has a result in the sheet's own language that we cannot give. The argument is the cause."""


class Calculation(NamedTuple):
    """`(NAME VARIABLES... RESULT)` is to hold for each result that the values of the variables give."""

    position: Position
    name: str
    variables: list[str]
    results: Callable[[Mapping[str, Expr]], Iterable[Expr]]


class Comparison(NamedTuple):
    """`(NAME LEFT RIGHT)` is to hold if the key of the left is the lower. A term whose key is None is in no order."""

    position: Position
    name: str
    variables: list[str]
    key: Callable[[Expr], Any]
    or_equal: bool

    def holds(self, left: Expr, right: Expr) -> bool:
        low = self.key(left)
        high = self.key(right)
        return low is not None and high is not None and (low <= high if self.or_equal else low < high)


class Count(NamedTuple):
    """`(NAME VARIABLES... N)` is to say for how many values of the counted variables the condition holds."""

    position: Position
    name: str
    variables: list[str]
    counted: list[str]
    condition: Node
    members: str
    """The name for the relation of the variables and the counted ones."""


BuiltIn: TypeAlias = Calculation | Comparison | Count
