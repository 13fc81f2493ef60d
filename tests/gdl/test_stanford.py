import gzip
import json

import pytest

import gamemaster
import ggp
from ggp.authoring.check import check
from ggp.authoring.convert import to_standard_kif
from ggp.authoring.explain import explain
from ggp.core.game import states_along
from ggp.gdl.rulesheet import Rulesheet
from ggp.library import find_source
from tests.support.rules import source
from tests.support.shared import shared_files
from tests.support.stanford import STICKS

SOLO = "role(me) init(control(me)) terminal :- over\n"


def after(rules, moves, engine):
    game = ggp.loads(SOLO + rules, engine)
    *_, state = states_along(game, moves)
    return set(game.facts(state)) - {"(control me)"}


@pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
@pytest.mark.parametrize(
    ("rules", "moves", "facts"),
    [
        ("init(p) init(q) legal(go) go :: ~p & ~q & q", "go", "q"),
        ("init(p) legal(go) go :: ~p & more  more :: p ==> saw_the_old_state", "go", "saw_the_old_state"),
        ("n(1) n(2) legal(go) go :: n(X) ==> f(X)  f(1) :: one", "go", "one|(f 2)"),
        ("legal(go) legal(noop) go :: gone", "noop", "noop"),
        ("n(1) n(2) legal(M) :- action(M)  action(m(X)) :- n(X)  m(1) :: one", "m(1) m(2)", "one|(m 2)"),
        ("init(p) legal(go) go :: (p ==> a) & (~p ==> b) & c", "go", "p|a|c"),
        ("init(p(1)) p(2) legal(go) go :: p(X) ==> q(X)", "go", "(p 1)|(q 2)"),
        ("n(1) m(2) legal(go) go :: ~n(X) & m(X) ==> bad  go :: m(X) & ~n(X) ==> good", "go", "good"),
        ("n(1) m(2) legal(go) go :: ~(n(X) & m(X)) ==> apart", "go", "apart"),
        ("next(1,2) does(2) legal(go) go :: next(1,X) & does(X) ==> at(X)", "go", "(at 2)"),
        ("init(aB) init(ab) legal(go) go :: ~ab", "go", "ab"),
        (
            "init(c(1,a)) init(c(2,a)) init(c(2,b)) legal(go) go :: countofall(X,c(X,Y),N) ==> n(N) & ~c(1,a)",
            "go go",
            "(c 2 a)|(c 2 b)|(n 2)|(n 1)",
        ),
        (
            "init(s(0)) legal(go) go :: s(N) & plus(N,3,M) & evaluate(times(M,2),K) ==> ~s(N) & s(M) & d(K)",
            "go go",
            "(s 6)|(d 6)|(d 12)",
        ),
        ("n(1) n(5) legal(go) go :: n(X) & leq(X,2) & same(Y,f(X)) ==> got(Y)", "go", "(got (f 1))"),
        ("init(p(1)) legal(go) go :: ~p(X)", "go", "(p 1)"),
    ],
)
def test_what_a_move_leaves(rules, moves, facts, engine):
    assert after(rules, moves, engine) == set(facts.split("|"))


def test_only_the_role_in_control_moves_and_the_first_goal_counts(engine):
    game = ggp.loads(STICKS, engine)
    assert [game.legal(game.initial, role) for role in game.roles] == [("(take 1)", "(take 2)", "noop"), ("noop",)]
    *_, waited, end = states_along(game, "take(2) noop take(1)")
    assert "passed" in game.facts(waited) and game.is_terminal(end) and game.goals(end) == (90, 0)
    assert "passed" not in game.facts(game.next(game.initial, "(take 1)"))


def test_a_match_is_played_and_its_record_replays():
    record = gamemaster.match(ggp.loads(STICKS), ["minimax:depth=6", "legal"], scramble=True)
    assert record.errors == [] and record.goals[0] >= 90 and ggp.loads(record.rules).roles == ("ann", "bob")


def test_errors_and_explanations_are_in_the_authors_terms():
    (problem,) = check(source(STICKS + "take(K) :: control(Who) ==> took(Whom)"), seconds=0.1).problems[:1]
    assert problem.position.line == STICKS.count("\n") + 1 and "Whom" in problem.message
    game = ggp.loads(STICKS, "prover")
    steps = [(step.sentence, step.reason, step.line) for step in explain(game, game.initial, "legal(take(3))").steps]
    assert steps[2:] == [
        ("sticksLeft(3)", "holds", 5),
        ("leaves(3,3,Rest)", "stops here", 5),
        ("leaves(3,3,Rest)", "no such fact", None),
    ]


def replay(game, trace):
    for playout in json.loads(gzip.decompress(trace.read_bytes()))["playouts"][:1]:
        state = game.initial
        for step in playout["steps"]:
            assert set(game.facts(state)) == set(step["state"]) and not game.is_terminal(state)
            assert [set(game.legal(state, role)) for role in game.roles] == list(map(set, step["legal"]))
            state = game.next(state, step["moves"])
        assert set(game.facts(state)) == set(playout["final_state"])
        assert playout["goals"] in (None, list(game.goals(state)))


@pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
@pytest.mark.parametrize("path", shared_files("stanford/games/*.hrf"))
def test_a_public_sheet_and_its_conversion_agree_with_stanfords_interpreter(path):
    trace = path.parents[1] / "traces" / f"{path.stem}.json.gz"
    kif = to_standard_kif(Rulesheet.read(find_source(path)))
    assert Rulesheet(source(kif)).problems == []
    for game in (ggp.load(path, "prover"), ggp.loads(kif, "prover")):
        replay(game, trace)
