"""What the rules know of a grid that no state says: walls, holes, and how far it reaches."""

import contextlib
from collections.abc import Iterator

from ggp.boards.inference.grids import Grid
from ggp.boards.inference.layers import LONGEST_AXIS, Layer
from ggp.boards.inference.sample import by_shape
from ggp.boards.inference.wiring import RuleWiring
from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.core.terms import rename
from ggp.errors import GGPError
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import BASE, GOAL, KEYWORDS, LEGAL, NEXT, TERMINAL, Literal, Relation, is_helper
from ggp.gdl.terms import compound, to_text
from ggp.reasoner.game import prover_of, rules_of

_MOST_RELATIONS = 4


def instances(game: Game, relation: Relation, state: Facts) -> list[str]:
    """The sentences of a relation that hold.

    Empty for a relation that has too many, or that needs some of its arguments given.
    """
    atom = compound(relation[0], *(f"?{i}" for i in range(relation[1])))
    with contextlib.suppress(GGPError):
        if relation in rules_of(game).definitions and not rules_of(game).inputs.get(relation):
            return [rename(to_text(atom), values) for values in prover_of(game).solutions([Literal(atom)], {}, state)]
    return []


def cover_base(game: Game, grids: list[Grid]) -> None:
    """Stretch each grid over the cells that `base` lists."""
    if not grids:
        return
    facts = by_shape(sentence[len("(base ") : -1] for sentence in instances(game, BASE, frozenset()))
    for grid in grids:
        grid.cover(grid.main, facts.get(grid.main.shape, ()))


def add_scenery(game: Game, grid: Grid, wiring: RuleWiring) -> Facts:
    """Give the grid a layer for each fixed set of cells that the rules compare with its own. Returns their facts."""
    if grid.main.panel:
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
    sheet = rules_of(game)
    taken = {layer.shape for layer in grid.layers}
    in_play = sheet.dependencies.needed_for([LEGAL, NEXT, GOAL, TERMINAL])
    for relation in sheet.definitions:
        layer = Layer.of(f"({relation[0]} ? ?)", 2, 0, 1, space="relation")
        is_fixed = sheet.dependencies.level(relation) == Level.STATIC and relation in in_play
        is_own = relation[0] not in KEYWORDS and not is_helper(relation) and layer.shape not in taken
        if relation[1] == 2 and is_fixed and is_own and wiring.share_pairs(layer.slot, grid.main.slot):
            yield layer, relation
