import pytest

from ggp.authoring.check import check
from ggp.reasoner.game import states_along
from tests.support.rules import DEAD_END, ENDLESS, ONE_MOVE, SIMULTANEOUS, THREE_ROLES, TIC_TAC_TOE, source

SOUND = ONE_MOVE + "(legal p a) (legal p b)\n"
LINE = SOUND.count("\n") + 1


def checked(rules, engine="prover", **options):
    return check(source(rules), seconds=0.2, engine=engine, **options)


def test_sound_rules_have_no_problem():
    assert checked(SOUND, strict=True).problems == []


@pytest.mark.parametrize(
    ("addition", "column", "cause"),
    [
        ("(<= (next ?x) (true begin))", 11, "unsafe variable ?x"),
        ("(<= odd (true begin) (distinct ?y a))", 32, "unsafe variable ?y"),
        ("(<= liar (not liar))", 15, "liar depends on its own negation"),
        ("(n 0) (<= (n (s ?x)) (n ?x))", 22, "recursion restriction"),
        ("(<= (does p a) (true begin))", 5, "does cannot be"),
        ("(<= odd (next begin))", 9, "next belongs in the head"),
        ("(<= (legal p c) (does p a))", 17, "legal must not depend on does"),
        ("(size 1) (size 1 2)", 10, "size has 2 arguments here, but 1"),
        ("(legal p)", 1, "legal takes 2 arguments"),
        ("(ready) (<= odd raedy)", 17, "raedy is used but never defined, so it never holds (did you mean ready?)"),
        ("(<= odd (true bgein))", 9, "did you mean begin?"),
        ("(base begin)", 1, "base does not list (made"),
        ("(input p a)", 1, "input does not list b"),
        ("(role owl) (legal owl hoot)", 1, "no rule gives owl a goal"),
        ("(<= (goal p 150) (true (made never)))", 1, "not a whole number from 0 to 100"),
    ],
)
def test_each_fault_has_its_place_and_cause(addition, column, cause):
    verdict = checked(SOUND + addition, strict=True)
    assert not verdict.ok
    assert [problem.position for problem in verdict.problems if cause in problem.message] == [(LINE, column)]


def test_all_problems_come_at_once():
    verdict = checked(SOUND + "(<= (next ?x) (true begin))\n(<= liar (not liar))\n(<= odd missing)\n(true a)")
    assert [problem.position.line for problem in verdict.problems] == [LINE, LINE + 1, LINE + 2, LINE + 3]


def test_a_flaw_that_can_be_played_fails_only_the_strict_check():
    rules = SOUND + "(<= (legal ?who c) (true begin))"
    assert (checked(rules).ok, checked(rules, strict=True).ok) == (True, False)


def fault_in_play(rules, cause, engine):
    verdict = checked(rules, engine)
    (problem,) = (problem for problem in verdict.problems if cause in problem.message)
    return verdict.game, list(states_along(verdict.game, problem.moves))


def test_a_dead_end_comes_with_the_moves_that_reach_it(engine):
    game, states = fault_in_play(DEAD_END, "dead end", engine)
    assert game.legal(states[-1], "p") == () and not game.is_terminal(states[-1])


@pytest.mark.parametrize(("goal", "cause", "count"), [("", "has no goal", 0), ("(goal p 5) (goal p 6)", "several", 2)])
def test_a_wrong_number_of_goals_comes_with_its_moves(goal, cause, count, engine):
    rules = SOUND.replace("(goal p 100)", "(<= (goal p 100) (true (made a)))")
    rules += "".join(f"(<= {fact}) (true (made b)))" for fact in goal.split(")")[:-1])
    game, states = fault_in_play(rules, cause, engine)
    assert game.is_terminal(states[-1]) and len(game.query(states[-1], "(goal p ?value)")) == count


def test_an_endless_game_comes_with_a_line_that_repeats_a_state(engine):
    _, states = fault_in_play(ENDLESS, "for ever", engine)
    assert states[-1] in states[:-1]


def test_the_profile():
    turns, together, three = (checked(rules, "circuit").profile for rules in (TIC_TAC_TOE, SIMULTANEOUS, THREE_ROLES))
    assert (turns.simultaneous, turns.zero_sum, turns.min_depth, turns.max_depth) == (False, True, 5, 9)
    assert (together.simultaneous, together.zero_sum, together.branching) == (True, False, 9)
    assert (three.min_depth, three.max_depth) == (3, 5)
