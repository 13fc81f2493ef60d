"""A tape as machine code: about one instruction for each gate, and most results never leave the processor.

This is one pass over the gates, so it needs no cache and no background build, and can run on a start clock.
"""

from typing import NamedTuple

import numpy as np

from ggp.arrays import Bytes, Ints, IntTable, Longs
from ggp.jit import helper, inlined, kernel
from ggp.reasoner.circuit.avx2 import (
    AND,
    AND_NOT,
    EQUAL,
    LOAD,
    LONGEST_INSTRUCTION,
    OR,
    RETURN,
    STORE,
    XOR,
    Code,
    in_memory,
    instruct,
    put,
)
from ggp.reasoner.circuit.executable import executable_copy, runs_native_code
from ggp.reasoner.circuit.tape import Program, Tape

_USABLE_YMMS, _SPARE, _ONES = 14, 14, 15
_NONE = -1
_NEVER = 2**31 - 1
_MOST_INSTRUCTIONS_A_GATE = 6


class _Machine(NamedTuple):
    """Where each value is, at the gate that is being translated."""

    holder: Ints  # [ymm]: the tape's register that it holds, or _NONE
    ymm: Ints  # [register]: where it is held, or _NONE
    next_use: Ints  # [register]: the next gate of the segment that reads it, or _NEVER
    unsaved: Bytes  # [register]: it is not in memory yet
    flipped: Bytes  # [register]: it is kept negated, which is how "neither" costs one instruction
    later: IntTable  # [gate]: the next use after it of each of its three registers


def with_native_code(tape: Tape) -> tuple[Tape, Bytes | None]:
    """The tape is left to the interpreter if there is no other way. Keep the code for as long as the tape is used."""
    program, registers = tape.program, tape.places.end
    if not runs_native_code():
        return tape, None
    size = (_MOST_INSTRUCTIONS_A_GATE * len(program.gates) + len(program.segments)) * LONGEST_INSTRUCTION
    code, entries = Code(np.empty(size, np.uint8), np.zeros(1, np.int64)), np.zeros_like(program.native)
    machine = _Machine(
        holder=np.full(_USABLE_YMMS, _NONE, np.int32),
        ymm=np.full(registers, _NONE, np.int32),
        next_use=np.full(registers, _NEVER, np.int32),
        unsaved=np.zeros(registers, np.uint8),
        flipped=np.zeros(registers, np.uint8),
        later=np.empty_like(program.gates),
    )
    _translate(program, machine, code, entries)
    if (memory := executable_copy(code.text[: code.size[0]])) is None:
        return tape, None
    return tape._replace(program=program._replace(native=entries + memory.ctypes.data)), memory


@inlined
def _find_next_uses(gates: IntTable, first: int, end: int, machine: _Machine) -> None:
    for gate in range(end - 1, first - 1, -1):
        one, other, target = gates[gate, 0] >> 1, gates[gate, 1] >> 1, gates[gate, 2]
        machine.later[gate, 2], machine.next_use[target] = machine.next_use[target], _NEVER
        machine.later[gate, 0], machine.later[gate, 1] = machine.next_use[one], machine.next_use[other]
        machine.next_use[one] = machine.next_use[other] = gate


@inlined
def _release(machine: _Machine, register: int) -> None:
    if machine.ymm[register] != _NONE:
        machine.holder[machine.ymm[register]], machine.ymm[register] = _NONE, _NONE


@helper
def _claim(machine: _Machine, code: Code, register: int) -> int:
    """A ymm for the register. If none is free, the value that is needed last goes to memory, as Belady advised."""
    best = 0
    for ymm in range(_USABLE_YMMS):
        if machine.holder[ymm] == _NONE:
            best = ymm
            break
        if machine.next_use[machine.holder[ymm]] > machine.next_use[machine.holder[best]]:
            best = ymm
    evicted = machine.holder[best]
    if evicted != _NONE:
        if machine.unsaved[evicted]:
            instruct(code, STORE, best, 0, in_memory(evicted))
        machine.unsaved[evicted], machine.ymm[evicted] = 0, _NONE
    machine.holder[best], machine.ymm[register] = register, best
    return best


@inlined
def _fetch(machine: _Machine, code: Code, register: int) -> int:
    if machine.ymm[register] == _NONE:
        instruct(code, LOAD, _claim(machine, code, register), 0, in_memory(register))
    return int(machine.ymm[register])


@inlined
def _is_negated(machine: _Machine, wire: int) -> bool:
    return bool((wire ^ machine.flipped[wire >> 1]) & 1)


@inlined
def _note_use(machine: _Machine, register: int, next_use: int) -> None:
    machine.next_use[register] = next_use
    if next_use == _NEVER:
        _release(machine, register)
        machine.flipped[register] = machine.unsaved[register] = 0


@inlined
def _save(machine: _Machine, code: Code, ymm: int, negated: bool, register: int) -> None:
    """Outside a segment, memory holds no value negated."""
    if negated:
        instruct(code, XOR, _SPARE, _ONES, ymm)
    instruct(code, STORE, _SPARE if negated else ymm, 0, in_memory(register))


@inlined
def _translate_gate(program: Program, gate: int, machine: _Machine, code: Code) -> None:
    one, other, target = program.gates[gate, 0], program.gates[gate, 1], program.gates[gate, 2]
    not_one, not_other = _is_negated(machine, one), _is_negated(machine, other)
    # The first operand has to be in a ymm, and is the only one that can be negated alone.
    swap = not_other if not_one != not_other else machine.ymm[one >> 1] == _NONE
    first, second = (other >> 1, one >> 1) if swap else (one >> 1, other >> 1)
    first_ymm = _fetch(machine, code, first)
    operand = in_memory(second) if machine.ymm[second] == _NONE else int(machine.ymm[second])
    _note_use(machine, one >> 1, machine.later[gate, 0])
    _note_use(machine, other >> 1, machine.later[gate, 1])
    is_needed, negated = machine.later[gate, 2] != _NEVER, not_one and not_other
    result = first_ymm
    if is_needed or one != other:
        result = _claim(machine, code, target) if is_needed else _SPARE
        instruct(code, OR if negated else AND_NOT if not_one or not_other else AND, result, first_ymm, operand)
    if program.lasting[gate]:
        if is_needed and negated:
            instruct(code, XOR, result, _ONES, result)
            negated = False
        _save(machine, code, result, negated, target)
    machine.next_use[target] = machine.later[gate, 2]
    machine.flipped[target], machine.unsaved[target] = is_needed and negated, is_needed and not program.lasting[gate]


@kernel
def _translate(program: Program, machine: _Machine, code: Code, entries: Longs) -> None:
    """Each segment becomes a function. After its last gate nothing has a next use, so the machine is clean again."""
    for segment in range(len(entries)):
        first, end = program.segments[segment, 0], program.segments[segment + 1, 0]
        entries[segment] = code.size[0]
        _find_next_uses(program.gates, first, end, machine)
        instruct(code, EQUAL, _ONES, _ONES, _ONES)
        for gate in range(first, end):
            _translate_gate(program, gate, machine, code)
        put(code, RETURN)
    put(code, RETURN)
