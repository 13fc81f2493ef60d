"""Stepping states in the lanes of a circuit. This is apart from `steps`, since it needs numba."""

from collections.abc import Sequence

import numpy as np

from ggp.arrays import IntTable, WordTable
from ggp.reasoner.circuit.engine import Circuit
from ggp.reasoner.circuit.stepper import set_bits
from ggp.reasoner.engine import Facts
from ggp.search.climbing.features import Sightings
from ggp.search.climbing.steps import States, Steps, View

_MOST_LANES = 512  # With preservation, more would take too long for a move of 40 ms to end on time.


class LaneSteps(Steps):
    """A state is one opaque item of an array, which holds all the words of its packed facts."""

    def __init__(self, circuit: Circuit) -> None:
        self.lanes = min(_MOST_LANES, circuit.playout_lanes)
        self.probes = circuit.blueprint.probes
        self._circuit = circuit
        self._stepper = circuit.stepper()
        self._words = circuit.pack([circuit.initial]).shape[1]
        self._role_of_move = np.repeat(np.arange(len(circuit.roles)), np.diff(circuit.first_move))

    def pack(self, states: Sequence[Facts]) -> States:
        return self._as_items(self._circuit.pack(states))

    def view(self, states: States) -> View:
        outlook = self._stepper.inspect(self._as_words(states))
        (rows, moves), goals = set_bits(outlook.legal), outlook.goals
        counts = np.bincount(rows * goals.shape[1] + self._role_of_move[moves], minlength=goals.size)
        seen = Sightings(len(states), *set_bits(outlook.probes))
        return View(outlook.terminal.view(bool), goals, counts.astype(np.int32).reshape(goals.shape), moves, seen)

    def advance(self, states: States, joint_moves: IntTable) -> States:
        return self._as_items(self._stepper.advance(self._as_words(states), joint_moves))

    def _as_items(self, words: WordTable) -> States:
        return words.reshape(-1).view(f"V{8 * self._words}")

    def _as_words(self, states: States) -> WordTable:
        return states.view(np.uint64).reshape(len(states), self._words)
