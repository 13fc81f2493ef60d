"""A number that leaves its range cuts an episode off at that step, and is no result for a solver either."""

import pytest

import ggp
from tests.support.rules import quietly

# The player may take 30 early, or 100 once the number has doubled to far past its range.
DOUBLING = """role(p)
init(control(p))
init(n(1))
legal(double)
legal(quit)
double :: n(X) & times(X,2,Y) ==> ~n(X) & n(Y)
quit :: done
terminal :- done
goal(p,30) :- done & n(X) & leq(X,100)
goal(p,100) :- done & n(X) & leq(100000,X)
"""


def steps_before_the_error(game):
    state = game.initial
    for step in range(100):
        try:
            state = game.next(state, "double")
        except ggp.LimitError:
            return step
    pytest.fail("the number never left its range")


def test_an_episode_is_truncated_where_a_match_is():
    game = quietly(DOUBLING, "circuit")
    steps = steps_before_the_error(game)
    rows = ggp.VectorEnv(game, 1)
    single = ggp.to_gymnasium(game)
    many = ggp.to_gymnasium_vector(game, 1)
    action = rows.encoding.moves.index("double")
    rows.reset()
    single.reset()
    many.reset()
    assert [rows.step([[action]]).truncated[0] for _ in range(steps + 1)] == [False] * steps + [True]
    assert [single.step(action)[3] for _ in range(steps + 1)] == [False] * steps + [True]
    assert [many.step([action])[3][0] for _ in range(steps + 1)] == [False] * steps + [True]


def test_nothing_is_proven_of_what_lies_past_the_range(engine):
    game = quietly(DOUBLING, engine)
    for answer in ggp.solve(game, seconds=1), ggp.analyse(game, iterations=20):
        assert answer.bounds == [(30, 100)] and not answer.is_exact
