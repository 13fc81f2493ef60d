"""The arena: pairs of quick matches between two contestants, many at once."""

import math
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine, Facts
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.scale import Scale
from ggp.learning.shallow import ShallowSearch
from ggp.runtime.arrays import Flags, Ints, IntTable, Longs, WordTable
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.interface import Search


class Contestant(ABC):
    """One side in several matches, which are known by their numbers. Moves are the engine's numbers."""

    @abstractmethod
    def choose(self, matches: Longs, states: WordTable, chooses: Flags, moves: IntTable, limit: Limit) -> IntTable:
        """These random joint moves, with its own where `chooses[match, role]` says so."""

    def follow(self, matches: Longs, moves: IntTable, states: WordTable) -> None:  # noqa: B027 - optional
        """Take in the joint moves that were made, and the states that they led to."""


class ShallowContestant(Contestant):
    """An evaluator with a few expansions of best-first search, in all its matches at once."""

    def __init__(self, evaluator: Evaluator, expansions: int, rng: np.random.Generator) -> None:
        self._search = ShallowSearch(evaluator, rng)
        self._expansions = expansions

    def choose(self, matches: Longs, states: WordTable, chooses: Flags, moves: IntTable, limit: Limit) -> IntTable:
        return np.where(chooses, self._search.step(states, self._expansions).moves, moves)


class SearchContestant(Contestant):
    """A search for each match, on a clock. It finishes at least one round for a move, which else would be random."""

    def __init__(
        self, engine: Engine, search_from: Callable[[Facts], Search[Facts]], move_seconds: float, rng: random.Random
    ) -> None:
        self._engine = engine
        self._search_from = search_from
        self._move_seconds = move_seconds
        self._rng = rng
        self._searches: dict[int, Search[Facts]] = {}

    def choose(self, matches: Longs, states: WordTable, chooses: Flags, moves: IntTable, limit: Limit) -> IntTable:
        for row, match in enumerate(matches.tolist()):
            if match not in self._searches:
                self._searches[match] = self._search_from(*self._engine.unpack(states[[row]]))
            search = self._searches[match]
            self._think(search, limit)
            for role in np.flatnonzero(chooses[row]).tolist():
                result = search.result(role, self._rng)
                if result:
                    moves[row, role] = self._engine.move_number(role, result.move)
        return moves

    def follow(self, matches: Longs, moves: IntTable, states: WordTable) -> None:
        for match, joint, state in zip(matches.tolist(), moves.tolist(), self._engine.unpack(states), strict=True):
            if match in self._searches:
                self._searches[match].advance([list(map(self._engine.move_text, joint))], state)

    def _think(self, search: Search[Facts], limit: Limit) -> None:
        began = time.monotonic()
        deadline = math.inf

        def after_a_round(iterations: int) -> None:
            nonlocal deadline
            deadline = began + self._move_seconds

        search.run(limit.or_when(lambda: time.monotonic() > deadline), after_a_round)


def play_pairs(
    engine: Engine,
    one: Contestant,
    other: Contestant | None,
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
                moves[own] = contestant.choose(live[own], states[live[own]], chooses[own], moves[own], limit)
        states[live] = stepper.advance(states[live], moves)
        for contestant, _ in sides:
            contestant.follow(live, moves, states[live])
    if limit.is_up:  # Those that have ended would be the shortest, and their last moves rushed.
        return np.zeros(0, np.int32)
    ends = stepper.inspect(states)
    ours, theirs = np.split(ends.goals, 2)
    is_cut = ends.is_live.reshape(2, -1).any(axis=0)
    return np.asarray((ours - theirs)[is_compared][~is_cut])


def score_against(
    one: Evaluator,
    other: Evaluator | None,
    openings: WordTable,
    expansions: int,
    rng: np.random.Generator,
    limit: Limit = UNLIMITED,
) -> float | None:
    """The first evaluator's score from 0 to 100, where 50 is level. None if no pair came to its end.

    Where two roles share 100 points, the score is the mean goal.
    """
    rival = ShallowContestant(other, expansions, rng) if other else None
    leads = play_pairs(one.engine, ShallowContestant(one, expansions, rng), rival, openings, rng, limit)
    return float(50 + 50 * Scale(one.engine).half_a_point * leads.mean()) if len(leads) else None
