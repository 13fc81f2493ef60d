"""What users have stored still opens. Commit e4671fb wrote the samples under its name, and earlier ones the rest."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import gamemaster
import ggp
from ggp.reasoner.game import rules_of
from tests.support.rules import after
from tests.support.scenes import played
from tests.support.stanford import STICKS
from tests.support.tournaments import records, schedule_of

SAMPLES = Path(__file__).with_name("samples")
RELEASE = SAMPLES / "e4671fb"
CUP = {
    "games": "tic_tac_toe",
    "players": ["cautious=cautious.py:Cautious", "centre=minimax:depth=2,eval=centre.eval", "mcts:iterations=20"],
    "rounds": 1,
    "out": "cup",
    "openings": 1,
    "scramble": True,
    "workers": 1,
}


@pytest.fixture
def cup(tmp_path, monkeypatch):
    """A folder of format 2, which began with two players and grew to three."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "copy"))
    return Path("cup")


def lose_every_other_match(folder):
    for path in sorted(folder.glob("matches/*.json"))[1::2]:
        path.unlink()


def test_a_pickled_state_and_move(engine):
    state, move = pickle.loads((SAMPLES / "state.pickle").read_bytes())
    game = ggp.load("tic_tac_toe", engine)
    assert state == after(game, "(mark 2 2)") and move.args == ("1", "1")
    assert game.next(state, move) == after(game, "(mark 2 2)", "(mark 1 1)")


def test_a_pickled_game_is_on_its_engine_and_takes_the_state_that_was_pickled_with_it():
    game, state, move = pickle.loads((RELEASE / "game.pickle").read_bytes())
    assert isinstance(game, ggp.Game) and game.engine == "circuit"
    assert game.next(state, move) == after(game, "(mark 2 2)", "(mark 1 1)")


def test_a_pickled_video_game_plays_on_from_a_state_of_format_1():
    game, state = pickle.loads((SAMPLES / "video-state-1.pickle").read_bytes())
    seen = game.observe(state)
    assert (seen.tick, seen.score, seen.resources) == (45, -1, {"honey": 1})
    assert (seen.avatar.x, seen.avatar.y, seen.avatar.health) == (11, 5, 1)
    later = game.observe(played(game, "left " * 10, seed=1, state=state))
    assert (later.tick, later.score, later.avatar.x) == (55, 2, 1)


@pytest.mark.parametrize("path", [SAMPLES / "record-1.json", RELEASE / "cup" / "matches" / "000001.json"])
def test_a_record_opens_whole_and_its_moves_give_its_goals(path):
    record = gamemaster.read_record(path)
    assert json.loads(path.read_bytes()).items() <= record.to_json().items()
    game = ggp.loads(record.rules, "prover")
    assert list(game.goals(after(game, *record.moves))) == record.goals


def test_a_gauntlet_of_format_1_resumes_as_it_was_scheduled(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "samples"))
    folder = Path("gauntlet-1")
    schedule = schedule_of(records(folder))
    lose_every_other_match(folder)
    players = ["random", "cautious=cautious.py:Cautious", "minimax:depth=2"]
    report = gamemaster.tournament(["tic_tac_toe", "kuhn_poker"], players, 1, folder, gauntlet=True, workers=1)
    assert report.matches == 8 and schedule_of(records(folder)) == schedule


def test_a_grown_folder_of_format_2_resumes_as_it_was_scheduled(cup):
    stored = records(cup)
    lose_every_other_match(cup)
    assert gamemaster.report(cup).matches == 3
    assert gamemaster.tournament(**CUP).matches == 6
    resumed = records(cup)
    assert resumed[::2] == stored[::2] and schedule_of(resumed) == schedule_of(stored)
    assert [record["moves"][0] for record in resumed] == [record["moves"][0] for record in stored]


@pytest.mark.parametrize(
    ("name", "change"), [("centre.eval", "the evaluation file of centre"), ("cautious.py", "the file of cautious")]
)
@pytest.mark.usefixtures("without_match_processes")
def test_a_folder_of_format_2_notices_a_changed_file(cup, name, change):
    path = Path(name)
    path.write_bytes(path.read_bytes().replace(b"2", b"3"))
    with pytest.raises(ggp.UsageError, match=f"{change} has changed"):
        gamemaster.tournament(**CUP)
    assert change in gamemaster.tournament(**CUP, accept_changes=True).notes[0]
    assert gamemaster.tournament(**CUP).matches == 6


def test_a_model_gives_the_values_that_it_gave_and_learns_more(tmp_path):
    folder = shutil.copytree(RELEASE / "models", tmp_path / "models")
    game = ggp.load("tic_tac_toe")
    state = game.initial
    model = ggp.load_model(game, folder)
    values = []
    for _ in range(2):  # That version gave the value after its best move, against the first legal replies.
        state = max((game.next(state, move) for move in game.legal(state, "xplayer")), key=lambda x: model.values(x)[0])
        values.append(model.values(state)[0])
        state = game.next(state, game.legal(state, "oplayer")[0])
    assert values == pytest.approx([76.3, 89.5], abs=0.2)
    record = gamemaster.match(game, [f"learner:models={folder},iterations=20", "legal"])
    assert not record.errors and record.goals == [100, 0]
    assert ggp.train("tic_tac_toe", folder, games=1).games > 5399


def test_a_translated_sheet_keeps_the_hash_that_records_and_folders_hold():
    digest = "67cb710a27e452aa435413dca00aa895369a0a0f49abfaf9e9aed0e23f6bb64c"
    assert rules_of(ggp.loads(STICKS, "prover")).digest == digest
