import numpy as np
import pytest

import gamemaster
import ggp
from ggp.core.game import engine_of
from ggp.runtime.limit import Limit
from ggp.search.mcts.cutoff import NO_CUTOFF, Cutoff, by_goal_stability, by_terminal_interval, calibrate
from ggp.search.mcts.planting import TreeParts
from ggp.search.mcts.search import TreeSearch
from ggp.search.options import TreeOptions

# Twenty steps. Each `earn` from the fourth step on adds 5 to the goal.
SAVINGS = (
    " ".join(f"(succ {n} {n + 1}) (raise {5 * n} {5 * n + 5})" for n in range(20))
    + """
(role p) (init (step 0)) (init (saved 0)) (legal p earn) (legal p rest) (early 0) (early 1) (early 2)
(<= gains (does p earn) (true (step ?n)) (not (early ?n)))
(<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
(<= (next (saved ?b)) gains (true (saved ?a)) (raise ?a ?b))
(<= (next (saved ?a)) (not gains) (true (saved ?a)))
(<= terminal (true (step 20)))
(<= (goal p ?a) (true (saved ?a)))
"""
)
BOTH = TreeOptions(goal_stability=True, terminal_interval=True)


def test_goal_stability():
    def cut(*trails):
        return by_goal_stability(list(map(np.array, trails)))

    assert cut([0, 0, 0, 10, 10, 20, 20], [0, 0, 10, 10, 20, 30]) == (2 + 2, 2)
    assert cut([50] * 9) is None  # It never changes.
    assert cut([0, 100, 0, 100, 0, 100]) is None  # Its steps have a variance of 12,000.
    assert cut([0, 0, 0, 10]) is None  # The cut would come after the end.


def test_terminal_interval():
    assert by_terminal_interval([7, 42, 20]) == (7 + 11, 7 + 11)
    assert by_terminal_interval([5, 14]) is None


def test_each_cutoff_is_switched_on_by_its_own_option(engine):
    def cuts(game):
        options = [TreeOptions(), TreeOptions(goal_stability=True), TreeOptions(terminal_interval=True)]
        return [calibrate(engine_of(game), 0, choice, 1) for choice in options]

    assert cuts(ggp.loads(SAVINGS, engine)) == [NO_CUTOFF, (4 + 2, 2), NO_CUTOFF]
    *others, by_length = cuts(ggp.load("connect_four", engine))
    assert others == [NO_CUTOFF] * 2 and 7 + 3 <= by_length.ply <= 21


@pytest.mark.parametrize(
    "goals", ["(<= (goal p ?a) terminal (true (saved ?a)))", "(<= (goal p ?a) (true (saved ?a))) (goal p 1)"]
)
def test_without_one_clear_goal_in_every_state_nothing_is_cut(goals, engine):
    game = ggp.loads(SAVINGS.replace("(<= (goal p ?a) (true (saved ?a)))", goals), engine)
    assert calibrate(engine_of(game), 0, BOTH, 1) == NO_CUTOFF


def test_playouts_stop_at_the_cut_and_are_scored_there(engine):
    game = ggp.loads(SAVINGS, engine)
    machine = engine_of(game)
    search = TreeSearch(machine, machine.initial, TreeOptions(batch=8, threads=1), 1, TreeParts(cutoff=Cutoff(6, 2)))
    batch = search._workers[0].batch
    for played, state in enumerate([game.initial, game.next(game.initial, ["rest"])]):
        search.advance([["rest"]] * played, frozenset(game.facts(state)))
        for _ in range(30):
            search.run(Limit(iterations=8))
            assert (batch.plies == np.clip(batch.path_lengths + 2, 6 - played, 20 - played)).all()
            assert (batch.goals[:, 0] <= 5 * (played + batch.plies - 3)).all()


def test_the_player_uses_them():
    def first_value(options):
        return gamemaster.match("connect_four", [f"mcts:iterations=500{options}", "legal"], seed=1).values[0][0]

    assert first_value("") == first_value(",goal_stability=true") != first_value(",terminal_interval=true")
