"""Which cells lie next to each other, by the fixed relations of the rules."""

import itertools
import math
from collections.abc import Iterator

from ggp.core.game import Game
from ggp.geometry.geometry import Cells, Point
from ggp.geometry.links import MOST_NEIGHBOURS
from ggp.geometry.places import BOARD_GAP, Places
from ggp.geometry.relations import fixed_relations, instances
from ggp.geometry.shapes import flatten
from ggp.geometry.wiring import RuleWiring, Slot

_MOST_ROWS_OF_A_CELL = 4 * MOST_NEIGHBOURS
_LEAST_STEPS = 4
_SIGHT = 5

Pairs = set[tuple[int, int]]


class Plane:
    """The cells at their points. A step across an edge that wraps around comes in at the other."""

    def __init__(self, places: Places) -> None:
        self._points = places.points
        self._periods = places.periods
        self._cells = {point: cell for cell, point in enumerate(places.points)}

    def after(self, cell: int, step: Point) -> int | None:
        """The cell that a step leads to, if there is one."""
        x, y = (
            (start + distance) % period if period and abs(distance) < BOARD_GAP // 2 else start + distance
            for start, distance, period in zip(self._points[cell], step, self._periods, strict=True)
        )
        return self._cells.get((x, y))

    def step(self, cell: int, other: int) -> Point:
        """The shortest step from one cell to another."""
        x, y = (
            (end - start + period // 2) % period - period // 2 if period else end - start
            for start, end, period in zip(self._points[cell], self._points[other], self._periods, strict=True)
        )
        return x, y


def adjacencies(game: Game, places: Places, wiring: RuleWiring) -> Iterator[Pairs]:
    """For each fixed relation that links each cell to a few others, those pairs of cells, both ways round."""
    size = len(places.slots)
    cell_of = {name: cell for cell, name in reversed(list(enumerate(places.names)))}
    for name, arity in fixed_relations(game):
        slots = [Slot("relation", f"({name}{' ?' * arity})", position) for position in range(arity)]
        starts = [
            start
            for start in range(arity - size + 1)
            if all(map(wiring.share_values, slots[start : start + size], places.slots))
        ]
        apart = [(one, other) for one, other in itertools.combinations(starts, 2) if other - one >= size]
        if arity > 2 * size + 1 or not apart:
            continue
        one, other = apart[0]
        # One cell is asked first, since a relation such as "any other cell" takes long to list.
        probe = enumerate(places.names[len(places.names) // 2][:size], one)
        if len(instances(game, (name, arity), frozenset(), probe)) > _MOST_ROWS_OF_A_CELL:
            continue
        rows = (flatten(sentence).args for sentence in instances(game, (name, arity), frozenset()))
        named = ((row[one : one + size], row[other : other + size]) for row in rows)
        pairs = {(cell_of[a], cell_of[b]) for a, b in named if a != b and a in cell_of and b in cell_of}
        pairs |= {(b, a) for a, b in pairs}
        if len(places.names) <= len(pairs) <= MOST_NEIGHBOURS * len(places.names):
            yield pairs


def compass(places: Places, relations: list[Pairs]) -> list[Point]:
    """The steps from a cell to its neighbours, in order round the cell.

    They are the shortest that a fixed relation makes everywhere, or else those of one along either axis or both.
    """
    plane = Plane(places)
    stated = [{plane.step(*pair) for pair in pairs} for pairs in relations]
    regular = [steps for steps in stated if _LEAST_STEPS <= len(steps) <= MOST_NEIGHBOURS]
    short = [steps for steps in regular if max(math.hypot(*step) for step in steps) <= 2]
    along_axes = {(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y}
    made = {
        step for step in along_axes if any(plane.after(cell, step) is not None for cell in range(len(places.points)))
    }
    # Where the rules step in several ways, as along rows and along diagonals, no one of them is the neighbourhood.
    steps = short[0] if len(set(map(frozenset, short))) == 1 else made
    return sorted(steps, key=lambda step: math.atan2(step[1], step[0]))


def neighbourhoods(places: Places, relations: list[Pairs]) -> list[tuple[Cells, ...]]:
    """The ways in which cells may be neighbours, each as the neighbours of every cell. Diagonals count only later."""
    cells = range(len(places.names))
    if not places.points:
        return [tuple(tuple(sorted(b for a, b in pairs if a == cell)) for cell in cells) for pairs in relations]
    plane = Plane(places)
    steps = compass(places, relations)
    choices = [[step for step in steps if 0 in step], steps] if len(steps) == MOST_NEIGHBOURS else [steps]

    def neighbours(cell: int, own: list[Point]) -> Cells:
        return tuple(sorted({other for step in own if (other := plane.after(cell, step)) is not None}))

    return [tuple(neighbours(cell, own) for cell in cells) for own in choices]


def cells_in_sight(places: Places) -> tuple[Cells, ...]:
    """For each cell, those a few steps away along the axes and diagonals. One past the last cell is off the board."""
    plane = Plane(places)
    off = len(places.names)
    directions = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step) and places.points]
    steps = [(far * x, far * y) for x, y in directions for far in range(1, _SIGHT + 1)]
    after = ([plane.after(cell, step) for step in steps] for cell in range(off))
    return tuple(tuple(off if other is None else other for other in own) for own in after)
