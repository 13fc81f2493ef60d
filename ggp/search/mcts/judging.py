"""Having an evaluator judge the leaves of a batch, for their values and the priors of their moves."""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF, Batch
from ggp.core.stepper import LegalMoves
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.arrays import Floats, FloatTable, Ints, IntTable, WordTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import frequent_kernel, inlined
from ggp.runtime.memory import paged_zeros
from ggp.search.mcts.params import PLAYOUTS, Descents
from ggp.search.mcts.tree import NONE, Tree, move_count


class _Leaves(NamedTuple):
    """The leaves that are to be judged, in the order of their playouts. So each is much like the one before."""

    branches: Ints
    states: WordTable
    counts: IntTable  # [leaf, role]: all 0 if its moves were not listed
    moves: Ints


class LeafJudge:
    """Mixes an evaluator's values into the results of batches, and keeps the `priors` of the last."""

    def __init__(self, evaluator: Evaluator, share: float, batch: Batch) -> None:
        """`share` is the evaluator's in each result. The playout has the rest."""
        self.evaluator = evaluator
        self.priors: Floats = np.zeros(0, np.float32)
        self._share = float(share)
        self._leaves = _Leaves(
            np.zeros_like(batch.plies),
            np.zeros_like(batch.leaf_states),
            np.zeros_like(batch.leaf_counts),
            paged_zeros((batch.leaf_moves.size,), np.int32),
        )

    def judge(self, tree: Tree, batch: Batch, descents: Descents) -> None:
        leaves = self._leaves
        count, moves = _gather(tree, batch, descents, leaves)
        values, self.priors = self.evaluator.judge(
            leaves.states[:count], LegalMoves(leaves.counts[:count], leaves.moves[:moves])
        )
        _mix_in(batch, descents, leaves.branches, values, self._share)


@inlined
def _copy_leaf(batch: Batch, playout: int, leaves: _Leaves, leaf: int, first_move: int) -> int:
    """Returns how many moves it has copied."""
    for word in range(leaves.states.shape[1]):
        leaves.states[index(leaf), word] = batch.leaf_states[index(playout), word]
    moves = move_count(batch.leaf_counts[playout])
    fits = 0 < moves <= batch.leaf_moves.shape[1]
    for role in range(leaves.counts.shape[1]):
        leaves.counts[index(leaf), role] = batch.leaf_counts[index(playout), role] * fits
    for number in range(moves * fits):
        leaves.moves[index(first_move + number)] = batch.leaf_moves[index(playout), number]
    return moves * fits


@frequent_kernel
def _gather(tree: Tree, batch: Batch, descents: Descents, leaves: _Leaves) -> tuple[int, int]:
    """List the leaves in which play goes on. Returns how many they are, and how many moves they have."""
    count = 0
    moves = 0
    playout = 0
    while playout < descents.size[PLAYOUTS]:
        branch = descents.branches[index(descents.last_branches[playout])]
        is_over = batch.plies[playout] == batch.leaf_plies[playout] and batch.endings[playout] != CUT_OFF
        descents.first_priors[playout] = NONE
        if not is_over and (branch.node == NONE or not tree.nodes[index(branch.node)].is_closed):
            copied = _copy_leaf(batch, playout, leaves, count, moves)
            leaves.branches[count] = descents.last_branches[playout]
            descents.first_priors[playout] = moves if copied else NONE
            moves += copied
            count += 1
        playout += branch.playouts
    return count, moves


@frequent_kernel
def _mix_in(batch: Batch, descents: Descents, branches: Ints, values: FloatTable, share: float) -> None:
    """A playout that was cut off has no result, so there the value counts alone."""
    for leaf in range(len(values)):
        branch = descents.branches[index(branches[leaf])]
        for playout in range(branch.first_playout, branch.first_playout + branch.playouts):
            weight = 1.0 if batch.endings[playout] == CUT_OFF else share
            for role in range(values.shape[1]):
                descents.results[playout, role] += weight * (values[leaf, role] - descents.results[playout, role])
