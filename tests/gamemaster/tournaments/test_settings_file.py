import shutil

import pytest

import ggp
from gamemaster import Sprt
from gamemaster.tournaments.settings_file import read_settings
from tests.support import players
from tests.support.commands import call, call_json
from tests.support.rules import TIC_TAC_TOE

SETTINGS = """# A comment
games = ["own.kif", "connect4"]
rounds = 5
out = "results"
play_clock = 2
sprt = { elo0 = -10, elo1 = 10 }

[players]
"José" = "mine.py:Last"
other = "random"
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "own.kif").write_text(TIC_TAC_TOE, encoding="utf-8")
    shutil.copy(players.__file__, tmp_path / "mine.py")
    (tmp_path / "cup.toml").write_text(SETTINGS, encoding="utf-8")
    return tmp_path / "cup.toml"


def test_paths_count_from_the_file_and_options_override_it(path):
    report = call_json("gamemaster", "tournament", path, "--rounds", 1)
    assert report["matches"] == 4 and {row["player"] for row in report["standings"]} == {"José", "other"}
    assert report["sprt"]["elo0"] == -10 and (path.parent / "results" / "report.html").exists()


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_it_means_the_same_however_it_was_saved(path, encoding, line_end):
    plain = read_settings(path)
    path.write_bytes(SETTINGS.replace("\n", line_end).encode(encoding))
    assert read_settings(path) == plain and plain["sprt"] == Sprt(-10, 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ronds = 3", "did you mean rounds"),
        ('rounds = "3"', "rounds must be a whole number"),
        ("rounds = true", "rounds must be a whole number"),
        ("games = [1]", "games must be a list of names"),
        ("sprt = { elo = 3 }", "no option elo"),
        ("sprt = { elo1 = -3 }", "elo0 below elo1"),
        ('\nout = "C:\\Users\\me"', "line 2.*single quotes"),
        ("out = \u201cresults\u201d", "straight quotes"),
    ],
)
def test_a_mistake_is_named(path, text, cause):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ggp.UsageError, match=rf"cup\.toml: .*{cause}"):
        read_settings(path)


def test_what_is_missing_is_named():
    result = call("gamemaster", "tournament", "--games", "tic_tac_toe", "--rounds", 1)
    assert result.returncode == 2 and "--players, --out" in result.stderr
