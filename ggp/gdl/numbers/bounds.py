"""The limit for numbers that feed on themselves, where the rules set none."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from ggp.core.source import Position
from ggp.gdl.numbers.values import NOTHING, Values
from ggp.gdl.rules import Relation

_USUAL_LIMITS = (1000, 500, 200, 100, 50)
_HIGHEST_LIMIT = 10_000
_NUMBER = re.compile(r"-?\d+(\.\d+)?")

TermPath: TypeAlias = tuple[tuple[Relation, int], ...]
"""The way from an atom down to one of its terms: a name with its arity, and which argument."""


class Excess(NamedTuple):
    """The first numbers beyond the limit that may come to one place, and a rule that puts them there."""

    position: Position
    numbers: set[str]


class Bound:
    """A limit on how far numbers may be from zero. It notes those that it turns away, and admits the sheet's own."""

    def __init__(self, limit: int, written: frozenset[str]) -> None:
        self.limit = limit
        self.excesses: dict[TermPath, Excess] = {}
        self._written = written

    def admitted(self, old: Values, new: Values, position: Position, widens: bool, path: TermPath = ()) -> Values:
        """The new values that are within the limit.

        With `widens`, numbers that are still spreading go to the limit at once. Abstract interpretation calls that
        widening.
        """
        if new.is_anything or old.is_anything:
            return new
        fresh = set(filter(_NUMBER.fullmatch, new.symbols - old.symbols - self._written))
        beyond = {number for number in fresh if abs(float(number)) > self.limit}
        if beyond:
            self.excesses.setdefault(path, Excess(position, set())).numbers.update(beyond)
        symbols = new.symbols - beyond
        within = [int(float(number)) for number in fresh - beyond] if widens else []
        if within:
            lowest = -self.limit if min(within) < 0 else 0
            highest = self.limit if max(within) > 0 else 0
            symbols = symbols.union(map(str, range(lowest, highest + 1)))
        compounds = {}
        for function, columns in new.compounds.items():
            pairs = enumerate(zip(old.compounds.get(function, [NOTHING] * len(columns)), columns, strict=True))
            kept = tuple(self.admitted(*pair, position, widens, (*path, (function, place))) for place, pair in pairs)
            if all(kept):
                compounds[function] = kept
        return Values(symbols, compounds)


def bounds_to_try(symbols: Iterable[str]) -> list[Bound]:
    """The bounds to try, widest first. The first has room for twice the largest number among a sheet's symbols."""
    written = frozenset(filter(_NUMBER.fullmatch, symbols))
    roomy = int(min(_HIGHEST_LIMIT, 2 * max((abs(float(number)) for number in written), default=0)))
    limits = (roomy, *_USUAL_LIMITS) if roomy > _USUAL_LIMITS[0] else _USUAL_LIMITS
    return [Bound(limit, written) for limit in limits]
