"""Sets of terms, kept argument by argument: `f(1,a)` and `f(2,b)` together also let in `f(1,b)`."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ggp.gdl.rules import Relation, relation_of
from ggp.gdl.terms import Expr, args_of, is_variable, name_of

# Deeper than this, a set stands for anything. So terms that nest for ever do not make it grow for ever.
_DEEPEST = 6


@dataclass(frozen=True)
class Values:
    """Some symbols, and for each function the sets of its arguments."""

    symbols: frozenset[str] = frozenset()
    compounds: Mapping[Relation, tuple["Values", ...]] = field(default_factory=dict)
    is_anything: bool = False

    def __bool__(self) -> bool:
        return bool(self.symbols or self.compounds or self.is_anything)

    def __contains__(self, term: Expr) -> bool:
        if self.is_anything or isinstance(term, str):
            return self.is_anything or term in self.symbols
        columns = self.compounds.get(relation_of(term))
        return columns is not None and all(map(Values.__contains__, columns, args_of(term)))

    def __or__(self, other: "Values") -> "Values":
        if self.is_anything or other.is_anything:
            return ANYTHING
        compounds = dict(self.compounds)
        for function, columns in other.compounds.items():
            own = compounds.get(function)
            compounds[function] = tuple(map(Values.__or__, own, columns)) if own else columns
        return Values(self.symbols if other.symbols <= self.symbols else self.symbols | other.symbols, compounds)

    def __and__(self, other: "Values") -> "Values":
        if self.is_anything or other.is_anything:
            return other if self.is_anything else self
        shared = {
            function: tuple(map(Values.__and__, columns, other.compounds[function]))
            for function, columns in self.compounds.items()
            if function in other.compounds
        }
        return Values(self.symbols & other.symbols, {name: own for name, own in shared.items() if all(own)})

    def without(self, symbols: Iterable[str]) -> "Values":
        return self if self.is_anything else Values(self.symbols.difference(symbols), self.compounds)

    def cut_short(self, depth: int = _DEEPEST) -> "Values":
        """The set with `ANYTHING` in place of the compounds that lie deeper than this."""
        if not self.compounds:
            return self
        if not depth:
            return ANYTHING
        compounds = {name: tuple(x.cut_short(depth - 1) for x in own) for name, own in self.compounds.items()}
        return Values(self.symbols, compounds)

    @property
    def size(self) -> float:
        if self.is_anything:
            return math.inf
        return len(self.symbols) + sum(math.prod(x.size for x in own) for own in self.compounds.values())

    def terms(self) -> list[Expr]:
        """All the terms of the set, in a fixed order. There may be very many, so ask for the size first."""
        compounds = (
            (name, *row)
            for name, arity in sorted(self.compounds)
            for row in itertools.product(*map(Values.terms, self.compounds[name, arity]))
        )
        return [*sorted(self.symbols), *compounds]


NOTHING = Values()
ANYTHING = Values(is_anything=True)


def values_among(terms: Iterable[Expr]) -> Values:
    """The least set with these ground terms."""
    symbols = set()
    rows = defaultdict(list)
    for term in terms:
        if isinstance(term, str):
            symbols.add(term)
        else:
            rows[relation_of(term)].append(args_of(term))
    compounds = {function: tuple(map(values_among, zip(*own, strict=True))) for function, own in rows.items()}
    return Values(frozenset(symbols), compounds)


class Bindings(dict[str, Values]):
    """What the variables of a rule can be. One that is not listed can be anything."""

    def values_of(self, term: Expr) -> Values:
        if isinstance(term, str):
            return self.get(term, ANYTHING) if is_variable(term) else Values(frozenset([term]))
        return Values(compounds={relation_of(term): tuple(map(self.values_of, args_of(term)))})

    def narrow(self, pattern: Expr, values: Values) -> bool:
        """Keep what puts the pattern among the values. False if nothing does."""
        if values.is_anything:
            return True
        if is_variable(pattern):
            left = self.values_of(pattern) & values
            self[name_of(pattern)] = left
            return bool(left)
        if isinstance(pattern, str):
            return pattern in values.symbols
        columns = values.compounds.get(relation_of(pattern))
        return columns is not None and all(map(self.narrow, args_of(pattern), columns))
