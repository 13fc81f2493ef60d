"""Which two sides of a board of hexagons each role has to join. It is found by joining them."""

import contextlib
from collections.abc import Iterator, Mapping

from ggp.core.engine import Engine
from ggp.errors import LimitError
from ggp.geometry.geometry import Point
from ggp.geometry.hexagons import AROUND
from ggp.geometry.layout import Layout
from ggp.geometry.shapes import Row

_SHORTEST_SIDE = 3

Sides = tuple[list[Row], list[Row]]
"""The cells of two opposite sides."""


def sides_to_join(engine: Engine, layout: Layout, axial: Mapping[Row, Point]) -> dict[int, Sides]:
    """For each role that wins with a straight line between one pair of sides and no other, those sides."""
    pairs = list(_opposite_sides(axial))
    lines = [_line_between(sides, pairs, axial) for sides in pairs]
    found = {}
    for role in engine.traits.seats if len(pairs) > 1 and all(lines) else ():
        with contextlib.suppress(LimitError):
            won = [sides for sides, line in zip(pairs, lines, strict=True) if _wins(engine, layout, role, line, axial)]
            if len(won) == 1:
                found[role] = won[0]
    return found


def _opposite_sides(axial: Mapping[Row, Point]) -> Iterator[Sides]:
    for axis in range(3):
        heights = {cell: (q, r, q + r)[axis] for cell, (q, r) in axial.items()}
        ends = (min(heights.values()), max(heights.values()))
        one, other = (sorted((cell for cell in axial if heights[cell] == end), key=axial.__getitem__) for end in ends)
        if min(len(one), len(other)) >= _SHORTEST_SIDE:
            yield one, other


def _line_between(sides: Sides, pairs: list[Sides], axial: Mapping[Row, Point]) -> list[Row]:
    """A straight line from the middle of one side to the other, which touches no further side. It may be empty."""
    cells = {point: cell for cell, point in axial.items()}
    elsewhere = {cell for pair in pairs if pair is not sides for side in pair for cell in side}
    for across, up in AROUND:
        line = [sides[0][len(sides[0]) // 2]]
        while following := cells.get((axial[line[-1]][0] + across, axial[line[-1]][1] + up)):
            line.append(following)
        if line[-1] in sides[1] and elsewhere.isdisjoint(line):
            return line
    return []


def _wins(engine: Engine, layout: Layout, role: int, line: list[Row], axial: Mapping[Row, Point]) -> bool:
    """Whether a role wins with the last stone of a line and no sooner, while the others play as far off as they can."""

    def distance(cell: Row) -> int:
        offsets = ((axial[cell][0] - axial[own][0], axial[cell][1] - axial[own][1]) for own in line)
        return min(max(abs(q), abs(r), abs(q + r)) for q, r in offsets)

    state = engine.initial
    left = list(line)
    for _ in range(2 * len(engine.roles) * len(line)):
        if not left or engine.is_terminal(state):
            break
        moves = []
        for mover, legal in enumerate(engine.legal(state)):
            placing = {x[0].name: move for move in legal if len(x := layout.cells_of(move)) == 1 and x[0].name in axial}
            if not legal or (mover == role and placing and left[0] not in placing):
                return False
            chosen = left.pop(0) if placing and mover == role else max(placing, key=distance, default=None)
            moves.append(placing[chosen] if chosen else legal[0])
        state = engine.advance(state, moves)
    if left or not engine.is_terminal(state):
        return False
    goals = engine.goals(state)
    return all(goals[role] > goals[other] for other in engine.traits.seats if other != role)
