"""Every back end gives the interpreter's results, and so the same games."""

import csv
import ctypes
import gc
import json
import mmap
import random
import sys

import numpy as np
import pytest
from hypothesis import given, settings

import ggp
from ggp.core.batch import new_batch
from ggp.core.game import engine_of
from ggp.reasoner.backends import choice, native
from ggp.reasoner.backends.executable import copy_on_windows
from ggp.reasoner.backends.neon import Neon
from ggp.reasoner.backends.tables import B, C
from ggp.reasoner.backends.tape import GOAL_PHASE, NEXT_PHASE, PLAY_PHASE, SEES_PHASE, TARGET, run_whole_phase
from ggp.reasoner.backends.vectors import new_rows
from ggp.reasoner.backends.x86 import Avx2
from ggp.reasoner.compiler import routine
from ggp.reasoner.compiler.layout import lay_out
from ggp.reasoner.compiler.modes import plan_modes
from ggp.reasoner.lanes import simulator
from ggp.reasoner.lanes.engine import Circuit
from tests.support import processors
from tests.support.generated import random_game, seeds
from tests.support.processes import posix_only, run_python
from tests.support.shared import SHARED, needs_shared

NATIVE = choice.supported_backends()
# Each has a way to run its functions. Those for Windows need a processor that has their instructions.
FOREIGN = [(Neon(), processors.on_arm)] + [
    (type(own)(is_windows=True), processors.as_on_windows)
    for own in NATIVE
    if not isinstance(own, Neon) and sys.platform != "win32"
]
needs_machine_code = pytest.mark.skipif(not NATIVE, reason="this machine only has the interpreter")


def tape_with(compiled, operands):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routine, "most_operands", lambda: operands)
        return lay_out(compiled.propnet, plan_modes(compiled.propnet, compiled.trace)[0], compiled.tape.goals)


def games_on(game, backend, operands, count):
    engine = engine_of(game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulator, "chosen_backend", lambda: backend)
        circuit = Circuit(
            engine.compiled._replace(tape=tape_with(engine.compiled, operands)), engine.traits, engine.initial
        )
    assert circuit.loaded.tape.program.native.all() == bool(backend)
    player = circuit.simulator(1)
    batch = new_batch(count, len(game.roles), trail_plies=200)
    player.start_from(circuit.pack([circuit.initial]))
    player.run(batch, count)
    return circuit.ply_cost, batch.trails.tobytes(), batch.goals.tobytes()


def assert_same_games_everywhere(game, count):
    others = [games_on(game, own, own.operands, count) for own in NATIVE] + [games_on(game, None, 3, count)]
    assert set(others) == {games_on(game, None, 2, count)}


@pytest.mark.parametrize(("name", "count"), [("checkers", 700), ("reversi", 130), ("tic_tac_trio", 300)])
def test_a_seed_gives_the_same_games_on_every_back_end(name, count):
    assert_same_games_everywhere(ggp.load(name), count)


@settings(max_examples=15)
@given(seeds)
def test_so_it_does_in_generated_games(seed):
    assert_same_games_everywhere(ggp.loads(random_game(random.Random(seed)), "circuit"), 600)


@pytest.mark.long
def test_a_processor_without_avx2_plays_the_same_games(tmp_path):
    playouts = "ggp.load('checkers').playouts(ggp.load('checkers').initial, 600, seed=1).tolist()"
    script = f"import ggp; print({playouts}); from ggp.reasoner.backends.choice import *; print(chosen_backend())"
    generic = run_python("-c", script, NUMBA_CPU_NAME="generic", GGP_CACHE_DIR=str(tmp_path)).stdout.splitlines()
    game = ggp.load("checkers")
    assert json.loads(generic[0]) == game.playouts(game.initial, 600, seed=1).tolist()
    assert generic[1] == "None" or isinstance(NATIVE[0], Neon)


def test_gates_of_three_operands_are_far_fewer():
    """ABC's `if -K 3 -a` takes 45% off a circuit for Connect Four."""
    compiled = engine_of(ggp.load("connect_four")).compiled
    two, three = (np.count_nonzero(np.diff(tape_with(compiled, own).program.gates[:, 1:3])) for own in (2, 3))
    assert three < 0.6 * two


def assert_agrees(program, size, outputs, phases, backend, processor):
    expected = new_rows(size)
    found = new_rows(size)
    call = processor(native.functions_of(program, size, backend), found)
    rng = np.random.default_rng(1)
    for mode, sequence in phases:
        # Sparse inputs leave some outputs true and some false.
        expected[:] = found[:] = np.bitwise_and(*rng.integers(2**64, size=(2, *found.shape), dtype=np.uint64))
        for phase in sequence:
            run_whole_phase(program, expected, mode, phase)
            processors.run_phase(program, call, found, mode, phase)
            assert np.array_equal(expected[:outputs], found[:outputs]), (backend.name, mode, phase)


def assert_agrees_elsewhere(game):
    tapes = {operands: tape_with(engine_of(game).compiled, operands) for operands in (2, 3)}
    step = (PLAY_PHASE, NEXT_PHASE)
    for backend, processor in FOREIGN:
        program, places = tapes[backend.operands][:2]
        phases = [(0, [GOAL_PHASE, SEES_PHASE]), (0, step), (1, step)]
        assert_agrees(program, places.end, places.working, phases, backend, processor)


@pytest.mark.parametrize("name", ["connect_four", "checkers", "kuhn_poker"])
def test_the_code_for_arm_and_windows_agrees_with_the_interpreter(name):
    assert_agrees_elsewhere(ggp.load(name))


@needs_shared
@pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
def test_so_it_does_in_fifty_public_games():
    with (SHARED / "corpus/index.tsv").open(encoding="utf-8") as index:
        names = [row["name"] for row in csv.DictReader(index, delimiter="\t") if row["has_trace"] == "yes"]
    short = [path for name in names for path in SHARED.glob(f"corpus/*/{name}.kif") if path.stat().st_size < 7000]
    for path in [SHARED / "corpus/games/cubicup_3player.kif", *random.Random(1).sample(short, 49)]:
        assert_agrees_elsewhere(ggp.load(path, "circuit"))


@pytest.mark.parametrize("spacing", [1, 20])
@pytest.mark.parametrize(("backend", "processor"), FOREIGN, ids=[own.name for own, _ in FOREIGN])
def test_any_gates_agree_however_far_apart_their_registers_are(backend, processor, spacing):
    program = choice.trial_program(backend.operands)
    program.gates[:, : TARGET + 1] *= spacing
    size = int(program.gates[:, TARGET].max()) + 1
    assert_agrees(program, size, size, [(0, [0])], backend, processor)


@pytest.fixture
def warnings(monkeypatch):
    monkeypatch.delenv("GGP_BACKEND", raising=False)
    said = []
    monkeypatch.setattr(choice, "warn_once", said.append)
    return said


@pytest.mark.skipif(not any(isinstance(own, Avx2) for own in NATIVE), reason="this machine has no AVX2")
def test_a_back_end_that_is_wrong_gives_way_to_the_next(monkeypatch, warnings):
    class Faulty(Avx2):
        name = "faulty"

        def encode(self, instructions):
            instructions[instructions[:, 0] == B ^ C, 0] = B | C
            return super().encode(instructions)

    monkeypatch.setattr(choice, "supported_backends", lambda: [Faulty(is_windows=sys.platform == "win32"), *NATIVE])
    assert choice.chosen_backend.__wrapped__() is NATIVE[0]
    assert len(warnings) == 1 and "faulty cannot be used: it disagrees with the interpreter" in warnings[0]


@needs_machine_code
def test_where_no_code_may_run_the_interpreter_does(monkeypatch, warnings):
    def refuse(code):
        raise OSError("the system does not let it run")

    monkeypatch.setattr(native, "executable_copy", refuse)
    assert choice.chosen_backend.__wrapped__() is None
    assert "does not let it run" in warnings[-1] and "is interpreter" in warnings[-1]


def test_a_back_end_can_be_named(monkeypatch, warnings):
    for backend in NATIVE:
        monkeypatch.setenv("GGP_BACKEND", backend.name)
        assert choice.chosen_backend.__wrapped__().name == backend.name
    monkeypatch.setenv("GGP_BACKEND", "interpreter")
    assert choice.chosen_backend.__wrapped__() is None and not warnings
    monkeypatch.setenv("GGP_BACKEND", "abacus")
    assert type(choice.chosen_backend.__wrapped__()) is type(next(iter(NATIVE), None))
    assert len(warnings) == 1 and "GGP_BACKEND is ignored" in warnings[0] and "not abacus" in warnings[0]


@posix_only
def test_on_windows_pages_are_written_then_protected_and_freed_with_their_last_user():
    pages = np.frombuffer(mmap.mmap(-1, 4096), np.uint8)
    calls = []

    def stand_in(name, result):
        def function(*args):
            calls.append((name, *(getattr(arg, "value", arg) for arg in args[:3])))
            return result

        return staticmethod(function)

    results = {"VirtualAlloc": pages.ctypes.data, "VirtualProtect": 1, "FlushInstructionCache": 1, "VirtualFree": 1}
    memory = copy_on_windows(
        b"code", type("Kernel32", (), {name: stand_in(name, own) for name, own in results.items()})
    )
    assert memory.tobytes() == pages[:4].tobytes() == b"code"
    assert calls == [
        ("VirtualAlloc", None, 4, 0x3000),
        ("VirtualProtect", pages.ctypes.data, 4, 0x20),
        ("FlushInstructionCache", ctypes.c_void_p(-1).value, pages.ctypes.data, 4),
    ]
    del memory
    gc.collect()
    assert calls[3:] == [("VirtualFree", pages.ctypes.data, 0, 0x8000)]
