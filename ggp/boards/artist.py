"""From a state to a scene, and from legal moves to clicks."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ggp.boards.clicks import by_effect
from ggp.boards.hints import Hints
from ggp.boards.inference.design import BoardDesign, InferredDesign
from ggp.boards.inference.hinted_design import HintedDesign
from ggp.boards.scene import STYLES, Board, ClickableMove, Look, Piece, Scene
from ggp.boards.sidebar import Sidebar
from ggp.boards.words import Words
from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.core.traits import CHANCE
from ggp.geometry.layout import Cell, Thing
from ggp.geometry.shapes import name_in
from ggp.reasoner.game import prover_of

if TYPE_CHECKING:
    from ggp.search.hidden.knowledge import Known

_MOST_MARKED_CELLS = 3
_KEPT_FACTS = 20_000


class Artist:
    """Draws the states of one game. Making one takes a little random play, so keep it for the match."""

    def __init__(self, game: Game, hints: Hints | None = None) -> None:
        self.game = game
        hints = hints or Hints()
        self._hints = hints
        self.design: BoardDesign = (HintedDesign if hints.pieces else InferredDesign)(game, hints)
        self.words = Words(game, hints)
        self.about = hints.about
        self.colours = self.design.colours
        self._sidebar = Sidebar(game.roles, self.design.sample, self.design.rings)
        # A replay draws the same facts again and again.
        self._thing = functools.lru_cache(_KEPT_FACTS)(self.design.layout.thing)
        self._look = functools.lru_cache(_KEPT_FACTS)(self.design.look)
        self._depth = functools.lru_cache(_KEPT_FACTS)(self.design.depth)
        self._piece = functools.lru_cache(_KEPT_FACTS)(self._new_piece)

    def scene(self, state: Facts, before: Facts | None = None, moves: Sequence[str] = ()) -> Scene:
        """The scene of a state. If `moves` led to it from `before`, what they changed is marked."""
        made = zip(self.game.roles, moves, strict=False) if self._hints.rules else ()
        return self._scene(state, frozenset(f"(made {role} {move})" for role, move in made), before, moves)

    def picture(self) -> Scene:
        """A scene that shows what the game is like. A board may start empty, so it is from a few random moves on."""
        steps = self.design.sample.steps[:5]
        return self.scene(steps[-1].before if steps else frozenset())

    def view(
        self, seat: int, percepts: Sequence[Sequence[str]], own_moves: Sequence[str], known: "Known | None" = None
    ) -> Scene:
        """What one role knows of a hidden state, from its percepts and its moves at each step so far.

        Without the facts that follow from those, the last percepts stand in for the state.
        """
        layout = self.design.layout
        certain = known.certain if known else frozenset[str]()
        told = frozenset[str]()
        if self._hints.pieces or not known:
            told = _observed_facts(percepts, own_moves) | self._viewer(seat)
        scene = self._scene(certain, told, None, own_moves[-1:])
        if not known or self._hints.pieces:
            return scene
        latest = percepts[-1] if percepts else ()
        named = [*(x.cell for x in layout.things(latest)), *(cell for x in latest for cell in layout.cells_of(x))]
        if known.possible is None:
            doubtful = {cell for board in scene.boards for cell in board.centres()}
            doubtful -= set(scene.gaps)
        else:
            doubtful = {cell.id for cell, kind in layout.things(known.possible - certain) if self.design.look(kind)}
        unknown = sorted(doubtful - {piece.cell for piece in scene.pieces})
        return dataclasses.replace(scene, unknown=unknown, marked=sorted({*scene.marked, *(x.id for x in named)}))

    def _scene(self, state: Facts, told: Facts, before: Facts | None, moves: Sequence[str]) -> Scene:
        """Draw a state together with `told`, facts that the hints' rules may read but that are no part of it."""
        placed = {fact: thing for fact in sorted(self.design.drawn(state | told)) if (thing := self._thing(fact))}
        rest = [fact for fact in state if fact not in placed and name_in(fact) not in self._hints.hide]
        counters, tables = self._sidebar.sort(rest, state if before is None else before)
        looks: dict[Look, int] = {}
        pieces = [
            self._piece(fact, thing, looks.setdefault(look, len(looks)))
            for fact, thing in sorted(placed.items(), key=lambda item: self._depth(item[1].kind))
            if (look := self._look(thing.kind))
        ]
        boards = self._boards(list(placed.values()))
        return Scene(
            boards=boards,
            across=self._across(len(boards)),
            style=self.design.style if all(x.chart is self.design.chart for x in boards) else STYLES[0],
            colour=self._hints.colour,
            has_labels=self._hints.labels,
            is_hinted=bool(self._hints.pieces),
            are_joined=bool(self.design.panel_places),
            looks=list(looks),
            pieces=pieces,
            gaps=sorted(cell.id for cell in self.design.gaps - {thing.cell for thing in placed.values()}),
            marked=[cell.id for cell in self._marked(state, before, moves)],
            counters=counters,
            tables=tables,
            notes=self.words.notes(state | told),
        )

    def choices(self, state: Facts, seat: int, legal: Sequence[str]) -> list[ClickableMove]:
        """The legal moves of a seat, each with the cells or the key by which a person can make it."""
        choices = by_effect(self.design, prover_of(self.game), state, seat, self._plain_choices(state, seat, legal))
        if self._hints.keys:
            return [dataclasses.replace(choice, key=self._hints.keys.get(choice.move)) for choice in choices]
        return choices

    def blind_choices(
        self, seat: int, percepts: Sequence[Sequence[str]], own_moves: Sequence[str], legal: Sequence[str]
    ) -> list[ClickableMove]:
        """As `choices`, for a seat that does not see the state, and so may not know what its moves do."""
        return self._plain_choices(_observed_facts(percepts, own_moves), seat, legal)

    def _viewer(self, seat: int) -> Facts:
        return frozenset([f"(viewer {self.game.roles[seat]})"])

    def _plain_choices(self, state: Facts, seat: int, legal: Sequence[str]) -> list[ClickableMove]:
        clicks = self.design.clicks(state | self._viewer(seat))
        choices = []
        for move in legal:
            cells = clicks.get(move) or self.design.layout.cells_of(move)
            key = self._hints.keys.get(move)
            places = self.design.places_in(move)
            choices.append(ClickableMove(move, tuple(cell.id for cell in cells), key=key, places=places))
        return choices

    def _boards(self, things: Sequence[Thing]) -> list[Board]:
        chart = self.design.chart
        grids = self.design.layout.grids
        # Squares have room for a piece on a cell that the chart lacks.
        if chart and all(x.cell.id in chart.spots for x in things if x.kind.shape == grids[0].main.shape):
            return [Board("0", "", (), (), chart)]
        boards = []
        for number, grid in enumerate(grids):
            own = [cell for cell, _ in things if cell.grid == number]
            columns = grid.columns.labels(cell.x for cell in own)
            rows = grid.rows.labels(cell.y for cell in own)
            name = [name_in(grid.main.shape)] if len(grids) > 1 else []
            panels = list(dict.fromkeys([*grid.panels, *(cell.panel for cell in own)]))
            for panel in sorted(panels, key=lambda panel: self._place_of(panel, panels)):
                identity = Cell(number, panel, "", "").board_id
                title = " ".join((*name, *panel))
                boards.append(Board(identity, title, columns, rows if self._hints.top_down else rows[::-1]))
        return boards

    def _place_of(self, panel: tuple[str, ...], panels: list[tuple[str, ...]]) -> tuple[int, int]:
        """The sort key of a panel in reading order. The panels run the same way as the cells in each."""
        height = list(dict.fromkeys(other[1:] for other in panels)).index(panel[1:])
        along, height = (self.design.panel_places or {}).get(panel, (panels.index(panel), height))
        return height if self._hints.top_down else -height, along

    def _across(self, boards: int) -> int:
        places = self.design.panel_places
        if places:
            return 1 + max(x for x, _ in places.values())
        return boards if boards <= 3 else round(math.sqrt(boards))

    def _new_piece(self, fact: str, thing: Thing, look: int) -> Piece:
        return Piece(thing.cell.id, look, fact, self._end_of(thing))

    def _end_of(self, thing: Thing) -> str | None:
        """The second cell of a thing that joins two or lies between them.

        On a grid of lines between points, any other thing lies in the square above and right of its point.
        """
        cell, kind = thing
        grid = self.design.layout.grids[cell.grid]
        if self.design.layout.layer_of(kind).is_link:
            return cell._replace(x=kind.content[0], y=kind.content[1]).id
        if not grid.main.is_link:
            return None
        x = grid.columns.after(cell.x)
        y = grid.rows.after(cell.y)
        return cell._replace(x=x, y=y).id if x and y else None

    def _marked(self, state: Facts, before: Facts | None, moves: Iterable[str]) -> list[Cell]:
        """The cells that the moves name. Failing that, the few that they filled, in a game without chance."""
        layout = self.design.layout
        named = [cell for move in moves for cell in layout.cells_of(move)]
        if named or before is None or CHANCE in self.game.roles:
            return named
        new = layout.things(self.design.drawn(state) - self.design.drawn(before))
        filled = sorted({cell for cell, kind in new if self.design.look(kind)})
        return filled if len(filled) <= _MOST_MARKED_CELLS else []


def _observed_facts(percepts: Sequence[Sequence[str]], own_moves: Sequence[str]) -> Facts:
    """What stands in for a hidden state: the last percepts, and `seen` and `did` for the hints' rules."""
    past = [*(f"(seen {percept})" for step in percepts for percept in step), *(f"(did {move})" for move in own_moves)]
    return frozenset([*(percepts[-1] if percepts else ()), *past])
