"""Choosing the best back end that works on this machine."""

import functools
import os
import sys

import numpy as np
from numba.core.registry import cpu_target

from ggp.reasoner.backends.backend import Backend
from ggp.reasoner.backends.executable import is_arm
from ggp.reasoner.backends.native import functions_of, with_functions
from ggp.reasoner.backends.neon import Neon
from ggp.reasoner.backends.tables import COPY, NOT, TRUE, B, C
from ggp.reasoner.backends.tape import Program, run_whole_phase
from ggp.reasoner.backends.vectors import new_rows
from ggp.reasoner.backends.x86 import Avx2, Avx512
from ggp.runtime.notices import warn_once
from ggp.wording import describe_failure, printable

INTERPRETER = "interpreter"
_TRIAL_GATES = 1200
_RECENT = 48
_OF_TWO = [B & C, B & ~C, ~B & C, B | C, B ^ C]
_TABLES_BY_OPERANDS = [COPY, NOT], [*_OF_TWO, *(table ^ TRUE for table in _OF_TWO)], list(range(256))


def supported_backends() -> list[Backend]:
    """The back ends for this processor, the best first. Numba's `NUMBA_CPU_NAME` and `NUMBA_CPU_FEATURES` count."""
    if sys.maxsize < 2**32:
        return []
    if is_arm():
        return [Neon()]
    features = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
    needs = {Avx512: "+avx512f", Avx2: "+avx2"}
    return [kind(is_windows=sys.platform == "win32") for kind, feature in needs.items() if feature in features]


@functools.cache
def chosen_backend() -> Backend | None:
    """The best back end that agrees with the interpreter, or None for the interpreter itself.

    Those that are better than the one which `GGP_BACKEND` names are passed over.
    """
    backends = supported_backends()
    names = [*(backend.name for backend in backends), INTERPRETER]
    wanted = os.environ.get("GGP_BACKEND") or names[0]
    if wanted not in names:
        warn_once(f"GGP_BACKEND is ignored: it must be one of {', '.join(names)} here, not {printable(wanted)}.")
        wanted = names[0]
    for place in range(names.index(wanted), len(backends)):
        fault = _fault_of(backends[place])
        if not fault:
            return backends[place]
        warn_once(f"Machine code for {names[place]} cannot be used: {fault}. The next best is {names[place + 1]}.")
    return None


def most_operands() -> int:
    """The most operands that a gate may have on this machine."""
    backend = chosen_backend()
    return backend.operands if backend else 2


def trial_program(operands: int) -> Program:
    """One phase of random gates, over more values than a processor can hold. Each has a register of its own."""
    rng = np.random.default_rng(0)
    numbers = np.arange(_TRIAL_GATES)
    recent = numbers[:, None] + rng.random((_TRIAL_GATES, _RECENT)).argsort(axis=1)[:, :3]
    counts = rng.integers(1, operands + 1, _TRIAL_GATES)
    tables = np.choose(counts - 1, [rng.choice(own, _TRIAL_GATES) for own in _TABLES_BY_OPERANDS])
    own = np.take_along_axis(recent, np.maximum(np.arange(3), 3 - counts[:, None]), axis=1)
    gates = np.column_stack([own, numbers + _RECENT, tables]).astype(np.int32)
    segments = np.array([[0, 0], [_TRIAL_GATES, 0]], np.int32)
    phases = np.array([[0, 1]], np.int32)
    return Program(gates, np.ones(_TRIAL_GATES, np.uint8), segments[:0], segments, phases, np.zeros(1, np.int64))


def _fault_of(backend: Backend) -> str | None:
    """Why a back end cannot be used, or None if it agrees with the interpreter on random gates."""
    program = trial_program(backend.operands)
    registers = _RECENT + _TRIAL_GATES
    try:
        native, _memory = with_functions(program, functions_of(program, registers, backend))
    except OSError as failure:
        return describe_failure(failure)
    expected = new_rows(registers)
    found = new_rows(registers)
    found[:] = np.random.default_rng(0).integers(2**64, size=found.shape, dtype=np.uint64)
    expected[:] = found
    run_whole_phase(program, expected, 0, 0)
    run_whole_phase(native, found, 0, 0)
    return None if np.array_equal(expected, found) else "it disagrees with the interpreter"
