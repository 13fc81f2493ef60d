"""Placements and gates as ground rules for clingo. There is an atom for each move, and for each wire at the end."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.circuit.blueprint import Blueprint
from ggp.reasoner.circuit.gates import FEEDBACK
from ggp.reasoner.circuit.logic import FIRST_FACT
from ggp.reasoner.engine import Facts
from ggp.search.puzzles.clingo_process import Rule
from ggp.search.puzzles.placements import Placements


class Encoding:
    """Atom `i + 1` chooses move `i` of the placements."""

    def __init__(self, placements: Placements, blueprint: Blueprint, goal_wires: dict[int, int]) -> None:
        self._placements = placements
        self._logic = logic = blueprint.logic
        self._goal_wires = goal_wires
        self._moves = range(1, len(placements.moves) + 1)
        self._first_wire = self._moves.stop
        self._facts = {fact: self._atom(node) for node, fact in enumerate(blueprint.facts, FIRST_FACT)}
        self._spare_atoms = itertools.count(self._first_wire + 2 * len(logic.left))
        self._in_cycle = np.zeros(len(logic.left), bool)
        for first, end in logic.loops:
            self._in_cycle[first:end] = True

    def rules(self, root: Facts) -> Iterator[Rule]:
        """The chosen moves must end the game."""
        groups: list[int] = []
        yield from self._choices(groups)
        yield from self._counters(groups)
        yield from self._other_facts(root)
        yield from self._gates()
        yield Rule(None, [-self._literal(int(self._logic.terminal[0]))])

    def better_than(self, goal: float) -> Rule:
        return Rule(None, [-self._literal(wire) for value, wire in self._goal_wires.items() if value > goal])

    def other_than(self, chosen: list[int]) -> Rule:
        return Rule(None, [move if move in chosen else -move for move in self._moves])

    def _choices(self, groups: list[int]) -> Iterator[Rule]:
        """Adds an atom to `groups` for each clique. Counting those lets clingo see that each row needs its queen."""
        clashes = self._placements.clashes
        for clique in _cliques(clashes):
            groups.append(group := next(self._spare_atoms))
            yield Rule(group, [move + 1 for move in clique], at_least=1)
        for move, row in zip(self._moves, clashes, strict=True):
            yield Rule(unopposed := next(self._spare_atoms), (-1 - np.flatnonzero(row[: move - 1])).tolist())
            yield Rule(None, [move, -unopposed])

    def _counters(self, groups: list[int]) -> Iterator[Rule]:
        counters = self._placements.counters
        if len(counters) == 1:
            yield from (Rule(self._facts[fact], []) for fact in sorted(counters[0]))
            return
        reaches = [next(self._spare_atoms) for _ in range(len(counters) + 1)]
        yield from (Rule(atom, groups, at_least=length) for length, atom in enumerate(reaches))
        yield Rule(None, [reaches[-1]])
        for length, facts in enumerate(counters):
            yield from (Rule(self._facts[fact], [reaches[length], -reaches[length + 1]]) for fact in sorted(facts))

    def _other_facts(self, root: Facts) -> Iterator[Rule]:
        changes = self._placements.changes
        for fact in sorted((root - self._placements.counters[0]) | changes.keys()):
            if fact in root:
                yield Rule(self._facts[fact], [-move - 1 for move in changes.get(fact, [])])
            else:
                yield from (Rule(self._facts[fact], [move + 1]) for move in changes[fact])

    def _gates(self) -> Iterator[Rule]:
        """In a cycle a negated wire has rules of its own, as `not` would let the cycle hold itself up."""
        logic = self._logic
        for node in logic.cone(logic.terminal, np.array(list(self._goal_wires.values()), np.int32)).tolist():
            atom, wires = self._atom(node), [int(x) for x in (logic.left[node], logic.right[node]) if x != FEEDBACK]
            yield Rule(atom, list(map(self._literal, wires)))
            if logic.right[node] == FEEDBACK:
                yield Rule(atom + 1, [-atom])
            elif self._in_cycle[node]:
                yield from (Rule(atom + 1, [self._literal(wire ^ 1)]) for wire in wires)

    def _atom(self, node: int) -> int:
        return self._first_wire + 2 * node

    def _literal(self, wire: int) -> int:
        is_negated = wire & 1 and not self._in_cycle[wire >> 1]
        return -self._atom(wire >> 1) if is_negated else self._first_wire + wire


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
