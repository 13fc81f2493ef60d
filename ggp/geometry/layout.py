"""Where each fact is drawn, and which cells a move names."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ggp.geometry.grids import Grid
from ggp.geometry.layers import Layer
from ggp.geometry.sample import FactSample, by_shape
from ggp.geometry.shapes import Row, flatten, pick
from ggp.geometry.wiring import RuleWiring, Slot

_LEAST_AGREEMENT = 0.5


class Cell(NamedTuple):
    """A place on one of the boards."""

    grid: int
    panel: Row
    x: str
    y: str = ""
    """Empty where `x` is the cell's name."""

    @property
    def name(self) -> Row:
        """The one or two arguments that name it on its board."""
        return (self.x, self.y) if self.y else (self.x,)

    @property
    def board_id(self) -> str:
        return " ".join((str(self.grid), *self.panel))

    @property
    def id(self) -> str:
        return " ".join((self.board_id, *self.name))


class Kind(NamedTuple):
    """A fact without its place."""

    shape: str
    content: Row


class Thing(NamedTuple):
    """A fact on a board: where it is, and what."""

    cell: Cell
    kind: Kind


class _Address(NamedTuple):
    """Arguments of a move that name a cell."""

    grid: int
    panel: tuple[int, ...]
    x: int
    y: int

    def clashes_with(self, other: "_Address") -> bool:
        """Whether both would use one argument. They may share those that name the board."""
        shared = set(self.panel) if self.panel == other.panel else set()
        return bool({*self.panel, self.x, self.y} & {*other.panel, other.x, other.y} - shared)


class Layout:
    """The grids of a game, and the places of facts and moves on them."""

    def __init__(self, grids: list[Grid]) -> None:
        self.grids = grids
        self.layers = {layer.shape: (number, layer) for number, grid in enumerate(grids) for layer in grid.layers}
        self._addresses: dict[str, list[_Address]] = defaultdict(list)

    def grid_of(self, kind: Kind) -> int:
        """The number of the grid that a kind of thing lies on."""
        return self.layers[kind.shape][0]

    def layer_of(self, kind: Kind) -> Layer:
        return self.layers[kind.shape][1]

    def thing(self, fact: str) -> Thing | None:
        """A fact as a thing on a board, or None if it lies on none."""
        shape, args = flatten(fact)
        if shape not in self.layers:
            return None
        number, layer = self.layers[shape]
        cell = self._cell(_Address(number, layer.panel, layer.x, layer.y), args)
        return cell and Thing(cell, Kind(shape, pick(args, layer.content)))

    def things(self, facts: Iterable[str]) -> list[Thing]:
        return [thing for fact in facts if (thing := self.thing(fact))]

    def cells_of(self, move: str) -> list[Cell]:
        """The cells that a move names, in its own order, which is usually from and to."""
        shape, args = flatten(move)
        return [cell for address in self._addresses.get(shape, ()) if (cell := self._cell(address, args))]

    def kind_of_move(self, move: str) -> tuple[str, Row]:
        """The shape of a move, and those of its arguments that name no cell."""
        shape, args = flatten(move)
        named = {position for own in self._addresses.get(shape, ()) for position in (*own.panel, own.x, own.y)}
        return shape, tuple(arg for position, arg in enumerate(args) if position not in named)

    def learn_moves(self, sample: FactSample, wiring: RuleWiring) -> None:
        """Find the arguments of each shape of move that name cells.

        They do if that cell tends to change when the move is made, or if the rules pass them to the grid.
        """
        played = Counter[str]()
        hits = Counter[tuple[str, _Address]]()
        for step in sample.steps:
            changed = {thing.cell for thing in self.things(step.before ^ step.after)}
            for shape, args in map(flatten, step.moves):
                played[shape] += 1
                hits.update((shape, x) for x in self._candidates(len(args)) if self._cell(x, args) in changed)
        legal = by_shape({move for step in sample.steps for own in step.legal for move in own})
        for shape, rows in legal.items():
            merits = {
                address: hits[shape, address] / max(1, played[shape])
                + _LEAST_AGREEMENT * self._is_wired(shape, address, wiring)
                for address in self._candidates(len(next(iter(rows))))
            }
            self._choose(shape, merits, rows)

    def _choose(self, shape: str, merits: dict[_Address, float], rows: frozenset[Row]) -> None:
        chosen = self._addresses[shape]
        for address in sorted(merits, key=lambda address: -merits[address]):
            if merits[address] >= _LEAST_AGREEMENT and not any(map(address.clashes_with, chosen)):
                chosen.append(address)
                self.grids[address.grid].columns.widen(row[address.x] for row in rows)
                self.grids[address.grid].rows.widen(row[address.y] for row in rows)
        chosen.sort(key=lambda address: address.x)

    def _candidates(self, arity: int) -> list[_Address]:
        """Each run of arguments that is laid out as in a grid's main facts. A move may name its board just once."""
        addresses = []
        for number, main in enumerate(grid.main for grid in self.grids):
            used = sorted({*main.panel, main.x, main.y})
            for start in range(arity - len(used) + 1):
                *panel, x, y = (start + used.index(position) for position in (*main.panel, main.x, main.y))
                addresses.append(_Address(number, tuple(panel), x, y))
                if start and panel and max(panel) < min(x, y):
                    addresses.append(_Address(number, tuple(range(len(panel))), x, y))
        return addresses

    def _is_wired(self, shape: str, address: _Address, wiring: RuleWiring) -> bool:
        main = self.grids[address.grid].main
        are_alike = wiring.share_values if main.is_named else wiring.share_pairs
        return are_alike(Slot("move", shape, min(address.x, address.y)), main.slot)

    def _cell(self, address: _Address, args: Row) -> Cell | None:
        grid = self.grids[address.grid]
        x = args[address.x]
        y = "" if address.x == address.y else args[address.y]
        is_on_grid = grid.columns.admits(x) and grid.rows.admits(y)
        return Cell(address.grid, pick(args, address.panel), x, y) if is_on_grid else None
