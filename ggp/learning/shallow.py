"""A small search in each of many states at once, which fills the lanes as one search could not."""

from typing import NamedTuple

import numpy as np

from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.movers import OVER
from ggp.evaluation.network.optimiser import Samples, join_samples
from ggp.runtime.arrays import Flags, Ints, IntTable, WordTable
from ggp.search.bestfirst.forest import choose_children
from ggp.search.bestfirst.growing import Grower, forest_for, most_children

_FOREST_BYTES = 64 << 20
_EXPLORATION = 0.1


class SearchedMove(NamedTuple):
    """One move in each of several games."""

    roots: Samples
    """The states, with the values that the search gave them."""
    inner: Samples
    """The other states that it expanded."""
    is_best: Flags
    moves: IntTable
    following: WordTable
    has_ended: Flags


class ShallowSearch:
    """Finds a move in each of many states at once."""

    def __init__(self, evaluator: Evaluator, rng: np.random.Generator) -> None:
        self._forest = forest_for(evaluator.engine, _FOREST_BYTES)
        self._rng = rng
        self._grower = Grower(evaluator, rng)
        self._most_roots = len(self._forest.nodes) // (1 + most_children(evaluator.engine))

    def step(self, states: WordTable, expansions: int, random_share: float = 0) -> SearchedMove:
        """Search and move in states where the game goes on. A share of the moves is made at random."""
        if len(states) > self._most_roots:
            return _joined([self.step(half, expansions, random_share) for half in np.array_split(states, 2)])
        forest = self._forest
        grower = self._grower
        roots = np.arange(len(states), dtype=np.int32)
        grower.plant(forest, states)
        expanded = [roots[:0]]
        for _ in range(expansions):
            leaves = grower.select(forest, roots, _EXPLORATION)
            if not len(leaves) or not grower.attach(forest, grower.expand(forest, leaves)):
                break
            expanded.append(leaves)
        choose_children(forest, roots, self._rng.random(len(roots)), 0, best := np.empty_like(roots))
        nodes = forest.nodes[: len(roots)]
        is_random = self._rng.random(len(roots)) < random_share
        chosen = np.where(is_random, nodes["first_child"] + self._rng.integers(nodes["children"]), best)
        return SearchedMove(
            self._samples(roots),
            self._samples(np.concatenate([roots[:0], *expanded[2:]])),
            chosen == best,
            forest.moves[chosen],
            forest.states[chosen],
            forest.nodes["mover"][chosen] == OVER,
        )

    def _samples(self, nodes: Ints) -> Samples:
        forest = self._forest
        return Samples(forest.states[nodes], forest.nodes["mover"][nodes].astype(np.int32), forest.values[nodes])


def _joined(steps: list[SearchedMove]) -> SearchedMove:
    roots, inner, *others = zip(*steps, strict=True)
    return SearchedMove(join_samples(list(roots)), join_samples(list(inner)), *map(np.concatenate, others))
