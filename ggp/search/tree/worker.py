"""One thread's share of a tree search."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ggp.arrays import Floats
from ggp.reasoner.batch import MAX_PLIES, new_batch
from ggp.reasoner.circuit.engine import Circuit
from ggp.reasoner.circuit.rows import words_for
from ggp.reasoner.circuit.simulator import LaneSimulator
from ggp.reasoner.engine import Engine
from ggp.search.best_line import BestLine
from ggp.search.tree.backup import back_up
from ggp.search.tree.descent import descend, retract
from ggp.search.tree.leaves import add_leaves
from ggp.search.tree.move_values import MoveValues
from ggp.search.tree.parts import Parts
from ggp.search.tree.policy import Policy, Root, new_descents
from ggp.search.tree.structure import Tree, fullness
from ggp.search.tree.value import assess

# These are odd, since rows that lie a power of two apart push each other out of the cache.
_MAX_PATH_PLIES = 255
_MAX_LEAF_MOVES = 8191  # A state with more legal moves is played out, but not added to the tree.

_ROUNDS_BEFORE_A_WIDER_BATCH = 64
_THRIFT_FROM, _THRIFT_DOUBLINGS = 0.25, 12
_NO_MOVE_VALUES = np.zeros(0, np.float32)


@dataclass
class Shared:
    """What all the workers of a search work on."""

    engine: Engine
    parts: Parts
    tree: Tree
    policy: Policy
    root: Root
    move_values: MoveValues | None
    best_line: BestLine | None

    @property
    def move_means(self) -> Floats:
        return self.move_values.means if self.move_values else _NO_MOVE_VALUES


class TreeWorker:
    def __init__(self, shared: Shared, least_lanes: int, most_lanes: int, rng: random.Random) -> None:
        engine, parts = shared.engine, shared.parts
        self._shared = shared
        self._least_lanes = self._lanes = least_lanes
        self.simulator = engine.simulator(most_lanes, seed := rng.getrandbits(64))
        facts = moves = 0
        if isinstance(engine, Circuit):
            facts, moves = len(engine.blueprint.facts), len(engine.blueprint.moves)
            self.simulator = LaneSimulator(parts.tactics, engine.pack, seed) if parts.tactics else self.simulator
        leaf_moves = min(moves | 1, _MAX_LEAF_MOVES) if moves else _MAX_LEAF_MOVES
        self.batch = new_batch(
            most_lanes,
            len(engine.roles),
            path_plies=_MAX_PATH_PLIES,
            leaf_moves=leaf_moves if parts.solver or shared.policy.expand_after < math.inf else 0,
            trail_plies=MAX_PLIES if shared.best_line else 0,
            leaf_words=words_for(facts) if parts.transpositions else 0,
            end_words=words_for(facts) if parts.value else 0,
            move_words=words_for(moves) if shared.move_values else 0,
        )
        self.batch.greed[0] = round(8 * parts.mast)
        self.descents = new_descents(self.batch, rng.getrandbits(64))

    def descend(self, most: float) -> int:
        """The lanes of a batch learn nothing from each other, so batches widen only as the tree grows.

        Returns how many descents it made.
        """
        shared, least = self._shared, self._least_lanes
        visits = int(shared.tree.nodes["visits"][shared.tree.header["root"][0]])
        fills = max(1, visits // (least * _ROUNDS_BEFORE_A_WIDER_BATCH))
        self._lanes = int(min(least * fills, len(self.batch.goals), most))
        if shared.parts.mast and shared.move_values:
            self.batch = self.batch._replace(ranking=shared.move_values.ranking)
        descend(shared.tree, shared.policy, shared.root, self.batch, self.descents, self._lanes)
        return self._lanes

    def play(self, should_stop: Callable[[], bool]) -> bool:
        """False if it was stopped. The batch must then be retracted, and not backed up."""
        parts, results = self._shared.parts, self.descents.results[: self._lanes]
        if not self.simulator.run(self.batch, self._lanes, should_stop):
            return False
        results[:] = self.batch.goals[: self._lanes]
        if parts.value:
            assess(parts.value, self.batch.endings, self.batch.end_states, results)
        return True

    def back_up(self) -> None:
        shared, policy = self._shared, self._shared.policy
        if shared.move_values:
            shared.move_values.learn(self.batch, self.descents.results, self._lanes)
        if shared.parts.thrifty and (excess := fullness(shared.tree) - _THRIFT_FROM) > 0:
            policy = policy._replace(expand_after=policy.expand_after * 2 ** (_THRIFT_DOUBLINGS * excess))
        add_leaves(shared.tree, policy, self.batch, self.descents, shared.move_means)
        back_up(shared.tree, policy, shared.root, self.batch, self.descents)
        if shared.best_line:
            shared.best_line.consider(shared.engine, self.batch, self._lanes)

    def retract(self) -> None:
        retract(self._shared.tree, self._shared.policy, self.descents)
