"""The circuit as a program for a register machine, and the interpreter that runs it.

A register is a row with a bit for each lane. Inputs and outputs have fixed registers, and working registers follow
them. A wire is twice a register, plus 1 if negated.

Each mode has its own phases, and a *slot* for each move that it allows. A slot has a register for `legal` and one
for `does`. In mode 0 every move has the slot of its own number.
"""

from typing import NamedTuple

from ggp.reasoner.backends.executable import call
from ggp.reasoner.backends.vectors import Vector, any_set, load, splat, store
from ggp.runtime.arrays import Bytes, Ints, IntTable, Longs, WordTable
from ggp.runtime.jit import helper, inlined

# `LEGAL_PHASE` also gives `terminal`, and `GOAL_PHASE` the probes. `NEXT_PHASE` writes the next state over this one.
# It uses working registers of `LEGAL_PHASE`, so no other may run between them. Only mode 0 has the last two.
LEGAL_PHASE, NEXT_PHASE, GOAL_PHASE, SEES_PHASE = range(4)
PHASES = 4
NO_SLOT = -1


class Places(NamedTuple):
    """Where each kind of register starts. Register 0 is always false."""

    facts: int
    terminal: int
    legal: int
    does: int
    goals: int
    probes: int
    percepts: int
    working: int
    end: int


class Program(NamedTuple):
    """The gates of all phases and modes, in the order in which they run."""

    gates: IntTable  # Two wires, and the register for their conjunction.
    lasting: Bytes  # [gate]: whether its result is needed after its segment
    feedback: IntTable  # A wire, and the register that it feeds on the next pass.
    segments: IntTable  # Where each starts in `gates` and in `feedback`. It is repeated while its feedback changes.
    phases: Ints  # [mode * PHASES + phase]: where it starts in `segments`
    native: Longs  # [segment]: the address of its machine code, or 0


class Slots(NamedTuple):
    """Which move each slot stands for, in each mode."""

    first: IntTable  # [mode, role]: where the role's slots start; one more column for the end
    move: IntTable  # [mode, slot]
    of_move: IntTable  # [mode, move]: its slot, or NO_SLOT


class Tape(NamedTuple):
    """A program, with the meaning of its registers."""

    program: Program
    places: Places
    slots: Slots
    goals: IntTable  # [goal]: a role and a value, by rising value


@inlined
def _read(registers: WordTable, wire: int) -> Vector:
    return load(registers, wire >> 1) ^ splat(-(wire & 1))


@helper
def _interpret(gates: IntTable, registers: WordTable) -> None:
    for gate in range(len(gates)):
        store(registers, gates[gate, 2], _read(registers, gates[gate, 0]) & _read(registers, gates[gate, 1]))


@inlined
def _feed_back(feedback: IntTable, registers: WordTable) -> bool:
    changed = splat(0)
    for i in range(len(feedback)):
        value = _read(registers, feedback[i, 0])
        changed |= value ^ load(registers, feedback[i, 1])
        store(registers, feedback[i, 1], value)
    return any_set(changed)


@helper
def run_phase(program: Program, registers: WordTable, mode: int, phase: int) -> None:
    """Run one phase of one mode on all the lanes."""
    for segment in range(program.phases[mode * PHASES + phase], program.phases[mode * PHASES + phase + 1]):
        feedback = program.feedback[program.segments[segment, 1] : program.segments[segment + 1, 1]]
        # Starting from false gives the least fixed point: a cycle cannot hold itself up.
        for i in range(len(feedback)):
            store(registers, feedback[i, 1], splat(0))
        unstable = True
        while unstable:
            if program.native[segment]:
                call(program.native[segment], registers)
            else:
                _interpret(program.gates[program.segments[segment, 0] : program.segments[segment + 1, 0]], registers)
            unstable = _feed_back(feedback, registers)
