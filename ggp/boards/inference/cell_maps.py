"""Where the cells of a board lie, if they are not squares in rows: hexagons, or points that lines join."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ggp.boards.hints import Hints
from ggp.boards.scene import GRAPH, HEXAGONS, RING
from ggp.core.game import Game
from ggp.errors import UsageError
from ggp.gdl.question import parse_question
from ggp.geometry.geometry import Point
from ggp.geometry.hexagons import axial_points, orientations, touching
from ggp.geometry.layout import Layout
from ggp.geometry.links import (
    MOST_NEIGHBOURS,
    Link,
    adjacency,
    are_regular,
    links_along_lines,
    neighbours_by,
    ring_through,
    steps_of_the_rules,
)
from ggp.geometry.sample import FactSample
from ggp.geometry.shapes import Row, natural
from ggp.geometry.wiring import RuleWiring
from ggp.reasoner.game import prover_of, rules_of

ROW_HEIGHT = math.sqrt(3) / 2
"""How far apart the rows of hexagons are."""

_MOST_CELLS = 1000
_MOSTLY = 0.9
_POINT_TO_POINT = 1.25  # This leaves some of each line to be seen between two pieces.

Place = tuple[float, float]


class CellMap(NamedTuple):
    """The place of each cell, in cells to the right and upwards, and the links between them."""

    style: str
    places: dict[Row, Place]
    links: set[Link]
    axial: dict[Row, Point]
    """The coordinates of hexagons."""


def map_cells(game: Game, layout: Layout, sample: FactSample, wiring: RuleWiring, hints: Hints) -> CellMap | None:
    """The map of a game's only board, or None if squares are a true picture of it."""
    grid = layout.grids[0] if len(layout.grids) == 1 else None
    is_asked_for = hints.style in (HEXAGONS, GRAPH, RING) or bool(hints.links or hints.places)
    if not grid or grid.main.panel or grid.main.is_link:
        if is_asked_for and (layout.grids or hints.style != RING):  # A ring may be one of pits.
            raise UsageError("that style needs a single board, and none was found: give its facts under pieces")
        return None
    mapper = _Mapper(game, layout, sample, wiring, hints)
    if is_asked_for or grid.main.is_named:
        return mapper.as_asked()
    return None if hints.style else mapper.if_no_squares()


class _Mapper:
    def __init__(self, game: Game, layout: Layout, sample: FactSample, wiring: RuleWiring, hints: Hints) -> None:
        self._game = game
        self._layout = layout
        self._sample = sample
        self._wiring = wiring
        self._hints = hints
        grid = layout.grids[0]
        self._on_grid: dict[Row, Point] = {
            (x, y): (across, -up if hints.top_down else up)
            for across, x in enumerate(grid.columns.labels())
            for up, y in enumerate(() if grid.main.is_named else grid.rows.labels())
        }
        self._all: set[Row] = set(self._on_grid) or {(name,) for name in grid.columns.labels()}

    def if_no_squares(self) -> CellMap | None:
        """Hexagons, or a graph if the links differ from cell to cell and still hold the board together."""
        readings = list(self._readings()) if len(self._all) <= _MOST_CELLS else []
        found = self._hexagons(readings)
        if found or not readings:
            return found
        cells, links = readings[0]
        near = adjacency(links)
        is_whole = len(_largest_part(near)) >= _MOSTLY * len(cells)
        is_sparse = max(map(len, near.values()), default=0) <= MOST_NEIGHBOURS
        are_squares = any(are_regular(own, self._on_grid) for _, own in readings)
        return self._graph(cells, links) if is_whole and is_sparse and not are_squares else None

    def as_asked(self) -> CellMap:
        hints = self._hints
        readings = list(self._readings())
        cells, links = readings[0]
        if hints.places:
            return CellMap(GRAPH, self._given_places(cells), links, {})
        if hints.style == RING:
            return CellMap(GRAPH, _on_a_circle(cells, links), links, {})
        found = self._hexagons(readings) if hints.style in (HEXAGONS, None) else None
        if hints.style != HEXAGONS:
            return found or self._graph(cells, links)
        if not found and (hints.links or not self._on_grid):
            raise UsageError("the links of its cells are not those of hexagons")
        return found or _as_hexagons({cell: self._on_grid[cell] for cell in cells}, set())

    def _readings(self) -> Iterator[tuple[set[Row], set[Link]]]:
        """The cells with their links, the likeliest reading first. The rules may link cells that are off the board."""
        grid = self._layout.grids[0]
        ways = self._given_steps() or steps_of_the_rules(self._game, self._wiring, grid.main.slot, self._all)
        linked = {cell for steps in ways for step in steps for cell in step} & self._all
        seen = self._cells_within(len(self._sample.steps))
        is_all_seen = seen == self._cells_within(1) and 2 * len(seen) >= len(self._all)
        if grid.main.is_named:
            yield self._all, neighbours_by(ways, self._all)
            return
        for cells in [seen] if is_all_seen else [seen | linked, seen]:
            yield cells, neighbours_by(ways, cells)

    def _cells_within(self, steps: int) -> set[Row]:
        """The cells that hold something, or that a move names, in so many steps of the sample."""
        sample = self._sample.steps[:steps]
        facts = self._sample.initial.union(*(step.before for step in sample))
        moves = {move for step in sample for own in step.legal for move in own}
        cells = [*(x.cell for x in self._layout.things(facts)), *(x for y in moves for x in self._layout.cells_of(y))]
        return {cell.name for cell in cells} & self._all

    def _given_steps(self) -> list[set[tuple[Row, Row]]]:
        if not self._hints.links:
            return []
        start, end = (("?x", "?y"), ("?u", "?v")) if self._on_grid else (("?x",), ("?u",))
        question = parse_question(self._hints.links, rules_of(self._game))
        if not question.variables.issuperset(start + end):
            raise UsageError(f"links needs the arguments {', '.join(start + end)}")
        found = prover_of(self._game).solutions([question], {}, self._sample.initial)
        steps = {(tuple(values[x] for x in start), tuple(values[x] for x in end)) for values in found}
        if not any(one != other and {one, other} <= self._all for one, other in steps):
            raise UsageError(f"its links, {self._hints.links}, join no two cells")
        return [{(a, b) for one, other in steps if one != other for a, b in ((one, other), (other, one))}]

    def _given_places(self, cells: set[Row]) -> dict[Row, Place]:
        places = {tuple(name.split()): (x, y) for name, (x, y) in self._hints.places.items()}
        missing = min(cells - places.keys(), default=None)
        if missing:
            raise UsageError(f"places lacks the cell {' '.join(missing)}")
        if len({places[cell] for cell in cells}) < len(cells):
            raise UsageError("places puts two cells at one point")
        return {cell: _spaced(places[cell]) for cell in cells}

    def _hexagons(self, readings: list[tuple[set[Row], set[Link]]]) -> CellMap | None:
        """Hexagons by the links, or where the rules have none, by three families of lines."""
        for cells, links in readings:
            on_grid = {cell: point for cell, point in self._on_grid.items() if cell in cells}
            links = links or links_along_lines(self._game, on_grid)
            axial = axial_points(cells, links, on_grid)
            if axial and touching(axial) == links:
                return _as_hexagons(max(orientations(axial), key=self._likeness), links)
        return None

    def _likeness(self, axial: Mapping[Row, Point]) -> float:
        """How well hexagons keep to the grid's directions. Named cells should read like a text."""
        names = sorted(axial, key=lambda cell: natural(" ".join(cell)))
        wanted = self._on_grid or {cell: (number % 2, -number) for number, cell in enumerate(names)}
        middle = [sum(wanted[cell][axis] for cell in axial) / len(axial) for axis in (0, 1)]
        products = (
            place * (wanted[cell][axis] - middle[axis])
            for cell in names
            for axis, place in enumerate(_centre(axial[cell]))
        )
        return round(sum(products), 6)

    def _graph(self, cells: set[Row], links: set[Link]) -> CellMap:
        """Points on the grid or on a lattice of triangles if each line is short there, and else wherever they fit."""
        on_grid = self._on_grid
        if on_grid and all(math.dist(*(on_grid[cell] for cell in link)) < 2 for link in links):
            return CellMap(GRAPH, {cell: _spaced(on_grid[cell]) for cell in cells}, links, {})
        axial = axial_points(cells, links, {})
        if axial:
            centres = {cell: _centre(point) for cell, point in max(orientations(axial), key=self._likeness).items()}
            return CellMap(GRAPH, {cell: _spaced(centre) for cell, centre in centres.items()}, links, {})
        from ggp.boards.inference.graph_drawing import draw_graph  # Few boards should wait for NetworkX.

        return CellMap(GRAPH, draw_graph(cells, links), links, {})


def _as_hexagons(axial: dict[Row, Point], links: set[Link]) -> CellMap:
    return CellMap(HEXAGONS, {cell: _centre(point) for cell, point in axial.items()}, links, axial)


def _spaced(place: Place) -> Place:
    return _POINT_TO_POINT * place[0], _POINT_TO_POINT * place[1]


def _centre(axial: Point) -> Place:
    return axial[0] + axial[1] / 2, ROW_HEIGHT * axial[1]


def _on_a_circle(cells: set[Row], links: set[Link]) -> dict[Row, Place]:
    """Clockwise from the top, along the links if they go round, and else by name."""
    order = ring_through(cells, adjacency(links)) or sorted(cells, key=lambda cell: natural(" ".join(cell)))
    angle = 2 * math.pi / len(order)
    radius = _POINT_TO_POINT / 2 / math.sin(min(angle, math.pi) / 2)
    return {cell: (radius * math.sin(n * angle), radius * math.cos(n * angle)) for n, cell in enumerate(order)}


def _largest_part(near: Mapping[Row, set[Row]]) -> set[Row]:
    largest: set[Row] = set()
    left = set(near)
    while left:
        part = {left.pop()}
        while more := set[Row]().union(*(near[cell] for cell in part)) - part:
            part |= more
        left -= part
        largest = max(largest, part, key=len)
    return largest
