"""Monte Carlo tree search over information sets, with a tree for each role.

Each descent starts in the state of a particle. A role chooses by its view alone, so one choice has to serve in all the
states that it cannot tell apart, and a move that tells them apart shows its worth.
"""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ggp.core.batch import MAX_PLIES, new_batch
from ggp.core.engine import Engine
from ggp.core.stepper import States
from ggp.core.traits import CHANCE
from ggp.runtime.arrays import Ints, IntTable
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.hidden.belief import Belief
from ggp.search.hidden.particles import Indices, Particles, extended
from ggp.search.hidden.table import NONE, Ply, choose_moves, find_entries, new_table
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress
from ggp.search.options import TreeOptions

_DEEPEST = 200
# These two guess how large the table must be, since it cannot grow.
_BATCHES_A_SECOND = 400
_ENTRIES_AN_ITERATION = 8


class InformationSetSearch(Search[Belief]):
    """The search for one seat. Each thread grows trees of its own, and their roots are added up."""

    def __init__(self, belief: Belief, seat: int, options: TreeOptions, seed: int) -> None:
        self.engine = belief.engine
        self._belief = belief
        self._seat = seat
        self._options = options
        self._rng = random.Random(seed)
        self._forests: list[_RoleTrees] = []

    def advance(self, joint_moves: JointMoves, position: Belief) -> None:
        """Move on to a belief. The trees are kept, unless too little room is left for another search."""
        self._belief = position
        if position.is_guess or position.engine is not self.engine or any(own.is_crowded for own in self._forests):
            self._forests = []

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        self._forests = self._forests or self._new_forests(limit)
        width = self._options.batch_size(self.engine)
        particles = self._belief.particles
        views = particles.views.copy()
        views[:, self._seat] = views[0, self._seat]  # They differ where one of our own moves is in doubt.
        particles = particles._replace(views=views)
        done = 0
        with ThreadPoolExecutor(len(self._forests)) as pool:
            side_by_side = pool.map if len(self._forests) > 1 else map
            while done < limit.iterations and not limit.is_up:
                count = int(min(limit.iterations - done, width * len(self._forests)))
                shares = [min(width, count - first) for first in range(0, count, width)]
                done += sum(side_by_side(_RoleTrees.grow, self._forests, repeat(particles), shares, repeat(limit)))
                on_progress(done)
        return done

    def result(self, role: int, rng: random.Random) -> Result | None:
        """The most visited move, and of those the best."""
        moves = self._belief.legal()
        if not (self._forests and moves):
            return None
        numbers = np.array([self.engine.move_number(self._seat, move) for move in moves], np.int32)
        view = int(self._belief.particles.views.view(np.int64)[0, self._seat])
        entries = np.zeros_like(numbers)
        visits = np.zeros(len(moves))
        totals = np.zeros(len(moves))
        for table in (forest.table for forest in self._forests):
            find_entries(table, view, numbers, entries)
            visits += table.visits[entries]
            totals += table.totals[entries]
        best = np.lexsort((totals, visits))[-1]
        return Result(moves[best], totals[best] / visits[best]) if visits[best] else None

    def _new_forests(self, limit: Limit) -> list["_RoleTrees"]:
        options = self._options
        threads = options.thread_count(self.engine)
        megabytes = obtainable_bytes(options.memory) / 2**20 / threads
        iterations = min(limit.iterations, limit.seconds * _BATCHES_A_SECOND * self.engine.search_batch)
        entries = (options.iterations or iterations) * _ENTRIES_AN_ITERATION
        return [_RoleTrees(self.engine, options, self._rng.getrandbits(63), megabytes, entries) for _ in range(threads)]


class _Visits(NamedTuple):
    """The entries that were chosen at one ply."""

    entries: Ints
    playouts: Indices
    roles: Indices


class _RoleTrees:
    """One tree for each role but chance."""

    def __init__(self, engine: Engine, options: TreeOptions, seed: int, megabytes: float, entries: float) -> None:
        self.table = new_table(megabytes, entries)
        self._stepper = engine.stepper()
        self._simulator = engine.simulator(seed)
        self._rng = np.random.default_rng(seed)
        self._has_tree = np.array([role != CHANCE for role in engine.roles], np.uint8)
        self._exploration = options.c
        self._deepest = 1 if options.expand_after == math.inf else _DEEPEST

    @property
    def is_crowded(self) -> bool:
        return bool(3 * self.table.used[0] > len(self.table.keys))

    def grow(self, particles: Particles, playouts: int, limit: Limit) -> int:
        """One batch of iterations. Returns how many were finished, which is all or none."""
        leaves, path = self._descend(particles, playouts, limit)
        goals = None if limit.is_up else self._play_out(leaves, limit)
        for visits in path:
            if goals is None:
                np.subtract.at(self.table.visits, visits.entries, 1)
            else:
                np.add.at(self.table.totals, visits.entries, goals[visits.playouts, visits.roles].astype(np.float64))
        return 0 if goals is None else playouts

    def _descend(self, particles: Particles, count: int, limit: Limit) -> tuple[States, list[_Visits]]:
        """Choose a path for each playout. Returns the states at their ends, and the entries on the way.

        A path goes on until its game is over, or all roles have left their trees. Only choices count as depth.
        """
        drawn = self._rng.permutation(particles.draw(count, self._rng))
        leaves = particles.states[drawn]
        views = particles.views[drawn]
        in_tree = np.tile(self._has_tree, (count, 1))
        playouts = np.arange(count)
        path = list[_Visits]()
        for _ in range(MAX_PLIES):
            if not len(playouts) or len(path) == self._deepest or limit.is_up:
                break
            legal = self._stepper.legal_moves(leaves[playouts])
            is_live = legal.is_live
            if not is_live.any():
                break
            playouts = playouts[is_live]
            legal = legal.only_states(is_live)
            moves = legal.at_random(slice(None), self._rng)
            ply = Ply(views[playouts].view(np.int64), *legal, in_tree[playouts], moves, np.full_like(moves, NONE))
            choose_moves(self.table, ply, self._exploration)
            places, roles = np.nonzero(ply.entries != NONE)
            if (legal.counts * self._has_tree > 1).any():
                path.append(_Visits(ply.entries[places, roles], playouts[places], roles))
            leaves[playouts], percepts = self._stepper.advance_and_see(leaves[playouts], ply.moves)
            views[playouts] = extended(views[playouts], ply.moves, percepts)
            in_tree[playouts] = ply.in_tree
            playouts = playouts[ply.in_tree.any(axis=1)]
        return leaves, path

    def _play_out(self, states: States, limit: Limit) -> IntTable | None:
        """The goals of one random playout from each state. None if it was stopped."""
        batch = new_batch(len(states), len(self._has_tree))
        self._simulator.start_from(states)
        return batch.goals if self._simulator.run(batch, len(states), limit) else None
