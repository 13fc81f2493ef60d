"""The facts that are on no grid, as counters and tables."""

import dataclasses
import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence

from ggp.boards.scene import SidebarCounter, SidebarEntry, SidebarTable
from ggp.core.terms import parts_of
from ggp.geometry.sample import FactSample
from ggp.geometry.shapes import flatten, name_in, natural


class Sidebar:
    """Sorts facts into counters and tables."""

    def __init__(self, roles: Sequence[str], sample: FactSample, counts: Mapping[str, list[list[str]]]) -> None:
        """`counts` has the names of the facts that count things in places, each with its ring if it has one."""
        self._counted = counts
        self._roles = list(roles)
        self._several = {name_in(shape) for shape in sample.rows if not self._is_counter(sample, shape)}

    def sort(self, facts: Iterable[str], old: Collection[str]) -> tuple[list[SidebarCounter], list[SidebarTable]]:
        """The counters and the tables for some facts. Those that are not in `old` are marked as new."""
        counters = []
        tables = []
        in_order = sorted(facts, key=lambda fact: (parts_of(fact)[0], natural(fact)))
        for name, group in itertools.groupby(in_order, lambda fact: parts_of(fact)[0]):
            own = list(group)
            is_table = name in self._several or name in self._counted
            if is_table or not self._are_one_per_role([flatten(fact).args for fact in own]):
                table = _table(name, own, old)
                ring = self._counted.get(name, [])
                tables.append(dataclasses.replace(table, has_counts=name in self._counted, ring=ring))
            else:
                counters += [self._counter(fact, fact not in old) for fact in own]
        return counters, tables

    def _is_counter(self, sample: FactSample, shape: str) -> bool:
        return all(map(self._are_one_per_role, sample.tables(shape)))

    def _are_one_per_role(self, rows: Collection[Sequence[str]]) -> bool:
        """Whether at most one row names each role, and at most one names none."""
        return len({self._role_in(row) for row in rows}) == len(rows)

    def _role_in(self, args: Sequence[str]) -> int | None:
        named = [arg for arg in args if arg in self._roles]
        return self._roles.index(named[0]) if len(named) == 1 and len(args) > 1 else None

    def _counter(self, fact: str, is_new: bool) -> SidebarCounter:
        name, *args = parts_of(fact)
        role = self._role_in(args)
        return SidebarCounter(
            name, " ".join(arg for arg in args if role is None or arg != self._roles[role]), role, is_new
        )


def _table(name: str, facts: list[str], old: Collection[str]) -> SidebarTable:
    rows: dict[str, list[SidebarEntry]] = {}
    for fact in facts:
        _, *args = parts_of(fact)
        heading = args.pop(0) if len(args) > 1 else ""
        rows.setdefault(heading, []).append(SidebarEntry(" ".join(args) or name, fact not in old))
    return SidebarTable(name, list(rows.items()))
