"""Checking what users write against annotated types: options of players, settings files, records and requests.

Msgspec does the checking. This module words its verdict, and suggests the nearest name for one that is unknown.
"""

import contextlib
import typing
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as types

from ggp.errors import UsageError
from ggp.wording import printable, suggestion

Settings = TypeVar("Settings")

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_PLAIN_KINDS = {types.BoolType: "true or false", types.StrType: "text", types.ListType: "a list"}


def about(meaning: str, low: float | None = None, high: float | None = None) -> msgspec.Meta:
    """For `Annotated`: what a setting means, and the range of a number."""
    return msgspec.Meta(description=meaning, ge=low, le=high)


def worded(wanted: str, pattern: str | None = None) -> msgspec.Meta:
    """For `Annotated`: how to ask for a value in an error, and a pattern that the whole of a text must match."""
    return msgspec.Meta(title=wanted, pattern=pattern and rf"\A(?:{pattern})\Z")


def decode(
    kind: type[Settings], content: Mapping[str, object], *, from_text: bool = False, owner: str = ""
) -> Settings:
    """A dataclass from a mapping. With `from_text`, texts stand for numbers and switches, as on a command line."""
    hints = fields_of(kind)
    check_names(content, hints, owner)
    return kind(**{name: convert(name, value, hints[name], from_text=from_text) for name, value in content.items()})


def fields_of(kind: type) -> dict[str, Any]:
    """The annotated type of each field of a class."""
    return typing.get_type_hints(kind, include_extras=True)


def check_names(given: Iterable[str], known: Collection[str], owner: str = "") -> None:
    """Refuse the first name that is not known. Names that have an `owner` are called its options."""
    for name in (name for name in given if name not in known):
        listed = f" ({'it has' if owner else 'there are'} {', '.join(known)})" if known else ""
        subject = f"{owner} has no option" if owner else "there is no setting"
        raise UsageError(f"{subject} {printable(name)}{suggestion(name, known, most=1) or listed}")


def convert(name: str, value: object, hint: Any, *, from_text: bool = False) -> Any:
    """The value as the type `hint`, or a `UsageError` that says what it must be."""
    try:
        if from_text and isinstance(value, str):
            return msgspec.convert(_read(value, _kind_of(hint)), hint, strict=False)
        return msgspec.convert(value, hint)
    except (msgspec.ValidationError, UnicodeError):
        shown = printable(value if from_text and isinstance(value, str) else repr(value), 80) or "empty"
        raise UsageError(f"{name} must be {wanted(hint)}, not {shown}") from None


def guess(text: str) -> object:
    """A text that has no type to go by, as whatever it looks like."""
    for number in (int, float):
        with contextlib.suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def wanted(hint: Any) -> str:
    """A type in words, such as "a whole number from 1 to 256"."""
    title = _notes_on(hint).get("title")
    if title:
        return title
    kind = _kind_of(hint)
    match kind:
        case types.IntType() | types.FloatType():
            return ("a whole number" if isinstance(kind, types.IntType) else "a number") + _range(kind.ge, kind.le)
        case types.LiteralType():
            return f"one of {', '.join(map(str, kind.values))}"
    return _PLAIN_KINDS.get(type(kind), "a table")


def type_name(hint: Any) -> str:
    """`int`, `float` or `bool`, and `str` for all that is written as text."""
    return {types.IntType: "int", types.FloatType: "float", types.BoolType: "bool"}.get(type(_kind_of(hint)), "str")


def meaning(hint: Any) -> str:
    """What `about` has said of a setting."""
    return _notes_on(hint).get("description", "")


def _range(low: float | None, high: float | None) -> str:
    if low is None:
        return ""
    return f" of at least {low:g}" if high is None else f" from {low:g} to {high:,.15g}"


def _read(text: str, kind: types.Type) -> object:
    if isinstance(kind, types.BoolType):
        return _TRUTH.get(text.lower(), text)
    return guess(text) if isinstance(kind, types.IntType | types.FloatType) else text


def _kind_of(hint: Any) -> types.Type:
    kind = _without_none(hint)
    return kind.type if isinstance(kind, types.Metadata) else kind


def _notes_on(hint: Any) -> dict[str, str]:
    return getattr(_without_none(hint), "extra_json_schema", None) or {}


def _without_none(hint: Any) -> types.Type:
    kind = types.type_info(hint)
    return kind.types[0] if isinstance(kind, types.UnionType) else kind
