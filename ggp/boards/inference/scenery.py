"""What the rules know of a grid that no state says, such as its walls and holes."""

from collections.abc import Iterator

from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.gdl.rules import Relation
from ggp.geometry.grids import Grid
from ggp.geometry.layers import LONGEST_AXIS, Layer
from ggp.geometry.relations import fixed_relations, instances
from ggp.geometry.sample import by_shape
from ggp.geometry.wiring import RuleWiring

_MOST_RELATIONS = 4


def add_scenery(game: Game, grid: Grid, wiring: RuleWiring) -> Facts:
    """Give the grid a layer for each fixed set of cells that the rules compare with its own. Returns their facts."""
    if grid.main.panel or grid.main.is_named:
        return frozenset()
    found: list[str] = []
    for layer, relation in list(_candidates(game, grid, wiring))[:_MOST_RELATIONS]:
        rows = by_shape(instances(game, relation, frozenset())).get(layer.shape, frozenset())
        fits = all(grid.columns.admits(x) and grid.rows.admits(y) for x, y in rows)
        if rows and fits and len(rows) <= LONGEST_AXIS**2:
            grid.add(layer, rows)
            found += [f"({relation[0]} {x} {y})" for x, y in rows]
    return frozenset(found)


def _candidates(game: Game, grid: Grid, wiring: RuleWiring) -> Iterator[tuple[Layer, Relation]]:
    taken = {layer.shape for layer in grid.layers}
    for relation in fixed_relations(game):
        layer = Layer.of(f"({relation[0]} ? ?)", 2, 0, 1, space="relation")
        if relation[1] == 2 and layer.shape not in taken and wiring.share_pairs(layer.slot, grid.main.slot):
            yield layer, relation
