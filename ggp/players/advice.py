"""A short search for a person who asks for a hint."""

import time
from typing import NamedTuple

from ggp.reasoner.engine import Facts
from ggp.reasoner.game import Game, engine_of
from ggp.search.options import TreeOptions

BUILD_SECONDS = 10.0
"""The longest that a hint should wait for the circuit."""

_SECONDS = 1.0
_LEAST_ITERATIONS = 2000  # On a busy machine, a second alone could be worth little.
_MOST_SECONDS = 5.0
_MOST_MOVES = 5


class Advice(NamedTuple):
    move: str
    value: float
    """The goal that the search expects after it."""
    share: float
    """Its part of the search's visits."""


def best_moves(game: Game, state: Facts, seat: int) -> list[Advice]:
    """A seat's most visited moves, after a second of tree search."""
    from ggp.search.mcts.search import TreeSearch  # Not at the top: it needs numba.

    search = TreeSearch(engine_of(game), state, TreeOptions(threads=1, memory=128, batch=_batch(game)), seed=0)
    started = time.monotonic()
    search.run(_LEAST_ITERATIONS, lambda: time.monotonic() > started + _MOST_SECONDS)
    search.run(should_stop=lambda: time.monotonic() > started + _SECONDS)
    visits = sum(row.visits for row in search.statistics(seat))
    return [Advice(row.move, row.mean, row.visits / visits) for row in search.statistics(seat)[:_MOST_MOVES]]


def _batch(game: Game) -> int:
    return min(64, engine_of(game).search_batch)
