"""The optional file `GAME.hints.toml` beside a rulesheet. docs/boards.md describes it."""

import dataclasses
import functools
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from ggp.boards.scene import FIGURES, STYLES
from ggp.core.game import Game
from ggp.core.source import Source, SourceError
from ggp.core.terms import canonical, split_items
from ggp.errors import UsageError
from ggp.gdl.rulesheet import Rulesheet
from ggp.geometry.shapes import Flat, flatten
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import on_prover
from ggp.runtime.settings import about, check_names, convert, decode, worded
from ggp.wording import printable

KEYS = ("up", "down", "left", "right", "space")

Colour = Annotated[str, worded("a colour such as #e5484d", "#[0-9a-fA-F]{6}")]
Glyph = Annotated[str, worded("a variable, or up to 12 characters", r"\?\w+|.{0,12}")]
SvgPath = Annotated[str, worded("an SVG path", r"[MmLlHhVvCcSsQqTtAaZz0-9.,\s-]*")]
Style = Annotated[str, worded(f"one of {', '.join(STYLES)}", "|".join(STYLES))]
Sides = Annotated[str, worded("rows or columns", "rows|columns")]
_Coordinate = Annotated[float, about("Cells to the right, or upwards", -100, 100)]
Place = Annotated[tuple[_Coordinate, _Coordinate], worded("two numbers from -100 to 100, such as [3, 0]")]
Figure = Annotated[str, worded(f"one of {', '.join(FIGURES)}", "|".join(FIGURES))]


@dataclass(frozen=True, kw_only=True)
class _Drawing:
    figure: Figure = FIGURES[0]
    colour: Colour | None = None
    glyph: Glyph = ""
    path: SvgPath = ""


@dataclass(frozen=True, kw_only=True)
class PieceHint(_Drawing):
    """How to draw the facts that fit a pattern, in which `?x` stands for the column and `?y` for the row.

    Without `?y`, `?x` is the name of a cell.
    """

    text: str
    pattern: Flat


@dataclass(frozen=True, kw_only=True)
class Hints:
    """What a hints file says."""

    about: str = ""
    style: Style | None = None
    colour: Colour | None = None
    top_down: bool = False
    labels: bool = True
    hide: list[Any] = field(default_factory=list)
    rules: str = ""
    links: str = ""
    """A sentence that holds of neighbouring cells."""
    places: dict[str, Any] = field(default_factory=dict)
    """The point of each cell."""
    sides: dict[str, Any] = field(default_factory=dict)
    """For a role, whether it joins the first and last of the rows or of the columns."""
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
            places={" ".join(x.lower().split()): convert(x, place, Place) for x, place in written.places.items()},
            sides={canonical(role): convert(role, sides, Sides) for role, sides in written.sides.items()},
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
    if "?x" not in pattern.args:
        raise UsageError(f"the piece {text} needs the arguments ?x and ?y, or ?x alone for a cell with a name")
    return PieceHint(text=text, pattern=pattern, **vars(decode(_Drawing, convert(text, content, dict))))


@functools.lru_cache(maxsize=4)
def with_rules(game: Game, rules: str) -> Game:
    """A game with the rules of its hints added."""
    try:
        return on_prover(Rulesheet.read(Source.from_text(f"{rules_of(game).kif}\n{rules}"))) if rules else game
    except SourceError as failure:
        raise UsageError(f"in its rules, {failure.problem.message}") from None
