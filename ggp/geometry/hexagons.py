"""Whether linked cells are hexagons, and where they then lie."""

import itertools
from collections.abc import Collection, Iterator, Mapping

from ggp.geometry.geometry import Point
from ggp.geometry.links import Link, adjacency
from ggp.geometry.shapes import Row

AROUND = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
"""The steps to a hexagon's neighbours, in axial coordinates."""

_LEAST_TRIANGLES = 4


def axial_points(cells: Collection[Row], links: set[Link], on_grid: Mapping[Row, Point]) -> dict[Row, Point] | None:
    """Axial coordinates in which all linked cells touch, if there are any. `on_grid` is empty for named cells."""
    near = adjacency(links)
    if sum(len(near[one] & near[other]) for one, other in links) < 3 * _LEAST_TRIANGLES:
        return None
    for points in (*_sheared(cells, on_grid), _with_corners(_by_triangles(near), near)):
        if len(set(points.values())) == len(cells) and touching(points) >= links:
            return points
    return None


def touching(points: Mapping[Row, Point]) -> set[Link]:
    """The pairs of hexagons that have a side in common."""
    cells = {point: cell for cell, point in points.items()}
    pairs = ((cell, cells.get((q + across, r + up))) for (q, r), cell in cells.items() for across, up in AROUND)
    return {Link((cell, other)) for cell, other in pairs if other}


def orientations(points: Mapping[Row, Point]) -> Iterator[dict[Row, Point]]:
    """The twelve ways to turn and flip some hexagons."""
    for axes in itertools.permutations(range(3), 2):
        for sign in (1, -1):
            cubes = {cell: (q, r, -q - r) for cell, (q, r) in points.items()}
            yield {cell: (sign * cube[axes[0]], sign * cube[axes[1]]) for cell, cube in cubes.items()}


def _sheared(cells: Collection[Row], on_grid: Mapping[Row, Point]) -> Iterator[dict[Row, Point]]:
    """The grid itself, with one diagonal or the other."""
    for sign in (1, -1) if on_grid else ():
        yield {cell: (on_grid[cell][0], sign * on_grid[cell][1]) for cell in cells}


def _by_triangles(near: Mapping[Row, set[Row]]) -> dict[Row, Point]:
    """Lay down one triangle of neighbours, and unfold the others over its sides."""
    first = next((a, b, c) for a in sorted(near) for b in sorted(near[a]) for c in sorted(near[a] & near[b]))
    points = dict(zip(first, ((0, 0), *AROUND[:2]), strict=True))
    triangles = [first]
    seen = {frozenset(first)}
    for triangle in triangles:
        for a, b, behind in (triangle, triangle[::-1], (triangle[0], triangle[2], triangle[1])):
            for cell in sorted(near[a] & near[b]):
                if frozenset((a, b, cell)) not in seen:
                    seen.add(frozenset((a, b, cell)))
                    triangles.append((a, b, cell))
                    q, r = (points[a][axis] + points[b][axis] - points[behind][axis] for axis in (0, 1))
                    points.setdefault(cell, (q, r))
    return points


def _with_corners(points: dict[Row, Point], near: Mapping[Row, set[Row]]) -> dict[Row, Point]:
    """Add the cells that are in no triangle, as long as one has just one place beside all its neighbours."""
    for _ in near:
        waiting = {cell: own & points.keys() for cell, own in near.items() if cell not in points}
        for cell, placed in sorted(waiting.items()):
            beside = [{(points[x][0] + across, points[x][1] + up) for across, up in AROUND} for x in placed]
            free = set.intersection(*beside).difference(points.values()) if beside else set()
            if len(free) == 1:
                points[cell] = free.pop()
    return points
