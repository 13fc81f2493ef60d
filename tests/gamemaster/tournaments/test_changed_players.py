import random

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.hosting.fingerprints import object_fingerprint
from tests.support.processes import run_python

PLAYER = """import ggp
class Mine(ggp.Player):
    def choose(self, turn):
        from tools import picking
        return picking.pick(turn.legal)
"""
SCRIPT = """import sys, ggp, gamemaster
FAVOURITES = {favourites}
class Mine(ggp.Player):
    def __init__(self):
        self.names, self.pick = {{"north", "south", "east", "west"}}, lambda legal: legal[FAVOURITES[0]]
    def choose(self, turn):
        return self.pick(turn.legal)
print(gamemaster.tournament("tic_tac_toe", {{"me": Mine(), "it": "legal"}}, {rounds}, "out", workers=1).matches)
"""


class Weighted(ggp.Player):
    def __init__(self, weights):
        self.weights = weights
        self.rng = random.Random()

    def choose(self, turn):
        return turn.legal[0]


def test_a_change_to_a_module_that_a_player_imports_is_refused_until_it_is_accepted(tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "mine.py").write_text(PLAYER, encoding="utf-8")
    (tmp_path / "tools" / "picking.py").write_text("from .places import PLACE\npick = lambda x: x[PLACE]", "utf-8")
    places = tmp_path / "tools" / "places.py"
    places.write_bytes(b"PLACE = 0\n")
    cup = {
        "games": "tic_tac_toe",
        "players": {"me": f"{tmp_path}/mine.py:Mine", "it": "legal"},
        "out": tmp_path / "out",
    }
    assert not gamemaster.tournament(**cup, rounds=1).standings[0].errors
    places.write_bytes(b"PLACE = 0\r\n")
    assert gamemaster.tournament(**cup, rounds=1).matches == 2
    places.write_bytes(b"PLACE = -1\n")
    with pytest.raises(ggp.UsageError, match=r"the module tools\.places of me has changed.*--accept-changes"):
        gamemaster.tournament(**cup, rounds=2)
    report = gamemaster.tournament(**cup, rounds=2, accept_changes=True)
    assert report.matches == 4 and "tools.places of me has changed, after match 2" in report.notes[0]
    assert gamemaster.tournament(**cup, rounds=2) == report


@pytest.mark.usefixtures("without_match_processes")
def test_a_changed_attribute_is_named(tmp_path):
    gamemaster.tournament("tic_tac_toe", [Weighted([1, 2]), "legal"], 1, tmp_path)
    assert gamemaster.tournament("tic_tac_toe", [Weighted([1, 2]), "legal"], 1, tmp_path).matches == 2
    with pytest.raises(ggp.UsageError, match="the attribute weights of Weighted has changed"):
        gamemaster.tournament("tic_tac_toe", [Weighted([1, 3]), "legal"], 1, tmp_path)


@pytest.mark.parametrize(
    "make",
    [
        lambda x: {"a": [{x}]},
        lambda x: np.append(np.zeros(5000), x),
        lambda x: Weighted(x),
        lambda x: lambda: x,
        lambda x: ggp.load(["maze", "tic_tac_toe"][x], "prover"),
        lambda x: (cycle := [x], cycle.append(cycle)),
    ],
)
def test_a_fingerprint_follows_the_content_at_any_depth(make):
    one, same, other = (object_fingerprint(Weighted(make(x))) for x in (0, 0, 1))
    assert one == same != other


def test_a_script_may_change_but_not_what_its_player_uses(tmp_path):
    def run(hash_seed, **values):
        (tmp_path / "cup.py").write_text(SCRIPT.format(**values), encoding="utf-8")
        return run_python("cup.py", cwd=tmp_path, PYTHONHASHSEED=hash_seed)

    assert run("1", favourites=[0], rounds=1).stdout == "2\n"
    assert run("2", favourites=[0], rounds=2).stdout == "4\n"
    assert "the attribute pick of me have changed" in run("3", favourites=[-1], rounds=2).stderr
