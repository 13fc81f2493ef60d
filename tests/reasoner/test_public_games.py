"""Agreement with other systems' traces, and with the answers to faults that other systems have had."""

import datetime
import gzip
import json

import pytest

import ggp
from ggp.authoring.check import check
from ggp.core.game import engine_of
from ggp.gdl.source import Source
from ggp.reasoner.measuring import perft
from tests.support.shared import SHARED, shared_files

pytestmark = pytest.mark.filterwarnings("ignore::ggp.RuleWarning")

TRACES = shared_files("corpus/traces/*.json.gz")
# Building every circuit takes minutes, so each day has its own tenth of the corpus.
TODAYS_TRACES = TRACES[datetime.date.today().toordinal() % 10 :: 10] or TRACES


def replay(path, engine):
    trace = json.loads(gzip.decompress(path.read_bytes()))
    game = ggp.load(next(SHARED.glob(f"corpus/*/{path.name.removesuffix('.json.gz')}.kif")), engine, seconds=10)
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
    return game


@pytest.mark.parametrize("path", TRACES)
def test_the_prover_agrees_with_the_trace(path):
    replay(path, "prover")


@pytest.mark.parametrize("path", TODAYS_TRACES)
def test_the_circuit_agrees_with_the_trace(path):
    game = replay(path, "auto")
    if game.engine != "circuit":
        assert "failed" not in game.engine_reason
        pytest.skip(game.engine_reason)


@pytest.mark.parametrize("path", shared_files("cases/*.json"))
def test_a_known_fault_of_other_systems(path, engine):
    answer = json.loads(path.read_bytes())
    rules = path.with_suffix(".kif")
    if "perft" in answer:
        assert perft(engine_of(ggp.load(rules, engine)), 3) == answer["perft"]
    else:
        verdict = check(Source.from_file(rules), strict=True, seconds=0.1, engine=engine)
        assert not verdict.ok and any(answer["error"] in problem.message for problem in verdict.problems)
