import csv
import shutil
from html.parser import HTMLParser

import pytest

import gamemaster
from tests.support.commands import call, call_json
from tests.support.processes import run

NAMES = ["=1+1", "<script>alert(1)</script>", "[red]$\\x$ 囲碁", "007"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, with_plots):
    """Four copies of `legal`: the first seat wins each match of both games."""
    out = tmp_path_factory.mktemp("report")
    gamemaster.tournament(["tic_tac_toe", "connect4"], [(name, "legal") for name in NAMES], 2, out)
    return out


def test_the_tables_count_by_game_by_seat_and_by_opponent(folder):
    report = call_json("gamemaster", "report", folder)

    def counts(table):
        return [(row["matches"], row["mean_goal"], row["wins"], row["draws"], row["losses"]) for row in report[table]]

    assert report["matches"] == 48 and "No verdict" in report["verdict"]
    assert counts("standings") == [(24, 50, 12, 0, 12)] * 4
    assert counts("by_game") == [(12, 50, 6, 0, 6)] * 8
    assert counts("cross") == [(8, 50, 4, 0, 4)] * 12
    assert {(row["role"], row["mean_goal"]) for row in report["by_seat"]} == {
        ("xplayer", 100),
        ("oplayer", 0),
        ("red", 100),
        ("yellow", 0),
    }
    assert [row["elo"] for row in report["standings"]] == pytest.approx([0] * 4, abs=1e-6)


def test_names_stay_text_in_the_terminal(folder):
    printed = run("gamemaster", "report", folder, PYTHONIOENCODING="utf-8").stdout
    assert all(name in printed for name in NAMES)


@pytest.mark.parametrize(("name", "rows"), [("standings.csv", 4), ("matches.csv", 96)])
def test_names_stay_text_in_a_spreadsheet(folder, name, rows):
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        players = [row["player"] for row in csv.DictReader(file)]
    assert len(players) == rows and set(players) == {"'=1+1", NAMES[1], NAMES[2], "'007"}


def test_the_page_stands_alone_and_names_stay_text_in_it(folder):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append(tag)
            links.extend(value for key, value in attributes if key.endswith(("href", "src")) and value[0] != "#")

        def handle_data(self, data):
            texts.append((tags[-1] if tags else "", data))

    tags = []
    links = []
    texts = []
    Reader().feed((folder / "report.html").read_text(encoding="utf-8"))
    assert "script" not in tags and links == [] and (tags.count("svg"), tags.count("table")) == (4, 5)
    assert all((place, name) in texts for name in NAMES for place in ("td", "th", "text"))


def test_a_copy_of_a_record_is_not_counted_twice(folder, tmp_path):
    copy = tmp_path / "copy"
    shutil.copytree(folder, copy)
    shutil.copy(copy / "matches" / "000001.json", copy / "matches" / "000001 - Copy.json")
    report = gamemaster.report(copy)
    assert report.matches == 48 and "is a copy" in report.notes[0]


def test_a_folder_of_single_matches(tmp_path):
    for players in (["a=legal", "b=legal"], ["a=legal", "b=legal"], ["b=legal", "a=legal"]):
        gamemaster.match("tic_tac_toe", players, out=tmp_path)
    (tmp_path / "other.json").write_text("{}", encoding="utf-8")
    report = gamemaster.report(tmp_path)
    assert [(row.player, row.wins, row.losses) for row in report.standings] == [("a", 2, 1), ("b", 1, 2)]
    assert report.planned is None and "other.json is not a match record" in report.notes[0]


@pytest.mark.parametrize(("name", "cause"), [("", "no tournament"), ("missing", "not a folder")])
def test_a_folder_without_results_is_a_wrong_call(tmp_path, name, cause):
    result = call("gamemaster", "report", tmp_path / name)
    assert result.returncode == 2 and cause in result.stderr
