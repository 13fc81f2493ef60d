"""The commands of `ggp`, given a video game."""

import pytest

import gamemaster
import ggp
from ggp.protocol.messages import MessageError, parse_message
from tests.support.commands import call, call_json
from tests.support.video_games import corridor, saved


def test_games_lists_them():
    listed = call_json("ggp", "games")
    assert "crates" in listed["games"] and "crates_lvl1" in listed["levels"]


def test_check_lists_the_problems_of_the_rules_and_of_all_their_levels(tmp_path):
    first, second = saved(tmp_path, "Acd", "A?d")
    rules = tmp_path / "hall.txt"
    rules.write_text(rules.read_text().replace("Door", "Door colour=RED"))
    found = call_json("ggp", "check", rules, "--seconds", 0.05)["problems"]
    assert [(x["file"], x["line"], x["severity"]) for x in found] == [
        (str(rules), 4, "warning"),
        (str(second), 2, "warning"),
    ]
    strict = call("ggp", "check", first, "--strict", "--seconds", 0.01)
    assert strict.returncode == 1 and f"{rules}:4:" in strict.stdout and "1 error, 0 warnings" in strict.stdout


def test_check_profiles_random_play(tmp_path):
    (level,) = saved(tmp_path, "Awd", ticks=3)
    profile = call_json("ggp", "check", level, "--seconds", 0.05)["profile"]
    assert [profile[key] for key in ("win_share", "min_depth", "max_depth", "mean_score", "cut_off")] == [0, 4, 4, 0, 0]


def test_check_warns_of_the_limit_of_sprites(tmp_path):
    (level,) = saved(tmp_path, "Awnwd", ticks=100)
    found = call_json("ggp", "check", level, "--seconds", 0.05)
    assert "10,000 sprites" in found["problems"][0]["message"] and found["profile"]["win_share"] is None


def test_show_sums_a_state_up(tmp_path):
    (level,) = saved(tmp_path, "Acwmwd")
    shown = call("ggp", "show", level, "--after", "(right (roll 5))").stdout
    assert "Score    3" in shown and "(roll 0) to (roll 1023)" in shown and len(shown.splitlines()) < 25


def test_perft_counts_no_path_past_a_win(tmp_path):
    (level,) = saved(tmp_path, "Ad")
    assert call_json("ggp", "perft", level, 3)["counts"] == [5, 4 * 5, 4 * 4 * 5]


@pytest.mark.parametrize(("cells", "goal"), [("cA  d", 100), ("cApd", 13)])
def test_solve_proves_the_best_goal(cells, goal):
    game = ggp.loads(corridor(cells))
    solution = ggp.solve(game, seconds=2, memory=32)
    state = game.initial
    for joint in solution.moves:
        state = game.next(state, joint)
    assert solution.proven and game.is_terminal(state) and solution.goals == [*game.goals(state)] == [goal]


def test_nothing_is_proven_of_what_lies_past_the_limit_of_sprites():
    """Only the pit ends this game before the nests are too many, and the door is further off than that."""
    game = ggp.loads(corridor("nwpA" + " " * 20 + "d", ticks=100))
    solution = ggp.solve(game, seconds=0.5, memory=64)
    analysis = ggp.analyse(game, seconds=0.3)
    assert not solution.proven and not analysis.is_exact and analysis.bounds[0][1] == 100


def test_a_record_is_analysed():
    record = gamemaster.match(ggp.loads(corridor("dAp", ticks=3)), ["legal"], after="nil")
    mistake = ggp.analyse_match(record, iterations=100).decisive
    assert (mistake.step, mistake.move, mistake.better, mistake.is_proven) == (4, "down", "left", True)


@pytest.mark.parametrize(
    "words",
    [
        "ggp convert crates",
        "ggp explain crates terminal",
        "ggp train crates --models models",
        "ggp analyse crates --models models",
        "ggp perft crates 1 --engine circuit",
        "ggp check crates --engine circuit --seconds 0.01",
        "gamemaster match crates minimax:eval=own.eval",
    ],
)
def test_what_needs_gdl_says_so_in_one_line(tmp_path, words):
    (tmp_path / "own.eval").write_text("(weight player 1 (true (cell 1 1 x)))")
    result = call(*words.split(), cwd=tmp_path)
    assert result.returncode and "in GDL" in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("form", ["({})", "{}"])
def test_a_server_refuses_it_by_name(form):
    with pytest.raises(MessageError, match="video game in VGDL"):
        parse_message(f"(START m player {form.format(corridor('Ad'))} 10 5)")
