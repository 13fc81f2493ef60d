import doctest
import re

import pytest

import gamemaster
from tests.support.shared import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert failed == 0 < tried


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert target.exists() and anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


@pytest.mark.parametrize(
    ("page", "example"), [("from-a-player-to-a-verdict.md", "first_player.py"), ("players.md", "own_selection.py")]
)
def test_quoted_code_is_that_of_the_example(page, example):
    quoted = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))[1]
    assert quoted in (ROOT / "examples" / example).read_text(encoding="utf-8")


def test_the_evaluation_file_in_the_manual_beats_the_general_evaluation(tmp_path):
    text = re.search(r"(?s)```lisp\n(.*?)```", (ROOT / "docs" / "players.md").read_text(encoding="utf-8"))[1]
    (path := tmp_path / "material.eval").write_text(text, encoding="utf-8")
    record = gamemaster.match("checkers", [f"minimax:depth=4,eval={path}", "minimax:depth=2"])
    assert record.errors == [] and record.goals == [100, 0]
