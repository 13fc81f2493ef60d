"""How one game is drawn."""

import functools
from abc import ABC, abstractmethod

from ggp.boards.hints import Hints, with_rules
from ggp.boards.inference.cell_maps import map_cells
from ggp.boards.inference.charts import new_chart
from ggp.boards.inference.looks import InferredLooks
from ggp.boards.inference.pieces import Owners, PieceStatistics
from ggp.boards.inference.pits import ring_of_pits
from ggp.boards.inference.scenery import add_scenery
from ggp.boards.scene import RING, STYLES, Chart, Look, role_colours
from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.geometry.joined_panels import Places
from ggp.geometry.layout import Cell, Kind, Layout, Thing
from ggp.geometry.named_cells import find_named_grid
from ggp.geometry.sample import PROCESSOR_SECONDS, FactSample, sample_steps
from ggp.geometry.shapes import flatten, name_in
from ggp.geometry.survey import Survey
from ggp.geometry.wiring import RuleWiring, Slot
from ggp.reasoner.game import prover_of, rules_of


class BoardDesign(ABC):
    """The layout of a game's board, and the look of each thing on it."""

    layout: Layout

    def __init__(self, game: Game, hints: Hints, seconds: float = PROCESSOR_SECONDS) -> None:
        self.sample = FactSample(prover_of(game).initial, sample_steps(prover_of(game), seconds))
        self.colours = role_colours(game.roles, hints.roles)
        self.hints = hints
        self.gaps: set[Cell] = set()
        self.counts: list[str] = []
        """The shapes of the facts that say how many things lie in a place."""
        self.panel_places: Places | None = None
        self.rings: dict[str, list[list[str]]] = {}
        """By the name of each such fact, its places in a ring. Those that form none have no rows."""
        self.style = hints.style or STYLES[0]
        self.chart: Chart | None = None

    @abstractmethod
    def drawn(self, state: Facts) -> Facts:
        """The state's facts, and those of other relations that go on the board with them."""

    @abstractmethod
    def look(self, kind: Kind) -> Look | None:
        """How a kind of thing is drawn, or None if it is not drawn."""

    @abstractmethod
    def depth(self, kind: Kind) -> int:
        """The order of drawing: a thing with a higher number lies over the others."""

    def visible(self, state: Facts) -> set[Thing]:
        """The things that are drawn in a state."""
        return {thing for thing in self.layout.things(self.drawn(state)) if self.look(thing.kind)}

    @functools.cached_property
    def shifts_pieces(self) -> bool:
        """Whether a thing has been seen to leave one cell and enter another."""
        changes = ((step.before - step.after, step.after - step.before) for step in self.sample.steps)
        kinds = ([{kind for _, kind in self.layout.things(x) if self.look(kind)} for x in pair] for pair in changes)
        return any(lost & gained for lost, gained in kinds)

    def clicks(self, state: Facts) -> dict[str, list[Cell]]:
        """The cells to click in a state for moves that name none."""
        return {}

    def places_in(self, move: str) -> tuple[str, ...]:
        """The places of counts that a move names."""
        return ()

    def _draw_chart(self, game: Game, wiring: RuleWiring) -> None:
        """Give the board a chart, unless it is one of squares."""
        cells = map_cells(game, self.layout, self.sample, wiring, self.hints)
        if cells:
            self.chart = new_chart(game, self.layout, cells, self.hints, self.colours)
            self.style = cells.style
        elif any(grid.main.is_link for grid in self.layout.grids):
            self.style = "points"


class InferredDesign(BoardDesign):
    """A design worked out from the rules and some random play."""

    def __init__(self, game: Game, hints: Hints, seconds: float = PROCESSOR_SECONDS) -> None:
        super().__init__(game, hints, seconds)
        rules = rules_of(game).rules
        sample = self.sample
        survey = Survey(game, sample)
        self.counts = [shape for shape, table in survey.tables.items() if table.has_counts()]
        for shape in self.counts:
            self.rings[name_in(shape)] = ring_of_pits(game, sample, shape, is_asked_for=hints.style == RING)
        named = find_named_grid(game, survey)
        if named:
            survey.grids = [named]
        self._wiring = survey.wiring
        self._scenery = frozenset[str]().union(*(add_scenery(game, grid, survey.wiring) for grid in survey.grids[:1]))
        self.layout = survey.lay_out()
        self.panel_places = survey.panel_places()
        statistics = PieceStatistics(self.layout, sample, survey.tables, self._scenery)
        self.gaps = statistics.gaps
        self._looks = InferredLooks(
            statistics, Owners(game.roles, rules, self.layout, sample), game.roles, self.colours
        )
        self._draw_chart(with_rules(game, hints.rules), survey.wiring)

    def drawn(self, state: Facts) -> Facts:
        return state | self._scenery

    def places_in(self, move: str) -> tuple[str, ...]:
        shape, args = flatten(move)
        labels = [Slot("fact", own, 0) for own in self.counts]
        slots = {Slot("move", shape, position): arg for position, arg in enumerate(args)}
        return tuple(arg for slot, arg in slots.items() if any(self._wiring.share_values(slot, x) for x in labels))

    def look(self, kind: Kind) -> Look | None:
        return self._looks.of(kind)

    def depth(self, kind: Kind) -> int:
        look = self.look(kind)
        return {"shade": -1, "tile": 0, "dot": 0, "badge": 2}.get(look.figure, 1) if look else 0
