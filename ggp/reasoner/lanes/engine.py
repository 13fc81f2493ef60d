"""The circuit as an engine."""

import bisect
import itertools
import threading
from collections.abc import Callable, Sequence

import numpy as np

from ggp.core.engine import Engine, Facts, PlayoutPolicy, Simulator, Tactics, Vocabulary
from ggp.core.propnet import FIRST_FACT
from ggp.core.replies import Replies
from ggp.core.stepper import States
from ggp.core.terms import Term
from ggp.core.traits import GameTraits
from ggp.gdl.stops import is_a_stop
from ggp.reasoner.backends.tape import ADVANCE_PHASE, GOAL_PHASE, LEGAL_PHASE, SEES_PHASE, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, new_rows
from ggp.reasoner.compiler.compiled_game import CompiledGame, tape_for
from ggp.reasoner.compiler.tactics import without_blunders
from ggp.reasoner.lanes.rows import clear
from ggp.reasoner.lanes.simulator import LoadedTape
from ggp.reasoner.lanes.stepper import LaneStepper
from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.bits import pack_numbers, set_bits, words_for
from ggp.runtime.jit import frequent_kernel
from ggp.runtime.words import has_bit

_MOST_FILLS = 64
_GATES_PER_BATCH_PLY = 400_000


class Circuit(Engine):
    """The engine that runs a compiled game. Facts, moves, probes and percepts are numbered as that lists them."""

    name = "circuit"
    search_batch = LANES

    def __init__(self, compiled: CompiledGame, traits: GameTraits, initial: Facts) -> None:
        self.traits = traits
        self.initial = initial
        self.compiled = compiled
        self.loaded = LoadedTape(compiled.tape, compiled.schedule)
        self.ply_cost = self.loaded.ply_cost
        self.round_length = self.loaded.round_length
        self.playout_batch = LANES * min(_MOST_FILLS, 1 + _GATES_PER_BATCH_PLY // self.ply_cost)
        self.state_bytes = 8 * words_for(len(compiled.facts))
        self.propnet = compiled.propnet
        self.trace = compiled.trace
        self._first_move: list[int] = compiled.propnet.first_move.tolist()
        goals = [(role, value) for role, value in compiled.tape.goals.tolist()]
        seers = np.repeat(np.arange(len(traits.roles)), np.diff(compiled.first_percept)).tolist()
        percepts = list(zip(seers, compiled.percepts, strict=True))
        self.vocabulary = Vocabulary(compiled.facts, compiled.moves, self._first_move, goals, percepts)
        self._has_stops = any(map(is_a_stop, compiled.moves))
        self._places = compiled.tape.places
        self._fact_numbers = {fact: number for number, fact in enumerate(compiled.facts)}
        self._registers = new_rows(self._places.end)
        self._holding = np.empty(self._places.working, np.int32)
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Callable[..., "Circuit"], tuple[CompiledGame, GameTraits, Facts]]:
        """Machine code cannot go to another process, so a copy is laid out again. It has the same numbers."""
        return _laid_out_again, (self.compiled, self.traits, self.initial)

    def is_stop(self, term: str) -> bool:
        return is_a_stop(term)

    def may_hold(self, fact: str) -> bool:
        return fact in self._fact_numbers

    def is_terminal(self, state: Facts) -> bool:
        return bool(self._evaluate(state, (), LEGAL_PHASE, self._places.terminal, self._places.legal))

    def legal(self, state: Facts) -> tuple[tuple[Term, ...], ...]:
        numbers = self._evaluate(state, (), LEGAL_PHASE, self._places.legal, self._places.does)
        moves = tuple(map(self.move_text, numbers))
        starts = [bisect.bisect_left(numbers, first) for first in self._first_move]
        return tuple(moves[start:end] for start, end in itertools.pairwise(starts))

    def advance(self, state: Facts, moves: Sequence[str]) -> Facts:
        return self._facts(self._evaluate(state, moves, ADVANCE_PHASE, FIRST_FACT, self._places.terminal))

    def percepts(self, state: Facts, moves: Sequence[str], role: int) -> tuple[Term, ...]:
        numbers = self._evaluate(state, moves, SEES_PHASE, self._places.percepts, self._places.working)
        first, end = self.compiled.first_percept[role : role + 2]
        return tuple(Term(self.compiled.percepts[number]) for number in numbers if first <= number < end)

    def goal_values(self, state: Facts) -> tuple[tuple[int, ...], ...]:
        numbers = self._evaluate(state, (), GOAL_PHASE, self._places.goals, self._places.probes)
        holding = self.compiled.tape.goals[numbers].tolist()
        return tuple(tuple(value for owner, value in holding if owner == role) for role in range(len(self.roles)))

    def goal_range(self, role: int) -> tuple[int, int]:
        owners, values = self.compiled.tape.goals.T
        unseen = 100 if self._has_stops else 0  # The circuit knows nothing past a stop.
        return int(values[owners == role].min(initial=0)), int(values[owners == role].max(initial=unseen))

    def move_number(self, role: int, move: str) -> int:
        return bisect.bisect_left(self.compiled.moves, move, self._first_move[role], self._first_move[role + 1])

    def move_text(self, number: int) -> Term:
        return Term(self.compiled.moves[number])

    def pack(self, states: Sequence[Facts]) -> States:
        return pack_numbers(map(self._numbers, states), len(self._fact_numbers))

    def unpack(self, states: States) -> list[Facts]:
        owners, numbers = set_bits(states)
        starts = np.searchsorted(owners, np.arange(len(states) + 1)).tolist()
        listed = numbers.tolist()
        return [self._facts(listed[first:end]) for first, end in itertools.pairwise(starts)]

    def simulator(self, seed: int) -> Simulator:
        return self.loaded.simulator(seed)

    def stepper(self) -> LaneStepper:
        return LaneStepper(self.compiled, self.loaded)

    def without_blunders(
        self, players: list[int], depth: int, most_work: float, *, is_duel: bool = True, replies: Replies | None = None
    ) -> PlayoutPolicy | None:
        tactics = Tactics(players, depth, is_duel, replies)
        built = without_blunders(self.compiled, tactics, most_work)
        return LoadedTape(*built, tactics) if built else None

    def _numbers(self, state: Facts) -> list[int]:
        return list(map(self._fact_numbers.__getitem__, state))

    def _facts(self, numbers: list[int]) -> Facts:
        return frozenset(map(self.compiled.facts.__getitem__, numbers))

    def _evaluate(self, state: Facts, moves: Sequence[str], phase: int, first: int, end: int) -> list[int]:
        """Which of the registers from `first` up to `end` hold, counted from `first`."""
        parts = self.compiled.tape.slots.parts[0]
        rows = (row for role, move in enumerate(moves) for row in parts[self.move_number(role, move)].tolist())
        made = [self._places.does - FIRST_FACT + row for row in rows]
        inputs = np.array(self._numbers(state) + made, np.int32)
        with self._lock:
            count = _evaluate(self.loaded.tape, self._registers, inputs, phase, first, end, self._holding)
            holding: list[int] = self._holding[:count].tolist()
        return holding


def _laid_out_again(compiled: CompiledGame, traits: GameTraits, initial: Facts) -> Circuit:
    tape, schedule = tape_for(compiled.propnet, compiled.trace, compiled.tape.goals)
    return Circuit(compiled._replace(tape=tape, schedule=schedule), traits, initial)


@frequent_kernel
def _evaluate(tape: Tape, registers: WordTable, inputs: Ints, phase: int, first: int, end: int, holding: Ints) -> int:
    """Run one state in the first lane, and list the registers that hold. Returns how many do."""
    clear(registers, FIRST_FACT, tape.places.terminal)
    for number in inputs:
        registers[FIRST_FACT + number, 0] = 1
    run_phase(tape.program, registers, 0, phase, 1)
    count = 0
    for register in range(first, end):
        # Every register is written, and only one that holds is kept, which spares a branch that is hard to predict.
        holding[count] = register - first
        count += has_bit(registers, register, 0)
    for number in inputs:
        registers[FIRST_FACT + number, 0] = 0
    return count
