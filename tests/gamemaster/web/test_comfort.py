"""Small things that make the page pleasant: its keys, its layout, and what it says in time."""

import json

from playwright.sync_api import expect

from ggp.library import find_source
from tests.support.pages import TIC_TAC_TOE, facts_on_the_board, open_by_player, open_match, record_of, save, upload


def test_the_keys_steer_after_a_click_on_pause_and_the_score_is_shown(page, server):
    open_match(page, server.start("zelda", "human"))
    expect(page.locator(".status")).to_have_text("Your move")
    page.get_by_role("button", name="Play or pause").click(force=True)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".moves li").nth(1)).to_contain_text("right")
    expect(page.locator(".said")).to_contain_text("Score: 0.")


def test_a_match_is_played_and_stepped_through_by_keyboard_alone(page, server):
    open_match(page, server.start("tic_tac_toe", "human", "legal"))
    page.locator(".legal button").last.focus()
    page.keyboard.press("Enter")
    facts_on_the_board(page, 2)
    expect(page.locator(".legal button").first).to_be_focused()
    page.locator(".legal button").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".moves .current")).to_be_focused()
    page.keyboard.press("ArrowUp")
    assert facts_on_the_board(page, 1) == {"(cell 3 3 x)"}


def test_an_upload_says_that_it_is_not_kept_and_its_warnings_leave_play_in_sight(page, server):
    flawed = TIC_TAC_TOE + "".join(f"\n(<= (odd {n}) (missing {n}))" for n in range(9))
    game = server.get("games?name=flawed.kif", flawed.encode())["id"]
    page.goto(f"/#/game/{game}")
    expect(page.locator(".problems .problem")).to_have_count(9)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport()
    expect(page.locator(".side")).to_contain_text("An upload is not saved")
    server.get(f"games/{game}/remove", {})
    page.reload()
    expect(page.locator(".problem")).to_contain_text("uploads are not saved, so upload it again")


def test_a_phone_gives_the_board_its_width(page, server):
    page.set_viewport_size({"width": 320, "height": 568})
    open_match(page, server.start("checkers", "human", "legal"))
    facts_on_the_board(page, 0)
    assert page.locator(".board").bounding_box()["width"] > 280


def test_a_long_legend_stays_clear_of_the_timeline(page, server):
    kinds = [f"piece_{a}{b}_of_some_length" for a in "abcd" for b in "abcdefgh"]
    pieces = " ".join(f"(init (at {1 + n % 8} {1 + n // 8} {kind}))" for n, kind in enumerate(kinds))
    rules = f"""(role a) {pieces} (init (at 8 8 last)) (<= (legal a (pick ?x ?y)) (true (at ?x ?y ?it))) (goal a 0)
    (<= (next (at ?x ?y ?it)) (true (at ?x ?y ?it)) (not (does a (pick ?x ?y))))
    (<= terminal (not (true (at 8 8 last))))"""
    open_match(page, server.start(server.get("games?name=zoo.kif", rules.encode())["id"], "human"))
    expect(page.locator(".legend li")).to_have_count(33)
    legend, timeline = (page.locator(part).bounding_box() for part in (".legend", ".timeline"))
    assert legend["y"] + legend["height"] <= timeline["y"]


def test_no_dot_covers_a_question_mark(page, server):
    rules = find_source("krieg_tic_tac_toe").text + "(changed copy)"
    match = server.start(server.get("games?name=blind.kif", rules.encode())["id"], "human", "legal")
    server.play(match, server.await_turn(match)["prompt"]["choices"][4]["move"])
    open_match(page, match)
    expect(page.locator(".unknown").first).to_be_attached()
    expect(page.locator(".open").first).to_be_attached()
    assert page.locator(".free").count() + page.locator(".unknown").count() <= 8


def test_two_people_at_a_hidden_game_are_refused_at_once(page):
    page.goto("/#/game/kuhn_poker")
    page.locator("[name=seat-1]").select_option("human")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_disabled()
    expect(page.locator(".side .problem")).to_contain_text("cannot share one page")


def test_a_replay_goes_on_when_its_file_is_deleted(page, server):
    save(server.folder / "doomed.json", record_of("tic_tac_toe", "doomed", "other"))
    open_by_player(page, "doomed")
    (server.folder / "doomed.json").unlink()
    page.keyboard.press("End")
    assert len(facts_on_the_board(page, 7)) == 7


def test_a_file_without_a_start_time_has_no_date(page):
    page.goto("/#/matches")
    upload(page, "#record", "match.json", json.dumps({"matchId": "m", "moves": [["( mark 1 1 )", "noop"]]}))
    page.locator("#its-game").select_option("tic_tac_toe")
    page.get_by_role("button", name="Open").click()
    expect(page.locator(".heading")).to_contain_text("no date")


def test_an_analysis_shows_its_progress_and_what_it_is_unsure_of(page, server):
    save(server.folder / "rushed.json", record_of("tic_tac_toe", "rushed", "other"))
    rushed = {"values": [[50, 50]] * 8, "mistakes": [], "unsure": [0, 1], "sees_all": False, "model": None}
    status = {"is_running": True, "progress": 0.5, "result": None, "error": None}
    page.route("**/analysis?", lambda route: route.fulfill(json=status))
    open_by_player(page, "rushed")
    expect(page.get_by_role("progressbar", name="Analyse")).to_have_attribute("value", "0.5")
    status |= {"is_running": False, "result": rushed}
    expect(page.locator(".unsure")).to_contain_text("too little time for 2 positions")


def test_any_game_is_offered_a_playtest(page, server):
    page.goto("/#/game/tic_tac_toe")
    page.get_by_label("Time for the playtest").select_option("Ten seconds")
    page.get_by_role("button", name="Test the game").click()
    expect(page.locator(".side")).to_contain_text("A match takes")
    page.goto(page.get_by_role("link", name="The whole report").get_attribute("href"))
    expect(page.locator("h1")).to_have_text("Playtest of tic_tac_toe")
    assert page.locator(".verdict").evaluate("element => getComputedStyle(element).borderLeftWidth") == "4px"
    assert server.ask("games/tic_tac_toe/playtest", {"seconds": 10**6})[0] == 400
