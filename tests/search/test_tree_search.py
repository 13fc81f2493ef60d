import random
import textwrap

import pytest

import ggp
from ggp.core.game import engine_of, facts_of
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts import best_line
from ggp.search.mcts.search import TreeSearch
from ggp.search.options import TreeOptions
from tests.support.processes import run_python
from tests.support.rules import DEAD_END, GAMBLE, ONE_MOVE, SIMULTANEOUS, THREE_ROLES, after


def searched(game, state=None, iterations=1500, seed=1, **options):
    options = TreeOptions(iterations=iterations, **options)
    search = TreeSearch(engine_of(game), facts_of(state or game.initial), options, seed)
    assert search.run(Limit(iterations=iterations)) == iterations
    return search


def test_it_takes_a_win(engine):
    game = ggp.load("tic_tac_toe", engine)
    best = searched(
        game, after(game, *(f"(mark {x} {y})" for x, y in ["22", "33", "21", "23", "11", "32"])), 300
    ).statistics(0)[0]
    assert (best.move, best.mean) == ("(mark 3 1)", 100)


def test_it_sees_a_fork_coming(engine):
    game = ggp.load("tic_tac_toe", engine)
    best = searched(game, after(game, "(mark 1 1)", "(mark 2 2)", "(mark 3 3)"), 3000).statistics(1)[0]
    assert best.move in ("(mark 1 2)", "(mark 2 1)", "(mark 2 3)", "(mark 3 2)")


def test_roles_that_move_together_each_find_their_own_best(engine):
    search = searched(ggp.loads(SIMULTANEOUS, engine))
    assert [search.statistics(role)[0][1:] for role in (0, 1)] == [(90, "best"), (90, "best")]


def test_each_of_three_roles_plays_for_itself(engine):
    game = ggp.loads(THREE_ROLES, engine)
    assert searched(game, after(game, "(take 2)", "(take 1)")).statistics(2)[0][1:] == (100, "(take 2)")


def test_chance_is_no_opponent(engine):
    best = searched(ggp.loads(GAMBLE, engine)).statistics(0)[0]
    assert best.move == "bold" and best.mean == pytest.approx(75, abs=5)


def test_a_dead_end_does_not_stop_it(engine):
    assert searched(ggp.loads(DEAD_END, engine), iterations=50).statistics(0) == [(50, 30, "trap")]


def test_the_subtree_is_kept():
    game = ggp.load("connect_four")
    search = searched(game, iterations=20_000)
    visits, _, move = search.statistics(0)[0]
    search.advance([(move, "noop")], facts_of(after(game, move)))
    assert 0.9 * visits < sum(row.visits for row in search.statistics(1)) < visits


def test_a_full_tree_stops_growing_and_makes_room_after_a_move():
    game = ggp.load("connect_four")
    state = after(game, "(drop 1)", "(drop 6)", "(drop 2)", "(drop 6)", "(drop 7)")
    search = searched(game, state, 100_000, memory=1)
    search.advance([("noop", "(drop 6)")], facts_of(game.next(state, "(drop 6)")))
    kept = sum(row.visits for row in search.statistics(0))
    search.run(Limit(iterations=50_000))
    assert search.statistics(0)[0].move == "(drop 6)"
    assert sum(row.visits for row in search.statistics(0)) == kept + 50_000


@pytest.mark.parametrize("threads", [1, 3])
def test_a_seed_fixes_the_result(threads):
    game = ggp.load("connect_four")
    one, again, other = (searched(game, None, 20_000, seed, threads=threads).statistics(0) for seed in (1, 1, 2))
    assert one == again != other


def test_a_stopped_search_leaves_no_virtual_loss():
    game = ggp.load("checkers")
    search = TreeSearch(engine_of(game), facts_of(game.initial), TreeOptions(threads=2), 1)
    calls = iter(range(20))
    done = search.run(limit=UNLIMITED.or_when(lambda: next(calls, None) is None))
    assert sum(row.visits for row in search.statistics(0)) == done > 0


def test_urgency_repeats_a_good_move_before_it_has_tried_them_all():
    game = ggp.loads(ONE_MOVE + " ".join(f"(legal p m{number})" for number in range(30)))
    tried = [len(searched(game, None, 30, urgency=urgency, batch=1).statistics(0)) for urgency in (False, True)]
    assert tried[0] == 30 > tried[1]


def test_urgency_leaves_no_move_untried_where_every_goal_is_high():
    rules = SIMULTANEOUS.replace("(worth fair 50) (worth poor 10)", "(worth fair 89) (worth poor 88)")
    assert len(searched(ggp.loads(rules), iterations=100).statistics(0)) == 3


def test_a_puzzle_that_is_stuck_gets_a_new_tree_and_keeps_its_line(monkeypatch):
    monkeypatch.setattr(best_line, "_FIRST_PATIENCE", 500)
    engine = engine_of(ggp.loads(ONE_MOVE.replace("100", "60") + "(legal p a) (legal p b)"))
    search = TreeSearch(engine, engine.initial, TreeOptions(threads=2), 1, keeps_best_line=True)
    assert search.run(Limit(iterations=5000)) == 5000
    assert sum(row.visits for row in search.statistics(0)) < 2000
    result = search.result(0, random.Random(1))
    assert (result.value, len(result.line)) == (60, 1)


def test_a_dropped_tree_gives_its_memory_back():
    """Trees of a size that malloc, once it has seen one, would put on its heap and keep."""
    program = """
        import numpy as np, psutil
        from ggp.search.mcts.tree import new_tree

        def megabytes():
            return psutil.Process().memory_info().rss >> 20

        before, others = megabytes(), []
        for _ in range(3):
            tree = new_tree(None, 2, 32 << 20, with_amaf=True, with_priors=True, with_states=True)
            for array in tree[:-3]:
                array.view(np.uint8).fill(1)
            others.append(np.empty(4 << 20, np.uint8))  # So that the heap cannot simply shrink.
            full = megabytes()
            del tree, array
        print(full - before, megabytes() - before)
    """
    result = run_python("-c", textwrap.dedent(program))
    assert result.returncode == 0, result.stderr
    full, dropped = map(int, result.stdout.split())
    assert full > 25 and dropped < 5
