import functools
import itertools
import operator
import random
import time

import pytest

import ggp
from ggp.reasoner.game import engine_of
from ggp.search.puzzles.options import PuzzleOptions
from ggp.search.solving.lookahead import solve_by_lookahead
from ggp.search.solving.solver import solve
from tests.support.puzzles import goals_after
from tests.support.rules import GAMBLE, SIMULTANEOUS, THREE_ROLES, TIC_TAC_TOE, quietly, with_state
from tests.support.shared import shared_files


def solved(game, seconds=120, **options):
    solution = solve(game, seconds, PuzzleOptions(**options))
    assert goals_after(game, solution.moves) == solution.goals
    return solution


def matrix(payoffs):
    """Two roles choose a number at the same time."""
    cells = " ".join(
        f"(pays {x} {y} a {one}) (pays {x} {y} b {other})"
        for x, row in enumerate(payoffs)
        for y, (one, other) in enumerate(row)
    )
    return f"""(role a) (role b) {cells}
    (<= (legal a ?x) (pays ?x ?y ?r ?v)) (<= (legal b ?y) (pays ?x ?y ?r ?v))
    (<= (next (paid ?r ?v)) (does a ?x) (does b ?y) (pays ?x ?y ?r ?v))
    (<= terminal (true (paid ?r ?v))) (<= (goal ?r ?v) (true (paid ?r ?v)))"""


def random_tree(rng):
    """Three roles move a token forward over a graph. No two goals are equal, so there is one equilibrium."""
    edges = {node: sorted({rng.randrange(node + 1, 14) for _ in range(3)}) for node in range(8)}
    movers = {node: rng.randrange(3) for node in edges}
    prizes = dict(zip(range(8, 14), zip(*(rng.sample(range(101), 6) for _ in range(3)), strict=True), strict=True))
    facts = [f"(edge {a} {b}) (mover {a} r{movers[a]})" for a in edges for b in edges[a]]
    facts += [f"(prize {node} r{role} {value})" for node in prizes for role, value in enumerate(prizes[node])]
    rules = f"""(role r0) (role r1) (role r2) (init (at 0)) {" ".join(facts)}
    (<= (legal ?r (go ?b)) (true (at ?a)) (mover ?a ?r) (edge ?a ?b))
    (<= (legal ?r wait) (role ?r) (true (at ?a)) (not (mover ?a ?r))) (<= (next (at ?b)) (does ?r (go ?b)))
    (<= (goal ?r ?v) (true (at ?a)) (prize ?a ?r ?v)) (<= terminal (true (at ?a)) (prize ?a ?r ?v))"""

    def value(node):
        return prizes.get(node) or max(map(value, edges[node]), key=operator.itemgetter(movers[node]))

    return rules, list(value(0))


def test_tic_tac_toe_is_a_draw():
    solution = solved(ggp.load("tic_tac_toe"))
    assert solution.proven and solution.goals == [50, 50] and "5,478 states" in solution.reason


@pytest.mark.parametrize("path", shared_files("corpus/games/nim[1-4].kif"))
def test_nim_is_won_by_the_first_role_unless_the_heaps_cancel(path):
    game = ggp.load(path)
    heaps = [int(fact.args[1]) for fact in game.facts(game.initial) if fact.name == "heap"]
    solution = solved(game)
    assert solution.proven and solution.goals == ([100, 0] if functools.reduce(operator.xor, heaps) else [0, 100])


def test_each_role_plays_for_its_own_goal(engine):
    for seed in range(20 if engine == "prover" else 3):
        rules, goals = random_tree(random.Random(seed))
        solution = solved(ggp.loads(rules, engine))
        assert solution.proven and solution.goals == goals


def test_a_kingmaker_leaves_the_value_open():
    solution = solved(ggp.loads(THREE_ROLES, "prover"))
    assert not solution.proven and "equally good" in solution.reason and (0, 100) in solution.bounds


def test_simultaneous_moves_are_proven_only_at_a_saddle_point(engine):
    def duel(rows):
        return solved(ggp.loads(matrix([[(value, 100 - value) for value in row] for row in rows]), engine))

    saddle, pennies = duel([[10, 90, 20], [70, 60, 40]]), duel([[80, 20], [30, 70]])
    assert saddle.proven and saddle.goals == [40, 60]
    assert not pennies.proven and pennies.bounds == [(30, 70), (30, 70)] and "mixed" in pennies.reason


def test_a_dilemma_is_not_proven_but_dominant_moves_for_the_best_goals_are():
    assert not solved(ggp.loads(matrix([[(60, 60), (0, 100)], [(100, 0), (20, 20)]]), "prover")).proven
    assert solved(ggp.loads(SIMULTANEOUS, "prover")).proven


def test_chance_gives_an_expected_goal_and_no_proof(engine):
    solution = solved(ggp.loads(GAMBLE, engine))
    assert not solution.proven and solution.bounds[0] == (75, 75) and solution.moves[0][0] == "bold"


def test_hidden_information_gives_no_proof():
    solution = solved(ggp.loads(SIMULTANEOUS + "(<= (sees ?r ?m) (does ?r ?m))", "prover"))
    assert not solution.proven and "hides" in solution.reason


def test_a_game_that_is_over_at_once_has_its_value():
    assert solved(quietly(TIC_TAC_TOE + "terminal")).proven


def test_minimax_proves_a_quick_win_in_a_game_that_is_too_large():
    game = ggp.load("connect_four")
    state = functools.reduce(game.next, ["(drop 3)", "(drop 3)", "(drop 4)", "(drop 4)"], game.initial)
    solution = solved(with_state("connect_four", game.facts(state), "circuit"), memory=2)
    assert solution.proven and solution.goals == [100, 0] and solution.method == "minimax"


def test_minimax_proves_nothing_where_strategies_must_be_mixed():
    for rows in itertools.permutations([[(100, 0), (0, 100)], [(0, 100), (100, 0)]]):
        assert not solve_by_lookahead(
            engine_of(ggp.loads(matrix(rows), "prover")), 1 << 20, time.monotonic() + 60
        ).proven


def test_a_game_that_is_too_large_is_not_proven():
    assert not solve(ggp.load("connect_four"), 0.5, PuzzleOptions()).proven
