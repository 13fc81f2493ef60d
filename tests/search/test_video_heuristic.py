"""The heuristic of EnHiC in video games, against sums that are worked out from the levels."""

import pytest

from ggp.core.game import engine_of, facts_of
from ggp.search.climbing.options import ClimbingOptions, EnhicOptions
from ggp.search.climbing.video.heuristic import VideoHeuristic
from tests.support.corridor import corridor


def cost_and_ticks(rows, moves="", options=None):
    game = corridor(rows)
    state = game.initial
    for move in moves.split():
        state = game.next(state, [move, "(roll 0)"][: len(game.roles)])
    heuristic = VideoHeuristic(game, options or EnhicOptions())
    frames = heuristic.model.look(engine_of(game).pack([facts_of(state)] * 2))
    first, second = -heuristic.values_for(0, frames.states, frames.info)
    assert first == second
    return first, heuristic.model.ticks // 2


def test_distances_are_squares_of_pixels_and_their_means_add_up():
    assert cost_and_ticks("A.D.D wwwgw") == ((20**2 + 40**2) / 2 + (30**2 + 10**2), 5)


def test_the_straight_distance_can_be_asked_for():
    assert cost_and_ticks("A.D.D", options=EnhicOptions(distance="euclidean", k_distance=2))[0] == 2 * 30


def test_what_is_held_and_the_score_count_for_the_player():
    assert cost_and_ticks("AggD", "right right")[0] == 10**2 - 2 * 1000 - 4


def test_characters_count_against_it_but_nothing_hidden_counts():
    assert cost_and_ticks("ADwGwGwHwT")[0] == 10**2 + 2 * 5000


@pytest.mark.parametrize(
    ("rows", "preservation", "ticks"),
    [
        ("DA..<", -2e7 * 0.9**3, 3),
        ("DA.P", 2e7 * 0.9**2, 2),
        ("DAc..c", 3e6 * (0.9 + 0.9**4), 5),
        ("DAc<", -2e7 * 0.9**2, 2),
        ("DA.....<", 0, 5),
    ],
)
def test_preservation_is_what_comes_of_five_idle_ticks(rows, preservation, ticks):
    assert cost_and_ticks(rows, "nil") == (pytest.approx(10**2 - preservation), ticks)  # Missiles rest at first.


@pytest.mark.parametrize("options", [EnhicOptions(preservation=False), ClimbingOptions()])
def test_without_preservation_no_tick_is_played(options):
    assert cost_and_ticks("DA..<", options=options) == (10**2, 0)


def test_an_ending_has_a_fixed_cost():
    assert [cost_and_ticks("pAD", move) for move in ("right", "left")] == [(-2e7, 0), (2e7, 0)]
