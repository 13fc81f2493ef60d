"""Invariants: what holds in every state that a game can reach, such as "a cell has one content".

Random games suggest them. Until `Reachable` has proven one, it is only a guess.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.terms import parts_of
from ggp.reasoner.proving.formula import Formula
from ggp.runtime.arrays import WordTable
from ggp.runtime.bits import unpack_flags

_MOST_ARGUMENTS = 5


class Invariant(NamedTuple):
    """A statement that at most one of some facts is true, or that at least one is."""

    facts: tuple[int, ...]
    is_at_most_one: bool

    def holds_in(self, state: set[int]) -> bool:
        count = len(state.intersection(self.facts))
        return count <= 1 if self.is_at_most_one else count >= 1

    def is_broken(self, formula: Formula, facts: Sequence[int]) -> int:
        """The literal that says that the invariant is broken, given those of a state's facts."""
        own = [facts[fact] for fact in self.facts]
        return formula.at_least(2, own) if self.is_at_most_one else -formula.any_of(own)


def guess_invariants(facts: Sequence[str], sample: WordTable) -> list[list[Invariant]]:
    """The invariants that hold in some states, in *families* that say the same of different cells or roles."""
    is_true = np.ascontiguousarray(unpack_flags(sample, len(facts)).T)
    families = []
    for groups in groups_of(facts):
        counts = {group: is_true[list(group)].sum(axis=0) for group in groups}
        if all(own.max() <= 1 for own in counts.values()):
            families.append([Invariant(group, True) for group in groups if len(group) > 1])
            families.append([Invariant(group, False) for group in groups if counts[group].min() == 1])
    return [family for family in families if family]


def groups_of(facts: Sequence[str]) -> Iterator[list[tuple[int, ...]]]:
    """For each relation and each choice of its arguments, its facts in groups that agree on those."""
    relations: dict[tuple[str, int], dict[int, list[str]]] = defaultdict(dict)
    for number, fact in enumerate(facts):
        name, *arguments = parts_of(fact)
        relations[name if arguments else "", len(arguments)][number] = arguments
    for (_, arity), rows in relations.items():
        for size in range(max(arity, 1) if arity <= _MOST_ARGUMENTS else 1):
            for places in itertools.combinations(range(arity), size):
                groups = defaultdict(list)
                for number, arguments in rows.items():
                    groups[tuple(arguments[place] for place in places)].append(number)
                yield list(map(tuple, groups.values()))
