"""Monte Carlo tree search in batches, on either engine."""

import functools
import math
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.core.stepper import LegalMoves
from ggp.core.terms import Term
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress
from ggp.search.mcts.best_line import BestLine
from ggp.search.mcts.compaction import compact
from ggp.search.mcts.lines import best_edges, winning_move
from ggp.search.mcts.mixing import root_strategy
from ggp.search.mcts.planting import TreeParts, clear, first_judgement, new_shared, new_worker, plant
from ggp.search.mcts.proofs import graft, proven_or_best_edge, solved_value
from ggp.search.mcts.reading import Reading
from ggp.search.mcts.roots import inherit
from ggp.search.mcts.rounds import Job, run_freely, run_in_order
from ggp.search.mcts.settings import TreeSettings
from ggp.search.mcts.tree import NONE, POINT, REST, SEVERAL, edges_of, fullness, node_after
from ggp.search.options import TreeOptions

_LEAST_JUDGED_LEAVES = 16
_GATES_A_JUDGED_LEAF = 1000
_TIMES_WIDER_WITH_PLAYOUTS = 2
_MOST_WIDENING = 8


class MoveStatistics(NamedTuple):
    """A move at the root, with its visits and its mean goal. They sort by visits."""

    visits: int
    mean: float
    move: Term


class TreeSearch(Search[Facts]):
    """A tree for all the roles, which is kept from move to move, and the workers that grow it."""

    def __init__(
        self,
        engine: Engine,
        state: Facts,
        options: TreeOptions,
        seed: int,
        parts: TreeParts = TreeParts(),  # noqa: B008 - a tuple
        *,
        keeps_best_line: bool = False,
    ) -> None:
        """Plant a tree at a state. A game for one player can be played by the best line that any playout has shown."""
        self.engine = engine
        self._options = options
        self._evaluator = parts.evaluator
        self._state = state
        self._may_compact = False
        # Under the same priors, a new tree would only grow as the old one did.
        best_line = BestLine(gets_stuck=not parts.settings.puct) if keeps_best_line else None
        self._shared = new_shared(engine, options, parts, best_line)
        self._tree = self._shared.tree
        widths = _widths(engine, options, parts.settings)
        rng = random.Random(seed)
        self._workers = [new_worker(self._shared, parts, widths, rng) for _ in range(options.thread_count(engine))]
        self._reset_tree()
        self._start_from_the_root()

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        shared = self._shared
        if not joint_moves and self._root != NONE:
            return
        if shared.best_line:
            shared.best_line.follow(joint_moves)
        for made, moves in enumerate(joint_moves, 1):
            shared.params = shared.params._replace(
                cut_ply=shared.params.cut_ply - 1, root_ply=shared.params.root_ply + 1
            )
            self._move_root(moves)
            if self._root != NONE and self._tree.nodes["ply"][self._root] > shared.params.root_ply:
                self._stop_short(functools.reduce(self.engine.advance, joint_moves[:made], self._state))
        self._state = position
        self._may_compact = True
        if self._root != NONE and self._rest_of(self._root) is not None:
            self._unsplit_the_root()
        if not self._root_edges(0):
            self._reset_tree()
        if shared.move_values:
            shared.move_values.fade()
        self._start_from_the_root()

    def statistics(self, role: int) -> list[MoveStatistics]:
        """The role's tried moves at the root, the most visited first."""
        rows = (self._statistics(role, edge) for edge in self._root_edges(role))
        return sorted((row for row in rows if row.visits), reverse=True)

    def reading(self) -> Reading:
        """What the tree knows of its root, until it is searched again. It needs the solver's means."""
        shared = self._shared
        return Reading(self._tree, shared.params, self._workers[0].matrix, self.engine, shared.endings, self._state)

    def favourite(self) -> JointMove:
        """The move that looks best for each role, with nothing drawn at random."""
        edges = best_edges(self._tree, self._root, {})
        return tuple(map(self.engine.move_text, self._tree.edges["move"][edges].tolist()))

    def assume(self, moves: Sequence[str], values: Sequence[float], bounds: Sequence[tuple[float, float]]) -> None:
        """Take what another search has found of a lone chooser's move as final, before this one begins."""
        if self._shared.params.solver:
            worker = self._workers[0]
            chosen = np.array(self._edges_for(moves), np.int32)
            worker.matrix.bounds[:] = np.ravel(bounds)
            known = np.array(values, np.float32)
            graft(self._tree, self._shared.params, worker.descents.arena, chosen, known, worker.matrix.bounds)

    def search_uniformly(self) -> None:
        """From now on search all the moves at the root alike, until each of them is solved."""
        self._shared.params = self._shared.params._replace(is_root_uniform=True)

    def result(self, role: int, rng: random.Random) -> Result | None:
        line = self._shared.best_line
        if line and line.moves and not self._expects_more_than(line.goal):
            return Result(line.moves[0], line.goal, (line.goal, self.engine.goal_range(role)[1]), tuple(line.moves))
        best = self._best_move(role, rng)
        low, high = self._tree.bounds[self._root, 2 * role : 2 * role + 2].tolist()
        return Result(best.move, best.mean, (low, high) if self._shared.params.solver else None) if best else None

    def take_over(self, result: Result) -> None:
        if self._shared.best_line and result.line and result.value is not None:
            self._shared.best_line.adopt(self.engine, result.line, result.value)

    def _expects_more_than(self, goal: float) -> bool:
        """Whether an evaluator promises a lone role more. It sees further than the few endings that its tree meets."""
        favourites = self.statistics(0)[:1] if self._shared.settings.puct else []
        return any(row.mean > goal for row in favourites)

    def _best_move(self, role: int, rng: random.Random) -> MoveStatistics | None:
        """The move to play: the most visited, unless there is a proof or a mixed strategy."""
        edges = self._root_edges(role)
        if len(edges) == 1:
            return self._only_move(role, edges[0])
        if self._is_mixed():
            chance = self._shared.params.chance_role
            matrix = self._workers[0].matrix
            numbers, shares, worths = root_strategy(self._tree, chance, matrix, role)
            (drawn,) = rng.choices(range(len(numbers)), shares.tolist())
            return self._statistics(role, numbers[drawn])._replace(mean=float(worths[drawn]))
        if self._shared.params.solver and self._tree.edges["visits"][edges.start : edges.stop].any():
            return self._statistics(role, proven_or_best_edge(self._tree, self._root, role))
        return next(iter(self.statistics(role)), None)

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        iterations = limit.iterations
        if not self._root_edges(0) or not iterations or limit.is_up:
            return 0
        self._make_room()
        job = Job(self._shared, limit, on_progress)
        line = self._shared.best_line
        self._grow(job, iterations)
        while line and line.is_stuck and job.done < iterations and not limit.is_up:
            line.note_restart()
            self._reset_tree()
            self._grow(job, iterations)
        return job.done

    @property
    def is_solved(self) -> bool:
        return self._root != NONE and bool(self._tree.nodes["is_solved"][self._root])

    @property
    def _root(self) -> int:
        return int(self._tree.header["root"][0])

    def _grow(self, job: Job, iterations: float) -> None:
        if not self._options.is_clocked or self._shared.best_line or iterations < math.inf or len(self._workers) == 1:
            run_in_order(self._workers, job, iterations - job.done)
        else:
            run_freely(self._workers, job)

    def _start_from_the_root(self) -> None:
        self._shared.tally.fill(0)
        for worker in self._workers:
            worker.simulator.start_from(self.engine.pack([self._state]))

    def _reset_tree(self) -> None:
        clear(self._shared, self._workers)
        self._plant_root(self._state)

    def _plant_root(self, state: Facts) -> None:
        engine = self.engine
        shared = self._shared
        legal = [()] * len(engine.roles) if engine.is_terminal(state) else engine.legal(state)
        numbers = np.array([engine.move_number(role, move) for role, own in enumerate(legal) for move in own], np.int32)
        moves = LegalMoves(np.array([list(map(len, legal))], np.int32), numbers)
        judgement = first_judgement(shared, self._evaluator, engine.pack([state]), moves)
        # Tactics take the wins of self-play, so a policy may never have learnt them.
        if len(judgement.priors) and (win := winning_move(self._tree, engine, state)):
            judgement.priors[np.isin(numbers, list(map(engine.move_number, range(len(win)), win)))] = 1
        plant(shared, self._workers[0], moves, judgement)

    def _rest_of(self, node: int) -> int | None:
        """The edge for the rest of a node's moves, if it is split."""
        chooser = self._tree.nodes["chooser"][node]
        edges = range(0) if chooser == SEVERAL else edges_of(self._tree, node, chooser)
        return edges[-1] if edges and self._tree.edges["move"][edges[-1]] == REST else None

    def _unsplit_the_root(self) -> None:
        self._make_room()
        split = self._root
        self._plant_root(self._state)
        if self._root != NONE:
            inherit(self._tree, self._shared.params, self._root, split, self._workers[0].matrix.bounds)

    def _stop_short(self, state: Facts) -> None:
        """Put a new root above the old, when play has come to one of the forced states that the tree skips.

        If only tactics forced that state's move, the tree is lost.
        """
        later = self._root
        roles = range(len(self.engine.roles))
        self._plant_root(state)
        if all(len(self._root_edges(role)) == 1 for role in roles):
            self._tree.edges["child"][self._root_edges(roles[-1])[0]] = later

    def _is_mixed(self) -> bool:
        """Whether to draw the move from an equilibrium at the root.

        Where goals simply conflict, even a rough equilibrium is better than a move that can be foreseen.
        """
        params = self._shared.params
        root = self._tree.nodes[self._root]
        if self._root == NONE or root["chooser"] != SEVERAL or root["visits"] == 1:
            return False
        choosers = [len(self._root_edges(role)) > 1 for role in self.engine.traits.seats]
        is_duel = params.mixed and self._shared.settings.usual_sum is not None and choosers == [True, True]
        return bool(root["is_solved"] or root["is_mixed"] or is_duel)

    def _edges_for(self, moves: Sequence[str]) -> list[int]:
        """The root's edges for a joint move. A move may have none, since tactics leave blunders out."""
        chosen = []
        for role, move in enumerate(moves):
            edges = self._root_edges(role)
            is_made = self._tree.edges["move"][edges.start : edges.stop] == self.engine.move_number(role, move)
            chosen += (edges.start + np.flatnonzero(is_made)).tolist()
        return chosen

    def _move_root(self, moves: Sequence[str]) -> None:
        chosen = self._edges_for(moves)
        if len(chosen) == len(moves):
            self._tree.header["root"] = node_after(self._tree, self._root, np.array(chosen, np.int32))
        elif self._root != NONE and (rest := self._rest_of(self._root)) is not None:
            self._tree.header["root"] = self._tree.edges["child"][rest]
            self._move_root(moves)
        else:
            self._tree.header["root"] = NONE

    def _make_room(self) -> None:
        """Compact the tree if memory is getting short. That takes a while, so it is not done after every move."""
        if fullness(self._tree) > (0.25 if self._shared.settings.slow_growth_when_full else 0.5) and self._may_compact:
            compact(self._tree)
            for worker in self._workers:
                worker.descents.arena.room.fill(0)
            self._may_compact = False

    def _root_edges(self, role: int) -> range:
        return edges_of(self._tree, self._root, role)

    def _only_move(self, role: int, edge: int) -> MoveStatistics:
        """The statistics of a role's only edge, which has results only since its state became the root.

        Tactics may leave one of many legal moves.
        """
        row = self._statistics(role, edge)
        value = solved_value(self._tree, self._root, role)
        return row._replace(mean=value if value is not None else row.mean if row.visits else math.nan)

    def _statistics(self, role: int, edge: int) -> MoveStatistics:
        tree = self._tree
        total, visits, move, child = tree.edges[["total", "visits", "move", "child"]][edge].tolist()
        mean = total / POINT / max(1, visits)
        low, high = tree.goal_range[2 * role : 2 * role + 2]
        if tree.nodes["chooser"][self._root] == role and child != NONE:
            value = solved_value(tree, child, role)
            low, high = tree.bounds[child, 2 * role : 2 * role + 2]
            mean = mean if value is None else value
        return MoveStatistics(visits, float(min(max(mean, low), high)), self.engine.move_text(move))


def _widths(engine: Engine, options: TreeOptions, settings: TreeSettings) -> tuple[int, int]:
    """The least and the most playouts of a batch.

    A leaf that is judged takes longer than its lane does, and PUCT suffers much from wide batches. So those
    stay narrow, unless a ply is very costly.
    """
    least = options.batch_size(engine)
    if not settings.puct or options.batch:
        return least, options.widest_batch(engine)
    leaves = max(_LEAST_JUDGED_LEAVES, engine.ply_cost // _GATES_A_JUDGED_LEAF) * settings.playouts_a_leaf
    if settings.playout_share:
        return min(least, _TIMES_WIDER_WITH_PLAYOUTS * leaves), _TIMES_WIDER_WITH_PLAYOUTS * engine.search_batch
    return min(least, leaves, engine.search_batch), min(_MOST_WIDENING * leaves, engine.search_batch)
