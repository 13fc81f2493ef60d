"""Renamings that turn or flip a board. They come from the text of facts and moves, so they suit games of any size.

Arguments that spell the name of a cell become that of its image, in facts off the board too. Where the roles are
swapped, so are their names and those of their pieces.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import spread
from ggp.core.terms import TOKEN, rename
from ggp.geometry.geometry import Board, Cells, Geometry
from ggp.geometry.likenesses import turnings
from ggp.geometry.shapes import Row, flatten, pick
from ggp.reasoner.proving.symmetries import Renaming
from ggp.runtime.arrays import Longs

_MOST_CELLS_IN_A_TERM = 4
_LEAST_SHARE = 0.5  # Of the terms of one shape. Grounding also gives some that lie beyond the edge.
_CLEARLY_FEWER = 0.9
_NO_CELL = -1

_Names = Mapping[Row, int]


def turned_boards(engine: Engine, geometry: Geometry) -> Iterator[Renaming]:
    """A renaming for each way to turn the board, and for each of those with two roles swapped."""
    vocabulary = engine.vocabulary
    assert vocabulary
    board = geometry.board
    names = _names_of_cells(board)
    owners = spread(np.diff(vocabulary.first_move))[0].tolist()
    facts = _Terms(vocabulary.facts, [""] * len(vocabulary.facts), names, board.cells)
    moves = _Terms(vocabulary.moves, [engine.roles[owner] for owner in owners], names, board.cells)
    roles = np.arange(len(engine.roles))
    swaps: list[tuple[Longs, dict[str, str]]] = [(roles, {})]
    if len(roles) == 2:
        swaps.append((1 - roles, _opposite_symbols(engine, geometry)))
    for role_images, symbols in swaps:
        fact_frames = facts.frames_with(symbols)
        move_frames = moves.frames_with(symbols)
        for cells in turnings(board):
            yield Renaming(facts.images(cells, fact_frames), moves.images(cells, move_frames), role_images)


class _Terms:
    """Facts or moves, each as the cells that it names and a *frame*: its role and the rest of its text."""

    def __init__(self, texts: Sequence[str], owners: Sequence[str], names: _Names, cell_count: int) -> None:
        size = len(next(iter(names), ()))
        flats = list(map(flatten, texts))
        rows = defaultdict(list)
        for shape, args in flats:
            rows[shape].append(args)
        starts = {shape: _starts_of_names(own, names, size) for shape, own in rows.items()}
        frames = []
        self._cells = np.full((len(texts), _MOST_CELLS_IN_A_TERM), _NO_CELL)
        for term, (owner, (shape, args)) in enumerate(zip(owners, flats, strict=True)):
            for column, start in enumerate(starts[shape]):
                if args[start : start + size] in names:
                    self._cells[term, column] = names[args[start : start + size]]
                    args = args[:start] + ("?",) * size + args[start + size :]
            frames.append(" ".join((owner, shape, *args)))
        self._numbers = {frame: number for number, frame in enumerate(dict.fromkeys(frames))}
        self._frames = np.array([self._numbers[frame] for frame in frames], np.int64)
        self._digits = (cell_count + 1) ** np.arange(_MOST_CELLS_IN_A_TERM + 1)

    def frames_with(self, symbols: Mapping[str, str]) -> Longs:
        """The frame of each term with other symbols, or -1 if the game has no such frame."""
        frames = np.array([self._numbers.get(rename(frame, symbols), -1) for frame in self._numbers], np.int64)
        return frames[self._frames]

    def images(self, cells: Cells, frames: Longs) -> Longs:
        """The image of each term. Those whose image is not in the game are paired with what is left over."""
        turned = self._keys(frames, np.array([*cells, _NO_CELL])[self._cells])
        _, terms, found = np.intersect1d(turned, self._keys(self._frames, self._cells), return_indices=True)
        images = np.full(len(turned), -1)
        images[terms] = found
        images[images < 0] = np.setdiff1d(np.arange(len(images)), found, assume_unique=True)
        return images

    def _keys(self, frames: Longs, cells: Longs) -> Longs:
        return np.asarray(np.column_stack([cells - _NO_CELL, frames]) @ self._digits)


def _names_of_cells(board: Board) -> _Names:
    """The arguments by which the commonest facts of the board name each cell: those that only the cell decides."""
    shapes = Counter(flatten(fact).shape for fact in board.things)
    main_shape = max(shapes, key=shapes.__getitem__, default="")
    cell_of = {flatten(fact).args: own.cell for fact, own in board.things.items() if flatten(fact).shape == main_shape}
    cells = list(cell_of.values())
    positions = [
        position
        for position, values in enumerate(zip(*cell_of, strict=True))
        if len(set(values)) > 1 and len(set(zip(cells, values, strict=True))) == len(set(cells))
    ]
    return {pick(args, positions): cell for args, cell in cell_of.items()}


def _starts_of_names(rows: list[Row], names: _Names, size: int) -> list[int]:
    """Where the names of cells begin among the arguments of one shape. They do not overlap."""
    counts = [sum(row[start : start + size] in names for row in rows) for start in range(len(rows[0]) - size + 1)]
    starts: list[int] = []
    for start, count in enumerate(counts):
        is_free = not starts or start >= starts[-1] + size
        is_outdone = count < _CLEARLY_FEWER * max(counts[start : start + size], default=0)
        if is_free and not is_outdone and count >= _LEAST_SHARE * len(rows):
            starts.append(start)
    return starts[:_MOST_CELLS_IN_A_TERM]


def _opposite_symbols(engine: Engine, geometry: Geometry) -> dict[str, str]:
    """The symbols that change places with two roles: in their names, their turns, and the things that mirror them."""
    pairs: list[tuple[str, str]] = [(engine.roles[0], engine.roles[1])]
    if geometry.turns and all(len(turn.facts) == 1 for turn in geometry.turns):
        pairs.append((geometry.turns[0].facts[0], geometry.turns[1].facts[0]))
    if geometry.mirror:
        fact_of = {thing: fact for fact, thing in geometry.board.things.items()}
        mirrored = {fact: thing._replace(kind=geometry.mirror.kinds[thing.kind]) for thing, fact in fact_of.items()}
        pairs += {thing.kind: (fact, fact_of[thing]) for fact, thing in mirrored.items() if thing in fact_of}.values()
    symbols: dict[str, str] = {}
    for pair in pairs:
        for one, other in zip(*map(TOKEN.findall, pair), strict=False):
            if one != other and {one, other}.isdisjoint([*symbols, "(", ")"]):
                symbols |= {one: other, other: one}
    return symbols
