"""Running a tape's machine code as another system would: ARM's in an emulator, and that for Windows behind a shim."""

import ctypes
import struct

import numpy as np
import unicorn
from unicorn import arm64_const as arm

from ggp.reasoner.backends.executable import executable_copy
from ggp.reasoner.backends.tape import PHASES
from ggp.reasoner.backends.vectors import ROW_BYTES

CODE = 1 << 28
ROWS = 1 << 32
RETURN = 1 << 20


def run_phase(program, call, registers, mode, phase):
    """As the kernel does it, with `call(segment)` in place of a jump."""
    for segment in range(*program.phases[mode * PHASES + phase]):
        wires, targets = program.feedback[program.segments[segment, 1] : program.segments[segment + 1, 1]].T
        registers[targets] = 0
        is_stable = False
        while not is_stable:
            call(segment)
            is_stable = True
            for wire, target in zip(wires, targets, strict=True):
                value = ~registers[wire >> 1] if wire & 1 else registers[wire >> 1]
                is_stable &= np.array_equal(value, registers[target])
                registers[target] = value


def pages(size):
    return -(-size // 4096) * 4096


def on_arm(functions, registers):
    """A `call` that also checks the registers which belong to the caller."""
    emulator = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
    code = b"".join(functions)
    emulator.mem_map(CODE, pages(len(code)))
    emulator.mem_map(ROWS, pages(registers.nbytes))
    emulator.mem_map(RETURN, 4096)
    emulator.mem_write(CODE, code)
    starts = np.cumsum([CODE, *map(len, functions)]).tolist()
    names = [*(f"X{number}" for number in range(18, 30)), *(f"Q{number}" for number in range(8, 16)), "SP"]
    kept = {getattr(arm, f"UC_ARM64_REG_{name}"): 4096 + 16 * place for place, name in enumerate(names)}

    def call(segment):
        emulator.mem_write(ROWS, registers.tobytes())
        arguments = {arm.UC_ARM64_REG_X0: ROWS, arm.UC_ARM64_REG_X1: ROW_BYTES, arm.UC_ARM64_REG_LR: RETURN}
        for register, value in (kept | arguments).items():
            emulator.reg_write(register, value)
        emulator.emu_start(starts[segment], RETURN)
        assert {register: emulator.reg_read(register) for register in kept} == kept
        registers.view(np.uint8).ravel()[:] = np.frombuffer(emulator.mem_read(ROWS, registers.nbytes), np.uint8)

    return call


def saved_vectors(operation):
    """`movdqu` between xmm6 to xmm15 and the array at `rbx`."""
    return b"".join(
        bytes([0xF3, 0x40 | own >> 3 << 2, 0x0F, operation, 0x83 | (own & 7) << 3]) + struct.pack("<i", 16 * (own - 6))
        for own in range(6, 16)
    )


def as_on_windows(functions, registers):
    """A `call` by the convention of Windows, on this processor. It checks the registers that belong to the caller."""
    shim = executable_copy(
        bytes.fromhex("53 4889cb 4889d0 4889f9 4889f2")  # push rbx; mov rbx, rcx; mov rax, rdx; the two arguments
        + saved_vectors(0x6F)
        + bytes.fromhex("31ff 31f6 4883ec20 ffd0 4883c420")  # Clear rdi and rsi, and call rax with a shadow space.
        + saved_vectors(0x7F)
        + bytes.fromhex("4889f8 4809f0 5b c3")  # Return rdi | rsi.
    )
    code = executable_copy(b"".join(functions))
    starts = np.cumsum([0, *map(len, functions)]).tolist()

    def call(segment):
        vectors = np.arange(1, 21)
        through_the_shim = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)(shim.ctypes.data)
        function = code.ctypes.data + starts[segment]
        assert through_the_shim(registers.ctypes.data, ROW_BYTES, function, vectors.ctypes.data) == 0
        assert vectors.tolist() == list(range(1, 21))

    return call
