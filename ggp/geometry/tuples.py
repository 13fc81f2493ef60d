"""The tuples of cells that each cell looks at, and which of them share a table.

Tuples come from the cells that one rule tests together, and from the neighbourhoods. Those that have the same steps
from their own cell share a table, so what is learnt in one place holds in all.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

from ggp.geometry.conjunctions import Conjunction
from ggp.geometry.geometry import MOST_ROWS_IN_A_TABLE, Board, Cells, CellTuple, Point, Table
from ggp.geometry.links import MOST_NEIGHBOURS
from ggp.geometry.neighbours import Pairs, Plane

SHORTEST_LINE = 3
LONGEST_LINE = 8
_FURTHEST = 4  # How many steps a cell looks along a line.
_FAR_ENOUGH = 3  # A cell that looks so far along its lines needs no wedges.
_MOST_FINE_CONTENTS = 5
_MOST_ROWS_IN_A_WEDGE = 3**7
_MOST_IN_A_GROUP = 6
_MOST_GROUPS_OF_A_CELL = 16
_MOST_LINES_OF_A_CELL = 13  # As many as go through the middle of a cube.

Member = TypeVar("Member")


class TupleMaker:
    """Collects the tuples of a board, and gives those of one pattern the same table."""

    def __init__(self, board: Board) -> None:
        self.tuples: list[CellTuple] = []
        self.tables: list[Table] = []
        self._board = board
        self._numbers: dict[Hashable, int] = {}
        self._is_coarse = board.contents > _MOST_FINE_CONTENTS

    def add_lines(self, plane: Plane, tested: Iterable[Conjunction], are_axes_alike: bool) -> int:
        """For each direction, the cells that are tested in a straight line with a cell. Returns how far they reach."""
        reaches: dict[int, dict[Point, set[int]]] = defaultdict(lambda: defaultdict(set))
        for cells in tested:
            direction, distances = _straight(plane, cells) or ((0, 0), {})
            for cell, own in distances.items():
                reaches[cell][direction].update(other - own for other in distances.values())
        furthest = 0
        for cell, lines in sorted(reaches.items()):
            for direction, distances_of_line in sorted(lines.items())[:_MOST_LINES_OF_A_CELL]:
                rings = [[-far, far] for far in range(1, _FURTHEST + 1)]
                near = [far for far in sorted(self._fitting(rings, MOST_ROWS_IN_A_TABLE)) if far in distances_of_line]
                self._add_line(plane, cell, direction, near, are_axes_alike)
                furthest = max([furthest, *map(abs, near)])
        return furthest

    def add_neighbourhoods(self, plane: Plane, compass: list[Point], reach_of_lines: int) -> None:
        """The ring of a cell's neighbours, and unless lines reach far, the wedges that go two steps out from it."""
        lengths = sorted({math.hypot(*step) for step in compass})
        rings = [[step for step in compass if math.hypot(*step) == length] for length in lengths]
        stencils = [self._fitting(rings, MOST_ROWS_IN_A_TABLE)]
        if reach_of_lines < _FAR_ENOUGH:
            spokes = rings[0] if len(compass) == MOST_NEIGHBOURS else compass
            most_rows = _MOST_ROWS_IN_A_WEDGE if len(spokes) <= 4 else _MOST_ROWS_IN_A_WEDGE // 3
            sides = zip(spokes, [*spokes[1:], *spokes[:1]], strict=True)
            stencils += [self._fitting(_wedge(*side), most_rows) for side in sides]
        for cell in range(self._board.cells):
            for number, stencil in enumerate(stencils):
                present = {step: other for step in stencil if (other := plane.after(cell, step)) is not None}
                self._add(cell, (number, *present), tuple(present.values()), is_ordered=True)

    def add_groups(self, groups: Iterable[Conjunction]) -> None:
        """Cells that are tested together in no straight line. Each of them sees how many hold what."""
        of_cell: dict[int, list[Cells]] = defaultdict(list)
        for members in sorted(tuple(sorted(group)) for group in groups if len(group) <= _MOST_IN_A_GROUP):
            for cell in members:
                of_cell[cell].append(members)
        if max(map(len, of_cell.values()), default=0) <= _MOST_GROUPS_OF_A_CELL:
            for cell, own in sorted(of_cell.items()):
                for members in own:
                    self._add(cell, "group", members, is_ordered=False)

    def add_relation(self, pairs: Pairs, number: int) -> None:
        """The neighbours by a fixed relation, where the cells have no points. A cell sees how many hold what."""
        for cell in range(self._board.cells):
            neighbours = sorted(other for one, other in pairs if one == cell)[:MOST_NEIGHBOURS]
            self._add(cell, ("relation", number), tuple(neighbours), is_ordered=False)

    def _add_line(self, plane: Plane, cell: int, direction: Point, distances: list[int], are_axes_alike: bool) -> None:
        x, y = direction
        backwards = [-far for far in reversed(distances)]
        if are_axes_alike and backwards < distances:
            x, y = -x, -y
            distances = backwards
        members = [plane.after(cell, (far * x, far * y)) for far in distances]
        line = [other for other in members if other is not None]
        beside = ([plane.after(other, (side * y, -side * x)) for other in [cell, *line]] for side in (-1, 1))
        is_an_edge = any(set(cells) == {None} for cells in beside)
        self._add(cell, (None if are_axes_alike else direction, is_an_edge, *distances), tuple(line), is_ordered=True)

    def _fitting(self, rings: list[list[Member]], most_rows: int) -> list[Member]:
        """The members of as many of the rings, from the innermost, as one table has room for."""
        members: list[Member] = []
        for ring in rings:
            if Table(len(members) + len(ring), True, self._is_coarse).rows(self._board) > most_rows:
                break
            members += ring
        return members

    def _add(self, cell: int, pattern: Hashable, members: Cells, *, is_ordered: bool) -> None:
        table = Table(len(members), is_ordered, self._is_coarse)
        if members and table.rows(self._board) <= MOST_ROWS_IN_A_TABLE:
            number = self._numbers.setdefault((pattern, table), len(self.tables))
            if number == len(self.tables):
                self.tables.append(table)
            self.tuples.append(CellTuple(cell, number, members))


def is_straight(plane: Plane, cells: Conjunction) -> bool:
    """Whether some cells lie in a row, with no gap."""
    return _straight(plane, cells) is not None


def _straight(plane: Plane, cells: Conjunction) -> tuple[Point, dict[int, int]] | None:
    """The direction of cells that lie in a row with no gap, and the place of each in it."""
    start = min(cells)
    x, y = min((plane.step(start, other) for other in cells - {start}), key=lambda step: math.hypot(*step))
    x, y = max((x, y), (-x, -y))
    places = {start: 0}
    for sign in (1, -1):
        for far in itertools.count(sign, sign):
            cell = plane.after(start, (far * x, far * y))
            if cell is None or cell not in cells or cell in places:
                break
            places[cell] = far
    return ((x, y), places) if len(places) == len(cells) else None


def _wedge(one: Point, other: Point) -> list[list[Point]]:
    """The steps that two neighbouring directions add up to, ring by ring."""
    rings = [[(1, 0), (0, 1)], [(1, 1)], [(2, 0), (0, 2)], [(2, 1), (1, 2)]]
    return [[(a * one[0] + b * other[0], a * one[1] + b * other[1]) for a, b in ring] for ring in rings]
