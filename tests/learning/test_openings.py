"""Where games of self-play begin."""

import numpy as np

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.learning.openings import Openings, rare_lines
from ggp.runtime.limit import UNLIMITED, Limit
from tests.support.guidance import chooser_in
from tests.support.rules import combination

DIGITS = 6


def lines_of(engine, limit=UNLIMITED):
    return rare_lines(engine, profile_of(engine, 1), 1, limit)


def openings_of(engine, lines=(), round_length=1):
    return Openings(engine, profile_of(engine, 1), list(lines), round_length, np.random.default_rng(1))


def test_rare_lines_are_whole_games_with_the_unusual_ending():
    engine = engine_of(ggp.loads(combination(DIGITS)))
    lines = {tuple(map(engine.move_text, line[:, 0])) for line in lines_of(engine)}
    assert lines == {tuple(f"(press {place % 4})" for place in range(DIGITS))}
    assert lines_of(engine, Limit.of(0)) == []


def test_none_are_looked_for_where_random_games_end_in_many_ways():
    assert lines_of(engine_of(ggp.load("tic_tac_toe"))) == []


def test_with_rare_lines_many_games_begin_just_before_their_ending():
    engine = engine_of(ggp.loads(combination(DIGITS)))
    nearly_open = {f"(typed {place} {place % 4})" for place in range(DIGITS - 2)}

    def share_near_the_ending(states):
        assert engine.stepper().inspect(states).is_live.all()
        return np.mean([nearly_open <= state for state in engine.unpack(states)])

    informed = openings_of(engine, lines_of(engine))
    assert share_near_the_ending(openings_of(engine).at_ply(0, 1000)) < 0.01
    assert 0.1 < share_near_the_ending(informed.at_ply(0, 1000)) < 0.5
    assert 0.1 < share_near_the_ending(informed.anywhere(1000)) < 0.5


def test_games_that_begin_together_have_the_same_role_to_move():
    engine = engine_of(ggp.load("tic_tac_toe"))
    moves = ["1 1", "2 1", "1 2", "2 2", "3 3", "2 3"]
    line = [[f"(mark {cell})", "noop"][:: (1, -1)[ply % 2]] for ply, cell in enumerate(moves)]
    numbers = np.array([[engine.move_number(role, move) for role, move in enumerate(joint)] for joint in line])
    openings = openings_of(engine, [numbers], round_length=2)
    for ply in range(4):
        states = engine.unpack(openings.at_ply(ply, 500))
        assert len(states) == 500 and len(set(states)) > 20
        assert {chooser_in(engine, state) for state in states} == {ply % 2}
