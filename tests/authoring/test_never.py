"""What can never happen."""

import pytest

from ggp.authoring.check import check
from ggp.library import find_source
from tests.support.rules import source
from tests.support.shared import SHARED, needs_shared

LAMPS = """(role amber) (role teal) (rival amber teal) (rival teal amber) (lamp 1) (lamp 2) (succ 1 2)
(init (turn amber)) (<= (lit ?n) (true (shines ?n ?who)))
(<= (legal ?who (light ?n)) (true (turn ?who)) (lamp ?n) (not (lit ?n)))
(<= (legal ?who wait) (rival ?who ?other) (true (turn ?other)))
(<= (next (shines ?n ?who)) (or (does ?who (light ?n)) (true (shines ?n ?who))))
(<= (next (turn ?other)) (true (turn ?who)) (rival ?who ?other))
(<= terminal (lit 1) (lit 2)) (<= (goal ?who 50) (role ?who))
"""


def messages(addition, engine="circuit"):
    problems = check(source(LAMPS + addition), seconds=5, engine=engine).problems
    assert all(problem.position.line > LAMPS.count("\n") for problem in problems)
    return [problem.message for problem in problems]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("(true (shines 1 taeL))", "(true (shines 1 taeL)) can never hold: taeL is never there (did you mean teal?)"),
        ("(not (true (turn ambre)))", "so its negation always does: ambre is never there (did you mean amber?)"),
        ("(lamp 3)", "(lamp 3) can never hold: 3 is never there, only 1, 2"),
        ("(lamp N)", "(lamp N) can never hold: N is a constant, and a variable is ?n"),
        ("(true (turn ?who)) (distinct ?who tael)", "?who can never be tael"),
        ("(true (turn ?who)) (true (shines ?who ?n))", "no value of ?who fits both"),
        ("(shines 1 teal)", "needs true, as in (true (shines 1 teal))"),
        ("(light 1)", "needs does, as in (does ?role (light 1))"),
        ("(true (lamp 1))", "lamp is a relation, which is read without true"),
        ("(lit 1) (not (lit 1))", "it needs both (lit 1) and its negation"),
        ("(lit ?n) (rival ?who ?who)", "(rival ?who ?who) can never hold"),
        ("(true (turn amber)) (true (turn teal))", "in none of the game's 5 states"),
        ("(does amber (light 1)) (lit 1)", "in none of the game's 5 states"),
    ],
)
def test_each_is_named_once_and_not_again_in_the_rules_that_wait_for_it(body, message):
    (found,) = messages(f"(<= (odd 1) {body})\n(<= odder (odd ?n))")
    assert message in found


def test_a_rule_is_not_blamed_for_being_rare_or_for_one_dead_branch():
    keys = " ".join(f"(key {n}) (succ {n} {n + 1})" for n in range(30))
    lock = f"""(role thief) {keys} (init (tried 0)) (init (right 0)) (<= (legal thief (turn ?k)) (key ?k))
    (<= (next (tried ?m)) (true (tried ?n)) (succ ?n ?m))
    (<= (next (right ?m)) (true (right ?n)) (does thief (turn ?n)) (succ ?n ?m))
    (<= open (true (right 8))) (<= terminal (or (true (tried 8)) (and (key ?k) (succ ?k ?k))))
    (<= (goal thief 100) open) (<= (goal thief 0) (not open))"""
    assert not [x for x in check(source(lock), seconds=0.5).problems if "never" in x.message]


def test_a_game_that_is_over_at_its_start_names_the_rule():
    (problem,) = check(source(LAMPS + "(<= terminal (not (lit 1)))"), seconds=0.2, engine="prover").problems
    assert problem.position.line == 8 and "over before its first move, since (not (lit 1)) holds" in problem.message


def test_a_mark_that_lasts_for_one_step_is_no_lost_counter():
    marks = "(<= (next (fresh 2 ?m)) (true (turn amber)) (does amber (light ?n)) (succ ?n ?m))"
    rules = LAMPS.replace("(lamp 2)", "(lamp 2) (lamp 3)").replace("(lit 2))", "(lit 2) (lit 3))")
    assert check(source(rules + marks), seconds=0.2, engine="prover").problems == []


@needs_shared
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pincer_bleu.kif", "(cell 1 ?y bleu)) can never hold"),
        ("capital-variables.kif", "a variable is ?s"),
        ("state-without-true.kif", "(true (dark ?l))"),
        ("over-at-start.hrf", "over before its first move"),
        ("pincer5.kif", None),
    ],
)
def test_the_drafts_of_a_designer(name, cause):
    verdict = check(find_source(SHARED / "faults" / "authoring" / name), strict=True, seconds=0.2, engine="prover")
    assert verdict.ok if cause is None else cause in verdict.problems[0].message
