"""The gates of `terminal` and of the goals, as ground rules for clingo."""

from collections.abc import Iterator

import numpy as np

from ggp.reasoner.circuit.gates import FEEDBACK
from ggp.reasoner.circuit.logic import FIRST_FACT, Logic
from ggp.search.puzzles.clingo_process import Rule


class GateRules:
    """Each wire has an atom, from `first_atom` up to `end_atom`. Those of the facts are for the caller to define."""

    def __init__(self, logic: Logic, goal_wires: dict[int, int], first_atom: int) -> None:
        self.end_atom = first_atom + 2 * len(logic.left)
        self._logic = logic
        self._goal_wires = goal_wires
        self._first_atom = first_atom
        self._in_cycle = np.zeros(len(logic.left), bool)
        for first, end in logic.loops:
            self._in_cycle[first:end] = True

    def fact_atom(self, fact: int) -> int:
        return self._first_atom + 2 * (FIRST_FACT + fact)

    def terminal_state(self) -> Iterator[Rule]:
        """In a cycle a negated wire has rules of its own, as `not` would let the cycle hold itself up."""
        logic = self._logic
        for node in logic.cone(logic.terminal, np.array(list(self._goal_wires.values()), np.int32)).tolist():
            atom = self._first_atom + 2 * node
            wires = [int(wire) for wire in (logic.left[node], logic.right[node]) if wire != FEEDBACK]
            yield Rule(atom, list(map(self._literal, wires)))
            if logic.right[node] == FEEDBACK:
                yield Rule(atom + 1, [-atom])
            elif self._in_cycle[node]:
                yield from (Rule(atom + 1, [self._literal(wire ^ 1)]) for wire in wires)
        yield Rule(None, [self._literal(int(logic.terminal[0]) ^ 1)])

    def better_than(self, goal: float) -> Rule:
        """Some goal above that one holds."""
        return Rule(None, [self._literal(wire ^ 1) for value, wire in self._goal_wires.items() if value > goal])

    def _literal(self, wire: int) -> int:
        return -(self._first_atom + wire - 1) if wire & 1 and not self._in_cycle[wire >> 1] else self._first_atom + wire
