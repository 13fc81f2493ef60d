"""The circuit as a state machine."""

import bisect
import itertools
import threading
from collections.abc import Callable, Sequence

import numpy as np

from ggp.arrays import Ints, WordTable
from ggp.errors import UsageError
from ggp.gdl.terms import Term
from ggp.jit import kernel
from ggp.reasoner.batch import Batch
from ggp.reasoner.circuit.blueprint import Blueprint
from ggp.reasoner.circuit.choice import new_dice
from ggp.reasoner.circuit.expansion import LaneExpander
from ggp.reasoner.circuit.playout import MASKS, Lanes, play
from ggp.reasoner.circuit.tape import (
    FIRST_FACT,
    GOAL_PHASE,
    LEGAL_PHASE,
    NEXT_PHASE,
    WIDTHS,
    Tape,
    new_rows,
    read_word,
    run_phase,
)
from ggp.reasoner.engine import Engine, Expander, Facts, Simulator, never

_GATES_BETWEEN_CHECKS = 2_000_000  # A few milliseconds.
_CACHE_BYTES = 16 << 20


class Circuit(Engine):
    name = "circuit"
    search_lanes = WIDTHS[0]

    def __init__(self, blueprint: Blueprint, roles: tuple[Term, ...], initial: Facts) -> None:
        self.roles = roles
        self.initial = initial
        self.tape = tape = blueprint.tape
        fitting = [lanes for lanes in WIDTHS if int(tape.registers[0]) * lanes // 8 <= _CACHE_BYTES]
        self.playout_lanes = max(fitting, default=WIDTHS[0])
        self._facts = blueprint.facts
        self._fact_numbers = {fact: number for number, fact in enumerate(blueprint.facts)}
        self._moves = blueprint.moves
        self._probes = blueprint.probes
        self._first_move = tape.first_move.tolist()
        self._goal_wires = np.ascontiguousarray(tape.goals[:, 0])
        self._registers = new_rows(int(tape.registers[0]), WIDTHS[0])
        self._holding = np.empty(max(1, len(tape.legal), len(tape.next), len(tape.goals)), np.int32)
        self._lock = threading.Lock()

    def is_terminal(self, state: Facts) -> bool:
        return bool(self._evaluate(self.fact_numbers(state), LEGAL_PHASE, self.tape.terminal))

    def legal(self, state: Facts) -> tuple[tuple[Term, ...], ...]:
        numbers = self._evaluate(self.fact_numbers(state), LEGAL_PHASE, self.tape.legal)
        moves = tuple(map(self.move_text, numbers))
        starts = [bisect.bisect_left(numbers, first) for first in self._first_move]
        return tuple(moves[start:end] for start, end in itertools.pairwise(starts))

    def advance(self, state: Facts, moves: Sequence[str]) -> Facts:
        made = [len(self._facts) + self.move_number(role, move) for role, move in enumerate(moves)]
        numbers = self._evaluate(self.fact_numbers(state) + made, NEXT_PHASE, self.tape.next)
        return frozenset(map(self._facts.__getitem__, numbers))

    def goal_values(self, state: Facts) -> tuple[tuple[int, ...], ...]:
        holding = self.tape.goals[self._evaluate(self.fact_numbers(state), GOAL_PHASE, self._goal_wires)].tolist()
        return tuple(tuple(value for _, owner, value in holding if owner == role) for role in range(len(self.roles)))

    def move_number(self, role: int, move: str) -> int:
        return bisect.bisect_left(self._moves, move, self._first_move[role], self._first_move[role + 1])

    def move_text(self, number: int) -> Term:
        return Term(self._moves[number])

    def simulator(self, lanes: int, seed: int) -> Simulator:
        return _LaneSimulator(self, lanes, seed)

    def expander(self, weigh: Callable[[str], float]) -> Expander:
        return LaneExpander(self.tape, self.fact_numbers, np.array(list(map(weigh, self._probes)), np.float64))

    def fact_numbers(self, state: Facts) -> list[int]:
        try:
            return list(map(self._fact_numbers.__getitem__, state))
        except KeyError as failure:
            raise UsageError(f"this state is not of this game, where {failure.args[0]} is never true") from None

    def _evaluate(self, inputs: list[int], phase: int, wires: Ints) -> list[int]:
        with self._lock:
            count = _evaluate(self.tape, self._registers, np.array(inputs, np.int32), phase, wires, self._holding)
            holding: list[int] = self._holding[:count].tolist()
        return holding


@kernel
def _evaluate(tape: Tape, registers: WordTable, inputs: Ints, phase: int, wires: Ints, holding: Ints) -> int:
    """Run one state in the first lane, and list the indices of the wires that hold. Returns how many do."""
    for number in inputs:
        registers[FIRST_FACT + number, 0] = 1
    for step in range(LEGAL_PHASE if phase == NEXT_PHASE else phase, phase + 1):
        run_phase(tape, registers, step)
    count = 0
    for index in range(len(wires)):
        holding[count] = index
        count += read_word(registers, wires[index], 0) & 1
    for number in inputs:
        registers[FIRST_FACT + number, 0] = 0
    return count


class _LaneSimulator(Simulator):
    def __init__(self, circuit: Circuit, lanes: int, seed: int) -> None:
        tape, width = circuit.tape, min(width for width in WIDTHS if width >= lanes)
        self._circuit = circuit
        self._lanes = Lanes(*(new_rows(rows, width) for rows in (int(tape.registers[0]), len(tape.next), MASKS)))
        self._dice = new_dice(seed)
        self._plies_at_once = 1 + _GATES_BETWEEN_CHECKS // (len(tape.gates) + int(tape.registers[0]))

    def start_from(self, states: Sequence[Facts], lanes_each: Sequence[int]) -> None:
        start, first = self._lanes.start, 0
        start.fill(0)
        for state, lanes in zip(states, lanes_each, strict=True):
            mask = ((1 << lanes) - 1 << first).to_bytes(8 * start.shape[1], "little")
            start[self._circuit.fact_numbers(state)] |= np.frombuffer(mask, "<u8")
            first += lanes

    def run(self, batch: Batch, lanes: int, should_stop: Callable[[], bool] = never) -> bool:
        ply = 0
        while not play(self._circuit.tape, self._lanes, self._dice, batch, lanes, ply, ply + self._plies_at_once):
            if should_stop():
                return False
            ply += self._plies_at_once
        return True
