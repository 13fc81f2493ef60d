"""Patterns: the few facts that the rules test together to end a game, such as the four cells of a line.

A network over single facts learns lines slowly. So it also gets an input for each way in which a pattern can be partly
there, as long as nothing blocks it.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence

from ggp.core.propnet import Propnet
from ggp.core.terms import parts_of
from ggp.evaluation.network.design import MOST_FACTS_IN_A_PATTERN, MOST_PATTERNS, Pattern
from ggp.geometry.conjunctions import facts_tested_together
from ggp.runtime.arrays import WordTable
from ggp.runtime.bits import pack_flags, unpack_flags


def find_patterns(propnet: Propnet, facts: Sequence[str], sample: WordTable) -> list[Pattern]:
    """The patterns behind `terminal` and `goal`. `sample` has states from random games."""
    found = facts_tested_together(propnet, MOST_FACTS_IN_A_PATTERN)
    if len(found) > MOST_PATTERNS:
        return []
    rivals = _rivals({fact: facts[fact] for own in found for fact in own}, sample)
    return [Pattern(own, tuple(sorted({rival for fact in own for rival in rivals[fact]} - {*own}))) for own in found]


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
