"""A board whose pieces a hints file names."""

import functools

from ggp.boards.hints import Hints, PieceHint
from ggp.boards.inference.design import BoardDesign
from ggp.boards.inference.pieces import Owners
from ggp.boards.scene import FOR_THINGS, Look
from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.core.source import Source, SourceError
from ggp.core.terms import Term
from ggp.errors import UsageError
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import is_variable
from ggp.geometry.grids import Axis, Grid
from ggp.geometry.layers import Layer
from ggp.geometry.layout import Cell, Kind, Layout
from ggp.geometry.orders import Orders
from ggp.geometry.relations import instances
from ggp.geometry.sample import by_shape
from ggp.geometry.shapes import Row, name_in, pick
from ggp.geometry.wiring import RuleWiring, Slot, Space
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import on_prover

_CLICKS = (("click", 3), ("click", 5))


class HintedDesign(BoardDesign):
    """A design from a hints file. The order of the coordinates, the owners and the moves are still inferred."""

    def __init__(self, game: Game, hints: Hints) -> None:
        super().__init__(game, hints)
        self._pieces = hints.pieces
        self._game = with_rules(game, hints.rules)
        sheet = rules_of(self._game)
        names = {name_in(piece.pattern.shape) for piece in hints.pieces if piece.pattern.shape not in self.sample.rows}
        self._relations = [relation for relation in sheet.definitions if relation[0] in names]
        steps = self.sample.steps
        rows = by_shape(frozenset[str]().union(*map(self.drawn, self.sample.snapshots), *(x.after for x in steps)))
        wiring = RuleWiring(sheet.rules)
        self.layout = Layout([self._grid(rows, Orders(sheet.rules, wiring))])
        self.layout.learn_moves(self.sample, wiring)
        self._owners = Owners(game.roles, sheet.rules, self.layout, self.sample)

    def drawn(self, state: Facts) -> Facts:
        return state.union(*(instances(self._game, relation, state) for relation in self._relations))

    def look(self, kind: Kind) -> Look | None:
        piece = self._piece(kind)
        if not piece:
            return None
        variables = pick(piece.pattern.args, self.layout.layer_of(kind).content)
        values = dict(zip(variables, kind.content, strict=True))
        owner = self._owners.of(kind)
        colour = piece.colour or (FOR_THINGS[0] if owner is None else self.colours[owner])
        name = " ".join((name_in(kind.shape), *kind.content))
        return Look(name, piece.figure, colour, values.get(piece.glyph.lower(), piece.glyph), piece.path)

    def depth(self, kind: Kind) -> int:
        piece = self._piece(kind)
        return self._pieces.index(piece) if piece else 0

    def clicks(self, state: Facts) -> dict[str, list[Cell]]:
        sentences = (x for relation in _CLICKS for x in instances(self._game, relation, state))
        return {
            move: [Cell(0, (), x, y) for x, y in zip(places[::2], places[1::2], strict=True)]
            for move, *places in (Term(sentence).args for sentence in sentences)
        }

    def _piece(self, kind: Kind) -> PieceHint | None:
        content = self.layout.layer_of(kind).content
        for piece in (piece for piece in self._pieces if piece.pattern.shape == kind.shape):
            wanted = pick(piece.pattern.args, content)
            if all(is_variable(want) or want == value for want, value in zip(wanted, kind.content, strict=True)):
                return piece
        return None

    def _grid(self, rows: dict[str, frozenset[Row]], orders: Orders) -> Grid:
        layers = {
            shape: Layer.of(shape, len(args), args.index("?x"), args.index("?y"), space=self._space(shape))
            for shape, args in (piece.pattern for piece in self._pieces)
        }
        seen = [layer for layer in layers.values() if layer.shape in rows]
        if not seen:
            pieces = ", ".join(piece.text for piece in self._pieces)
            met = ", ".join(rows) or "none"
            raise UsageError(f"none of its pieces, {pieces}, is a fact or a relation of the game; its facts are {met}")
        main = max(seen, key=lambda layer: (layer.space == "fact", len(rows[layer.shape])))
        columns = {row[layer.x] for layer in seen for row in rows[layer.shape]}
        lines = {row[layer.y] for layer in seen for row in rows[layer.shape]}
        across = Axis(orders.of(Slot(main.space, main.shape, main.x), columns), columns)
        up = Axis(orders.of(Slot(main.space, main.shape, main.y), lines), lines)
        return Grid([main, *(layer for layer in layers.values() if layer is not main)], across, up, [()])

    def _space(self, shape: str) -> Space:
        return "relation" if any(name == name_in(shape) for name, _ in self._relations) else "fact"


@functools.lru_cache(maxsize=4)
def with_rules(game: Game, rules: str) -> Game:
    """A game with the rules of its hints added."""
    try:
        return on_prover(Rulesheet.read(Source.from_text(f"{rules_of(game).kif}\n{rules}"))) if rules else game
    except SourceError as failure:
        raise UsageError(f"in its rules, {failure.problem.message}") from None
