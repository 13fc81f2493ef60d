"""Where to click for a move that names no cell, such as `(drop 3)` or `(go north)`: on the cell that it fills."""

from collections import Counter
from collections.abc import Sequence

from ggp.boards.inference.design import BoardDesign
from ggp.boards.scene import ClickableMove
from ggp.core.engine import Engine, Facts
from ggp.geometry.layout import Cell, Thing
from ggp.geometry.shapes import flatten

_MOST_TRIED_MOVES = 40
_KEYS = {(0, 1): "up", (0, -1): "down", (-1, 0): "left", (1, 0): "right"}


def by_effect(
    design: BoardDesign, engine: Engine, state: Facts, seat: int, moves: Sequence[str]
) -> dict[str, ClickableMove]:
    """The click for each move that has one, found by making the move."""
    if not design.layout.grids or len(moves) > _MOST_TRIED_MOVES:
        return {}
    others = [own[0] for own in engine.legal(state)]
    before = _visible(design, state)
    after = {
        move: _visible(design, engine.advance(state, [*others[:seat], move, *others[seat + 1 :]])) for move in moves
    }
    gains = {move: things - before for move, things in after.items()}
    filled = Counter(cell for gained in gains.values() for cell in {thing.cell for thing in gained})
    own = {move: sorted(thing for thing in gained if filled[thing.cell] == 1) for move, gained in gains.items()}
    # Where a move shifts two things, as a push does, the mover is the one that most moves shift.
    usual = Counter(kind for things in own.values() for kind in {thing.kind for thing in things})
    targets = {move: max(things, key=lambda thing: usual[thing.kind]) for move, things in own.items() if things}
    columns = {(cell.grid, cell.panel, cell.x) for cell, _ in targets.values()}
    name_their_columns = all(target.cell.x in flatten(move).args for move, target in targets.items())
    are_columns = name_their_columns and len(columns) == len(targets)
    return {
        move: ClickableMove(move, (target.cell.id,), are_columns, _key(design, before, after[move], target))
        for move, target in targets.items()
    }


def _visible(design: BoardDesign, state: Facts) -> set[Thing]:
    return {thing for thing in design.layout.things(design.drawn(state)) if design.look(thing.kind)}


def _key(design: BoardDesign, before: set[Thing], after: set[Thing], target: Thing) -> str | None:
    """The arrow key for a move that takes the only thing of its kind to a neighbouring cell."""
    origins = [cell for cell, kind in before if kind == target.kind and cell.board_id == target.cell.board_id]
    has_left = len(origins) == 1 and Thing(origins[0], target.kind) not in after
    return _KEYS.get(_offset(design, origins[0], target.cell)) if has_left else None


def _offset(design: BoardDesign, start: Cell, end: Cell) -> tuple[int, int]:
    grid = design.layout.grids[start.grid]
    columns = grid.columns.labels((start.x, end.x))
    rows = grid.rows.labels((start.y, end.y))
    rise = rows.index(end.y) - rows.index(start.y)
    return columns.index(end.x) - columns.index(start.x), -rise if design.hints.top_down else rise
