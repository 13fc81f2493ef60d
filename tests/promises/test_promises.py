"""What has been released keeps working, and what it has stored still opens. The samples were made by a release."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import gamemaster
import ggp
from ggp.hosting.spec import parse_player
from tests.support.processes import run_python
from tests.support.rules import after
from tests.support.shared import ROOT

SAMPLES = Path(__file__).with_name("samples")
RELEASED = json.loads(Path(__file__).with_name("surface.json").read_bytes())


def test_the_bench_signature():
    """A change that is meant to change play gives the new number here."""
    result = run_python(ROOT / "scripts" / "signature.py")
    assert result.stdout.endswith("Signature: 67087883\n"), result.stdout + result.stderr


@pytest.mark.parametrize("part", ["python_names", "flags", "json_keys"])
def test_nothing_of_the_public_surface_is_lost(part):
    found = run_python("-c", f"from tests.promises import surface; print(*surface.{part}(), sep='\\n')")
    assert set(RELEASED[part]) - set(found.stdout.splitlines()) == set(), found.stderr


@pytest.mark.parametrize(("player", "defaults"), RELEASED["players"].items())
def test_every_option_of_a_player_keeps_its_name_and_its_default(player, defaults):
    given = {name: value for name, value in defaults.items() if value is not None}
    plain, spelt_out = (parse_player(x).source for x in (player, f"{player}:{_written(given)}"))
    assert plain.options == spelt_out.options
    for name in defaults.keys() - given.keys():
        value = {"eval": "dodgem", "mast": 0.5}.get(name, 1)
        assert parse_player(f"{player}:{name}={value}").source.options != plain.options


def _written(options):
    return ",".join(f"{name}={value}" for name, value in options.items())


def test_a_pickled_state_and_move():
    state, move = pickle.loads((SAMPLES / "state.pickle").read_bytes())
    for game in (ggp.load("tic_tac_toe", engine) for engine in ("prover", "circuit")):
        assert state == after(game, "(mark 2 2)") and move.args == ("1", "1")
        assert game.next(state, move) == after(game, "(mark 2 2)", "(mark 1 1)")


def test_a_record_opens_whole_and_its_seed_gives_the_same_match():
    path = SAMPLES / "record-1.json"
    record = gamemaster.read_record(path)
    assert json.loads(path.read_bytes()).items() <= record.to_json().items()
    again = gamemaster.match(ggp.loads(record.rules), record.player_specs[:2], seed=record.seed, scramble=True)
    assert (again.moves, again.percepts, again.goals) == (record.moves, record.percepts, record.goals)


def test_a_tournament_resumes_with_the_matches_that_the_release_played(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "samples"))
    lost = {path: json.loads(path.read_bytes()) for path in sorted(Path("gauntlet-1/matches").iterdir())[1::2]}
    for path in lost:
        path.unlink()
    players = ["random", "cautious=cautious.py:Cautious", "minimax:depth=2"]
    assert gamemaster.tournament(["tic_tac_toe", "kuhn_poker"], players, 1, "gauntlet-1", gauntlet=True).matches == 8
    for path, old in lost.items():
        new = json.loads(path.read_bytes())
        assert all(new[key] == old[key] for key in ("id", "tournament", "seed", "players", "moves", "goals"))


def test_a_model_of_format_1_gives_the_values_that_it_gave_and_learns_more(tmp_path):
    folder = shutil.copytree(SAMPLES / "models-1", tmp_path / "models")
    record = gamemaster.match("tic_tac_toe", [f"learner:models={folder},iterations=1", "legal"])
    assert [values[0] for values in record.values[::2]] == pytest.approx([74.6, 94.8, 100.0], abs=0.2)
    assert ggp.train("tic_tac_toe", folder, games=1).games > 5000
