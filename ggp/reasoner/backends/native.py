"""A tape as machine code: about one instruction for each gate, and most results never leave the processor.

This is one pass over the gates, so it needs no cache and no background build, and can run on a start clock.
"""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.avx2 import (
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
from ggp.reasoner.backends.executable import executable_copy, runs_native_code
from ggp.reasoner.backends.tape import Program, Tape
from ggp.runtime.arrays import Bytes, Ints, IntTable, Longs
from ggp.runtime.jit import helper, inlined, kernel

_USABLE_YMMS, _SPARE, _ONES = 14, 14, 15
_NONE = -1
_NEVER = 2**31 - 1
_MOST_INSTRUCTIONS_A_GATE = 6


class _Allocation(NamedTuple):
    """Where each value is, at the gate that is being translated."""

    holder: Ints  # [ymm]: the tape's register that it holds, or _NONE
    ymm: Ints  # [register]: where it is held, or _NONE
    next_use: Ints  # [register]: the next gate of the segment that reads it, or _NEVER
    unsaved: Bytes  # [register]: it is not in memory yet
    flipped: Bytes  # [register]: it is kept negated, which is how "neither" costs one instruction
    later: IntTable  # [gate]: the next use after it of each of its three registers


def with_native_code(tape: Tape) -> tuple[Tape, Bytes | None]:
    """A tape with machine code for its segments, and that code.

    The tape is left to the interpreter if there is no other way. Keep the code for as long as the tape is used.
    """
    program, registers = tape.program, tape.places.end
    if not runs_native_code():
        return tape, None
    size = (_MOST_INSTRUCTIONS_A_GATE * len(program.gates) + len(program.segments)) * LONGEST_INSTRUCTION
    code, entries = Code(np.empty(size, np.uint8), np.zeros(1, np.int64)), np.zeros_like(program.native)
    allocation = _Allocation(
        holder=np.full(_USABLE_YMMS, _NONE, np.int32),
        ymm=np.full(registers, _NONE, np.int32),
        next_use=np.full(registers, _NEVER, np.int32),
        unsaved=np.zeros(registers, np.uint8),
        flipped=np.zeros(registers, np.uint8),
        later=np.empty_like(program.gates),
    )
    _translate(program, allocation, code, entries)
    if (memory := executable_copy(code.text[: code.size[0]])) is None:
        return tape, None
    return tape._replace(program=program._replace(native=entries + memory.ctypes.data)), memory


@inlined
def _find_next_uses(gates: IntTable, first: int, end: int, allocation: _Allocation) -> None:
    for gate in range(end - 1, first - 1, -1):
        one, other, target = gates[gate, 0] >> 1, gates[gate, 1] >> 1, gates[gate, 2]
        allocation.later[gate, 2], allocation.next_use[target] = allocation.next_use[target], _NEVER
        allocation.later[gate, 0], allocation.later[gate, 1] = allocation.next_use[one], allocation.next_use[other]
        allocation.next_use[one] = allocation.next_use[other] = gate


@inlined
def _release(allocation: _Allocation, register: int) -> None:
    if allocation.ymm[register] != _NONE:
        allocation.holder[allocation.ymm[register]], allocation.ymm[register] = _NONE, _NONE


@helper
def _claim(allocation: _Allocation, code: Code, register: int) -> int:
    """A ymm for the register. If none is free, the value that is needed last goes to memory, as Belady advised."""
    best = 0
    for ymm in range(_USABLE_YMMS):
        if allocation.holder[ymm] == _NONE:
            best = ymm
            break
        if allocation.next_use[allocation.holder[ymm]] > allocation.next_use[allocation.holder[best]]:
            best = ymm
    evicted = allocation.holder[best]
    if evicted != _NONE:
        if allocation.unsaved[evicted]:
            instruct(code, STORE, best, 0, in_memory(evicted))
        allocation.unsaved[evicted], allocation.ymm[evicted] = 0, _NONE
    allocation.holder[best], allocation.ymm[register] = register, best
    return best


@inlined
def _fetch(allocation: _Allocation, code: Code, register: int) -> int:
    if allocation.ymm[register] == _NONE:
        instruct(code, LOAD, _claim(allocation, code, register), 0, in_memory(register))
    return int(allocation.ymm[register])


@inlined
def _is_negated(allocation: _Allocation, wire: int) -> bool:
    return bool((wire ^ allocation.flipped[wire >> 1]) & 1)


@inlined
def _note_use(allocation: _Allocation, register: int, next_use: int) -> None:
    allocation.next_use[register] = next_use
    if next_use == _NEVER:
        _release(allocation, register)
        allocation.flipped[register] = allocation.unsaved[register] = 0


@inlined
def _save(allocation: _Allocation, code: Code, ymm: int, negated: bool, register: int) -> None:
    """Outside a segment, memory holds no value negated."""
    if negated:
        instruct(code, XOR, _SPARE, _ONES, ymm)
    instruct(code, STORE, _SPARE if negated else ymm, 0, in_memory(register))


@inlined
def _translate_gate(program: Program, gate: int, allocation: _Allocation, code: Code) -> None:
    one, other, target = program.gates[gate, 0], program.gates[gate, 1], program.gates[gate, 2]
    not_one, not_other = _is_negated(allocation, one), _is_negated(allocation, other)
    # The first operand has to be in a ymm, and is the only one that can be negated alone.
    swap = not_other if not_one != not_other else allocation.ymm[one >> 1] == _NONE
    first, second = (other >> 1, one >> 1) if swap else (one >> 1, other >> 1)
    first_ymm = _fetch(allocation, code, first)
    operand = in_memory(second) if allocation.ymm[second] == _NONE else int(allocation.ymm[second])
    _note_use(allocation, one >> 1, allocation.later[gate, 0])
    _note_use(allocation, other >> 1, allocation.later[gate, 1])
    is_needed, negated = allocation.later[gate, 2] != _NEVER, not_one and not_other
    result = first_ymm
    if is_needed or one != other:
        result = _claim(allocation, code, target) if is_needed else _SPARE
        instruct(code, OR if negated else AND_NOT if not_one or not_other else AND, result, first_ymm, operand)
    if program.lasting[gate]:
        if is_needed and negated:
            instruct(code, XOR, result, _ONES, result)
            negated = False
        _save(allocation, code, result, negated, target)
    allocation.next_use[target] = allocation.later[gate, 2]
    allocation.flipped[target], allocation.unsaved[target] = (
        is_needed and negated,
        is_needed and not program.lasting[gate],
    )


@kernel
def _translate(program: Program, allocation: _Allocation, code: Code, entries: Longs) -> None:
    """Each segment becomes a function. After its last gate nothing has a next use, so the allocation is clean again."""
    for segment in range(len(entries)):
        first, end = program.segments[segment, 0], program.segments[segment + 1, 0]
        entries[segment] = code.size[0]
        _find_next_uses(program.gates, first, end, allocation)
        instruct(code, EQUAL, _ONES, _ONES, _ONES)
        for gate in range(first, end):
            _translate_gate(program, gate, allocation, code)
        put(code, RETURN)
    put(code, RETURN)
