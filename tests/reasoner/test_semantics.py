"""Corners of GDL's meaning, on both engines, against answers worked out on paper."""

import pytest

import ggp
from ggp.core.batch import MAX_PLIES
from tests.support.rules import DEAD_END, ENDLESS, ONE_MOVE, after, first_moves, quietly

ITEMS = ONE_MOVE + "(item a) (item b) (item c) (init (has a)) (init (has b)) (init (hot b))"

CASES = {
    "a move with two proofs is one move": ("(legal p a) (<= (legal p a) (true begin))", ["a"]),
    "a negation before what binds it": ("(<= (legal p ?x) (not (true (has ?x))) (item ?x))", ["c"]),
    "a distinct before what binds it": ("(<= (legal p ?x) (distinct ?x a) (item ?x))", ["b", "c"]),
    "not distinct is equality": ("(<= (legal p ?x) (item ?x) (not (distinct ?x b)))", ["b"]),
    "not or": ("(<= (legal p ?x) (item ?x) (not (or (true (hot ?x)) (distinct ?x ?x) (true (has ?x)))))", ["c"]),
    "not and": ("(<= (legal p ?x) (item ?x) (not (and (true (hot ?x)) (true (has ?x)))))", ["a", "c"]),
    "not not": ("(<= (legal p ?x) (item ?x) (not (not (true (hot ?x)))))", ["b"]),
    "or binds": ("(spare z) (<= (legal p ?x) (or (spare ?x) (true (hot ?x))))", ["b", "z"]),
    "zero arity in parentheses": ("(<= (ready) (true (begin))) (<= (legal p (go)) ready)", ["go"]),
    "a rule without a body": ("(<= (legal p go))", ["go"]),
    "nested terms": ("(box (f (g a) b)) (<= (legal p (put (h ?x))) (box (f ?x ?y)))", ["(put (h (g a)))"]),
    "distinct compares whole terms": ("(t (f a)) (t (f b)) (<= (legal p ?x) (t ?x) (distinct ?x (f a)))", ["(f b)"]),
    "one name with two arities": ("(k a) (k b c) (<= (legal p ?x) (k ?x))", ["a"]),
    "numbers are symbols": ("(n 1) (n 01) (n -1) (<= (legal p ?x) (n ?x) (distinct ?x 1))", ["-1", "01"]),
    "a move for something that is no role": ("(legal p a) (legal ghost b)", ["a"]),
    "a cycle does not support itself": (
        "(legal p a) (<= on echo) (<= echo on) (<= on (true (made z))) (<= (legal p b) on)",
        ["a"],
    ),
    "closure over a cycle in the state": (
        """(init (link a b)) (init (link b a)) (init (link c d)) (init (link d c))
        (<= (reach ?y) (true (link a ?y))) (<= (reach ?y) (reach ?x) (true (link ?x ?y)))
        (<= (legal p ?x) (reach ?x))""",
        ["a", "b"],
    ),
    "an unbound role ranges over the roles": ("(<= (legal ?who go) (true begin))", ["go"]),
    "symbols that are code elsewhere": (
        """(legal p __import__) (legal p #include) (legal p "'\\) (legal p a.b:-c) (legal p {x}) (legal p é)""",
        ["\"'\\", "#include", "__import__", "a.b:-c", "{x}", "é"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_legal_moves(case, engine):
    rules, moves = CASES[case]
    assert first_moves(ITEMS + rules, engine) == moves


def test_a_cycle_goes_dark_when_its_source_does(engine):
    game = ggp.loads(
        """(role p) (init power) (legal p cut) (goal p 0)
        (<= lit (true power)) (<= lit glow) (<= glow lit)
        (<= (next power) (does p keep)) (<= (legal p keep) lit) (<= terminal (not glow))""",
        engine,
    )
    assert not game.is_terminal(after(game, ["keep"]))
    assert game.is_terminal(after(game, ["keep"], ["cut"]))


def test_a_game_can_be_over_at_the_start(engine):
    game = ggp.loads("(role p) (legal p a) terminal (goal p 60)", engine)
    assert game.is_terminal(game.initial)
    assert game.playouts([game.initial], 3).tolist() == [[[60]] * 3]


def test_constant_facts_stay_in_the_state(engine):
    game = ggp.loads(ONE_MOVE + "(legal p a) (next sun) (init (wall 1)) (<= (next (wall ?x)) (true (wall ?x)))", engine)
    assert game.facts(game.initial) == ("(wall 1)", "begin")
    assert game.facts(after(game, ["a"])) == ("(made a)", "(wall 1)", "sun")


def test_base_and_input_are_not_trusted(engine):
    game = ggp.loads(ONE_MOVE + "(legal p a) (legal p b) (input p a) (base begin)", engine)
    assert game.facts(after(game, ["b"])) == ("(made b)",)


def test_a_goal_may_be_defined_by_the_absence_of_another(engine):
    rules = ONE_MOVE.replace("(goal p 100)", "(<= (goal p 100) (true (made a))) (<= (goal p 0) (not (goal p 100)))")
    with pytest.warns(ggp.RuleWarning, match="negation through recursion"):
        game = ggp.loads(rules + "(legal p a) (legal p b)", engine)
    assert [game.goals(after(game, [move])) for move in "ab"] == [(100,), (0,)]


def test_of_two_goals_the_highest_counts_and_none_is_zero(engine):
    game = quietly("(role p) (role q) terminal (goal p 9) (goal p 70)", engine)
    with pytest.warns(ggp.RuleWarning) as caught:
        assert game.goals(game.initial) == (70, 0)
    assert ["several" in str(caught[0].message), "q has no goal" in str(caught[1].message)] == [True, True]
    assert game.playouts(game.initial, 1).tolist() == [[70, 0]]


@pytest.mark.parametrize(("rules", "goal"), [(ENDLESS, None), (DEAD_END, 30)])
def test_a_playout_is_scored_at_a_dead_end_but_not_at_the_limit(rules, goal, engine):
    game = ggp.loads(rules, engine)
    assert game.playouts(game.initial, 2).tolist() == [[goal], [goal]]


def test_long_recursion_needs_no_stack(engine):
    links = " ".join(f"(link {i} {i + 1})" for i in range(MAX_PLIES))
    reach = "(<= (reach 0) (true begin)) (<= (reach ?y) (link ?x ?y) (reach ?x))"
    assert first_moves(f"{ONE_MOVE} {links} {reach} (<= (legal p far) (reach {MAX_PLIES}))", engine) == ["far"]


def test_a_long_chain_of_relations_needs_no_stack(engine):
    chain = " ".join(f"(<= r{i + 1} r{i})" for i in range(2000))
    assert first_moves(f"{ONE_MOVE} (<= r0 (true begin)) {chain} (<= (legal p far) r2000)", engine) == ["far"]


def test_a_long_body(engine):
    facts = [f"(f{i} a)" for i in range(150)]
    body = " ".join(f"(true (f{i} ?x{i}))" for i in range(150))
    assert first_moves(f"{ONE_MOVE} {' '.join(f'(init {x})' for x in facts)} (<= (legal p go) {body})", engine) == [
        "go"
    ]


def test_unbounded_terms_fall_back_on_the_prover():
    rules = """(role p) (init (count 0)) (legal p tick) (goal p 100)
        (<= (next (count (s ?n))) (true (count ?n))) (<= terminal (true (count (s (s 0)))))"""
    game = ggp.loads(rules)
    assert (game.engine, "without bound" in game.engine_reason) == ("prover", True)
    assert game.is_terminal(after(game, ["tick"], ["tick"]))


def test_endless_recursion_is_refused():
    game = ggp.loads(ONE_MOVE + "(n 0) (<= (n (s ?x)) (n ?x)) (<= (legal p ?x) (n ?x))", "prover")
    with pytest.raises(ggp.LimitError, match="limit"):
        game.legal(game.initial, "p")


def test_a_product_that_would_fill_the_memory_is_refused():
    numbers = " ".join(f"(n {number})" for number in range(200))
    product = "(<= (all ?a ?b ?c ?d ?e) (n ?a) (n ?b) (n ?c) (n ?d) (n ?e))"
    game = ggp.loads(f"{ONE_MOVE} {numbers} {product}", "prover")
    with pytest.raises(ggp.LimitError, match="all goes past the limit"):
        game.query(game.initial, "(all ?a ?b ?c ?d ?e)")
