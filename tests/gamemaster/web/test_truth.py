"""The page shows nothing that is false."""

import json
import shutil
import signal
import sys

import pytest
from playwright.sync_api import expect

import gamemaster
from tests.support.pages import TIC_TAC_TOE, facts_on_the_board, open_by_player, open_match, record_of, save, upload
from tests.support.processes import wait_until
from tests.support.web import WebServer, match_in_a_terminal

pytestmark = pytest.mark.usefixtures("without_match_processes")

ONE_ROUND = """(role a) (role b) (<= (legal ?role left) (role ?role)) (<= (legal ?role right) (role ?role))
(<= (next over) (does a ?move)) (<= terminal (true over)) (<= (goal ?role {goal}) (role ?role))"""
NO_MOVES_LEFT = """(role a) (role b) (init fresh) (<= (legal ?role go) (role ?role) (true fresh))
(<= (next stuck) (does a go)) (<= terminal (true over)) (<= (goal ?role 0) (role ?role))"""


@pytest.mark.parametrize(
    ("rules", "result"),
    [
        (ONE_ROUND.format(goal=100), "Both win"),
        (ONE_ROUND.format(goal=50), "A draw"),
        (ONE_ROUND.format(goal=0), "Nobody wins"),
        (NO_MOVES_LEFT, "Broken off"),
    ],
    ids=lambda text: text if len(text) < 20 else "",
)
def test_equal_goals_are_not_always_a_draw(page, server, tmp_path, rules, result):
    path = tmp_path / "game.kif"
    path.write_text(rules, encoding="ascii")
    save(server.folder / f"{result}.json", record_of(path, name := result.replace(" ", "_"), "other"))
    open_by_player(page, name)
    page.keyboard.press("End")
    expect(page.locator(".status")).to_have_text(result)


def test_a_players_own_record_without_the_goals_has_no_result(page, server):
    record = record_of("krieg_tic_tac_toe", "blind", "other", completed=False, goals=[0, 0])
    record["moves"] = [[own, "?"] for own, _ in record["moves"]]
    record["percepts"] = [[own, []] for own, _ in record["percepts"]]
    save(server.folder / "own.json", record | {"warnings": ["the goals are not known"]})
    open_by_player(page, "blind")
    page.keyboard.press("End")
    expect(page.locator(".status")).to_have_text("Result unknown")
    expect(page.locator(".goal")).to_have_count(0)


def test_a_tournament_that_is_run_again_shows_its_new_boards_and_a_moved_one_a_notice(page, server):
    folder = server.folder / "again"
    gamemaster.tournament(["tic_tac_toe"], ["one=legal", "two=legal"], 1, folder, workers=1)
    page.goto("/#/matches?player=one")
    page.locator(".rows a").last.click()
    assert facts_on_the_board(page, 0) == set()
    shutil.rmtree(folder)
    gamemaster.tournament(["connect_four"], ["one=legal", "two=legal"], 1, folder, workers=1)
    page.get_by_role("slider").fill("5")  # With no reload, and so with the frames of the old match at hand.
    expect(page.locator("h1")).to_have_text("connect four")
    assert "(cell 1 5 red)" in facts_on_the_board(page, 5)
    page.get_by_role("link", name="again").click()
    expect(page.locator(".heading .tag")).to_have_text("finished")
    folder.rename(server.folder.parent / "moved")
    expect(page.locator("#notice")).to_contain_text("moved or deleted")


def test_a_match_that_is_killed_keeps_its_board_and_is_stopped_even_if_nobody_reaps_it(page, server):
    with match_in_a_terminal(server.folder, "tic_tac_toe", "victim=human", "legal") as terminal:
        open_by_player(page, "victim")
        terminal.stdin.write(b"3 1\n")
        facts_on_the_board(page, 2)
        terminal.kill()
        expect(page.locator(".status")).to_have_text("The match was stopped")
        assert facts_on_the_board(page, 2) == {"(cell 3 1 x)", "(cell 1 1 o)"}
        (leftover,) = server.folder.glob(".running-*.json")
        leftover.rename(server.folder / f".running-{server.process.pid}.json")  # As if the id were used again.
        assert [x["status"] for x in server.get("records?player=victim")["matches"]] == ["stopped"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_a_server_that_loses_its_terminal_saves_its_match_and_the_page_says_that_it_is_gone(page, tmp_path):
    with WebServer(tmp_path) as server:
        server.play(server.start("tic_tac_toe", "human", "legal"), "(mark 2 2)")
        page.goto(f"{server.url}#/matches")
        expect(page.locator(".tag.live")).to_have_count(1)
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: server.process.poll() is not None)
        expect(page.locator("#notice")).to_contain_text("The server does not answer")
    (path,) = server.folder.glob("*.json")
    assert len(gamemaster.read_record(path).moves) == 2


# ggp-base keeps a scrambled match in the names of its rulesheet. Tiltyard signs a match, and leaves out the names.
def of_ggp_base(**changes):
    cells = ["1 1", "2 1", "1 2", "2 2", "1 3"]
    moves = [[f"( mark {cell} )", "noop"][:: -1 if step % 2 else 1] for step, cell in enumerate(cells)]

    def state(step):
        marks = {cell: "xo"[at % 2] for at, cell in enumerate(cells[:step])}
        facts = [f"( cell {x} {y} {marks.get(f'{x} {y}', 'b')} )" for x in "123" for y in "123"]
        return f"( {' '.join(facts)} ( control {'xo'[step % 2]}player ) )"

    whole = {"matchId": "Base.1", "startTime": 1_700_000_000_000, "startClock": 5, "playClock": 2, "moves": moves}
    whole |= {"states": list(map(state, range(6))), "isCompleted": True, "goalValues": [100, 0]}
    whole |= {"playerNamesFromHost": ["first", "second"], "errors": [["", ""]] * 6, "isAborted": False}
    return {key: value for key, value in (whole | changes).items() if value is not None}


ABORTED = {"isAborted": True, "isCompleted": False, "goalValues": None}
TILTYARD = {"playerNamesFromHost": ["", "second"], "gameMetaURL": "x/ticTacToe/v0/", "matchHostSignature": "A0"}
REVERSED = TIC_TAC_TOE.replace(" 100)", " swap)").replace(" 0)", " 100)").replace(" swap)", " 0)")


@pytest.mark.parametrize(
    ("file", "rules", "result", "doubt"),
    [
        (of_ggp_base(scrambled=True), TIC_TAC_TOE, "first wins as xplayer", None),
        (of_ggp_base(**ABORTED, moves=of_ggp_base()["moves"][:3]), TIC_TAC_TOE, "The match was stopped", None),
        (of_ggp_base(**TILTYARD, errors=None), TIC_TAC_TOE, "unknown wins as xplayer", None),
        (of_ggp_base(), REVERSED, "first wins as xplayer", "they give the goals [0, 100]"),
        (of_ggp_base(), TIC_TAC_TOE.replace("control", "turn"), "first wins as xplayer", "at step 0"),
    ],
    ids=["scrambled", "aborted", "tiltyard", "other goals", "other states"],
)
def test_a_file_of_ggp_base_is_checked_against_its_rules(page, file, rules, result, doubt):
    page.goto("/#/matches")
    upload(page, "#record", "match.json", json.dumps(file))
    upload(page, "#its-rulesheet", "rules.kif", rules)
    page.get_by_role("button", name="Open").click()
    page.get_by_role("button", name="Last step").click()
    expect(page.locator(".status")).to_have_text(result)
    assert [doubt in text for text in page.locator(".notes .problem").all_inner_texts()] == [True] * bool(doubt)


def test_a_wrong_rulesheet_gives_way_to_a_game_and_stays_out_of_the_games(page, server):
    page.goto("/#/matches")
    upload(page, "#record", "match.json", json.dumps(of_ggp_base(playerNamesFromHost=["visitor", "second"])))
    upload(page, "#its-rulesheet", "wrong.kif", ONE_ROUND.format(goal=0))
    page.get_by_role("button", name="Open").click()
    expect(page.locator(".problem")).to_contain_text("does not fit the rules of wrong")
    page.locator("#its-game").select_option("tic_tac_toe")
    page.get_by_role("button", name="Open").click()
    expect(page.locator("h1")).to_have_text("tic tac toe")
    page.go_back()
    expect(page.locator(".rows a", has_text="visitor")).to_contain_text("opened")
    assert "wrong" not in [game["name"] for game in server.get("games")["games"]]


def test_an_upload_gets_all_its_errors_and_its_warnings_and_a_wild_match_is_stopped(page, server):
    page.route("**/api/games?", lambda route: route.fulfill(json={"games": []}))  # Their pictures take a while.
    page.goto("/")
    upload(page, "#rulesheet", "mine.kif", "(role a)\n(<= (legal a ?move) (true p))\n(<= (goal a ?n) (true p))\n")
    expect(page.locator(".problem:not(.mild)")).to_contain_text(["mine.kif:2:14: error: unsafe", "mine.kif:3:13"])
    expect(page.locator(".problem:not(.mild) mark")).to_have_text(["?move", "?n"])
    misspelt = TIC_TAC_TOE.replace("(opponent ?", "(oponent ?", 1)
    for text in (f"; An early draft\n{misspelt}", misspelt):
        page.goto("/#/")
        upload(page, "#rulesheet", "mine.kif", text)
        line = 1 + text[: text.index("(oponent")].count("\n")
        expect(page.locator(".problem", has_text=f"mine.kif:{line}:").first).to_contain_text("oponent")
    expect(page.locator(".checked .problem").first).to_be_visible()
    (mine,) = [game["id"] for game in server.get("games")["games"] if game["name"] == "mine"]
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("h1")).to_have_text("Games")
    assert server.ask(f"games/{mine}")[0] == 404
    open_match(page, server.start(server.get("games?name=mine.kif", misspelt.encode())["id"], "legal", "legal"))
    expect(page.locator(".notes")).to_contain_text("goes round in a circle")
    page.keyboard.press("End")
    expect(page.locator(".status")).to_have_text("Cut off, with no result")
