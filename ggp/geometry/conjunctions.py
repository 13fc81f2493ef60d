"""What the rules test together: the short conjunctions that the gates of a circuit multiply out to."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from ggp.core.propnet import FEEDBACK, FIRST_FACT, Propnet
from ggp.runtime.arrays import Ints

_LEAST_FACTS = 3
_MOST_TERMS = 1500
_MOST_WORK = 2_000_000  # Terms handled, in about a tenth of a second.
_MOST_GATES = 25_000

Conjunction: TypeAlias = frozenset[int]
_Terms: TypeAlias = frozenset[Conjunction]
_ANYTHING: _Terms = frozenset([frozenset()])
_TOO_LONG: _Terms = frozenset()


def conjunctions(propnet: Propnet, outputs: Ints, atoms: Mapping[int, Conjunction], longest: int) -> set[Conjunction]:
    """The conjunctions behind some wires, as far as they stay few and short. None are found in a large circuit.

    `atoms` says what each input wire stands for, such as a fact or a cell. The others are left out. A product of two
    choices, such as "this piece is here or there, and so is that", is not multiplied out, but its parts are kept.
    """
    gates = propnet.cone(outputs)
    if len(gates) > _MOST_GATES:
        return set()
    terms: dict[int, _Terms] = defaultdict(lambda: _ANYTHING)
    terms |= {wire: frozenset([own]) for wire, own in atoms.items()}
    found = set[Conjunction]()
    work = 0
    for gate, left, right in zip(
        gates.tolist(), propnet.left[gates].tolist(), propnet.right[gates].tolist(), strict=True
    ):
        if right == FEEDBACK:
            continue
        either = terms[left ^ 1] | terms[right ^ 1]
        if len(either) <= _MOST_TERMS:
            terms[2 * gate + 1] = either
        fewer, more = sorted((terms[left], terms[right]), key=len)
        if len(fewer) > 1:
            found |= fewer | more
        else:
            both = (common | term for common in fewer for term in more)
            terms[2 * gate] = frozenset(term for term in both if len(term) <= longest) or _TOO_LONG
        work += len(either) + 10 * len(more)
        if work > _MOST_WORK:
            return set()
    return found.union(*(terms[wire] for wire in outputs.tolist()))


def facts_tested_together(propnet: Propnet, most: int) -> list[tuple[int, ...]]:
    """The sets of up to so many facts that are tested together to end a game or to score it, in a fixed order."""
    atoms = {2 * (FIRST_FACT + fact): frozenset([fact]) for fact in range(len(propnet.next))}
    tested = conjunctions(propnet, np.concatenate([propnet.terminal, propnet.goals]), atoms, most)
    return sorted(tuple(sorted(own)) for own in tested if len(own) >= _LEAST_FACTS)
