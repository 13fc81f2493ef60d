"""Planning with hindsight, for one player against chance, where random playouts hardly ever win.

A *scenario* fixes all of chance's moves. That makes the game a puzzle, and a beam of novel states finds the quickest
win in it. A move is judged by the wins that it leaves in several scenarios. Hindsight sees no danger that it could step
around, so a look a few plies ahead, which has none, says how likely each move is to lose all the same.
"""

import random
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine, Facts
from ggp.core.stepper import States, spread
from ggp.core.terms import Term
from ggp.runtime.arrays import Doubles, FloatTable, Ints, IntTable, Longs, WordTable
from ggp.runtime.bits import unpack_flags
from ggp.runtime.intrinsics import index, lowest_bit
from ggp.runtime.jit import kernel
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.words import word_of
from ggp.search.interface import JointMoves, OnProgress, Result, Search, SearchWrapper, ignore_progress

_SHARE = 0.7  # The most that planning takes of the time for a move.
_LOST = 0.25  # A position worth less than this share of the highest goal has little to lose.
_LEAST_WINS = 0.5  # The share of the scenarios that a planned move must win.
_MOST_MOVES = 64
_SCENARIOS = 8
_WIDTH = 48
_DISCOUNT = 0.98
_MOST_PLIES = 200
_PLIES_AFTER_A_WIN = 3
_GOAL_WEIGHT = 0.3
_SAFE_PLIES = 3
_MOST_CHILDREN_FOR_SAFETY = 50_000


class Outlook(NamedTuple):
    """What planning says of each move, in the order of `Engine.legal`."""

    wins: Doubles  # The share of the scenarios in which it leaves a win.
    safety: Doubles  # Its chance to survive the next plies.
    merits: Doubles  # Both together, with quick wins counting more.


class _Beam(NamedTuple):
    states: States
    scenarios: Longs
    origins: WordTable  # [state, 1]: a bit for each first move that leads to it

    def only(self, chosen: Longs) -> "_Beam":
        return _Beam._make(column.take(chosen, axis=0) for column in self)


class HindsightSearch(SearchWrapper[Facts]):
    """Adds hindsight planning to a search whose random playouts seldom win, and so do not value survival.

    Hindsight counts on luck, so it overrules the other only where that has little to lose, or takes a needless risk.
    """

    def __init__(self, inner: Search[Facts], role: int, state: Facts, seed: int) -> None:
        super().__init__(inner, role, state)
        self._planner = Hindsight(self.engine, role, max(1, self.engine.goal_range(role)[1]), seed)
        self._outlook: Outlook | None = None
        self._moves: tuple[Term, ...] = ()

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        super().advance(joint_moves, position)
        self._outlook = None

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        legal = self.engine.legal(self._position)
        self._moves = legal[self._role]
        if 1 < len(self._moves) <= _MOST_MOVES and len(legal[1 - self._role]) > 1:
            self._outlook = self._planner.outlook(self._position, limit.share(_SHARE))
            on_progress(0)
        return self._inner.run(limit, on_progress)

    def result(self, role: int, rng: random.Random) -> Result | None:
        result = self._inner.result(role, rng)
        outlook = self._outlook
        if not outlook or self.is_solved:
            return result
        planned = rng.choice(np.flatnonzero(outlook.merits == outlook.merits.max()).tolist())
        if outlook.wins[planned] < _LEAST_WINS:
            return result
        if result and (result.value or 0) > _LOST * self._planner.highest_goal:
            is_sure = outlook.wins[planned] == outlook.safety[planned] == 1
            if not is_sure or outlook.safety[self._moves.index(result.move)] == 1:
                return result
        return result._replace(move=self._moves[planned]) if result else Result(self._moves[planned])


class Hindsight:
    """The planner for the player of a game on the circuit, whose only other role is chance."""

    def __init__(self, engine: Engine, role: int, highest_goal: int, seed: int) -> None:
        self._engine = engine
        self._stepper = engine.stepper()
        self._rng = np.random.default_rng(seed)
        self._role = role
        self._chance = 1 - role
        self.highest_goal = highest_goal

    def outlook(self, state: Facts, limit: Limit) -> Outlook:
        """Judge the player's moves in a state, of which there may be up to 64. If it is stopped, it sees less far."""
        root = self._engine.pack([state])
        moves = len(self._engine.legal(state)[self._role])
        safety = self._safety(root, moves, limit)
        plies = self._plan(root, moves, limit)
        return Outlook(np.isfinite(plies).mean(axis=0), safety, safety * (_DISCOUNT**plies).mean(axis=0))

    def _safety(self, root: States, moves: int, limit: Limit) -> Doubles:
        """For each move, the chance not to have lost after a few plies, by expectimax."""
        stepper = self._stepper
        levels = list[tuple[IntTable, Doubles, Longs, Longs]]()
        states = root
        counts = stepper.inspect(root).legal_counts
        while len(levels) < _SAFE_PLIES and 0 < counts.prod(axis=1).sum() <= _MOST_CHILDREN_FOR_SAFETY:
            parts = [
                (x.states, x.info.legal_counts, x.info.goals[:, self._role]) for x in stepper.expand(states, self._role)
            ]
            children, their_counts, goals = map(np.concatenate, zip(*parts, strict=True))
            live = np.flatnonzero(their_counts.all(axis=1))
            _, kept, kinds = np.unique(stepper.hashes(children[live]), return_index=True, return_inverse=True)
            levels.append((counts, (goals >= self.highest_goal).astype(float), live, kinds))
            states = children[live[kept]]
            counts = their_counts[live[kept]]
            if limit.is_up:
                break
        survival = np.ones(len(states))
        by_move = np.ones(moves)
        for counts, outcomes, live, kinds in reversed(levels):
            outcomes[live] = survival[kinds]
            rolls = counts[:, self._chance].repeat(counts[:, self._role])
            by_move = np.add.reduceat(outcomes, np.cumsum(rolls) - rolls) / rolls
            survival = np.maximum.reduceat(by_move, np.cumsum(counts[:, self._role]) - counts[:, self._role])
        return np.asarray(by_move)

    def _plan(self, root: States, moves: int, limit: Limit) -> Doubles:
        """`[scenario, first move]`: the plies to a win, or infinity."""
        stepper = self._stepper
        plies = np.full((_SCENARIOS, moves), np.inf)
        beam = _Beam(root.repeat(_SCENARIOS, axis=0), np.arange(_SCENARIOS), np.zeros((_SCENARIOS, 1), np.uint64))
        sightings = np.zeros((_SCENARIOS, 64 * stepper.words), np.float32)
        survivors = np.zeros((_SCENARIOS, 1), np.uint64)
        for ply in range(1, _MOST_PLIES + 1):
            beam = self._children(beam, is_first=ply == 1)
            info = stepper.inspect(beam.states)
            goals = info.goals[:, self._role]
            is_live = info.is_live
            won = np.flatnonzero(info.is_terminal & (goals >= self.highest_goal))
            if len(won):
                np.minimum.at(plies, beam.scenarios[won], np.where(unpack_flags(beam.origins[won], moves), ply, np.inf))
            live = np.flatnonzero(is_live & (ply < plies.min(axis=1) + _PLIES_AFTER_A_WIN)[beam.scenarios])
            if ply <= _PLIES_AFTER_A_WIN:
                survivors[:] = 0
                np.bitwise_or.at(survivors, beam.scenarios[is_live], beam.origins[is_live])
            if not len(live) or limit.is_up:
                break
            beam = self._narrowed(beam.only(live), goals[live], sightings)
        # A move that is still alive may have dropped out of the beam, and is taken to lose only time.
        later = plies.min(axis=1, keepdims=True) + _PLIES_AFTER_A_WIN + 1
        return np.where(unpack_flags(survivors, moves), np.minimum(plies, later), plies)

    def _children(self, beam: _Beam, *, is_first: bool) -> _Beam:
        """The children of a beam, each state once in each scenario. The scenarios share out chance's moves evenly."""
        legal = self._stepper.legal_moves(beam.states)
        luck = self._rng.permutation(_SCENARIOS) + self._rng.random()
        rows, ranks = spread(legal.counts[:, self._role])
        firsts = legal.firsts
        joint = np.empty((len(rows), 2), np.int32)
        rolls = (luck[beam.scenarios] / _SCENARIOS * legal.counts[:, self._chance]).astype(np.int64)
        joint[:, self._role] = legal.moves[firsts[rows, self._role] + ranks]
        joint[:, self._chance] = legal.moves[firsts[:, self._chance] + rolls][rows]
        states = self._stepper.advance(beam.states.take(rows, axis=0), joint)
        scenarios = beam.scenarios[rows]
        origins = np.uint64(1) << ranks.astype(np.uint64)[:, None] if is_first else beam.origins[rows]
        keys = self._stepper.hashes(states) + scenarios
        order = keys.argsort()
        starts = np.flatnonzero(np.diff(keys[order], prepend=keys[order[0]] - 1))
        return _Beam(
            states.take(order[starts], axis=0), scenarios[order[starts]], np.bitwise_or.reduceat(origins[order], starts)
        )

    def _narrowed(self, beam: _Beam, goals: Ints, sightings: FloatTable) -> _Beam:
        """Keep the best states of each scenario, by novelty and goal."""
        novelty = np.empty(len(goals))
        _measure_novelty(beam.states, beam.scenarios, sightings, novelty)
        merits = np.log(novelty) + _GOAL_WEIGHT * goals
        order = np.lexsort((-merits, beam.scenarios))
        return beam.only(order[spread(np.bincount(beam.scenarios))[1] < _WIDTH])


@kernel
def _measure_novelty(states: WordTable, scenarios: Longs, sightings: FloatTable, novelty: Doubles) -> None:
    """Fill in how novel each state is. A fact counts for less, the more often its scenario has met it."""
    for state in range(len(states)):
        own = sightings[scenarios[state]]
        novelty[state] = 1e-30
        for word in range(states.shape[1]):
            bits = word_of(states, state, word)
            while bits:
                fact = index(64 * word + lowest_bit(bits))
                bits &= bits - 1
                own[fact] += 1
                novelty[state] += 1 / own[fact]
