"""A puzzle as ground rules for clingo: the gates of its end, which moves are chosen, and what state they lead to."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ggp.core.engine import Facts
from ggp.core.propnet import Propnet
from ggp.reasoner.proving.gate_rules import GateRules
from ggp.reasoner.proving.solver import GroundRule
from ggp.search.puzzles.planning.placements import Placements


def terminal_state(gates: GateRules, goal_wires: dict[int, int]) -> Iterator[GroundRule]:
    """The rules for the end and the goals. The game must be over."""
    terminal = gates.propnet.terminal
    yield from gates.rules_for(np.array([*terminal, *goal_wires.values()], np.int32))
    yield GroundRule(None, gates.literals(terminal ^ 1))


def better_than(goal: float, gates: GateRules, goal_wires: dict[int, int]) -> GroundRule:
    """The constraint that some goal above this one holds."""
    better = np.array([wire for value, wire in goal_wires.items() if value > goal], np.int32)
    return GroundRule(None, gates.literals(better ^ 1))


class PlacementEncoding:
    """The rules for a choice of moves. Atom `i + 1` chooses move `i` of the placements."""

    def __init__(
        self, placements: Placements, propnet: Propnet, facts: Sequence[str], goal_wires: dict[int, int]
    ) -> None:
        self._placements = placements
        self._moves = range(1, len(placements.moves) + 1)
        self.gates = GateRules(propnet, first_atom=self._moves.stop)
        self._goal_wires = goal_wires
        self._facts = dict(zip(facts, self.gates.facts, strict=True))
        self._spare_atoms = itertools.count(self.gates.end_atom)

    def rules(self, root: Facts) -> Iterator[GroundRule]:
        """All the rules, by which the chosen moves must end the game."""
        groups: list[int] = []
        yield from self._choices(groups)
        yield from self._counters(groups)
        yield from self._other_facts(root)
        yield from terminal_state(self.gates, self._goal_wires)

    def other_than(self, chosen: list[int]) -> GroundRule:
        """The constraint that rules out one choice of moves."""
        return GroundRule(None, [move if move in chosen else -move for move in self._moves])

    def _choices(self, groups: list[int]) -> Iterator[GroundRule]:
        """The rules by which no two chosen moves clash.

        It adds an atom to `groups` for each clique. Counting those lets clingo see that each row needs its queen.
        """
        clashes = self._placements.clashes
        for clique in _cliques(clashes):
            group = next(self._spare_atoms)
            groups.append(group)
            yield GroundRule(group, [move + 1 for move in clique], at_least=1)
        for move, row in zip(self._moves, clashes, strict=True):
            unopposed = next(self._spare_atoms)
            yield GroundRule(unopposed, (-1 - np.flatnonzero(row[: move - 1])).tolist())
            yield GroundRule(None, [move, -unopposed])

    def _counters(self, groups: list[int]) -> Iterator[GroundRule]:
        """The rules that set the counters by the number of chosen moves."""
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
        """The rules by which a fact differs from the root's if a chosen move changes it."""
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
        clique = []
        candidates = unsorted.copy()
        while candidates.any():
            move = int(candidates.argmax())
            clique.append(move)
            candidates &= clashes[move]
            candidates[move] = False
            unsorted[move] = False
        yield clique
