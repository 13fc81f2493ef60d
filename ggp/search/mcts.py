"""Monte Carlo tree search in batches, on either engine."""

import math
import random
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ggp.gdl.rulesheet import CHANCE
from ggp.gdl.terms import Term
from ggp.reasoner.batch import MAX_PLIES, Batch, new_batch
from ggp.reasoner.engine import Engine, Facts, Simulator, never
from ggp.search.best_line import BestLine
from ggp.search.cutoff import NO_CUTOFF, Cutoff
from ggp.search.options import TreeOptions
from ggp.search.tree import EDGES, NODES, NONE, ROOT, compact, move_root, new_tree, plant
from ggp.search.uct import Descents, Policy, back_up, descend, new_descents, retract

_MAX_PATH_PLIES = 256
_MAX_LEAF_MOVES = 8192  # A state with more legal moves is played out, but not added to the tree.


class MoveStatistics(NamedTuple):
    visits: int
    mean: float
    move: Term


class _Worker(NamedTuple):
    """What one thread needs for a round."""

    simulator: Simulator
    batch: Batch
    descents: Descents


class TreeSearch:
    """The calling thread owns the tree, and the others only play batches out.

    Batches are backed up in the order in which they were chosen, so a seed fixes the result on any number of cores.
    """

    def __init__(
        self,
        engine: Engine,
        state: Facts,
        options: TreeOptions,
        seed: int,
        *,
        cutoff: Cutoff = NO_CUTOFF,
        best_line: BestLine | None = None,
    ) -> None:
        """`best_line` is shown every playout."""
        self.engine = engine
        rng, roles = random.Random(seed), len(engine.roles)
        self._lanes = options.lanes(engine)
        self._best_line = best_line
        self._policy = Policy(
            exploration=float(options.c),
            urgency=options.urgency,
            chance_role=engine.roles.index(CHANCE) if CHANCE in engine.roles else NONE,
            expand_after=float(options.expand_after),
            prune_gap=math.inf if options.prune is None else float(options.prune),
            prune_after=float(options.prune_after),
            cut_ply=cutoff.ply,
            least_playout=cutoff.least_playout,
        )
        self._tree = new_tree(roles, options.memory << 20, rng.getrandbits(64))
        self._workers = []
        sizes = {"path_plies": _MAX_PATH_PLIES, "leaf_moves": _MAX_LEAF_MOVES if options.expand_after < math.inf else 0}
        for _ in range(options.thread_count(engine)):
            batch = new_batch(self._lanes, roles, **sizes, trail_plies=MAX_PLIES if best_line else 0)
            self._workers.append(
                _Worker(engine.simulator(self._lanes, rng.getrandbits(64)), batch, new_descents(batch))
            )
        self.advance([], state)

    def advance(self, joint_moves: Sequence[Sequence[str]], state: Facts) -> None:
        """Follow the moves that led to `state`, and keep the subtree there."""
        tree = self._tree
        self._policy = self._policy._replace(cut_ply=self._policy.cut_ply - len(joint_moves))
        for moves in joint_moves:
            if tree.header[ROOT] != NONE:
                move_root(tree, np.array([self._root_edge(role, move) for role, move in enumerate(moves)], np.int32))
        self._state = state
        if tree.header[ROOT] == NONE:
            self._plant()
        for worker in self._workers:
            worker.simulator.start_from([state], [self._lanes])

    def statistics(self, role: int) -> list[MoveStatistics]:
        """The role's tried moves at the root, the most visited first."""
        tree, edges = self._tree, self._root_edges(role)
        tried = zip(tree.visits[edges].tolist(), tree.total[edges].tolist(), tree.move[edges].tolist(), strict=True)
        rows = [MoveStatistics(int(n), total / n, self.engine.move_text(move)) for n, total, move in tried if n]
        return sorted(rows, reverse=True)

    def run(
        self,
        iterations: float = math.inf,
        should_stop: Callable[[], bool] = never,
        on_progress: Callable[[int], None] = lambda done: None,
    ) -> int:
        """Search until the iterations are used up, a puzzle is solved, or `should_stop`. Returns how many were made."""
        if (edges := self._root_edges(0)).start == edges.stop or should_stop():
            return 0
        self._make_room()
        done = self._grow(0, iterations, should_stop, on_progress)
        while self._best_line and self._best_line.is_stuck and done < iterations and not should_stop():
            self._best_line.note_restart()
            self._plant()
            done = self._grow(done, iterations, should_stop, on_progress)
        return done

    def _grow(
        self, done: int, iterations: float, should_stop: Callable[[], bool], on_progress: Callable[[int], None]
    ) -> int:
        def wants_more() -> bool:
            return not (line and (line.is_perfect or line.is_stuck)) and not should_stop()

        idle, started, line = list(self._workers), done, self._best_line
        running: deque[tuple[_Worker, int, Future[bool]]] = deque()
        with ThreadPoolExecutor(len(idle)) as pool:
            submit = pool.submit if len(idle) > 1 else _run_now
            try:
                while True:
                    while idle and started < iterations and wants_more():
                        worker, lanes = idle.pop(), int(min(self._lanes, iterations - started))
                        descend(self._tree, self._policy, worker.batch, worker.descents, lanes)
                        running.append((worker, lanes, submit(worker.simulator.run, worker.batch, lanes, should_stop)))
                        started += lanes
                    if not running or not running[0][2].result():
                        return done
                    worker, lanes, _ = running.popleft()
                    back_up(self._tree, self._policy, worker.batch, worker.descents, lanes)
                    if line:
                        line.consider(self.engine, worker.batch, lanes)
                    idle.append(worker)
                    on_progress(done := done + lanes)
            finally:
                for worker, lanes, _ in running:
                    retract(self._tree, worker.batch, worker.descents, lanes)

    def _plant(self) -> None:
        engine, state = self.engine, self._state
        legal = [()] * len(engine.roles) if engine.is_terminal(state) else engine.legal(state)
        numbers = [engine.move_number(role, move) for role, own in enumerate(legal) for move in own]
        plant(self._tree, np.array(list(map(len, legal)), np.int32), np.array(numbers, np.int32))

    def _make_room(self) -> None:
        """Compacting takes a while, so what lies outside the root's subtree stays until half the memory is used."""
        tree = self._tree
        if tree.header[ROOT] and max(tree.header[NODES] / len(tree.key), tree.header[EDGES] / len(tree.move)) > 0.5:
            compact(tree, np.empty(tree.header[NODES], np.int32))

    def _root_edges(self, role: int) -> slice:
        if (root := self._tree.header[ROOT]) == NONE:
            return slice(0, 0)
        return slice(*self._tree.first_edge[root, role : role + 2].tolist())

    def _root_edge(self, role: int, move: str) -> int:
        edges = self._root_edges(role)
        return int(edges.start + self._tree.move[edges].tolist().index(self.engine.move_number(role, move)))


def _run_now(function: Callable[..., bool], *args: object) -> "Future[bool]":
    future: Future[bool] = Future()
    future.set_result(function(*args))
    return future
