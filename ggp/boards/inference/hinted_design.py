"""A board whose pieces a hints file names."""

from ggp.boards.hints import Hints, PieceHint, with_rules
from ggp.boards.inference.design import BoardDesign
from ggp.boards.inference.pieces import Owners
from ggp.boards.scene import FOR_THINGS, Look
from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.core.terms import Term
from ggp.errors import UsageError
from ggp.gdl.terms import is_variable
from ggp.geometry.grids import Axis, Grid, named_grid
from ggp.geometry.layers import Layer
from ggp.geometry.layout import Cell, Kind, Layout
from ggp.geometry.links import steps_of_the_rules
from ggp.geometry.orders import Orders
from ggp.geometry.relations import instances
from ggp.geometry.sample import by_shape
from ggp.geometry.shapes import Row, name_in, pick
from ggp.geometry.wiring import RuleWiring, Slot, Space
from ggp.reasoner.game import rules_of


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
        self.layout = Layout([self._grid(rows, Orders(sheet.rules, wiring), wiring)])
        self.layout.learn_moves(self.sample, wiring)
        self._owners = Owners(game.roles, sheet.rules, self.layout, self.sample)
        self._draw_chart(self._game, wiring)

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
        size = 1 if self.layout.grids[0].main.is_named else 2
        sentences = (x for cells in (1, 2) for x in instances(self._game, ("click", 1 + cells * size), state))
        return {
            move: [Cell(0, (), *places[start : start + size]) for start in range(0, len(places), size)]
            for move, *places in (Term(sentence).args for sentence in sentences)
        }

    def _piece(self, kind: Kind) -> PieceHint | None:
        content = self.layout.layer_of(kind).content
        for piece in (piece for piece in self._pieces if piece.pattern.shape == kind.shape):
            wanted = pick(piece.pattern.args, content)
            if all(is_variable(want) or want == value for want, value in zip(wanted, kind.content, strict=True)):
                return piece
        return None

    def _grid(self, rows: dict[str, frozenset[Row]], orders: Orders, wiring: RuleWiring) -> Grid:
        seconds = {"?y" if "?y" in piece.pattern.args else "?x" for piece in self._pieces}
        if len(seconds) > 1:
            raise UsageError("either all of its pieces have the argument ?y, or none")
        (second,) = seconds
        layers = {
            shape: Layer.of(shape, len(args), args.index("?x"), args.index(second), space=self._space(shape))
            for shape, args in (piece.pattern for piece in self._pieces)
        }
        seen = [layer for layer in layers.values() if layer.shape in rows]
        if not seen:
            pieces = ", ".join(piece.text for piece in self._pieces)
            met = ", ".join(rows) or "none"
            raise UsageError(f"none of its pieces, {pieces}, is a fact or a relation of the game; its facts are {met}")
        main = max(seen, key=lambda layer: (layer.space == "fact", len(rows[layer.shape])))
        columns = {row[layer.x] for layer in seen for row in rows[layer.shape]}
        in_order = [main, *(layer for layer in layers.values() if layer is not main)]
        if main.is_named:
            ways = steps_of_the_rules(self._game, wiring, main.slot, {(name,) for name in columns})
            linked = {name for steps in ways for step in steps for (name,) in step}
            return named_grid(in_order, columns | (self.hints.places.keys() or linked))
        lines = {row[layer.y] for layer in seen for row in rows[layer.shape]}
        across = Axis(orders.of(Slot(main.space, main.shape, main.x), columns), columns)
        up = Axis(orders.of(Slot(main.space, main.shape, main.y), lines), lines)
        return Grid(in_order, across, up, [()])

    def _space(self, shape: str) -> Space:
        return "relation" if any(name == name_in(shape) for name, _ in self._relations) else "fact"
