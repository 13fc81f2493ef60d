"""What the things on a grid are: blanks, walls, marks, or pieces that belong to a role."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ggp.core.traits import CHANCE
from ggp.gdl.rules import Rule
from ggp.gdl.terms import is_numeral
from ggp.geometry.layers import FactTable
from ggp.geometry.layout import Cell, Kind, Layout
from ggp.geometry.sample import FactSample
from ggp.geometry.wiring import subject_of

_LEAST_MAJORITY = 0.9


class PieceStatistics:
    """What random play shows of each kind of thing."""

    def __init__(
        self, layout: Layout, sample: FactSample, tables: dict[str, FactTable], scenery: Iterable[str]
    ) -> None:
        self._layout = layout
        self._sample = sample
        self.cells: dict[Kind, set[Cell]] = defaultdict(set)
        """Where each kind was ever seen."""
        for cell, kind in layout.things(sorted({*scenery, *sample.initial}.union(*(x.after for x in sample.steps)))):
            self.cells[kind].add(cell)
        self._changes = Counter(kind for step in sample.steps for _, kind in layout.things(step.before ^ step.after))
        self.blanks: set[Kind] = set()
        self.gaps: set[Cell] = set()
        for number in range(len(layout.grids)):
            self._find_blanks(number, tables)

    def is_fixed(self, kind: Kind) -> bool:
        """Whether a kind was seen, and never came or went."""
        return kind in self.cells and not self._changes[kind]

    def is_link(self, kind: Kind) -> bool:
        return self._layout.layer_of(kind).is_link

    def is_only_collected(self, kind: Kind) -> bool:
        """Whether many lie about at first, and no more ever come."""
        at_first = {cell for cell, other in self._layout.things(self._sample.initial) if other == kind}
        return len(at_first) > 8 and self.cells[kind] == at_first and not self.is_fixed(kind)

    def is_scenery(self, kind: Kind) -> bool:
        return self._layout.layer_of(kind).space == "relation"

    def is_obstacle(self, kind: Kind) -> bool:
        """Whether a kind stays put, and nothing that moves ever shares its cell."""
        movers = (cells for other, cells in self.cells.items() if self._changes[other] and other not in self.blanks)
        return self.is_fixed(kind) and all(self.cells[kind].isdisjoint(cells) for cells in movers)

    def is_annotation(self, kind: Kind) -> bool:
        """Whether a kind only ever says something about a piece of the main layer."""
        main = self._layout.grids[self._layout.grid_of(kind)].main
        if kind.shape == main.shape or not main.content or main.is_link:
            return False
        for things in map(self._layout.things, self._sample.snapshots[::4]):
            taken = {cell for cell, other in things if other.shape == main.shape and other not in self.blanks}
            if any(other == kind and cell not in taken for cell, other in things):
                return False
        return True

    def _find_blanks(self, number: int, tables: dict[str, FactTable]) -> None:
        """Find the kinds that stand for a grid's empty cells, and the cells that are no part of its board."""
        grid = self._layout.grids[number]
        board = {
            Cell(number, panel, x, y)
            for panel in grid.panels
            for x in grid.columns.labels()
            for y in grid.rows.labels()
        }
        kinds = [kind for kind in self.cells if self._layout.grid_of(kind) == number]
        for layer in grid.layers:
            own = [kind for kind in kinds if kind.shape == layer.shape]
            covered = set[Cell]().union(*(self.cells[kind] for kind in own))
            if layer.content and not layer.is_link and tables[layer.shape].is_full(layer):
                self.blanks.update(self._blank_among(own))
                if layer is grid.main:
                    self.gaps |= board - covered
            elif not layer.content and own and len(grid.layers) > 1 and self._is_floor(own[0], kinds, board):
                self.blanks.add(own[0])
                self.gaps |= board - covered

    def _is_floor(self, kind: Kind, kinds: Sequence[Kind], board: set[Cell]) -> bool:
        """Whether a kind fills the board at first, or else stays put under all that moves."""
        if not self.is_fixed(kind):
            return board == {cell for cell, other in self._layout.things(self._sample.initial) if other == kind}
        floor = self.cells[kind]
        return len(floor) > len(board) / 2 and all(self.cells[x] <= floor for x in kinds if not self.is_fixed(x))

    def _blank_among(self, kinds: Sequence[Kind]) -> list[Kind]:
        """The kind that stands for an empty cell, if there is one.

        An empty cell is common, takes part in most changes, is where moves go, and is what they leave behind.
        """
        layout = self._layout
        sample = self._sample
        common = Counter(kind for state in sample.snapshots for _, kind in layout.things(state))
        targets = Counter[Kind]()
        sources = Counter[Kind]()
        for step in sample.steps:
            paths = [cells for cells in map(layout.cells_of, step.moves) if cells]
            starts = {cells[0] for cells in paths if cells[1:]}
            ends = {cells[-1] for cells in paths}
            sources.update(kind for cell, kind in layout.things(step.after - step.before) if cell in starts)
            targets.update(kind for cell, kind in layout.things(step.before - step.after) if cell in ends)
        merits = dict.fromkeys(kinds, 0.0)
        for counts in (common, self._changes, targets, sources):
            for kind in kinds:
                merits[kind] += counts[kind] / max(1, sum(counts[other] for other in kinds))
        best = max(kinds, key=merits.__getitem__)
        is_count = any(is_numeral(value) and int(value) for value in best.content)
        return [best] if merits[best] > 0.6 and not is_count else []


class Owners:
    """Tells whose a piece is.

    A piece is a role's if its fact names the role, a fixed fact names both, or only that role puts it down.
    """

    def __init__(self, roles: Sequence[str], rules: Iterable[Rule], layout: Layout, sample: FactSample) -> None:
        self._roles = roles
        self._beside: dict[str, set[int]] = defaultdict(set)
        for space, _, args in (subject_of(rule.head) for rule in rules if rule.is_fact):
            named = self._named(args)
            if space == "relation" and len(named) == 1:
                for symbol in args:
                    if not is_numeral(symbol):
                        self._beside[symbol] |= named
        self._votes: dict[Kind, Counter[int]] = defaultdict(Counter)
        for step in sample.steps:
            choosers = [seat for seat, own in enumerate(step.legal) if len(own) > 1]
            new = layout.things(step.after - step.before)
            for seat in choosers:
                cells = layout.cells_of(step.moves[seat])
                for cell, kind in new:
                    if cell in cells or (not cells and len(choosers) == 1):
                        self._votes[kind][seat] += 1

    def of(self, kind: Kind) -> int | None:
        named = self._named(kind.content)
        if len(named) == 1:
            return named.pop()
        if sum(role != CHANCE for role in self._roles) < 2:
            return None
        for symbol in kind.content:
            beside = self._beside.get(symbol, set())
            if len(beside) == 1:
                return next(iter(beside))
        votes = self._votes.get(kind, Counter())
        return next((seat for seat, count in votes.items() if count >= max(2, _LEAST_MAJORITY * votes.total())), None)

    def _named(self, symbols: Sequence[str]) -> set[int]:
        return {seat for seat, role in enumerate(self._roles) if role in symbols}
