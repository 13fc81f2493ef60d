"""Static conditions on several variables get small circuits, which mean what the rules say."""

import itertools
import random

import pytest

import ggp
from ggp.core.game import engine_of
from ggp.reasoner.game import rules_if_any
from ggp.reasoner.grounding import automata
from ggp.reasoner.loading import load_circuit_kernels
from tests.support.rules import quietly

SLOTS = "abcde"


def game_of_slots(things, rules):
    """One move fills a slot with a thing. Other rules say what else is legal, given the things in the slots."""
    return f"""(role p) {" ".join(f"(thing {thing})" for thing in range(things))}
    {" ".join(f"(slot {slot})" for slot in SLOTS)} (init start) (<= terminal (true stop)) (goal p 100)
    (<= (legal p (put ?s ?t)) (slot ?s) (thing ?t)) (<= (next (in ?s ?t)) (does p (put ?s ?t)))
    (<= (next (in ?s ?t)) (true (in ?s ?t))) (<= (next stop) (does p (claim ?n))) {rules}"""


def claim(number, conditions):
    """A rule that allows a claim if the things in the slots meet some conditions."""
    things = " ".join(f"(true (in {slot} ?{slot}))" for slot in SLOTS if f"?{slot}" in conditions)
    return f"(<= (legal p (claim {number})) {things} {conditions})"


def claims(game, things):
    state = game.initial
    for slot, thing in zip(SLOTS, things, strict=False):
        state = game.next(state, [f"(put {slot} {thing})"])
    return {move for move in game.legal(state, "p") if "claim" in move}


def steps_in(rules):
    sheet = rules_if_any(quietly(rules))
    return len(automata.with_automata(sheet.rules)) - len(sheet.rules)


def test_things_that_share_a_feature_need_few_gates():
    """Listed, the condition would have about 140,000 instances."""
    bits = " ".join(f"(bit {thing} {place} {thing >> place & 1})" for thing in range(16) for place in range(4))
    tests = " ".join(f"(bit ?{slot} ?place ?bit)" for slot in SLOTS)
    rules = f"{bits} (<= (alike ?a ?b ?c ?d ?e) {tests}) {claim(0, '(alike ?a ?b ?c ?d ?e)')}"
    game = ggp.loads(game_of_slots(16, rules), "circuit")
    assert engine_of(game).propnet.gate_count < 1000
    rng = random.Random(1)
    answers = set()
    for _ in range(200):
        things = rng.choices(range(16), k=5)
        is_alike = any(len({thing >> place & 1 for thing in things}) == 1 for place in range(4))
        assert bool(claims(game, things)) == is_alike
        answers.add(is_alike)
    assert answers == {False, True}


def random_test(rng, name):
    """A condition on one variable, which may read the variable `?kind` too."""
    table = rng.choice(["red", "big"])
    binding = rng.choice([f"(has {name} ?kind)", f"({table} {name} ?kind)", f"({table} {name} 0)", f"(thing {name})"])
    more = rng.choice(["", "", f"(not (red {name} ?kind))", f"(distinct {name} ?kind)", f"(odd {name})"])
    return f"{binding} {more}"


def random_conditions(rng):
    """Tables of chance, three conditions of one or two rules each, and claims that rest on one or two of those."""
    rows = itertools.product(["has", "red", "big"], range(4), range(3))
    rules = [f"({table} {thing} {kind})" for table, thing, kind in rows if rng.random() < 0.6]
    rules.append("(has 0 0) (red 1 1) (big 2 2) (kind 0) (kind 1) (kind 2) (<= (odd ?x) (has ?x ?kind) (big ?x ?kind))")
    for name in ["f", "g", "h", *rng.sample("fgh", 2)]:
        tests = " ".join(random_test(rng, variable) for variable in ["?x", "?y", "?z"])
        rules.append(f"(<= ({name} ?x ?y ?z) (kind ?kind) {tests})")
    rules.append("(<= (wide ?w ?x ?y ?z) (f ?w ?x ?y) (g ?z ?z ?z))")
    calls = ["(f ?a ?b ?c)", "(g ?a ?b ?c) (h ?a ?d ?e)", "(wide ?d 1 ?b ?a)", "(wide ?a ?b ?a ?c) (not (h ?a ?a ?a))"]
    return " ".join([*rules, *itertools.starmap(claim, enumerate(calls))])


@pytest.mark.parametrize("least_width_to_read_together", [3, 7])
def test_random_conditions_mean_the_same_as_on_the_prover(least_width_to_read_together, monkeypatch, tmp_path):
    load_circuit_kernels()
    monkeypatch.setenv("GGP_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(automata, "_WIDE", least_width_to_read_together)
    monkeypatch.setattr(automata, "_LEAST_INSTANCES_A_STEP", 0)
    rng = random.Random(1)
    answers = set()
    for _ in range(4):
        rules = game_of_slots(4, random_conditions(rng))
        assert steps_in(rules) > 0
        circuit, prover = quietly(rules, "circuit"), quietly(rules)
        for _ in range(60):
            things = rng.choices(range(4), k=5)
            expected = claims(prover, things)
            assert claims(circuit, things) == expected
            answers.add(frozenset(expected))
    assert len(answers) > 4


@pytest.mark.parametrize(
    "definition",
    [
        pytest.param("(<= (c0 ?x ?y ?z) (thing ?x) (thing ?y) (thing ?z) (distinct ?x ?y))", id="a tie"),
        pytest.param("(<= (c0 ?x ?y ?z) (c0 ?y ?z ?x)) (<= (c0 ?x ?y ?z) (any ?x ?y ?z))", id="a cycle"),
        pytest.param(
            " ".join(f"(<= (c{n} ?x ?y ?z) (c{n + 1} ?x ?y ?z))" for n in range(500))
            + "(<= (c500 ?x ?y ?z) (any ?x ?y ?z))",
            id="a long chain",
        ),
        pytest.param(
            " ".join(f"(<= (c{n} ?x ?y ?z) (c{n + 1} ?x ?y ?z) (c{n + 1} ?y ?z ?x))" for n in range(18))
            + "(<= (c18 ?x ?y ?z) (any ?x ?y ?z))",
            id="ever more tests",
        ),
    ],
)
def test_a_condition_that_cannot_be_unfolded_is_left_as_it_is(definition):
    anything = "(<= (any ?x ?y ?z) (thing ?x) (thing ?y) (thing ?z))"
    assert steps_in(game_of_slots(20, f"{anything} {claim(0, '(any ?a ?b ?c)')}")) == 60
    assert steps_in(game_of_slots(20, f"{anything} {definition} {claim(0, '(c0 ?a ?b ?c)')}")) == 0


def rules_with_each_once(places, digits):
    """One row of digits, which wins if the first two digits stand in it once each, and it does not start with a 3."""
    cells = [f"?x{place}" for place in range(places)]
    others = " ".join(f"(digit {cell}) (distinct {cell} ?d)" for cell in cells[1:])
    turns = [" ".join(cells[place:] + cells[:place]) for place in range(places)]
    marks = " ".join(f"(true (mark {place} {cell}))" for place, cell in enumerate(cells))
    return f"""(role p) (init (at 0)) {" ".join(f"(digit {n}) (same {n} {n})" for n in range(1, digits + 1))}
    {" ".join(f"(succ {place} {place + 1})" for place in range(places))}
    (<= (legal p (put ?d)) (digit ?d)) (<= (next (at ?y)) (true (at ?x)) (succ ?x ?y))
    (<= (next (mark ?x ?d)) (true (at ?x)) (does p (put ?d))) (<= (next (mark ?x ?d)) (true (mark ?x ?d)))
    (<= (leads ?d {turns[0]}) (same ?d ?x0) {others})
    {" ".join(f"(<= (once ?d {turns[0]}) (leads ?d {turn}))" for turn in turns)}
    (<= good {marks} (once 1 {turns[0]}) (once 2 {turns[0]}) (not (same 3 ?x0)))
    (<= terminal (true (at {places}))) (<= (goal p 100) good) (<= (goal p 0) (not good))"""


def test_a_condition_on_too_many_variables_to_list_gets_a_circuit():
    game = ggp.loads(rules_with_each_once(12, 9), "circuit", seconds=20)
    rng = random.Random(1)
    goals = set()
    for _ in range(200):
        state = game.initial
        row = rng.choices(range(1, 10), k=12)
        for digit in row:
            state = game.next(state, [f"(put {digit})"])
        goal = game.goals(state)[0]
        goals.add(goal)
        assert goal == 100 * (row.count(1) == row.count(2) == 1 and row[0] != 3)
    assert goals == {0, 100}
