"""`Survey`: the grids that a game's facts lie on, and the cells that its moves name."""

from ggp.core.game import Game
from ggp.gdl.rules import BASE
from ggp.geometry.grids import find_grids
from ggp.geometry.joined_panels import Places, places_of_panels
from ggp.geometry.layers import FactTable
from ggp.geometry.layout import Layout
from ggp.geometry.orders import Orders
from ggp.geometry.relations import instances
from ggp.geometry.sample import FactSample, by_shape
from ggp.geometry.wiring import RuleWiring
from ggp.reasoner.game import rules_of


class Survey:
    """What the rules and a sample of play show of a game's boards. Both drawing and learning start from it."""

    def __init__(self, game: Game, sample: FactSample) -> None:
        rules = rules_of(game).rules
        self._game = game
        self.sample = sample
        self.wiring = RuleWiring(rules)
        self.orders = Orders(rules, self.wiring)
        shapes = [shape for shape in sample.rows if shape.count(" ?") > 1]
        self.tables = {shape: FactTable(shape, sample, self.orders, game.roles) for shape in shapes}
        self.grids = find_grids(self.tables, self.wiring)
        self._cover_base()

    def lay_out(self) -> Layout:
        """The places of facts and moves, on the layers that the grids have by now."""
        layout = Layout(self.grids)
        layout.learn_moves(self.sample, self.wiring)
        return layout

    def panel_places(self) -> Places | None:
        """Where each panel lies, if they are joined into one board."""
        return places_of_panels(self._game, self.grids[0]) if len(self.grids) == 1 else None

    def _cover_base(self) -> None:
        """Stretch each grid over the cells that `base` lists."""
        if not self.grids:
            return
        facts = by_shape(sentence[len("(base ") : -1] for sentence in instances(self._game, BASE, frozenset()))
        for grid in self.grids:
            grid.cover(grid.main, facts.get(grid.main.shape, ()))
