"""The answers to faults that other systems have had."""

import json

import pytest

import ggp
from ggp.authoring.check import check
from ggp.core.game import engine_of
from ggp.core.source import Source
from ggp.reasoner.measuring import perft
from tests.support.shared import shared_files

pytestmark = pytest.mark.filterwarnings("ignore::ggp.RuleWarning")


@pytest.mark.parametrize("path", shared_files("cases/*.json"))
def test_a_known_fault_of_other_systems(path, engine):
    answer = json.loads(path.read_bytes())
    rules = path.with_suffix(".kif")
    if "perft" in answer:
        assert perft(engine_of(ggp.load(rules, engine)), 3) == answer["perft"]
    else:
        verdict = check(Source.from_file(rules), strict=True, seconds=0.1, engine=engine)
        assert not verdict.ok and any(answer["error"] in problem.message for problem in verdict.problems)
