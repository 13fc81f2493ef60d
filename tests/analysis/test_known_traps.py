"""Games and positions that were made to fool a search which trusts random games."""

import pytest

import ggp
from tests.support.rules import after
from tests.support.shared import shared_files


def one(name):
    return pytest.mark.parametrize("path", shared_files(f"faults/claims/{name}"))


def position(name, path):
    game = ggp.load(name)
    return game, ggp.Turn.of(game, game.roles[0], after=path.read_text()).state


def check(game, values, move, state=None, moves=()):
    """`solve`, `analyse` and `auto` all say the same."""
    solution = ggp.solve(game, state, seconds=10)
    analysis = ggp.analyse(game, state, iterations=20_000)
    for answer in solution, analysis:
        assert answer.values[: len(values)] == pytest.approx(values, abs=1e-3) and answer.choices[0].move == move
    assert move in solution.moves[0]
    turn = ggp.Turn.of(game, solution.choices[0].role, after=list(moves))
    assert ggp.ask("auto:iterations=20000", turn).move == move
    return solution


@one("trust_*.kif")
def test_what_each_can_make_sure_of_is_not_the_value(path):
    assert check(ggp.load(path), [100, 100], "trust").proven


@one("rare_sum.kif")
def test_an_ending_behind_a_lock_breaks_the_fixed_sum(path):
    assert check(ggp.load(path), [100, 90], "go").proven


@one("beaten_rival.kif")
def test_a_beaten_rival_need_not_hold_out(path):
    moves = ["(idle 0)"] * 10
    game = ggp.load(path)
    solution = check(game, [60, 40, 0], "safe", after(game, *moves), moves)
    assert [(choice.value, choice.is_exact) for choice in solution.choices] == [(60, True), (10, False)]


@one("dice-loop.kif")
def test_chance_in_a_cycle_is_no_opponent(path):
    assert check(ggp.load(path), [60, 40], "roll").is_exact


@one("dead_end.kif")
def test_a_dead_end_is_scored_as_in_a_match(path):
    assert check(ggp.load(path), [100], "go").proven


@one("shapley.kif")
def test_an_equilibrium_that_regret_matching_circles_round_is_found_but_not_claimed(path):
    analysis = ggp.analyse(ggp.load(path), iterations=5000)
    assert analysis.values == [25, 29.167] and analysis.exploitability == 0
    assert not analysis.is_exact and not any(choice.is_exact for choice in analysis.choices)


@one("trio1.txt")
def test_the_line_starts_with_the_best_move(path):
    solution = ggp.solve(*position("tic_tac_trio", path))
    assert solution.values == solution.goals == [33, 33, 33] and "(mark 1 4)" in solution.moves[0]


@one("trio2.txt")
def test_the_values_belong_to_one_outcome(path):
    analysis = ggp.analyse(*position("tic_tac_trio", path), iterations=100_000)
    assert analysis.values == [11.111, 0, 88.889] and not analysis.is_exact


@one("trio4.txt")
def test_a_position_with_one_outcome_is_proven(path):
    solution = ggp.solve(*position("tic_tac_trio", path))
    assert solution.proven and solution.goals == [0, 0, 100]


@one("bt_win_in_1.txt")
def test_a_win_in_one_needs_no_list_of_states(path):
    solution = ggp.solve(*position("breakthrough", path))
    assert solution.proven and len(solution.moves) == 1 and solution.method in ("tree search", "minimax")
