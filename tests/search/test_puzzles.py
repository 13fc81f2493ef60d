import contextlib
import itertools
import random
import tracemalloc

import numpy as np
import psutil
import pytest

import ggp
from ggp.core.game import engine_of, facts_of, traits_of
from ggp.core.state_table import StateTable, first_sightings
from ggp.reasoner.game import rules_of
from ggp.reasoner.written_goals import written_goal_range
from ggp.runtime.bits import unpack_flags
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.search import TreeSearch
from ggp.search.options import TreeOptions
from ggp.search.puzzles.distance import GoalDistance
from ggp.search.puzzles.options import PARTS, PuzzleOptions
from ggp.search.puzzles.puzzle import shorten_best_line
from ggp.search.puzzles.structure import Counters
from ggp.search.puzzles.sweep import Coverage, Sweep
from tests.support.puzzles import best_goal, goals_after, lock, portfolio, queens, random_walk, scrambled, walk
from tests.support.rules import ENDLESS, GAMBLE, TIC_TAC_TOE, after, quietly

CORRIDOR = [(a, b) for a in range(8) for b in (a - 1, a + 1) if 0 <= b < 8]
ARRIVE = "(<= terminal (true (at 7))) (<= (goal p 100) (true (at 7))) (<= (goal p 0) (not (true (at 7))))"
WITH_ONLOOKER = "(role q) (legal q watch) (goal q 5)" + queens(5)

# Node 1 ends the game with 50. Node 3 gives 100, and is not terminal, but p, or else q, has no move there.
PRIZES = "(<= terminal (true (at 1))) (<= (goal p 50) (true (at 1))) (<= (goal p 100) (true (at 3)) (not terminal))"
STUCK = walk([(0, 1), (0, 2), (2, 3)], 9, PRIZES)
IN_PLAY = "(<= (goal p 100) (true (at 2)) (not terminal))"
STUCK_ONLOOKER = "(role q) (<= (legal q watch) (not (true (at 3)))) (edge 3 1) (legal p (go 1))" + STUCK


def solved(game, *parts, budget=1_000_000, **options):
    with contextlib.closing(portfolio(game, *parts, **options)) as search:
        search.run(Limit(iterations=budget))
    if search.best.moves:
        assert goals_after(game, map(search.puzzle.joint, search.best.moves)) == list(search.best.all_goals)
    return search


def test_the_table_numbers_states_as_a_dictionary_does():
    rng = np.random.default_rng(1)
    table = StateTable(3, 1 << 22)
    expected = {}
    for _ in range(12):
        rows = rng.integers(0, 30, (3000, 3)).astype(np.uint64) << np.uint64(59)
        new = [
            place
            for place, row in enumerate(rows)
            if len(expected) == expected.setdefault(row.tobytes(), len(expected))
        ]
        list(table.make_room(len(rows)))
        size = table.size
        numbers = table.add(rows)
        assert numbers.tolist() == [expected[row.tobytes()] for row in rows]
        assert first_sightings(numbers, size).tolist() == new


def test_counters_are_the_facts_that_no_move_can_influence():
    more = """(<= (next day) (not (true day))) (<= (next (echo ?n)) (late ?n)) (<= (late ?n) (true (step ?n)))
    (<= (next (was ?a)) (here ?a)) (<= (here ?a) (true (at ?a)))
    (<= (next (toll ?n)) (true (step ?n)) (true (was 3)))"""
    counters = Counters(rules_of(quietly(walk(CORRIDOR, 9, ARRIVE + more))))
    facts = ["(step 3)", "day", "(echo 1)", "(at 2)", "(was 2)", "(toll 1)"]
    assert [fact for fact in facts if fact in counters] == facts[:3]


def test_a_rule_for_any_fact_leaves_no_counter():
    assert "(step 1)" not in Counters(rules_of(quietly(walk(CORRIDOR, 9, ARRIVE + "(<= (next ?f) (does p (go ?f)))"))))


@pytest.mark.parametrize(
    ("goals", "limits"),
    [
        ("(goal p 30) (goal p 70)", (70, 70)),
        ("(<= (goal p -5) (true (at 1))) (role q) (legal q watch) (goal q 90)", (-5, 0)),
        ("(<= (goal p ?a) (true (at ?a)))", (0, 7)),
        ("(prize 1 250) (<= (goal p ?v) (true (at ?a)) (prize ?a ?v))", (0, 250)),
        (
            "(init (n 0)) (<= (next (n (s ?n))) (true (n ?n))) (<= (goal p ?n) (true (n ?n)))",
            (-999_999_999, 999_999_999),
        ),
    ],
    ids=["facts", "negative", "variable", "variable above 100", "too many to list"],
)
def test_the_range_of_a_goal_is_read_from_the_rules(goals, limits):
    assert written_goal_range(rules_of(quietly(walk(CORRIDOR, 9, goals))), 0) == limits


def test_a_goal_that_is_a_variable_may_be_above_100(engine):
    goals = "(prize 1 100) (prize 3 150) (<= (goal p ?v) (true (at ?a)) (prize ?a ?v))"
    search = solved(quietly(walk([(0, 1), (0, 2), (2, 3)], 2, goals + "(<= terminal (true (at 1)))"), engine))
    assert search.is_solved and search.best.goal == 150


def test_no_goal_beats_a_negative_one(engine):
    search = solved(quietly(walk([(0, 1), (0, 2), (2, 3)], 2, "(<= (goal p -5) (true (at 1)))"), engine))
    assert search.is_solved and search.best.goal == 0


@pytest.mark.parametrize("part", ["breadth", "beam", "nested"])
@pytest.mark.parametrize("rules", [STUCK, STUCK_ONLOOKER], ids=["player", "onlooker"])
def test_a_line_may_end_where_a_role_has_no_move(rules, part, engine):
    search = solved(quietly(rules, engine), part, budget=5000)
    assert search.is_solved and search.best[:2] == (100, ("(go 2)", "(go 3)"))


@pytest.mark.parametrize(
    "rules",
    [STUCK, STUCK_ONLOOKER, STUCK.replace("p 100", "p 0100") + IN_PLAY, STUCK + IN_PLAY.replace("p 100", "p 0100")],
    ids=["player", "onlooker", "other spelling", "second spelling"],
)
def test_the_planner_does_not_rule_out_the_goal_of_a_dead_end(rules):
    with contextlib.closing(portfolio(quietly(rules, "circuit"), "planner")) as search:
        list(search.puzzle.offer([search.engine.move_number(search.puzzle.role, "(go 1)")], "a test"))
        search.run(Limit(iterations=100_000))
    assert (search.best.goal, search.puzzle.highest_goal) == (50, 100)


def test_the_best_line_of_a_tree_may_end_in_a_dead_end(engine):
    machine = engine_of(quietly(STUCK, engine))
    search = TreeSearch(machine, machine.initial, TreeOptions(iterations=200), 1, keeps_best_line=True)
    search.run(Limit(iterations=200))
    line = search._shared.best_line
    assert (line.goal, line.moves) == (100, ["(go 2)", "(go 3)"])


def test_the_best_line_of_a_tree_is_not_perfect_while_the_rules_give_more():
    machine = engine_of(quietly(lock(9) + "(goal p 100) (<= (goal p 150) open)", "circuit"))
    search = TreeSearch(machine, machine.initial, TreeOptions(iterations=1), 1, keeps_best_line=True)
    search.run(Limit(iterations=110_000))
    line = search._shared.best_line
    assert line.goal == 100 and not line.is_perfect


@pytest.mark.parametrize(
    ("goals", "bounds"), [("(goal q 5)", (5, 5)), ("(<= (goal q 5) (true (at 1)))", (0, 5))], ids=["fixed", "open"]
)
def test_a_proof_says_nothing_of_an_onlooker(goals, bounds, engine):
    rules = "(role q) (legal q watch)" + walk([(0, 1), (0, 2)], 1, f"(goal p 40) {goals}")
    assert solved(quietly(rules, engine)).bounds == [bounds, (40, 40)]


def test_a_line_that_is_not_proven_bounds_the_goal_from_below():
    assert solved(ggp.loads(lock(9)), "nested", budget=1000).bounds == [(0, 100)]


def test_a_sweep_that_runs_out_of_plies_or_may_not_make_all_moves_has_not_seen_everything():
    puzzle = portfolio(ggp.loads(walk(CORRIDOR, 9, ARRIVE), "prover")).puzzle

    def coverage(**limits):
        work = Sweep(puzzle, "a test", 1 << 20, counters_aside=False).run(**limits)
        with pytest.raises(StopIteration) as end:
            while True:
                next(work)
        return end.value.value

    one_move = np.array([puzzle.engine.move_number(0, "(go 1)")], np.int32)
    found = [coverage(**limits) for limits in ({}, {"plies": 8}, {"allowed": one_move})]
    assert found == [Coverage.EVERYTHING, Coverage.SOME, Coverage.SOME]


def test_a_game_is_a_puzzle_if_one_role_alone_has_choices():
    games = [walk(CORRIDOR, 9, ARRIVE), WITH_ONLOOKER, GAMBLE, TIC_TAC_TOE]
    assert [traits_of(quietly(rules)).puzzle_role for rules in games] == [0, 1, None, None]


@pytest.mark.parametrize("part", PARTS)
def test_each_part_solves_a_puzzle_that_has_an_onlooker(part):
    assert solved(ggp.loads(WITH_ONLOOKER), part).best.all_goals == (5, 100)


def test_breadth_first_search_finds_a_shortest_line(engine):
    search = solved(ggp.loads(walk(CORRIDOR, 40, ARRIVE), engine), "breadth", budget=20)
    assert search.is_solved and search.best.moves == tuple(f"(go {node})" for node in range(1, 8))


@pytest.mark.parametrize("part", ["breadth", "beam"])
def test_a_proof_agrees_with_a_plain_search_where_goals_hang_on_the_counter(part, engine):
    for seed in range(25 if engine == "prover" else 4):
        game = ggp.loads(random_walk(random.Random(seed)), engine)
        search = solved(game, part)
        assert search.is_solved and search.best.goal == best_goal(game)


def test_a_goal_out_of_reach_is_proven_so(engine):
    search = solved(ggp.loads(walk(CORRIDOR, 6, ARRIVE), engine))
    assert search.is_solved and search.best.goal == 0


@pytest.mark.parametrize("part", PARTS)
def test_a_search_that_is_cut_short_proves_nothing(part):
    unreachable = lock(9).replace("(dialled 8 9)", "(dialled 8 9)) (true (dialled 8 1)")
    assert not solved(ggp.loads(unreachable), part, budget=30_000, memory=1).is_solved


def test_the_beam_follows_the_goal_distance():
    search = solved(ggp.loads(scrambled(lock(12))), "beam", budget=20_000)
    assert search.best.goal == 100 and search.best.finder in ("beam (distance)", "beam (relaxed plan)")


def test_the_distance_counts_wrong_facts_or_the_steps_that_they_need():
    def distances(game, states, depth):
        puzzle = portfolio(game, "breadth").puzzle
        propnet = engine_of(game).compiled.propnet
        distance = GoalDistance(propnet, puzzle.goal_wires[100], unpack_flags(puzzle.counter_bits), depth)
        return distance(puzzle.engine.pack(list(map(facts_of, states)))).round().tolist()

    game = ggp.loads(lock(12))
    assert distances(game, [after(game, "(dial 3)", f"(dial {digit})") for digit in (0, 1)], depth=0) == [10, 11]
    game = ggp.loads(walk(CORRIDOR, 40, ARRIVE))
    states = [after(game, *(f"(go {node + 1})" for node in range(steps))) for steps in range(8)]
    assert distances(game, states * 9, depth=32) == [7, 6, 5, 4, 3, 2, 1, 0] * 9


def test_nested_search_climbs_where_random_play_cannot(engine):
    digits = 10 if engine == "circuit" else 5
    assert (
        solved(quietly(lock(digits, graded=True), engine), "nested", budget=10 ** (digits // 2 + 1) * 5).best.goal
        == 100
    )


def test_the_planner_places_the_queens_and_leaves_no_process():
    game = ggp.loads(scrambled(queens(8)))
    before = set(psutil.Process().children())
    search = solved(game, "planner")
    squares = [tuple(map(int, move.args)) for move in search.best.moves]
    assert len(squares) == 8 and search.best.finder == "planner"
    assert all(0 != abs(x - u) != abs(y - v) != 0 for (x, y), (u, v) in itertools.combinations(squares, 2))
    assert set(psutil.Process().children()) <= before


def test_a_plan_that_the_game_does_not_allow_is_not_kept():
    """Each move alone marks its node, but a second move wipes the first mark out."""
    both = "(<= both (true (at 1)) (true (at 2))) (<= (goal p 100) both) (<= (goal p 0) (not both))"
    search = solved(ggp.loads(walk(itertools.product(range(3), repeat=2), 2, both)), "planner")
    assert search.best.goal == 0 and not search.is_solved


@pytest.mark.parametrize(("links", "goal"), [([(0, 1), (1, 2), (2, 1), (2, 3)], 100), ([(1, 2), (2, 1), (2, 3)], 10)])
def test_the_planner_proves_a_goal_impossible_though_a_cycle_could_hold_it_up(links, goal):
    """Switch on links until node 3 is connected with node 0, by way of the cycle between 1 and 2."""
    rules = f"""(role p) {" ".join(f"(link {a} {b})" for a, b in [*links, (0, 9), (9, 1)])} (legal p quit)
    (<= (legal p (join ?a ?b)) (link ?a ?b) (not (true (on ?a ?b)))) (<= (next over) (does p quit))
    (<= (next (on ?a ?b)) (does p (join ?a ?b))) (<= (next (on ?a ?b)) (true (on ?a ?b)))
    (lit 0) (<= (lit ?b) (lit ?a) (true (on ?a ?b))) (<= won (lit 3) (not (true (on 0 9))))
    (<= terminal won) (<= terminal (true over)) (<= terminal (true (on 0 9)))
    (<= (goal p 100) won) (<= (goal p 10) (not won))"""
    with contextlib.closing(portfolio(ggp.loads(rules, "circuit"), "planner")) as search:
        list(search.puzzle.offer([search.engine.move_number(0, "quit")], "a test"))
        search.run(Limit(iterations=100_000))
    assert search.is_solved and search.best.goal == goal


@pytest.mark.parametrize("moves", [["(go 1)"], ["(go 1)", "(go 7)"]], ids=["unfinished", "illegal"])
def test_a_line_is_checked_before_it_is_kept(moves):
    search = portfolio(ggp.loads(walk(CORRIDOR, 40, ARRIVE), "prover"))
    list(search.puzzle.offer([search.engine.move_number(0, move) for move in moves], "a test"))
    assert search.best.moves == ()


@pytest.mark.parametrize(("bonus", "plies"), [("", 7), ("(<= (goal p 101) (true (at 7)) (true (step 11)))", 11)])
def test_detours_are_cut_out_unless_the_goal_needs_them(bonus, plies):
    puzzle = portfolio(ggp.loads(walk(CORRIDOR, 40, ARRIVE + bonus), "prover")).puzzle
    puzzle.plays_for_time = False
    list(puzzle.offer([puzzle.engine.move_number(0, f"(go {node})") for node in "10123234567"], "a test"))
    list(shorten_best_line(puzzle))
    assert len(puzzle.best.moves) == plies


def test_a_puzzle_with_no_end_has_no_line(engine):
    assert solved(quietly(ENDLESS, engine), budget=10).best.moves == ()


def test_a_search_that_is_stopped_again_and_again_ends_as_one_that_is_not():
    game = ggp.load("peg")
    whole = solved(game, "breadth", "beam")
    with contextlib.closing(portfolio(game, "breadth", "beam")) as search:
        checks = itertools.count()
        while not search.is_solved:
            search.run(limit=UNLIMITED.or_when(lambda: next(checks) % 3 == 0))
    assert search.best == whole.best and whole.best.goal == 100


def test_the_sweeps_keep_within_their_memory():
    game = ggp.loads(lock(9).replace("(dialled 8 9)", "(dialled 8 9)) (true (dialled 8 1)"))
    tracemalloc.start()
    try:
        solved(game, "breadth", "beam", budget=60_000, memory=8)
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()


def test_at_least_one_part_must_be_on():
    with pytest.raises(ggp.UsageError, match="at least one"):
        PuzzleOptions(**dict.fromkeys(PARTS, False))
