"""The searches of the paper on EnHiC: enforced hill climbing, classic and for real time, and its two baselines."""

import math
import random
import time
from abc import abstractmethod

import numpy as np

from ggp.core.engine import Facts
from ggp.core.terms import Term
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.arrays import Doubles
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.climbing.breadth_first import BreadthFirst
from ggp.search.climbing.genetic import Evolution
from ggp.search.climbing.model import ForwardModel, Frames
from ggp.search.climbing.options import ClimbingOptions, EnhicOptions, GeneticOptions, HeuristicOptions
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress

_MOST_DRAWS = 16
_FREEING_SHARE = 0.02  # Of the time spent, to let go of the states that a search has kept.


class GuidedSearch(Search[Facts]):
    """A search for one role that starts anew at each move. Its *costs* are an evaluator's values negated."""

    def __init__(
        self, model: ForwardModel, evaluator: Evaluator, options: HeuristicOptions, state: Facts, seed: int
    ) -> None:
        self.engine = model.engine
        self._model = model
        self._evaluator = evaluator
        self._options = options
        self._state = state
        self._rng = random.Random(seed)
        self._move: Term | None = None

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        self._state = position
        self._move = None

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        self._model.begin_search(self._rng.getrandbits(64), limit.is_timed)
        return self._search(self._model.frames_of(self._state), _between_batches(limit), on_progress)

    def result(self, role: int, rng: random.Random) -> Result | None:
        return Result(self._move) if self._move else None

    def ponder(self, limit: Limit) -> None:
        """Evaluate one state, since the first use of an evaluator is too slow for a play clock."""
        self._costs(self._model.frames_of(self._state))

    @abstractmethod
    def _search(self, root: Frames, limit: Limit, on_progress: OnProgress) -> int:
        """Set the move. Returns the iterations."""

    def _costs(self, frames: Frames) -> Doubles:
        return -self._evaluator.values_for(self._model.role, frames.states, frames.info)


class OneStepLookahead(GuidedSearch):
    """Tries each move once, and plays any of those that lead to the best state."""

    def _search(self, root: Frames, limit: Limit, on_progress: OnProgress) -> int:
        model = self._model
        moves = model.rng.permutation(model.options(root)[1])
        moves = moves[: int(min(len(moves), limit.iterations))]
        best = math.inf
        tried = 0
        while tried < len(moves):
            batch = moves[tried : tried + model.batch_size]
            costs = self._costs(model.advance(root, np.zeros(len(batch), np.int64), batch))
            tried += len(batch)
            if costs.min() < best:
                best = costs.min()
                self._move = self.engine.move_text(int(batch[costs.argmin()]))
            on_progress(tried)
            if limit.is_up:
                break
        return tried


class GeneticSearch(GuidedSearch):
    """Evolves plans for the next few moves, and plays the first move of the best."""

    _options: GeneticOptions

    def _search(self, root: Frames, limit: Limit, on_progress: OnProgress) -> int:
        evolution = Evolution(self._model, self._costs, root, self._options)
        for move in evolution.best_moves(limit):
            self._move = move
            on_progress(evolution.plans_tried)
        return evolution.plans_tried


class RealTimeClimbing(GuidedSearch):
    """EnHiC, the paper's Figure 4: search breadth first for as long as there is time, and head for the best state."""

    _options: EnhicOptions

    def _search(self, root: Frames, limit: Limit, on_progress: OnProgress) -> int:
        options = self._options
        if options.draws > 1:
            root = self._model.with_safest_moves(root, options.draws)
        self._move = self._move_on_a_plateau(root)
        on_progress(0)
        here = self._costs(root)[0]
        best = here
        search = BreadthFirst(self._model, root, limit.iterations, options.memory)
        for first, frames in search:
            costs = self._costs(frames)
            better = np.flatnonzero(costs < best)
            if len(better):
                row = int(better[0] if options.fast else costs.argmin())
                best = costs[row]
                self._move = search.path_to(first + row)[0]
            on_progress(search.iterations)
            if (options.fast and best < here) or best <= -options.alpha or limit.is_up:
                break
        return search.iterations

    def _move_on_a_plateau(self, root: Frames) -> Term:
        """A random move, or the idle one if that would lose. Without an idle move, another random one."""
        model = self._model
        legal = model.options(root)[1].tolist()
        idle = [model.idle] if model.can_idle(legal) else []
        if not self._options.random:
            return self.engine.move_text((idle or legal)[0])
        candidates = np.array(self._rng.sample(legal, 1 if idle else min(len(legal), _MOST_DRAWS)), np.int32)
        following = model.advance(root, np.zeros(len(candidates), np.int64), candidates)
        safe = candidates[~following.is_over | (model.outcomes(following) >= 0)].tolist()
        return self.engine.move_text((safe or idle or [self._rng.choice(legal)])[0])


class EnforcedHillClimbing(GuidedSearch):
    """The classic search, the paper's Figure 3: go all the way to the nearest better state, and repeat."""

    _options: ClimbingOptions
    _way: tuple[Term, ...] = ()

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        """Follow the planned way. It is dropped once another role has a choice, which the plan cannot foresee."""
        role = self._model.role
        state = self._state
        for moves in joint_moves:
            if not self._way or moves[role] != self._way[0] or self._others_choose(state):
                self._way = ()
                break
            self._way = self._way[1:]
            state = self.engine.advance(state, moves)
        self._way = self._way if state == position else ()
        super().advance(joint_moves, position)

    def result(self, role: int, rng: random.Random) -> Result | None:
        return Result(self._way[0]) if self._way else None

    def _others_choose(self, state: Facts) -> bool:
        return any(len(own) > 1 for role, own in enumerate(self.engine.legal(state)) if role != self._model.role)

    def _search(self, root: Frames, limit: Limit, on_progress: OnProgress) -> int:
        """Find the way to the nearest better state.

        An ending short of a win is no step up. But where the climb fails, the best one is better than nothing.
        """
        if self._way:
            return 0
        search = BreadthFirst(self._model, root, limit.iterations, self._options.memory)
        here = self._costs(root)[0]
        best_ending = -1.0
        for first, frames in search:
            endings = np.where(frames.is_over, self._model.outcomes(frames), -math.inf)
            better = np.flatnonzero(np.where(frames.is_over, endings == 1, self._costs(frames) < here))
            if len(better):
                self._way = tuple(search.path_to(first + int(better[0])))
                break
            if endings.max(initial=-math.inf) > best_ending:
                best_ending = endings.max()
                self._way = tuple(search.path_to(first + int(endings.argmax())))
            if limit.is_up:
                break
        return search.iterations


def _between_batches(limit: Limit) -> Limit:
    """A limit to ask once after each batch, which is up as soon as one more might not fit."""
    started = time.perf_counter()
    last = started

    def is_too_late() -> bool:
        nonlocal last
        batch_seconds = time.perf_counter() - last
        last += batch_seconds
        return limit.seconds <= batch_seconds + _FREEING_SHARE * (last - started)

    return limit.or_when(is_too_late)
