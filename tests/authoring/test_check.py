import pytest

from ggp.authoring.check import check
from ggp.core.game import states_along
from ggp.library import find_source
from tests.support.rules import (
    DEAD_END,
    ENDLESS,
    ONE_MOVE,
    PIT,
    SIMULTANEOUS,
    THREE_ROLES,
    TIC_TAC_TOE,
    countdown,
    source,
)
from tests.support.shared import SHARED, needs_shared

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


def test_what_random_play_has_seen_is_called_proven_only_if_it_is():
    steps = " ".join(f"(succ {n} {n + 1})" for n in range(60))
    plain = f"""(role a) (role b) (init (at 0)) {steps} (legal a on) (legal a off) (legal b on)
    (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m) (does a on)) (<= (next over) (does a off))
    (<= terminal (or (true over) (true (at 60)))) (goal a 50) (goal b 50)"""
    rare = plain + "(<= (legal b off) (true (at 59))) (<= (goal b 90) (true (at 60)))"
    for rules, is_true in ((plain, True), (rare, False)):
        profile = check(source(rules), seconds=5, engine="circuit").profile
        assert (profile.simultaneous, profile.zero_sum) == (False, True)
        assert (profile.turn_taking_proven, profile.zero_sum_proven) == (is_true, is_true)


LAID_OUT = """(role p) (init (at 1)) (succ 1 2) (succ 2 3) (goal p 0)
(<= (legal p (go ?to))
    (true (at ?from))
    (succ ?from ?to))
(<= (next (at ?to))
    (does p (go ?to)))
(<= terminal
    (true (at 3)))"""


@pytest.mark.parametrize(
    ("changes", "line", "cause"),
    [
        ({"(succ ?from ?to))": "(succ ?from ?to)"}, 2, "a ) is missing"),
        ({"(at ?from))": "(at ?from)"}, 3, "still open at line 4"),
        ({"(at ?from))": "(at ?from)))"}, 3, "ends the rule"),
        ({"p (go ?to))\n": "p (go ?to)))\n", "?from ?to))": "?from ?to)"}, 2, "go on, up to line 4"),
        ({"(next (at ?to))": "(next (at ?to)", "(go ?to)))": "(go ?to))))"}, 5, "still open at line 6"),
        ({"?from ?to))": "?from ?to)", "(at 3)))": "(at 3))))"}, 2, "still open at line 5"),
        ({"(goal p 0)": "\n(<= (same ?x ?x))\n(<= (goal p ?y) (succ 1 ?x) (same ?x ?y))"}, 2, "before any condition"),
    ],
)
def test_a_stray_bracket_is_one_problem_at_its_line(changes, line, cause):
    rules = LAID_OUT
    for old, new in changes.items():
        rules = rules.replace(old, new)
    shown_by_reading = (x for x in checked(rules).problems if x.moves is None and "never fire" not in x.message)
    (problem,) = shown_by_reading
    assert problem.position.line == line and cause in problem.message


def test_an_unsafe_helper_is_blamed_in_place_of_its_callers():
    rules = SOUND + "(<= (any ?x) (true begin))\n(<= (some ?y) (any ?y))\n(<= odd (some ?z))\n(<= even (some ?z))"
    assert [(x.position.line, x.severity) for x in checked(rules).problems] == [(LINE, "error")]


@pytest.mark.parametrize(
    ("names", "is_slip"),
    [
        *((pair, True) for pair in ["player palyer", "player plyer", "player plauer", "piece piecee", "t tt"]),
        *((pair, False) for pair in ["x y", "x1 x2", "oldx oldy", "from to", "row row2", "player _player"]),
    ],
)
def test_a_misspelt_variable_is_named_and_a_family_of_names_is_not(names, is_slip):
    meant, other = names.split()
    problems = checked(
        f"{SOUND}(<= odd (true (made ?{meant})) (true (made ?{other})))\n(<= even (role ?{meant}))"
    ).problems
    assert [x.message for x in problems] == [
        f"the variable ?{other} occurs only once (did you mean ?{meant}?)"
    ] * is_slip


def test_a_piece_that_moves_off_a_column_is_no_lost_counter():
    rules = """(role p) (init (at 1 2)) (route 1 1 1 2) (route 1 2 2 2) (route 2 2 3 2) (legal p go) (goal p 0)
    (<= (next (at ?u ?v)) (true (at ?x ?y)) (route ?x ?y ?u ?v)) (<= terminal (true (at 3 2)))"""
    assert checked(rules).problems == []


@pytest.mark.parametrize("top", [3, 9])
def test_a_table_that_runs_out_is_named_with_moves_that_show_it(top, engine):
    numbers = " ".join(f"(succ {n} {n + 1})" for n in range(top))
    verdict = checked(
        f"""(role p) (init (score 0)) (init (turn a)) (then a b) (then b c) (then c d) (then d e) {numbers} (goal p 0)
        (<= (plus ?x 1 ?y) (succ ?x ?y)) (<= (plus ?x 2 ?z) (succ ?x ?y) (succ ?y ?z))
        (<= (next (score ?z)) (true (score ?x)) (does p (add ?y)) (plus ?x ?y ?z))
        (<= (next (turn ?b)) (true (turn ?a)) (then ?a ?b)) (<= terminal (true (turn e)))
        (legal p (add 1)) (legal p (add 2))""",
        engine,
    )
    assert len(verdict.problems) == (top == 3)
    for problem in verdict.problems:
        *_, before, after = states_along(verdict.game, problem.moves)
        assert problem.message.startswith("plus, from line 2, has run out") and problem.position.line == 3
        assert [any("score" in x for x in verdict.game.facts(state)) for state in (before, after)] == [True, False]


@needs_shared
@pytest.mark.parametrize(
    ("name", "line", "cause"), [("draft", 21, "?x"), ("typo", 68, "?tt"), ("short-numbers", None, "plus")]
)
def test_the_drafts_of_kalah(name, line, cause):
    problems = check(find_source(SHARED / "faults" / f"kalah-{name}.kif"), seconds=0.2).problems
    assert any(cause in x.message and line in (None, x.position.line) for x in problems)
    assert len(problems) == 1 or name != "draft"


def test_playouts_that_are_cut_off_are_counted_apart():
    profile = checked(PIT, "circuit").profile
    assert 0 < profile.cut_off < profile.playouts and profile.max_depth == 1


def test_a_game_that_never_ends_has_no_depth_and_is_soon_left_alone():
    profile = check(source(ENDLESS), seconds=3600, engine="circuit").profile
    assert profile.cut_off == profile.playouts and profile.min_depth is profile.mean_depth is None


def test_a_very_long_playout_gets_no_overtime():
    verdict = check(source(countdown(9000)), seconds=1e-6, engine="prover")
    (problem,) = verdict.problems
    assert verdict.profile is None and "no playout ended in time" in problem.message
