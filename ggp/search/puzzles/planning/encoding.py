"""A puzzle as ground rules for clingo: the gates of its end, which moves are chosen, and what state they lead to."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.compiler.aig import FEEDBACK
from ggp.reasoner.compiler.propnet import FIRST_FACT, Propnet
from ggp.reasoner.engine import Facts
from ggp.reasoner.proving.solver import GroundRule
from ggp.search.puzzles.planning.placements import Placements


class GateRules:
    """The rules for a propnet's end and goals.

    Each wire has an atom, from `first_atom` up to `end_atom`. Those of the facts are for the caller to define.
    """

    def __init__(self, propnet: Propnet, goal_wires: dict[int, int], first_atom: int) -> None:
        self.end_atom = first_atom + 2 * len(propnet.left)
        self._propnet = propnet
        self._goal_wires = goal_wires
        self._first_atom = first_atom
        self._in_cycle = np.zeros(len(propnet.left), bool)
        for first, end in propnet.loops:
            self._in_cycle[first:end] = True

    def fact_atom(self, fact: int) -> int:
        return self._first_atom + 2 * (FIRST_FACT + fact)

    def terminal_state(self) -> Iterator[GroundRule]:
        """In a cycle a negated wire has rules of its own, as `not` would let the cycle hold itself up."""
        propnet = self._propnet
        for node in propnet.cone(propnet.terminal, np.array(list(self._goal_wires.values()), np.int32)).tolist():
            atom = self._first_atom + 2 * node
            wires = [int(wire) for wire in (propnet.left[node], propnet.right[node]) if wire != FEEDBACK]
            yield GroundRule(atom, list(map(self._literal, wires)))
            if propnet.right[node] == FEEDBACK:
                yield GroundRule(atom + 1, [-atom])
            elif self._in_cycle[node]:
                yield from (GroundRule(atom + 1, [self._literal(wire ^ 1)]) for wire in wires)
        yield GroundRule(None, [self._literal(int(propnet.terminal[0]) ^ 1)])

    def better_than(self, goal: float) -> GroundRule:
        """Some goal above that one holds."""
        return GroundRule(None, [self._literal(wire ^ 1) for value, wire in self._goal_wires.items() if value > goal])

    def _literal(self, wire: int) -> int:
        return -(self._first_atom + wire - 1) if wire & 1 and not self._in_cycle[wire >> 1] else self._first_atom + wire


class Encoding:
    """The rules for a choice of moves. Atom `i + 1` chooses move `i` of the placements."""

    def __init__(
        self, placements: Placements, propnet: Propnet, facts: Sequence[str], goal_wires: dict[int, int]
    ) -> None:
        self._placements = placements
        self._moves = range(1, len(placements.moves) + 1)
        self.gates = GateRules(propnet, goal_wires, first_atom=self._moves.stop)
        self._facts = {fact: self.gates.fact_atom(number) for number, fact in enumerate(facts)}
        self._spare_atoms = itertools.count(self.gates.end_atom)

    def rules(self, root: Facts) -> Iterator[GroundRule]:
        """The chosen moves must end the game."""
        groups: list[int] = []
        yield from self._choices(groups)
        yield from self._counters(groups)
        yield from self._other_facts(root)
        yield from self.gates.terminal_state()

    def other_than(self, chosen: list[int]) -> GroundRule:
        return GroundRule(None, [move if move in chosen else -move for move in self._moves])

    def _choices(self, groups: list[int]) -> Iterator[GroundRule]:
        """Adds an atom to `groups` for each clique. Counting those lets clingo see that each row needs its queen."""
        clashes = self._placements.clashes
        for clique in _cliques(clashes):
            groups.append(group := next(self._spare_atoms))
            yield GroundRule(group, [move + 1 for move in clique], at_least=1)
        for move, row in zip(self._moves, clashes, strict=True):
            yield GroundRule(unopposed := next(self._spare_atoms), (-1 - np.flatnonzero(row[: move - 1])).tolist())
            yield GroundRule(None, [move, -unopposed])

    def _counters(self, groups: list[int]) -> Iterator[GroundRule]:
        counters = self._placements.counters
        if len(counters) == 1:
            yield from (GroundRule(self._facts[fact], []) for fact in sorted(counters[0]))
            return
        reaches = [next(self._spare_atoms) for _ in range(len(counters) + 1)]
        yield from (GroundRule(atom, groups, at_least=length) for length, atom in enumerate(reaches))
        yield GroundRule(None, [reaches[-1]])
        for length, facts in enumerate(counters):
            yield from (
                GroundRule(self._facts[fact], [reaches[length], -reaches[length + 1]]) for fact in sorted(facts)
            )

    def _other_facts(self, root: Facts) -> Iterator[GroundRule]:
        changes = self._placements.changes
        for fact in sorted((root - self._placements.counters[0]) | changes.keys()):
            if fact in root:
                yield GroundRule(self._facts[fact], [-move - 1 for move in changes.get(fact, [])])
            else:
                yield from (GroundRule(self._facts[fact], [move + 1]) for move in changes[fact])


def _cliques(clashes: NDArray[np.bool_]) -> Iterator[list[int]]:
    """Sort the moves greedily into groups in which all clash."""
    unsorted = np.ones(len(clashes), bool)
    while unsorted.any():
        clique, candidates = [], unsorted.copy()
        while candidates.any():
            clique.append(move := int(candidates.argmax()))
            candidates &= clashes[move]
            candidates[move] = unsorted[move] = False
        yield clique
