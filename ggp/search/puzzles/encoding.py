"""Placements as ground rules for clingo: which moves are chosen, and what state they lead to."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.circuit.blueprint import Blueprint
from ggp.reasoner.engine import Facts
from ggp.search.puzzles.clingo_process import Rule
from ggp.search.puzzles.gate_rules import GateRules
from ggp.search.puzzles.placements import Placements


class Encoding:
    """Atom `i + 1` chooses move `i` of the placements."""

    def __init__(self, placements: Placements, blueprint: Blueprint, goal_wires: dict[int, int]) -> None:
        self._placements = placements
        self._moves = range(1, len(placements.moves) + 1)
        self.gates = GateRules(blueprint.logic, goal_wires, first_atom=self._moves.stop)
        self._facts = {fact: self.gates.fact_atom(number) for number, fact in enumerate(blueprint.facts)}
        self._spare_atoms = itertools.count(self.gates.end_atom)

    def rules(self, root: Facts) -> Iterator[Rule]:
        """The chosen moves must end the game."""
        groups: list[int] = []
        yield from self._choices(groups)
        yield from self._counters(groups)
        yield from self._other_facts(root)
        yield from self.gates.terminal_state()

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
