"""Finding equal wires of a propnet by structural hashing, with no search."""

from collections.abc import Hashable

import numpy as np

from ggp.core.propnet import FEEDBACK, FIRST_FACT, Propnet
from ggp.runtime.arrays import Flags, Ints, Longs


class StructuralHasher:
    """A propnet as conjunctions of any width, so that the order of their operands plays no part.

    Each gets a *form*: a number that is the same for two of them only if their operands have the same forms.
    """

    def __init__(self, propnet: Propnet) -> None:
        self._node_count = len(propnet.left)
        self._conjunctions = _conjunctions(propnet)
        self._known: dict[Hashable, int] = {}
        self._forms = self._forms_given(np.arange(propnet.input_count - FIRST_FACT), self._known)

    def are_alike(self, sources: Longs, wires: Ints, their_wires: Ints) -> Flags:
        """Whether each of some outputs always equals its partner in a copy whose input `i` is our `sources[i]`.

        False proves nothing.
        """
        return np.asarray(self._forms[wires] == self._forms_given(sources, dict(self._known))[their_wires])

    def _forms_given(self, sources: Longs, known: dict[Hashable, int]) -> Longs:
        """The form of each wire. That of its negation differs in the lowest bit."""
        forms = list(range(2 * self._node_count))
        for node, source in enumerate((sources + FIRST_FACT).tolist(), FIRST_FACT):
            forms[2 * node : 2 * node + 2] = 2 * source, 2 * source + 1
        for node, operands in self._conjunctions:
            key = object() if operands is None else frozenset([forms[wire] for wire in operands])
            form = known.setdefault(key, len(forms) + 2 * len(known))
            forms[2 * node : 2 * node + 2] = form, form + 1
        return np.array(forms)


def _conjunctions(propnet: Propnet) -> list[tuple[int, set[int] | None]]:
    """The gates that are outputs or are negated, in rising order, with their operands. A cycle's feedback has None."""
    left = propnet.left.tolist()
    right = propnet.right.tolist()
    is_gate = (np.arange(len(left)) >= propnet.input_count) & (propnet.right != FEEDBACK)
    operands = np.concatenate([propnet.left[is_gate], propnet.right[is_gate]])
    outputs = np.concatenate([propnet.terminal, propnet.legal, propnet.next, propnet.goals])
    is_root = ~is_gate
    is_root[outputs >> 1] = True
    is_root[operands[operands & 1 == 1] >> 1] = True
    is_conjunction = np.column_stack([is_gate, np.zeros_like(is_gate)]).ravel().tolist()  # [wire]

    def operands_of(node: int) -> set[int]:
        met = set()
        waiting = [2 * node]
        while waiting:
            wire = waiting.pop()
            if wire not in met:
                met.add(wire)
                if is_conjunction[wire]:
                    waiting += left[wire >> 1], right[wire >> 1]
        return {wire for wire in met if not is_conjunction[wire]}

    roots = np.flatnonzero(is_root)[propnet.input_count :].tolist()
    return [(node, operands_of(node) if is_gate[node] else None) for node in roots]
