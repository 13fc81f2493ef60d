"""Stepping many states at once, on either engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.arrays import Ints, IntTable
from ggp.gdl.rules import PROBE, Literal
from ggp.reasoner.engine import Facts
from ggp.reasoner.prover.engine import Prover
from ggp.search.climbing.features import Sightings

States: TypeAlias = NDArray[Any]
"""One item for each state, in the engine's own form. `tolist` gives items that can be hashed."""
Flags: TypeAlias = NDArray[np.bool_]

_ANY_PROBE = Literal((PROBE[0], "?p"))


class View(NamedTuple):
    is_terminal: Flags  # [state]
    goals: IntTable  # [state, role]
    counts: IntTable  # [state, role]: how many moves are legal
    moves: Ints  # Their numbers, state after state and role after role.
    seen: Sightings


class Steps(ABC):
    lanes: int
    """How many states to take between two looks at the clock."""
    probes: Sequence[str]

    @abstractmethod
    def pack(self, states: Sequence[Facts]) -> States: ...

    @abstractmethod
    def view(self, states: States) -> View: ...

    @abstractmethod
    def advance(self, states: States, joint_moves: IntTable) -> States: ...


class ProverSteps(Steps):
    lanes = 1

    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._probe_numbers: dict[str, int] = {}
        self.probes: list[str] = []

    def pack(self, states: Sequence[Facts]) -> States:
        return np.fromiter(states, object, len(states))

    def view(self, states: States) -> View:
        prover, moves, sightings = self._prover, list[int](), list[tuple[int, int]]()
        is_terminal = np.zeros(len(states), bool)
        goals, counts = np.zeros((2, len(states), len(prover.roles)), np.int32)
        for row, state in enumerate(states):
            is_terminal[row] = prover.is_terminal(state)
            goals[row] = [max(own, default=0) for own in prover.goal_values(state)]
            counts[row] = list(map(len, legal := prover.legal(state)))
            moves += [prover.move_number(role, move) for role, own in enumerate(legal) for move in own]
            sightings += [(row, self._probe_number(x["?p"])) for x in prover.solutions([_ANY_PROBE], {}, state)]
        seen = Sightings(len(states), *np.array(sightings, np.int32).reshape(-1, 2).T)
        return View(is_terminal, goals, counts, np.array(moves, np.int32), seen)

    def advance(self, states: States, joint_moves: IntTable) -> States:
        texts = (list(map(self._prover.move_text, joint)) for joint in joint_moves.tolist())
        return self.pack(list(map(self._prover.advance, states, texts)))

    def _probe_number(self, probe: str) -> int:
        if probe not in self._probe_numbers:
            self._probe_numbers[probe] = len(self.probes)
            self.probes.append(probe)
        return self._probe_numbers[probe]
