"""Monte Carlo tree search in batches, on either engine."""

import math
import random
from collections.abc import Callable, Sequence

import numpy as np

from ggp.gdl.rulesheet import CHANCE
from ggp.reasoner.engine import Engine, Facts, never
from ggp.runtime.arrays import Ints
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.interface import MoveStatistics
from ggp.search.mcts.best_line import BestLine
from ggp.search.mcts.compaction import compact
from ggp.search.mcts.config import PLAIN, SearchConfig
from ggp.search.mcts.cutoff import NO_CUTOFF, Cutoff
from ggp.search.mcts.mast import MoveValues
from ggp.search.mcts.mixing import equilibrium
from ggp.search.mcts.params import KernelParams, new_root
from ggp.search.mcts.proofs import proven_or_best_edge
from ggp.search.mcts.rounds import Job, Shared, TreeWorker, run_freely, run_in_order
from ggp.search.mcts.tree import NONE, POINT, fullness, move_root, new_tree, reset_tree
from ggp.search.options import TreeOptions

_MOST_JOINT_MOVES = 100_000
_NO_BOUNDS = (-(2**15), 2**15 - 1)


class TreeSearch:
    """A tree for all the roles, which is kept from move to move, and the workers that grow it."""

    def __init__(
        self,
        engine: Engine,
        state: Facts,
        options: TreeOptions,
        seed: int,
        *,
        cutoff: Cutoff = NO_CUTOFF,
        best_line: BestLine | None = None,
        config: SearchConfig = PLAIN,
    ) -> None:
        """`best_line` is shown every playout."""
        self.engine = engine
        params = _params(engine, options, Cutoff(0, config.cut) if config.value else cutoff, config)
        self._tree = new_tree(
            _goal_range(engine, config),
            obtainable_bytes(options.memory),
            with_amaf=config.rave > 0,
            with_states=config.transpositions,
        )
        move_values = None
        if engine.vocabulary and (config.mast or config.rave):
            move_values = MoveValues(engine.vocabulary.first_move, params.chance_role)
        self._shared = Shared(
            engine, config, self._tree, params, new_root(len(engine.roles), 0), move_values, best_line
        )
        rng, widths = random.Random(seed), (options.batch_size(engine), options.widest_batch(engine))
        self._workers = [TreeWorker(self._shared, *widths, rng) for _ in range(options.thread_count(engine))]
        self._repeats_exactly = options.iterations is not None
        self._may_compact = False
        self.advance([], state)

    def advance(self, joint_moves: Sequence[Sequence[str]], state: Facts) -> None:
        """Follow the moves that led to `state`, and keep the subtree there."""
        shared, plies = self._shared, len(joint_moves)
        if not plies and self._root != NONE:
            return
        shared.params = shared.params._replace(
            cut_ply=shared.params.cut_ply - plies, root_ply=shared.params.root_ply + plies
        )
        for moves in joint_moves:
            self._move_root(moves)
        self._state, self._may_compact = state, True
        if not self._root_edges(0):
            self._reset_tree()
        self._reset_root()
        if shared.move_values:
            shared.move_values.fade()
        for worker in self._workers:
            worker.simulator.start_from(self.engine.pack([state]))

    def statistics(self, role: int) -> list[MoveStatistics]:
        """The role's tried moves at the root, the most visited first."""
        rows = map(self._statistics, self._root_edges(role))
        return sorted((row for row in rows if row.visits), reverse=True)

    def best_move(self, role: int, rng: random.Random) -> MoveStatistics | None:
        """The most visited, unless there is a proof or a mixed strategy."""
        edges, joint = self._root_edges(role), self._shared.root.joint
        if len(edges) == 1:
            return self._only_move(role, edges[0])
        if joint[:, -1].any():
            pairs = joint.reshape(*(len(self._root_edges(own)) for own in self._choosers()), -1)
            pairs = pairs if role == self._choosers()[0] else pairs.transpose(1, 0, 2)
            return self._statistics(rng.choices(edges, equilibrium(pairs[..., -1], pairs[..., role]).tolist())[0])
        if self._shared.params.solver and self._tree.edges["visits"][edges.start : edges.stop].any():
            return self._statistics(proven_or_best_edge(self._tree, role, edges))
        return next(iter(self.statistics(role)), None)

    def run(
        self,
        iterations: float = math.inf,
        should_stop: Callable[[], bool] = never,
        on_progress: Callable[[int], None] = lambda done: None,
    ) -> int:
        """Search until the iterations are used up, all is solved, or `should_stop`. Returns how many were made."""
        if not self._root_edges(0) or not iterations or should_stop():
            return 0
        self._make_room()
        job, line = Job(self._shared, should_stop, on_progress), self._shared.best_line
        self._grow(job, iterations)
        while line and line.is_stuck and job.done < iterations and not should_stop():
            line.note_restart()
            self._reset_tree()
            self._grow(job, iterations)
        return job.done

    @property
    def _root(self) -> int:
        return int(self._tree.header["root"][0])

    def _grow(self, job: Job, iterations: float) -> None:
        if self._repeats_exactly or self._shared.best_line or iterations < math.inf or len(self._workers) == 1:
            run_in_order(self._workers, job, iterations - job.done)
        else:
            run_freely(self._workers, job)

    def _reset_tree(self) -> None:
        engine, state = self.engine, self._state
        legal = [()] * len(engine.roles) if engine.is_terminal(state) else engine.legal(state)
        numbers = [engine.move_number(role, move) for role, own in enumerate(legal) for move in own]
        self._void_arenas()
        if self._tree.header["used"][0]:
            self._tree.by_state.fill(0)
        counts, arena = np.array(list(map(len, legal)), np.int32), self._workers[0].descents.arena
        reset_tree(self._tree, arena, counts, np.array(numbers, np.int32), self._shared.move_means)

    def _choosers(self) -> list[int]:
        players = (role for role in range(len(self.engine.roles)) if role != self._shared.params.chance_role)
        return [role for role in players if len(self._root_edges(role)) > 1]

    def _reset_root(self) -> None:
        sizes = [len(self._root_edges(role)) for role in self._choosers()]
        is_mixed = self._shared.config.mixed and len(sizes) == 2 and math.prod(sizes) <= _MOST_JOINT_MOVES
        self._shared.root = new_root(len(self.engine.roles), math.prod(sizes) if is_mixed else 0)

    def _move_root(self, moves: Sequence[str]) -> None:
        """A move may have no edge: tactics leave blunders out."""
        chosen = []
        for role, move in enumerate(moves):
            edges = self._root_edges(role)
            is_made = self._tree.edges["move"][edges.start : edges.stop] == self.engine.move_number(role, move)
            chosen += (edges.start + np.flatnonzero(is_made)).tolist()
        if len(chosen) == len(moves):
            move_root(self._tree, np.array(chosen, np.int32))
        else:
            self._tree.header["root"] = NONE

    def _make_room(self) -> None:
        """Compacting takes a while, so what lies outside the root's subtree stays until memory gets short."""
        if fullness(self._tree) > (0.25 if self._shared.config.thrifty else 0.5) and self._may_compact:
            compact(self._tree)
            self._void_arenas()
            self._may_compact = False

    def _void_arenas(self) -> None:
        for worker in self._workers:
            worker.descents.arena.room.fill(0)

    def _root_edges(self, role: int) -> range:
        return range(0) if self._root == NONE else range(*self._tree.first_edge[self._root, role : role + 2].tolist())

    def _only_move(self, role: int, edge: int) -> MoveStatistics:
        """Tactics may leave one of many legal moves. Such a move has results only since its state became the root."""
        row, (low, high) = self._statistics(edge), self._tree.bounds[self._root, 2 * role : 2 * role + 2].tolist()
        return row._replace(mean=float(low) if low == high else row.mean if row.visits else math.nan)

    def _statistics(self, edge: int) -> MoveStatistics:
        total, visits, move, low, high = self._tree.edges[["total", "visits", "move", "low", "high"]][edge].tolist()
        return MoveStatistics(
            visits, float(low) if low == high else total / POINT / max(1, visits), self.engine.move_text(move)
        )


def _params(engine: Engine, options: TreeOptions, cutoff: Cutoff, config: SearchConfig) -> KernelParams:
    return KernelParams(
        exploration=float(options.c * config.exploration),
        scaled=config.scaled,
        least_variance=float(config.least_variance),
        urgency=options.urgency,
        chance_role=engine.roles.index(CHANCE) if CHANCE in engine.roles else NONE,
        expand_after=float(options.visits_to_expand(engine)),
        prune_gap=math.inf if options.prune is None else float(options.prune),
        prune_after=float(options.prune_after),
        cut_ply=cutoff.ply,
        least_playout=cutoff.least_playout,
        root_ply=0,
        solver=config.solver,
        goal_sum=config.goal_sum,
        is_contended=options.thread_count(engine) > 1,
        rave=float(config.rave),
    )


def _goal_range(engine: Engine, config: SearchConfig) -> Ints:
    """Each role's lowest and highest goal. Without a vocabulary they are taken to be 0 and 100."""
    if not config.solver:
        return np.array(_NO_BOUNDS * len(engine.roles), np.int32)
    listed = engine.vocabulary.goals if engine.vocabulary else []
    goals = [[0] + ([goal for owner, goal in listed if owner == role] or [100]) for role in range(len(engine.roles))]
    return np.array([(min(own), max(own)) for own in goals], np.int32).ravel()
