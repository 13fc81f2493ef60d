"""The facts that are on no grid, as counters and tables."""

import dataclasses
import itertools
from collections.abc import Collection, Iterable, Sequence

from ggp.boards.inference.sample import Sample
from ggp.boards.scene import Counter, Entry, Table
from ggp.boards.shapes import flatten, name_in, natural
from ggp.core.terms import parts_of


class Sidelines:
    """Sorts facts into counters and tables."""

    def __init__(self, roles: Sequence[str], sample: Sample, counts: Iterable[str]) -> None:
        self._counted = set(map(name_in, counts))
        self._roles = list(roles)
        self._several = {name_in(shape) for shape in sample.rows if not self._is_counter(sample, shape)}

    def sort(self, facts: Iterable[str], old: Collection[str]) -> tuple[list[Counter], list[Table]]:
        """What is not in `old` is marked as new."""
        counters = []
        tables = []
        in_order = sorted(facts, key=lambda fact: (parts_of(fact)[0], natural(fact)))
        for name, group in itertools.groupby(in_order, lambda fact: parts_of(fact)[0]):
            own = list(group)
            if (
                name in self._several
                or name in self._counted
                or not self._are_apart([flatten(fact).args for fact in own])
            ):
                tables.append(dataclasses.replace(_table(name, own, old), has_counts=name in self._counted))
            else:
                counters += [self._counter(fact, fact not in old) for fact in own]
        return counters, tables

    def _is_counter(self, sample: Sample, shape: str) -> bool:
        return all(map(self._are_apart, sample.tables(shape)))

    def _are_apart(self, rows: Collection[Sequence[str]]) -> bool:
        """Whether there is at most one for each role, and one for none."""
        return len({self._role_in(row) for row in rows}) == len(rows)

    def _role_in(self, args: Sequence[str]) -> int | None:
        named = [arg for arg in args if arg in self._roles]
        return self._roles.index(named[0]) if len(named) == 1 and len(args) > 1 else None

    def _counter(self, fact: str, is_new: bool) -> Counter:
        name, *args = parts_of(fact)
        role = self._role_in(args)
        return Counter(name, " ".join(arg for arg in args if role is None or arg != self._roles[role]), role, is_new)


def _table(name: str, facts: list[str], old: Collection[str]) -> Table:
    rows: dict[str, list[Entry]] = {}
    for fact in facts:
        _, *args = parts_of(fact)
        heading = args.pop(0) if len(args) > 1 else ""
        rows.setdefault(heading, []).append(Entry(" ".join(args) or name, fact not in old))
    return Table(name, list(rows.items()))
