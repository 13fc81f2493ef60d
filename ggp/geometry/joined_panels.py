"""Whether the rules join the panels of a grid into one board, as they do the quadrants of Pentago."""

from collections.abc import Collection

from ggp.core.game import Game
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import is_helper
from ggp.gdl.terms import is_numeral
from ggp.geometry.grids import Grid
from ggp.geometry.relations import instances
from ggp.geometry.shapes import Row, flatten
from ggp.reasoner.game import rules_of

Places = dict[Row, tuple[int, int]]
"""The column and the row of each panel, from the lowest."""


def places_of_panels(game: Game, grid: Grid) -> Places | None:
    """Where each panel lies, if a static relation gives every cell its coordinates on a whole board."""
    if len(grid.panels) < 2:
        return None
    sheet = rules_of(game)
    arity = len(grid.main.panel) + 4
    for relation in sheet.definitions:
        if relation[1] == arity and not is_helper(relation) and sheet.dependencies.level(relation) == Level.STATIC:
            rows = [flatten(sentence).args for sentence in instances(game, relation, frozenset())]
            places = _places_by(rows, grid)
            if places:
                return places
    return None


def _places_by(rows: Collection[Row], grid: Grid) -> Places | None:
    """The places by one relation, if it shifts each panel as a whole and the panels then fill a rectangle."""
    columns = grid.columns.labels()
    lines = grid.rows.labels()
    cells = {(*panel, x, y) for panel in grid.panels for x in columns for y in lines}
    if {row[:-2] for row in rows} != cells or not all(is_numeral(value) for row in rows for value in row[-2:]):
        return None
    corners = {(row[:-4], int(row[-2]) - columns.index(row[-4]), int(row[-1]) - lines.index(row[-3])) for row in rows}
    left = min(x for _, x, _ in corners)
    bottom = min(y for _, _, y in corners)
    places = {panel: ((x - left) / len(columns), (y - bottom) / len(lines)) for panel, x, y in corners}
    width, height = (1 + int(max(axis)) for axis in zip(*places.values(), strict=True))
    is_rectangle = sorted(places.values()) == [(x, y) for x in range(width) for y in range(height)]
    is_whole = is_rectangle and len(corners) == len(places)
    return {panel: (int(x), int(y)) for panel, (x, y) in places.items()} if is_whole else None
