"""Putting layers together into grids."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from ggp.geometry.layers import LONGEST_AXIS, FactTable, Layer
from ggp.geometry.orders import Order
from ggp.geometry.shapes import Row, name_in, natural, pick
from ggp.geometry.wiring import RuleWiring, Slot

_MOST_GRIDS = 4
_MOST_KINDS_OF_MARK = 8
_SELDOM = 0.15


@dataclass
class Axis:
    """The columns or the rows of a grid."""

    order: Order
    seen: set[str] = field(default_factory=set)

    def admits(self, value: str) -> bool:
        return value in self.seen or self.order.admits(value)

    def labels(self, more: Iterable[str] = ()) -> Row:
        """The coordinates in order. `more` has those of a state, which may reach further than random play did."""
        return self.order.span(self.seen.union(more))

    def after(self, value: str) -> str | None:
        return dict(itertools.pairwise(self.labels())).get(value)

    def widen(self, values: Iterable[str]) -> None:
        """Take in more coordinates, unless the axis would become too long."""
        more = set(filter(self.admits, values))
        if len(self.labels(more)) <= LONGEST_AXIS:
            self.seen |= more


@dataclass
class Grid:
    """Layers of facts that share their columns and rows."""

    layers: list[Layer]
    columns: Axis
    rows: Axis
    panels: list[Row]

    @property
    def main(self) -> Layer:
        """The first layer, which holds the pieces."""
        return self.layers[0]

    def add(self, layer: Layer, facts: Collection[Row]) -> None:
        self.layers.append(layer)
        self.cover(layer, facts)

    def cover(self, layer: Layer, facts: Collection[Row]) -> None:
        """Grow the axes and the panels until these facts lie on the grid."""
        for x, y in [(layer.x, layer.y), *([layer.content] if layer.is_link else [])]:
            self.columns.widen(row[x] for row in facts)
            self.rows.widen(row[y] for row in facts)
        seen = {*self.panels, *(pick(row, layer.panel) for row in facts)}
        panels = itertools.product(*map(set, zip(*seen, strict=True)))
        self.panels = sorted(panels, key=lambda panel: natural(" ".join(panel)))


def find_grids(tables: dict[str, FactTable], wiring: RuleWiring) -> list[Grid]:
    """The grids that a game's facts lie on, those with the most panels first."""
    layers = [layer for table in tables.values() if (layer := table.layer(wiring))]
    grids: list[Grid] = []
    for layer in sorted(layers, key=lambda layer: _weight(layer, tables[layer.shape]), reverse=True):
        table = tables[layer.shape]
        home = next((grid for grid in grids if _belongs(layer, grid, tables, wiring)), None)
        if home:
            are_few = len(_contents(layer, table)) <= _MOST_KINDS_OF_MARK
            if layer.is_link or are_few or _keep_apart(layer, home.main, tables):
                home.add(layer, table.rows)
        elif _can_stand_alone(layer, table, grids):
            grid = Grid([], Axis(table.columns[layer.x].order), Axis(table.columns[layer.y].order), [])
            grids.append(grid)
            grid.add(layer, table.rows)
    return sorted(grids, key=lambda grid: (-len(grid.panels), natural(grid.main.shape)))


def named_grid(layers: list[Layer], names: set[str]) -> Grid:
    """Cells that have only names, as a grid of one row."""
    columns = Axis(Order(tuple(sorted(names, key=natural)), is_stated=True), names)
    return Grid(layers, columns, Axis(Order(("",), is_stated=True), {""}), [()])


def _contents(layer: Layer, table: FactTable) -> set[Row]:
    return {pick(row, layer.content) for row in table.rows}


def _weight(layer: Layer, table: FactTable) -> tuple[float, ...]:
    """How fit a layer is to be the main one, which changes in play and holds things rather than numbers."""
    holds_things = any(not table.columns[i].order.is_meaningful for i in layer.content)
    return not table.is_constant(), table.is_crowded(layer), layer.is_link, holds_things, sum(map(len, table.states))


def _belongs(layer: Layer, grid: Grid, tables: dict[str, FactTable], wiring: RuleWiring) -> bool:
    """Whether a layer lies on the same cells as a grid, and is not a second board of the same kind."""
    main = grid.main
    table = tables[layer.shape]
    if len(layer.panel) != len(main.panel):
        return False
    own = _contents(layer, table)
    theirs = _contents(main, tables[main.shape])
    if name_in(layer.shape) == name_in(main.shape):
        return all(grid.columns.admits(row[layer.x]) and grid.rows.admits(row[layer.y]) for row in table.rows)
    if table.is_constant() and table.rows == set(itertools.product(grid.columns.labels(), grid.rows.labels())):
        return True  # A list of all cells.
    axes = [[Slot("fact", x.shape, position) for position in (x.x, x.y)] for x in (layer, main)]
    if all(map(wiring.share_values, *axes)) and _keep_apart(layer, main, tables):
        return True
    is_rival = len(own & theirs) > 1 and table.is_crowded(layer) and len(own) > len(theirs) / 2
    return not is_rival and any(wiring.share_pairs(layer.slot, other.slot) for other in grid.layers)


def _keep_apart(layer: Layer, other: Layer, tables: dict[str, FactTable]) -> bool:
    """Whether two layers use the same cells, but seldom at once, as two kinds of piece do. Two boards would clash."""
    ours, theirs = (
        [{pick(row, (*x.panel, x.x, x.y)) for row in state} for state in tables[x.shape].states] for x in (layer, other)
    )
    together = [not own.isdisjoint(rest) for own, rest in zip(ours, theirs, strict=True) if own and rest]
    share_cells = not set[Row]().union(*ours).isdisjoint(set[Row]().union(*theirs))
    return share_cells and not layer.is_link and sum(together) < _SELDOM * len(together)


def _can_stand_alone(layer: Layer, table: FactTable, grids: list[Grid]) -> bool:
    """Whether a layer gets a grid of its own. A lone pair of numbers does if the rules step along both."""
    axes = [table.columns[layer.x], table.columns[layer.y]]
    if grids and (len(grids) == _MOST_GRIDS or len(layer.panel) > len(grids[0].main.panel)):
        return False
    if table.is_crowded(layer):
        return not (grids and table.is_constant())
    return not grids and all(axis.order.is_stated and len(axis.span) > 2 for axis in axes)
