"""What a role can know of a hidden state, for showing it to a person."""

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.core.observation import UNKNOWN, Observation
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.belief import Belief

if TYPE_CHECKING:
    from ggp.reasoner.proving.deduction import Deduction

_SECONDS = 0.7  # For updating the belief, and for each try at a proof.
_MOST_GATES_AT_ONCE = 20_000  # Over the steps that a new deduction begins with.
_MOST_GATES = 300_000  # Over all the steps of a deduction.


class Known(NamedTuple):
    """Facts that hold in every state that fits the role's observations, and the only ones that may hold in any."""

    certain: Facts
    possible: Facts | None
    """None if no fact is ruled out."""
    is_complete: bool
    """Otherwise more may follow from the observations than has been proven."""


class KnowledgeTracker:
    """Follows one role through a match. It lists the states that fit while it can, and then proves what they share."""

    def __init__(self, game: Game, seat: int) -> None:
        self._belief = Belief(game, seat, seed=0)
        self._seat = seat
        self._known: list[Known] = []
        self._deduction: Deduction | None = None
        # The deduction covers the steps from the first up to the next.
        self._first_step = 0
        self._next_step = 0
        self._limit = UNLIMITED

    def after(self, observations: Sequence[Observation], *, ends: bool = False) -> Known:
        """What the role knows after these observations. With `ends`, the game is over after the last of them."""
        while (step := len(self._known)) <= len(observations):
            self._known.append(self._work_out(observations[:step], ends and step == len(observations)))
        return self._known[len(observations)]

    def _work_out(self, observations: Sequence[Observation], ends: bool) -> Known:
        belief = self._belief
        self._limit = Limit.of(_SECONDS)
        belief.update(observations, self._limit, ends=ends)
        in_all, in_any = _in_all_and_in_any(belief)
        if belief.particles.is_exact:
            return Known(in_all, in_any, is_complete=True)
        vocabulary = belief.engine.vocabulary
        if not vocabulary:
            return Known(frozenset(), None, is_complete=False)
        settled = self._prove(observations, frozenset() if belief.is_guess else in_any - in_all)
        possible = frozenset(fact for fact in vocabulary.facts if settled.get(fact, True))
        return Known(possible.intersection(settled), possible, is_complete=False)

    def _prove(self, observations: Sequence[Observation], doubtful: Facts) -> dict[str, bool]:
        """The facts that are proven true or false, from as many of the last steps as it can, or else the last alone."""
        from ggp.reasoner.proving.deduction import Deduction  # Not at the top: these need numba.
        from ggp.reasoner.proving.formula import Undecided

        engine = self._belief.engine
        steps = len(observations)
        assert engine.propnet
        gates = len(engine.propnet.left)
        if (steps - self._first_step) * gates > _MOST_GATES:
            self._deduction = None
        for first_step in (max(0, steps - 1 - _MOST_GATES_AT_ONCE // gates), steps - 1):
            self._limit = Limit.of(_SECONDS)
            if not self._deduction:
                self._deduction = Deduction(engine, self._seat, Limit(lambda: self._limit.seconds))
                self._first_step = first_step
                self._next_step = first_step
            with contextlib.suppress(Undecided):
                for step in range(self._next_step, steps):
                    self._deduction.grant(self._known[step].certain, self._known[step].possible)
                    move, percepts, is_assumed = observations[step]
                    self._deduction.follow(None if is_assumed or move == UNKNOWN else move, percepts)
                self._next_step = steps
                return self._deduction.settled(doubtful)
            self._deduction = None
        return {}


def _in_all_and_in_any(belief: Belief) -> tuple[Facts, Facts]:
    """The facts that hold in all of a belief's particles, and those that hold in any."""
    engine = belief.engine
    states = belief.particles.states
    if engine.vocabulary:
        in_all, in_any = engine.unpack(np.array([np.bitwise_and.reduce(states), np.bitwise_or.reduce(states)]))
        return in_all, in_any
    first, *others = engine.unpack(states)
    return first.intersection(*others), first.union(*others)
