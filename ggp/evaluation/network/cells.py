"""The part of a network that looks at a board. Each cell has a bundle of *units*, which is a sum of shared rows.

From one state to the next, only the cells whose tuples have changed add up their rows again.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.dense import add_bundle
from ggp.evaluation.network.design import Design
from ggp.geometry.geometry import EMPTY, Board, Geometry, Table, Thing
from ggp.runtime.arrays import Flags, FlagTable, FloatTable, Ints, IntTable, Longs, WordTable, new_bundles
from ggp.runtime.bits import pack_flags
from ggp.runtime.bundles import Bundle, load, maximum, splat, store, where_below
from ggp.runtime.intrinsics import fill, index, lowest_bit
from ggp.runtime.jit import inlined
from ggp.runtime.words import word_of

# The rows of `CellWiring.facts_of`.
_CONTENTS, _MARKS = range(2)
# The columns of `CellWiring.uses`.
_TUPLE, _OWNER, _STEPS = range(3)

_NO_GEOMETRY = Geometry(Board(0, (), 1, (0,), (), {}, {}), (), (), (), None, has_lines=False, shows_moves=False)


class CellWiring(NamedTuple):
    """Where an engine's facts lie, and which shared rows each cell adds up."""

    views: Longs  # [mover]
    facts_of: WordTable  # [_CONTENTS or _MARKS]: packed
    fact_cells: IntTable  # [view, fact]
    fact_kinds: IntTable
    is_left_out: Flags  # [content]: whether its cell has no units, since nothing will happen there
    first_kind: int
    first_place: Ints  # [mover]
    first_tuple: Ints  # Cell `c` has the tuples from `first_tuple[c]` up to `first_tuple[c + 1]`.
    first_rows: Ints  # [tuple]: its row while its members are empty
    first_use: Ints  # The same for the uses of a cell, which are its places in tuples.
    uses: IntTable
    steps: IntTable  # [kind of use, content]: what that content adds to the row of the tuple


class CellSums(NamedTuple):
    """What is kept of the last state of each mover, and the units for the last of all."""

    states: WordTable  # [mover]
    amounts: IntTable  # [mover, cell]: the sum of its contents. That is its content, unless the sample was wrong.
    contents: IntTable  # [mover, cell], with one more that is always empty
    rows: IntTable  # [mover, tuple]
    is_stale: FlagTable  # [mover, cell]
    sums: FloatTable  # [mover and cell]: a bundle
    units: FloatTable  # [cell]: a bundle. One more stands for the hidden layer.


class Gradient(NamedTuple):
    """The gradient of the shared weights, of which one step uses few."""

    rows: FloatTable
    is_used: Flags  # [row]
    used: Ints  # How many rows are, and then those rows.


def wire_cells(design: Design, facts: Sequence[str], seats: Sequence[int]) -> CellWiring:
    """The wiring for an engine's facts, in the design's symbols. `seats` has the design's number for each role."""
    geometry = design.geometry or _NO_GEOMETRY
    board = geometry.board
    sharing = design.sharing
    cells, kinds = np.array([board.things.get(fact, Thing(0, 0)) for fact in facts], np.int32).reshape(-1, 2).T
    mirror = geometry.mirror or (range(max(1, board.cells)), range(board.kinds))
    movers = np.array([*seats, len(seats)], np.int32)
    first_steps = np.cumsum([0, *(table.cells for table in geometry.tables)])
    uses = sorted(
        (member, number, own.cell, first_steps[own.table] + place)
        for number, own in enumerate(geometry.tuples)
        for place, member in enumerate(own.members)
    )
    uses_by_cell = np.array(uses, np.int32).reshape(-1, 4)
    steps = itertools.chain.from_iterable(_steps(table, board) for table in geometry.tables)
    return CellWiring(
        views=((movers == 1) & (sharing.views > 1)).astype(np.int64),
        facts_of=pack_flags(np.array([(kinds > 0) & (kinds < board.contents), kinds >= board.contents])),
        fact_cells=np.array([cells, np.take(mirror[0], cells)], np.int32),
        fact_kinds=np.array([kinds, np.take(mirror[1], kinds)], np.int32),
        is_left_out=np.isin(np.arange(board.contents), board.settled),
        first_kind=sharing.first_kind,
        first_place=sharing.first_place + movers * (0 if geometry.mirror else board.cells * board.contents),
        first_tuple=np.searchsorted([own.cell for own in geometry.tuples], range(board.cells + 1)).astype(np.int32),
        first_rows=np.array([sharing.first_of_table[own.table] for own in geometry.tuples], np.int32),
        first_use=np.searchsorted(uses_by_cell[:, 0], range(board.cells + 1)).astype(np.int32),
        uses=uses_by_cell[:, 1:].copy(),
        steps=np.array(list(steps), np.int32).reshape(-1, board.contents),
    )


def _steps(table: Table, board: Board) -> list[list[int]]:
    """What each content of each member adds to a row. An ordered table has a digit for each member."""
    digits = board.sides if table.is_coarse else range(board.contents)
    if table.is_ordered:
        return [[digit * table.digits(board) ** place for digit in digits] for place in range(table.cells)]
    return [[(table.cells + 1) ** (digit - 1) if digit else 0 for digit in digits]] * table.cells


def new_cell_sums(wiring: CellWiring) -> CellSums:
    """The sums for an empty board. They mean nothing until they are made stale."""
    movers = len(wiring.views)
    cells = len(wiring.first_tuple) - 1
    return CellSums(
        states=np.zeros((movers, wiring.facts_of.shape[1]), np.uint64),
        amounts=np.zeros((movers, cells), np.int32),
        contents=np.zeros((movers, cells + 1), np.int32),
        rows=np.tile(wiring.first_rows, (movers, 1)),
        is_stale=np.ones((movers, cells), bool),
        sums=new_bundles(movers * cells),
        units=new_bundles(cells + 1),
    )


def new_gradient(rows: int) -> Gradient:
    """A gradient that is zero."""
    return Gradient(new_bundles(rows), np.zeros(rows, bool), np.zeros(rows + 2, np.int32))


@inlined
def blame(gradient: Gradient, row: int, amounts: Bundle) -> None:
    """Add to the gradient of a row."""
    gradient.used[index(gradient.used[0] + 1)] = row
    gradient.used[0] += not gradient.is_used[index(row)]
    gradient.is_used[index(row)] = True
    add_bundle(gradient.rows, row, amounts)


@inlined
def _put(wiring: CellWiring, cells: CellSums, mover: int, cell: int, content: int) -> None:
    """Change the content of a cell, and with it the rows of the tuples that it is in."""
    rows = cells.rows[index(mover)]
    is_stale = cells.is_stale[index(mover)]
    before = cells.contents[index(mover), index(cell)]
    cells.contents[index(mover), index(cell)] = content
    is_stale[index(cell)] = True
    for use in range(wiring.first_use[index(cell)], wiring.first_use[index(cell + 1)]):
        steps = index(wiring.uses[index(use), _STEPS])
        rows[index(wiring.uses[index(use), _TUPLE])] += (
            wiring.steps[steps, index(content)] - wiring.steps[steps, index(before)]
        )
        is_stale[index(wiring.uses[index(use), _OWNER])] = True


@inlined
def _switch_contents(wiring: CellWiring, cells: CellSums, mover: int, states: WordTable, state: int) -> None:
    view = index(wiring.views[mover])
    amounts = cells.amounts[index(mover)]
    for word in range(states.shape[1]):
        now = word_of(states, state, word) & word_of(wiring.facts_of, _CONTENTS, word)
        changed = now ^ word_of(cells.states, mover, word)
        while changed:
            fact = index(64 * word + lowest_bit(changed))
            kind = wiring.fact_kinds[view, fact]
            amounts[index(wiring.fact_cells[view, fact])] += kind if now & changed & -changed else -kind
            changed &= changed - 1
        cells.states[index(mover), word] = now
    for cell in range(len(amounts)):
        content = min(amounts[cell], len(wiring.is_left_out) - 1)
        if content != cells.contents[index(mover), cell]:
            _put(wiring, cells, mover, cell, content)


@inlined
def lay_out(wiring: CellWiring, mover: int, states: WordTable, state: int, contents: Ints) -> None:
    """Fill in the content of each cell, as a state's mover sees it."""
    view = index(wiring.views[mover])
    fill(contents, 0, len(contents), EMPTY)
    for word in range(states.shape[1]):
        facts = word_of(states, state, word) & word_of(wiring.facts_of, _CONTENTS, word)
        while facts:
            fact = index(64 * word + lowest_bit(facts))
            contents[index(wiring.fact_cells[view, fact])] = wiring.fact_kinds[view, fact]
            facts &= facts - 1


@inlined
def _place_row(wiring: CellWiring, mover: int, cell: int, content: int) -> int:
    return int(wiring.first_place[index(mover)] + cell * len(wiring.is_left_out) + content)


@inlined
def _sum_of_rows(wiring: CellWiring, weights: FloatTable, cells: CellSums, mover: int, cell: int) -> Bundle:
    """The rows of a cell's content and tuples, added up."""
    content = cells.contents[index(mover), index(cell)]
    if wiring.is_left_out[index(content)]:
        return splat(-np.inf)
    total = load(weights, wiring.first_kind + content) + load(weights, _place_row(wiring, mover, cell, content))
    for number in range(wiring.first_tuple[index(cell)], wiring.first_tuple[index(cell + 1)]):
        total += load(weights, cells.rows[index(mover), index(number)])
    return total


@inlined
def read_cells(
    wiring: CellWiring, weights: FloatTable, cells: CellSums, mover: int, states: WordTable, state: int
) -> None:
    """Fill the units with the sums of their rows for a state, marks included. Signals may still be added to them."""
    _switch_contents(wiring, cells, mover, states, state)
    count = cells.amounts.shape[1]
    for cell in range(count):
        if cells.is_stale[index(mover), cell]:
            cells.is_stale[index(mover), cell] = False
            store(cells.sums, mover * count + cell, _sum_of_rows(wiring, weights, cells, mover, cell))
        store(cells.units, cell, load(cells.sums, mover * count + cell))
    view = index(wiring.views[mover])
    for word in range(states.shape[1]):
        marks = word_of(states, state, word) & word_of(wiring.facts_of, _MARKS, word)
        while marks:
            fact = index(64 * word + lowest_bit(marks))
            row = wiring.first_kind + wiring.fact_kinds[view, fact]
            add_bundle(cells.units, wiring.fact_cells[view, fact], load(weights, row))
            marks &= marks - 1


@inlined
def rectify_and_pool(cells: CellSums, pools: FloatTable) -> None:
    """Cut the units off at zero, and fill in their sum, scaled down for the size of the board, and their maximum."""
    zero = splat(0)
    total = zero
    most = zero
    count = cells.amounts.shape[1]
    for cell in range(count):
        units = maximum(load(cells.units, cell), zero)
        store(cells.units, cell, units)
        total += units
        most = maximum(most, units)
    store(pools, 0, total * splat(1 / np.sqrt(count)))
    store(pools, 1, most)


@inlined
def unpool(cells: CellSums, pools: FloatTable, pool_errors: FloatTable, errors: FloatTable) -> None:
    """Add the errors of the pools to those of the units, and keep them only for the units that are above zero."""
    zero = splat(0)
    count = cells.amounts.shape[1]
    of_the_sum = load(pool_errors, 0) * splat(1 / np.sqrt(count))
    for cell in range(count):
        units = load(cells.units, cell)
        of_the_most = where_below(units, load(pools, 1), zero, load(pool_errors, 1))
        store(errors, cell, where_below(zero, units, load(errors, cell) + of_the_sum + of_the_most, zero))


@inlined
def blame_cells(
    wiring: CellWiring, cells: CellSums, mover: int, marks: WordTable, errors: FloatTable, gradient: Gradient
) -> None:
    """Add the errors of each cell to the gradient of its rows. `marks` has the state, as one packed row."""
    for cell in range(cells.amounts.shape[1]):
        content = cells.contents[index(mover), cell]
        if not wiring.is_left_out[index(content)]:
            own = load(errors, cell)
            blame(gradient, wiring.first_kind + content, own)
            blame(gradient, _place_row(wiring, mover, cell, content), own)
            for number in range(wiring.first_tuple[cell], wiring.first_tuple[cell + 1]):
                blame(gradient, cells.rows[index(mover), index(number)], own)
    view = index(wiring.views[mover])
    for word in range(marks.shape[1]):
        bits = word_of(marks, 0, word) & word_of(wiring.facts_of, _MARKS, word)
        while bits:
            fact = index(64 * word + lowest_bit(bits))
            blame(
                gradient, wiring.first_kind + wiring.fact_kinds[view, fact], load(errors, wiring.fact_cells[view, fact])
            )
            bits &= bits - 1
