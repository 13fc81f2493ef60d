"""Boards whose cells have a name each, as in `(cell b2 red)`, and which only their links hold together."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ggp.core.game import Game
from ggp.geometry.grids import Grid, named_grid
from ggp.geometry.layers import Layer
from ggp.geometry.links import Link, adjacency, are_regular, neighbours_by, steps_of_the_rules
from ggp.geometry.sample import FactSample
from ggp.geometry.shapes import Row, flatten
from ggp.geometry.survey import Survey
from ggp.geometry.wiring import Slot

_LEAST_CELLS = 6
_MOST_CELLS = 200
_WELL_FILLED = 0.25
_MOST_CHANGES = 4
_LEAST_CELLS_FOR_A_NEIGHBOUR = 2  # With fewer, the relation is one such as "smaller than".


def find_named_grid(game: Game, survey: Survey) -> Grid | None:
    """The largest board of named cells, in a game without a grid that has several things in its rows and columns."""
    if any(survey.tables[grid.main.shape].is_crowded(grid.main) for grid in survey.grids):
        return None
    boards = []
    for slots in _kinds_of_argument(survey):
        seen: set[Row] = {(row[slot.position],) for slot in slots for row in survey.sample.rows[slot.shape]}
        are_roles = not {name for (name,) in seen}.isdisjoint(game.roles)
        if len(seen) > _MOST_CELLS or are_roles:
            continue
        ways = steps_of_the_rules(game, survey.wiring, slots[0], seen)
        cells = seen.union(*(step for steps in ways for step in steps))
        links = neighbours_by(ways, cells)
        if _is_a_board(cells, links, slots, survey):
            boards.append((len(links), set[Row]().union(*links, *_changes(slots, survey.sample)), slots))
    if not boards:
        return None
    _, cells, slots = max(boards, key=lambda board: board[0])
    layers = [Layer.of(x.shape, x.shape.count(" ?"), x.position, x.position) for x in slots]
    layers.sort(key=lambda layer: (not layer.content, -sum(map(len, survey.sample.tables(layer.shape)))))
    return named_grid(layers, {name for (name,) in cells})


def _kinds_of_argument(survey: Survey) -> Iterator[list[Slot]]:
    """The arguments of facts, in groups between which the rules pass values.

    A group is left out if one fact has two of it, as `(on ?block ?other)` has. Those are things, and no places.
    """
    counts = [shape for shape, table in survey.tables.items() if table.has_counts()]
    left = [Slot("fact", shape, position) for shape in survey.sample.rows for position in range(shape.count(" ?"))]
    while left:
        group = [slot for slot in left if survey.wiring.share_values(left[0], slot)]
        left = [slot for slot in left if slot not in group]
        shapes = [slot.shape for slot in group]
        if len(set(shapes)) == len(shapes) and set(shapes).isdisjoint(counts):
            yield group


def _is_a_board(cells: Collection[Row], links: set[Link], slots: Sequence[Slot], survey: Survey) -> bool:
    near = adjacency(links)
    is_sparse = 2 * len(links) * _LEAST_CELLS_FOR_A_NEIGHBOUR <= len(near) ** 2
    has_loops = len(links) >= len(near)
    if not (max(_LEAST_CELLS, len(cells) / 2) <= len(near) <= _MOST_CELLS and is_sparse and has_loops):
        return False
    are_in_moves = _are_in_moves(slots[0], survey)
    changes = _changes(slots, survey.sample)
    if not are_in_moves and max(map(len, changes), default=0) > _MOST_CHANGES:  # As when a puzzle's parts are turned.
        return False
    if all(len(own) == 2 for own in near.values()):  # A ring may also be a clock, or an axis of a grid.
        holds_several = any(len(state) > 1 for slot in slots for state in survey.sample.tables(slot.shape))
        return not survey.grids and (are_in_moves or holds_several)
    order = survey.orders.of(slots[0], {name for (name,) in near})
    on_a_line: dict[tuple[str, ...], tuple[int, int]] = {(name,): (place, 0) for place, name in enumerate(order.chain)}
    if not order.is_meaningful:
        return True
    is_arithmetic = near.keys() - on_a_line.keys() or are_regular(links, on_a_line)
    return not is_arithmetic and _are_places(near, slots, survey.sample)


def _are_places(near: Mapping[Row, set[Row]], slots: Sequence[Slot], sample: FactSample) -> bool:
    """Whether numbers name places: many hold something at once, or things go from one to the next along links."""
    if any(len(state) >= _WELL_FILLED * len(near) for slot in slots for state in sample.tables(slot.shape)):
        return True
    shifts = [tuple(cells) for cells in _changes(slots, sample) if len(cells) == 2]
    return bool(shifts) and all(end in near.get(start, ()) for start, end in shifts)


def _are_in_moves(slot: Slot, survey: Survey) -> bool:
    shapes = {flatten(move).shape for step in survey.sample.steps for move in step.moves}
    in_moves = (Slot("move", shape, position) for shape in shapes for position in range(shape.count(" ?")))
    return any(survey.wiring.share_values(slot, other) for other in in_moves)


def _changes(slots: Sequence[Slot], sample: FactSample) -> list[set[Row]]:
    """The cells that have changed together, in the facts of one shape."""
    return [{(row[slot.position],) for row in rows} for slot in slots for rows in sample.changes(slot.shape)]
