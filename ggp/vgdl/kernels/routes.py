"""Shortest paths around the obstacles of a level, for the sprites that chase by them.

Of paths that are equally short, the framework takes the one that its binary heap happens to give. So this has one too.
"""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.kernels.movement import EAST, NORTH, SOUTH, WEST, direction_of
from ggp.vgdl.layout import NO_HEADING, ROUTE_BYTES, Routes, World

_HEADINGS = (NORTH, SOUTH, WEST, EAST)
_OFF_THE_LEVEL = 0


@helper
def route_cell(world: World, x: int, y: int) -> int:
    """The cell from or to which a path is sought for a sprite that stands there."""
    tables = world.tables
    # The framework multiplies like this, and so sometimes lands in the cell before.
    column = int(x * (1.0 / tables.cell))
    row = int(y * (1.0 / tables.cell))
    is_inside = 0 <= column < tables.columns and 0 <= row < tables.rows
    return (row + 1) * (tables.columns + 2) + column + 1 if is_inside else _OFF_THE_LEVEL


@helper
def first_step(world: World, start: int, goal: int) -> int:
    """The heading in which the shortest path between two cells begins, or `NO_HEADING` if there is none."""
    tables = world.tables
    if tables.is_obstacle[start]:
        return NO_HEADING
    cells = (tables.columns + 2) * (tables.rows + 2)
    row = start % (ROUTE_BYTES // cells)
    if world.routes.starts[row] != start + 1:
        world.routes.starts[row] = start + 1
        _find_routes(world, start, row * cells, cells)
    return world.routes.steps[row * cells + goal]


@helper
def _find_routes(world: World, start: int, offset: int, cells: int) -> None:
    routes = world.routes
    for cell in range(cells):
        routes.costs[cell] = -1
        routes.steps[offset + cell] = NO_HEADING
    routes.costs[start] = 0
    routes.heap[0] = start
    waiting = 1
    while waiting:
        waiting -= 1
        cell = _take_cheapest(routes, waiting)
        for choice in range(len(_HEADINGS) - world.tables.route_directions, len(_HEADINGS)):
            heading = _HEADINGS[choice]
            x, y = direction_of(heading)
            neighbour = cell + y * (world.tables.columns + 2) + x
            if routes.costs[neighbour] < 0 and not world.tables.is_obstacle[neighbour]:
                routes.costs[neighbour] = routes.costs[cell] + 1
                routes.steps[offset + neighbour] = heading if cell == start else routes.steps[offset + cell]
                routes.heap[waiting] = neighbour  # No cell that waits costs more, so it stays at the bottom.
                waiting += 1


@inlined
def _take_cheapest(routes: Routes, left: int) -> int:
    """Take the top off the heap, after which so many cells are left in it."""
    cheapest = routes.heap[0]
    sinking = routes.heap[left]
    place = 0
    while 2 * place + 1 < left:
        child = 2 * place + 1
        if child + 1 < left and routes.costs[routes.heap[child]] > routes.costs[routes.heap[child + 1]]:
            child += 1
        if routes.costs[sinking] <= routes.costs[routes.heap[child]]:
            break
        routes.heap[place] = routes.heap[child]
        place = child
    routes.heap[place] = sinking
    return cheapest
