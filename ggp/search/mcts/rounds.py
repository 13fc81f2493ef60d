"""Rounds of tree search on one thread or several. A round descends to a batch of leaves, plays out, and backs up."""

import math
import random
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, new_batch
from ggp.core.engine import Engine, PlayoutPolicy
from ggp.evaluation.evaluator import Evaluator
from ggp.reasoner.proving.endings import Endings
from ggp.runtime.arrays import DoubleTable, Floats, Longs
from ggp.runtime.bits import words_for
from ggp.runtime.limit import Limit
from ggp.runtime.memory import paged_zeros
from ggp.search.mcts.backup import back_up
from ggp.search.mcts.best_line import BestLine
from ggp.search.mcts.descent import descend, drop_collisions, retract
from ggp.search.mcts.expansion import Hints, add_leaves
from ggp.search.mcts.judging import LeafJudge
from ggp.search.mcts.mast import MoveValues
from ggp.search.mcts.mixing import new_matrix
from ggp.search.mcts.params import PATHS_OVERFLOWED, KernelParams, new_descents
from ggp.search.mcts.priors import new_sorter
from ggp.search.mcts.settings import TreeSettings
from ggp.search.mcts.tree import NONE, SEVERAL, Tree, edges_of, fullness

_FIRST_PATH_PLIES = 255
# A state with more legal moves is played out, but not added to the tree. The number is odd, since rows that lie a power
# of two apart push each other out of the cache.
_MAX_LEAF_MOVES = 8191

_ROUNDS_BEFORE_A_WIDER_BATCH = 64
_GUIDED_ROUNDS_BEFORE_A_WIDER_BATCH = 32
_SLOW_GROWTH_FROM = 0.25  # Once this share of the memory is in use, leaves need more visits to join the tree.
_SLOW_GROWTH_DOUBLINGS = 12  # How often those visits would double while all of the memory fills.
_NOTHING = np.zeros(0, np.float32)

_MOST_VISITS = 2**31 - 2**20
_ROUNDS_FOR_A_SHORTER_WIN = 80


@dataclass
class Shared:
    """What all the workers of a search work on."""

    engine: Engine
    settings: TreeSettings
    endings: Endings
    tree: Tree
    params: KernelParams
    tally: DoubleTable
    move_values: MoveValues | None
    best_line: BestLine | None
    roots: Longs

    @property
    def move_means(self) -> Floats:
        return self.move_values.means if self.move_values else _NOTHING


class TreeWorker:
    """A batch and a simulator, which go through one round after another."""

    def __init__(
        self,
        shared: Shared,
        policy: PlayoutPolicy,
        evaluator: Evaluator | None,
        least_width: int,
        widest_batch: int,
        rng: random.Random,
    ) -> None:
        engine = shared.engine
        settings = shared.settings
        self._shared = shared
        self._least_width = least_width
        self._width = least_width
        self.simulator = policy.simulator(rng.getrandbits(64))
        facts = len(engine.vocabulary.facts) if engine.vocabulary else 0
        moves = len(engine.vocabulary.moves) if engine.vocabulary else 0
        leaf_moves = min(moves | 1, _MAX_LEAF_MOVES) if moves else _MAX_LEAF_MOVES
        self.batch = new_batch(
            widest_batch,
            len(engine.roles),
            path_plies=_FIRST_PATH_PLIES,
            leaf_moves=leaf_moves if settings.solver or shared.params.expand_after < math.inf else 0,
            trail_plies=MAX_PLIES if shared.best_line else 0,
            leaf_words=words_for(facts) if settings.transpositions or settings.puct else 0,
            end_words=words_for(facts) if evaluator and not settings.puct else 0,
            move_words=words_for(moves) if shared.move_values else 0,
        )
        self.batch.greed[0] = round(8 * settings.mast)
        self.descents = new_descents(self.batch, rng.getrandbits(64))
        self.matrix = new_matrix(len(engine.roles))
        self.sorter = new_sorter(len(engine.roles), moves if settings.puct else 0, settings.softens_priors)
        self._evaluator = evaluator.for_another_thread() if evaluator else None
        self._judge = None
        if self._evaluator and settings.puct:
            self._judge = LeafJudge(self._evaluator, 1 - settings.playout_share, self.batch)

    def descend(self, most: float) -> int:
        """Choose the paths of a batch of up to `most` playouts. Returns how many they are.

        The playouts of a batch learn nothing from each other, so batches widen only as the tree grows.
        """
        shared = self._shared
        least = self._least_width
        visits = int(shared.tree.nodes["visits"][shared.roots[0]])
        rounds = _GUIDED_ROUNDS_BEFORE_A_WIDER_BATCH if self._judge else _ROUNDS_BEFORE_A_WIDER_BATCH
        return self.descend_with(int(min(least * max(1, visits // (least * rounds)), len(self.batch.goals), most)))

    def descend_with(self, width: int) -> int:
        """Choose the paths of so many playouts, of which each root gets an equal part."""
        shared = self._shared
        if width > len(self.batch.goals):
            raise ValueError(f"a batch holds {len(self.batch.goals)} playouts, not {width}")
        self._width = width
        if shared.settings.mast and shared.move_values:
            self.batch = self.batch._replace(ranking=shared.move_values.ranking)
        if shared.best_line:
            self.batch = self.batch._replace(to_beat=shared.best_line.to_beat)
        if self.descents.size[PATHS_OVERFLOWED]:
            self._lengthen_paths()
        descend(shared.tree, shared.params, shared.tally, self.batch, self.descents, shared.roots, width)
        return self._width

    def play(self, limit: Limit) -> bool:
        """Play the batch out, and score it. False if it was stopped: it must then be retracted, and not backed up."""
        results = self.descents.results[: self._width]
        if not self.simulator.run(self.batch, self._width, limit):
            return False
        results[:] = self.batch.goals[: self._width]
        if self._judge:
            self._judge.judge(self._shared.tree, self.batch, self.descents)
            return True
        if self._evaluator:
            cut = np.flatnonzero(self.batch.endings[: self._width] == CUT_OFF)
            states = self.batch.end_states.take(cut, axis=0)
            results[cut] = self._evaluator.values(states, self._evaluator.stepper.inspect(states))
        if self._shared.params.solver and self.batch.plies[: self._width].max() == MAX_PLIES:
            is_endless = (self.batch.plies == MAX_PLIES) & (self.batch.endings == CUT_OFF)
            results[is_endless[: self._width]] = self._shared.endings.endless[:, 1]
        return True

    def back_up(self) -> None:
        """Add the batch's leaves and results to the tree."""
        shared = self._shared
        params = shared.params
        if shared.move_values:
            shared.move_values.learn(self.batch, self.descents.results, self._width)
        excess = fullness(shared.tree) - _SLOW_GROWTH_FROM if shared.settings.slow_growth_when_full else 0
        if excess > 0:
            params = params._replace(expand_after=params.expand_after * 2 ** (_SLOW_GROWTH_DOUBLINGS * excess))
        hints = Hints(shared.move_means, self._judge.priors if self._judge else _NOTHING, self.sorter)
        add_leaves(shared.tree, params, self.batch, self.descents, hints)
        if self._judge and not shared.settings.playout_share:
            drop_collisions(shared.tree, params, self.descents)
        back_up(shared.tree, params, shared.tally, self.batch, self.descents, self.matrix)
        if shared.best_line:
            shared.best_line.consider(shared.engine, self.batch, self._width)

    def retract(self) -> None:
        retract(self._shared.tree, self._shared.params, self.descents)

    def _lengthen_paths(self) -> None:
        plies, roles, playouts = self.batch.paths.shape
        self.descents.size[PATHS_OVERFLOWED] = 0
        if plies < MAX_PLIES:
            self.batch = self.batch._replace(paths=paged_zeros((min(2 * plies, MAX_PLIES), roles, playouts), np.int32))


@dataclass
class Job:
    """One run of a search. `limit` ends even a round that has begun."""

    shared: Shared
    limit: Limit
    on_progress: Callable[[int], None]
    done: int = 0
    done_when_unsolved: int = 0

    def wants_more(self) -> bool:
        """Whether another round should begin."""
        tree = self.shared.tree
        line = self.shared.best_line
        root = tree.nodes[tree.header["root"][0]]
        if not (root["is_solved"] or self._has_won()):
            self.done_when_unsolved = self.done
        elif not (self._has_unsolved_moves() if self.shared.params.is_root_uniform else self._may_win_sooner()):
            return False
        is_spent = root["visits"] > _MOST_VISITS or (line and (line.is_perfect or line.is_stuck))
        return not is_spent and not self.limit.is_up

    def _has_won(self) -> bool:
        """Whether one player chooses at the root, and can make sure of its highest goal. The others' may be open."""
        tree = self.shared.tree
        root = tree.header["root"][0]
        params = self.shared.params
        chooser = tree.nodes["chooser"][root]
        if not params.solver or chooser in (SEVERAL, params.chance_role):
            return False
        return bool(tree.bounds[root, 2 * chooser] == tree.goal_range[2 * chooser + 1])

    def _has_unsolved_moves(self) -> bool:
        """Whether one role chooses at the root, and one of its moves has no solved child."""
        tree = self.shared.tree
        root = tree.header["root"][0]
        chooser = tree.nodes["chooser"][root]
        if chooser == SEVERAL:
            return False
        children = tree.edges["child"][edges_of(tree, root, chooser)]
        return bool(((children == NONE) | (tree.nodes["is_solved"][children] == 0)).any())

    def _may_win_sooner(self) -> bool:
        """Whether the root is won, but a shorter win is still worth looking for."""
        tree = self.shared.tree
        is_slow_win = tree.nodes["distance"][tree.header["root"][0]] > 1 and self._has_won()
        patience = _ROUNDS_FOR_A_SHORTER_WIN * self.shared.engine.search_batch
        return bool(is_slow_win) and self.done < self.done_when_unsolved + patience

    def note(self, descents: int) -> None:
        """Count descents that have been backed up. Only the thread that runs the search calls this."""
        self.done += descents
        self.on_progress(self.done)


def run_in_order(workers: Sequence[TreeWorker], job: Job, iterations: float) -> None:
    """Run rounds so that they repeat exactly.

    The calling thread owns the tree, and the others only play batches out.

    Batches are backed up in the order in which they were chosen, so a seed fixes the result on any number of cores.
    """
    idle = list(workers)
    running = deque[tuple[TreeWorker, int, Future[bool]]]()
    with ThreadPoolExecutor(len(idle)) as pool:
        submit = pool.submit if len(idle) > 1 else _run_now
        try:
            while True:
                while idle and iterations > 0 and job.wants_more():
                    worker = idle.pop()
                    descents = worker.descend(iterations)
                    iterations -= descents
                    running.append((worker, descents, submit(worker.play, job.limit)))
                if not running or not running[0][2].result():
                    return
                worker, descents, _ = running.popleft()
                worker.back_up()
                idle.append(worker)
                job.note(descents)
        finally:
            for worker, _, _ in running:
                worker.retract()


def run_freely(workers: Sequence[TreeWorker], job: Job) -> None:
    """Run rounds as fast as the threads can.

    Every thread works in the tree, which is where the time goes in fast games.
    """
    finished = deque[int]()
    is_over = threading.Event()
    limit = job.limit.or_when(is_over.is_set)

    def work(worker: TreeWorker, report: Callable[[], None]) -> None:
        while job.wants_more() and not is_over.is_set():
            descents = worker.descend(float("inf"))
            if not worker.play(limit):
                worker.retract()
                break
            worker.back_up()
            finished.append(descents)
            report()

    def report() -> None:
        job.note(sum(finished.popleft() for _ in range(len(finished))))

    with ThreadPoolExecutor(len(workers) - 1) as pool:
        others = [pool.submit(work, worker, lambda: None) for worker in workers[1:]]
        try:
            work(workers[0], report)
        finally:
            is_over.set()
    for other in others:
        other.result()
    report()


def _run_now(function: Callable[..., bool], *args: object) -> "Future[bool]":
    future: Future[bool] = Future()
    future.set_result(function(*args))
    return future
