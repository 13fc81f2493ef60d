"""Where to click for a move, by what the move does.

One that names no cell, such as `(drop 3)`, is made on the cell that it fills. One that shifts a piece is made on the
piece and then on its target, whatever it names.
"""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from ggp.boards.inference.design import BoardDesign
from ggp.boards.scene import ClickableMove
from ggp.core.engine import Engine, Facts
from ggp.geometry.layout import Cell, Thing
from ggp.geometry.shapes import flatten

_MOST_TRIED_MOVES = 250
_KEYS = {(0, 1): "up", (0, -1): "down", (-1, 0): "left", (1, 0): "right"}


def by_effect(
    design: BoardDesign, engine: Engine, state: Facts, seat: int, plain: Sequence[ClickableMove]
) -> list[ClickableMove]:
    """The clicks for some moves, given the cells that they name. Those that name two are left as they are."""
    tried = [x for x in plain if len(x.cells) != 2 and (design.shifts_pieces or not x.cells)]
    if not design.layout.grids or not tried or len(tried) > _MOST_TRIED_MOVES or len(plain) < 2:
        return list(plain)
    others = [own[0] for own in engine.legal(state)]
    before = design.visible(state)
    after = {
        x.move: design.visible(engine.advance(state, [*others[:seat], x.move, *others[seat + 1 :]])) for x in tried
    }
    unplaced = {choice.move: after[choice.move] - before for choice in tried if not choice.cells}
    targets = _targets(unplaced) if len(unplaced) > 1 else {}
    columns = {(cell.grid, cell.panel, cell.x) for cell, _ in targets.values()}
    name_their_columns = all(cell.y and cell.x in flatten(move).args for move, (cell, _) in targets.items())
    are_columns = name_their_columns and len(columns) == len(targets)

    def with_clicks(choice: ClickableMove) -> ClickableMove:
        if choice.move not in after:
            return choice
        lost = before - after[choice.move]
        if choice.cells:
            return _with_its_piece(choice, lost, after[choice.move] - before)
        target = targets.get(choice.move)
        if not target:
            return choice
        origin = _origin(target, lost)
        if not origin:
            return dataclasses.replace(choice, cells=(target.cell.id,), is_column=are_columns)
        is_the_only_one = sum(x.kind == target.kind and x.cell.board_id == origin.board_id for x in before) == 1
        key = _KEYS.get(_offset(design, origin, target.cell)) if is_the_only_one and not design.chart else None
        return dataclasses.replace(choice, cells=(origin.id, target.cell.id), key=key)

    return list(map(with_clicks, plain))


def _targets(gains: dict[str, set[Thing]]) -> dict[str, Thing]:
    """For each move, a thing that it puts where none of the others puts one of that kind."""
    filled = Counter(thing for gained in gains.values() for thing in gained)
    own = {move: sorted(thing for thing in gained if filled[thing] == 1) for move, gained in gains.items()}
    # Where a move shifts two things, as a push does, the mover is the one that most moves shift.
    usual = Counter(kind for things in own.values() for kind in {thing.kind for thing in things})
    targets = {move: max(things, key=lambda thing: usual[thing.kind]) for move, things in own.items() if things}
    return targets | {move: min(gained) for move, gained in gains.items() if move not in targets and len(gained) == 1}


def _origin(target: Thing, lost: set[Thing]) -> Cell | None:
    """The cell that a piece has come from, if just one of its kind has left a cell."""
    elsewhere = [x for x in lost if x.cell != target.cell and x.cell.board_id == target.cell.board_id]
    origins = [x for x in elsewhere if x.kind == target.kind]
    return origins[0].cell if len(origins) == 1 else None


def _with_its_piece(choice: ClickableMove, lost: set[Thing], gained: set[Thing]) -> ClickableMove:
    """A move that names its target alone, or further cells, with the piece that it shifts."""
    arrivals = [thing for thing in sorted(gained) if thing.cell.id in choice.cells]
    shifts = [(origin.id, thing.cell.id) for thing in arrivals if (origin := _origin(thing, lost))]
    if not shifts and len(choice.cells) == 1:
        return _with_a_piece_that_it_takes_up(choice, lost, gained)
    ends = shifts[0] if len(shifts) == 1 else (choice.cells[0], choice.cells[-1])
    if len(choice.cells) == 1:
        return dataclasses.replace(choice, cells=ends)
    return choice if choice.cells[:2] == ends else dataclasses.replace(choice, shortcut=ends)


def _with_a_piece_that_it_takes_up(choice: ClickableMove, lost: set[Thing], gained: set[Thing]) -> ClickableMove:
    """A move that names the piece's cell and a direction, or a piece by a name which it then loses, as a pawn may."""
    (named,) = choice.cells
    targets = [x.cell.id for x in gained if (origin := _origin(x, lost)) and origin.id == named]
    if len(targets) == 1:
        return dataclasses.replace(choice, cells=(named, *targets))
    args = flatten(choice.move).args
    pieces = [x.cell.id for x in lost if x.cell.id != named and not set(x.kind.content).isdisjoint(args)]
    has_arrived = any(thing.cell.id == named for thing in gained)
    return dataclasses.replace(choice, cells=(*pieces, named)) if len(pieces) == 1 and has_arrived else choice


def _offset(design: BoardDesign, start: Cell, end: Cell) -> tuple[int, int]:
    grid = design.layout.grids[start.grid]
    columns = grid.columns.labels((start.x, end.x))
    rows = grid.rows.labels((start.y, end.y))
    rise = rows.index(end.y) - rows.index(start.y)
    return columns.index(end.x) - columns.index(start.x), -rise if design.hints.top_down else rise
