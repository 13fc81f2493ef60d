"""Both engines agree with other systems' traces of the public games."""

import gzip
import json

import pytest

import ggp
from tests.support.shared import SHARED, shared_files

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore::ggp.RuleWarning")]

TRACES = shared_files("corpus/traces/*.json.gz")
# These are too large to ground. Any other game that gets no circuit in the usual time fails its test.
MAY_LACK_A_CIRCUIT = {"laikLee_hex", "small_dominion"}


def name_of(path):
    return path.name.removesuffix(".json.gz")


def rules_for(path):
    return next(SHARED.glob(f"corpus/*/{name_of(path)}.kif"))


def assert_agrees(game, path):
    trace = json.loads(gzip.decompress(path.read_bytes()))
    assert list(game.roles) == trace["roles"]
    for playout in trace["playouts"]:
        state = game.initial
        for step in playout["steps"]:
            assert list(game.facts(state)) == step["state"] and not game.is_terminal(state)
            assert [list(game.legal(state, role)) for role in game.roles] == step["legal"]
            if "sees" in step:
                assert [list(game.sees(state, step["moves"], role)) for role in game.roles] == step["sees"]
            state = game.next(state, step["moves"])
        assert list(game.facts(state)) == playout["final_state"]
        assert game.is_terminal(state) == playout["complete"]
        assert playout["goals"] in (None, list(game.goals(state)))


@pytest.mark.parametrize("path", TRACES)
def test_the_prover_agrees_with_the_trace(path):
    assert_agrees(ggp.load(rules_for(path), "prover"), path)


@pytest.mark.parametrize("path", TRACES)
def test_the_circuit_agrees_with_the_trace(path):
    if name_of(path) in MAY_LACK_A_CIRCUIT:
        game = ggp.load(rules_for(path), "auto", seconds=3)
        assert "failed" not in game.engine_reason
    else:
        game = ggp.load(rules_for(path), "circuit", seconds=600)
    assert_agrees(game, path)
