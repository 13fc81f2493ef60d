"""The page in a real browser."""

import json

from playwright.sync_api import expect

import gamemaster
import ggp
from gamemaster.web.app import MAX_RUNNING
from ggp.library import find_source
from tests.support.pages import click, facts_on_the_board, open_match, upload
from tests.support.shared import SHARED, needs_shared
from tests.support.web import match_in_a_terminal

MARKUP = "<img/src=x/onerror=document.title=1><b>bold</b>"


def test_winning_tic_tac_toe_against_legal_by_clicking(page, server):
    page.goto("/#/game/tic_tac_toe")
    page.locator("[name=seat-1]").select_option("legal")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".legal button")).to_have_count(9)
    for step, cell in [(0, "1 3"), (2, "2 3"), (4, "3 3")]:
        facts_on_the_board(page, step)
        click(page, cell)
    expect(page.locator(".status")).to_have_text("You win!")
    assert facts_on_the_board(page, 5) == {f"(cell {x})" for x in ("3 1 x", "3 2 x", "3 3 x", "1 1 o", "1 2 o")}
    (path,) = server.folder.glob("*tic_tac_toe*.json")
    assert gamemaster.read_record(path).goals == [100, 0]


def test_moving_a_piece_dropping_in_a_column_and_steering_by_keys(page, server):
    page.on("dialog", lambda dialog: dialog.accept())
    for game, players, cells, move in [
        ("dodgem", ["human", "legal"], ["1 3", "2 3"], "(move 1 3 2 3)"),
        ("connect_four", ["human", "legal"], ["5 6"], "(drop 5)"),
        ("snake", ["human"], [], "(go up)"),
    ]:
        match = server.start(game, *players)
        open_match(page, match)
        expect(page.locator("h1")).to_have_text(game.replace("_", " "))
        click(page, *cells)
        if not cells:
            page.keyboard.press("ArrowUp")
        expect(page.locator(".moves li").nth(1)).to_contain_text(move[1:-1])
        page.get_by_role("button", name="Stop").click()
        expect(page.locator(".status")).to_have_text("The match was stopped")


def test_past_the_limit_the_page_offers_to_stop_the_oldest_match(page, server):
    matches = [server.start("buttons", "human") for _ in range(MAX_RUNNING)]
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/#/game/peg")
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Stop").click()
    assert [server.get(match)["status"] == "stopped" for match in matches] == [True, False, False, False]
    for match in matches[1:]:
        server.stop(match)


def test_watching_a_match_of_another_process_to_its_end(page, server):
    with match_in_a_terminal(server.folder, "tic_tac_toe", "typist=human", "legal") as terminal:
        page.goto("/#/matches")
        page.locator(".rows a", has_text="typist").filter(has=page.locator(".live")).click()
        assert facts_on_the_board(page, 0) == set()
        terminal.stdin.write(b"3 1\n")
        assert facts_on_the_board(page, 2) == {"(cell 3 1 x)", "(cell 1 1 o)"}
        expect(page.locator(".status")).to_have_text("Waiting for xplayer…")
        terminal.stdin.write(b"3 2\n3 3\n")
        expect(page.locator(".status")).to_have_text("typist wins as xplayer")
    expect(page.locator(".goal")).to_have_text(["100", "0"])
    expect(page.locator(".tag.live")).to_have_count(0)


def test_stepping_through_a_replay(page, server):
    record = gamemaster.match("connect_four", ["replayed=legal", "legal"]).to_json()
    record["values"][0][0] = 55.0
    record["values"][2][0] = 80.0
    record["errors"] = [{"step": 2, "role": "yellow", "kind": "timeout", "message": "no answer in time"}]
    (server.folder / "replay.json").write_text(json.dumps(record), encoding="ascii")
    page.goto("/#/matches")
    page.locator(".rows a", has_text="replayed").click()
    assert facts_on_the_board(page, 0) == set()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert facts_on_the_board(page, 2) == {"(cell 1 1 red)", "(cell 1 2 yellow)"}
    expect(page.locator(".moves .current")).to_contain_text("yellow: timeout")
    page.keyboard.press("End")
    assert len(facts_on_the_board(page, 19)) == 19
    expect(page.locator(".status")).to_have_text("replayed wins as red")
    page.get_by_role("slider").fill("7")
    assert "(cell 2 1 red)" in facts_on_the_board(page, 7)
    page.locator(".moves li").nth(1).click()
    assert facts_on_the_board(page, 1) == {"(cell 1 1 red)"}
    expect(page.locator(".plot .curve")).to_have_count(1)


def test_markup_in_names_stays_text(page, server):
    rules = find_source("tic_tac_toe").text.replace("xplayer", MARKUP).replace("(mark ", f"({MARKUP} ")
    path = server.folder.parent / "marked.kif"
    path.write_text(f"; {MARKUP}\n{rules}", encoding="utf-8")
    record = gamemaster.match(path, ["legal", "legal"]).to_json() | {"game": MARKUP, "players": [MARKUP, "other"]}
    (server.folder / "marked.json").write_text(json.dumps(record), encoding="ascii")

    def check(*selectors):
        for selector in selectors:
            expect(page.locator(selector).filter(has_text=MARKUP).first).to_be_visible()
        assert page.locator("main img").count() == page.get_by_text("bold", exact=True).count() == 0

    page.goto("/#/matches")
    check(".rows b", ".side-of")
    page.locator(".rows a", has_text=MARKUP).click()
    check("h1", ".status", ".player b", ".player small", ".move", ".counter")
    page.goto("/#/")
    upload(page, "#rulesheet", "marked.kif", path.read_text(encoding="utf-8"))
    check(".heading p", ".seat")


@needs_shared
def test_opening_a_match_of_ggp_base_with_its_rulesheet(page):
    page.goto("/#/matches")
    page.locator("#record").set_input_files(SHARED / "captures" / "ggp-base-match.json")
    page.locator("#its-rulesheet").set_input_files(SHARED / "corpus" / "games" / "ticTacToe.kif")
    page.get_by_role("button", name="Open").click()
    page.get_by_role("button", name="Last step").click()
    expect(page.locator(".status")).to_have_text("player1 wins as xplayer")
    assert {"(cell 3 3 x)", "(cell 3 1 o)"} < facts_on_the_board(page, 9)


def test_an_analysis_marks_the_move_that_lost_shows_the_better_one_and_outlasts_a_reload(page, server):
    class Careless(ggp.Player):
        def choose(self, turn):
            return turn.legal[-1]

    opening = "(mark 1 1) (mark 2 1) (mark 1 2) (mark 2 2)"
    gamemaster.match("tic_tac_toe", [Careless(), "analysed=minimax:depth=2"], after=opening, out=server.folder)
    page.goto("/#/matches")
    page.locator(".rows a", has_text="analysed").click()
    page.get_by_role("button", name="Analyse").click()
    page.locator(".mistake", has_text="5. mark 3 3").filter(has_text="lost the match; better: mark 1 3").click()
    assert len(facts_on_the_board(page, 4)) == 4
    expect(page.locator(".scene .preview")).to_have_count(1)
    page.reload()
    expect(page.locator(".moves li").nth(5)).to_contain_text("xplayer lost 100")
    expect(page.locator(".plot .curve")).to_have_count(2)
