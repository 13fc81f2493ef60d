import io
import json

import pytest

import ggp
from ggp.boards.finding import artist_for
from ggp.boards.text import print_scene
from ggp.core.game import facts_of
from ggp.library import bundled_games, find_source
from ggp.reasoner.game import rules_of
from tests.support.commands import call
from tests.support.processes import run


def first_scene(game, path=None):
    return artist_for(game, path).scene(facts_of(game.initial))


@pytest.fixture
def rulesheet(tmp_path):
    path = tmp_path / "mine.kif"
    path.write_text(find_source("dodgem").text + "(extra fact)", encoding="utf-8")
    return path


@pytest.mark.parametrize("name", bundled_games())
def test_a_bundled_game_finds_its_hints_from_its_rules_alone(name):
    scene = first_scene(ggp.loads(rules_of(ggp.load(name, "prover")).kif, "prover"))
    assert scene.is_hinted and len(scene.boards[0].centres()) > 1


def test_a_game_that_was_changed_does_not_get_the_hints_of_its_original(rulesheet):
    assert not first_scene(ggp.load(rulesheet, "prover"), rulesheet).is_hinted


def test_hints_give_glyphs_colours_and_the_direction_of_the_axes(rulesheet):
    hints = 'top_down = true\nroles = { BLACK = "#123456" }\n[pieces]\n"(cell ?y ?x black)" = { glyph = "♞" }\n'
    rulesheet.with_suffix(".hints.toml").write_text(hints, encoding="utf-16")
    game = ggp.load(rulesheet, "prover")
    scene = first_scene(game, rulesheet)
    assert [(look.glyph, look.colour) for look in scene.looks] == [("♞", "#123456")]
    for encoding, line in [("utf-8", "1  .  ♞  ♞"), ("ascii", "1  .  B  B")]:
        stream = io.TextIOWrapper(io.BytesIO(), encoding)
        print_scene(scene, game.roles, stream, indent=0)
        stream.seek(0)
        assert stream.readline().rstrip() == line


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        ("style = ", "Invalid value"),
        ('color = "#000000"', "did you mean colour"),
        ('colour = "url(x)"', "must be a colour"),
        ('[pieces]\n"(cell ?a ?b)" = {}', "needs the arguments ?x and ?y"),
        ('[pieces]\n"(nothing ?x ?y)" = {}', "none of its pieces"),
        ('rules = "(<= (p ?x) q"\n[pieces]\n"(cell ?x ?y ?z)" = {}', "in its rules"),
    ],
)
def test_faulty_hints_are_named_and_done_without(rulesheet, hints, cause, monkeypatch):
    warnings = []
    monkeypatch.setattr("logging.Logger.warning", lambda _, text, *values: warnings.append(text % values))
    rulesheet.with_suffix(".hints.toml").write_text(hints, encoding="utf-8")
    assert len(first_scene(ggp.load(rulesheet, "prover"), rulesheet).pieces) == 4
    assert len(warnings) == 1 and cause in warnings[0]


def test_ggp_show_draws_the_board_above_the_facts():
    lines = run("ggp", "show", "tic_tac_toe", "--after", "(mark 1 3) (mark 2 2)").stdout.splitlines()
    assert [line.strip() for line in lines[:5]] == ["1  .  .  X", "2  .  O  .", "3  .  .  .", "1  2  3", "Facts"]


def test_hints_say_what_they_have_matched(tmp_path):
    path = tmp_path / "game.kif"
    path.write_text(find_source("tic_tac_toe").text, encoding="utf-8")
    hints = 'hide = ["contrl"]\n[pieces]\n"(cell ?x ?y x)" = {}\n"(cel ?x ?y o)" = {}\n"(cell ?x ?y)" = {}'
    path.with_suffix(".hints.toml").write_text(hints, encoding="utf-8")
    found = json.loads(call("ggp", "check", path, "--seconds", 0.05, "--engine", "prover", "--json").stdout)["hints"]
    assert [entry["matches"] for entry in found] == [9, 0, 0, 0]
    assert all(
        text in x["remark"] for x, text in zip(found[1:], ["mean cell", "look like", "mean control"], strict=True)
    )
    assert "(cel ?x ?y o): the rules have no cel (did you mean cell?)" in run("ggp", "show", path).stderr
