"""Games that are no plain grid, and what a seat can know."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from ggp.library import bundled_games
from tests.support.pages import click, facts_on_the_board, open_match
from tests.support.shared import SHARED, needs_shared

# Each sees only its own moves, and so never a fact of the state.
BLIND = """(role a) (role b) (n 1) (n 2) (n 3) (init (turn a)) (other a b) (other b a)
(<= (legal ?r (put ?x ?y)) (true (turn ?r)) (n ?x) (n ?y) (not (true (at ?x ?y ?r))))
(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
(<= (next (at ?x ?y ?r)) (does ?r (put ?x ?y))) (<= (next (at ?x ?y ?r)) (true (at ?x ?y ?r)))
(<= (next (turn ?o)) (true (turn ?r)) (other ?r ?o)) (<= (sees ?r ok) (does ?r (put ?x ?y)))
(<= (gap ?r) (role ?r) (n ?x) (n ?y) (not (true (at ?x ?y ?r)))) (<= terminal (not (gap b)))
(<= (goal ?r 50) (role ?r))"""

# A move carries one seed of a pit to the next.
PITS = """(role a) (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5)
(after p q) (after q r) (after r s) (after s t)
(init (pit p 2)) (init (pit q 1)) (init (pit r 0)) (init (pit s 0)) (init (pit t 0))
(<= (legal a (sow ?p)) (true (pit ?p ?n)) (succ ?m ?n) (after ?p ?q))
(<= (next (pit ?p ?m)) (does a (sow ?p)) (true (pit ?p ?n)) (succ ?m ?n))
(<= (next (pit ?q ?n)) (does a (sow ?p)) (after ?p ?q) (true (pit ?q ?m)) (succ ?m ?n))
(<= (next (pit ?q ?n)) (does a (sow ?p)) (true (pit ?q ?n)) (distinct ?p ?q) (not (after ?p ?q)))
(<= terminal (true (pit t 3))) (goal a 100)"""

PANELS = """(role r) (panel 1) (panel 2) (n 1) (n 2) (n 3)
(<= (legal r (put ?p ?x ?y)) (panel ?p) (n ?x) (n ?y) (not (true (at ?p ?x ?y r))))
(<= (next (at ?p ?x ?y r)) (does r (put ?p ?x ?y))) (<= (next (at ?p ?x ?y r)) (true (at ?p ?x ?y r)))
(<= (taken ?u ?v) (true (at ?p ?x ?y r)) (whole ?p ?x ?y ?u ?v)) (goal r 100)
(<= terminal (taken 1 1) (taken 2 2) (taken 3 3) (taken 5 1))"""


def start_upload(server, rules, *players):
    return server.start(server.get("games?name=mine.kif", rules.encode())["id"], *players)


def test_an_uploaded_hidden_game_shows_what_follows_from_the_percepts_and_no_more(page, server):
    match = start_upload(server, BLIND, "human", "legal")
    server.play(match, "(put 2 2)", "(put 3 1)")
    open_match(page, match)
    assert facts_on_the_board(page, 4) == {"(at 2 2 a)", "(at 3 1 a)"}
    expect(page.locator(".board .unknown")).to_have_count(7)


def test_percepts_come_in_words(page, server):
    open_match(page, server.start("kuhn_poker", "legal", "human"))
    expect(page.locator(".sight")).to_have_text("Your opponent bets.")
    expect(page.locator(".said")).to_have_text("The pot has 3 chips.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".sight")).to_have_text(re.compile(r"You hold the (jack|queen|king)\."))
    match = server.start("krieg_tic_tac_toe", "legal", "human")
    server.play(match, "(mark 1 1)")
    assert any("taken" in told for told in server.get(f"{match}/frames/2")["told"])


def test_the_cards_that_were_turned_show_their_faces(page, server):
    open_match(page, server.start("memory", "human"))
    click(page, "1 2", "2 2")
    assert {fact for fact in facts_on_the_board(page, 1) if "face" in fact} == {"(face 1 2 owl)", "(face 2 2 fox)"}


@pytest.mark.parametrize("numbers", [r"\1", r"s\1"], ids=["4", "s4"])
def test_counts_are_pits_that_can_be_clicked(page, server, numbers):
    open_match(page, start_upload(server, re.sub(r"\b(\d)\b", numbers, PITS), "human"))
    expect(page.locator(".pit b")).to_have_text(["2", "1", "0", "0", "0"])
    expect(page.locator(".pit:enabled")).to_have_count(2)
    page.get_by_role("button", name="q: 1").click()
    expect(page.locator(".pit b")).to_have_text(["2", "0", "1", "0", "0"])
    expect(page.locator(".seeds i")).to_have_count(3)


def test_the_winning_line_is_marked(page, server):
    match = server.start("tic_tac_toe", "human", "legal")
    server.play(match, "(mark 3 1)", "(mark 3 2)", "(mark 3 3)")
    open_match(page, match)
    expect(page.locator(".board .winning")).to_have_count(3)
    assert server.get(f"{match}/frames/5")["line"] == ["0 1 3", "0 2 3", "0 3 3"]


@pytest.mark.parametrize(("shift", "titles"), [(3, ["2", "1"]), (4, None)])
def test_boards_are_joined_only_as_the_rules_join_them(page, server, shift, titles):
    """With a shift of 3, board 1 goes on to the right of board 2. With 4 there is a gap, and so no one board."""
    cells = [(x, y) for x in (1, 2, 3) for y in (1, 2, 3)]
    whole = " ".join(f"(whole 2 {x} {y} {x} {y}) (whole 1 {x} {y} {x + shift} {y})" for x, y in cells)
    game = server.get("games?name=panels.kif", (PANELS + whole).encode())["id"]
    scene = server.get(f"games/{game}")["scene"]
    assert ([board["title"] for board in scene["boards"]] if scene["are_joined"] else None) == titles
    page.goto(f"/#/game/{game}")
    left, right = (page.locator(".board .frame").nth(number).bounding_box() for number in (0, 1))
    assert (right["x"] - left["x"] < 1.4 * left["width"]) == bool(titles)


@needs_shared
def test_the_first_quadrant_of_pentago_is_at_the_top_right(server):
    rules = (SHARED / "corpus" / "games" / "pentago.kif").read_bytes()
    scene = server.get("games/" + server.get("games?name=mine.kif", rules)["id"])["scene"]
    assert [board["title"] for board in scene["boards"]] == ["2", "1", "3", "4"]


def test_every_bundled_game_has_its_rules_in_words():
    for name, path in bundled_games().items():
        hints = path.with_suffix(".hints.toml").read_text(encoding="utf-8")
        assert len(tomllib.loads(hints)["about"].split()) >= 10, name
