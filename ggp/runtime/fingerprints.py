"""Hashes of this project's own source, by which a cache knows that an entry was made by other code."""

import ast
import functools
import hashlib
import importlib.resources
import importlib.util
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_FIRST_DEFINITION = re.compile(r"\n\n\n(?=def |class |@)")


@functools.cache
def package_fingerprint(package: str) -> str:
    """A hash of every Python file of a package, at any depth."""
    return _hash_of(_folder_of(package).rglob("*.py"))


@functools.cache
def module_fingerprint(module: str) -> str:
    """A hash of a module and of all that it imports from its own top-level package, directly or not."""
    found = set[Path]()
    pending = [module]
    while pending:
        name = pending.pop()
        path = _file_of(name)
        if path and path not in found:
            found.add(path)
            pending += _imports_of(name, path)
    return _hash_of(found)


def _hash_of(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(_hash_of_file, sorted(paths)))).hexdigest()


@functools.cache
def _hash_of_file(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@functools.cache
def _folder_of(package: str) -> Path:
    return Path(str(importlib.resources.files(package)))


@functools.cache
def _file_of(module: str) -> Path | None:
    """The file of a module, or None for a name that is no module, such as a function's."""
    package, *parts = module.split(".")
    stem = _folder_of(package).joinpath(*parts)
    return next(filter(Path.is_file, [stem / "__init__.py", stem.with_suffix(".py")]), None)


@functools.cache
def _imports_of(module: str, path: Path) -> list[str]:
    """What a module imports from its own package, ahead of its first definition. To parse the rest would be slow.

    Imports inside a function set no globals, and ruff allows no other late ones.
    """
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    head = _FIRST_DEFINITION.split(path.read_text(encoding="utf-8"), maxsplit=1)[0]
    names = imported_names(ast.parse(head), package, skipped=(ast.FunctionDef, ast.expr))
    return [name for name in names if name.partition(".")[0] == module.partition(".")[0]]


def imported_names(node: ast.AST, package: str, skipped: tuple[type, ...] = ()) -> Iterator[str]:
    """The modules that code in a package may import, outside `skipped` nodes. `from a import b` may mean `a.b`."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        yield origin
        yield from (f"{origin}.{alias.name}" for alias in node.names if alias.name != "*")
    elif not isinstance(node, skipped):
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child, package, skipped)
