import csv
import doctest
import re
import runpy
import shlex

import pytest

import gamemaster
import ggp
from tests.support.balance import first_role_in
from tests.support.commands import call
from tests.support.processes import run
from tests.support.shared import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SESSIONS = [page for page in PAGES if ">>> " in page.read_text(encoding="utf-8")]


@pytest.mark.parametrize("page", SESSIONS, ids=lambda page: page.name)
def test_the_examples_run(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert failed == 0 < tried


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert target.exists() and anchor in ["", *map(anchor_of, headings)], f"{path}#{anchor}"


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), "run scripts/write_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_page_needs_the_folder_beside_the_checkout(page):
    assert "../shared" not in page.read_text(encoding="utf-8")


def blocks_of(page):
    return re.findall(r"(?s)```(\w*)\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def test_quoted_code_is_that_of_the_example():
    quoted = next(text for kind, text in blocks_of("players.md") if kind == "python")
    assert quoted in (ROOT / "examples" / "own_selection.py").read_text(encoding="utf-8")


@pytest.mark.long
def test_the_way_from_a_player_to_a_verdict_is_as_told(tmp_path, with_plots):
    player = tmp_path / "sampler.py"
    output = ""
    for kind, text in blocks_of("from-a-player-to-a-verdict.md"):
        if kind == "python":
            player.write_text(text, encoding="utf-8")
        elif kind == "diff":
            player.write_text(patched(player.read_text(encoding="utf-8"), text), encoding="utf-8")
        elif kind == "sh":
            result = run(*shlex.split(text.replace("\\\n", "")), cwd=tmp_path)
            output = result.stdout + result.stderr
            assert result.returncode == ("--debug" in text), output
        else:
            assert shows(output, text), output
    assert player.read_text(encoding="utf-8") in (ROOT / "examples" / "first_player.py").read_text(encoding="utf-8")
    assert "accepts H1" in output and (tmp_path / "tuning" / "sweep.pdf").exists()


def shows(output, text):
    """Whether an output has these lines. One that ends in three dots may go on in any way."""
    words = " ".join(output.replace("|", " ").split())  # Where the output is not UTF-8, bars part a table's columns.
    return all(" ".join(line.removesuffix("...").split()) in words for line in text.splitlines())


def patched(text, diff):
    old, new = ("\n".join(line[1:] for line in diff.splitlines() if line[0] == sign) for sign in "-+")
    assert old in text
    return text.replace(old, new)


@pytest.mark.long
def test_the_way_from_an_idea_to_a_balanced_game_is_as_told(tmp_path):
    first = tmp_path / "crossing.kif"
    versions = iter([first, tmp_path / "crossing_pie.kif"])
    output = ""
    for kind, text in blocks_of("designing-a-game.md"):
        if kind == "lisp":
            first.write_text(text, encoding="utf-8")
        elif kind == "diff":
            next(versions).write_text(patched(first.read_text(encoding="utf-8"), text), encoding="utf-8")
        elif kind == "sh":
            result = call(*shlex.split(text), cwd=tmp_path)
            output = result.stdout
            assert result.returncode == 0, result.stderr
        else:
            assert shows(output, text), output
    assert (tmp_path / "playtest-crossing.html").exists()
    # The game is Hex. How much a playtest plays depends on the machine, so its findings are checked on set matches.
    plain, with_pie = (
        first_role_in(ggp.load(tmp_path / name), 256, 600) for name in ("crossing.kif", "crossing_pie.kif")
    )
    assert with_pie.high < plain.low > 55 and abs(with_pie.mean_goal - 50) < plain.mean_goal - 50


@pytest.mark.long
def test_a_course_runs_from_the_entries_to_the_marks_as_told(tmp_path):
    output = ""
    for kind, text in blocks_of("running-a-course.md"):
        if kind in ("python", "lisp", "toml"):
            path = tmp_path / text.split()[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        elif kind == "diff":
            path = tmp_path / "entries" / "cyd" / "player.py"
            path.write_text(patched(path.read_text(encoding="utf-8"), text), encoding="utf-8")
        elif kind == "sh":
            seed = ["--seed", 1, "--workers", 1, "--startclock", 1, "--playclock", 1] if "tournament" in text else []
            result = call(*shlex.split(text), *seed, cwd=tmp_path)
            output = result.stdout + result.stderr
            assert bool(result.returncode) == ("cannot play, so" in output), output
        else:
            assert shows(output, text), output
    with (tmp_path / "league" / "standings.csv").open(encoding="utf-8-sig") as file:
        marks = {row["player"]: row for row in csv.DictReader(file)}
    assert [marks["bob"][key] for key in ("rank", "forfeits", "replaced_share")] == ["5", "16", "1.0"]
    assert marks["ann"]["errors"] == marks["cyd"]["errors"] == "0" and (tmp_path / "site" / "index.html").exists()


def test_the_evaluation_file_in_the_manual_beats_the_general_evaluation(tmp_path):
    text = re.search(r"(?s)```lisp\n(.*?)```", (ROOT / "docs" / "players.md").read_text(encoding="utf-8"))[1]
    path = tmp_path / "material.eval"
    path.write_text(text, encoding="utf-8")
    record = gamemaster.match("checkers", [f"minimax:depth=4,eval={path}", "minimax:depth=2"])
    assert record.errors == [] and record.goals == [100, 0]


def test_the_game_in_the_manual_has_no_fault_and_is_won_by_the_first_player(tmp_path):
    path = tmp_path / "sticks.kif"
    path.write_text(next(text for kind, text in blocks_of("writing-rules.md") if kind == "lisp"), encoding="utf-8")
    checked = run("ggp", "check", path, "--strict", "--seconds", "0.1")
    assert checked.returncode == 0, checked.stdout
    solution = ggp.solve(ggp.load(path))
    assert solution.goals == [100, 0] and solution.moves[0] == ("(take 1)", "noop")
