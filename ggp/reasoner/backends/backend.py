"""A back end: what the translation of a tape has to know of one kind of processor.

An *instruction* is a truth table and three operands, and does `a = table(a, b, c)`. Operands are the numbers of the
processor's vector registers. But `c` may be `IN_MEMORY` plus a register of the tape, and `STORE` does `c = a`.
"""

from abc import ABC, abstractmethod

from ggp.runtime.arrays import ByteTable, IntTable

STORE = 256
IN_MEMORY = 64


class Backend(ABC):
    """Makes functions `f(rows, size)`, which work on the first `size` bytes of each row of the tape's registers."""

    name: str
    operands: int
    """The most that one of its gates may have."""
    tables: frozenset[int]
    """Those that it has an instruction for. There must be `COPY`, `NOT`, and for each gate its own or the opposite."""
    registers: int
    """How many vector registers it offers."""
    computes_from_memory: bool
    """Or else only `COPY` reads memory."""
    gates_in_a_loop: int
    """A vector may be narrower than a row, so that gates run once for each part. This many stay in the caches."""

    def fitted_to(self, instructions: IntTable) -> "Backend":
        """The back end that is to encode this program."""
        return self

    @abstractmethod
    def encode(self, instructions: IntTable) -> tuple[ByteTable, ByteTable]:
        """A row of bytes for each instruction, and a row of flags for those of them that count."""

    @abstractmethod
    def loop(self, body: bytes) -> bytes:
        """Code that runs the body on each part of the rows."""

    @abstractmethod
    def function(self, loops: bytes) -> bytes:
        """A function by the system's calling convention."""
