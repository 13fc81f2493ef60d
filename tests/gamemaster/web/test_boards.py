"""Boards that are true pictures, and the moves that are made on them."""

import math

import pytest
from playwright.sync_api import expect

import gamemaster
import ggp
from tests.support.pages import click, facts_on_the_board, open_by_player, open_match, save
from tests.support.true_boards import ALQUERQUE, FALLING_BLOCKS, NAMED_PIECES, PITS


def play(page, server, rules, *players):
    match = server.start(server.get("games?name=game.kif", rules.encode())["id"], *players)
    open_match(page, match)
    return match


def middle(page, cell):
    box = page.locator(f'[data-cell="0 {cell}"]').bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_diagonal_that_wins_at_hex_touches_and_the_other_does_not(page, server):
    open_match(page, server.start("hex", "human", "legal"))
    click(page, "4 4")
    assert facts_on_the_board(page, 2) == {"(cell 4 4 red)", "(cell 1 1 blue)"}
    expect(page.locator(".goal-side")).to_have_count(4)
    expect(page.locator(".hit")).to_have_count(49)
    beside, joined, apart = (math.dist(middle(page, "4 4"), middle(page, cell)) for cell in ("5 4", "5 3", "5 5"))
    assert joined == pytest.approx(beside, rel=0.02) and apart > 1.5 * beside


@pytest.mark.parametrize("cells", [["3 1", "3 3"], ["3 1", "3 2", "3 3"]], ids=["short", "long"])
def test_alquerque_shows_its_lines_and_a_jump_is_made_either_way(page, server, cells):
    play(page, server, ALQUERQUE, "human", "human")
    expect(page.locator(".track")).to_have_count(56)
    click(page, *cells)
    expect(page.locator(".moves li").nth(1)).to_contain_text("jump 3 1 3 2 3 3")


def test_a_piece_that_cannot_reach_a_cell_does_not_send_another_there(page, server):
    match = play(page, server, NAMED_PIECES, "human")
    click(page, "1 1", "2 5")
    expect(page.locator(".menu")).to_have_text("That piece cannot move there.")
    assert server.get(match)["moves"] == []
    click(page, "1 1", "1 2")
    assert "(at 1 2 scout)" in facts_on_the_board(page, 1)


def test_morris_is_played_on_its_points(page, server):
    open_match(page, server.start("nine_mens_morris", "human", "legal"))
    expect(page.locator(".track")).to_have_count(32)
    click(page, "d5")
    assert facts_on_the_board(page, 2) == {"(man d5 white)", "(man a1 black)"}


def test_blocks_that_fall_and_blocks_that_rest_are_on_one_board(page, server):
    match = play(page, server, FALLING_BLOCKS, "human")
    server.play(match, "(drop 1 red)", "(drop 3 blue)")
    page.get_by_role("slider").fill("6")
    assert {fact.split()[0] for fact in facts_on_the_board(page, 6)} == {"(falling", "(resting"}
    expect(page.locator(".frame")).to_have_count(1)


def test_pits_go_round_anticlockwise(page, server):
    play(page, server, PITS, "human")
    page.locator("[data-place=yew]").click()
    expect(page.locator("[data-place=box]")).to_have_attribute("aria-label", "box: 2")
    boxes = {pit: page.locator(f"[data-place={pit}]").bounding_box() for pit in ("fir", "box", "ash", "elm", "fig")}
    assert boxes["fir"]["x"] == boxes["fig"]["x"] < boxes["box"]["x"] == boxes["elm"]["x"] < boxes["ash"]["x"]
    assert boxes["elm"]["y"] < boxes["box"]["y"] and boxes["ash"]["height"] > 1.3 * boxes["box"]["height"]


def test_leduc_says_what_there_is_to_call(page, server):
    open_match(page, server.start("leduc_poker", "legal", "human"))
    expect(page.locator(".said")).to_have_text("You have put in 1, and your opponent 3. It is 2 to call.")
    expect(page.locator(".moves li").nth(2)).to_contain_text("Your opponent bets.")


class Folder(ggp.Player):
    def choose(self, turn):
        return "fold" if "fold" in turn.legal else turn.legal[0]


def test_a_fold_is_told_as_one_when_the_cards_are_shown(page, server):
    line = "(deal (of jack hearts) (of king spades)) bet"
    record = gamemaster.match(
        "leduc_poker",
        ["bluffer=legal", Folder()],
        after=line,
    )
    save(server.folder / "fold.json", record.to_json() | {"player_specs": ["human", *record.player_specs[1:]]})
    open_by_player(page, record.players[0])
    page.keyboard.press("End")
    expect(page.locator(".sight")).to_have_text("Your opponent folds.")
    expect(page.locator(".moves")).not_to_contain_text("sees")
    expect(page.locator(".heading")).not_to_contain_text("play clock")
