"""What each row of a network's *shared* table stands for. Model files rest on this order.

The rows are bundles, and each serves in many places of a board:

- The first rows are the running means of the pools. With those taken off, few hidden units die in training.
- A move's logit is the sum of its *readings*. Each is a row times the units of one of its cells, or the hidden layer.
  So a move is split into its parts, and what is learnt of "to this cell" holds for every move that goes there.
- A legal move also sends *signals* to its cells, which tell them how mobile and how threatened their pieces are.
- A cell has a row for its content or mark, one for that content in this very place, and one for each of its tuples.
- An empty cell has further rows for what lies beyond its tuples. The package `sight` chooses those.

A board with a mirror has two *views*. In the second, the role that moves looks like the first.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ggp.geometry.geometry import STONES, Geometry, Touch
from ggp.geometry.shapes import flatten

POOLS = 2
"""The units of the cells are pooled by their sum and by their maximum."""
CHAIN_TABLES = 3
ROWS_OF_A_CHAIN_TABLE = 256
OUT_OF_REACH = 8
"""The distance of a cell that no piece can come to. Any other counts as less."""
MOST_IN_A_TALLY = (2, 5, 9)
"""Up to how many lines a cell counts that lack one stone, two and three."""
ROWS_OF_TALLIES = math.prod(most + 1 for most in MOST_IN_A_TALLY)
_PLAIN_CONTENTS = 3  # Empty, ours and theirs. With more, it matters what a move's other cell holds.
_NOWHERE = Touch((), 0)


class Entry(NamedTuple):
    """A row for a move, and the cell that it applies to. One past the last cell stands for the hidden layer."""

    row: int
    cell: int
    by_cell: int
    """The content of this cell is added to the row's number. One past the last cell is always empty."""


class Sharing:
    """The rows for the moves of some roles, and for a geometry if there is one."""

    def __init__(self, moves: Sequence[Sequence[str]], geometry: Geometry | None) -> None:
        self._geometry = geometry
        self._cells = geometry.board.cells if geometry else 0
        self._rows: dict[Hashable, int] = {}
        self._has_several_kinds = bool(geometry and len({own.kind for own in geometry.board.touches.values()}) > 1)
        self.size = POOLS if geometry else 0
        self.main_readings: list[int] = []
        """The rows that all the moves of a shape read."""
        self.views = 2 if geometry and geometry.mirror else 1
        in_views = [(view, role, move) for view in range(self.views) for role, own in enumerate(moves) for move in own]
        self.readings = {key: list(self._readings(*key)) for key in in_views}
        self.signals = {key: list(self._signals(*key)) for key in in_views}
        self.first_kind = self.size
        self.first_place = self.size
        self.first_of_table: list[int] = []
        if geometry:
            board = geometry.board
            self._row("kinds", board.kinds)
            movers = 1 if geometry.mirror else len(moves) + 1
            self.first_place = self._row("places", movers * board.cells * board.contents)
            self.first_of_table = [self._row(*table) for table in enumerate(own.rows(board) for own in geometry.tables)]
        has_chains = bool(geometry and geometry.chains)
        self.first_of_chains = self._row("chains", has_chains * CHAIN_TABLES * ROWS_OF_A_CHAIN_TABLE)
        self.first_of_territory = self._row("territory", (OUT_OF_REACH + 1) ** 2 if geometry and geometry.gaits else 0)
        rows_of_a_stone = ROWS_OF_TALLIES + len(geometry.lines.in_sight[0]) if geometry and geometry.lines else 0
        self.first_of_threats = self._row("threats", len(STONES) * rows_of_a_stone)

    def _row(self, key: Hashable, count: int = 1) -> int:
        """The first of so many rows for a purpose."""
        if key not in self._rows:
            self._rows[key] = self.size
            self.size += count
        return self._rows[key]

    def _touch(self, view: int, move: str) -> Touch:
        geometry = self._geometry
        touch = geometry.board.touches.get(move, _NOWHERE) if geometry else _NOWHERE
        if not (view and geometry and geometry.mirror):
            return touch
        images = geometry.mirror.cells
        return Touch(tuple(tuple([images[cell] for cell in place]) for place in touch.places), touch.kind)

    def _readings(self, view: int, role: int, move: str) -> Iterator[Entry]:
        shape, args = flatten(move)
        touch = self._touch(view, move)
        kind = role ^ view, shape
        hidden = self._cells
        if not touch.places:
            parts = [move, *enumerate(args)] if len(args) > 1 else [move]
            yield from (Entry(self._row((kind, "part", part)), hidden, hidden) for part in parts)
            return
        assert self._geometry
        board = self._geometry.board
        if self._has_several_kinds:
            yield Entry(self._row((kind, "kind", touch.kind)), hidden, hidden)
        for slot, place in enumerate(touch.places):
            if (kind, slot) not in self._rows:
                self.main_readings.append(self.size)
            yield from (Entry(self._row((kind, slot)), cell, hidden) for cell in place)
        if len(args) > sum(2 if board.points else 1 for _ in touch.cells) > 0:
            yield Entry(self._row((kind, "kind", touch.kind, "there")), touch.cells[-1], hidden)
        if len(touch.cells) < 2:
            return
        start, end = touch.cells[:2]
        for slot, (cell, other) in enumerate([(start, end), (end, start)]):
            if board.points:
                step = tuple(to - at for at, to in zip(board.points[start], board.points[end], strict=True))
                yield Entry(self._row((kind, slot, step)), cell, hidden)
            if len(board.sides) - len(board.settled) > _PLAIN_CONTENTS:
                yield Entry(self._row((kind, slot, "by content"), board.contents), cell, other)

    def _signals(self, view: int, role: int, move: str) -> Iterator[Entry]:
        if self._geometry and self._geometry.shows_moves:
            cells = self._touch(view, move).cells
            others = [*cells[1:], cells[0]] if len(cells) > 1 else [self._cells] * len(cells)
            for slot, (cell, other) in enumerate(zip(cells, others, strict=True)):
                key = role ^ view, flatten(move).shape, slot, "signal"
                yield Entry(self._row(key, self._geometry.board.contents), cell, other)
