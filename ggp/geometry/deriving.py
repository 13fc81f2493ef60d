"""From a game's rules to its `Geometry`."""

import math

import numpy as np

from ggp.core.engine import Engine
from ggp.core.game import Game, engine_of
from ggp.core.propnet import FIRST_FACT
from ggp.geometry.chains import find_chains
from ggp.geometry.conjunctions import Conjunction, conjunctions
from ggp.geometry.contents import fill_board, occupancy
from ggp.geometry.gaits import find_gaits
from ggp.geometry.games import NOBODY, SampleGames
from ggp.geometry.geometry import Board, Geometry
from ggp.geometry.likenesses import find_mirror, has_alike_axes
from ggp.geometry.lines import find_lines
from ggp.geometry.neighbours import Pairs, Plane, adjacencies, compass, neighbourhoods
from ggp.geometry.places import Places, find_places
from ggp.geometry.sample import FactSample, sample_steps
from ggp.geometry.survey import Survey
from ggp.geometry.tuples import LONGEST_LINE, SHORTEST_LINE, TupleMaker, is_straight
from ggp.geometry.turns import find_turns
from ggp.reasoner.game import rules_if_any
from ggp.runtime.arrays import Ints

_MUCH_OF_THE_BOARD = 0.5
_MOST_OF_THE_BOARD = 0.75
_NEARLY_ALWAYS = 0.9


def geometry_of(game: Game) -> Geometry | None:
    """The geometry of a game, which is the same every time. None if it has no circuit, or no board is found."""
    engine = engine_of(game)
    if (
        not (rules_if_any(game) and engine.propnet)
        or engine.is_terminal(engine.initial)
        or not all(engine.legal(engine.initial))
    ):
        return None
    survey = Survey(game, FactSample(engine.initial, sample_steps(engine, math.inf)))
    games = SampleGames(engine)
    places = find_places(survey, games)
    board = places and fill_board(places, games)
    if not places or not board:
        return None
    propnet = engine.propnet
    lines, groups = _lines_and_groups(engine, places, propnet.terminal, propnet.goals)
    is_tested_at_the_end = bool(lines or groups)
    if not is_tested_at_the_end:
        lines, groups = _lines_and_groups(engine, places, propnet.legal, propnet.next)
    relations = list(adjacencies(game, places, survey.wiring))
    maker = _tuples(board, places, games, lines, relations)
    maker.add_groups(groups)
    turns = find_turns(games, board.things)
    return Geometry(
        board=board,
        tables=tuple(maker.tables),
        tuples=tuple(sorted(maker.tuples)),
        turns=turns,
        mirror=find_mirror(board, turns, games),
        has_lines=bool(lines),
        shows_moves=_are_moves_telling(board, games),
        chains=None if lines else find_chains(board, games, neighbourhoods(places, relations)),
        lines=find_lines(engine, board, places) if is_tested_at_the_end else None,
        gaits=find_gaits(board, Plane(places), games),
    )


def _tuples(
    board: Board, places: Places, games: SampleGames, lines: set[Conjunction], relations: list[Pairs]
) -> TupleMaker:
    maker = TupleMaker(board)
    if places.points:
        plane = Plane(places)
        reach = maker.add_lines(plane, lines, bool(lines) and has_alike_axes(board, games))
        maker.add_neighbourhoods(plane, compass(places, relations), reach)
    else:
        for number, pairs in enumerate(relations):
            maker.add_relation(pairs, number)
    return maker


def _lines_and_groups(engine: Engine, places: Places, *outputs: Ints) -> tuple[set[Conjunction], set[Conjunction]]:
    """The cells that some outputs test together all over the board: those in straight lines, and others of one size."""
    plane = Plane(places)
    tested = _tested_together(engine, places, np.concatenate(outputs))
    lines = {cells for cells in tested if places.points and is_straight(plane, cells)}
    groups = tested - lines
    if len(frozenset[int]().union(*lines)) < _MUCH_OF_THE_BOARD * len(places.names):
        lines = set()  # A row to be reached, say. It would take the place of the neighbourhoods.
    if len(set(map(len, groups))) > 1 and lines:
        groups = set()
    is_all_over = len(frozenset[int]().union(*lines, *groups)) >= _MOST_OF_THE_BOARD * len(places.names)
    return (lines, groups) if is_all_over else (set(), set())


def _tested_together(engine: Engine, places: Places, outputs: Ints) -> set[Conjunction]:
    """The sets of cells that some outputs depend on at once, by what lies there or by a move that names them."""
    assert engine.propnet and engine.vocabulary
    atoms = {
        2 * (FIRST_FACT + fact) + sign: frozenset([cell])
        for fact, (cell, _) in places.things.items()
        for sign in (0, 1)
    }
    for node, move in enumerate(engine.vocabulary.moves, engine.propnet.move_nodes.start):
        if move in places.touches:
            atoms[2 * node] = frozenset(places.touches[move].cells)
    found = conjunctions(engine.propnet, outputs, atoms, LONGEST_LINE)
    return {cells for cells in found if len(cells) >= SHORTEST_LINE}


def _are_moves_telling(board: Board, games: SampleGames) -> bool:
    """Whether moves name cells, and are not simply one for each empty cell."""
    assert games.engine.vocabulary
    lying = occupancy(board.things_among(games.engine.vocabulary.facts), board.cells, board.kinds, games.before)
    empty = board.cells - lying[:, :, : board.contents].sum(axis=(1, 2))
    fills_cells = (games.legal.counts.max(axis=1) == empty)[games.movers != NOBODY]
    names_cells = any(touch.cells for touch in board.touches.values())
    return names_cells and int(fills_cells.sum()) <= _NEARLY_ALWAYS * len(fills_cells)
