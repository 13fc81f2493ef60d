import itertools
import threading

import pytest

import gamemaster
import ggp
from ggp.runtime.quotas import usable_cores
from tests.support.players import Picky, named
from tests.support.processes import Server, run_python
from tests.support.rules import GAMBLE, THREE_ROLES
from tests.support.tournaments import count, records


def test_several_games_with_any_number_of_roles(tmp_path):
    games = ["tic_tac_toe", ggp.loads(THREE_ROLES), ggp.loads(GAMBLE)]
    report = gamemaster.tournament(games, ["random", "best=mcts:iterations=500", "random"], 10, tmp_path, seed=1)
    assert report.matches == report.planned == count(tmp_path) == 10 * (6 + 3 + 3)
    assert [row.player for row in report.standings][:1] == ["best"] and "best is stronger" in report.verdict
    assert {row["player"]: row["matches"] for row in report["standings"]} == {"best": 80, "random": 80, "random#2": 80}
    own = [x["goals"][x["players"].index("best")] for x in records(tmp_path) if "best" in x["players"]]
    assert report.standings[0].mean_goal == pytest.approx(sum(own) / 80)
    assert gamemaster.report(tmp_path) == report


def test_python_objects_from_a_script_without_a_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        """import ggp, gamemaster
class Counting(ggp.Player):
    matches = 0
    def start(self, game, role, seconds):
        self.matches += 1
    def choose(self, turn):
        return turn.legal[0] if self.matches == 1 else "used twice"
report = gamemaster.tournament(games=["tic_tac_toe"], players=[Counting(), "legal"], rounds=3, out="results")
print(*((row.player, row.mean_goal, row.errors) for row in report.standings))""",
        encoding="utf-8",
    )
    for _ in range(2):  # The second run finds the same tournament.
        result = run_python(script, cwd=tmp_path)
        assert result.stdout == "('Counting', 50.0, 0) ('legal', 50.0, 0)\n", result.stderr


def test_an_object_that_cannot_be_copied_is_refused(tmp_path):
    with pytest.raises(ggp.UsageError, match="start method"):
        gamemaster.tournament(["tic_tac_toe"], [Picky(note=threading.Lock()), "legal"], 1, tmp_path)


@pytest.mark.parametrize("fault", ["die", "freeze", "raise"])
def test_a_player_that_fails_loses_its_move_and_not_the_tournament(fault, tmp_path):
    players = [("flaky", named(f"Flaky:fault={fault},ply=2")), "legal"]
    report = gamemaster.tournament(["tic_tac_toe"], players, 2, tmp_path, playclock=1)
    assert report.matches == 4 and all(record["completed"] for record in records(tmp_path))
    assert {row.player: row.errors for row in report.standings} == {"flaky": 4, "legal": 0}


@pytest.mark.usefixtures("without_match_processes")
def test_a_mistake_in_a_players_name_can_be_corrected_in_the_same_folder(tmp_path):
    with pytest.raises(ggp.PlayerError, match="not a subclass"):
        gamemaster.tournament(["tic_tac_toe"], [named("NotAPlayer"), "legal"], 1, tmp_path)
    assert gamemaster.tournament(["tic_tac_toe"], [named("Last"), "legal"], 1, tmp_path).matches == 2


def test_a_remote_player_is_never_booked_twice(tmp_path):
    with Server(tmp_path, "--player", "legal") as server:
        players = [f"far={server.address}", "random", "legal"]
        report = gamemaster.tournament(["tic_tac_toe"], players, 6, tmp_path / "out", workers=2, scramble=True)
    assert report.matches == 36 and sum(row.errors for row in report.standings) == 0
    assert server.log.count("playing") == server.log.count("over after") == 24


def test_no_more_matches_run_at_once_than_the_cores_allow(tmp_path, caplog):
    diary = tmp_path / "diary"
    players = [named(f"Diary:path={diary}"), f"mcts:iterations=10,threads={usable_cores()}"]
    gamemaster.tournament(["tic_tac_toe"], players, 2, tmp_path / "out", workers=4)
    spans = sorted(tuple(map(float, x.split()[:2])) for x in diary.read_text("utf-8").splitlines() if x != "stop")
    assert all(earlier[1] < later[0] for earlier, later in itertools.pairwise(spans))
    assert "1 match at a time" in caplog.text


def test_a_worker_builds_a_game_once(tmp_path):
    class Stamper(ggp.Player):
        def choose(self, turn):
            turn.game.times_asked = getattr(turn.game, "times_asked", 0) + (not turn.history)
            turn.propose(turn.legal[0], iterations=turn.game.times_asked)

    gamemaster.tournament(["tic_tac_toe", "connect4"], [Stamper(), "legal"], 2, tmp_path, workers=1, scramble=True)
    assert [max(filter(None, x["iterations"][0])) for x in records(tmp_path)] == [1, 2, 1, 2, 3, 4, 3, 4]


@pytest.mark.parametrize(("first", "accepted"), [("mcts:iterations=200", "H1"), ("random", "H0")])
def test_the_sprt_stops_a_tournament_when_it_is_decided(first, accepted, tmp_path):
    def run(folder, workers):
        return gamemaster.tournament(
            ["tic_tac_toe"], [first, "random"], 5000, folder, seed=1, sprt=True, workers=workers
        )

    report = run(tmp_path / "one", 1)
    assert report.sprt.accepted == accepted and report.matches == 2 * report.sprt.rounds < 200
    assert run(tmp_path / "one", 1) == report
    assert run(tmp_path / "two", 2).sprt == report.sprt


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rounds": 0}, "rounds"),
        ({"rounds": 10**9}, "limit"),
        ({"workers": 0}, "workers"),
        ({"players": []}, "one player"),
        ({"players": ["legal"] * 3, "sprt": True}, "two players"),
    ],
)
def test_settings_that_make_no_sense_are_refused_before_anything_is_written(change, cause, tmp_path):
    settings = {"games": ["tic_tac_toe"], "players": ["legal", "random"], "rounds": 1, "out": tmp_path / "out"}
    with pytest.raises(ggp.UsageError, match=cause):
        gamemaster.tournament(**settings | change)
    assert not (tmp_path / "out").exists()
