"""Video games on the page."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

import gamemaster
from ggp.library import bundled_video_games, bundled_video_levels
from tests.support.pages import open_match, save
from tests.support.processes import environment

RULES = bundled_video_games()["crates"].read_text(encoding="utf-8")
LEVEL = "wwwwww\nwA.chw\nwwwwww\n"


def upload_two(server, first, second):
    (first_name, first_text), (name, text) = first, second
    query = f"name={name}&rules_name={first_name}&rules_bytes={len(first_text)}"
    return server.ask(f"games?{query}", (first_text + text).encode())


def test_the_bundled_games_are_listed_with_their_levels(server):
    assert set(bundled_video_games()) <= {game["id"] for game in server.get("games")["games"]}
    game = server.get("games/crates_lvl1")
    assert game["levels"] == list(bundled_video_levels("crates"))
    assert (game["scene"]["screen"]["columns"], game["scene"]["screen"]["rows"]) == (11, 7)
    assert "A gate takes a key" in game["about"]


def test_showing_a_video_game_in_the_list_loads_none_of_its_kernels():
    code = "from gamemaster.web.app import *; WebApp(None).game('beekeeper'); import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], env=environment(), text=True).split()
    assert "ggp.vgdl.outlook" in loaded
    assert "ggp.vgdl.engine" not in loaded


def test_a_game_in_the_folder_is_listed_once_and_other_texts_are_not(server):
    files = {"dock": RULES, "dock_lvl0": LEVEL, "dock_lvl10": "A.ch", "dock_lvl2": "Ach", "notes": "Some words"}
    for name, text in files.items():
        (server.folder / f"{name}.txt").write_text(text, encoding="utf-8")
    (game,) = [game for game in server.get("games")["games"] if game["origin"] == "folder"]
    levels = server.get(f"games/{game['id']}")["levels"]
    assert [server.get(f"games/{level}")["scene"]["screen"]["columns"] for level in levels] == [6, 3, 4]


@pytest.mark.parametrize("order", [1, -1])
def test_rules_and_a_level_are_uploaded_in_either_order(server, order):
    _, game = upload_two(server, *[("quay.txt", RULES), ("quay_lvl3.txt", LEVEL + "w?w")][::order])
    (problem,) = server.get(f"games/{game['id']}")["problems"]
    assert problem["heading"].startswith("quay_lvl3.txt:4:2: warning")
    assert problem["excerpt"] == ["w", "?w"]
    assert problem in server.get(f"games/{game['id']}/check")["problems"]


@pytest.mark.parametrize(
    ("rules", "level", "cause", "excerpt"),
    [
        (RULES.replace("Passive", "Pasive"), LEVEL, "no class called Pasive", "Pasive"),
        (RULES, "w.cw", "avatar", "w.cw"),
    ],
)
def test_a_fault_is_shown_in_the_file_that_has_it(server, rules, level, cause, excerpt):
    _, refusal = upload_two(server, ("a.txt", rules), ("a_lvl0.txt", level))
    assert cause in refusal["error"]
    assert refusal["problems"][0]["excerpt"][1].startswith(excerpt)


@pytest.mark.parametrize(("name", "text", "lacks"), [("a.txt", RULES, "levels"), ("a_lvl0.txt", LEVEL, "rules")])
def test_half_a_game_is_refused(server, name, text, lacks):
    assert server.ask(f"games?name={name}", text.encode())[1]["error"].endswith(f"its {lacks}")


def test_a_lost_game_with_a_score_is_no_draw(server):
    record = gamemaster.match("beekeeper", ["loser=legal"], seed=1)
    save(server.folder / "lost.json", record.to_json())
    (found,) = server.get("records?player=loser&result=lost")["matches"]
    assert (found["score"], 0 < found["goals"][0] < 100) == (record.score, True)
    counters = server.get(f"matches/{found['id']}/frames/{found['steps']}")["scene"]["counters"]
    assert [counter["value"] for counter in counters[:2]] == [str(found["steps"]), str(record.score)]


def test_only_a_game_without_chance_is_offered_for_analysis(server):
    puzzle, lucky = (server.start(game, "legal") for game in ("crates", "lighthouse"))
    assert [server.await_turn(match)["has_analysis"] for match in (puzzle, lucky)] == [True, False]
    assert server.ask(f"{lucky}/analysis", {})[0] == 403


def test_a_person_plays_in_real_time_and_can_pause(server, page):
    game = server.get("games?name=one.txt", f"{RULES}--- level ---\n{LEVEL}".encode())
    match = server.start(game["id"], "human")
    open_match(page, match)
    status = page.get_by_role("status").first
    expect(status).to_have_text("Press a key to go")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => document.querySelector('.scene').dataset.step >= 3")
    page.keyboard.press("p")
    expect(status).to_have_text("Press a key to go")
    expect(page.locator('[data-sprite="avatar"]')).to_have_attribute("transform", "translate(200 100)")
    page.keyboard.press("d")
    expect(status).to_have_text("Won, with a score of 1")
    first, *idle, last = (joint[0] for joint in server.get(match)["moves"])
    assert (first, set(idle), last) == ("right", {"nil"}, "right")
    page.goto("/#/matches?game=one")
    expect(page.locator(".rows a")).to_contain_text("won, score 1")
