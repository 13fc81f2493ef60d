"""Regret minimisation from sampled games, for those that are too large to unfold: outcome sampling with baselines.

In each game one player, the *learner*, explores and learns. The others follow their strategies, and add those to their
averages. A move that was not sampled is taken to be worth its running mean, which removes most of the noise.
Samples are not weighted by how rarely the learner comes to them. That gives up the proof of convergence for less noise.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine
from ggp.core.state_table import StateTable
from ggp.core.stepper import LegalMoves, spread
from ggp.runtime.arrays import Doubles, Flags, Ints, IntTable, Longs, WordTable
from ggp.runtime.limit import Limit
from ggp.runtime.memory import paged_zeros
from ggp.search.hidden.particles import extended, first_views
from ggp.search.hidden.regret import Choice

_PASSES_A_BATCH = 4
_EXPLORATION = 0.5
_BASELINE_MEMORY = 100  # In samples.
_KNOWN_FROM = 30  # Visits to an information set.
_BYTES_PER_ENTRY = 64


class _Step(NamedTuple):
    """The choices that one role has made at one ply, in some of the games. Each has a range of *options*."""

    games: Longs
    is_learning: Flags
    picked: Longs  # [choice]: the option that was sampled
    odds: Doubles  # [choice]: how likely that was
    owners: Longs  # [option]: its choice
    entries: Ints  # [option]
    shares: Doubles  # [option]


class RegretSampler:
    """The strategies of several players, in a table of the views and moves that sampled games have come to."""

    def __init__(self, engine: Engine, most_bytes: int, seed: int) -> None:
        self.coverage = 0.0
        """The share of the last batch's choices that were made in information sets that it knows well."""
        self._engine = engine
        self._stepper = engine.stepper()
        self._rng = np.random.default_rng(seed)
        self._seats = np.array(engine.traits.seats)
        self._batches = 0
        self._table = StateTable(2, most_bytes * 32 // _BYTES_PER_ENTRY)
        self._regrets, self._averages, self._baselines, self._visits = paged_zeros((4, self._table.capacity), float)
        self._is_full = False

    def run(self, limit: Limit) -> int:
        """Learn from sampled games, and return their number. It ends for good once the table is full."""
        done = 0
        while done < limit.iterations and not self._is_full and not limit.is_up:
            count = int(min(_PASSES_A_BATCH * self._engine.search_batch, limit.iterations - done))
            played = self._play(count, limit)
            if played:
                self._learn(*played)
                done += count
        return done

    def choice_at(self, view: int, moves: Ints) -> Choice | None:
        """The average strategy in an information set. None unless that has been visited often enough."""
        entries = self._entries(np.full(len(moves), view, np.uint64), moves)
        if entries is None or self._visits[entries].sum() < _KNOWN_FROM or not self._averages[entries].any():
            return None
        shares = self._averages[entries] / self._averages[entries].sum()
        return Choice(moves, shares, float(shares @ self._baselines[entries]))

    def _entries(self, views: WordTable, moves: Ints) -> Ints | None:
        if not self._table.fits(len(moves)):
            self._is_full = True
            return None
        sum(self._table.make_room(len(moves)))
        return self._table.add(np.column_stack([views, moves.astype(np.uint64)]))

    def _play(self, count: int, limit: Limit) -> tuple[list[_Step], Doubles] | None:
        """The choices in some whole games, and each learner's goal. None if it was stopped."""
        engine = self._engine
        games = np.arange(count)
        steps = list[_Step]()
        states = engine.pack([engine.initial]).repeat(count, axis=0)
        views = first_views(count, len(engine.roles))
        learners = self._rng.choice(self._seats, count)
        for _ in range(MAX_PLIES):
            legal = self._stepper.legal_moves(states[games])
            is_live = legal.is_live
            if not is_live.any():
                break
            games = games[is_live]
            legal = legal.only_states(is_live)
            moves = legal.at_random(slice(None), self._rng)
            for seat in self._seats:
                if (legal.counts[:, seat] > 1).any():
                    step = self._choose(seat, legal, games, views[games, seat], learners[games] == seat, moves)
                    if step is None or limit.is_up:
                        return None
                    steps.append(step)
            states[games], percepts = self._stepper.advance_and_see(states[games], moves)
            views[games] = extended(views[games], moves, percepts)
        return steps, self._stepper.inspect(states).goals[np.arange(count), learners].astype(float)

    def _choose(
        self,
        seat: int,
        legal: LegalMoves,
        games: Longs,
        views: WordTable,
        is_learning: Flags,
        moves: IntTable,
    ) -> _Step | None:
        """Sample a seat's `moves` where it has a choice."""
        rows = np.flatnonzero(legal.counts[:, seat] > 1)
        counts = legal.counts[rows, seat]
        owners, ranks = spread(counts)
        options = legal.moves[legal.firsts[rows, seat][owners] + ranks]
        entries = self._entries(views[rows][owners], options)
        if entries is None:
            return None
        gains = self._regrets[entries].clip(min=0) + 1e-100
        shares = gains / np.bincount(owners, gains)[owners]
        odds = shares + (_EXPLORATION * is_learning[rows])[owners] * (1 / counts[owners] - shares)
        picked = np.searchsorted(np.cumsum(odds), np.arange(len(rows)) + self._rng.random(len(rows)))
        picked = picked.clip(np.cumsum(counts) - counts, np.cumsum(counts) - 1)
        step = _Step(games[rows], is_learning[rows], picked, odds[picked], owners, entries, shares)
        moves[rows, seat] = options[picked]
        return step

    def _learn(self, steps: list[_Step], values: Doubles) -> None:
        """Update regrets, averages and baselines, from the ends of the games back.

        Later batches count more, since the early strategies were poor.
        """
        self._batches += 1
        known = 0
        choices = 0
        for step in reversed(steps):
            is_own = step.is_learning[step.owners]
            weight = self._batches
            np.add.at(self._averages, step.entries, step.shares * weight * ~is_own)
            worths = self._baselines[step.entries]
            entries = step.entries[step.picked]
            surprises = (values[step.games] - worths[step.picked]) * step.is_learning
            worths[step.picked] += surprises / step.odds.clip(min=1e-9)
            expected = np.bincount(step.owners, step.shares * worths)
            np.add.at(self._regrets, step.entries, (worths - expected[step.owners]) * weight * is_own)
            values[step.games] = np.where(step.is_learning, expected, values[step.games])
            self._move_baselines(entries[step.is_learning], surprises[step.is_learning])
            known += int((np.bincount(step.owners, self._visits[step.entries]) >= _KNOWN_FROM).sum())
            choices += len(step.games)
        self.coverage = known / max(choices, 1)

    def _move_baselines(self, entries: Ints, surprises: Doubles) -> None:
        entries, kinds, counts = np.unique(entries, return_inverse=True, return_counts=True)
        weights = np.minimum(self._visits[entries], _BASELINE_MEMORY) + counts
        self._baselines[entries] += np.bincount(kinds, surprises, len(entries)) / weights
        self._visits[entries] += counts
