"""Hashes of all that a user's player is made of, by which a tournament notices that it has changed.

A *fingerprint* has a hash for each part, under a name that is fit for a message. It is the same in every run, and
wherever the files lie. Installed libraries are no part of it, and nor are files that the player opens.
"""

import ast
import contextlib
import copyreg
import dis
import functools
import hashlib
import importlib.util
import random
import site
import sys
import sysconfig
import types
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import numpy as np

from ggp.runtime.fingerprints import imported_names
from ggp.wording import PROJECT_FOLDER

OWN_FILE = "the file"
EVALUATION_FILE = "the evaluation file"

_PLAIN = (type(None), bool, int, float, complex, str, bytes)
# Random generators are left out: one without a seed differs in every run, though the player is the same.
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


def file_fingerprint(path: Path, source: bytes) -> dict[str, str]:
    """The fingerprint of a player's file, and of the user's modules that it imports, directly or not."""
    modules = _ModuleHashes(path.parent)
    modules.add_imports_of(source, package="")
    return {OWN_FILE: _hash_of_lines(source), **modules.hashes}


def installed_fingerprint(module: str) -> dict[str, str]:
    """The fingerprint of an installed module, and of what it imports from its own package."""
    modules = _ModuleHashes(installed=module.partition(".")[0])
    modules.add(module)
    return modules.hashes


def object_fingerprint(player: object) -> dict[str, str]:
    """The fingerprint of an object: its attributes at any depth, its class, and the user's modules of either."""
    modules = _ModuleHashes()
    state = player.__getstate__()
    attributes = state if isinstance(state, dict) else {"state": state}
    parts: dict[str, object] = {f"the class {type(player).__name__}": type(player)}
    parts |= {f"the attribute {name}": value for name, value in attributes.items()}
    return {name: _ContentHasher(modules).digest(value) for name, value in parts.items()} | modules.hashes


def _hash_of_lines(content: bytes) -> str:
    """The hash of a text file, whatever its line ends."""
    return hashlib.sha256(b"\n".join(content.splitlines())).hexdigest()


class _ModuleHashes:
    """Collects the hashes of a user's modules. It reads their imports, and runs none of them."""

    def __init__(self, folder: Path | None = None, installed: str = "") -> None:
        self.hashes: dict[str, str] = {}
        self._folders = [str(folder)] if folder else []
        self._installed = installed
        self._are_own: dict[str, bool] = {}

    def add(self, name: str) -> bool:
        """Take in a module with the packages above it. Returns whether it is the user's."""
        if name not in self._are_own:
            path = self._file_of(name)
            self._are_own[name] = bool(path)
            if "." in name:
                self.add(name.rpartition(".")[0])
            if path:
                source = path.read_bytes()
                self.hashes[f"the module {name}"] = _hash_of_lines(source)
                self.add_imports_of(source, name if path.stem == "__init__" else name.rpartition(".")[0])
        return self._are_own[name]

    def add_imports_of(self, source: bytes, package: str) -> None:
        with contextlib.suppress(SyntaxError, ValueError, ImportError):  # The player itself will say what is wrong.
            for name in imported_names(ast.parse(source), package):
                self.add(name)

    def _file_of(self, name: str) -> Path | None:
        """The file of a module, if it is one of the user's own."""
        top, *inner = name.split(".")
        try:
            spec = importlib.util.find_spec(top) or PathFinder.find_spec(top, self._folders)
        except ValueError:  # It is loaded, and has no spec.
            spec = PathFinder.find_spec(top, [*sys.path, *self._folders])
        for part in inner:
            spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
        if top == "__main__" or spec is None or not spec.has_location:
            return None
        path = Path(str(spec.origin))
        is_own = top == self._installed or _library_folders().isdisjoint(path.resolve().parents)
        return path if is_own and path.is_file() else None


@functools.cache
def _library_folders() -> set[Path]:
    installed = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    own = [PROJECT_FOLDER, PROJECT_FOLDER.with_name("gamemaster")]
    return {folder.resolve() for folder in [*map(Path, installed), *own]}


class _ContentHasher:
    """Hashes a value by its content. A pickle would follow the order of sets, and which parts are shared."""

    def __init__(self, modules: _ModuleHashes) -> None:
        self._modules = modules
        self._done: dict[int, tuple[object, str]] = {}  # Keeping each value alive keeps its id its own.

    def digest(self, value: object) -> str:
        if type(value) in _PLAIN:
            return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()
        if id(value) not in self._done:
            self._done[id(value)] = value, "itself"  # This stands in for a value that contains itself.
            try:
                parts = list(map(self.digest, self._parts(value)))
            except (TypeError, ValueError, RecursionError):  # It cannot be looked into.
                parts = []
            if type(value) in (set, frozenset, dict):
                parts.sort()
            self._done[id(value)] = value, self.digest(" ".join([type(value).__name__, *parts]))
        return self._done[id(value)][1]

    def _parts(self, value: Any) -> Iterator[object]:
        if type(value) in (list, tuple, set, frozenset, dict):
            yield from value.items() if isinstance(value, dict) else value
        elif isinstance(value, types.ModuleType):
            self._modules.add(value.__name__)
            yield value.__name__
        elif isinstance(value, types.CodeType):
            yield from (value.co_code, value.co_consts, value.co_names)
        elif isinstance(value, type | types.FunctionType):
            yield from self._definition(value)
        elif isinstance(value, property):
            yield value.fget
        elif getattr(value, "__wrapped__", None):  # A static method, or a cached or compiled function.
            yield value.__wrapped__
        elif not isinstance(value, _GENERATORS):
            reduce = copyreg.dispatch_table.get(type(value), lambda value: value.__reduce_ex__(4))
            yield from (list(part) if isinstance(part, Iterator) else part for part in reduce(value))

    def _definition(self, value: Any) -> Iterator[object]:
        """The parts of a class or a function.

        A script or a notebook also holds the call of the tournament, so only what the player uses of it counts.
        """
        yield value.__qualname__
        module = value.__module__ or "__main__"
        is_in_a_script = module == "__main__" or module not in sys.modules
        if not (is_in_a_script or self._modules.add(module)):
            return
        if isinstance(value, type):
            yield value.__bases__
            yield {name: x for name, x in vars(value).items() if not name.startswith(("__", "_abc_")) or _is_method(x)}
            return
        yield from (value.__code__, value.__defaults__, value.__kwdefaults__)
        yield [cell.cell_contents for cell in value.__closure__ or ()]
        if is_in_a_script:
            used = _names_in(value.__code__, "LOAD_GLOBAL")
            yield {name: value.__globals__[name] for name in used if name in value.__globals__}
            for name in filter(None, _names_in(value.__code__, "IMPORT_NAME")):
                self._modules.add(name)


def _is_method(value: object) -> bool:
    return isinstance(value, types.FunctionType) and not value.__name__.startswith("__annotate")


def _names_in(code: types.CodeType, operation: str) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == operation)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _names_in(inner, operation)
