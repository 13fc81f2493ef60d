import random
import re

import pytest

import ggp
from ggp.core.game import engine_of, facts_of
from ggp.core.source import Source
from ggp.core.terms import rename
from ggp.evaluation.models.folder import find_model
from ggp.evaluation.models.recognition import renaming
from ggp.gdl.rulesheet import Rulesheet
from ggp.learning.trainer import network_for
from ggp.library import bundled_games
from ggp.reasoner.game import rules_of
from tests.support.learning import disguised, values_of_states
from tests.support.rules import TIC_TAC_TOE, after


def sheet_of(text):
    return Rulesheet(Source.from_text(text))


@pytest.mark.parametrize("name", bundled_games())
def test_a_disguised_game_is_recognised(name):
    text = rules_of(ggp.load(name, "prover")).kif
    other = disguised(text)[0]
    names = renaming(sheet_of(other), sheet_of(text))
    known = ggp.loads(text, "prover")
    stranger = ggp.loads(other, "prover")
    assert {rename(fact, names) for fact in facts_of(stranger.initial)} == facts_of(known.initial)
    for role in stranger.roles:
        moves = sorted(rename(move, names) for move in stranger.legal(stranger.initial, role))
        assert moves == list(known.legal(known.initial, rename(role, names)))


def test_no_change_to_a_single_symbol_goes_unnoticed():
    known = sheet_of(TIC_TAC_TOE)
    rng = random.Random(1)
    words = list(re.finditer(r"(?<= )[^\s()]+", known.kif))
    for _ in range(60):
        word, other = rng.sample(words, 2)
        if word[0] != other[0] and word[0][0] != "?":
            changed = known.kif[: word.start()] + other[0] + known.kif[word.end() :]
            assert renaming(sheet_of(disguised(changed)[0]), known) is None, changed


def test_games_that_colours_cannot_tell_apart_are_not_mixed_up():
    def rings(*edges):
        return sheet_of("(role p) " + " ".join(f"(link {one} {other})" for one, other in edges))

    hexagon = rings("ab", "bc", "cd", "de", "ef", "fa")
    triangles = rings("ab", "bc", "ca", "de", "ef", "fd")
    assert renaming(hexagon, triangles) is None


def test_the_misere_form_of_a_game_does_not_get_its_model(trained):
    swapped = re.sub(r"\b(100|0)\)", lambda goal: f"{100 - int(goal[1])})", TIC_TAC_TOE)
    assert swapped != TIC_TAC_TOE and find_model(trained, sheet_of(swapped)) is None


def test_a_model_gives_a_disguised_game_the_same_values(trained):
    text, names = disguised(TIC_TAC_TOE)
    values = []
    for game, own_names in ((ggp.load("tic_tac_toe"), {}), (ggp.loads(text), names)):
        found = find_model(trained, rules_of(game))
        lines = [["(mark 2 2)", "(mark 1 2)"], ["(mark 1 2)", "(mark 2 2)", "(mark 3 2)"]]
        states = [after(game, *(rename(move, own_names) for move in line)) for line in lines]
        values.append(values_of_states(game, network_for(engine_of(game), found.model.for_play, found.names), states))
    assert values[0] == pytest.approx(values[1][:, ::-1], abs=1e-5)
    assert values[0][0, 0] > 0.3 and values[0][1, 1] > 0.3  # The first is won for x, and the second for o.


def test_a_rule_that_stands_twice_counts_once():
    twice = TIC_TAC_TOE + "(<= (far ?a) (near ?a ?b) (role ?b)) (<= (far ?x) (role ?y) (near ?x ?y))"
    assert renaming(sheet_of(twice), sheet_of(TIC_TAC_TOE + "(<= (wide ?p) (close ?p ?q) (role ?q))"))["far"] == "wide"
