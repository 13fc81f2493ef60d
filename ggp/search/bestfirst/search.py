"""Best-first minimax, which always expands the line that is best so far, with a bonus for few visits."""

import math
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ggp.core.engine import Facts
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.scale import Scale
from ggp.runtime.arrays import Longs
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.bestfirst.forest import NONE, choose_children, prune
from ggp.search.bestfirst.growing import Grower, forest_for
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress

_EXPLORATION = 0.25
_TRUST = 0.014  # What each doubling of a child's visits is worth when the move is chosen.
_MOST_CHILDREN_A_ROUND = 2048
_MOST_LEAVES_A_ROUND = 128
_VISITS_FOR_A_LEAF = 8
_MOST_IDLE_ROUNDS = 100  # Below a move of chance nothing is solved, even when there is no leaf left to expand.
_CROWDED = 0.5  # The share of the memory that a pruned tree may keep.


class BestFirstSearch(Search[Facts]):
    """A tree for all the roles, which is kept from move to move. An iteration is an expansion."""

    def __init__(self, evaluator: Evaluator, state: Facts, *, threads: int, megabytes: int, seed: int) -> None:
        engine = evaluator.engine
        self.engine = engine
        self._scale = Scale(engine)
        self._forest = forest_for(engine, obtainable_bytes(megabytes))
        self._growers = [
            Grower(evaluator.for_another_thread(), rng) for rng in np.random.default_rng(seed).spawn(threads)
        ]
        self._lock = threading.Lock()
        self._mean_children = 1.0
        self._root = NONE
        self._done = 0
        self._is_full = False
        self.advance([], state)

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        forest = self._forest
        for moves in joint_moves:
            numbers = [self.engine.move_number(role, move) for role, move in enumerate(moves)]
            children = self._children()
            matches = children[(forest.moves[children] == numbers).all(axis=1)]
            self._root = int(matches[0]) if len(matches) else NONE
        if not len(self._children()):
            self._growers[0].plant(forest, self.engine.pack([position]))
            self._root = 0
        forest.nodes["parent"][self._root] = NONE

    def result(self, role: int, rng: random.Random) -> Result | None:
        """The role's part in the joint move that the search would play."""
        forest = self._forest
        roots = np.array([self._root], np.int32)
        with self._lock:
            if not len(self._children()):
                return None
            chosen = np.empty_like(roots)
            choose_children(forest, roots, np.array([rng.random()]), _TRUST, chosen)
        goal = round(float(self._scale.goals_of(forest.values[chosen])[0, role]), 1)
        return Result(self.engine.move_text(forest.moves[chosen[0], role]), goal)

    @property
    def is_solved(self) -> bool:
        return bool(self._forest.nodes["is_solved"][self._root])

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        iterations = limit.iterations
        self._done = 0
        while not (self._is_over(iterations) or limit.is_up):
            has_made_room = self._is_full
            if has_made_room:
                self._make_room()
            done = self._done
            self._grow_together(iterations, limit, on_progress)
            if self._done == done and (has_made_room or not self._is_full):
                break
        return self._done

    def _children(self) -> Longs:
        if self._root == NONE:
            return np.arange(0)
        node = self._forest.nodes[self._root]
        return np.arange(node["first_child"], node["first_child"] + node["children"])

    def _is_over(self, iterations: float) -> bool:
        return self._done >= iterations or self.is_solved

    def _grow_together(self, iterations: float, limit: Limit, on_progress: OnProgress) -> None:
        """Run rounds on all the threads. On a budget one thread does it all, so that a seed fixes the result."""
        first, *others = self._growers if iterations == math.inf else self._growers[:1]
        has_ended = threading.Event()

        def help_out(grower: Grower) -> None:
            while not (has_ended.is_set() or self._is_full):
                if not self._round(grower, iterations):
                    has_ended.wait(0.001)

        with ThreadPoolExecutor(len(self._growers)) as pool:
            helpers = [pool.submit(help_out, grower) for grower in others]
            try:
                idle_rounds = 0
                while (
                    not (self._is_over(iterations) or self._is_full or limit.is_up) and idle_rounds < _MOST_IDLE_ROUNDS
                ):
                    idle_rounds = 0 if self._round(first, iterations) else idle_rounds + 1
                    on_progress(self._done)
            finally:
                has_ended.set()
        for helper in helpers:
            helper.result()

    def _round(self, grower: Grower, iterations: float) -> bool:
        """Expand some leaves at once. They learn nothing from each other, so there are more only as the tree grows."""
        forest = self._forest
        most_children = min(_MOST_CHILDREN_A_ROUND, self.engine.playout_batch, len(forest.nodes) // 8)
        with self._lock:
            by_visits = forest.nodes["visits"][self._root] / _VISITS_FOR_A_LEAF
            wanted = min(
                1 + by_visits, 1 + most_children / self._mean_children, _MOST_LEAVES_A_ROUND, iterations - self._done
            )
            leaves = grower.select(forest, np.full(int(wanted), self._root, np.int32), _EXPLORATION)
        if not len(leaves):
            return False
        children = grower.expand(forest, leaves)
        with self._lock:
            self._mean_children = len(children.parents) / len(leaves)
            if grower.attach(forest, children):
                self._done += len(leaves)
            else:
                self._is_full = True
        return True

    def _make_room(self) -> None:
        """Drop what lies outside the root's tree, and then the least visited parts of it."""
        forest = self._forest
        least_visits = 0
        places = np.empty(len(forest.nodes), np.int32)
        while not least_visits or forest.size[0] > _CROWDED * len(forest.nodes):
            prune(forest, self._root, least_visits, places)
            self._root = 0
            least_visits = max(3, 4 * least_visits)
        self._is_full = False
