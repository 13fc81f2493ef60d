"""A propnet's gates as ground rules for clingo."""

from collections.abc import Iterator

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, FIRST_FACT, Propnet, Walk
from ggp.reasoner.proving.solver import GroundRule
from ggp.runtime.arrays import Flags, Ints


def in_cycles(propnet: Propnet) -> Flags:
    """For each node, whether it lies in a cycle."""
    flags = np.zeros(len(propnet.left), bool)
    for first, end in propnet.loops:
        flags[first:end] = True
    return flags


class GateRules:
    """The rules for one copy of a propnet.

    Each wire has an atom, from `first_atom` up to `end_atom`. Those of the facts and moves are for the caller to
    define.
    """

    def __init__(self, propnet: Propnet, first_atom: int) -> None:
        self.propnet = propnet
        self.end_atom = first_atom + 2 * len(propnet.left)
        self.facts = range(first_atom, self.end_atom, 2)[FIRST_FACT : propnet.fact_nodes.stop]
        self.moves = range(first_atom, self.end_atom, 2)[propnet.move_nodes]
        self._first_atom = first_atom
        self._walk = Walk(propnet)
        self._in_cycle = in_cycles(propnet)

    def leave_open(self, gates: Ints) -> list[int]:
        """Give some gates no rules. Returns their atoms, each of which is followed by that of its negation."""
        left = self.propnet.left.copy()
        right = self.propnet.right.copy()
        left[gates] = FALSE
        right[gates] = FALSE
        self._walk = Walk(self.propnet._replace(left=left, right=right))
        self._walk.reach(2 * gates)  # It meets no gate twice.
        return self.literals(2 * gates)

    def literals(self, wires: Ints) -> list[int]:
        """The literal that holds with each wire."""
        is_negated = (wires & 1 == 1) & ~self._in_cycle[wires >> 1]
        atoms = wires.astype(np.int64) + self._first_atom
        literals: list[int] = np.where(is_negated, 1 - atoms, atoms).tolist()
        return literals

    def rules_for(self, wires: Ints) -> Iterator[GroundRule]:
        """The rules of those gates behind some wires that have none yet.

        In a cycle a negated wire has rules of its own, as `not` would let the cycle hold itself up.
        """
        gates = self._walk.reach(wires)
        is_feedback = self.propnet.right[gates] == FEEDBACK
        left = self.propnet.left[gates]
        right = np.where(is_feedback, left, self.propnet.right[gates])
        for atom, *body in zip(self.literals(2 * gates), self.literals(left), self.literals(right), strict=True):
            yield GroundRule(atom, body)
        for atom in self.literals(2 * gates[is_feedback]):
            yield GroundRule(atom + 1, [-atom])
        is_negated_apart = self._in_cycle[gates] & ~is_feedback
        negations = self.literals(2 * gates[is_negated_apart] + 1)
        for operands in (left[is_negated_apart], right[is_negated_apart]):
            for atom, literal in zip(negations, self.literals(operands ^ 1), strict=True):
                yield GroundRule(atom, [literal])
