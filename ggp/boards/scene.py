"""A state as it is to be drawn. The web page gets this as JSON.

A cell's id is its board's id, its column and its row, or its name, with spaces between them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ggp.core.traits import CHANCE

FIGURES = ("disc", "ring", "cross", "token", "card", "dot", "tile", "shade", "badge", "glyph")
LINE = "line"
HEXAGONS = "hexagons"
GRAPH = "graph"
RING = "ring"
STYLES = ("lines", "checkered", "holes", "points", "plain", HEXAGONS, GRAPH, RING)

NEUTRAL = "#7b8494"
_FOR_ROLES = ("#2f7de1", "#e5484d", "#2fa66a", "#f2b724", "#9257d6", "#17a9b8", "#f07f2e", "#e066a8")
FOR_THINGS = ("#e09a2b", "#3aa68c", "#8f6bd1", "#d9668f", "#5b9bd5", "#86a83c", "#b9774d", "#5f7a99")

# A role that is called red would look wrong in any other colour.
_NAMED = {
    "white": "#f7f5ef",
    "black": "#2a2d34",
    **dict(zip(("blue", "red", "green", "yellow", "purple", "teal", "orange", "pink"), _FOR_ROLES, strict=True)),
}


@dataclass(frozen=True)
class Look:
    """How one kind of piece is drawn."""

    name: str
    """What the legend calls it."""
    figure: str
    colour: str
    glyph: str = ""
    """Text on the figure."""
    path: str = ""
    """An SVG outline in a square of 100, in place of the figure."""
    sign: str = ""
    """What stands for it in the terminal, if that is not to be taken from its name."""


@dataclass(frozen=True)
class Piece:
    """A fact on a cell."""

    cell: str
    look: int
    fact: str
    end: str | None = None
    """A second cell, if it is a line or lies between the two."""


class Side(NamedTuple):
    """A stroke along a side of the board that a role has to reach."""

    colour: str
    start: tuple[float, float]
    end: tuple[float, float]


class Caption(NamedTuple):
    """The label of a row or a column."""

    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    """A board of hexagons, or of points and lines. All is measured in cells from the top left."""

    width: float
    height: float
    spots: dict[str, tuple[float, float]]
    """The middle of each cell."""
    lines: list[tuple[str, str]]
    sides: list[Side]
    captions: list[Caption]
    names: dict[str, str]
    """The label of each cell, where there are no captions."""


@dataclass(frozen=True)
class Board:
    """One grid of cells, or a chart of them."""

    id: str
    title: str
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    """The labels, from the top down."""
    chart: Chart | None = None

    def centres(self) -> dict[str, tuple[float, float]]:
        """The middle of each cell, in cells from the top left."""
        if self.chart:
            return self.chart.spots
        return {
            f"{self.id} {column} {row}": (across + 0.5, down + 0.5)
            for down, row in enumerate(self.rows)
            for across, column in enumerate(self.columns)
        }


class Sprite(NamedTuple):
    """A sprite of a video game, or a row of tiles that are alike. The page gets it as a list, to keep frames small."""

    look: int
    x: float
    y: float
    """In cells from the top left."""
    length: int = 1
    """How many cells a row of tiles covers."""
    size: float = 1
    """Its share of a cell's side."""
    angle: int | None = None
    """The way that it faces, in degrees clockwise from the right."""
    health: float | None = None
    """The share of its health that is left."""


@dataclass(frozen=True)
class Screen:
    """The level of a video game, which takes the place of boards."""

    columns: int
    rows: int
    sprites: list[Sprite]
    """From the back to the front."""


@dataclass(frozen=True)
class SidebarEntry:
    """One item in a table of facts."""

    text: str
    is_new: bool


@dataclass(frozen=True)
class SidebarCounter:
    """A fact of which there is one at a time, or one for each role."""

    name: str
    value: str
    role: int | None
    is_new: bool


@dataclass(frozen=True)
class SidebarTable:
    """The other facts of one name, in rows by their first argument."""

    name: str
    rows: list[tuple[str, list[SidebarEntry]]]
    has_counts: bool = False
    """Whether each row is a place, such as a pit, with how many things lie there."""
    ring: list[list[str]] = field(default_factory=list)
    """Those places in two rows, if play goes round them. One at the end of both rows is a store."""


@dataclass(frozen=True)
class Scene:
    """All that is drawn for one state."""

    boards: list[Board]
    across: int
    """How many boards stand side by side."""
    style: str
    colour: str | None
    has_labels: bool
    is_hinted: bool
    are_joined: bool = False
    """Whether the rules make one board of them all. If not, they are drawn apart."""
    looks: list[Look] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    """In the order of drawing."""
    gaps: list[str] = field(default_factory=list)
    """Cells that are no part of the board."""
    marked: list[str] = field(default_factory=list)
    """The cells of the last move, or of the viewer's percepts."""
    unknown: list[str] = field(default_factory=list)
    """The cells of which the viewer cannot tell what is there."""
    counters: list[SidebarCounter] = field(default_factory=list)
    tables: list[SidebarTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the hints say of this state, in words."""
    screen: Screen | None = None


@dataclass(frozen=True)
class ClickableMove:
    """A legal move, and how to make it on the board."""

    move: str
    cells: tuple[str, ...] = ()
    """The cells to click, one after another."""
    is_column: bool = False
    """Whether a click on any cell of the column will do."""
    key: str | None = None
    """`up`, `down`, `left`, `right` or `space`."""
    places: tuple[str, ...] = ()
    """The rows of a table of counts that it names."""
    shortcut: tuple[str, ...] = ()
    """The piece and its target, if `cells` has more that need not be clicked, such as a piece that is jumped over."""


def named_colour(symbol: str) -> str | None:
    """The colour that a symbol such as `red` names, if any."""
    return _NAMED.get(symbol)


def role_colours(roles: Sequence[str], given: Mapping[str, str]) -> list[str]:
    """A colour for each role: the one given, the one in its name, or a free one."""
    fixed = {role: given.get(role) or (NEUTRAL if role == CHANCE else named_colour(role)) for role in roles}
    free = (colour for colour in _FOR_ROLES if colour not in fixed.values())
    return [fixed[role] or next(free, NEUTRAL) for role in roles]
