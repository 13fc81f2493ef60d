"""What a role can know of a hidden state, for showing it to a person."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.reasoner.engine import Facts
from ggp.reasoner.game import Game
from ggp.reasoner.observation import Observation
from ggp.search.hidden.belief import Belief

_SAMPLES = 3
_SECONDS = 0.7


class Known(NamedTuple):
    """The facts that hold in every state that fits the role's observations, and those that hold in some."""

    certain: Facts
    possible: Facts
    is_exact: bool
    """Otherwise it is worked out from samples of those states."""


class Knowledge:
    """Follows one role through a match. The states of one sample tend to be related, so it keeps several."""

    def __init__(self, game: Game, seat: int) -> None:
        self._beliefs = [Belief(game, seat, seed) for seed in range(_SAMPLES)]
        self._known: list[Known] = []

    def after(self, observations: Sequence[Observation], *, ends: bool = False) -> Known:
        """With `ends`, the game is over after the last of them."""
        while (step := len(self._known)) <= len(observations):
            self._known.append(self._work_out(observations[:step], ends and step == len(observations)))
        return self._known[len(observations)]

    def _work_out(self, observations: Sequence[Observation], ends: bool) -> Known:
        views = []
        for belief in self._beliefs:
            deadline = time.monotonic() + _SECONDS
            belief.update(observations, lambda: time.monotonic() > deadline, ends=ends)  # noqa: B023 - used at once
            if not belief.is_guess:
                views.append(_common_to(belief))
                if belief.particles.is_exact:
                    return views[-1]
        possible = frozenset[str]().union(*(view.possible for view in views))
        return Known(possible.intersection(*(view.certain for view in views)), possible, is_exact=False)


def _common_to(belief: Belief) -> Known:
    engine, (states, _, _, is_exact) = belief.engine, belief.particles
    if engine.vocabulary:
        certain, possible = engine.unpack(np.array([np.bitwise_and.reduce(states), np.bitwise_or.reduce(states)]))
        return Known(certain, possible, is_exact)
    first, *others = engine.unpack(states)
    return Known(first.intersection(*others), first.union(*others), is_exact)
