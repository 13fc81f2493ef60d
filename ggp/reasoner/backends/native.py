"""A tape as machine code: about one instruction for each gate, and most results never leave the processor.

This is one pass over the gates, so it needs no cache and no background build, and can run on a start clock.
"""

import itertools

import numpy as np

from ggp.reasoner.backends.allocation import list_instructions
from ggp.reasoner.backends.backend import Backend
from ggp.reasoner.backends.executable import executable_copy
from ggp.reasoner.backends.tape import Program
from ggp.runtime.arrays import Bytes, IntTable, Longs

_INSTRUCTIONS_AT_ONCE = 1 << 14  # Their arrays stay in the cache.


def functions_of(program: Program, registers: int, backend: Backend) -> list[bytes]:
    """The machine code of each segment."""
    instructions, first_instructions = list_instructions(program, registers, backend)
    backend = backend.fitted_to(instructions)
    text, first_bytes = _encoded(instructions, backend)
    starts = first_bytes[first_instructions]
    size = backend.gates_in_a_loop

    def function(first: int, end: int) -> bytes:
        bodies = (text[starts[gate] : starts[min(gate + size, end)]] for gate in range(first, end, size))
        return backend.function(b"".join(map(backend.loop, bodies)))

    return list(itertools.starmap(function, itertools.pairwise(program.segments[:, 0].tolist())))


def with_functions(program: Program, functions: list[bytes]) -> tuple[Program, Bytes]:
    """A program that runs these functions, and their memory. Keep that for as long as the program is used."""
    memory = executable_copy(b"".join(functions))
    return program._replace(native=memory.ctypes.data + np.cumsum([0, *map(len, functions)], dtype=np.int64)), memory


def _encoded(instructions: IntTable, backend: Backend) -> tuple[bytes, Longs]:
    """The machine code of some instructions, and where each starts in it."""
    parts = []
    sizes = [np.zeros(1, np.uint8)]
    for first in range(0, len(instructions), _INSTRUCTIONS_AT_ONCE):
        text, counts = backend.encode(np.asfortranarray(instructions[first : first + _INSTRUCTIONS_AT_ONCE]))
        parts.append(text[counts.view(bool)].tobytes())
        sizes.append(np.einsum("ij->i", counts))
    return b"".join(parts), np.cumsum(np.concatenate(sizes), dtype=np.int64)
