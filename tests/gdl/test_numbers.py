"""Arithmetic in both infix dialects: what it gives, how far its ranges reach, and what happens beyond them."""

import json
import pickle

import pytest

import gamemaster
import ggp
from ggp.authoring.check import check
from ggp.authoring.convert import to_standard_kif
from ggp.authoring.explain import explain
from ggp.core.game import engine_of, states_along
from ggp.reasoner.game import rules_of
from ggp.reasoner.measuring import perft
from tests.support.rules import first_moves, source
from tests.support.shared import SHARED, needs_shared

pytestmark = pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
GAME = "role(p). n(1). n(2). n(3). next(over). terminal :- true(over). goal(p,0).\n"
SOLO = "role(me) init(control(me)) "
DOUBLING = SOLO + "init(n(300)) legal(up) up :: n(X) & times(X,2,Y) ==> ~n(X) & n(Y) terminal :- n(7) goal(me,100)"


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        ("legal(p,X*X-1) :- n(X).", "0|3|8"),
        ("legal(p,f(-7/2,-7\\2,7\\-2,-2**2,2**3**2,2** -1,|1-4|)).", "(f -3 -1 1 4 512 0 3)"),
        ("n(a). legal(p,6/(X-1)) :- n(X).", "3|6"),
        ("legal(p,X) :- n(X), not n(6/(X-1)+1).", "2|3"),
        ("legal(p,X) :- n(2*X+1).", "0|1"),
        ("legal(p,Y) :- n(X), Y = X+X, Y > 2.", "4|6"),
        ("legal(p,f(X,Y)) :- n(X), Y = 3..X+1, Y != 4.", "(f 2 3)|(f 3 3)"),
        ("#const top = n+1. #const n = 2. legal(p,n-1..top-1). legal(p,go-on) :- n(n).", "1|2|go-on"),
        ("t(9;a;f(1);(1,1)). legal(p,X) :- t(X), X > 10, X < (0,0).", "(f 1)|a"),
        ("legal(p,(X,Y)) :- n(X), n(Y), (X,Y) > (3,1).", "(tuple 3 2)|(tuple 3 3)"),
        ("legal(p,B) :- n(A), (A,B) = (2,A*2).", "4"),
        ("k(1..80). legal(p,X) :- k(X), k(Y), X <= Y, Y < 3.", "1|2"),
        ("k(1..80). legal(p,X) :- k(X), not lower(X). lower(X) :- k(X), k(Y), X < Y.", "80"),
        ("c(0). c(X+3) :- c(X), X+3 < 7. legal(p,X) :- c(X).", "0|3|6"),
        ("legal(p,f(A,B,C,D)) :- A is -7 // 2, B is -7 mod 2, C is -7 rem 2, D is max(2^3,6/2).", "(f -3 1 -1 8)"),
        ("legal(p,Y) :- n(X), X mod 2 =:= 0, Y is X / 2.", "1"),
        ("legal(p,Y) :- n(X), ( X > 2, Y is 0 ; Y is X * 10, X =\\= 2 ).", "0|10|30"),
        ("legal(p,X-Y) :- between(1,2,X), Y is X+1.", "(- 1 2)|(- 2 3)"),
        ("legal(p,B) :- (1,B) = (1,2,3), \\+ n(4).", "(tuple 2 3)"),
        ("n(a). legal(p,X) :- n(X), integer(X), X =< 1.", "1"),
        ("twice(X,Y) :- Y is 2*X. legal(p,Z) :- n(X), X > 2, twice(X,Y), twice(Y,Z).", "12"),
        ("+(1,1,2). legal(p,f(X,-,not(a))) :- +(1,1,X).", "(f 2 - (not a))"),
    ],
)
def test_arithmetic_and_tuples_mean_what_they_do_in_clingo_and_prolog(rules, moves):
    assert first_moves(GAME + rules, "prover") == moves.split("|")
    assert first_moves(to_standard_kif(rules_of(ggp.loads(GAME + rules, "prover"))), "prover") == moves.split("|")


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("legal(p,Y) :- n(X), Y is X / 2.", "no whole number"),
        ("legal(p,Y) :- n(X), Y is 6 // (X-1).", "divide by zero"),
        ("n(a). legal(p,X) :- n(X), X =< 2.", "compute with a"),
        ("legal(p,X*2000000000) :- n(X).", "32 bits"),
        ("legal(p,X) :- n(X), X < 2.5.", "2.5"),
        ("legal(p,X) :- n(X), X != top-1.", "top is no number"),
        ("legal(p,Y) :- n(X), Y = X & 1.", "bits"),
        ("legal(p,X^1) :- n(X).", r"operator \^"),
        ("legal(p,Y) :- n(X), Y is X mod(2).", "mod"),
        ("legal(p,X) :- n(X), 1 < X < 3.", "chain"),
        ("legal(p,X+1) :- n(X), X != 2, X \\= 3.", "signs of both"),
        ("legal(p,X) :- n(X), !.", "built-in !"),
        ("legal(p,Y) :- n(X), succ(X,Y), X =< 2.", "built-in succ"),
        ("legal(p,Y) :- Y > 1.", "unsafe variable Y"),
        ("legal(p,(1,2)). legal(p,tuple(1,2)).", "rename"),
        ("legal(p,aB). legal(p,ab) :- 1 != 2.", "one symbol"),
        ("#const a = b. #const b = a.", "by itself"),
        ("k(1..50). legal(p,X*Y*Z) :- k(X), k(Y), k(Z).", "limit of 100,000"),
    ],
)
def test_what_cannot_be_computed_is_refused_by_name(rules, cause):
    with pytest.raises(ggp.RuleError, match=cause) as caught:
        ggp.loads(GAME + rules, "prover")
    assert caught.value.line == 2


@pytest.mark.parametrize(
    ("end", "last"), [("n(150)", 150), ("n(X) & leq(149,X)", 150), ("n(X) & leq(100,X) & less(X,200)", 120)]
)
def test_a_range_is_derived_from_the_end_of_the_game(end, last):
    game = ggp.loads(
        f"{SOLO} init(n(0)) legal(up) up :: n(X) & plus(X,30,Y) ==> ~n(X) & n(Y) terminal :- {end}", "prover"
    )
    *_, state = states_along(game, "up " * (last // 30))
    assert f"(n {last})" in game.facts(state) and game.is_terminal(state)
    assert rules_of(game).problems == [] and not rules_of(game).can_be_stopped


def test_a_number_without_a_bound_has_a_limit_that_is_stated_and_checked(engine):
    with pytest.warns(ggp.RuleWarning, match="from -1000 to 1000"):
        game = ggp.loads(DOUBLING, engine)
    for same in (game, pickle.loads(pickle.dumps(game)), ggp.loads(to_standard_kif(rules_of(game)), "prover")):
        state = same.next(same.initial, "up")
        assert "(n 600)" in same.facts(state)
        with pytest.raises(ggp.LimitError, match="a number in n has left the range"):
            same.next(state, "up")
    assert game.playouts(game.initial, 3).mask.all()


def test_a_match_is_cut_off_at_the_step_that_leaves_the_range():
    record = gamemaster.match(ggp.loads(DOUBLING, "prover"), ["legal"], scramble=True)
    assert record.truncated and "a number in n has left the range" in record.warnings[-1]
    assert any(
        "has left the range" in x.message for x in check(source(DOUBLING), seconds=0.1, engine="prover").problems
    )


def test_a_recursion_without_a_bound_is_checked_in_each_state():
    rules = """role(p). init(link(a,b)). legal(p,loop). next(link(X,Y)) :- true(link(X,Y)). next(link(b,a)).
    far(a,0). far(Y,D+100) :- far(X,D), true(link(X,Y)). terminal :- far(c,_). goal(p,0)."""
    game = ggp.loads(rules, "prover")
    assert game.query(game.initial, "far(b,D)") == ("(far b 100)",)
    with pytest.raises(ggp.LimitError, match="a number in far"):
        game.next(game.initial, "loop")


def test_moves_and_explanations_have_the_authors_tuples_and_sums():
    game = ggp.loads(GAME + "legal(p,go((X,Y))) :- n(X), n(Y), X+1 < 3.", "prover")
    assert game.is_terminal(list(states_along(game, "go((1,2))"))[-1])
    steps = explain(game, game.initial, "legal(p,go((2,1)))").steps
    assert steps[0].sentence == "legal(p,go((2,1)))" and "((2 + 1) < 3)" in [step.sentence for step in steps]


@needs_shared
def test_the_known_inputs():
    def played(name, moves=""):
        game = ggp.load(SHARED / "faults" / "dialects" / name, "prover")
        return game, list(states_along(game, moves))[-1]

    for name in ("big_numbers.hrf", "clingo_arith.lp", "free_negation.hrf"):
        game, state = played(name)
        right = json.loads((SHARED / "faults" / "dialects" / name).with_suffix(".json").read_bytes())["right"]
        assert list(game.legal(state, "r")) == right["legal"]
    for name, moves in {"count_compare.hrf": "press(a) press(b) stop", "negative_counter.hrf": "add(-3) " * 3}.items():
        game, state = played(name, moves)
        assert game.is_terminal(state) and game.goals(state) == (100,)
    assert perft(engine_of(played("infix-tuples.gdl")[0]), 3) == [4, 9, 12]
