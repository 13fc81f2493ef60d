import doctest
import re
import shlex

import pytest

import gamemaster
from tests.support.processes import run
from tests.support.shared import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/analysis.md", "docs/environments.md"])
def test_the_examples_run(page):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert failed == 0 < tried


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert target.exists() and anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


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
            old, new = (line[1:] for line in text.splitlines())
            player.write_text(player.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        elif kind == "sh":
            result = run(*shlex.split(text.replace("\\\n", "")), cwd=tmp_path)
            output = result.stdout + result.stderr
            assert result.returncode == ("--debug" in text), output
        else:
            assert all(line in output for line in text.splitlines()), output
    assert player.read_text(encoding="utf-8") in (ROOT / "examples" / "first_player.py").read_text(encoding="utf-8")
    assert "accepts H1" in output and (tmp_path / "tuning" / "sweep.pdf").exists()


def test_the_evaluation_file_in_the_manual_beats_the_general_evaluation(tmp_path):
    text = re.search(r"(?s)```lisp\n(.*?)```", (ROOT / "docs" / "players.md").read_text(encoding="utf-8"))[1]
    path = tmp_path / "material.eval"
    path.write_text(text, encoding="utf-8")
    record = gamemaster.match("checkers", [f"minimax:depth=4,eval={path}", "minimax:depth=2"])
    assert record.errors == [] and record.goals == [100, 0]
