"""Playtests of games whose answers are known. No assertion depends on how much is played in the time."""

import re

import pytest

import gamemaster
import ggp
from tests.support.balance import first_role_in
from tests.support.commands import call, call_json
from tests.support.rules import ENDLESS, after
from tests.support.shared import SHARED, needs_shared

COIN_TOSS = """(role left) (role right) (role random) (side heads) (side tails) (init calling)
(<= (legal left (call ?side)) (side ?side) (true calling)) (<= (legal left wait) (not (true calling)))
(legal right wait) (<= (legal random wait) (true calling)) (<= (legal random ?side) (side ?side) (not (true calling)))
(<= (next (called ?side)) (does left (call ?side)))
(<= (next hit) (true (called ?side)) (does random ?side))
(<= (next tossed) (true (called ?side)))
(<= (next edge) (true hit) (does random heads))
(<= terminal (true tossed))
(<= (goal left 100) (true hit)) (<= (goal left 0) (not (true hit)))
(<= (goal right 0) (true hit)) (<= (goal right 100) (not (true hit))) (goal random 0)"""

# Whoever could see the card would always name it.
GUESS = """(role guesser) (role random) (card 1) (card 2) (card 3) (card 4) (init dealing)
(<= (legal random (deal ?c)) (card ?c) (true dealing)) (<= (legal random wait) (not (true dealing)))
(<= (legal guesser wait) (true dealing)) (<= (legal guesser (name ?c)) (card ?c) (not (true dealing)))
(<= (next (hidden ?c)) (does random (deal ?c))) (<= (sees guesser dealt) (true dealing))
(<= (next right) (true (hidden ?c)) (does guesser (name ?c))) (<= (next over) (true (hidden ?c)))
(<= terminal (true over)) (<= (goal guesser 100) (true right)) (<= (goal guesser 0) (not (true right)))"""


def test_tic_tac_toe_is_a_draw_and_its_page_needs_no_other_file(tmp_path, with_plots):
    found = call_json("gamemaster", "playtest", "tic_tac_toe", "--seconds", 12, "--out", tmp_path / "new")
    assert found["proven"] == [50, 50] and [row["role"] for row in found["balance"]] == ["xplayer", "oplayer"]
    at_random = found["strengths"][0]
    # Random play gives 58.5% wins, 12.7% draws and 7.63 steps. These are four standard errors of 400 matches.
    assert at_random["balance"][0]["mean_goal"] == pytest.approx(64.8, abs=9)
    assert at_random["draws"]["mean"] == pytest.approx(0.127, abs=0.07)
    assert at_random["length"]["mean"] == pytest.approx(7.63, abs=0.3)
    assert found["draws"] > at_random["draws"]["high"] and found["shows_skill"] and found["unused_rules"] == []
    assert [row["proven"] for row in found["openings"]] == [50] * 9
    assert [stage["branching"] for stage in found["course"]] == list(range(9, 0, -1))
    assert "(not open)" in found["endings"][0]["rule"] and sum(x["share"] for x in found["endings"]) == pytest.approx(1)
    game = ggp.load("tic_tac_toe")
    assert game.goals(after(game, *found["typical"])) == (50, 50)
    page = (tmp_path / "new" / "playtest-tic_tac_toe.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("Depth of skill", "A typical match", "each first move", "Step 9"))
    assert not re.search(r"<script|src=|https?://", page)


def test_a_coin_toss_shows_no_skill_and_its_dead_rule_is_named():
    found = gamemaster.playtest(ggp.loads(COIN_TOSS), seconds=4, seed=1)
    assert not found.shows_skill and found.skill and found.proven == [50, 50]
    assert [(rule.line, rule.rule) for rule in found.unused_rules] == [(7, COIN_TOSS.splitlines()[6])]
    assert (found.length.least, found.length.most, found.choices.mean, found.draws) == (2, 2, 0.5, 0)


def test_the_players_do_not_see_what_is_hidden():
    found = gamemaster.playtest(ggp.loads(GUESS), seconds=6, seed=1)
    assert found.iterations > 0 and found.balance[0].low < 45 and not found.shows_skill
    assert found.draws is None is found.lead_changes


@needs_shared
def test_the_first_player_leads_at_pincer():
    assert first_role_in(ggp.load(SHARED / "faults" / "authoring" / "pincer5_conn.kif"), 1024, 64).low > 60


def test_real_differences_are_told_from_chance_and_names_stay_text(tmp_path):
    names = ["a&b", "twin", "lopsided"]
    texts = [COIN_TOSS, COIN_TOSS, COIN_TOSS.replace("(called ?side)) (does random ?side))", "(called ?side)))")]
    for name, text in zip(names, texts, strict=True):
        (tmp_path / f"{name}.kif").write_text(text.replace("left", "<i>"), encoding="utf-8")
    games = [f"{name}.kif" for name in names]
    found = call_json("gamemaster", "playtest", *games, "--seconds", 9, cwd=tmp_path)
    goals = {tuple(x["games"]): x["is_real"] for x in found["differences"] if x["measure"] == "Goal of player 1"}
    assert goals["a&b", "lopsided"] and goals["twin", "lopsided"]
    assert not any(x["is_real"] for x in found["differences"] if x["measure"] in ("Length", "Branching"))
    (page,) = (path.read_text(encoding="utf-8") for path in tmp_path.glob("*.html"))
    assert "a&amp;b" in page and "&lt;i&gt;" in page and "<i>" not in page


@pytest.mark.parametrize(
    ("rules", "cause"),
    [(ENDLESS, "cut off by a limit|more --seconds"), ("(role a) (legal a b) terminal (goal a 0)", "over before")],
    ids=["endless", "over"],
)
def test_a_game_without_results_gets_no_report(rules, cause, tmp_path):
    (tmp_path / "game.kif").write_text(rules, encoding="utf-8")
    result = call("gamemaster", "playtest", "game.kif", "--seconds", 2, cwd=tmp_path)
    assert result.returncode and re.search(cause, result.stderr) and not list(tmp_path.glob("*.html"))
