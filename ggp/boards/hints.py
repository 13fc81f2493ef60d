"""The optional file `GAME.hints.toml` beside a rulesheet. docs/boards.md describes it."""

import dataclasses
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from ggp.boards.scene import FIGURES, STYLES
from ggp.core.source import Source
from ggp.core.terms import canonical, split_items
from ggp.errors import UsageError
from ggp.geometry.shapes import Flat, flatten
from ggp.runtime.settings import check_names, convert, decode, worded
from ggp.wording import printable

KEYS = ("up", "down", "left", "right", "space")

Colour = Annotated[str, worded("a colour such as #e5484d", "#[0-9a-fA-F]{6}")]
Glyph = Annotated[str, worded("a variable, or up to 12 characters", r"\?\w+|.{0,12}")]
SvgPath = Annotated[str, worded("an SVG path", r"[MmLlHhVvCcSsQqTtAaZz0-9.,\s-]*")]
Style = Annotated[str, worded(f"one of {', '.join(STYLES)}", "|".join(STYLES))]
Figure = Annotated[str, worded(f"one of {', '.join(FIGURES)}", "|".join(FIGURES))]


@dataclass(frozen=True, kw_only=True)
class _Drawing:
    figure: Figure = FIGURES[0]
    colour: Colour | None = None
    glyph: Glyph = ""
    path: SvgPath = ""


@dataclass(frozen=True, kw_only=True)
class PieceHint(_Drawing):
    """How to draw the facts that fit a pattern, in which `?x` stands for the column and `?y` for the row."""

    text: str
    pattern: Flat


@dataclass(frozen=True, kw_only=True)
class Hints:
    """What a hints file says."""

    about: str = ""
    style: Style = STYLES[0]
    colour: Colour | None = None
    top_down: bool = False
    labels: bool = True
    hide: list[Any] = field(default_factory=list)
    rules: str = ""
    roles: dict[str, Any] = field(default_factory=dict)
    """The colour of a role."""
    keys: dict[str, Any] = field(default_factory=dict)
    """The key for a move. A file has them the other way round."""
    words: dict[str, Any] = field(default_factory=dict)
    """The text for the percepts that fit a pattern."""
    notes: dict[str, Any] = field(default_factory=dict)
    """The text that is shown while a sentence holds."""
    pieces: tuple[PieceHint, ...] = ()


def read_hints(path: Path) -> Hints:
    """The hints in a file. Raises `UsageError` for the first fault."""
    try:
        content = tomllib.loads(Source.from_file(path).text)
        pieces = convert("pieces", content.pop("pieces", {}), dict)
        written = decode(Hints, content)
        check_names(written.keys, KEYS)
        return dataclasses.replace(
            written,
            hide=[str(name).lower() for name in written.hide],
            roles={canonical(role): convert(role, colour, Colour) for role, colour in written.roles.items()},
            keys={canonical(convert(key, move, str)): key for key, move in written.keys.items()},
            words=_texts(written.words),
            notes=_texts(written.notes),
            pieces=tuple(map(_piece, pieces, pieces.values())),
        )
    except ValueError as failure:
        raise UsageError(printable(str(failure), 400)) from None


def _texts(table: dict[str, Any]) -> dict[str, Any]:
    for pattern in table:
        if len(split_items(pattern)) != 1:
            raise UsageError(f"{pattern} must be one term, such as (holds ?you ?card)")
    return {canonical(pattern): convert(pattern, text, str) for pattern, text in table.items()}


def _piece(text: str, content: object) -> PieceHint:
    pattern = flatten(canonical(text))
    if not {"?x", "?y"} <= set(pattern.args):
        raise UsageError(f"the piece {text} needs the arguments ?x and ?y")
    return PieceHint(text=text, pattern=pattern, **vars(decode(_Drawing, convert(text, content, dict))))
