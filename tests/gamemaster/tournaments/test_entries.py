"""Entries that are broken, withdrawn or replaced, and the matches that they forfeit."""

import shutil

import pytest

import gamemaster
import ggp
from gamemaster.tournaments.entries import entrants_of
from tests.support.commands import call, call_json
from tests.support.processes import Server
from tests.support.shared import SHARED, needs_shared
from tests.support.tournaments import entry, read_records
from tests.support.wire import unused_port

RAISES = "raise ValueError('oops')"


def test_every_fault_is_named_at_once_and_nothing_is_played(tmp_path):
    entry(tmp_path / "class" / "sound")
    entry(tmp_path / "class" / "typo", "return (")
    entry(tmp_path / "class" / "two", more="class Other(ggp.Player): pass")
    (tmp_path / "class" / "empty").mkdir()
    absent = f"127.0.0.1:{unused_port()}"
    options = ["--games", "tic_tac_toe", "--players", "class", "mtcs", absent, "--rounds", 1, "--out", "out"]
    result = call("gamemaster", "tournament", *options, cwd=tmp_path)
    faults = dict(line.strip().split(": ", 1) for line in result.stderr.splitlines() if line.startswith("  "))
    assert result.returncode == 2 and list(faults) == ["empty", "two", "typo", "mtcs", absent]
    for fault, cause in zip(faults.values(), ["cannot read", "P, Other", "SyntaxError", "mcts", "nobody"], strict=True):
        assert cause in fault
    assert not (tmp_path / "out").exists()


def test_entries_are_named_by_their_folders_or_files(tmp_path):
    for name in ("in/Zoë a=b/player.py", "in/Zoë a=b/util.py", "in/bob/bot.py", "in/cyd.py", "in/__MACOSX/x.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    def named(text):
        return {entrant.label: entrant.text for entrant in entrants_of(text, tmp_path)}

    assert named("in") == {"Zoë a=b": "in/Zoë a=b/player.py", "bob": "in/bob/bot.py", "cyd": "in/cyd.py"}
    assert named("in/*/b*.py:P:depth=2") == {"bob": "in/bob/bot.py:P:depth=2"}
    assert named("in/*.py") == {"cyd": "in/cyd.py"} and list(named("in/Zoë a=b")) == ["Zoë a=b"]
    for text, cause in [("all=in", "label of one player"), ("out/*.py", "no file matches")]:
        with pytest.raises(ggp.UsageError, match=cause):
            named(text)


@needs_shared
def test_the_class_is_played_to_its_end_and_its_broken_players_come_last(tmp_path):
    shutil.copytree(SHARED / "faults" / "tournaments" / "course", tmp_path, dirs_exist_ok=True)
    options = ["--forfeit-missing", "--forfeit-after", 2, "--playclock", 0.5, "--out", "out"]
    report = call_json("gamemaster", "tournament", "class.toml", *options, cwd=tmp_path)
    assert [row["player"] for row in report["standings"][3:]] == ["hangs", "raises", "syntax_error"]
    assert report["matches"] == 30 and report["standings"][-1]["forfeits"] == 10


def test_errors_lose_a_match_only_if_that_is_asked_for(tmp_path):
    players = {"a": entry(tmp_path / "a", RAISES), "b": entry(tmp_path / "b", RAISES), "c": "legal"}
    lenient = gamemaster.tournament(["tic_tac_toe"], players, 1, tmp_path / "lenient", seed=1, workers=1)
    assert all(record.completed for record in read_records(tmp_path / "lenient"))
    assert {row.player: row.replaced_share for row in lenient.standings} == {"a": 1, "b": 1, "c": 0}
    assert f"% for {lenient.winner}" in lenient.verdict and "100% for" in lenient.verdict

    strict = gamemaster.tournament(["tic_tac_toe"], players, 1, tmp_path / "strict", forfeit_after=3, workers=1)
    between_the_two, _, against_c, *_ = read_records(tmp_path / "strict")
    assert (between_the_two.forfeited, between_the_two.goals) == (["xplayer", "oplayer"], [0, 0])
    assert (against_c.forfeited, against_c.goals, len(against_c.moves)) == (["xplayer"], [0, 100], 2)
    assert [(x.wins, x.draws, x.losses, x.forfeits) for x in strict.standings] == [(4, 0, 0, 0), *[(0, 0, 4, 4)] * 2]
    assert strict.winner == "c" and strict.notes == [] and strict.balance == []


@pytest.mark.usefixtures("without_match_processes")
def test_the_others_play_on_without_a_player_that_is_missing(tmp_path):
    players = ["random", "legal", "gone=nowhere.py:P"]
    report = gamemaster.tournament(["tic_tac_trio", "maze"], players, 1, tmp_path, forfeit_missing=True, seed=1)
    for record in (record for record in read_records(tmp_path) if "gone" in record.players):
        seat = record.players.index("gone")
        assert record.forfeited == [record.roles[seat]] and record.goals[seat] == 0
        assert record.completed == (record.game == "tic_tac_trio")
    assert (report.standings[-1].player, report.standings[-1].losses) == ("gone", 4)


@pytest.mark.usefixtures("without_match_processes")
def test_a_player_withdraws_and_returns_and_no_record_is_lost(tmp_path):
    def play(players, **more):
        return gamemaster.tournament(["tic_tac_toe"], players, 2, tmp_path, seed=1, **more)

    everybody = {"a": "random", "b": "legal", "c": "random"}
    play(everybody)
    before = read_records(tmp_path)
    with pytest.raises(ggp.UsageError, match="--withdraw NAME"):
        play({"a": "random", "b": "legal"})
    for report in (play({"a": "random", "b": "legal"}, withdraw=["c"]), play(everybody | {"c": "deleted.py:P"})):
        assert report.matches == report.planned == 4 and len(report.standings) == 2 and report.winner
    aside = list(map(gamemaster.read_record, tmp_path.glob("set_aside/*/*.json")))
    assert sorted([*read_records(tmp_path), *aside], key=lambda record: record.tournament["number"]) == before

    with pytest.raises(ggp.UsageError, match="cannot read"):
        play(everybody | {"c": "deleted.py:P"}, replace=["c"])
    assert play(everybody | {"c": "minimax:depth=9"}, replace=["c"]).winner == "c"


def test_a_new_version_plays_its_matches_again_but_only_if_it_is_sound(tmp_path):
    def play(**more):
        return gamemaster.tournament(["tic_tac_toe"], players, 1, tmp_path / "out", workers=1, **more)

    players = {"a": "random", "b": "legal", "late": entry(tmp_path / "late", "return (")}
    assert play(forfeit_missing=True).standings[-1].forfeits == 4
    before = read_records(tmp_path / "out")
    entry(tmp_path / "late", "return [")
    with pytest.raises(ggp.PlayerError, match="SyntaxError"):
        play(replace=["late"])
    assert read_records(tmp_path / "out") == before

    entry(tmp_path / "late")
    with pytest.raises(ggp.UsageError, match="--replace NAME"):
        play()
    report = play(replace=["late"])
    assert report.matches == 6 and not any(row.forfeits for row in report.standings) and report.notes == []
    assert read_records(tmp_path / "out")[:2] == before[:2] and len(list(tmp_path.glob("out/set_aside/*/*.json"))) == 4
    assert len(list(tmp_path.glob("out/sources/late-*/*.py"))) == 2

    (tmp_path / "late" / "player.py").unlink()
    with pytest.raises(ggp.UsageError, match=r"late: cannot read .* --withdraw NAME"):
        play()


def test_only_the_matches_of_a_remote_player_get_whole_seconds(tmp_path):
    with Server(tmp_path, "--player", "legal") as server:
        players = {"far": str(server.address), "a": "random", "b": "legal"}
        gamemaster.tournament(["tic_tac_toe"], players, 1, tmp_path / "out", startclock=9.5, playclock=4.1)
    clocks = {("far" in x.players, x.startclock, x.playclock) for x in read_records(tmp_path / "out")}
    assert clocks == {(True, 10, 5), (False, 9.5, 4.1)}
