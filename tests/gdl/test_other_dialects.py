import json

import pytest

import ggp
from ggp.authoring.convert import to_standard_kif
from ggp.core.game import engine_of
from ggp.gdl.rulesheet import Rulesheet
from ggp.reasoner.measuring import perft
from tests.support.rules import ONE_MOVE, first_moves, source
from tests.support.shared import SHARED, needs_shared

pytestmark = pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
GAME = "role(p). n(1). n(2). n(3). odd(1). odd(3). big(3). next(over). terminal :- true(over). goal(p,0).\n"


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        ("legal(p,X) :- n(X), not odd(X).", "2"),
        ("legal(p,X) :- n(X), not(odd(X)).", "2"),
        (r"legal(p,X) :- n(X), \+ odd(X).", "2"),
        (r"legal(p,a) :- \+ (odd(X), X = 2). legal(p,b) :- \+ (odd(X), big(X)).", "a"),
        (r"legal(p,X) :- n(X), X \= 1, X\==2.", "3"),
        ("legal(p,X) :- n(X), X!=1, X <> 3.", "2"),
        ("legal(p,M) :- big(X), M = f(X).", "(f 3)"),
        ("legal(p,X) :- n(X), X > 1, X =< 2. legal(p,a) :- big(X), X >= 3, 1 < X.", "2|a"),
        ("legal(p,X) :- n(X), ( big(X)\n ; X = 1 ).", "1|3"),
        ("/* Prolog; (role q) */ legal(p,X) :- big(X) ; X = a.", "3|a"),
        (":- dynamic true/1, does/2.\nlegal(p,'a').", "a"),
        ("#const top = 5.\n%* clingo\n*% legal(p,4..top). legal(p,f(a;b)).\n#show legal/2.", "(f a)|(f b)|4|5"),
        ("legal(p,X) :- n(X); X != 1; odd(X).", "3"),
        ("legal(p,X) <= big(X). ; a comment of GDL\n; and another", "3"),
        ("legal(p,not). legal(p,nothing) :- notable. notable. legal(p,<).", "<|not|nothing"),
    ],
)
def test_the_spellings_of_prolog_and_clingo(rules, moves):
    assert first_moves(GAME + rules, "prover") == moves.split("|")


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("legal(p,X) :- odd(X); big(X).", "'or' in Prolog, but 'and' in clingo"),
        ("legal(p,[a]).", "lists"),
        ("{ legal(p,a) }.", "choice rules"),
        ("n(1..999,1..999).", "limit"),
        ("legal(p,f(a).\nn(4).", "never closed"),
        ("legal(p,a) :- knows(p,n(1)).", "GDL-III"),
    ],
)
def test_what_gdl_lacks_is_named(rules, cause):
    with pytest.raises(ggp.RuleError, match=cause) as caught:
        ggp.loads(GAME + rules)
    assert caught.value.line == 2


CALLER_BOUND = """(succ 0 1) (succ 1 2) (succ 2 3) (big 2) (same ?x ?x)
(plus ?x 0 ?x) (<= (plus ?x ?y1 ?z1) (succ ?y ?y1) (plus ?x ?y ?z) (succ ?z ?z1))
(<= (legal p (sum ?z)) (big ?x) (plus ?x 1 ?z))
(<= (legal p (difference ?x)) (big ?z) (plus ?x 1 ?z))
(<= (legal p (copy ?a ?b)) (big ?x) (same ?a (f ?x)) (same ?x ?b))"""


def test_a_helper_takes_whichever_arguments_its_caller_has_and_converts_to_safe_rules(engine):
    kif = to_standard_kif(Rulesheet(source(ONE_MOVE + CALLER_BOUND)))
    assert Rulesheet(source(kif)).problems == []
    for rules in (ONE_MOVE + CALLER_BOUND, kif):
        assert first_moves(rules, engine) == ["(copy (f 2) 2)", "(difference 1)", "(sum 3)"]


def test_a_relation_of_the_authors_own_may_be_called_knows():
    assert first_moves(f"{ONE_MOVE} (knows p a) (<= (legal p ?x) (knows p ?x))", "prover") == ["a"]


@needs_shared
@pytest.mark.parametrize("name", ["infix-not-keyword.gdl", "running-total.kif", "stanford-operations.hrf"])
def test_the_known_inputs(name, engine):
    path = SHARED / "faults" / name
    assert perft(engine_of(ggp.load(path, engine)), 3) == json.loads(path.with_suffix(".json").read_bytes())["perft"]
