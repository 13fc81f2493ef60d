"""Features laid out on a game's board, for convolutional networks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ggp.boards.hints import Hints
from ggp.boards.inference.design import InferredDesign
from ggp.core.game import Game, traits_of
from ggp.core.terms import Term
from ggp.errors import UsageError
from ggp.geometry.layout import Cell, Layout
from ggp.geometry.shapes import name_in
from ggp.wording import printable

MOST_PLANES = 4096


class Planes:
    """A plane for each kind of thing on the main board. Any other feature has a plane of its own, which it fills."""

    def __init__(self, game: Game, features: Sequence[Term]) -> None:
        # Neither hints nor the speed of the machine may change the layout.
        layout = InferredDesign(game, Hints(), seconds=math.inf).layout
        locate = _place_of_memory if traits_of(game).has_hidden_information else _place_of_fact
        places = [locate(layout, feature) for feature in features]
        cells = [cell for _, cell in places if cell]
        if not cells:
            raise UsageError(f"no board was inferred for {printable(game.name)}, so it has no planes")
        columns = layout.grids[0].columns.labels(cell.x for cell in cells)
        rows = layout.grids[0].rows.labels(cell.y for cell in cells)
        self.names = tuple(dict.fromkeys(name for name, cell in sorted(places, key=lambda place: not place[1])))
        if len(self.names) > MOST_PLANES:
            raise UsageError(f"{printable(game.name)} needs {len(self.names):,} planes; the limit is {MOST_PLANES:,}")
        self.shape = len(self.names), len(rows), len(columns)
        self._features = np.full(self.shape, len(features))  # One past the last is a feature that never holds.
        planes = {name: plane for plane, name in enumerate(self.names)}
        for feature, (name, cell) in enumerate(places):
            if cell:
                self._features[planes[name], rows.index(cell.y), columns.index(cell.x)] = feature
            else:
                self._features[planes[name]] = feature
        self._first_places = np.unique(self._features, return_index=True)[1][: len(features)]

    def laid_out(self, flags: NDArray[Any]) -> NDArray[np.bool_]:
        """Features `[..., feature]` as planes `[..., plane, row, column]`."""
        return np.concatenate([flags, np.zeros_like(flags[..., :1])], axis=-1).take(self._features, axis=-1)

    def flattened(self, planes: NDArray[Any]) -> NDArray[Any]:
        """The features in one observation."""
        return planes.take(self._first_places)


def _place_of_fact(layout: Layout, fact: str) -> tuple[str, Cell | None]:
    """The name of a fact's plane, and its cell if it has one."""
    thing = layout.thing(fact)
    if not thing or thing.cell.grid:
        return fact, None
    layer = layout.layer_of(thing.kind)
    others = dict(zip((*layer.panel, *layer.content), (*thing.cell.panel, *thing.kind.content), strict=True))
    values = {layer.x: "?x", layer.y: "?y", **others}
    first, *parts = thing.kind.shape.split(" ?")
    return first + "".join(f" {values[place]}{part}" for place, part in enumerate(parts)), thing.cell


def _place_of_memory(layout: Layout, feature: str) -> tuple[str, Cell | None]:
    """The plane and the cell of a feature in a game with hidden information.

    A percept lies where a fact of its form would. A move lies on the cell that it names, if that is all it has.
    """
    kind = name_in(feature)
    (term,) = Term(feature).args
    if kind != "did":
        name, cell = _place_of_fact(layout, term)
        return f"({kind} {name})", cell
    cells = layout.cells_of(term)
    if len(cells) == 1 and len(term.args) == 2 and not cells[0].grid:
        return f"(did ({term.name} ? ?))", cells[0]
    return feature, None
