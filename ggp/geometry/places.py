"""Which cells a game has, and which of them each fact and move is about."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ggp.geometry.games import SampleGames, may_change, truth_of
from ggp.geometry.geometry import MOST_CELLS, MOST_KINDS, Cells, Point, Touch
from ggp.geometry.layers import FactTable
from ggp.geometry.layout import Cell, Kind, Layout
from ggp.geometry.shapes import Row, flatten, pick
from ggp.geometry.survey import Survey
from ggp.geometry.wiring import Slot
from ggp.runtime.arrays import FlagTable

BOARD_GAP = 1000
"""How far apart the points of separate boards lie."""
_LEAST_CELLS = 6
_LEAST_AGREEMENT = 0.6
_MOST_STEPS = 600


@dataclass
class Places:
    """A game's cells, by their numbers."""

    names: list[Row]
    """The arguments by which the facts of the main board name each cell."""
    slots: list[Slot]
    """Where those arguments stand."""
    points: list[Point]
    periods: Point
    """The width and the height if the board wraps around that way, or else 0."""
    things: dict[int, tuple[int, Kind]]
    """For each fact on the board, its cell and what it puts there."""
    touches: dict[str, Touch]


def find_places(survey: Survey, games: SampleGames) -> Places | None:
    """The cells of the grids, or else those that the facts of one shape name. None if there is no such board."""
    places = _GridPlaces(survey, games).places() if survey.grids else _named_places(survey, games)
    if not places or not _LEAST_CELLS <= len(places.names) <= MOST_CELLS:
        return None
    places.touches = _touches_by_effect(places, games) | places.touches
    return places


class _GridPlaces:
    """Cells on grids. If there are links between points, as in Dots and Boxes, each lies halfway between its ends."""

    def __init__(self, survey: Survey, games: SampleGames) -> None:
        assert games.engine.vocabulary
        self._vocabulary = games.engine.vocabulary
        self._changing = np.flatnonzero(may_change(games.engine)).tolist()
        self._layout: Layout = survey.lay_out()
        self._joined = survey.panel_places()
        self._main = survey.grids[0].main
        self._scale = 2 if self._main.is_link else 1
        self._boards: dict[str, int] = {}
        things = {fact: self._layout.thing(self._vocabulary.facts[fact]) for fact in self._changing}
        self._things = {fact: thing for fact, thing in things.items() if thing}
        self._labels = [
            (
                grid.columns.labels(thing.cell.x for thing in self._things.values() if thing.cell.grid == number),
                grid.rows.labels(thing.cell.y for thing in self._things.values() if thing.cell.grid == number),
            )
            for number, grid in enumerate(survey.grids)
        ]

    def places(self) -> Places:
        names: dict[Point, Row] = {}
        things: dict[int, tuple[Point, Kind]] = {}
        for fact, (cell, kind) in sorted(self._things.items(), key=lambda item: item[1].cell.board_id):
            is_link = self._layout.layer_of(kind).is_link and self._main.is_link
            ends = [cell, cell._replace(x=kind.content[0], y=kind.content[1])] if is_link else [cell]
            point = self._point_between(ends)
            if point and (is_link or not self._main.is_link):
                things[fact] = point, Kind(kind.shape, ()) if is_link else kind
                names[point] = tuple(itertools.chain(cell.panel, *((end.x, end.y) for end in ends)))
        points = sorted(names)
        number_of = {point: number for number, point in enumerate(points)}
        main = self._main
        grid = self._layout.grids[0]
        are_ordered = grid.columns.order.is_meaningful and grid.rows.order.is_meaningful
        width, height = map(len, self._labels[0])
        return Places(
            names=[names[point] for point in points],
            slots=[Slot("fact", main.shape, position) for position in (*main.panel, main.x, main.y)],
            points=points if are_ordered else [],
            periods=(width * grid.columns.order.is_ring, height * grid.rows.order.is_ring),
            things={fact: (number_of[point], kind) for fact, (point, kind) in things.items()},
            touches=self._touches(number_of),
        )

    def _touches(self, number_of: dict[Point, int]) -> dict[str, Touch]:
        touches = {}
        kinds: dict[tuple[str, Row], int] = {}
        for move in dict.fromkeys(self._vocabulary.moves):
            cells = self._layout.cells_of(move)
            points = map(self._point_between, [cells] if self._main.is_link and cells else [[cell] for cell in cells])
            places = tuple((number_of[point],) for point in points if point in number_of)
            if places:
                kind = kinds.setdefault(self._layout.kind_of_move(move), len(kinds))
                touches[move] = Touch(places, kind)
        return touches

    def _point_between(self, ends: list[Cell]) -> Point | None:
        """The point of a cell, or of the link between two."""
        first = ends[0]
        columns, rows = self._labels[first.grid]
        if any(end.x not in columns or end.y not in rows for end in ends):
            return None
        x = self._scale * sum(columns.index(end.x) for end in ends) // len(ends)
        y = self._scale * sum(rows.index(end.y) for end in ends) // len(ends)
        if self._joined and first.panel in self._joined:
            across, up = self._joined[first.panel]
            return x + across * len(columns), y + up * len(rows)
        return x + BOARD_GAP * self._boards.setdefault(first.board_id, len(self._boards)), y


def _named_places(survey: Survey, games: SampleGames) -> Places | None:
    """Cells with a name each, as in `(cell b2 red)`. The moves have to name them too."""
    assert games.engine.vocabulary
    vocabulary = games.engine.vocabulary
    in_moves = {argument for move in vocabulary.moves for argument in flatten(move).args}
    candidates = [
        (len(column.values & in_moves), shape, position)
        for shape, table in survey.tables.items()
        for position, column in enumerate(table.columns)
        if _names_cells(table, position)
    ]
    count, shape, position = max(candidates, default=(0, "", 0))
    if count < _LEAST_CELLS:
        return None
    facts = {fact: flatten(vocabulary.facts[fact]) for fact in np.flatnonzero(may_change(games.engine)).tolist()}
    rows = {fact: args for fact, (own, args) in facts.items() if own == shape}
    names: list[Row] = sorted({(row[position],) for row in rows.values()})
    things = {
        fact: (names.index((row[position],)), Kind(shape, row[:position] + row[position + 1 :]))
        for fact, row in rows.items()
    }
    return Places(names, [Slot("fact", shape, position)], [], (0, 0), things, {})


def _names_cells(table: FactTable, position: int) -> bool:
    """Whether several of an argument's values hold something at once, and each one thing of a few kinds."""
    others = [place for place in range(table.arity) if place != position]
    holds_one = all(len({row[position] for row in state}) == len(state) for state in table.states)
    has_few_kinds = len({pick(row, others) for row in table.rows}) <= MOST_KINDS // 4
    return holds_one and has_few_kinds and max(map(len, table.states)) > 2


def _touches_by_effect(places: Places, games: SampleGames) -> dict[str, Touch]:
    """The places of the moves that name no cell of a grid.

    An argument names a place if the cells that change tend to have it in their names, as a column's do.
    """
    assert games.engine.vocabulary
    texts = games.engine.vocabulary.moves
    agreements = _agreements(places, games, texts)
    with_part: dict[tuple[int, str], Cells] = defaultdict(tuple)
    for cell, name in enumerate(places.names):
        for part, value in enumerate(name):
            with_part[part, value] += (cell,)
    touches = {}
    kinds: dict[tuple[str, Row], int] = {}
    first_kind = 1 + max((touch.kind for touch in places.touches.values()), default=0)
    for move in dict.fromkeys(texts):
        shape, args = flatten(move)
        named = {position: with_part[part, args[position]] for position, part in agreements[shape].items()}
        if any(named.values()):
            others = tuple(value for position, value in enumerate(args) if position not in named)
            kind = first_kind + kinds.setdefault((shape, others), len(kinds))
            touches[move] = Touch(tuple(filter(None, named.values())), kind)
    return touches


def _agreements(places: Places, games: SampleGames, texts: list[str]) -> dict[str, dict[int, int]]:
    """For each shape of move, the positions of its arguments that name places, and which part of a name each is."""
    steps = slice(None, None, 1 + len(games.moves) // _MOST_STEPS)
    played = Counter[str]()
    hits = Counter[tuple[str, int, int]]()
    for moves, is_changed in zip(games.moves[steps].tolist(), _changed_cells(places, games, steps), strict=True):
        changed = [places.names[cell] for cell in np.flatnonzero(is_changed).tolist()]
        for shape, args in (flatten(texts[move]) for move in moves if texts[move] not in places.touches):
            played[shape] += bool(changed)
            hits.update((shape, position, part) for position, part in _parts_in_common(args, changed))
    agreements: dict[str, dict[int, int]] = defaultdict(dict)
    for (shape, position, part), count in hits.most_common():
        if count >= _LEAST_AGREEMENT * played[shape]:
            agreements[shape].setdefault(position, part)
    return defaultdict(dict, {shape: dict(sorted(own.items())) for shape, own in agreements.items()})


def _parts_in_common(args: Row, names: list[Row]) -> Iterable[tuple[int, int]]:
    """The positions of arguments, each with a part of the names that it equals: in all, unless names have one part."""
    for part, values in enumerate(zip(*names, strict=False)):
        if len(names[0]) == 1 or len(set(values)) == 1:
            yield from ((position, part) for position, value in enumerate(args) if value in values)


def _changed_cells(places: Places, games: SampleGames, steps: slice) -> FlagTable:
    rows, facts = np.nonzero(truth_of(list(places.things), games.before[steps] ^ games.after[steps]))
    changed = np.zeros((len(games.before[steps]), len(places.names)), bool)
    changed[rows, np.array([cell for cell, _ in places.things.values()])[facts]] = True
    return changed
