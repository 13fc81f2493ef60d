import json
import shutil
import time
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamemaster
import ggp
from gamemaster.matches.fixture import Clocks, GameRules
from gamemaster.tournaments.plan import Plan, fit_for_workers
from gamemaster.tournaments.schedule import Schedule
from ggp.hosting.spec import parse_player
from tests.support.shared import ROOT
from tests.support.tournaments import count, records, spawn

pytestmark = pytest.mark.usefixtures("without_match_processes")

SMALL = {"games": ["tic_tac_toe"], "players": ["random", "legal"], "rounds": 2, "seed": 1, "workers": 1}
GAMES = [GameRules(f"game{seats}", "", "", tuple("xyz"[:seats])) for seats in (2, 1, 3)]
PLAYERS = fit_for_workers([parse_player(f"{name}=legal") for name in "abcdef"])


def stored(folder):
    return {path.name: path.read_bytes() for path in folder.glob("matches/*.json")}


def meetings(folder):
    return Counter((x["game"], x["tournament"]["round"], *x["players"]) for x in records(folder))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), st.integers(0, 2)), max_size=2), st.booleans())
def test_growth_keeps_every_match_and_adds_what_is_missing(steps, gauntlet):
    def meeting(fixture):
        return fixture.game.name, fixture.placement["round"], frozenset(player.label for player in fixture.players)

    size = (1, 3, 1)
    stages = []
    old = {}
    for step in [(0, 0, 0), *steps]:
        games, players, rounds = size = tuple(map(sum, zip(size, step, strict=True)))
        plan = Plan(tuple(GAMES[:games]), PLAYERS[:players], rounds, Clocks(1, 1), False, gauntlet, None)
        stages.append(plan.stage())
        schedule = Schedule(plan, stages)
        grown = list(schedule.fixtures("cup", 7))
        numbered = {fixture.placement["number"]: fixture for fixture in grown}
        assert sorted(numbered) == list(range(1, schedule.matches + 1)) and len(grown) == schedule.matches
        assert all(numbered[number] == fixture for number, fixture in old.items())
        assert Counter(map(meeting, grown)) == Counter(map(meeting, Schedule(plan, stages[-1:]).fixtures("cup", 7)))
        shared = [x for x in grown if gauntlet or len(x.game.seats) == 1]
        assert len({(meeting(x)[:2], x.seed) for x in shared}) == len({meeting(x)[:2] for x in shared})
        old = numbered


def test_more_rounds_players_and_games_play_only_what_is_missing(tmp_path):
    gamemaster.tournament(**SMALL, out=tmp_path, openings=1)
    before = stored(tmp_path)
    grown = SMALL | {"games": ["maze", "tic_tac_toe"], "players": ["new=random", "legal", "random"], "rounds": 3}
    report = gamemaster.tournament(**grown, out=tmp_path, openings=1)
    assert before.items() <= stored(tmp_path).items() and set(meetings(tmp_path).values()) == {1}
    assert report.matches == report.planned == 3 * (6 + 3) and gamemaster.report(tmp_path) == report
    with pytest.raises(ggp.UsageError, match="now lack maze"):
        gamemaster.tournament(**SMALL, out=tmp_path, openings=1)


def test_growth_that_has_played_nothing_can_be_taken_back(tmp_path):
    out = tmp_path / "out"
    gamemaster.tournament(**SMALL, out=out)
    path = tmp_path / "broken.py"
    path.write_text("raise ValueError", encoding="utf-8")
    with pytest.raises(ggp.PlayerError):
        gamemaster.tournament(**SMALL | {"players": ["random", "legal", f"{path}:P"]}, out=out)
    assert gamemaster.tournament(**SMALL, out=out).planned == 4


def test_an_undecided_sprt_goes_on_with_more_rounds(tmp_path):
    duel = SMALL | {"players": ["minimax:depth=2", "random"], "sprt": True}
    assert gamemaster.tournament(**duel, out=tmp_path / "grown").sprt.accepted is None
    grown, whole = (gamemaster.tournament(**duel | {"rounds": 200}, out=tmp_path / name) for name in ("grown", "whole"))
    assert grown.sprt == whole.sprt and grown.sprt.accepted == "H1"


def test_a_folder_of_the_release_grows_through_a_kill(tmp_path):
    samples = shutil.copytree(ROOT / "tests" / "promises" / "samples", tmp_path / "samples")
    out = samples / "gauntlet-1"
    players = "random cautious=cautious.py:Cautious minimax:depth=2 mcts:iterations=2000"
    before = stored(out)
    command = f"gamemaster tournament --games tic_tac_toe kuhn_poker --players {players} --rounds 3 --gauntlet".split()
    with spawn(*command, "--out", out, cwd=samples) as process:
        while count(out) < 18 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert count(out) < 36
    with spawn(*command, "--out", out, "--json", cwd=samples) as process:
        assert json.loads(process.communicate()[0])["matches"] == 36
    assert before.items() <= stored(out).items() and set(meetings(out).values()) == {1}
    assert len({record["id"] for record in records(out)}) == 36


def test_a_report_takes_several_folders(tmp_path):
    folders = [tmp_path / name for name in ("one", "two", "three")]
    gamemaster.tournament(**SMALL, out=folders[0])
    gamemaster.tournament(**SMALL | {"players": ["random=legal", "other=random"], "seed": 2}, out=folders[1])
    shutil.copytree(folders[0], folders[2])
    report = gamemaster.report(*folders[:2], out=tmp_path / "both")
    assert {row.player: row.matches for row in report.standings} == {"random": 8, "legal": 4, "other": 4}
    assert report.planned == 8 and "random is not the same in all the folders" in report.notes[0]
    assert Path(tmp_path / "both" / "report.html").exists() and gamemaster.report(folders).matches == 8


def test_folders_with_the_same_seed_are_no_more_evidence_than_one(tmp_path):
    for name in "ab":
        one = gamemaster.tournament(**SMALL | {"games": ["kuhn_poker"], "rounds": 20}, out=tmp_path / name)
    both = gamemaster.report(tmp_path / "a", tmp_path / "b")
    assert both.matches == 80 and both.standings[0].low == pytest.approx(one.standings[0].low)
