"""The tables of the paper on EnHiC, on a tiny game of ours that stands in under the names of its games."""

import json
import statistics
import sys
import types
from collections import Counter

import pytest

from ggp.hosting.driver import PlayerDriver
from tests.support.corridor import RULES, corridor, level_text
from tests.support.processes import run_python
from tests.support.shared import ROOT

sys.path.append(str(ROOT / "scripts"))

from reproduction.enhic import paper, referee
from reproduction.enhic.design import CLOCKS, TICKS, Design, Match, Trial
from reproduction.enhic.logbook import Logbook
from reproduction.enhic.referee import DISQUALIFIED, LOST, STOPPED, WON, Result
from reproduction.enhic.tables import tables, verdict


def write_games(folder, rows):
    for game, level in rows.items():
        (folder / f"{game}.txt").write_text(RULES, encoding="utf-8")
        for number in paper.LEVELS:
            (folder / f"{game}_lvl{number}.txt").write_text(level_text(level), encoding="utf-8")


def result(ending):
    return Result(ending, score=1, ticks=10, late_moves=0, iterations=0)


def test_the_quoted_figures_add_up_to_the_papers_overall_ones():
    overall = {name: round(statistics.mean(figures[:10])) for name, figures in paper.VICTORIES.items()}
    assert [overall[name] for name in paper.TABLES[0].columns[:-1]] == [10, 13, 38, 22, 56, 56]
    assert [overall[name] for name in paper.TABLES[1].columns] == [30, 43, 49, 56]
    assert [round(statistics.mean(paper.VICTORIES["enhic"][x : x + 10])) for x in (10, 20)] == [15, 33]
    assert [round(statistics.mean(paper.SCORES["enhic"][x : x + 10]), 1) for x in (0, 10, 20)] == [16.9, 78.7, 47.8]


def test_each_pass_has_every_game_once_and_every_level_alike(tmp_path):
    design = Design(tmp_path, paper.GAMES, paper.LEVELS, 2, list(paper.PLAYERS), CLOCKS)
    trials = list(design.trials())
    assert len(set(trials)) == len(trials) == 30 * 5 * 2
    for first in range(0, len(trials), 30):
        assert {trial.game for trial in trials[first : first + 30]} == set(paper.GAMES)
        assert set(Counter(trial.level for trial in trials[first : first + 30]).values()) == {6}
    places = [trials.index(match.trial) for match in design.matches()]
    assert places == sorted(places) and Counter(places)[0] == 2 + 2 * 6 + 1 and Counter(places)[1] == 3


@pytest.mark.parametrize(
    ("wins", "said"), [((20, 5), " holds: "), ((5, 20), "does not hold: mcts beats enhic"), ((11, 9), "not settled")]
)
def test_the_verdict_goes_by_the_interval(wins, said):
    results = {
        Trial("zelda", 0, run): {
            x: result(WON if run < won else LOST) for x, won in zip(("enhic", "mcts"), wins, strict=True)
        }
        for run in range(25)
    }
    assert said in verdict(results)


def test_a_table_counts_only_trials_in_which_all_have_a_result(tmp_path):
    write_games(tmp_path, {"zelda": "AD"})
    design = Design(tmp_path, ["zelda"], [0], 3, ["random", "lookahead"], [TICKS])
    logbook = Logbook(tmp_path / "log", design)
    for match, ending in zip(design.matches(), [LOST, WON, WON, STOPPED, WON], strict=False):
        logbook.add(match, result(ending))
    victories = next(tables(design, Logbook(tmp_path / "log", design)))
    assert [cell.split()[0] for cell in victories.table[-1]] == ["Overall", "1", "0", "100", "[37]"]
    assert "1 played, of 3 asked for" in victories.note and "stopped 1 more" in victories.note
    write_games(tmp_path, {"zelda": "A.D"})
    changed = Design(tmp_path, ["zelda"], [0], 3, ["random", "lookahead"], [TICKS])
    assert "0 played" in next(tables(changed, Logbook(tmp_path / "log", changed))).note


@pytest.mark.parametrize(
    ("first_move", "expected"), [(0.039, (WON, 2, 0)), (0.045, (WON, 3, 1)), (0.051, (DISQUALIFIED, 0, 1))]
)
def test_a_late_move_is_nil_and_a_later_one_ends_the_match(monkeypatch, first_move, expected):
    spent = []
    choose = PlayerDriver.choose

    def slowly(*arguments):
        answer = choose(*arguments)
        spent.append(0 if spent else first_move)
        return answer

    monkeypatch.setattr(referee, "time", types.SimpleNamespace(process_time=lambda: sum(spent)))
    monkeypatch.setattr(PlayerDriver, "choose", slowly)
    played = referee.play(Match(Trial("zelda", 0, 0), "enhic"), corridor("A.D"))
    assert (played.ending, played.ticks, played.late_moves) == expected


def test_the_command_makes_the_four_tables_and_plays_only_what_is_missing(tmp_path):
    write_games(tmp_path, {"frogs": "A.D", "bait": "AwD", "pacman": "AD"})
    command = [ROOT / "scripts" / "reproduce.py", "--out", tmp_path / "out", "--video-games", tmp_path]
    command += ["--only", "enhic", "--games", "frogs", "bait", "pacman", "--runs", "1", "--clocks", "ticks"]
    first = run_python(*command, "--levels", "0")
    assert first.returncode == 0, first.stderr
    assert all(f"Table {x} at the framework's ticks: victories" in first.stdout for x in ("I", "II", "III", "IV"))
    assert "| bait | 1 | 0 (0 to 100) [8] |" in first.stdout and "| pacman | 1 | 100 (0 to 100) [0] |" in first.stdout
    log = tmp_path / "out" / "enhic.jsonl"
    torn = log.read_text(encoding="utf-8")[:-20]
    log.write_text(torn, encoding="utf-8")
    again = run_python(*command, "--levels", "0")
    assert again.stdout == first.stdout and again.stderr.startswith("1/1 pacman_lvl0 enhic:iterations=360: won")
    assert json.loads(log.read_text(encoding="utf-8").removeprefix(torn))["ending"] == WON
