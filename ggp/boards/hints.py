"""The optional file `GAME.hints.toml` beside a rulesheet. docs/boards.md describes it."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ggp.boards.scene import FIGURES, STYLES
from ggp.boards.shapes import Flat, flatten
from ggp.errors import UsageError
from ggp.gdl.source import Source
from ggp.gdl.terms import canonical
from ggp.wording import printable, suggestion

KEYS = ("up", "down", "left", "right", "space")

_COLOUR = "#[0-9a-fA-F]{6}", "a colour such as #e5484d"
_PATH = r"[MmLlHhVvCcSsQqTtAaZz0-9.,\s-]*", "an SVG path"
_GLYPH = r"\?\w+|.{0,12}", "a variable, or up to 12 characters"


@dataclass(frozen=True)
class PieceHint:
    pattern: Flat
    """`?x` stands for the column, and `?y` for the row."""
    figure: str
    colour: str | None
    glyph: str
    path: str


@dataclass(frozen=True)
class Hints:
    style: str = "lines"
    colour: str | None = None
    top_down: bool = False
    labels: bool = True
    hide: tuple[str, ...] = ()
    rules: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    """The key for a move."""
    pieces: tuple[PieceHint, ...] = ()


def read_hints(path: Path) -> Hints:
    try:
        return _hints(tomllib.loads(Source.from_file(path).text))
    except ValueError as failure:
        raise UsageError(printable(str(failure), 400)) from None


def _hints(content: dict[str, Any]) -> Hints:
    _check_names(content, Hints.__dataclass_fields__)
    keys, roles = _typed(content, "keys", {}), _typed(content, "roles", {})
    _check_names(keys, KEYS)
    return Hints(
        style=_one_of(content, "style", STYLES),
        colour=_matching(content, "colour", *_COLOUR),
        top_down=_typed(content, "top_down", False),
        labels=_typed(content, "labels", True),
        hide=tuple(str(name).lower() for name in _typed(content, "hide", [])),
        rules=_typed(content, "rules", ""),
        roles={canonical(role): _matching(roles, role, *_COLOUR) or "" for role in roles},
        keys={canonical(_typed(keys, key, "")): key for key in keys},
        pieces=tuple(_piece(text, _typed(content["pieces"], text, {})) for text in _typed(content, "pieces", {})),
    )


def _piece(text: str, content: dict[str, Any]) -> PieceHint:
    _check_names(content, ("figure", "colour", "glyph", "path"))
    pattern = flatten(canonical(text))
    if not {"?x", "?y"} <= set(pattern.args):
        raise ValueError(f"the piece {text} needs the arguments ?x and ?y")
    glyph, path = _matching(content, "glyph", *_GLYPH) or "", _matching(content, "path", *_PATH) or ""
    return PieceHint(pattern, _one_of(content, "figure", FIGURES), _matching(content, "colour", *_COLOUR), glyph, path)


def _check_names(content: dict[str, Any], known: Collection[str]) -> None:
    for name in content.keys() - set(known):
        raise ValueError(f"there is no setting {name}{suggestion(name, known)}")


def _typed(content: dict[str, Any], name: str, default: Any) -> Any:
    if type(value := content.get(name, default)) is not type(default):
        wanted = {str: "text", bool: "true or false", list: "a list", dict: "a table"}[type(default)]
        raise ValueError(f"{name} must be {wanted}")
    return value


def _one_of(content: dict[str, Any], name: str, allowed: tuple[str, ...]) -> str:
    if (value := str(content.get(name, allowed[0]))) not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}")
    return value


def _matching(content: dict[str, Any], name: str, pattern: str, wanted: str) -> str | None:
    if name in content and not re.fullmatch(pattern, _typed(content, name, "")):
        raise ValueError(f"{name} must be {wanted}")
    return content.get(name)
