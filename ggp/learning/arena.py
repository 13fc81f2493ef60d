"""The arena: pairs of quick matches between two contestants, many at once."""

import math
import random

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.core.sampling import states_after
from ggp.evaluation.scale import Scale
from ggp.runtime.arrays import Ints, IntTable, WordTable
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.forest import Forest

_OPENING_SHARE = 0.1
_MOST_OPENING_PLIES = 4


class ForestContestant:
    """One side in several matches, with a short tree search in all of them at once, for so many leaves or seconds."""

    def __init__(self, forest: Forest, leaves: float = math.inf, move_seconds: float = math.inf) -> None:
        self._forest = forest
        self._leaves = leaves
        self._move_seconds = move_seconds

    def choose(self, states: WordTable, limit: Limit) -> IntTable:
        """The joint move that it would make in each state."""
        for_this_move = Limit.of(self._move_seconds * len(states)).or_when(lambda: limit.is_up)
        return self._forest.search(states, self._leaves, for_this_move, stop=limit).best


def level_openings(engine: Engine, profile: GameProfile, count: int, rng: random.Random) -> WordTable:
    """States after a few random moves. All have had equally many, so their matches keep in step."""
    plies = int(np.clip(_OPENING_SHARE * profile.mean_plies, 1, _MOST_OPENING_PLIES))
    states = states_after(engine, [plies] * count, rng, UNLIMITED)
    assert states is not None
    states[~engine.stepper().inspect(states).is_live] = engine.pack([engine.initial])
    return states


def play_pairs(
    engine: Engine,
    one: ForestContestant,
    other: ForestContestant | None,
    openings: WordTable,
    rng: np.random.Generator,
    limit: Limit = UNLIMITED,
) -> Ints:
    """The first one's lead in goals, for each pair that comes to its end in time. No other means random moves.

    Each opening is played twice. Each side has one seat once, against the other in all the rest, and the lead is the
    difference of their goals in that seat. The seats take turns from pair to pair.
    """
    stepper = engine.stepper()
    pairs = np.arange(len(openings))
    seats = rng.permutation(engine.traits.seats)
    is_compared = np.zeros((len(pairs), len(engine.roles)), bool)
    is_compared[pairs, seats[pairs % len(seats)]] = True
    is_other_seat = np.isin(np.arange(len(engine.roles)), seats) & ~is_compared
    sides = [(one, np.concatenate([is_compared, is_other_seat]))]
    if other:
        sides.append((other, np.concatenate([is_other_seat, is_compared])))
    states = np.concatenate([openings, openings])
    for _ in range(MAX_PLIES):
        legal = stepper.legal_moves(states)
        live = np.flatnonzero(legal.is_live)
        if not len(live) or limit.is_up:
            break
        moves = legal.at_random(live, rng)
        for contestant, has_seat in sides:
            chooses = has_seat[live] & (legal.counts[live] > 1)
            own = np.flatnonzero(chooses.any(axis=1))
            if len(own):
                moves[own] = np.where(chooses[own], contestant.choose(states[live[own]], limit), moves[own])
        states[live] = stepper.advance(states[live], moves)
    if limit.is_up:  # Those that have ended would be the shortest, and their last moves rushed.
        return np.zeros(0, np.int32)
    ends = stepper.inspect(states)
    ours, theirs = np.split(ends.goals, 2)
    is_cut = ends.is_live.reshape(2, -1).any(axis=0)
    return np.asarray((ours - theirs)[is_compared][~is_cut])


def score_against(
    engine: Engine,
    one: ForestContestant,
    other: ForestContestant | None,
    openings: WordTable,
    rng: np.random.Generator,
    limit: Limit,
) -> float | None:
    """The first one's score from 0 to 100, where 50 is level. None if no pair came to its end.

    Where two roles share 100 points, the score is the mean goal.
    """
    leads = play_pairs(engine, one, other, openings, rng, limit)
    return float(50 + 50 * Scale(engine).half_a_point * leads.mean()) if len(leads) else None
