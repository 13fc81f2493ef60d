"""What a tree search falls back on in a game so slow that it ends a move with hardly any iterations."""

import math

from ggp.core.game import engine_of, facts_of
from ggp.core.terms import Term
from ggp.players.player import Turn, limit_of
from ggp.players.time_policy import GLANCE_SHARE
from ggp.search.short_playouts import most_promising

_ENOUGH_ITERATIONS = 32
_STATES = 8


class Stopgap:
    """It glances at the moves first, for as long as the search has not shown that it can do without."""

    def __init__(self) -> None:
        self._is_needed = True
        self._promising: list[Term] = []

    def first_choice(self, turn: Turn, lot: float) -> Term:
        """The move to play until the search has a better one. The lot, from 0 to 1, picks among equals."""
        self._promising = list(turn.legal)
        turn.propose(turn.legal[int(lot * len(turn.legal))])
        if self._is_needed and len(turn.legal) > 1 and turn.time_left < math.inf:
            limit = limit_of(turn).share(GLANCE_SHARE)
            states = turn.draw_states(_STATES)
            engine = engine_of(turn.game)
            role = turn.game.roles.index(turn.role)
            seed = turn.rng.getrandbits(63)
            self._promising = most_promising(engine, role, turn.legal, list(map(facts_of, states)), seed, limit)
        return self._promising[int(lot * len(self._promising))]

    def note(self, turn: Turn, iterations: int) -> None:
        """A search has ended. If it did so with time left, it has nothing more to find."""
        self._is_needed = iterations < _ENOUGH_ITERATIONS and turn.time_left == 0

    def allows(self, move: Term, iterations: int) -> bool:
        """Whether the search's move is to be played in place of the first choice."""
        return not self._is_needed or iterations >= _ENOUGH_ITERATIONS or move in self._promising
