"""From the map of a board's cells to the `Chart` that is drawn: with its sides, its labels and a margin."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ggp.boards.hints import Hints
from ggp.boards.inference.cell_maps import CellMap, Place
from ggp.boards.inference.sides import Sides, sides_to_join
from ggp.boards.scene import Caption, Chart, Side
from ggp.core.game import Game, role_index
from ggp.errors import UsageError
from ggp.geometry.layout import Cell, Layout
from ggp.geometry.shapes import Row
from ggp.reasoner.game import prover_of

_MARGIN = 0.75
_SIDE_OFFSET = 0.45
_CAPTION_OFFSET = 1.05


def new_chart(game: Game, layout: Layout, cells: CellMap, hints: Hints, colours: Sequence[str]) -> Chart:
    """The chart of a board. Labels stand at the edge if its rows and columns are straight, and else in the cells."""
    cells = cells._replace(places=dict(sorted(cells.places.items())))  # So that every process draws the same.
    sides = _given_sides(game, layout, cells, hints)
    if cells.axial and not sides:
        sides = sides_to_join(prover_of(game), layout, cells.axial)
    edges = [(colours[role], _along(side, cells.places)) for role, pair in sides.items() for side in pair]
    captions = _captions(layout, cells.places) if hints.labels else []
    points = [*cells.places.values(), *(x for _, edge in edges for x in edge), *(place for _, place in captions)]
    xs, ys = zip(*points, strict=True)
    left = min(xs) - _MARGIN
    top = max(ys) + _MARGIN

    def moved(place: Place) -> Place:
        return round(place[0] - left, 3), round(top - place[1], 3)

    width, height = moved((max(xs) + _MARGIN, min(ys) - _MARGIN))
    spots = {_id(cell): moved(place) for cell, place in cells.places.items()}
    return Chart(
        width=width,
        height=height,
        spots=spots,
        lines=[] if cells.axial else sorted((min(map(_id, link)), max(map(_id, link))) for link in cells.links),
        sides=[Side(colour, *map(moved, edge)) for colour, edge in edges],
        captions=[Caption(text, *moved(place)) for text, place in captions],
        names={_id(cell): " ".join(cell) for cell in cells.places} if hints.labels and not captions else {},
    )


def _id(cell: Row) -> str:
    return Cell(0, (), *cell).id


def _given_sides(game: Game, layout: Layout, cells: CellMap, hints: Hints) -> dict[int, Sides]:
    grid = layout.grids[0]
    if hints.sides and grid.main.is_named:
        raise UsageError("sides needs a board with rows and columns")
    found = {}
    for role, name in hints.sides.items():
        axis, labels = (0, grid.columns.labels()) if name == "columns" else (1, grid.rows.labels())
        in_order = sorted(cells.places, key=cells.places.__getitem__)
        one, other = ([cell for cell in in_order if cell[axis] == label] for label in (labels[0], labels[-1]))
        found[role_index(game, role)] = one, other
    return {role: sides for role, sides in found.items() if all(sides)}


def _along(side: Sequence[Row], places: Mapping[Row, Place]) -> tuple[Place, Place]:
    """The ends of a stroke just outside some cells in a row."""
    start, end = (complex(*places[cell]) for cell in (side[0], side[-1]))
    outward = start - sum(itertools.starmap(complex, places.values())) / len(places)
    normal = 1j * (end - start) or outward or 1
    normal *= math.copysign(_SIDE_OFFSET / abs(normal), (normal.conjugate() * outward).real)
    return ((start + normal).real, (start + normal).imag), ((end + normal).real, (end + normal).imag)


def _captions(layout: Layout, places: Mapping[Row, Place]) -> list[tuple[str, Place]]:
    """A label before the first cell of each column and row. There are none unless all run alike and have room."""
    grid = layout.grids[0]
    if grid.main.is_named:
        return []
    columns = list(_labels_of(0, grid.rows.labels(), places))
    rows = list(_labels_of(1, grid.columns.labels(), places))
    points = [*places.values(), *(place for _, place in rows)]
    are_clear = all(math.dist(place, other) > 0.5 for _, place in columns for other in points)
    return columns + rows if columns and rows and are_clear else []


def _labels_of(axis: int, order: Sequence[str], places: Mapping[Row, Place]) -> Iterator[tuple[str, Place]]:
    lines = defaultdict(list)
    for cell in sorted(places, key=lambda cell: order.index(cell[1 - axis])):
        lines[cell[axis]].append(complex(*places[cell]))
    steps = [(b - a) / abs(b - a) for line in lines.values() for a, b in itertools.pairwise(line)]
    if steps and all(abs(step - steps[0]) < 0.01 for step in steps):
        for label, line in lines.items():
            place = line[0] - _CAPTION_OFFSET * steps[0]
            yield label, (place.real, place.imag)
