"""A short search for a person who asks for a hint."""

from typing import NamedTuple

from ggp.analysis.solution import Analysis
from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of
from ggp.evaluation.models.folder import Found
from ggp.runtime.limit import Limit
from ggp.search.options import AutoOptions

BUILD_SECONDS = 10.0
"""The longest that a hint should wait for the circuit."""

_SECONDS = (1.0, 4.0)  # For a first try, and for a second if that made too few iterations.
_LEAST_ITERATIONS = 2000  # On a busy machine, a second alone could be worth little.
_MOST_MOVES = 5


class Advice(NamedTuple):
    """The part of a `MoveValue` that a hint shows."""

    move: str
    value: float
    is_exact: bool
    margin: float


def best_moves(game: Game, state: Facts, seat: int) -> list[Advice]:
    """A seat's best moves in a state of a match, by a second of analysis."""
    return advice_for(game.roles[seat], quick_analysis(game, state))


def quick_analysis(game: Game, state: Facts, model: Found | None = None) -> Analysis:
    """A second of analysis. A model needs the game on its circuit."""
    from ggp.analysis.analyst import Analyst  # Not at the top: it needs numba.

    for seconds in _SECONDS:
        analyst = Analyst(engine_of(game), AutoOptions(threads=1, memory=64), seconds, seed=0, model=model)
        analysis = analyst.analyse(state, Limit.of(seconds))
        if analysis.is_exact or not 0 < analysis.iterations < _LEAST_ITERATIONS:
            break
    return analysis


def advice_for(role: str, analysis: Analysis) -> list[Advice]:
    """The few best of a role's moves."""
    own = (choice for choice in analysis.choices if choice.role == role)
    return [Advice(x.move, x.value, x.is_exact, x.margin) for x in own if x.value is not None][:_MOST_MOVES]
