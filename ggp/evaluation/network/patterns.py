"""Patterns: the few facts that the rules test together to end a game, such as the four cells of a line.

A network over single facts learns lines slowly. So it also gets an input for each way in which a pattern can be partly
there, as long as nothing blocks it.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from ggp.core.propnet import FEEDBACK, FIRST_FACT, Propnet
from ggp.core.terms import parts_of
from ggp.evaluation.network.design import MOST_FACTS_IN_A_PATTERN, MOST_PATTERNS, Pattern
from ggp.runtime.arrays import WordTable
from ggp.runtime.bits import pack_flags, unpack_flags

_LEAST_FACTS = 3
_MOST_WORK = 150_000  # Terms handled, in about a tenth of a second.
_MOST_GATES = 20_000

Conjunctions: TypeAlias = frozenset[frozenset[int]]
_ANYTHING: Conjunctions = frozenset([frozenset()])


def find_patterns(propnet: Propnet, facts: Sequence[str], sample: WordTable) -> list[Pattern]:
    """The patterns behind `terminal` and `goal`. `sample` has states from random games."""
    found = sorted(tuple(sorted(own)) for own in _conjunctions(propnet) if len(own) >= _LEAST_FACTS)
    if len(found) > MOST_PATTERNS:
        return []
    rivals = _rivals({fact: facts[fact] for own in found for fact in own}, sample)
    return [Pattern(own, tuple(sorted({rival for fact in own for rival in rivals[fact]} - {*own}))) for own in found]


def _conjunctions(propnet: Propnet) -> set[frozenset[int]]:
    """Multiply the gates out, as far as the terms stay few and short. Facts that must be false are left out.

    A product of two choices, such as "this cell is taken, and so is that", is no pattern, though its parts may be.
    """
    gates = propnet.cone(propnet.terminal, propnet.goals)
    if len(gates) > _MOST_GATES:
        return set()
    terms: dict[int, Conjunctions] = defaultdict(lambda: _ANYTHING)
    terms |= {2 * (FIRST_FACT + fact): frozenset([frozenset([fact])]) for fact in range(len(propnet.next))}
    found = set[frozenset[int]]()
    work = 0
    lefts = propnet.left[gates].tolist()
    rights = propnet.right[gates].tolist()
    for gate, left, right in zip(gates.tolist(), lefts, rights, strict=True):
        if right == FEEDBACK:
            continue
        either = terms[left ^ 1] | terms[right ^ 1]
        if len(either) <= MOST_PATTERNS:
            terms[2 * gate + 1] = either
        fewer, more = sorted((terms[left], terms[right]), key=len)
        if len(fewer) > 1:
            found |= fewer | more
        else:
            (common,) = fewer
            both = frozenset(common | term for term in more)
            if max(map(len, both)) <= MOST_FACTS_IN_A_PATTERN:
                terms[2 * gate] = both
        work += len(either) + len(more)
        if work > _MOST_WORK:
            return set()
    return found.union(*(terms[wire] for wire in [*propnet.terminal.tolist(), *propnet.goals.tolist()]))


def _rivals(facts: dict[int, str], sample: WordTable) -> dict[int, list[int]]:
    """For each fact, those that differ in an argument of which the sample never has two values at once."""
    holds = dict(zip(facts, pack_flags(unpack_flags(sample)[:, list(facts)].T), strict=True))
    slots: dict[tuple[str, int], dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for fact, text in facts.items():
        name, *arguments = parts_of(text)
        for place in range(len(arguments)):
            slots[name, place][*arguments[:place], *arguments[place + 1 :]].append(fact)
    rivals: dict[int, list[int]] = defaultdict(list)
    for groups in slots.values():
        pairs = [pair for group in groups.values() for pair in itertools.permutations(group, 2)]
        if not any((holds[one] & holds[other]).any() for one, other in pairs):
            for one, other in pairs:
                rivals[one].append(other)
    return rivals
