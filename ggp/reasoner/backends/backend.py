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
    """The most operands that one of its gates may have."""
    tables: frozenset[int]
    """The truth tables that it has instructions for: `COPY`, `NOT`, and for each gate its own or the opposite."""
    registers: int
    """How many vector registers it offers."""
    computes_from_memory: bool
    """Whether any instruction may read memory, and not only `COPY`."""
    gates_in_a_loop: int
    """How many gates fit in the caches. Where a vector is narrower than a row, so many are run on each part in turn."""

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
