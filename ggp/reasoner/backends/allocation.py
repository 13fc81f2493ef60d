"""From gates to instructions: which values stay in the processor's vector registers, and which go to memory.

Here a *register* is one of the tape's, and a *vector* is one of the processor's. The last vector is a spare.
"""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.backend import IN_MEMORY, STORE, Backend
from ggp.reasoner.backends.tables import COPY, NEGATED, NOT, ORDERS, REORDERED, TRUE
from ggp.reasoner.backends.tape import TABLE, TARGET, Program
from ggp.runtime.arrays import Bytes, Flags, Ints, IntTable, Longs
from ggp.runtime.jit import helper, inlined, kernel

_NONE = -1
_NEVER = 2**31 - 1
_MOST_INSTRUCTIONS_PER_GATE = 12


class _Allocation(NamedTuple):
    """Where each value is, at the gate that is being translated."""

    holder: Ints  # [vector]: the register that it holds, or _NONE
    written: Longs  # [vector]: the last instruction that wrote it
    vector: Ints  # [register]: where it is held, or _NONE
    next_use: Ints  # [register]: the next gate of the segment that reads it, or _NEVER
    unsaved: Bytes  # [register]: it is not in memory yet
    flipped: Bytes  # [register]: it is kept negated, which is how "neither" can cost one instruction
    later: IntTable  # [gate]: the next use after it of each of its three operands, and of its result


class _Assembly(NamedTuple):
    """The instructions so far, and which ones there can be."""

    instructions: IntTable
    size: Longs  # [0]
    has_table: Flags  # [table]
    computes_from_memory: bool


def list_instructions(program: Program, registers: int, backend: Backend) -> tuple[IntTable, Longs]:
    """The instructions of a program, and where those of each gate start. No vector outlasts its loop."""
    gates = len(program.gates)
    allocation = _Allocation(
        holder=np.full(backend.registers - 1, _NONE, np.int32),
        written=np.zeros(backend.registers, np.int64),
        vector=np.full(registers, _NONE, np.int32),
        next_use=np.full(registers, _NEVER, np.int32),
        unsaved=np.zeros(registers, np.uint8),
        flipped=np.zeros(registers, np.uint8),
        later=np.empty((gates, 4), np.int32),
    )
    room = np.empty((_MOST_INSTRUCTIONS_PER_GATE * gates, 4), np.int32)
    has_table = np.isin(range(256), [*backend.tables])
    assembly = _Assembly(room, np.zeros(1, np.int64), has_table, backend.computes_from_memory)
    starts = np.zeros(gates + 1, np.int64)
    _translate(program, allocation, assembly, backend.gates_in_a_loop, starts)
    return room[: assembly.size[0]], starts


@inlined
def _emit(assembly: _Assembly, table: int, a: int, b: int, c: int) -> None:
    row = assembly.instructions[assembly.size[0]]
    row[0] = table
    row[1] = a
    row[2] = b
    row[3] = c
    assembly.size[0] += 1


@inlined
def _find_next_uses(gates: IntTable, first: int, end: int, allocation: _Allocation) -> None:
    """Fill in `later` for the gates of one segment, going backwards from its end."""
    later = allocation.later
    next_use = allocation.next_use
    for gate in range(end - 1, first - 1, -1):
        later[gate, TARGET] = next_use[gates[gate, TARGET]]
        next_use[gates[gate, TARGET]] = _NEVER
        for operand in range(3):
            later[gate, operand] = next_use[gates[gate, operand]]
        for operand in range(3):
            next_use[gates[gate, operand]] = gate


@inlined
def _evict(allocation: _Allocation, assembly: _Assembly, vector: int) -> None:
    """Empty a vector, and store its value if memory does not have that yet."""
    register = allocation.holder[vector]
    if register != _NONE:
        if allocation.unsaved[register]:
            _emit(assembly, STORE, vector, 0, IN_MEMORY + register)
        allocation.unsaved[register] = 0
        allocation.vector[register] = _NONE
        allocation.holder[vector] = _NONE


@helper
def _free_vector(allocation: _Allocation, assembly: _Assembly) -> int:
    """Free a vector: the longest idle one, or else the one whose value is needed last, as in Belady's algorithm."""
    best = 0
    most = -1
    for vector in range(len(allocation.holder)):
        register = allocation.holder[vector]
        merit = 2**62 - allocation.written[vector] if register == _NONE else allocation.next_use[register]
        if merit > most:
            best = vector
            most = merit
    _evict(allocation, assembly, best)
    return best


@inlined
def _hold(allocation: _Allocation, assembly: _Assembly, vector: int, register: int) -> None:
    allocation.holder[vector] = register
    allocation.vector[register] = vector
    allocation.written[vector] = assembly.size[0]


@inlined
def _operand(allocation: _Allocation, register: int) -> int:
    return IN_MEMORY + register if allocation.vector[register] == _NONE else int(allocation.vector[register])


@inlined
def _fetch(allocation: _Allocation, assembly: _Assembly, register: int) -> int:
    """The vector that holds a register, after loading it from memory if none does."""
    if allocation.vector[register] == _NONE:
        _hold(allocation, assembly, _free_vector(allocation, assembly), register)
        _emit(assembly, COPY, allocation.vector[register], 0, IN_MEMORY + register)
    return int(allocation.vector[register])


@inlined
def _note_use(allocation: _Allocation, register: int, next_use: int) -> None:
    """Note when a register is read next, and free its vector if that is never."""
    allocation.next_use[register] = next_use
    if next_use == _NEVER:
        if allocation.vector[register] != _NONE:
            allocation.holder[allocation.vector[register]] = _NONE
            allocation.vector[register] = _NONE
        allocation.flipped[register] = 0
        allocation.unsaved[register] = 0


@inlined
def _may_overwrite(allocation: _Allocation, gates: IntTable, gate: int, operand: int) -> bool:
    return bool(allocation.vector[gates[gate, operand]] != _NONE and allocation.later[gate, operand] == _NEVER)


@inlined
def _best_order(program: Program, gate: int, table: int, allocation: _Allocation, assembly: _Assembly) -> int:
    """The order of the operands that needs the fewest other instructions."""
    gates = program.gates
    best = 0
    fewest = _NEVER
    has_three = gates[gate, 0] != gates[gate, 1]
    has_two = gates[gate, 1] != gates[gate, 2]
    for order in range(6 if has_three else 2 if has_two else 1):
        own = REORDERED[order, table]
        cost = 0
        if not assembly.has_table[own]:
            cost = 2 * program.lasting[gate] if assembly.has_table[own ^ TRUE] else 100
        if allocation.vector[gates[gate, ORDERS[order, 1]]] == _NONE:
            cost += 2  # The middle operand has to be loaded.
        if has_three and not _may_overwrite(allocation, gates, gate, ORDERS[order, 0]):
            cost += 2  # The first operand has to be copied.
        # A value that is read straight from memory is not kept, so that should be one that is not needed again.
        last = ORDERS[order, 2]
        if allocation.vector[gates[gate, last]] == _NONE and allocation.later[gate, last] != _NEVER:
            cost += 1
        if cost < fewest:
            best = order
            fewest = cost
    return best


@inlined
def _compute(gates: IntTable, gate: int, order: int, table: int, allocation: _Allocation, assembly: _Assembly) -> int:
    """Emit the instructions that compute one gate, and return the vector with the result."""
    a = gates[gate, ORDERS[order, 0]]
    b = gates[gate, ORDERS[order, 1]]
    c = gates[gate, ORDERS[order, 2]]
    is_needed = allocation.later[gate, TARGET] != _NEVER
    has_three = gates[gate, 0] != gates[gate, 1]
    middle = 0 if b == c else _fetch(allocation, assembly, b)
    last = _operand(allocation, c) if assembly.computes_from_memory else _fetch(allocation, assembly, c)
    result = len(allocation.holder)
    if has_three and _may_overwrite(allocation, gates, gate, ORDERS[order, 0]):
        result = allocation.vector[a]
    elif has_three:
        if is_needed:
            result = _free_vector(allocation, assembly)
        _emit(assembly, COPY, result, 0, _operand(allocation, a))
    for operand in range(3):
        _note_use(allocation, gates[gate, operand], allocation.later[gate, operand])
    if table == COPY and last < IN_MEMORY and not (is_needed or has_three):
        return last
    if is_needed and not has_three:
        result = _free_vector(allocation, assembly)
    _emit(assembly, table, result, middle, last)
    return result


@inlined
def _translate_gate(program: Program, gate: int, allocation: _Allocation, assembly: _Assembly) -> None:
    table = int(program.gates[gate, TABLE])
    target = program.gates[gate, TARGET]
    is_lasting = program.lasting[gate]
    for operand in range(3):
        if allocation.flipped[program.gates[gate, operand]]:
            table = NEGATED[operand, table]
    order = _best_order(program, gate, table, allocation, assembly)
    table = REORDERED[order, table]
    is_flipped = not assembly.has_table[table]
    result = _compute(program.gates, gate, order, table ^ TRUE if is_flipped else table, allocation, assembly)
    if is_lasting:  # Outside a segment, memory holds no value negated.
        if is_flipped:
            _emit(assembly, NOT, result, 0, result)
        _emit(assembly, STORE, result, 0, IN_MEMORY + target)
    allocation.next_use[target] = allocation.later[gate, TARGET]
    if allocation.next_use[target] != _NEVER:
        _hold(allocation, assembly, result, target)
        allocation.flipped[target] = is_flipped and not is_lasting
        allocation.unsaved[target] = not is_lasting


@kernel
def _translate(program: Program, allocation: _Allocation, assembly: _Assembly, loop_gates: int, starts: Longs) -> None:
    """List the instructions of all the segments. At the end of each nothing has a next use, so all vectors are free."""
    for segment in range(len(program.segments) - 1):
        first = program.segments[segment, 0]
        end = program.segments[segment + 1, 0]
        _find_next_uses(program.gates, first, end, allocation)
        for gate in range(first, end):
            _translate_gate(program, gate, allocation, assembly)
            if (gate + 1 - first) % loop_gates == 0:  # A loop ends here, and no vector outlasts it.
                for vector in range(len(allocation.holder)):
                    _evict(allocation, assembly, vector)
            starts[gate + 1] = assembly.size[0]
