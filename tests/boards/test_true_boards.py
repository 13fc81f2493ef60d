"""Hexagons, lines, graphs and rings show the neighbours that the rules give."""

import io
import itertools
import math
import random

import pytest

import ggp
from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for
from ggp.boards.hints import read_hints
from ggp.boards.markup import scene_as_html
from ggp.boards.text import print_scene
from ggp.core.game import facts_of
from ggp.core.terms import rename
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.library import find_source
from ggp.reasoner.game import rules_of
from scripts.survey_neighbours import LABELS, drawn_links, judge
from tests.support.shared import SHARED, needs_shared
from tests.support.true_boards import ALQUERQUE, FALLING_BLOCKS, NAMED_PIECES, PITS, placing

AXIAL = [(q, r) for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2]
TOUCHING = [(a, (a[0] + q, a[1] + r)) for a in AXIAL for q, r in ((1, 0), (0, 1), (-1, 1))]
HEXAGON = [(a, b) for a, b in TOUCHING if b in AXIAL]


def drawn(rules, scramble=False):
    """The artist without hints, the first scene, and a function that gives a term its name in that game."""
    sheet = rules_of(ggp.loads(rules, "prover"))
    rng = random.Random(3)
    names = scrambled_names(sheet, rng) if scramble else {}
    artist = Artist(ggp.loads(scrambled_text(sheet, names, rng), "prover"))
    return artist, artist.scene(facts_of(artist.game.initial)), lambda text: rename(text, names)


def pairs(links, name):
    return {frozenset(f"0 {name(cell)}" for cell in link) for link in links}


@pytest.mark.parametrize("scramble", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        lambda cell: f"{cell[0] + 3} {cell[1] + 3}",
        lambda cell: f"{cell[0] + 3} {3 - cell[1]}",
        lambda cell: f"{cell[0] + 3 + cell[1] // 2} {cell[1] + 3}",
        lambda cell: f"{2 * cell[0] + cell[1] + 5} {cell[1] + 3}",
        lambda cell: f"c{(7 * AXIAL.index(cell)) % 19}x",
    ],
    ids=["axial", "other diagonal", "offset rows", "doubled", "names"],
)
def test_hexagons_touch_just_their_neighbours_however_they_are_numbered(name, scramble):
    _, scene, renamed = drawn(placing(AXIAL, HEXAGON, name), scramble)
    assert scene.style == "hexagons" and drawn_links(scene) == pairs(HEXAGON, lambda cell: renamed(name(cell)))


def test_hexagons_with_one_link_missing_are_drawn_with_their_lines():
    def name(cell):
        return f"{cell[0] + 3} {cell[1] + 3}"

    links = [link for link in HEXAGON if link != ((0, 0), (1, 0))]
    _, scene, _ = drawn(placing(AXIAL, links, name))
    assert scene.style == "graph" and drawn_links(scene) == pairs(links, name)


@pytest.mark.parametrize("scramble", [False, True])
def test_each_role_of_hex_has_its_own_sides(scramble):
    artist, scene, renamed = drawn(find_source("hex").text, scramble)
    chart = scene.boards[0].chart

    def colour_beside(cell):
        centre = chart.spots[f"0 {cell}"]
        middles = {side: [(a + b) / 2 for a, b in zip(side.start, side.end, strict=True)] for side in chart.sides}
        return min(middles, key=lambda side: math.dist(middles[side], centre)).colour

    red, blue = (artist.colours[artist.game.roles.index(renamed(role))] for role in ("red", "blue"))
    assert list(map(colour_beside, ["4 1", "4 7", "1 4", "7 4"])) == [red, red, blue, blue]


def test_five_in_a_row_on_hexagons_has_no_sides():
    assert drawn(placing(AXIAL, HEXAGON, lambda cell: f"{cell[0] + 3} {cell[1] + 3}"))[1].boards[0].chart.sides == []


@pytest.mark.parametrize("name", ["gomoku", "checkers", "reversi", "breakthrough", "peg", "minichess", "connect_four"])
def test_squares_stay_squares(name):
    assert drawn(find_source(name).text)[1].boards[0].chart is None


@pytest.mark.parametrize("scramble", [False, True])
def test_alquerque_has_its_lines_and_a_jump_is_the_piece_and_its_target(scramble):
    artist, scene, renamed = drawn(ALQUERQUE, scramble)
    points = list(itertools.product(range(1, 6), repeat=2))
    near = [(a, b) for a in points for b in points if math.dist(a, b) == 1 or (math.dist(a, b) < 2 and sum(a) % 2 == 0)]
    assert drawn_links(scene) == pairs([(a, b) for a, b in near if a != b], lambda cell: f"{cell[0]} {cell[1]}")
    seat = artist.game.roles.index(renamed("a"))
    choices = artist.choices(facts_of(artist.game.initial), seat, artist.game.legal(artist.game.initial, renamed("a")))
    assert [x.shortcut for x in choices if x.move == renamed("(jump 3 1 3 2 3 3)")] == [("0 3 1", "0 3 3")]


@pytest.mark.parametrize("scramble", [False, True])
def test_morris_without_hints_is_its_graph_with_no_line_near_a_foreign_point(scramble):
    artist, scene, renamed = drawn(find_source("nine_mens_morris").text, scramble)
    adjacent = artist.game.query(artist.game.initial, renamed("(adjacent ?p ?q)"))
    assert len(adjacent) == 64 and drawn_links(scene) == pairs([fact.args for fact in adjacent], str)
    chart = scene.boards[0].chart
    for ends in chart.lines:
        (x, y), (u, v) = map(chart.spots.get, ends)
        along = [(x + (u - x) * n / 20, y + (v - y) * n / 20) for n in range(21)]
        assert all(math.dist(a, b) > 0.5 for cell, a in chart.spots.items() if cell not in ends for b in along)


def test_a_move_that_names_a_piece_and_a_target_starts_on_the_piece():
    artist, _, _ = drawn(NAMED_PIECES)
    game = artist.game
    choices = artist.choices(facts_of(game.initial), 0, game.legal(game.initial, "a"))
    assert [x.cells for x in choices] == [("0 1 5", "0 2 5"), ("0 1 1", "0 1 2")]


@pytest.mark.parametrize("scramble", [False, True])
def test_falling_and_resting_blocks_share_one_board(scramble):
    artist, scene, _ = drawn(FALLING_BLOCKS, scramble)
    (board,) = scene.boards
    assert len(board.rows) == len(board.columns) == 5 and len(artist.design.layout.grids[0].layers) == 2


def test_pits_lie_in_the_order_of_sowing_with_the_stores_at_the_ends():
    artist, scene, _ = drawn(PITS)
    assert scene.tables[0].ring == [["oak", "fig", "bay", "elm", "ash"], ["oak", "fir", "yew", "box", "ash"]]
    stream = io.StringIO()
    print_scene(scene, artist.game.roles, stream)
    rows = [line.split()[::2] for line in stream.getvalue().splitlines()]
    assert rows == [["oak:", "fig:", "bay:", "elm:"], ["fir:", "yew:", "box:", "ash:"]]


def with_hints(tmp_path, game, hints):
    (tmp_path / "game.hints.toml").write_text(hints, encoding="utf-8")
    artist = Artist(ggp.loads(game, "prover"), read_hints(tmp_path / "game.hints.toml"))
    return artist.scene(facts_of(artist.game.initial))


def test_hints_ask_for_lines_sides_a_ring_and_places(tmp_path):
    reversi = find_source("reversi").text
    scene = with_hints(tmp_path, reversi, 'style = "hexagons"\nsides = { black = "rows" }')
    assert scene.style == "hexagons" and len(scene.boards[0].chart.sides) == 2
    rules = 'rules = "(road 1 1 2 2) (road 2 2 2 3)"\nlinks = "(road ?x ?y ?u ?v)"'
    assert drawn_links(with_hints(tmp_path, reversi, rules)) == pairs([("1 1", "2 2"), ("2 2", "2 3")], str)
    assert with_hints(tmp_path, PITS.replace("(onto fig oak)", "(onto fig ash)"), 'style = "ring"').tables[0].ring
    spots = with_hints(tmp_path, find_source("nine_mens_morris").text, 'style = "ring"').boards[0].chart.spots
    middle = [sum(axis) / len(spots) for axis in zip(*spots.values(), strict=True)]
    assert len({round(math.dist(spot, middle), 1) for spot in spots.values()}) == 1
    morris = ggp.load("nine_mens_morris", "prover")
    scene = artist_for(morris).scene(facts_of(morris.initial))
    spots = scene.boards[0].chart.spots
    assert spots["0 a7"][1] == spots["0 g7"][1] < spots["0 a1"][1] and ">d5<" in scene_as_html(scene, morris.roles)


@pytest.mark.parametrize(
    ("game", "hints", "cause"),
    [
        ("nine_mens_morris", 'style = "hexagons"', "not those of hexagons"),
        ("nine_mens_morris", "places = { a1 = [0, 0] }", "lacks the cell a4"),
        ("nine_mens_morris", "places = { a1 = 3 }", "two numbers"),
        ("hex", 'links = "(succ ?x ?u)"', "needs the arguments"),
        ("hex", 'sides = { green = "rows" }', "green is not a role"),
        ("pig", 'style = "graph"', "needs a single board"),
    ],
)
def test_hints_that_do_not_fit_name_the_cause(tmp_path, game, hints, cause):
    with pytest.raises(ggp.UsageError, match=cause):
        with_hints(tmp_path, find_source(game).text, hints)


@needs_shared
@pytest.mark.parametrize("name", ["chineseCheckers6", "copolymer_4", "hidato37", "merrills", "zhadu"])
def test_public_games_have_their_labelled_neighbours_when_scrambled(name):
    assert judge(SHARED / "corpus" / "games" / f"{name}.kif", LABELS[name], scramble=True) == "true"
