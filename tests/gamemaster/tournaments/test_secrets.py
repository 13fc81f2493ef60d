"""No player can learn from one match what chance or a rival will draw in another."""

import json
import shutil
from pathlib import Path

import pytest

import gamemaster
import ggp
from gamemaster.matches.fixture import Clocks, GameRules
from gamemaster.matches.live_record import LiveRecord
from gamemaster.tournaments.plan import Plan, fit_for_workers
from gamemaster.tournaments.schedule import Schedule
from ggp.hosting.spec import parse_player
from tests.support.tournaments import records, schedule_of

pytestmark = pytest.mark.usefixtures("without_match_processes")

SAMPLE = Path(__file__).with_name("samples") / "format-2"
OLD_CUP = {"games": "kuhn_poker", "players": ["mine=chancer.py:Chancer", "random"], "openings": 1, "scramble": True}
LOTTERY = f"""(role one) (role two) (role random) (init drawing) {" ".join(f"(ticket {n})" for n in range(4))}
(<= (legal random (draw ?n)) (ticket ?n)) (legal one wait) (legal two wait)
(<= (sees one (drawn ?n)) (does random (draw ?n)))
(<= (next betting) (true drawing)) (<= (next over) (true betting)) (<= terminal (true over))
(goal one 50) (goal two 50) (goal random 0)"""


class Noting(ggp.Player):
    def choose(self, turn):
        self.draw = turn.rng.random()
        return turn.legal[0]


def fixtures(seats, players, gauntlet=False, sweep=()):
    game = GameRules("game", "", "", tuple("xyz"[:seats]))
    entrants = fit_for_workers(list(map(parse_player, players)))
    plan = Plan((game,), entrants, 3, Clocks(1, 1), True, gauntlet, None, sweep=dict.fromkeys(sweep, ()))
    return list(Schedule(plan, [plan.stage()]).fixtures("cup", 7))


@pytest.mark.parametrize("player", ["127.0.0.1:9147", f"{SAMPLE}/chancer.py:Chancer", f"auto:models={SAMPLE}"])
@pytest.mark.parametrize("seats", [1, 2, 3])
@pytest.mark.parametrize("design", [{}, {"gauntlet": True}, {"sweep": ["me", "a"]}])
def test_a_player_that_could_remember_has_no_seed_of_another_match(player, seats, design):
    listed = fixtures(seats, [f"me={player}", "a=random", "b=random", "c=legal"], **design)
    seeds = [fixture.seed for fixture in listed]
    own = [fixture for fixture in listed if any(entrant.label == "me" for entrant in fixture.players)]
    assert own and all(seeds.count(x.seed) == 1 and x.scramble_seed not in (7, x.seed) for x in own)


def test_another_pairing_gets_other_seeds_from_the_same_seed():
    one, other = ({x.seed for x in fixtures(2, ["127.0.0.1:9147", rival])} for rival in ("random", "legal"))
    assert one.isdisjoint(other)


@pytest.mark.parametrize("openings", [None, 1, [[["wait", "wait", f"(draw {n})"]] for n in range(4)]])
def test_no_earlier_deal_tells_the_next(tmp_path, openings):
    players = [Noting(), "legal"]
    gamemaster.tournament(ggp.loads(LOTTERY), players, 40, tmp_path, openings=openings, seed=1, debug=True)
    deals = [record["moves"][0][2] for record in records(tmp_path)]
    for gap in (1, 2, 8):  # The other seat, the round before, and a whole turn of the four openings.
        again = [deals[place] == deals[place + gap] for place in range(0, len(deals) - gap, 2)]
        assert 0.05 < sum(again) / len(again) < 0.5


def test_a_block_keeps_an_opening_that_hides_nothing_and_is_one_observation(tmp_path):
    report = gamemaster.tournament("connect_four", [Noting(), "random"], 3, tmp_path, openings=3, debug=True)
    played = records(tmp_path)
    assert len({str(x["moves"][:3]) for x in played}) == len({x["tournament"]["observation"] for x in played}) == 3
    assert len({x["seed"] for x in played}) == 6 and gamemaster.report(tmp_path) == report


def test_the_players_of_a_puzzle_are_still_compared(tmp_path):
    report = gamemaster.tournament("maze", [Noting(), "random"], 3, tmp_path, debug=True)
    assert [row.matches for row in report.cross] == [3, 3]


def test_a_users_generator_is_not_made_from_the_seed_of_the_match(monkeypatch):
    seen = []
    create = ggp.hosting.driver.PlayerDriver.__init__

    def note_seed(driver, player, build, role, seed, *rest):
        seen.append(seed)
        create(driver, player, build, role, seed, *rest)

    monkeypatch.setattr(ggp.hosting.driver.PlayerDriver, "__init__", note_seed)
    one = Noting()
    other = Noting()
    again = Noting()
    record = gamemaster.match("kuhn_poker", [one, other], seed=5, scramble=True, debug=True)
    assert len({5, record.scramble_seed, *seen}) == 4
    gamemaster.match("kuhn_poker", [again, Noting()], seed=record.seed, scramble=True, debug=True)
    assert again.draw == one.draw


def test_the_file_of_a_running_match_has_no_seed(tmp_path):
    live = LiveRecord(tmp_path)
    live.post(gamemaster.match("tic_tac_toe", ["legal", "legal"], seed=5, scramble=True))
    posted = gamemaster.read_record(next(tmp_path.glob(".running-*.json")))
    live.take_down()
    assert (posted.seed, posted.scramble_seed) == (0, None) and posted.moves


def test_a_default_seed_is_too_long_to_be_found_by_trying():
    assert max(gamemaster.match("tic_tac_toe", ["legal", "legal"]).seed for _ in range(4)) > 2**55


@pytest.mark.parametrize("lost", [[2, 3], [3, 4]])
def test_a_folder_of_format_2_resumes_as_it_was_scheduled_and_grows_with_new_seeds(tmp_path, monkeypatch, lost):
    monkeypatch.chdir(shutil.copytree(SAMPLE, tmp_path / "sample"))
    out = Path("cup")
    manifest = out.joinpath("tournament.json").read_bytes()
    stored = records(Path("cup"))
    assert gamemaster.report(out).matches == 4
    for number in lost:
        (out / "matches" / f"{number:06}.json").unlink()
    gamemaster.tournament(**OLD_CUP, rounds=2, out=out, workers=1)
    assert (out / "tournament.json").read_bytes() == manifest
    (out / "matches" / "000004.json").unlink()
    gamemaster.tournament(**OLD_CUP, rounds=3, out=out, workers=1)
    *old, fifth, sixth = records(out)
    assert schedule_of(old) == schedule_of(stored)
    grown = json.loads((out / "tournament.json").read_bytes())
    assert grown["format"] == 3 and [stage["keeps_secrets"] for stage in grown["stages"]] == [False, False, True]
    assert fifth["seed"] != sixth["seed"]
