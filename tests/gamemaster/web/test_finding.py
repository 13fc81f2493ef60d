"""Finding a match among many, and following tournaments."""

import re
import sys

import pytest
from playwright.sync_api import expect

import gamemaster
from tests.support.commands import call, call_json
from tests.support.pages import facts_on_the_board, record_of, save
from tests.support.tournaments import spawn

pytestmark = pytest.mark.usefixtures("without_match_processes")

WAITING_PLAYER = """import os, time, ggp
class Waiting(ggp.Player):
    def choose(self, turn):
        while os.path.exists({gate!r}):
            time.sleep(0.02)
        time.sleep(0.02)
        return turn.rng.choice(turn.legal)
"""


@pytest.fixture(scope="module")
def many(server):
    """120 matches in nested folders. zoe plays every third, second in every sixth, and errs in every thirtieth."""
    record = record_of("tic_tac_toe", "a", "b")
    for number in range(120):
        players = ["ann", "bob"] if number % 3 else ["zoe", "bob"] if number % 6 else ["ann", "zoe"]
        errors = [{"step": 2, "role": "oplayer", "kind": "timeout", "message": "late"}] * (number % 30 == 0)
        own = {"id": str(number), "players": players, "errors": errors, "started": f"2020-01-01T00:00:00.{number:03}Z"}
        save(server.folder / "many" / str(number % 4) / "deep" / "down" / f"{number}.json", record | own)


def total(page):
    return page.locator(".total b")


def test_filters_narrow_the_list_and_are_in_the_address(page, many):
    page.goto("/#/matches?player=zoe")
    expect(total(page)).to_have_text("40 matches")
    page.locator("[name=result]").select_option("lost")
    expect(total(page)).to_have_text("20 matches")
    page.get_by_label("With errors").check()
    expect(page.locator(".rows .tag.errors")).to_have_count(4)
    assert page.url.endswith("#/matches?player=zoe&result=lost&errors=1")
    page.reload()
    expect(total(page)).to_have_text("4 matches")
    page.get_by_role("link", name="Show all").click()
    page.get_by_label("Search").press_sequentially("ZOE bob tic")
    expect(total(page)).to_have_text("20 matches")
    expect(page.get_by_label("Search")).to_be_focused()


def test_back_returns_to_the_same_place_and_a_reload_to_the_same_step(page, many):
    page.goto("/#/matches?q=2020-01-01")
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".pages")).to_contain_text("Page 2 of 3")
    row = page.locator(".rows a").nth(40)
    row.scroll_into_view_if_needed()
    page.wait_for_function("() => sessionStorage.getItem(history.state) > 0")
    place = row.bounding_box()
    link = row.get_attribute("href")
    row.click()
    page.get_by_role("slider").fill("3")
    expect(page).to_have_url(re.compile(r"\?step=3$"))
    page.reload()
    assert len(facts_on_the_board(page, 3)) == 3
    page.go_back()
    expect(row).to_have_attribute("href", link)
    assert row.bounding_box() == place


def test_a_new_match_moves_nothing_under_the_pointer_and_takes_no_focus(page, server):
    record = record_of("tic_tac_toe", "steady", "other")
    for number in range(3):
        save(server.folder / f"steady{number}.json", record | {"id": str(number)})
    page.goto("/#/matches?player=steady")
    row = page.locator(".rows a").nth(1)
    row.hover()
    row.focus()
    place = row.bounding_box()
    link = row.get_attribute("href")
    save(server.folder / "steady3.json", record | {"started": "2999-01-01T00:00:00Z"})
    (server.folder / "torn.json").write_text("{", encoding="ascii")
    expect(total(page)).to_have_text("4 matches")
    assert (row.get_attribute("href"), row.bounding_box()) == (link, pytest.approx(place, abs=1))
    page.mouse.move(5, 5)
    expect(page.locator(".rows a")).to_have_count(4)
    expect(page.locator(f".rows a[href='{link}']")).to_be_focused()


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs special rights there")
def test_all_that_lies_in_a_tournaments_folder_or_behind_a_link_is_listed(page, server, tmp_path):
    for folder in (server.folder / "results", server.folder / "results" / "second", tmp_path / "results"):
        gamemaster.tournament(["maze"], ["nested=legal", "random"], 1, folder, workers=1)
    (server.folder / "linked").symlink_to(tmp_path)
    (tmp_path / "loop").symlink_to(server.folder)
    save(server.folder / "results" / "friendly" / "one.json", record_of("maze", "nested"))
    save(server.folder / "results" / "base.json", {"matchId": "1"})
    page.goto("/#/matches")
    names = page.locator(".rows a[href^='#/tournament'] > b")
    expect(names.first).to_be_visible()
    assert {"results", "results/second", "linked/results"} <= set(names.all_inner_texts())
    page.get_by_text("cannot be listed").click()
    expect(page.locator(".problem")).to_contain_text("base.json is from ggp-base")
    assert server.get("records?player=nested")["total"] == 4


def test_a_tournament_has_the_reports_figures_and_each_leads_to_its_matches(page, server):
    folder = server.folder / "cup"
    gamemaster.tournament(["tic_tac_toe"], ["legal", "random", "other=random"], 4, folder, workers=1, seed=1)
    printed = [" ".join(line.split()) for line in call("gamemaster", "report", folder).stdout.splitlines()]
    page.goto("/#/matches")
    page.locator(".rows a", has_text="cup").first.click()
    expect(page.locator(".heading")).to_contain_text("finished24 of 24 matches")
    standings, cross = (page.locator(".panel", has_text=title).locator("tbody tr") for title in ("Standings", "Cross"))
    shown = [" ".join(row.split()) for row in standings.all_inner_texts() + cross.all_inner_texts()]
    assert len(shown) == 6 and set(shown) <= set(printed)
    for column in (1, 4, 5, 6):  # All its matches, and those won, drawn and lost.
        figure = standings.first.locator("td").nth(column).locator("a")
        query = figure.get_attribute("href").partition("?")[2]
        assert server.get(f"records?{query}")["total"] == int(figure.inner_text())
    cell = cross.first.locator("a").last
    matches = sum(map(int, re.search(r"\((.*)\)", cell.inner_text())[1].split("/")))
    cell.click()
    expect(total(page)).to_have_text(f"{matches} matches")
    page.go_back()
    page.wait_for_function("() => document.querySelector('.plots img')?.naturalWidth > 0")


def test_a_tournament_that_a_test_has_decided_is_finished_and_one_with_a_damaged_record_is_not(server):
    options = ["--games", "tic_tac_toe", "--players", "minimax", "random", "--rounds", 200, "--workers", 1]
    call_json("gamemaster", "tournament", *options, "--sprt", "0,400", "--out", server.folder / "sprt")
    gamemaster.tournament(["maze"], ["legal", "random"], 1, server.folder / "damaged", workers=1)
    (server.folder / "damaged" / "matches" / "000001.json").write_text("{", encoding="ascii")
    listed = {x["name"]: x for x in server.get("records")["tournaments"]}
    assert listed["sprt"]["status"] == "finished" and listed["sprt"]["played"] < 400
    assert [listed["damaged"][key] for key in ("status", "played", "planned")] == ["stopped", 1, 2]


def test_a_tournament_on_a_cluster_is_followed_until_it_is_stopped(page, server, cluster, tmp_path):
    (tmp_path / "waiting.py").write_text(WAITING_PLAYER.format(gate=str(tmp_path / "gate")), encoding="utf-8")
    gate = tmp_path / "gate"
    gate.touch()
    options = ["--games", "tic_tac_toe", "--players", "waiting.py:Waiting", "legal", "--rounds", 5000]
    options += ["--playclock", 600, "--out", server.folder / "far", "--scheduler", cluster[0]]
    with spawn("gamemaster", "tournament", *options, cwd=tmp_path) as runner:
        try:
            page.set_viewport_size({"width": 400, "height": 700})
            page.goto("/#/matches")
            page.locator(".rows a", has_text="far").first.click()
            expect(page.locator(".heading")).to_contain_text("running0 of 10,000 matches")
            gate.unlink()
            table = page.locator(".scrolling").first
            table.evaluate("table => table.scrollLeft = 120")
            earlier = page.locator(".progress").inner_text()
            expect(page.locator(".progress")).not_to_have_text(earlier, use_inner_text=True)
            assert table.evaluate("table => table.scrollLeft") == 120
        finally:
            runner.terminate()
            runner.communicate()
    expect(page.locator(".heading .tag")).to_have_text("stopped")
    expect(page.locator("progress")).to_have_count(0)


@pytest.fixture(scope="module")
def rivals(server):
    """cyd beats eve twice and cydney once, and loses to eve. All began at 03:00 UTC, the evening before in America."""
    record = record_of("tic_tac_toe", "a", "b")
    for number, players in zip((17, 170, 171, 117), ("cyd eve", "cyd eve", "cyd cydney", "eve cyd"), strict=True):
        place = {"id": "cup", "number": number, "round": 1, "block": 1}
        own = {"id": f"r{number}", "players": players.split(), "tournament": place, "started": "2017-03-02T03:00:00Z"}
        save(server.folder / "rivals" / f"{number}.json", record | own)


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("q=cyd&result=won", "3 matches"),
        ("q=cyd&result=lost", "1 match"),
        ("q=eve vs cyd&result=lost", "2 matches"),
        ("q=cyd vs eve", "3 matches"),
        ("q=cyd tic-tac-toe", "4 matches"),
        ("q=cyd %2317", "1 match"),
    ],
)
def test_a_search_means_what_it_says(page, rivals, query, count):
    page.goto(f"/#/matches?{query}")
    expect(total(page)).to_have_text(count)


def test_the_date_that_a_row_shows_finds_it_in_any_zone(browser, server, rivals):
    page = browser.new_page(base_url=server.url, timezone_id="America/Los_Angeles")
    page.goto("/#/matches?player=cydney")
    expect(page.locator(".rows a")).to_contain_text("2017-03-01 19:00")
    for date, count in [("2017-03-01", "1 match"), ("2017-03-02", "0 matches"), ("2017-03-01 19:00", "1 match")]:
        page.get_by_label("Search").fill(date)
        expect(total(page)).to_have_text(count)
    page.close()


def test_a_player_with_two_seats_has_the_results_that_the_report_counts(server):
    folder = server.folder / "trio"
    report = gamemaster.tournament(["tic_tac_trio"], ["ida=random", "jon=random"], 6, folder, workers=1, seed=1)
    for row in report.standings:
        totals = [server.get(f"records?player={row.player}&result={x}")["total"] for x in ("won", "drawn", "lost")]
        assert totals == [row.wins, row.draws, row.losses]


def test_the_tournaments_come_back_when_a_search_is_cleared(page, server):
    gamemaster.tournament(["maze"], ["kit=legal", "random"], 1, server.folder / "back", workers=1)
    page.goto("/#/matches?q=kit")
    expect(total(page)).to_have_text("1 match")
    expect(page.get_by_role("heading", name="Tournaments")).to_have_count(0)
    page.get_by_label("Search").fill("")
    expect(page.get_by_role("heading", name="Tournaments")).to_be_visible()


def test_a_knockout_is_shown_with_its_bracket_and_a_forfeit_as_one(page, server):
    players = {"<b>ann</b>": "legal", "gone": "nowhere.py:P"}
    out = server.folder / "final"
    gamemaster.tournament(["tic_tac_toe"], players, None, out, format="knockout", forfeit_missing=True)
    page.goto("/#/matches")
    page.get_by_role("link").filter(has_text="2 of 2 matches").filter(has_text="gone").click()
    bracket = page.get_by_alt_text("The bracket")
    assert "%26lt%3Bb%26gt%3Bann" in bracket.get_attribute("src")
    page.wait_for_function("image => image.naturalWidth > 0", arg=bracket.element_handle())
    page.get_by_role("link").filter(has_text="#1").click()
    expect(page.locator(".status")).to_contain_text("<b>ann</b> wins, and")
