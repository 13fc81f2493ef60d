"""Clicks and keys do what was meant, whatever the timing and the network."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.support.pages import click, facts_on_the_board, open_by_player, open_match, record_of, save
from tests.support.web import match_in_a_terminal

CORRIDOR = "game: sokoban\n\n.........\nAB......O\n.........\n"


def status(page):
    return page.locator(".status")


def test_the_back_key_steps_and_a_double_click_makes_one_move(page, server):
    match = server.start("connect_four", "human", "human")
    open_match(page, match)
    click(page, "3 6")
    facts_on_the_board(page, 1)
    expect(status(page)).to_have_text("yellow, your move")
    # Two clicks 200 ms apart by their own clock, with the next question between them, however slow the machine is.
    twice = """async (cell) => {
        const target = () => document.querySelector(`[data-cell="${cell}"]`);
        const [first, second] = [0, 1].map(() => new MouseEvent("click", { bubbles: true, detail: 1 }));
        Object.defineProperty(second, "timeStamp", { value: first.timeStamp + 200 });
        target().dispatchEvent(first);
        while (!document.querySelector("[data-step='2']") || !target()) await new Promise(requestAnimationFrame);
        target().dispatchEvent(second);
    }"""
    page.evaluate(twice, "0 5 6")
    page.keyboard.press("ArrowLeft")
    expect(status(page)).to_have_text("Step 1 of 2")
    expect(page.locator(".stage.past")).to_be_visible()
    page.get_by_role("button", name="To the present").click()
    expect(status(page)).to_have_text("red, your move")
    assert server.get(match)["moves"] == [["(drop 3)", "noop"], ["noop", "(drop 5)"]]


def test_every_key_counts_and_a_late_one_leaves_the_result(page, server):
    open_match(page, server.start(server.get("games?name=corridor.map", CORRIDOR.encode())["id"], "human"))
    expect(status(page)).to_have_text("Your move")
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    expect(status(page)).to_have_text("Solved, with a goal of 100")
    for key in ("ArrowLeft", "Space", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(".timeline output")).to_have_text("7 / 7")
    page.keyboard.press(",")
    page.keyboard.press("ArrowLeft")
    facts_on_the_board(page, 5)


def test_a_move_is_taken_back_with_its_answer(page, server):
    match = server.start("tic_tac_toe", "human", "legal")
    server.play(match, "(mark 3 1)", "(mark 2 2)")
    open_match(page, match)
    page.get_by_role("button", name="Take back").click()
    assert facts_on_the_board(page, 2) == {"(cell 3 1 x)", "(cell 1 1 o)"}
    click(page, "2 3")
    assert "(cell 3 2 x)" in facts_on_the_board(page, 4)
    expect(page.locator(".moves .move span:not(.swatch)")).to_have_text(
        ["mark 3 1", "mark 1 1", "mark 3 2", "mark 1 2"]
    )
    assert server.play(match, "(mark 3 3)")["goals"] == [100, 0]
    record = server.get(f"{match}/record")
    assert record["opening"] == 0 and len(record["moves"]) == 5 and record["times"][0][0] is not None


def test_requests_that_fail_or_hang_are_sent_again(page, server):
    def trouble(pattern, *faults):
        waiting = itertools.chain(faults, itertools.repeat(lambda route: route.continue_()))
        page.route(pattern, lambda route: next(waiting)(route))

    trouble("**/frames/2?", *[lambda route: route.abort()] * 2)
    trouble("**/move?", lambda route: None)
    trouble("**/*after=*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    open_match(page, server.start("tic_tac_toe", "human", "legal"))
    click(page, "1 3")
    assert facts_on_the_board(page, 2) == {"(cell 3 1 x)", "(cell 1 1 o)"}
    click(page, "2 3")
    facts_on_the_board(page, 4)
    expect(page.locator("#notice")).to_be_hidden()


def test_a_piece_that_must_jump_on_stays_selected(page, server):
    rules = """(role a) (init (at 1 1)) (succ 1 2) (succ 2 3) (<= (next (at ?u ?v)) (does a (jump ?x ?y ?u ?v)))
    (<= (legal a (jump ?x ?y ?u ?y)) (true (at ?x ?y)) (succ ?x ?u)) (goal a 100) (<= terminal (true (at 3 3)))
    (<= (legal a (jump ?x ?y ?x ?v)) (true (at ?x ?y)) (succ ?y ?v))"""
    open_match(page, server.start(server.get("games?name=jumps.kif", rules.encode())["id"], "human"))
    expect(page.locator(".board .selected")).to_have_count(1)
    click(page, "2 1")
    assert facts_on_the_board(page, 1) == {"(at 2 1)"}


def test_space_plays_after_a_click_on_forward(page, server):
    save(server.folder / "spaced.json", record_of("tic_tac_toe", "spaced", "other"))
    open_by_player(page, "spaced")
    page.get_by_role("button", name="Forward").click()
    page.keyboard.press("Space")
    facts_on_the_board(page, 3)


def test_the_live_view_does_not_show_every_step_of_a_match_that_is_far_ahead(page, server):
    with match_in_a_terminal(server.folder, "connect_four", "quick=human", "other=human") as terminal:
        open_by_player(page, "quick")
        page.evaluate("""() => new MutationObserver(() => window.shown = (window.shown ?? 0) + 1)
            .observe(document.querySelector(".scene"), { attributes: true })""")
        terminal.stdin.write(b"".join(b"drop %d\n" % column * 6 for column in (1, 2, 3)))
        facts_on_the_board(page, 18)
        terminal.kill()
    assert page.evaluate("window.shown") < 18


def test_stop_asks_first(page, server):
    match = server.start("tic_tac_toe", "human", "legal")
    open_match(page, match)
    page.get_by_role("button", name="Stop").click()  # With no handler, the question is answered with no.
    click(page, "2 2")
    facts_on_the_board(page, 2)
    assert server.get(match)["status"] == "running"


def test_the_seats_are_described_and_stay_when_a_level_is_chosen(page):
    page.goto("/#/game/sokoban")
    page.locator("[name=seat-0]").select_option("mcts")
    expect(page.locator(".seat small")).to_have_text("Monte Carlo tree search")
    page.get_by_role("link", name="2", exact=True).click()
    expect(page.locator("[aria-current]")).to_have_text("2")
    expect(page.locator("[name=seat-0]")).to_have_value("mcts")


def box(page, selector):
    return page.locator(selector).first.evaluate("element => element.getBoundingClientRect().toJSON()")


@pytest.mark.parametrize(("width", "height"), [(390, 720), (320, 568), (740, 360)])
def test_a_phone_shows_the_board_with_the_player_and_the_controls(page, server, width, height):
    page.set_viewport_size({"width": width, "height": height})
    open_match(page, server.start("zelda", "human"))
    page.get_by_role("button", name="down", exact=True).click()
    facts_on_the_board(page, 1)
    board, up, left = (box(page, selector) for selector in (".board", ".pad .up", ".pad .left"))
    assert max(board["bottom"], left["bottom"], box(page, ".player")["bottom"]) <= height
    assert (
        board["bottom"] <= box(page, ".timeline")["top"] and up["bottom"] <= left["top"] and left["right"] <= up["left"]
    )
    for address, sign in [(page.url, ".board"), ("/#/game/checkers", ".seat"), ("/#/matches", ".rows")]:
        page.goto(address)
        expect(page.locator(sign).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
