"""Boards without hints."""

import random

import pytest

import ggp
from ggp.boards.artist import Artist
from ggp.core.game import facts_of
from ggp.core.terms import rename
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.library import find_source
from ggp.reasoner.game import rules_of
from scripts.survey_boards import grids_of, read_labels
from tests.support.shared import SHARED, needs_shared

# The order of the coordinates is not that of their names, and the marks are not named after the roles.
GARDEN = """
(role rose) (role thorn) (rival rose thorn) (rival thorn rose)
(east pear fig) (east fig lime) (east lime date) (north 7 2) (north 2 5)
(<= (column ?x) (or (east ?x ?other) (east ?other ?x)))
(<= (row ?y) (or (north ?y ?other) (north ?other ?y)))
(<= (init (bed ?x ?y soil)) (column ?x) (row ?y))
(init (turn rose)) (init (seeds rose 0)) (init (seeds thorn 0))
(<= (legal ?who (sow ?x ?y)) (true (turn ?who)) (true (bed ?x ?y soil)))
(<= (legal ?who rest) (rival ?who ?other) (true (turn ?other)))
(<= (sown ?x ?y) (does ?who (sow ?x ?y)))
(<= (next (bed ?x ?y bloom)) (does rose (sow ?x ?y)))
(<= (next (bed ?x ?y weed)) (does thorn (sow ?x ?y)))
(<= (next (bed ?x ?y ?it)) (true (bed ?x ?y ?it)) (not (sown ?x ?y)))
(<= (next (turn ?other)) (true (turn ?who)) (rival ?who ?other))
(<= (next (seeds ?who ?n)) (true (seeds ?who ?n)))
(<= room (true (bed ?x ?y soil)))
(<= terminal (not room))
(<= (goal ?who 50) (role ?who))
"""


def scene_after(game, *moves):
    before = state = game.initial
    for move in moves:
        before = state
        state = game.next(state, move)
    artist = Artist(game)
    return artist, artist.scene(facts_of(state), facts_of(before), moves[-1:])


def colours_by_cell(scene):
    return {piece.cell: scene.looks[piece.look].colour for piece in scene.pieces}


@pytest.mark.parametrize("scramble", [False, True])
def test_axes_owners_blanks_counters_and_the_last_move_come_from_the_rules(scramble):
    sheet = rules_of(ggp.loads(GARDEN, "prover"))
    rng = random.Random(5)
    names = scrambled_names(sheet, rng) if scramble else {}
    game = ggp.loads(scrambled_text(sheet, names, rng), "prover")
    artist, scene = scene_after(game, *(rename(move, names) for move in ("(sow fig 2)", "(sow date 5)")))
    (board,) = scene.boards
    assert " ".join(board.columns) == rename("pear fig lime date", names) and board.rows == ("5", "2", "7")
    first = rename("0 fig 2", names)
    last = rename("0 date 5", names)
    assert colours_by_cell(scene) == {first: artist.design.colours[0], last: artist.design.colours[1]}
    assert scene.marked == [last] and scene.tables == []
    assert sorted(counter.role for counter in scene.counters if counter.value == "0") == [0, 1]


def test_two_relations_with_the_same_pieces_are_two_boards():
    second = [line.replace("bed", "pot").replace("sow", "plant") for line in GARDEN.splitlines() if "bed" in line]
    rules = GARDEN + "\n".join([*second, "(<= (plantn ?x ?y) (does ?who (plant ?x ?y)))"])
    _, scene = scene_after(ggp.loads(rules, "prover"), "(plant fig 2)")
    assert [board.title for board in scene.boards] == ["bed", "pot"] and scene.marked == ["1 fig 2"]


HUNT = """(role r) (lawn north) (lawn south) (succ 1 2) (succ 2 3) (succ 3 4) (n 1) (n 2) (n 3) (n 4) (goal r 0)
(<= (near ?x ?y ?u ?y) (n ?y) (or (succ ?x ?u) (succ ?u ?x)))
(<= (near ?x ?y ?x ?v) (n ?x) (or (succ ?y ?v) (succ ?v ?y)))
(<= (init (at ?b 1 1 fox)) (lawn ?b)) (<= (init (at ?b ?x ?y hen)) (lawn ?b) (succ ?w ?x) (n ?y))
(<= (legal r (go ?b ?x ?y ?u ?v)) (true (at ?b ?x ?y fox)) (near ?x ?y ?u ?v))
(<= (touched ?b ?x ?y) (or (does r (go ?b ?x ?y ?u ?v)) (does r (go ?b ?u ?v ?x ?y))))
(<= (next (at ?b ?u ?v fox)) (does r (go ?b ?x ?y ?u ?v))) (<= terminal (true (at north 3 3 fox)))
(<= (next (at ?b ?x ?y ?it)) (true (at ?b ?x ?y ?it)) (not (touched ?b ?x ?y)))"""
GRASS = """(<= (init (at ?b 1 ?y grass)) (lawn ?b) (succ ?w ?y))
(<= (next (at ?b ?x ?y grass)) (does r (go ?b ?x ?y ?u ?v)))"""


@pytest.mark.parametrize("rules", [HUNT, HUNT + GRASS], ids=["sparse", "full"])
def test_pieces_move_within_their_board_and_leave_an_empty_cell(rules):
    game = ggp.loads(rules, "prover")
    artist, scene = scene_after(game)
    assert [board.title for board in scene.boards] == ["north", "south"] and len(scene.pieces) == 2 * 13
    (choice,) = artist.choices(facts_of(game.initial), 0, ["(go south 1 1 2 1)"])
    assert choice.cells == tuple(f"{scene.boards[1].id} {cell}" for cell in ("1 1", "2 1"))


def test_a_board_that_starts_empty_has_its_whole_size_and_is_played_by_columns():
    game = ggp.load("connect_four", "prover")
    artist, scene = scene_after(game, "(drop 4)")
    assert (len(scene.boards[0].columns), len(scene.boards[0].rows)) == (7, 6) and scene.marked == ["0 4 1"]
    state = game.next(game.initial, "(drop 4)")
    choices = artist.choices(facts_of(state), 1, game.legal(state, "yellow"))
    assert [(x.cells, x.is_column) for x in choices[2:4]] == [(("0 3 1",), True), (("0 4 2",), True)]


def test_cells_that_the_rules_leave_out_are_gaps_and_a_jump_is_two_clicks():
    game = ggp.load("peg", "prover")
    artist, scene = scene_after(game)
    assert len(scene.gaps) == 49 - 33 and len(scene.pieces) == 32
    assert artist.choices(facts_of(game.initial), 0, ["(jump 2 4 4 4)"])[0].cells == ("0 2 4", "0 4 4")


def test_a_move_that_names_no_cell_gets_its_piece_the_cell_that_it_enters_and_an_arrow():
    game = ggp.load("snake", "prover")
    choices = Artist(game).choices(facts_of(game.initial), 0, game.legal(game.initial, "snake"))
    assert {x.key: (x.move, x.cells) for x in choices}["up"] == ("(go up)", ("0 2 1", "0 2 2"))


@pytest.mark.parametrize("name", ["goofspiel", "blocks_world", "maze", "pig"])
def test_what_is_no_grid_is_all_in_counters_and_tables(name):
    game = ggp.loads(find_source(name).text, "prover")
    _, scene = scene_after(game)
    entries = [entry for table in scene.tables for _, row in table.rows for entry in row]
    assert scene.boards == [] and len(scene.counters) + len(entries) == len(game.facts(game.initial))


@needs_shared
@pytest.mark.parametrize(
    "name", ["connect5", "pacman2p", "pentago", "nineBoardTicTacToe", "hex", "nim2", "kalaha_2009"]
)
def test_public_games_are_read_as_labelled_when_scrambled(name):
    sheet = rules_of(ggp.load(SHARED / "corpus" / "games" / f"{name}.kif", "prover"))
    label = read_labels()[name]
    grids = grids_of(sheet, scramble=True)
    assert grids == set() if label == ["none"] else tuple(label) in grids
