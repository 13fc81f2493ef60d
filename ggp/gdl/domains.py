"""Which facts a game can ever hold, as far as the form of its rules tells."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from ggp.core.terms import parts_of
from ggp.gdl.rules import FEEDS, TRUE, Relation, Rule, relation_of
from ggp.gdl.terms import Expr, args_of, compound, is_variable

Place: TypeAlias = tuple[Relation, int]
"""An argument of a relation or of a function."""

_ANYTHING = ("?", 0)


class Domains:
    """The symbols that may stand at each place. The sets may be too large, but are never too small."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._symbols: dict[Place, set[Relation]] = defaultdict(set)
        flows = []
        for rule in rules:
            uses = [use for literal in rule.body if literal.binds for use in _terms_in(literal.atom, literal.relation)]
            for path, term in _terms_in(rule.head, rule.relation, FEEDS.get(rule.relation)):
                if is_variable(term):
                    flows.append((path[-1], [source for source, used in uses if used == term]))
                else:
                    self._symbols[path[-1]].add(relation_of(term))
        is_growing = True
        while is_growing:
            widened = [self._widen(place, sources) for place, sources in flows]
            is_growing = any(widened)

    def allows(self, fact: str) -> bool:
        """Whether a fact may occur. The answer is False only if it is true in no state of the game."""
        pending = [((TRUE, 0), fact)]
        while pending:
            place, term = pending.pop()
            name, *args = parts_of(term)
            symbols = self._symbols.get(place, set())
            if _ANYTHING not in symbols:
                if (name, len(args)) not in symbols:
                    return False
                pending += [(((name, len(args)), index), arg) for index, arg in enumerate(args)]
        return True

    def has(self, symbol: Relation) -> bool:
        """Whether a symbol may stand anywhere at all."""
        return any(symbol in symbols for symbols in self._symbols.values())

    def misfit_in(self, atom: Expr) -> tuple[Expr, set[Relation]] | None:
        """An outermost term of an atom that can never stand where it does, with the symbols that can."""
        terms = sorted(_terms_in(atom, relation_of(atom)), key=lambda found: (len(found[0]), found[0][-1][1]))
        for path, term in terms:
            allowed = self._symbols_along(path)
            if allowed is not None and not is_variable(term) and relation_of(term) not in allowed:
                return term, allowed
        return None

    def values_of(self, variable: str, atom: Expr) -> set[Relation] | None:
        """The symbols that a variable may stand for in an atom. None if it is not there, or may be anything."""
        paths = (path for path, term in _terms_in(atom, relation_of(atom)) if term == variable)
        limits = [symbols for symbols in map(self._symbols_along, paths) if symbols is not None]
        return set.intersection(*limits) if limits else None

    def terms_at(self, place: Place, most: int, above: tuple[Place, ...] = ()) -> list[Expr] | None:
        """All that may stand at a place. None if that may be more than `most` terms."""
        if _ANYTHING in self._symbols[place] or place in above:
            return None
        terms: list[Expr] = []
        for function in sorted(self._symbols[place]):
            rows = self._rows(function, most - len(terms), (*above, place))
            if rows is None:
                return None
            terms += [compound(function[0], *row) for row in rows]
        return terms

    def _rows(self, relation: Relation, most: int, above: tuple[Place, ...]) -> list[tuple[Expr, ...]] | None:
        """All the arguments that a function may have, or None if there may be more than `most` rows."""
        columns = [self.terms_at((relation, index), most, above) for index in range(relation[1])]
        known = [column for column in columns if column is not None]
        is_few = len(known) == len(columns) and math.prod(map(len, known)) <= most
        return list(itertools.product(*known)) if is_few else None

    def _widen(self, place: Place, sources: list[tuple[Place, ...]]) -> bool:
        """Add to a place the symbols that all the sources of its variable allow. Returns whether any were new."""
        limits = [symbols for symbols in map(self._symbols_along, sources) if symbols is not None]
        new = (set.intersection(*limits) if limits else {_ANYTHING}) - self._symbols[place]
        self._symbols[place] |= new
        return bool(new)

    def _symbols_along(self, path: tuple[Place, ...]) -> set[Relation] | None:
        """The symbols at the end of a path of places, or None if anything may stand on the way."""
        return None if any(_ANYTHING in self._symbols[place] for place in path) else self._symbols[path[-1]]


def places_of(atom: Expr, term: Expr) -> list[Place]:
    """Where a term stands in an atom."""
    return [path[-1] for path, found in _terms_in(atom, relation_of(atom)) if found == term]


def _terms_in(atom: Expr, *relations: Relation | None) -> Iterator[tuple[tuple[Place, ...], Expr]]:
    """Each term of an atom, with the places that lead down to it, if the atom is of any of these relations."""
    pending: list[tuple[tuple[Place, ...], Expr]] = [
        (((relation, index),), arg) for relation in filter(None, relations) for index, arg in enumerate(args_of(atom))
    ]
    while pending:
        found = pending.pop()
        yield found
        path, term = found
        pending += [((*path, (relation_of(term), index)), arg) for index, arg in enumerate(args_of(term))]
