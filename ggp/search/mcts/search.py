"""Monte Carlo tree search in batches, on either engine."""

import dataclasses
import functools
import math
import random
from collections.abc import Callable, Sequence

import numpy as np

from ggp.gdl.rulesheet import CHANCE, seats_among
from ggp.reasoner.engine import Engine, Facts, never
from ggp.reasoner.game import JointMove
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.interface import MoveStatistics, MoveValue
from ggp.search.mcts.best_line import BestLine
from ggp.search.mcts.compaction import compact
from ggp.search.mcts.config import PLAIN, SearchConfig
from ggp.search.mcts.cutoff import NO_CUTOFF, Cutoff
from ggp.search.mcts.lines import best_edges, line_from, means_at
from ggp.search.mcts.mast import MoveValues
from ggp.search.mcts.mixing import root_strategy
from ggp.search.mcts.params import GOAL_SUM, OUTRIGHT_WINS, KernelParams, new_root
from ggp.search.mcts.proofs import proven_or_best_edge, solved_value
from ggp.search.mcts.rounds import Job, Shared, TreeWorker, run_freely, run_in_order
from ggp.search.mcts.tree import NONE, POINT, SEVERAL, edges_of, fullness, goal_range, new_tree, node_after, plant_root
from ggp.search.options import TreeOptions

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
        self._options, self._cutoff, self._rng = options, cutoff, random.Random(seed)
        self._tree = new_tree(
            goal_range(engine) if config.solver else np.array(_NO_BOUNDS * len(engine.roles), np.int32),
            obtainable_bytes(options.memory),
            with_amaf=config.rave > 0,
            with_states=config.transpositions,
        )
        self._state, self._may_compact = state, False
        self._begin(config, best_line, ply=0)

    def advance(self, joint_moves: Sequence[Sequence[str]], state: Facts) -> None:
        """Follow the moves that led to `state`, and keep the subtree there."""
        shared = self._shared
        if not joint_moves and self._root != NONE:
            return
        for made, moves in enumerate(joint_moves, 1):
            shared.params = shared.params._replace(
                cut_ply=shared.params.cut_ply - 1, root_ply=shared.params.root_ply + 1
            )
            self._move_root(moves)
            if self._root != NONE and self._tree.nodes["ply"][self._root] > shared.params.root_ply:
                self._stop_short(functools.reduce(self.engine.advance, joint_moves[:made], self._state))
        self._state, self._may_compact = state, True
        if not self._root_edges(0):
            self._reset_tree()
        if shared.move_values:
            shared.move_values.fade()
        self._start_from_the_root()

    def statistics(self, role: int) -> list[MoveStatistics]:
        """The role's tried moves at the root, the most visited first."""
        rows = (self._statistics(role, edge) for edge in self._root_edges(role))
        return sorted((row for row in rows if row.visits), reverse=True)

    def move_values(self, role: int) -> list[MoveValue]:
        """All the role's moves at the root, with their lines. It needs the solver's means."""
        tree, root, values = self._tree, self._root, []
        is_alone = tree.nodes["chooser"][root] == role
        for edge in self._root_edges(role):
            visits, mean, move = self._statistics(role, edge)
            is_exact = is_alone and solved_value(tree, tree.edges["child"][edge], role) is not None
            line = list(line_from(tree, self.engine, root, self._state, {role: edge}))
            value = mean if visits or is_exact else None
            values.append(MoveValue(self.engine.roles[role], move, value, visits, bool(is_exact), line))
        return values

    def expected_goals(self) -> list[float]:
        """For each role. Where one player chooses, its best move tells more than the mean of all that it has tried."""
        tree, root = self._tree, self._root
        if not self.is_solved and tree.nodes["chooser"][root] not in (SEVERAL, self._shared.params.chance_role):
            child = node_after(tree, root, np.array(best_edges(tree, root, {}), np.int32))
            root = root if child == NONE else child
        return means_at(tree, root)

    def best_line(self) -> list[JointMove]:
        return list(line_from(self._tree, self.engine, self._root, self._state, {}))

    def best_move(self, role: int, rng: random.Random) -> MoveStatistics | None:
        """The most visited, unless there is a proof or a mixed strategy."""
        edges = self._root_edges(role)
        if len(edges) == 1:
            return self._only_move(role, edges[0])
        if self._is_mixed():
            chance, matrix = self._shared.params.chance_role, self._workers[0].matrix
            numbers, shares, worths = root_strategy(self._tree, chance, matrix, role)
            (drawn,) = rng.choices(range(len(numbers)), shares.tolist())
            return self._statistics(role, numbers[drawn])._replace(mean=float(worths[drawn]))
        if self._shared.params.solver and self._tree.edges["visits"][edges.start : edges.stop].any():
            return self._statistics(role, proven_or_best_edge(self._tree, role, edges))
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
        while self._shared.root.refuted.any():
            self._drop_what_is_refuted()
            job.shared = self._shared
            self._grow(job, iterations)
        while line and line.is_stuck and job.done < iterations and not should_stop():
            line.note_restart()
            self._reset_tree()
            self._grow(job, iterations)
        return job.done

    @property
    def is_solved(self) -> bool:
        """Whether the values at the root are exact."""
        return self._root != NONE and bool(self._tree.nodes["is_solved"][self._root])

    @property
    def _root(self) -> int:
        return int(self._tree.header["root"][0])

    def _grow(self, job: Job, iterations: float) -> None:
        if not self._options.is_clocked or self._shared.best_line or iterations < math.inf or len(self._workers) == 1:
            run_in_order(self._workers, job, iterations - job.done)
        else:
            run_freely(self._workers, job)

    def _begin(self, config: SearchConfig, best_line: BestLine | None, ply: int) -> None:
        """With an empty tree and new workers."""
        engine, options, move_values = self.engine, self._options, None
        params = _params(engine, options, Cutoff(0, config.cut) if config.value else self._cutoff, config, ply)
        if engine.vocabulary and (config.mast or config.rave):
            move_values = MoveValues(engine.vocabulary.first_move, params.chance_role)
        self._shared = Shared(engine, config, self._tree, params, new_root(len(engine.roles)), move_values, best_line)
        widths = options.batch_size(engine), options.widest_batch(engine)
        self._workers = [TreeWorker(self._shared, *widths, self._rng) for _ in range(options.thread_count(engine))]
        self._reset_tree()
        self._start_from_the_root()

    def _drop_what_is_refuted(self) -> None:
        """Proofs may rest on it, so the tree goes too. So do tactics, unless a win still leaves the others nothing."""
        config, refuted = self._shared.config, self._shared.root.refuted
        outright_wins = config.outright_wins and not refuted[OUTRIGHT_WINS]
        config = dataclasses.replace(
            config,
            goal_sum=NONE if refuted[GOAL_SUM] else config.goal_sum,
            outright_wins=outright_wins,
            tactics=config.tactics if outright_wins else None,
        )
        self._begin(config, self._shared.best_line, self._shared.params.root_ply)

    def _start_from_the_root(self) -> None:
        self._shared.root.goals.fill(0)
        for worker in self._workers:
            worker.simulator.start_from(self.engine.pack([self._state]))

    def _reset_tree(self) -> None:
        self._void_arenas()
        if self._tree.header["used"][0]:
            self._tree.by_state.fill(0)
        self._tree.header["used"] = self._tree.header["links"] = 0
        self._plant_root(self._state)

    def _plant_root(self, state: Facts) -> None:
        engine, shared = self.engine, self._shared
        legal = [()] * len(engine.roles) if engine.is_terminal(state) else engine.legal(state)
        numbers = np.array([engine.move_number(role, move) for role, own in enumerate(legal) for move in own], np.int32)
        counts, arena = np.array(list(map(len, legal)), np.int32), self._workers[0].descents.arena
        plant_root(self._tree, arena, shared.params.root_ply, counts, numbers, shared.move_means)

    def _stop_short(self, state: Facts) -> None:
        """Play has come to one of the forced states before the root. If only tactics forced it, the tree is lost."""
        later, roles = self._root, range(len(self.engine.roles))
        self._plant_root(state)
        if all(len(self._root_edges(role)) == 1 for role in roles):
            self._tree.edges["child"][self._root_edges(roles[-1])[0]] = later

    def _is_mixed(self) -> bool:
        """Where goals simply conflict, even a rough equilibrium is better than a move that can be foreseen."""
        params, root = self._shared.params, self._tree.nodes[self._root]
        if self._root == NONE or root["chooser"] != SEVERAL or root["visits"] == 1:
            return False
        choosers = [len(self._root_edges(role)) > 1 for role in seats_among(self.engine.roles)]
        is_duel = params.mixed and params.goal_sum != NONE and choosers == [True, True]
        return bool(root["is_solved"] or root["is_mixed"] or is_duel)

    def _move_root(self, moves: Sequence[str]) -> None:
        """A move may have no edge: tactics leave blunders out."""
        chosen = []
        for role, move in enumerate(moves):
            edges = self._root_edges(role)
            is_made = self._tree.edges["move"][edges.start : edges.stop] == self.engine.move_number(role, move)
            chosen += (edges.start + np.flatnonzero(is_made)).tolist()
        if len(chosen) == len(moves):
            self._tree.header["root"] = node_after(self._tree, self._root, np.array(chosen, np.int32))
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
        return edges_of(self._tree, self._root, role)

    def _only_move(self, role: int, edge: int) -> MoveStatistics:
        """Tactics may leave one of many legal moves. Such a move has results only since its state became the root."""
        row, value = self._statistics(role, edge), solved_value(self._tree, self._root, role)
        return row._replace(mean=value if value is not None else row.mean if row.visits else math.nan)

    def _statistics(self, role: int, edge: int) -> MoveStatistics:
        tree = self._tree
        total, visits, move, child = tree.edges[["total", "visits", "move", "child"]][edge].tolist()
        mean, (low, high) = total / POINT / max(1, visits), tree.goal_range[2 * role : 2 * role + 2]
        if tree.nodes["chooser"][self._root] == role and child != NONE:
            value, (low, high) = solved_value(tree, child, role), tree.bounds[child, 2 * role : 2 * role + 2]
            mean = mean if value is None else value
        return MoveStatistics(visits, float(min(max(mean, low), high)), self.engine.move_text(move))


def _params(engine: Engine, options: TreeOptions, cutoff: Cutoff, config: SearchConfig, ply: int) -> KernelParams:
    players = len(seats_among(engine.roles))
    return KernelParams(
        exploration=float(options.c * config.exploration),
        scaled=config.scaled,
        least_variance=float(config.least_variance),
        urgency=options.urgency,
        chance_role=engine.roles.index(CHANCE) if CHANCE in engine.roles else NONE,
        expand_after=float(options.visits_to_expand(engine)),
        prune_gap=math.inf if options.prune is None else float(options.prune),
        prune_after=float(options.prune_after),
        cut_ply=cutoff.ply - ply,
        least_playout=cutoff.least_playout,
        root_ply=ply,
        solver=config.solver,
        goal_sum=config.goal_sum,
        outright_wins=config.outright_wins,
        hasty_winners=config.hasty_winners,
        ties_matter=players > (1 if config.goal_sum == NONE else 2),
        is_textbook=options.batch == 1 and not config.mixed,
        mixed=config.mixed,
        is_contended=options.thread_count(engine) > 1,
        rave=float(config.rave),
    )
