"""The circuit as a state machine."""

import bisect
import itertools
import threading
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ggp.arrays import Ints, Words, WordTable
from ggp.gdl.terms import Term
from ggp.jit import kernel
from ggp.reasoner.circuit.blueprint import Blueprint
from ggp.reasoner.circuit.expansion import LaneExpander
from ggp.reasoner.circuit.logic import FIRST_FACT
from ggp.reasoner.circuit.machine import Machine
from ggp.reasoner.circuit.packing import pack_numbers, unpack_flags
from ggp.reasoner.circuit.rows import clear, has_bit, new_rows
from ggp.reasoner.circuit.simulator import LaneSimulator
from ggp.reasoner.circuit.stepper import Stepper
from ggp.reasoner.circuit.tape import GOAL_PHASE, LEGAL_PHASE, NEXT_PHASE, SEES_PHASE, Tape, run_phase
from ggp.reasoner.circuit.vectors import LANES
from ggp.reasoner.engine import Engine, Expander, Facts

_MOST_FILLS = 64
_GATES_A_PLY_OF_A_BATCH = 400_000


class Circuit(Engine):
    """Facts, moves, probes and percepts are numbered by their places in the blueprint's lists."""

    name = "circuit"
    search_lanes = LANES

    def __init__(self, blueprint: Blueprint, roles: tuple[Term, ...], initial: Facts) -> None:
        self.roles = roles
        self.initial = initial
        self.blueprint = blueprint
        self.machine = Machine(blueprint.tape, blueprint.itinerary)
        self.playout_lanes = LANES * min(_MOST_FILLS, 1 + _GATES_A_PLY_OF_A_BATCH // self.machine.ply_cost)
        self.first_move: list[int] = blueprint.logic.first_move.tolist()
        """Role `r` has the moves from `first_move[r]` up to `first_move[r + 1]`."""
        self._places = blueprint.tape.places
        self._fact_numbers = {fact: number for number, fact in enumerate(blueprint.facts)}
        self._registers = new_rows(self._places.end)
        self._holding = np.empty(self._places.working, np.int32)
        self._lock = threading.Lock()

    def may_hold(self, fact: str) -> bool:
        return fact in self._fact_numbers

    def is_terminal(self, state: Facts) -> bool:
        return bool(self._evaluate(state, (), LEGAL_PHASE, self._places.terminal, self._places.legal))

    def legal(self, state: Facts) -> tuple[tuple[Term, ...], ...]:
        numbers = self._evaluate(state, (), LEGAL_PHASE, self._places.legal, self._places.does)
        moves = tuple(map(self.move_text, numbers))
        starts = [bisect.bisect_left(numbers, first) for first in self.first_move]
        return tuple(moves[start:end] for start, end in itertools.pairwise(starts))

    def advance(self, state: Facts, moves: Sequence[str]) -> Facts:
        return self._facts(self._evaluate(state, moves, NEXT_PHASE, FIRST_FACT, self._places.terminal))

    def percepts(self, state: Facts, moves: Sequence[str], role: int) -> tuple[Term, ...]:
        numbers = self._evaluate(state, moves, SEES_PHASE, self._places.percepts, self._places.working)
        first, end = self.blueprint.first_percept[role : role + 2]
        return tuple(Term(self.blueprint.percepts[number]) for number in numbers if first <= number < end)

    def goal_values(self, state: Facts) -> tuple[tuple[int, ...], ...]:
        numbers = self._evaluate(state, (), GOAL_PHASE, self._places.goals, self._places.probes)
        holding = self.blueprint.tape.goals[numbers].tolist()
        return tuple(tuple(value for owner, value in holding if owner == role) for role in range(len(self.roles)))

    def move_number(self, role: int, move: str) -> int:
        return bisect.bisect_left(self.blueprint.moves, move, self.first_move[role], self.first_move[role + 1])

    def move_text(self, number: int) -> Term:
        return Term(self.blueprint.moves[number])

    def simulator(self, lanes: int, seed: int) -> LaneSimulator:
        return LaneSimulator(self.machine, self.pack, seed)

    def expander(self, weigh: Callable[[str], float]) -> Expander:
        return LaneExpander(self.machine, self.pack, np.array(list(map(weigh, self.blueprint.probes)), np.float64))

    def stepper(self) -> Stepper:
        return Stepper(self.machine)

    def pack(self, states: Iterable[Facts]) -> WordTable:
        return pack_numbers(map(self.fact_numbers, states), len(self._fact_numbers))

    def unpack(self, state: Words) -> Facts:
        return self._facts(np.flatnonzero(unpack_flags(state, len(self._fact_numbers))).tolist())

    def fact_numbers(self, state: Facts) -> list[int]:
        return list(map(self._fact_numbers.__getitem__, state))

    def _facts(self, numbers: list[int]) -> Facts:
        return frozenset(map(self.blueprint.facts.__getitem__, numbers))

    def _evaluate(self, state: Facts, moves: Sequence[str], phase: int, first: int, end: int) -> list[int]:
        """Which of the registers from `first` up to `end` hold, counted from `first`."""
        made = [self._places.does - FIRST_FACT + self.move_number(role, move) for role, move in enumerate(moves)]
        inputs = np.array(self.fact_numbers(state) + made, np.int32)
        with self._lock:
            count = _evaluate(self.machine.tape, self._registers, inputs, phase, first, end, self._holding)
            holding: list[int] = self._holding[:count].tolist()
        return holding


@kernel
def _evaluate(tape: Tape, registers: WordTable, inputs: Ints, phase: int, first: int, end: int, holding: Ints) -> int:
    """Run one state in the first lane, and list the registers that hold. Returns how many do."""
    clear(registers, FIRST_FACT, tape.places.terminal)
    for number in inputs:
        registers[FIRST_FACT + number, 0] = 1
    for step in range(LEGAL_PHASE if phase == NEXT_PHASE else phase, phase + 1):
        run_phase(tape.program, registers, 0, step)
    count = 0
    for register in range(first, end):
        holding[count] = register - first
        count += has_bit(registers, register, 0)
    for number in inputs:
        registers[FIRST_FACT + number, 0] = 0
    return count
