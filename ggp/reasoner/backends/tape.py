"""The circuit as a program for a register machine, and the interpreter that runs it.

A register is a row with a bit for each lane. Inputs and outputs have fixed registers, and working registers follow
them. A gate has up to three operands and a truth table. One that has fewer repeats its first.

Each mode has its own phases, and a *slot* for each move that it allows, with a register for `legal`. In mode 0 every
move has the slot of its own number.

A role with few slots has a register in `does` for each. One with more makes its move in two *parts*: a group of slots,
and a place in that group. It has a register for each group, and then one for each place.
"""

from typing import NamedTuple

from ggp.reasoner.backends.executable import call
from ggp.reasoner.backends.vectors import LANES, Vector, any_set, load, splat, store
from ggp.runtime.arrays import Bytes, IntCube, Ints, IntTable, Longs, WordTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import helper, inlined, kernel

# Playouts run the first two. `PLAY_PHASE` gives `legal` and `terminal`, in a state that play has come to. `NEXT_PHASE`
# writes the next state over this one, and uses working registers of `PLAY_PHASE`, so no other may run between them.
PLAY_PHASE = 0
NEXT_PHASE = 1
# These are run in mode 0 only. `GOAL_PHASE` also gives the probes.
GOAL_PHASE = 2
SEES_PHASE = 3
# Steppers run these on any state, with no phase before. They give `legal` and `terminal`, all that holds in a state,
# and the next state.
LEGAL_PHASE = 4
INSPECT_PHASE = 5
ADVANCE_PHASE = 6
PHASES = 7

GROUP = 15
"""The slots in a group. A count of their legal moves then fits in four bits."""

# These are the columns of a gate, after its three operands.
TARGET = 3
TABLE = 4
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

    gates: IntTable  # The registers of three operands and of the result, and a truth table.
    lasting: Bytes  # [gate]: whether its result is needed after its segment
    feedback: IntTable  # Twice a register, plus 1 if negated; and the register that it feeds on the next pass.
    segments: IntTable  # Where each starts in `gates` and in `feedback`. It is repeated while its feedback changes.
    phases: IntTable  # [mode * PHASES + phase]: where it starts and ends in `segments`
    native: Longs  # [segment]: the address of its machine code, or 0


class Slots(NamedTuple):
    """Which move each slot stands for, in each mode."""

    first: IntTable  # [mode, role]: where the role's slots start; one more column for the end
    groups: IntTable  # [mode, role]: how many it has, or 0 if its moves are made whole
    move: IntTable  # [mode, slot]
    of_move: IntTable  # [mode, move]: its slot, or NO_SLOT
    parts: IntCube  # [mode, move]: the two registers of `does` that make it, which may be the same one


class Tape(NamedTuple):
    """A program, with the meaning of its registers."""

    program: Program
    places: Places
    slots: Slots
    goals: IntTable  # [goal]: a role and a value, by rising value
    costs: Ints  # [mode]: the gates of a ply before they were mapped, and so the same on every machine
    listed: int
    """The register from which `PLAY_PHASE` leaves the slots that a search may choose from. Playouts go by `legal`."""
    scores_each_ply: bool
    """Whether `PLAY_PHASE` gives the goals too, where that is cheaper than keeping the last states to score later."""
    scoring_cost: int
    """Otherwise, the gates that the goals take."""
    skips_endings: bool
    """Whether a mode's `PLAY_PHASE` leaves out endings that the move before it cannot have brought about."""


@inlined
def does_of(slots: Slots, mode: int, role: int) -> tuple[int, int]:
    """Where a role's registers start and end, counted from the first of `does`."""
    first = int(slots.first[mode, role])
    groups = slots.groups[mode, role]
    return first, int(first + groups + GROUP if groups else slots.first[mode, role + 1])


@inlined
def _read(registers: WordTable, wire: int) -> Vector:
    return load(registers, wire >> 1) ^ splat(-(wire & 1))


@inlined
def _of_two(table: int, b: Vector, c: Vector) -> Vector:
    """A gate of two operands, by the algebraic normal form of the lower half of its table, which needs no branch."""
    form = table ^ (table & 0b0101) << 1
    form ^= form << 2
    constant = splat(-(form & 1))
    of_c = splat(-(form >> 1 & 1))
    of_b = splat(-(form >> 2 & 1))
    of_both = splat(-(form >> 3 & 1))
    return constant ^ of_c & c ^ b & (of_b ^ of_both & c)


@helper
def _interpret(gates: IntTable, registers: WordTable) -> None:
    for gate in range(len(gates)):
        b = load(registers, gates[gate, 1])
        c = load(registers, gates[gate, 2])
        table = gates[gate, TABLE]
        result = _of_two(table, b, c)
        if gates[gate, 0] != gates[gate, 1]:
            result ^= load(registers, gates[gate, 0]) & _of_two(table ^ table >> 4, b, c)
        store(registers, gates[gate, TARGET], result)


@inlined
def _feed_back(feedback: IntTable, registers: WordTable) -> bool:
    """Copy the results of a cycle to its inputs, and return whether any has changed."""
    changed = splat(0)
    for i in range(len(feedback)):
        value = _read(registers, feedback[i, 0])
        changed |= value ^ load(registers, feedback[i, 1])
        store(registers, feedback[i, 1], value)
    return any_set(changed)


@helper
def _run_segment(gates: IntTable, feedback: IntTable, native: int, registers: WordTable, width: int) -> None:
    # Starting from false gives the least fixed point: a cycle cannot hold itself up.
    for i in range(len(feedback)):
        store(registers, feedback[i, 1], splat(0))
    unstable = True
    while unstable:
        if native:
            call(native, registers, width)
        else:
            _interpret(gates, registers)
        unstable = _feed_back(feedback, registers)


@inlined
def run_phase(program: Program, registers: WordTable, mode: int, phase: int, lanes: int) -> None:
    """Run one phase of one mode on the first so many lanes. What the others hold afterwards means nothing."""
    width = (min(lanes, LANES) + 7) >> 3
    row = index(mode * PHASES + phase)
    for segment in range(program.phases[row, 0], program.phases[row, 1]):
        starts = program.segments[index(segment)]
        ends = program.segments[index(segment + 1)]
        native = program.native[index(segment)]
        if native and starts[1] == ends[1]:
            call(native, registers, width)
        else:
            _run_segment(
                program.gates[starts[0] : ends[0]], program.feedback[starts[1] : ends[1]], native, registers, width
            )


@kernel
def run_whole_phase(program: Program, registers: WordTable, mode: int, phase: int) -> None:
    """`run_phase` on all the lanes, for Python."""
    run_phase(program, registers, mode, phase, LANES)
