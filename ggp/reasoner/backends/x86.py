"""x86-64 with AVX2 or AVX-512, by the calling convention of Windows or of the other systems.

`rcx` points to the part of the first row that is being worked on. `r8` and `rdx` are where those parts start and end.
"""

import itertools
import struct
from collections.abc import Sequence

import numpy as np

from ggp.reasoner.backends.backend import IN_MEMORY, STORE, Backend
from ggp.reasoner.backends.tables import COPY, NOT, TRUE, B, C
from ggp.reasoner.backends.vectors import ROW_BYTES
from ggp.runtime.arrays import ByteTable, Ints, IntTable

_LOAD = 0x6F
_STORE = 0x7F
_XOR = 0xEF
_TERNARY_LOGIC = 0x25
_FROM_RCX = 0b10_000_001
_FROM_REGISTER = 0b11_000_000
_NEAR_POINTER = 0b01_000_000
_RCX = 1
_SPARE_POINTERS = (0, 2, 8, 9, 10, 11)  # These are rax, rdx and r8 to r11, which no caller expects to be kept.
_WINDOW_ROWS = 256
_ARGUMENTS_AS_ON_WINDOWS = bytes.fromhex("4889f9 4889f2")  # mov rcx, rdi; mov rdx, rsi
_SAVED_ON_WINDOWS = range(6, 16)  # The low 16 bytes of each belong to the caller.
_RETURN = bytes.fromhex("c5f877 c3")  # vzeroupper; ret


class _X86(Backend):
    computes_from_memory = True

    def __init__(self, *, is_windows: bool) -> None:
        self._is_windows = is_windows

    def function(self, loops: bytes) -> bytes:
        if not self._is_windows:
            return _ARGUMENTS_AS_ON_WINDOWS + loops + _RETURN
        room = struct.pack("<i", 16 * len(_SAVED_ON_WINDOWS))
        grow_stack = bytes.fromhex("4881ec") + room
        shrink_stack = bytes.fromhex("4881c4") + room
        return grow_stack + _on_the_stack(_STORE) + loops + _on_the_stack(_LOAD) + shrink_stack + _RETURN


class Avx512(_X86):
    """The back end for AVX-512. A row is one vector, and every gate is one `vpternlogq`.

    Fetching the code is what takes the time. An offset of one byte, in place of four, reaches a *window* of 256 rows
    around a pointer. So the windows that a program uses most get pointers of their own.
    """

    name = "avx512"
    operands = 3
    registers = 32
    gates_in_a_loop = 2**30
    tables = frozenset(range(TRUE + 1))

    def __init__(self, *, is_windows: bool, windows: Sequence[int] = ()) -> None:
        super().__init__(is_windows=is_windows)
        self._pointers = dict(zip(windows, _SPARE_POINTERS, strict=False))

    def fitted_to(self, instructions: IntTable) -> Backend:
        rows = instructions[:, -1][instructions[:, -1] >= IN_MEMORY] - IN_MEMORY
        uses = np.bincount(_window_of(rows))[1:]
        windows = 1 + np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        return Avx512(is_windows=self._is_windows, windows=windows.tolist())

    def encode(self, instructions: IntTable) -> tuple[ByteTable, ByteTable]:
        table, a, b, c = instructions.T
        is_move = (table == COPY) | (table == STORE)
        in_memory = c >= IN_MEMORY
        b = np.where(is_move, 0, b)
        own_c = np.where(in_memory, 0, c)
        # The prefix holds `b`, and the top bits of `a` and `c`, all inverted.
        high_bits = (~a & 8) << 4 | (~own_c & 24) << 2 | ~a & 16
        prefix = [0x62, high_bits | np.where(is_move, 1, 3), 0x85 | (~b & 15) << 3, 0x40 | (~b & 16) >> 1]
        operation = np.where(is_move, np.where(table == STORE, _STORE, _LOAD), _TERNARY_LOGIC)
        text, counts = _with_operands([*prefix, operation], a, c)
        text[:, -1] = table
        counts[:, -1] = ~is_move
        self._shorten_offsets(text, counts, a, c)
        return text, counts

    def loop(self, body: bytes) -> bytes:
        return b"".join(itertools.starmap(_point_at, self._pointers.items())) + body

    def _shorten_offsets(self, text: ByteTable, counts: ByteTable, a: Ints, c: Ints) -> None:
        windows = np.where(c >= IN_MEMORY, _window_of(c - IN_MEMORY), -1)
        for window, pointer in {0: _RCX, **self._pointers}.items():
            near = np.flatnonzero(windows == window)
            text[near, 1] ^= (pointer & 8) << 2
            text[near, 5] = _NEAR_POINTER | (a[near] & 7) << 3 | pointer & 7
            text[near, 6] = c[near] - IN_MEMORY - _WINDOW_ROWS * window
            counts[near, 7:10] = False


class Avx2(_X86):
    """The back end for AVX2. A row is two vectors. The last vector register holds ones, to negate with."""

    name = "avx2"
    operands = 2
    registers = 15
    gates_in_a_loop = 512
    _OPERATIONS = ((COPY, _LOAD), (NOT, _XOR), (B & C, 0xDB), (~B & C, 0xDF), (B | C, 0xEB), (B ^ C, _XOR))
    tables = frozenset(dict(_OPERATIONS))

    def encode(self, instructions: IntTable) -> tuple[ByteTable, ByteTable]:
        table, a, b, c = instructions.T
        operation = np.select([table == own for own, _ in self._OPERATIONS], [op for _, op in self._OPERATIONS], _STORE)
        b = np.select([table == NOT, (table == COPY) | (table == STORE)], [self.registers, 0], b)
        # The prefix holds `b`, and the top bit of `a`, both inverted. That of `c` takes a byte more.
        is_long = (c >= 8) & (c < IN_MEMORY)
        of_a = (~a & 8) << 4
        of_b = (~b & 15) << 3 | 0b101
        prefix = [np.where(is_long, 0xC4, 0xC5), of_a | 0x41, np.where(is_long, of_b, of_a | of_b)]
        text, counts = _with_operands([*prefix, operation], a, c)
        counts[:, 1] = is_long
        counts[:, -1] = False
        return text, counts

    def loop(self, body: bytes) -> bytes:
        turn = body + bytes.fromhex("4883c120 4839d1")  # add rcx, 32; cmp rcx, rdx
        return b"\x4c\x89\xc1" + turn + b"\x0f\x82" + struct.pack("<i", -len(turn) - 6)  # mov rcx, r8; ...; jb

    def function(self, loops: bytes) -> bytes:
        return super().function(bytes.fromhex("4989c8 4801ca c4410576ff") + loops)  # mov r8, rcx; add rdx, rcx; ones


def _window_of(rows: Ints) -> Ints:
    return (rows + _WINDOW_ROWS // 2) // _WINDOW_ROWS


def _point_at(window: int, pointer: int) -> bytes:
    """`lea` from `rcx` to the middle of a window."""
    names = _FROM_RCX | (pointer & 7) << 3
    return struct.pack("<3Bi", 0x48 | (pointer & 8) >> 1, 0x8D, names, window * _WINDOW_ROWS * ROW_BYTES)


def _with_operands(head: list[Ints | int], a: Ints, c: Ints) -> tuple[ByteTable, ByteTable]:
    """Some columns of bytes, then the byte that names `a` and `c`, four for an offset, and one that is left empty."""
    in_memory = c >= IN_MEMORY
    offset = (c - IN_MEMORY) * ROW_BYTES
    names = (a & 7) << 3 | np.where(in_memory, _FROM_RCX, _FROM_REGISTER | c & 7)
    text, counts = np.ones((2, len(a), len(head) + 6), np.uint8)
    for place, column in enumerate([*head, names, offset, offset >> 8, offset >> 16, offset >> 24]):
        text[:, place] = column
    counts[:, -5:-1] = in_memory[:, None]
    return text, counts


def _on_the_stack(operation: int) -> bytes:
    """`vmovdqu` between each of the saved registers and its place above `rsp`."""
    return b"".join(
        struct.pack("<5Bi", 0xC5, (~own & 8) << 4 | 0x7A, operation, 0x84 | (own & 7) << 3, 0x24, 16 * place)
        for place, own in enumerate(_SAVED_ON_WINDOWS)
    )
