"""A cache is only a cache. One small module of kernels stands for all, since each compiles in the same way."""

import ast
import os
import sys

import pytest

from ggp.runtime.fingerprints import _imports_of, imported_names, module_fingerprint, package_fingerprint
from ggp.runtime.quotas import usable_cores
from tests.support.processes import posix_only, run_json, run_limited, run_python
from tests.support.shared import ROOT

KERNELS = {
    "__init__.py": "",
    "deep/__init__.py": "",
    "deep/numbers.py": "FACTOR = 2",
    "middle.py": "from .deep import numbers\nFACTOR = numbers.FACTOR",
    "unrelated.py": "",
    "__main__.py": "from tiny.kernels import scaled\nprint(scaled(21))",
    "kernels.py": """
from ggp.runtime.jit import helper, kernel
from tiny import middle
FACTOR = middle.FACTOR

@helper
def product(number: int) -> int:
    return FACTOR * number

@kernel
def scaled(number: int) -> int:
    return product(number)

@kernel
def negated(number: int) -> int:
    return -number
""",
}


@pytest.fixture
def package(tmp_path):
    for name, text in KERNELS.items():
        path = tmp_path / "tiny" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path / "tiny"


@pytest.fixture
def settings(package):
    search_path = os.pathsep.join([str(package.parent), *sys.path])
    return {"GGP_CACHE_DIR": str(package.parent / "cache"), "PYTHONPATH": search_path, "PYTHONDONTWRITEBYTECODE": "1"}


def outcome(settings):
    """The kernel's result, and whether it had to be compiled."""
    result = run_python("-m", "tiny", **settings)
    assert result.returncode == 0, result.stderr
    return int(result.stdout), "Compiling" in result.stderr


def test_damaged_kernels_are_compiled_again(package, settings):
    assert outcome(settings) == (42, True)
    cut, flipped = sorted(package.parent.glob("cache/kernels/*.kernel"))
    cut.write_bytes(cut.read_bytes()[:100])
    (content := bytearray(flipped.read_bytes()))[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    assert [outcome(settings), outcome(settings)] == [(42, True), (42, False)]
    assert flipped.read_bytes() != content


def test_a_kernel_follows_a_change_behind_any_kind_of_import_and_no_other(package, settings):
    outcome(settings)
    (package / "unrelated.py").write_text("changed = True", encoding="utf-8")
    assert outcome(settings) == (42, False)
    (package / "deep" / "numbers.py").write_text("FACTOR = 3", encoding="utf-8")
    assert outcome(settings) == (63, True)


def test_no_module_has_an_import_that_its_fingerprint_would_miss():
    for path in (ROOT / "ggp").rglob("*.py"):
        package = ".".join(path.parent.relative_to(ROOT).parts)
        module = package if path.stem == "__init__" else f"{package}.{path.stem}"
        in_the_whole_file = imported_names(ast.parse(path.read_bytes()), package, skipped=(ast.FunctionDef, ast.expr))
        assert _imports_of(module, path) == [name for name in in_the_whole_file if name.partition(".")[0] == "ggp"]


def test_the_key_of_circuits_covers_every_folder(package, monkeypatch):
    monkeypatch.syspath_prepend(package.parent)
    before = package_fingerprint("tiny")
    (package / "deep" / "moved.py").write_text("a = 1", encoding="utf-8")
    assert package_fingerprint.__wrapped__("tiny") != before != module_fingerprint("tiny.kernels")


@posix_only
def test_a_cache_with_no_room_costs_one_warning(settings):
    result = run_limited("-f 1", "tiny", **settings)
    assert (result.returncode, result.stdout, result.stderr.count("Cannot write to the cache")) == (0, "42\n", 1)
    assert outcome(settings) == (42, True)


def test_kernels_compile_and_run_with_numba_switched_off(settings):
    assert outcome({**settings, "NUMBA_DISABLE_JIT": "1"}) == (42, True)
    assert run_json("ggp", "perft", "tic_tac_toe", 2, NUMBA_DISABLE_JIT="1") == {"counts": [9, 72], "engine": "circuit"}


@pytest.mark.skipif(usable_cores() < 2, reason="one core has no compile workers")
def test_a_crew_compiles_kernels_that_the_process_has_not_reached_yet(package, settings):
    """The module goes on only when its second kernel is in the cache. A worker skips the wait, and so must make it."""
    wait = """
import glob, os, sys, time
while "run_child" not in sys.orig_argv[-1] and not glob.glob(os.environ["GGP_CACHE_DIR"] + "/*/*negated*.kernel"):
    time.sleep(0.05)

@kernel
def negated"""
    (package / "kernels.py").write_text(KERNELS["kernels.py"].replace("@kernel\ndef negated", wait), encoding="utf-8")
    script = (
        "from ggp.runtime.compile_workers import load_kernels; load_kernels('tiny.kernels'); import tiny.kernels as k"
    )
    assert run_python("-c", f"{script}; print(k.negated(k.scaled(2)))", **settings).stdout == "-4\n"
