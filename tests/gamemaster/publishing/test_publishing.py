"""A published site, as a plain file server gives it."""

import functools
import http.server
import json
import re
import threading

import pytest
from playwright.sync_api import expect

import gamemaster
import ggp
from tests.support.commands import call
from tests.support.tournaments import entry
from tests.support.web import WebServer

MARKUP = "<img src=x onerror=alert(1)></td>"
LEAKY = "import os\nprint('SECRET LOG', os.getcwd())\nopen(os.path.abspath('no book.txt'))  # SECRET SOURCE"


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    home = tmp_path_factory.mktemp("course") / "Jo O'Teacher"
    players = [
        (MARKUP, "minimax:depth=9"),
        ("con", "legal"),
        entry(home / "ann", LEAKY),
        entry(home / "bob", "return ("),
    ]
    gamemaster.tournament(
        ["tic_tac_toe"], players, 3, home / "cup", format="swiss", forfeit_missing=True, seed=987654321
    )
    (home / "cup" / "matches" / "stray.json").write_text("{", encoding="ascii")
    return home / "cup"


@pytest.fixture
def visit(browser, tmp_path):
    """Serves `tmp_path`, and opens a page of the site in it. No request may fail, and no script."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    faults = []
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        page = browser.new_page(reduced_motion="reduce")
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        yield lambda path: (page.goto(f"http://127.0.0.1:{server.server_port}/site/{path}"), page)[1]
        page.close()
        server.shutdown()
    assert faults == []


def all_text(site):
    return "\n".join(f"{path.name} {path.read_text(encoding='utf-8')}" for path in site.rglob("*.*"))


def test_a_standing_leads_to_a_replay_and_back(cup, visit, tmp_path):
    assert call("gamemaster", "publish", cup, "--out", tmp_path / "site").returncode == 0
    page = visit("")
    expect(page.locator("svg.bracket")).to_contain_text("Round 3")
    page.get_by_role("link", name=MARKUP).first.click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.get_by_role("row").filter(has_text=re.compile("xplayercon")).get_by_role("link").click()
    expect(page.locator(".status")).to_have_text("xplayer to move")
    page.keyboard.press("End")
    expect(page.locator(".status")).to_have_text(f"{MARKUP} wins as xplayer")
    page.get_by_role("link", name="cup").click()
    page.get_by_role("link", name="ann/player.py:P").first.click()
    expect(page.locator("table").nth(1)).to_contain_text("FileNotFoundError")
    page.get_by_role("row").filter(has_text="bob/player.py:P").get_by_role("link").first.click()
    expect(page.locator(".status")).to_contain_text("ann/player.py:P wins, and")


@pytest.mark.parametrize("game", ["connect_four", "hex", "kuhn_poker", "crates"])
def test_a_replay_shows_what_the_live_page_does(game, visit, browser, tmp_path):
    players = ["random"] * len([role for role in ggp.load(game, "prover").roles if role != "random"])
    record = gamemaster.match(game, players, seed=1, out=tmp_path / "records")
    gamemaster.publish(tmp_path / "records", tmp_path / "site")
    with WebServer(tmp_path) as server, browser.new_page(reduced_motion="reduce") as live:
        (match,) = server.get("records")["matches"]
        for step in (len(record.moves) // 2, len(record.moves)):
            live.goto(f"{server.url}#/match/{match['id']}?step={step}")
            scenes = [
                x.locator(f".scene[data-step='{step}']") for x in (live, visit(f"replay.html#/match/1?step={step}"))
            ]
            assert scenes[0].inner_html() == scenes[1].inner_html() != ""


def test_logs_and_sources_come_and_go_as_asked_and_paths_never_come(cup, tmp_path):
    (tmp_path / "CNAME").write_text("kept", encoding="ascii")
    for is_asked in (True, False):
        gamemaster.publish(cup, tmp_path, logs=is_asked, sources=is_asked)
        text = all_text(tmp_path)
        assert ("SECRET LOG" in text) == ("SECRET SOURCE" in text) == ("Traceback" in text) == is_asked
        seed = gamemaster.read_record(cup / "matches" / "000001.json").seed
        assert not re.search(rf"Teacher|{cup.parents[1].name}|987654321|{seed}", text)
    assert (tmp_path / "CNAME").exists() and len(list(tmp_path.glob("matches/*.json"))) == 12


def test_a_record_cannot_point_a_log_at_another_file(tmp_path):
    gamemaster.match("tic_tac_toe", ["legal", "legal"], out=tmp_path / "records")
    (tmp_path / "marks.txt").write_text("SECRET", encoding="ascii")
    (path,) = tmp_path.glob("records/*.json")
    content = json.loads(path.read_bytes()) | {"logs": {"xplayer": "logs/../../marks.txt"}, "rules": ""}
    path.write_text(json.dumps(content), encoding="ascii")
    gamemaster.publish(tmp_path / "records", tmp_path / "site", logs=True)
    assert "SECRET" not in all_text(tmp_path / "site") and "cannot be replayed" in all_text(tmp_path / "site")


def test_no_folder_of_the_users_is_overwritten_or_exposed(cup, tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="ascii")
    for out, cause in [(tmp_path, "its own index.html"), (cup, "itself"), (cup.parent, "itself")]:
        with pytest.raises(ggp.UsageError, match=cause):
            gamemaster.publish(cup, out)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
