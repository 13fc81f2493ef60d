"""`Geometry`: a game's cells, and the tuples of cells that share a table. It is plain data, which a model keeps."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from ggp.core.terms import rename

MOST_CELLS = 400
MOST_KINDS = 64
MOST_ROWS_IN_A_TABLE = 3**8
EMPTY = 0
"""The content of a cell that holds nothing."""
STONES = (1, 2)
"""The other contents of a board that has two kinds of stone."""
MOST_BORDERS = 3
MOST_LINES_THROUGH_A_CELL = 127

Point = tuple[int, int]
Cells = tuple[int, ...]


class Thing(NamedTuple):
    """What a fact puts on the board."""

    cell: int
    kind: int


class Touch(NamedTuple):
    """Where a move acts."""

    places: tuple[Cells, ...]
    """Usually a cell to come from and one to go to. A place such as a column has all the cells that it may mean."""
    kind: int
    """The same for moves that differ only in their places."""

    @property
    def cells(self) -> Cells:
        """The cells that it names exactly."""
        return tuple(place[0] for place in self.places if len(place) == 1)


@dataclass(frozen=True)
class Board:
    """The cells of a game, and the facts and moves on them. Cells and kinds are numbers.

    The first kinds are the *contents*, of which a cell holds one at a time. The others are *marks*, which lie on top.
    """

    cells: int
    points: tuple[Point, ...]
    """The column and the row of each cell. Empty if the rules give them no order."""
    kinds: int
    sides: tuple[int, ...]
    """For each content a coarser one: 0 if it is empty, and otherwise one for each role and one for nobody's."""
    settled: tuple[int, ...]
    """The contents that were never seen to leave a cell."""
    things: dict[str, Thing]
    touches: dict[str, Touch]

    @property
    def contents(self) -> int:
        return len(self.sides)

    @property
    def has_stones(self) -> bool:
        """Whether just two kinds of thing can fill a cell."""
        return self.contents == 1 + len(STONES)

    def things_among(self, facts: Iterable[str]) -> dict[int, Thing]:
        """For each of some facts that lies on the board, its number among them and what it puts there."""
        return {number: self.things[fact] for number, fact in enumerate(facts) if fact in self.things}


class Table(NamedTuple):
    """A table that some tuples share. It has a row for each way in which their cells can be filled."""

    cells: int
    is_ordered: bool
    """Otherwise it only counts the cells with each content."""
    is_coarse: bool
    """Whether it tells only the `Board.sides` apart."""

    def digits(self, board: Board) -> int:
        return 1 + max(board.sides) if self.is_coarse else board.contents

    def rows(self, board: Board) -> int:
        digits = self.digits(board)
        return int(digits**self.cells if self.is_ordered else (self.cells + 1) ** (digits - 1))


class CellTuple(NamedTuple):
    """Some cells that matter together, as one cell sees them."""

    cell: int
    table: int
    members: Cells


class Turn(NamedTuple):
    """The facts that say that it is a role's turn."""

    facts: tuple[str, ...]
    opening: tuple[str, ...]
    """Those of them that hold when it has its widest choice."""


class Mirror(NamedTuple):
    """How the board looks to the second of two roles, so that both can use the same weights."""

    cells: Cells
    kinds: tuple[int, ...]


class Chains(NamedTuple):
    """How the stones of one kind hang together, as in Go and Hex."""

    neighbours: tuple[Cells, ...]
    """Those of each cell."""
    to_join: tuple[tuple[Cells, ...], ...]
    """For each kind of stone, the borders of the board that a game ends by joining. Empty if games end otherwise."""


class Lines(NamedTuple):
    """The sets of cells that are tested together to end a game with two kinds of stone. They need not be straight."""

    members: tuple[Cells, ...]
    """Those of each line. All have equally many."""
    in_sight: tuple[Cells, ...]
    """For each cell, the one that each of some steps leads to. One past the last cell is off the board."""


class Gait(NamedTuple):
    """How a role's one kind of piece gets about."""

    piece: int
    steps: tuple[Cells, ...]
    """For each cell, the nearest that the piece can go to in each direction."""


@dataclass(frozen=True)
class Geometry:
    """All that a network knows of a game's board before it has learnt anything."""

    board: Board
    tables: tuple[Table, ...]
    tuples: tuple[CellTuple, ...]
    turns: tuple[Turn, ...]
    """One for each role, or none if the facts do not tell whose turn it is."""
    mirror: Mirror | None
    has_lines: bool
    """Whether the rules test cells in straight lines."""
    shows_moves: bool
    """Whether the legal moves say more of a cell than its content does."""
    chains: Chains | None = None
    lines: Lines | None = None
    gaits: tuple[Gait, ...] = ()
    """One for each of two roles, or none."""

    def renamed(self, names: Mapping[str, str]) -> Self:
        """The same geometry with other symbols."""
        things = {rename(fact, names): thing for fact, thing in self.board.things.items()}
        touches = {rename(move, names): touch for move, touch in self.board.touches.items()}
        turns = tuple(Turn(*(tuple(rename(fact, names) for fact in facts) for facts in turn)) for turn in self.turns)
        return dataclasses.replace(
            self, board=dataclasses.replace(self.board, things=things, touches=touches), turns=turns
        )
