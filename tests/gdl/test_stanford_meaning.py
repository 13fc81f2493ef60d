"""The points at which Stanford's interpreter differs from logic: its built-ins, and its order of evaluation."""

import json

import pytest

import ggp
from ggp.authoring.convert import to_standard_kif
from ggp.reasoner.game import rules_of
from tests.support.rules import first_moves
from tests.support.shared import SHARED, needs_shared

pytestmark = pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
SOLO = "role(me) init(control(me)) n(1) n(2) n(3) odd(1) odd(3) init(has(5)) init(has(6)) terminal :- over\n"


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        ("legal(Y) :- n(X) & quotient(X,2,Y)", "0.5|1|1.5"),
        ("legal(Z) :- n(X) & quotient(X,2,Y) & round(Y,Z)", "1|2"),
        ("legal(f(A,B,C,D)) :- remainder(-7,2,A) & minus(4,B) & bitlsh(3,2,C) & plus(blank,02,D)", "(f -1 4 12 2)"),
        ("legal(X) :- n(X) & less(X,2.5) & leq(X,10000000000) & X > 1", "2"),
        ("legal(X) :- n(X) & symless(X,20)", "1|2"),
        ("legal(X) :- n(X) & max(X,2,X)  max(1,2,1)", "2|3"),
        ("legal(a) legal(X) :- leq(X,2) & n(X)  legal(X) :- distinct(X,2) & n(X)", "a"),
        ("p(f(1)) p(g(1)) legal(X) :- p(X) & distinct(X,f(Y))", "(g 1)"),
        ("legal(X) :- same(X,f(Y)) & n(Y) & ~same(X,f(1)) & ~odd(Y)", "(f 2)"),
        ("even(X) :- ~odd(X) & n(X)  legal(a(X)) :- even(X)  legal(b(X)) :- n(X) & even(X)", "(b 2)"),
        ("legal(X) :- (odd(X) | has(5)) & ~same(X,1) & n(X)", "3"),
        ("legal(X) :- has(X)  has(1,2)  legal(a)", "a"),
        ("legal(N) :- countofall(X,n(X) & ~odd(X) | has(X),N)", "3"),
        ("legal(N) :- evaluate(plus(countofall(X,has(X)),1),N) & exists(Y,odd(Y))", "3"),
        ("fac(0) := 1  fac(N) := times(N,fac(minus(N,1)))  legal(Y) :- odd(X) & evaluate(f(fac(X)),Y)", "(f 1)|(f 6)"),
        (
            "size(K,N) :- countofall(X,of(K,X),N)  of(a,1) of(b,2) legal(N) :- size(K,N)  legal(f(N)) :- size(a,N)",
            "(f 1)|2",
        ),
    ],
)
def test_the_legal_moves(rules, moves):
    assert first_moves(SOLO + rules, "prover") == moves.split("|")
    assert first_moves(to_standard_kif(rules_of(ggp.loads(SOLO + rules, "prover"))), "prover") == moves.split("|")


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("legal(X) :- n(X) & sum(X,X)  sum(1,1)", "built-in sum"),
        ("legal(X) :- n(X) & less(X,1,X)  less(1,1,1)", "less is built in"),
        ("legal(Y) :- n(X) & remainder(X,0,Y)", "no number"),
        ("legal(Y) :- n(X) & evaluate(if(odd(X),1,0),Y)", "built-in if"),
        ("legal(X+1) :- n(X)", "no operators"),
        ("legal(-2.5)", "whole numbers"),
        ("f(X) := f(X)  legal(Y) :- evaluate(f(1),Y)", "definition of f"),
        ("any(X) legal(X) :- any(X) & ~odd(X) & n(X)", "whether X has a value"),
        ("legal(a) goal(me,N) :- has(X) & quotient(X,2,N)", "goal of 2.5"),
    ],
)
def test_the_rest_is_refused_by_name(rules, cause):
    with pytest.raises(ggp.RuleError, match=cause) as caught:
        ggp.loads(SOLO + rules, "prover")
    assert caught.value.line == 2


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("legal(X) :- leq(X,2) & n(X)", "X has no value yet, so this never holds"),
        ("legal(a) plus(1,1,2)", "plus is built in, so this has no effect"),
        ("legal(X) :- has(X)  has(9)", "never looks at the state"),
    ],
)
def test_what_an_author_can_hardly_have_meant_gets_a_warning(rules, cause):
    with pytest.warns(ggp.RuleWarning, match=cause):
        ggp.loads(SOLO + rules, "prover")


@pytest.mark.parametrize(
    ("rules", "goal"),
    [
        ("goal(me,N) :- n(N) & ~odd(N)  goal(me,9)", 2),
        ("goal(me,N) :- n(X) & times(X,10,N)", 10),
        ("goal(R,N) :- worth(R,N)  worth(R,9) :- has(7)  worth(R,0) :- has(5)  worth(R,50)", 0),
    ],
)
def test_the_first_goal_that_is_found_counts(rules, goal):
    game = ggp.loads(SOLO + "legal(over) " + rules, "prover")
    assert game.goals(game.next(game.initial, "over")) == (goal,)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [("legal(over) goal(me,N) :- has(N)", "two goals"), ("role(you) legal(go) go :: control(you)", "two roles")],
)
def test_play_is_cut_off_where_the_order_of_the_state_would_decide(rules, cause):
    game = ggp.loads(SOLO + rules, "prover")
    with pytest.raises(ggp.LimitError, match=cause):
        game.next(game.initial, game.legal(game.initial, "me")[0])


@needs_shared
def test_the_interpreters_own_answers():
    folder = SHARED / "faults" / "stanford"
    answers = json.loads((folder / "answers.json").read_bytes())
    del answers["two_controls.hrf"]
    with pytest.raises(ggp.LimitError, match="two roles are in control"):
        ggp.load(folder / "two_controls.hrf", "prover")
    for name, answer in answers.items():
        game = ggp.load(folder / name, "prover")
        state = game.initial
        steps = 0
        while steps < 9 and not game.is_terminal(state):
            state = game.next(state, game.legal(state, "a")[0])
            steps = steps + 1
        moves = list(game.legal(game.initial, "a"))
        assert {"first_moves": moves, "steps": steps, "goal": game.goals(state)[0]} == answer, name
