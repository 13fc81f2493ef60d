"""Generated sheets, played beside the programs that define their languages.

`GGP_SHEETS` sets how many there are of each kind. With `-s`, the test prints how they came out.
"""

import os
import re
from collections import Counter
from pathlib import Path

import pytest

import ggp
from ggp.authoring.convert import to_standard_kif
from ggp.core.engine import goal_value
from ggp.core.game import engine_of, facts_of
from ggp.reasoner.game import rules_of
from tests.support.clingo_sheets import clingo_sheet, grounded
from tests.support.stanford_sheets import interpreted, stanford_sheet

pytestmark = pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
SEEDS = range(int(os.environ.get("GGP_SHEETS", "25")))
INTERPRETER = os.environ.get("GGP_EPILOG")


def follow(game, walk, spelling):
    """Assert that a game goes through the states of a reference's walk."""

    def spelt(texts):
        return sorted(re.sub(r"[^\s()]+", lambda word: spelling.get(word[0], word[0]), text) for text in texts)

    state = game.initial
    for step, seen in enumerate(walk):
        assert spelt(game.facts(state)) == seen["state"]
        assert game.is_terminal(state) == seen["over"]
        if seen["over"] or step == len(walk) - 1:
            for own, theirs in zip(engine_of(game).goal_values(facts_of(state)), seen["goals"], strict=True):
                # A goal that is no number counts as none, and before the end a rule may give several. Both warn.
                if goal_value(theirs) is not None:
                    assert own == (int(theirs),) or (int(theirs) in own and not seen["over"])
        if not seen["over"]:
            legal = sorted(game.legal(state, seen["mover"]), key=lambda move: spelt([move]))
            assert spelt(legal) == seen["legal"]
        if step < len(walk) - 1:
            state = game.next(state, [legal[step % len(legal)] if x == seen["mover"] else "noop" for x in game.roles])


def outcome(seed, text, walk, has_cases=False):
    """Every tenth sheet is also converted."""
    try:
        game = ggp.loads(text, "prover")
    except ggp.RuleError:
        return "refused"
    if walk is None:
        return "only played here"
    sheet = rules_of(game)
    spelling = {symbol: sheet.notation.show(symbol) for symbol in sheet.spelling} if has_cases else {}
    try:
        follow(game, walk, spelling)
        if seed % 10 == 0:
            follow(ggp.loads(to_standard_kif(sheet), "prover"), walk, spelling)
    except ggp.LimitError:
        return "cut off"
    except ggp.RuleError:
        return "the same, but not converted"
    except AssertionError as difference:
        difference.add_note(text)
        raise
    return "the same"


def test_sheets_in_clingos_language_mean_what_clingo_says():
    outcomes = Counter(outcome(seed, text, grounded(text)) for seed, text in enumerate(map(clingo_sheet, SEEDS)))
    print(outcomes)
    assert outcomes["the same"] > len(SEEDS) / 2


@pytest.mark.skipif(not INTERPRETER, reason="GGP_EPILOG does not name Stanford's epilog.js, with general.js beside it")
def test_sheets_in_stanfords_dialect_mean_what_its_interpreter_says():
    sheets = list(map(stanford_sheet, SEEDS))
    walks = interpreted(Path(INTERPRETER), sheets)
    outcomes = Counter(outcome(seed, sheets[seed], walks[seed], has_cases=True) for seed in SEEDS)
    print(outcomes)
    assert outcomes["the same"] > len(SEEDS) / 3
