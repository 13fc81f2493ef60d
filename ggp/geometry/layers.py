"""Which arguments of a fact name a cell, which name one of several boards, and which say what is there."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ggp.geometry.orders import Order, Orders
from ggp.geometry.sample import FactSample
from ggp.geometry.shapes import Row, pick
from ggp.geometry.wiring import RuleWiring, Slot, Space

LONGEST_AXIS = 64
_MOST_PANELS = 36
_MOST_ARGUMENTS = 6
_LONGEST_SIDE = 30  # A longer chain of names is for counting.
_LEAST_PLACES = 4
_SHARE_WITHIN_A_PANEL = 0.9


@dataclass(frozen=True)
class Layer:
    """The facts of one shape, as things on a grid. The numbers are positions of arguments."""

    shape: str
    x: int
    y: int
    content: tuple[int, ...]
    panel: tuple[int, ...] = ()
    """What tells several boards of one kind apart."""
    is_link: bool = False
    """Its content is a neighbouring cell, as for a line between two dots."""
    space: Space = "fact"

    @classmethod
    def of(cls, shape: str, arity: int, x: int, y: int, panel: tuple[int, ...] = (), space: Space = "fact") -> "Layer":
        return cls(shape, x, y, tuple(i for i in range(arity) if i not in (x, y, *panel)), panel, space=space)

    @property
    def is_named(self) -> bool:
        """Whether one argument names its cell, in place of two coordinates."""
        return self.x == self.y

    @property
    def slot(self) -> Slot:
        """The slot of the coordinate that comes first in the fact."""
        return Slot(self.space, self.shape, min(self.x, self.y))


class Column:
    """The values that one argument was seen to take."""

    def __init__(self, slot: Slot, rows: Collection[Row], orders: Orders) -> None:
        self.values = {row[slot.position] for row in rows}
        self.order: Order = orders.of(slot, self.values)
        self.span = self.order.span(self.values)


class FactTable:
    """All that was seen of the facts of one shape."""

    def __init__(self, shape: str, sample: FactSample, orders: Orders, roles: Collection[str]) -> None:
        self.shape = shape
        self.rows = sample.rows[shape]
        self.states = sample.tables(shape)
        self._changes = sample.changes(shape)
        self.arity = len(next(iter(self.rows)))
        self.columns = [Column(Slot("fact", shape, i), self.rows, orders) for i in range(self.arity)]
        self._without_roles = [i for i, column in enumerate(self.columns) if column.values.isdisjoint(roles)]

    def layer(self, wiring: RuleWiring) -> Layer | None:
        """The best way to read these facts as things on a grid, if there is one."""
        if self.arity > _MOST_ARGUMENTS or self.has_counts():
            return None
        if self.arity == 4 and self._are_axes(0) and self._are_axes(2):
            if all(self._are_neighbours(row) for row in self.rows):
                return Layer(self.shape, 0, 1, (2, 3), is_link=True)
            if wiring.share_pairs(Slot("fact", self.shape, 0), Slot("fact", self.shape, 2)):
                return None
        readings = [layer for x in range(self.arity - 1) if self._are_axes(x) for layer in self._readings(x)]
        return max(filter(self._is_plausible, readings), key=self._merit, default=None)

    def has_counts(self) -> bool:
        """Whether the same few places each have one number all the time, or one for each role, as `(pit 3 4)` has."""
        if self._without_roles != [0, 1] or self.arity > 3 or self.is_constant():
            return False
        amounts = self.columns[1]
        keys = [{(row[0], *row[2:]) for row in state} for state in self.states]
        has_one_each = all(len(own) == len(state) for own, state in zip(keys, self.states, strict=True))
        places_stay = all(own <= keys[0] for own in keys) and 2 * sum(map(len, keys)) > len(keys) * len(keys[0])
        lowest = amounts.span[0] if amounts.order.is_meaningful and amounts.span else ""
        starts_the_numbers = len(amounts.order.chain) > _LONGEST_SIDE and lowest == amounts.order.chain[0]
        is_zero = re.fullmatch(r"\D*0", lowest) or (starts_the_numbers and not re.search(r"\d", lowest))
        can_be_empty = is_zero and any(sum(row[1] == lowest for row in state) > 1 for state in self.states)
        return has_one_each and places_stay and bool(can_be_empty) and len(self.columns[0].values) >= _LEAST_PLACES

    def is_crowded(self, layer: Layer) -> bool:
        """Whether a row and a column can each hold several things. Those of `(heap a 3)` cannot."""
        cells = [{(row[layer.x], row[layer.y]) for row in state} for state in self.states]
        return all(any(len({cell[axis] for cell in own}) < len(own) for own in cells) for axis in (0, 1))

    def is_full(self, layer: Layer) -> bool:
        """Whether every cell always has a fact, so that one content must stand for an empty cell."""
        cells = {frozenset(pick(row, (layer.x, layer.y, *layer.panel)) for row in state) for state in self.states}
        area = math.prod(len(self.columns[axis].values) for axis in {layer.x, layer.y})
        return min(map(len, cells)) >= max(4, area / 2, 0.9 * len(frozenset().union(*cells)))

    def is_constant(self) -> bool:
        return len(self.states) > 1 and all(state == self.rows for state in self.states)

    def _are_axes(self, x: int) -> bool:
        return all(i in self._without_roles and len(self.columns[i].span) <= LONGEST_AXIS for i in (x, x + 1))

    def _are_neighbours(self, row: Row) -> bool:
        for first, second in ((0, 2), (1, 3)):
            both = self.columns[first].values | self.columns[second].values
            span = self.columns[first].order.span(both)
            if not both.issubset(span) or abs(span.index(row[first]) - span.index(row[second])) > 1:
                return False
        return True

    def _readings(self, x: int) -> Iterator[Layer]:
        """The ways to read the facts with their coordinates at `x` and `x + 1`: as one board, or as several."""
        yield Layer.of(self.shape, self.arity, x, x + 1)
        others = [i for i in self._without_roles if i not in (x, x + 1)]
        # Each role may have a board of its own.
        for owner in (i for i in range(self.arity) if i not in self._without_roles):
            layer = Layer.of(self.shape, self.arity, x, x + 1, (owner,))
            if layer.content and self._is_key(layer) and self.is_full(layer):
                yield layer
        for panel in [*((i,) for i in others), *((i, i + 1) for i in others if i + 1 in others)]:
            layer = Layer.of(self.shape, self.arity, x, x + 1, panel)
            is_ordered = all(self.columns[i].order.is_meaningful for i in panel)
            is_few = len({pick(row, panel) for row in self.rows}) <= _MOST_PANELS
            is_likely = is_ordered or self.is_full(layer) or self._keeps_to_a_panel(layer)
            if layer.content and is_few and self._is_key(layer) and is_likely:
                yield layer

    def _is_key(self, layer: Layer) -> bool:
        """Whether a cell holds one thing at a time."""
        cell = (layer.x, layer.y, *layer.panel)
        return all(len({pick(row, cell) for row in state}) == len(state) for state in self.states)

    def _is_plausible(self, layer: Layer) -> bool:
        orders = [self.columns[i].order for i in (layer.x, layer.y)]
        if not all(order.is_meaningful for order in orders):
            holds_roles = any(i not in self._without_roles for i in layer.content) and self._is_key(layer)
            return self.is_crowded(layer) and (holds_roles or self.is_full(layer))
        return self.is_constant() or self.is_crowded(layer) or not self._has_fixed_labels(layer)

    def _has_fixed_labels(self, layer: Layer) -> bool:
        """Whether the first argument only names counters, as in `(heap a 3)`."""
        labels = {frozenset(row[layer.x] for row in state) for state in self.states}
        return len(labels) == 1 and len(labels.pop()) > 1

    def _keeps_to_a_panel(self, layer: Layer) -> bool:
        """Whether most steps change one board at most. Pieces that move would hop between boards that are rows."""
        changed = [len({pick(row, layer.panel) for row in rows}) for rows in self._changes]
        return changed.count(1) > _SHARE_WITHIN_A_PANEL * len(changed)

    def _merit(self, layer: Layer) -> tuple[float, ...]:
        """A sort key for readings, with the weightiest reason first."""
        across = self.columns[layer.x]
        up = self.columns[layer.y]
        return (
            self.is_crowded(layer),
            self._is_key(layer),
            across.order.is_meaningful and up.order.is_meaningful,
            -len(layer.panel),
            self._keeps_to_a_panel(layer),
            self.is_full(layer),
            across.values == up.values,
            len(across.span) * len(up.span) if layer.panel else 0,
            layer.x if len(layer.panel) == 2 else -layer.x,  # The inner board of a board of boards comes last.
        )
