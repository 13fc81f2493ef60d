"""Minimax with alpha-beta pruning, a transposition table, move ordering and iterative deepening.

The search is *paranoid*: our role moves first, and all the others then answer as one, against it. For two roles that
take turns in a zero-sum game, that is plain minimax.

The search is the kernel in `walk`. Whenever that pauses, this module has the engine make the states that it needs.
Where it can, `on_lanes` does that without leaving the kernel.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Facts
from ggp.core.stepper import MOST_CHILDREN_AT_ONCE, Children
from ggp.core.terms import Term
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.arrays import Ints
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.alphabeta import walk
from ggp.search.alphabeta.on_lanes import new_buffers, walk_on_lanes
from ggp.search.alphabeta.speculation import new_speculation, speculate
from ggp.search.alphabeta.table import new_table, with_room
from ggp.search.alphabeta.tree import (
    ESTIMATES,
    NODE,
    NONE,
    PLY,
    SIZE,
    VISITS,
    WIDE,
    NewNodes,
    add_nodes,
    keep_the_line,
    new_tree,
    rank_children,
)
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress
from ggp.search.options import MAX_DEPTH, MinimaxOptions

WIN = 100
_PASSES_AT_ONCE = 4
_MANY_PARENTS = 32
_TREE_BYTES = 4 << 20
_LEAST_NODES = 6 * WIDE
_SPARE_NODES = max(WIDE, MOST_CHILDREN_AT_ONCE)  # The most that one step of growth adds.
_BYTES_PER_KEPT_ENTRY = 400  # A table with less memory than this for each entry is emptied before a search.


class Finding(NamedTuple):
    """The result of one depth."""

    move: Term
    value: float
    depth: int
    is_exact: bool
    """No estimate went into the value, so a deeper search would give the same."""


class MinimaxSearch(Search[Facts]):
    """The search for one role. It keeps its table from move to move, and an iteration is a state that is visited."""

    def __init__(self, evaluator: Evaluator, role: int, options: MinimaxOptions, state: Facts) -> None:
        engine = evaluator.engine
        self.engine = engine
        self._role = role
        self._options = options
        self._evaluator = evaluator
        self._stepper = evaluator.stepper
        self._state = state
        self._deepest: Finding | None = None
        self._table = new_table()
        self._most_bytes = obtainable_bytes(options.memory)
        self._tree = new_tree(max(_LEAST_NODES, _TREE_BYTES // (NODE.itemsize + engine.state_bytes)))
        like = engine.pack([engine.initial])
        self._states = np.empty((len(self._tree.nodes), *like.shape[1:]), like.dtype)
        self._speculation = new_speculation(0 if engine.is_serial else _PASSES_AT_ONCE * engine.search_batch)
        self._wide_children: dict[int, Iterator[Children]] = {}
        self._buffers = new_buffers(evaluator, role)

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        self._state = position
        self._deepest = None

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        for finding in self.deepen(self._state, limit):
            self._deepest = finding
            on_progress(self.nodes)
        return self.nodes

    def result(self, role: int, rng: random.Random) -> Result | None:
        """The move of the deepest search that has finished. An exact value is the least that the role can expect."""
        found = self._deepest
        if not found:
            return None
        return Result(
            found.move, found.value, (found.value, self.engine.goal_range(role)[1]) if found.is_exact else None
        )

    def ponder(self, limit: Limit) -> None:
        pass

    @property
    def nodes(self) -> int:
        """The states that the last search has visited so far, over all its depths."""
        return int(self._tree.counts[VISITS])

    def deepen(self, state: Facts, limit: Limit = UNLIMITED) -> Iterator[Finding]:
        """Iterative deepening: yield the result of each depth in turn.

        The first win found is the quickest, and of equal moves the earlier choice stays.
        """
        if self._table.size[0] * _BYTES_PER_KEPT_ENTRY > self._most_bytes:
            self._table = new_table()
        root = self.engine.pack([state])
        first = NONE
        self._tree.counts[:] = 0
        nothing = np.zeros((1, len(self.engine.roles)), np.int32)
        self._add(Children(nothing[:, 0], nothing, root, self._stepper.inspect(root)), np.array([NONE], np.int32))
        for depth in range(1, (self._options.depth or MAX_DEPTH) + 1):
            walk.begin(self._tree, depth, first)
            if not self._finish_depth(limit):
                return
            frame = self._tree.frames[0]
            value = float(frame["best_value"])
            first = int(frame["best"])
            is_exact = bool(self._tree.counts[ESTIMATES] == frame["estimates"]) or value >= WIN
            yield Finding(self.engine.move_text(frame["best_move"]), value, depth, is_exact)
            if is_exact:
                return

    def _finish_depth(self, limit: Limit) -> bool:
        """Search to the end of the current depth. False if the time or the budget ran out first."""
        options = self._options
        switches = walk.Switches(options.pruning, options.ordering, options.table, float(limit.iterations))
        while not limit.is_up:
            self._table = with_room(self._table, 2 * walk.FRAMES_AT_ONCE + MAX_DEPTH, self._most_bytes)
            match self._walk(switches):
                case walk.DONE:
                    return True
                case walk.OUT_OF_BUDGET:
                    return False
                case walk.NEEDS_CHILDREN:
                    self._expand(switches, limit)
                case walk.NEEDS_MORE_CHILDREN:
                    self._expand_wide_node()
        return False

    def _walk(self, switches: walk.Switches) -> int:
        if not self._buffers:
            return walk.walk(self._tree, self._table, switches)
        self._make_room()
        return walk_on_lanes(self._tree, self._table, switches, self._states, self._buffers)

    def _expand(self, switches: walk.Switches, limit: Limit) -> None:
        """Make the children of the node that the walk waits for, and of those that it is likely to need next."""
        self._make_room()
        parents = self._speculation.wanted[: speculate(self._tree, self._table, switches, self._speculation)]
        if len(parents) >= _MANY_PARENTS:
            parents = parents[self._stepper.best_order(self._states.take(parents, axis=0))]
        for children in self._stepper.expand(self._states.take(parents, axis=0), self._role):
            if limit.is_up:
                return
            self._add(children, parents)
        rank_children(self._tree.nodes, parents, self._options.ordering)

    def _expand_wide_node(self) -> None:
        """Replace the children of the current wide node by its next few."""
        self._make_room()
        ply = int(self._tree.counts[PLY])
        frame = self._tree.frames[ply]
        node = np.array([frame["node"]], np.int32)
        if not frame["made_to"]:
            self._wide_children[ply] = self._stepper.expand(self._states[node], self._role)
        children = next(self._wide_children[ply])
        self._tree.nodes["first_child"][node] = NONE
        frame["made_from"] = frame["made_to"]
        frame["made_to"] += len(children.parents)
        self._add(children, node)

    def _add(self, children: Children, parents: Ints) -> None:
        origins, moves, states, info = children
        size = self._tree.counts.item(SIZE)
        values = self._evaluator.values_for(self._role, states, info)
        self._states[size : size + len(states)] = states
        new = NewNodes(
            parents.take(origins), moves[:, self._role].copy(), info.legal_counts, self._stepper.hashes(states), values
        )
        add_nodes(self._tree, new, self._role)

    def _make_room(self) -> None:
        """If the tree is nearly full, drop all but the current line, and double the tree if that frees too little."""
        tree = self._tree
        if tree.counts.item(SIZE) + _SPARE_NODES <= len(tree.nodes):
            return
        sources = np.empty(len(tree.nodes), np.int32)
        keep_the_line(tree, sources)
        size = int(tree.counts[SIZE])
        self._states[:size] = self._states[sources[:size]]
        if 2 * (size + _SPARE_NODES) > len(tree.nodes):
            self._tree = tree._replace(nodes=np.concatenate([tree.nodes, tree.nodes]))
            self._states = np.concatenate([self._states, self._states])
