"""Write docs/reference.md from the signatures and docstrings of the public names.

It reads the source as well as the objects, because Python does not keep the docstring of a field.
"""

import ast
import inspect
import itertools
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

import gamemaster
import ggp

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"
INTRODUCTION = """\
# Reference

These are the public names of `ggp` and `gamemaster`. [Python](python.md) shows them in use, and the packages carry the
types of all arguments. `scripts/write_reference.py` generates this page from the docstrings."""

# Users get the other classes from a function, so their constructors are internal.
CONSTRUCTED_BY_USERS = (ggp.ArrayPlayer, ggp.Encoding, ggp.OpenSpielPlayer, ggp.VectorEnv, gamemaster.Sprt)


def reference() -> str:
    """The text of the page."""
    return "\n\n".join([INTRODUCTION, *package_blocks(ggp), *package_blocks(gamemaster)]) + "\n"


def package_blocks(package: ModuleType) -> Iterator[str]:
    """The paragraphs for one package: its functions, its classes, and then its errors."""
    prefix = package.__name__
    public = {f"{prefix}.{name}": getattr(package, name) for name in package.__all__}
    classes = {name: value for name, value in public.items() if inspect.isclass(value)}
    errors = {name: value for name, value in classes.items() if issubclass(value, Exception)}

    yield f"## Functions of {prefix}"
    for name, value in public.items():
        if inspect.isfunction(value):
            yield f"**`{name}{parameters(value)}`**"
            yield inspect.getdoc(value) or ""

    yield f"## Classes of {prefix}"
    for name, value in classes.items():
        if name not in errors:
            yield from class_blocks(name, value)

    if errors:
        yield f"## Errors of {prefix}"
        yield "\n".join(item(f"{name}({bases(error)})", error.__doc__) for name, error in errors.items())


def class_blocks(name: str, cls: type) -> Iterator[str]:
    yield f"### {name}"
    if cls in CONSTRUCTED_BY_USERS:
        yield f"`{name}{parameters(cls)}`"
    yield inspect.getdoc(cls) or ""
    members = [*fields(cls), *methods(cls)]
    if members:
        yield "\n".join(members)


def fields(cls: type) -> Iterator[str]:
    """The public fields that the class declares or its `__init__` sets. Neighbours with no docstring share an item."""
    module = ast.parse(inspect.getsource(sys.modules[cls.__module__]))
    definition = next(node for node in module.body if isinstance(node, ast.ClassDef) and node.name == cls.__name__)
    statements = list(definition.body)
    for statement in definition.body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "__init__":
            statements += statement.body

    docstrings: dict[str, str | None] = {}
    for statement, following in itertools.zip_longest(statements, statements[1:]):
        name = field_name(statement)
        if name and not name.startswith("_"):
            docstrings[name] = docstrings.get(name) or docstring_in(following)
    for docstring, names in itertools.groupby(docstrings, docstrings.get):
        yield item("`, `".join(names), docstring)


def field_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case ast.AnnAssign(target=ast.Attribute(value=ast.Name(id="self"), attr=name)):
            return name
        case ast.Assign(targets=[ast.Attribute(value=ast.Name(id="self"), attr=name)]):
            return name
    return None


def docstring_in(statement: ast.stmt | None) -> str | None:
    match statement:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return None


def methods(cls: type) -> Iterator[str]:
    """A list item for each public method or property, unless it only overrides that of a base class."""
    for name, member in vars(cls).items():
        if name.startswith("_") or any(hasattr(base, name) for base in cls.__bases__):
            continue
        if isinstance(member, property):
            yield item(name, member.__doc__)
        elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
            method = getattr(cls, name)
            yield item(name + parameters(method), method.__doc__)


def parameters(function: Callable[..., object]) -> str:
    """The parameters in parentheses, without `self` and without their types."""
    shown = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name != "self":
            default = ... if inspect.isfunction(parameter.default) else parameter.default
            shown.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(shown)).replace("=Ellipsis", "=...")


def bases(cls: type) -> str:
    return ", ".join(base.__name__ for base in cls.__bases__)


def item(code: str, docstring: str | None) -> str:
    text = f"- `{code}`: {' '.join(docstring.split())}" if docstring else f"- `{code}`"
    return textwrap.fill(text, 120, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
