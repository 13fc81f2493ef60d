import functools
import itertools
import random
from collections import Counter

import msgspec
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.terms import parts_of
from ggp.evaluation.models.checks import check_design
from ggp.evaluation.network.design import Design
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.geometry.deriving import geometry_of
from ggp.geometry.geometry import Geometry
from ggp.library import bundled_games
from ggp.reasoner.game import rules_of
from tests.support.board_games import (
    BOXES,
    CROSSING,
    EXACTLY_THREE,
    EXTRA_MOVE,
    FILES,
    FILLING,
    HEX,
    RANKS,
    ROAD_MAP,
    ROADS,
    ROOKS,
    TORUS,
    TOWNS,
)
from tests.support.rules import ENDLESS, GAMBLE, ONE_MOVE, SIMULTANEOUS, THREE_ROLES, TIC_TAC_TOE, quietly

CONNECT_FOUR, BREAKTHROUGH, TRIO, PEG, KRIEG = (
    bundled_games()[name].read_text(encoding="utf-8")
    for name in ("connect_four", "breakthrough", "tic_tac_trio", "peg", "krieg_tic_tac_toe")
)
BOARDS = {
    "lines": TIC_TAC_TOE,
    "columns": CONNECT_FOUR,
    "pieces that move": BREAKTHROUGH,
    "hexagons": HEX,
    "slides": ROOKS,
    "torus": TORUS,
    "links": BOXES,
    "named cells": ROAD_MAP,
}


@functools.cache
def game_of(rules):
    return quietly(rules, "circuit")


@functools.cache
def derived(rules):
    return geometry_of(game_of(rules))


def names_of(geometry, relation, size):
    """The first arguments of a relation's facts on each cell."""
    facts = ((parts_of(fact), thing.cell) for fact, thing in geometry.board.things.items())
    return {cell: parts[1 : 1 + size] for parts, cell in facts if parts[0] == relation}


def places_of(geometry):
    """The column and the row of each cell, as the rulesheet has them."""
    names = names_of(geometry, "cell", 2)
    return {
        cell: (FILES.index(x), RANKS.index(y)) if x in FILES else (int(x), int(y)) for cell, (x, y) in names.items()
    }


def tables_by_steps(geometry, place, period=None):
    """The table of each tuple of the cell at a place, by the steps from there to its members."""
    places = places_of(geometry)

    def step_to(cell):
        steps = (end - start for start, end in zip(place, places[cell], strict=True))
        return tuple((step + period // 2) % period - period // 2 if period else step for step in steps)

    # At an edge, all that is left of a neighbourhood may be a line. The line's own table is the earlier one.
    tuples = [own for own in reversed(geometry.tuples) if places[own.cell] == place]
    return {frozenset(map(step_to, own.members)): own.table for own in tuples}


def line(x, y, distances):
    """The steps along a line. A cell is no member of its own tuples."""
    return frozenset((far * x, far * y) for far in distances if far)


def test_each_cell_has_its_point_and_a_content_for_each_role():
    geometry = derived(TIC_TAC_TOE)
    board = geometry.board
    assert board.cells == 9 and board.sides == (0, 1, 2) and sorted(board.settled) == [1, 2]
    assert {cell: (x - 1, y - 1) for cell, (x, y) in places_of(geometry).items()} == dict(enumerate(board.points))
    marks = {(parts_of(fact)[-1], board.sides[thing.kind]) for fact, thing in board.things.items()}
    assert marks == {("x", 1), ("o", 2)}


def test_a_cell_sees_as_far_along_each_line_as_the_rules_test():
    geometry = derived(CONNECT_FOUR)
    assert geometry.has_lines and not derived(HEX).has_lines
    middle = tables_by_steps(geometry, (4, 3))
    assert {line(1, 0, range(-3, 4)), line(0, 1, range(-2, 4)), line(1, 1, range(-2, 4))} <= middle.keys()
    # A corner has its neighbours, and three lines of four.
    corner = tables_by_steps(geometry, (1, 1))
    ring = frozenset([(1, 0), (0, 1), (1, 1)])
    assert corner.keys() == {ring, *(line(*step, range(4)) for step in ring)}


def test_tuples_of_one_pattern_share_a_table():
    geometry = derived(CONNECT_FOUR)
    row = line(1, 0, range(-3, 4))
    assert len({tables_by_steps(geometry, (4, y))[row] for y in (2, 3, 4, 5)}) == 1
    # Discs fall, so a column is not like a row. In tic-tac-toe it is.
    corner = tables_by_steps(geometry, (1, 1))
    assert corner[line(1, 0, range(4))] != corner[line(0, 1, range(4))]
    corner = tables_by_steps(derived(TIC_TAC_TOE), (1, 1))
    assert corner[line(1, 0, range(3))] == corner[line(0, 1, range(3))]


def test_a_fixed_relation_gives_a_cell_its_six_neighbours():
    tables = tables_by_steps(derived(HEX), (1, 2))
    assert frozenset([(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]) in tables
    assert not any(steps >= {(1, 1), (-1, -1)} for steps in tables)


def test_every_cell_of_a_torus_sees_the_same():
    first, *others = (tables_by_steps(derived(TORUS), place, 5) for place in itertools.product(range(5), repeat=2))
    assert {line(1, 0, range(-2, 3)), line(0, 1, range(-2, 3))} <= first.keys()
    assert all(own == first for own in others)


def test_links_are_cells_halfway_between_their_ends():
    geometry = derived(BOXES)
    board = geometry.board
    names = names_of(geometry, "line", 4)
    halfway = {
        cell: (FILES.index(x) + FILES.index(a), RANKS.index(y) + RANKS.index(b)) for cell, (x, y, a, b) in names.items()
    }
    assert board.cells == 12 and dict(enumerate(board.points)) == halfway
    assert all(board.touches[f"(draw {' '.join(name)})"].cells == (cell,) for cell, name in names.items())
    boxes = {frozenset(halfway[cell] for cell in own.members) for own in geometry.tuples}
    assert {frozenset([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]) for x in (1, 3) for y in (1, 3)} <= boxes


def test_named_cells_see_those_that_a_relation_links_them_to():
    geometry = derived(ROAD_MAP)
    towns = {cell: town for cell, (town,) in names_of(geometry, "holds", 1).items()}
    assert sorted(towns.values()) == TOWNS and not geometry.board.points
    seen = {(towns[own.cell], towns[member]) for own in geometry.tuples for member in own.members}
    assert seen == {*ROADS, *(road[::-1] for road in ROADS)}
    assert all(geometry.board.touches[f"(settle {town})"].cells == (cell,) for cell, town in towns.items())


def test_a_move_touches_the_cells_that_it_names():
    geometry = derived(BREAKTHROUGH)
    places = places_of(geometry)
    moves = set(engine_of(game_of(BREAKTHROUGH)).vocabulary.moves) - {"noop"}
    assert geometry.board.touches.keys() == moves and geometry.shows_moves and not derived(TIC_TAC_TOE).shows_moves
    for move, touch in geometry.board.touches.items():
        assert [number for cell in touch.cells for number in places[cell]] == list(map(int, parts_of(move)[1:]))


def steps_from(geometry, place, ends):
    """The steps from a place to the cells that a table has for it."""
    places = places_of(geometry)
    (own,) = (ends[cell] for cell in places if places[cell] == place)
    return {(places[end][0] - place[0], places[end][1] - place[1]) for end in own}


def borders_of(geometry, stone):
    """The places of each border that one kind of stone has to join."""
    (kind,) = {thing.kind for fact, thing in geometry.board.things.items() if parts_of(fact)[-1] == stone}
    return {frozenset(map(places_of(geometry).get, border)) for border in geometry.chains.to_join[kind - 1]}


ALONG_THE_AXES = {(1, 0), (0, 1), (-1, 0), (0, -1)}
OUTER_FILES = {frozenset((x, y) for y in range(4)) for x in (0, 3)}
OUTER_RANKS = {frozenset((x, y) for x in range(4)) for y in (0, 3)}


def test_each_kind_of_stone_has_its_own_borders_to_join():
    geometry = derived(HEX)
    assert borders_of(geometry, "red") == OUTER_FILES and borders_of(geometry, "blue") == OUTER_RANKS
    assert steps_from(geometry, (1, 2), geometry.chains.neighbours) == ALONG_THE_AXES | {(1, -1), (-1, 1)}


def test_stones_hang_together_at_their_corners_if_that_is_how_games_end():
    geometry = derived(CROSSING)
    assert borders_of(geometry, "red") == borders_of(geometry, "blue") == OUTER_FILES
    assert len(steps_from(geometry, (1, 2), geometry.chains.neighbours)) == 8


def test_a_full_board_is_not_taken_for_joined_borders():
    geometry = derived(FILLING)
    assert not geometry.chains.to_join and steps_from(geometry, (1, 2), geometry.chains.neighbours) == ALONG_THE_AXES


@pytest.mark.parametrize(("rules", "count", "length"), [(TIC_TAC_TOE, 8, 3), (CONNECT_FOUR, 69, 4), (TORUS, 50, 3)])
def test_the_lines_that_end_a_game_are_listed(rules, count, length):
    geometry = derived(rules)
    assert Counter(map(len, geometry.lines.members)) == {length: count} and not geometry.chains


def test_cells_that_a_line_must_not_go_on_into_are_no_part_of_it():
    assert Counter(map(len, derived(EXACTLY_THREE).lines.members)) == {3: 30}


def test_a_gait_has_the_shortest_step_in_each_direction():
    geometry = derived(ROOKS)
    pieces = [geometry.board.things[f"(cell left low {role})"].kind for role in ("red", "blue")]
    assert [gait.piece for gait in geometry.gaits] == pieces
    assert [steps_from(geometry, (1, 1), gait.steps) for gait in geometry.gaits] == [ALONG_THE_AXES] * 2


def test_pawns_have_gaits_that_face_each_other():
    geometry = derived(BREAKTHROUGH)
    forwards = [{(x, y) for x in (-1, 0, 1)} for y in (1, -1)]
    assert [steps_from(geometry, (4, 4), gait.steps) for gait in geometry.gaits] == forwards
    assert not (geometry.chains or geometry.lines or derived(HEX).gaits or derived(PEG).gaits)


def test_a_drop_touches_its_whole_column():
    geometry = derived(CONNECT_FOUR)
    places = places_of(geometry)
    touch = geometry.board.touches["(drop 2)"]
    assert [{places[cell] for cell in place} for place in touch.places] == [{(2, y) for y in range(1, 7)}]
    assert not touch.cells


@pytest.mark.parametrize(
    ("rules", "facts"),
    [
        pytest.param(HEX, ["(turn red)", "(turn blue)"], id="and not the step"),
        pytest.param(TRIO, ["(control red)", "(control green)", "(control blue)"], id="three roles"),
        pytest.param(EXTRA_MOVE, ["(last blue)", "(last red)"], id="with exceptions"),
        pytest.param(HEX + "(legal red pass) (legal blue pass)", [], id="both choose at once"),
    ],
)
def test_the_facts_that_tell_the_turn(rules, facts):
    assert [turn.facts for turn in derived(rules).turns] == [(fact,) for fact in facts]


@pytest.mark.parametrize(
    ("rules", "images"),
    [
        pytest.param(CONNECT_FOUR, [(1, 2), (7, 2)], id="upright"),
        pytest.param(BREAKTHROUGH, [(1, 7), (8, 7)], id="upside down"),
        pytest.param(HEX, [(2, 1)], id="with the axes swapped"),
    ],
)
def test_the_mirror_makes_the_second_role_look_like_the_first(rules, images):
    geometry = derived(rules)
    places = places_of(geometry)
    assert {places[cell]: places[image] for cell, image in enumerate(geometry.mirror.cells)}[1, 2] in images
    assert geometry.mirror.kinds == (0, 2, 1)


def test_roles_with_unlike_aims_have_no_mirror():
    assert derived(HEX + "(<= (wins red) (true (cell left low red)))").mirror is None


@pytest.mark.parametrize(
    "rules",
    [SIMULTANEOUS, GAMBLE, THREE_ROLES, ENDLESS, ONE_MOVE, TIC_TAC_TOE + "terminal"],
    ids=["simultaneous", "chance", "three roles", "endless", "no move", "over at the start"],
)
def test_a_game_with_no_board_or_no_play_has_no_geometry(rules):
    assert derived(rules) is None


def test_a_game_with_no_circuit_has_no_geometry():
    assert geometry_of(ggp.load("tic_tac_toe", "prover")) is None


@pytest.mark.parametrize(
    "rules", [*BOARDS.values(), PEG, TRIO, KRIEG], ids=[*BOARDS, "one role", "three roles", "hidden"]
)
def test_a_geometry_is_fit_for_a_models_file(rules):
    game = game_of(rules)
    vocabulary = engine_of(game).vocabulary
    moves = tuple(tuple(vocabulary.moves[first:end]) for first, end in itertools.pairwise(vocabulary.first_move))
    stored = msgspec.json.decode(msgspec.json.encode(derived(rules)), type=Geometry)
    assert stored == derived(rules)
    check_design(Design(game.roles, (), (), moves, stored))


def without_numbers(geometry):
    """What a geometry says, with the facts on each cell in the place of its number."""
    board = geometry.board
    facts = [frozenset(fact for fact, own in board.things.items() if own.cell == cell) for cell in range(board.cells)]

    def named(cells):
        return frozenset(facts[cell] for cell in cells)

    return {
        "tuples": Counter((facts[own.cell], named(own.members), geometry.tables[own.table]) for own in geometry.tuples),
        "sharing": sorted(Counter(own.table for own in geometry.tuples).values()),
        "touches": {move: list(map(named, touch.places)) for move, touch in board.touches.items()},
        "lines": geometry.lines and set(map(named, geometry.lines.members)),
        "borders": geometry.chains and {frozenset(map(named, own)) for own in geometry.chains.to_join},
        "gaits": [dict(zip(facts, map(named, gait.steps), strict=True)) for gait in geometry.gaits],
        "the rest": (geometry.turns, bool(geometry.mirror), geometry.has_lines, geometry.shows_moves),
    }


@pytest.mark.parametrize("rules", BOARDS.values(), ids=list(BOARDS))
def test_names_decide_nothing(rules):
    sheet = rules_of(game_of(rules))
    rng = random.Random(1)
    names = scrambled_names(sheet, rng)
    scrambled = derived(scrambled_text(sheet, names, rng))
    assert without_numbers(scrambled) == without_numbers(derived(rules).renamed(names))
