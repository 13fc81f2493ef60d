import functools
import itertools
import operator
import random

import pytest

import ggp
from ggp.analysis.minimax import MinimaxProver
from ggp.analysis.solver import solve
from ggp.core.game import engine_of, facts_of
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import UNLIMITED
from ggp.search.puzzles.options import PuzzleOptions
from tests.support.puzzles import goals_after
from tests.support.rules import GAMBLE, SIMULTANEOUS, THREE_ROLES, TIC_TAC_TOE, quietly, with_state
from tests.support.shared import shared_files
from tests.support.small_games import KINDS, mean_values, small_game, some_values


def solved(game, seconds=120, **options):
    solution = solve(game, facts_of(game.initial), seconds, PuzzleOptions(**options))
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


def test_simultaneous_moves_get_their_value_and_their_mixed_strategy(engine):
    def duel(rows):
        return solved(ggp.loads(matrix([[(value, 100 - value) for value in row] for row in rows]), engine))

    saddle = duel([[10, 90, 20], [70, 60, 40]])
    pennies = duel([[80, 20], [30, 70]])
    assert saddle.proven and saddle.goals == [40, 60]
    assert not pennies.proven and pennies.bounds == [(50, 50), (50, 50)] and pennies.values == [50, 50]
    assert [rule["moves"] for rule in pennies.strategy] == [{"0": 0.4, "1": 0.6}, {"0": 0.5, "1": 0.5}]


def test_dominant_moves_are_proven_and_a_choice_of_equilibria_is_not():
    dilemma = solved(ggp.loads(matrix([[(60, 60), (0, 100)], [(100, 0), (20, 20)]]), "prover"))
    meeting = solved(ggp.loads(matrix([[(90, 50), (0, 0)], [(0, 0), (50, 90)]]), "prover"))
    assert dilemma.proven and dilemma.goals == [20, 20] and solved(ggp.loads(SIMULTANEOUS, "prover")).proven
    assert not meeting.proven and meeting.bounds == [(0, 90), (0, 90)] and "which equilibrium" in meeting.reason


@pytest.mark.parametrize("kind", KINDS)
def test_values_and_bounds_agree_with_brute_force(kind):
    for seed in range(10):
        rng = random.Random(f"{kind} {seed}")
        game = small_game(rng, **KINDS[kind])
        solution = solved(ggp.loads(game.rules, "prover"), memory=8)
        for _ in range(5):
            for goal, (low, high) in zip(some_values(game, rng)("s0_0"), solution.bounds, strict=True):
                assert not goal < low - 1e-5 and not goal > high + 1e-5
        if kind != "simultaneous general sum":
            assert solution.values == pytest.approx(mean_values(game)("s0_0"), abs=1e-3)


def test_chance_gives_an_expected_goal_and_no_proof(engine):
    solution = solved(ggp.loads(GAMBLE, engine))
    assert not solution.proven and solution.bounds[0] == (75, 75) and solution.moves[0][0] == "bold"


@pytest.mark.parametrize(
    ("name", "value"),
    [("kuhn_poker", 50 - 25 / 18), ("leduc_poker", 50 - 3 * 0.085606), ("liars_dice", 53.125), ("monty_hall", 200 / 3)],
)
def test_games_with_hidden_information_have_their_known_values(name, value):
    solution = solved(ggp.load(name))
    assert not solution.proven and "hides" in solution.reason and solution.exploitability < 0.001
    assert [solution.values[0], *solution.bounds[0]] == pytest.approx([value] * 3, abs=0.002)


def test_the_strategy_of_kuhn_poker_is_one_of_those_that_kuhn_found(engine):
    rules = {" ".join(rule["after"]): rule["moves"] for rule in solved(ggp.load("kuhn_poker", engine)).strategy}
    bluff = rules["(holds first jack)"].get("bet", 0)
    assert len(rules) == 12 and rules["(holds first king)"].get("bet", 0) == pytest.approx(3 * bluff, abs=0.01)
    assert rules["(holds first queen) check (plays second bet)"]["call"] == pytest.approx(bluff + 1 / 3, abs=0.01)
    assert rules["(holds second jack) (plays first check)"]["bet"] == pytest.approx(1 / 3, abs=0.01)


def test_a_game_that_hides_too_much_is_searched_as_if_it_did_not():
    solution = solved(ggp.load("krieg_tic_tac_toe"), seconds=8, memory=16)
    assert not solution.proven and "too large" in solution.reason and solution.strategy is None


def test_a_game_that_is_over_at_once_has_its_value():
    assert solved(quietly(TIC_TAC_TOE + "terminal")).proven


def test_a_quick_win_is_proven_in_a_game_that_is_too_large():
    game = ggp.load("connect_four")
    state = functools.reduce(game.next, ["(drop 3)", "(drop 3)", "(drop 4)", "(drop 4)"], game.initial)
    solution = solved(with_state("connect_four", game.facts(state), "circuit"), memory=2)
    assert solution.proven and solution.goals == [100, 0] and solution.choices[0].line == solution.moves


def test_minimax_proves_nothing_where_strategies_must_be_mixed():
    for rows in itertools.permutations([[(100, 0), (0, 100)], [(0, 100), (100, 0)]]):
        engine = engine_of(ggp.loads(matrix(rows), "prover"))
        minimax = MinimaxProver(engine, prove_endings(engine), 1)
        minimax.run(UNLIMITED)
        assert minimax.is_over and minimax.bounds.tolist() == [[0, 100], [0, 100]]


def test_minimax_proves_a_draw_by_what_each_can_make_sure_of():
    engine = engine_of(ggp.load("tic_tac_toe"))
    minimax = MinimaxProver(engine, prove_endings(engine), 1)
    minimax.run(UNLIMITED)
    assert minimax.bounds.tolist() == [[50, 50], [50, 50]]


def test_a_game_that_is_too_large_is_not_proven():
    assert not ggp.solve(ggp.load("connect_four"), seconds=0.5).proven
