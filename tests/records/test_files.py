import json
from pathlib import Path

import pytest

import gamemaster
import ggp
from ggp.records.record import FORMAT
from tests.support.rules import after

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_sample_of_every_format_opens_whole_and_replays(version):
    path = SAMPLES / f"format-{version}.json"
    record = gamemaster.read_record(path)
    assert all(record[key] == value for key, value in json.loads(path.read_bytes()).items() if key != "format")
    game = ggp.loads(record.rules, "prover")
    assert list(game.goals(after(game, *record.moves))) == record.goals


def test_a_record_comes_back_as_it_was_written(tmp_path):
    record = gamemaster.match("tic_tac_toe", ["é <b>=random", "mcts:iterations=50"], out=tmp_path / "new" / "folder")
    (path,) = tmp_path.glob("new/folder/*")
    assert gamemaster.read_record(path) == record


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:100], "not whole JSON"),
        (lambda text: "[]", "not a match record"),
        (lambda text: text.replace('"goals"', '"gaols"'), "lacks goals"),
        (lambda text: text.replace('"goals": [', '"goals": [1, '), "goals do not fit its roles"),
        (lambda text: text.replace('"format": 1', '"format": 99'), "upgrade"),
    ],
)
def test_a_damaged_record_is_named(change, cause, tmp_path):
    path = tmp_path / "bad.json"
    path.write_text(change((SAMPLES / "format-1.json").read_text("utf-8")), encoding="utf-8")
    with pytest.raises(ggp.RecordError, match=rf"bad\.json.*{cause}"):
        gamemaster.read_record(path)
