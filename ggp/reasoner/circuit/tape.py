"""The circuit as a program for a register machine, and the interpreter that runs it.

Register 0 is always false. The facts follow, then the moves, then the working registers. A register is a row of
words, and each bit of the row belongs to another game: a *lane*. A wire is twice a register, plus 1 if negated.
"""

from typing import NamedTuple

import numpy as np

from ggp.arrays import Ints, IntTable, WordTable
from ggp.jit import helper, inlined
from ggp.reasoner.circuit.vectors import BLOCK_LANES, BLOCK_WORDS, Vector, any_set, load, splat, store

# `NEXT_PHASE` uses results of `LEGAL_PHASE`, which also gives `terminal`. `GOAL_PHASE` overwrites both.
LEGAL_PHASE, NEXT_PHASE, GOAL_PHASE = range(3)
FIRST_FACT = 1
WIDTHS = (BLOCK_LANES, 2 * BLOCK_LANES, 4 * BLOCK_LANES)


class Tape(NamedTuple):
    gates: IntTable  # Two wires, and the register for their conjunction.
    feedback: IntTable  # A wire, and the register that it feeds on the next pass.
    segments: IntTable  # Where each starts in `gates` and in `feedback`. It is repeated while its feedback changes.
    phases: Ints  # Where each starts in `segments`.
    terminal: Ints  # One wire.
    legal: Ints  # [move]: a wire
    next: Ints  # [fact]: a wire
    goals: IntTable  # A wire, a role and a value, by rising value.
    probes: Ints  # Wires that `GOAL_PHASE` gives too.
    first_move: Ints  # Role `r` has the moves from `first_move[r]` up to `first_move[r + 1]`.
    registers: Ints  # [0]: how many the tape uses.


def new_rows(rows: int, lanes: int) -> WordTable:
    """Zeros, aligned so that no vector straddles two cache lines."""
    words = rows * lanes // 64
    memory = np.zeros(words + 8, np.uint64)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + words].reshape(rows, lanes // 64)


@inlined
def blocks_of(rows: WordTable) -> int:
    return int(rows.shape[1] // BLOCK_WORDS)


@inlined
def move_register(tape: Tape, move: int) -> int:
    return FIRST_FACT + len(tape.next) + move


@inlined
def read(registers: WordTable, wire: int, block: int) -> Vector:
    return load(registers, wire >> 1, block) ^ splat(-(wire & 1))


@inlined
def read_word(registers: WordTable, wire: int, word: int) -> int:
    return np.int64(registers[wire >> 1, word]) ^ -(wire & 1)  # type: ignore[return-value]


@inlined
def set_lane(rows: WordTable, row: int, lane: int) -> None:
    rows[row, lane >> 6] |= np.uint64(1 << (lane & 63))


@inlined
def clear(rows: WordTable, first: int, end: int) -> None:
    for row in range(first, end):
        for block in range(blocks_of(rows)):
            store(rows, row, block, splat(0))


@inlined
def _run_blocks(gates: IntTable, registers: WordTable, blocks: int) -> None:
    for gate in range(len(gates)):
        left, right, target = gates[gate, 0], gates[gate, 1], gates[gate, 2]
        for block in range(blocks):
            store(registers, target, block, read(registers, left, block) & read(registers, right, block))


@helper
def _run_gates(gates: IntTable, registers: WordTable) -> None:
    """With the width as a constant, the inner loop unrolls."""
    if registers.shape[1] == BLOCK_WORDS:
        _run_blocks(gates, registers, 1)
    elif registers.shape[1] == 2 * BLOCK_WORDS:
        _run_blocks(gates, registers, 2)
    elif registers.shape[1] == 4 * BLOCK_WORDS:
        _run_blocks(gates, registers, 4)


@helper
def _feed_back(feedback: IntTable, registers: WordTable) -> bool:
    changed = splat(0)
    for i in range(len(feedback)):
        for block in range(blocks_of(registers)):
            value = read(registers, feedback[i, 0], block)
            changed |= value ^ load(registers, feedback[i, 1], block)
            store(registers, feedback[i, 1], block, value)
    return any_set(changed)


@helper
def run_phase(tape: Tape, registers: WordTable, phase: int) -> None:
    for segment in range(tape.phases[phase], tape.phases[phase + 1]):
        gates = tape.gates[tape.segments[segment, 0] : tape.segments[segment + 1, 0]]
        feedback = tape.feedback[tape.segments[segment, 1] : tape.segments[segment + 1, 1]]
        # Starting from false gives the least fixed point: a cycle cannot hold itself up.
        for i in range(len(feedback)):
            clear(registers, feedback[i, 1], feedback[i, 1] + 1)
        _run_gates(gates, registers)
        while _feed_back(feedback, registers):
            _run_gates(gates, registers)
