"""Many quick matches at once between two evaluators, each with a shallow search."""

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.evaluation.evaluator import Evaluator
from ggp.learning.shallow import ShallowSearch
from ggp.runtime.arrays import WordTable
from ggp.runtime.limit import UNLIMITED, Limit


def score_against(
    one: Evaluator,
    other: Evaluator | None,
    openings: WordTable,
    expansions: int,
    rng: np.random.Generator,
    limit: Limit = UNLIMITED,
) -> float | None:
    """The first one's score from 0 to 100, where 50 is level. No other means random moves.

    Each opening is played twice. Each side has one seat once, against the other in all the rest, and half the
    difference of their goals in that seat counts. So where two roles share 100 points, the score is the mean goal.
    A pair with a match that is cut off does not count. The score is None if none counts, or if it was stopped.
    """
    engine = one.engine
    pairs = np.arange(len(openings))
    stepper = engine.stepper()
    seats = np.array(engine.traits.seats)
    is_seat, is_compared = np.zeros((2, len(pairs), len(engine.roles)), bool)
    is_seat[:, seats] = True
    is_compared[pairs, seats[pairs % len(seats)]] = True
    sides = [(ShallowSearch(one, rng), np.concatenate([is_compared, is_seat & ~is_compared]))]
    sides += [(ShallowSearch(other, rng), np.concatenate([is_seat & ~is_compared, is_compared]))] if other else []
    states = np.concatenate([openings, openings])
    for _ in range(MAX_PLIES):
        legal = stepper.legal_moves(states)
        live = np.flatnonzero(legal.is_live)
        if not len(live):
            break
        if limit.is_up:
            return None
        moves = legal.at_random(live, rng)
        for search, has_seat in sides:
            chooses = has_seat[live] & (legal.counts[live] > 1)
            own = np.flatnonzero(chooses.any(axis=1))
            if len(own):
                moves[own] = np.where(chooses[own], search.step(states[live[own]], expansions).moves, moves[own])
        states[live] = stepper.advance(states[live], moves)
    ends = stepper.inspect(states)
    ours, theirs = np.split(50 * one.scale.values_of(ends.goals), 2)
    is_cut = ends.is_live.reshape(2, -1).any(axis=0)
    leads = (ours - theirs)[is_compared][~is_cut]
    return float(50 + leads.mean() / 2) if len(leads) else None
