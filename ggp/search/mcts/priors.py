"""Giving the edges of new nodes the priors of an evaluator."""

import numpy as np

from ggp.core.batch import Batch
from ggp.core.stepper import LegalMoves, States, spread
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.arrays import Ints
from ggp.search.mcts.params import BRANCHES, Descents
from ggp.search.mcts.tree import NONE, Tree


def set_priors(tree: Tree, evaluator: Evaluator, nodes: Ints, states: States) -> None:
    """Ask the evaluator about the moves of some nodes, in the order of their edges."""
    counts = np.diff(tree.first_edge[nodes], axis=1)
    owners, ranks = spread(counts.sum(axis=1))
    edges = tree.first_edge[nodes, 0][owners] + ranks
    tree.priors[edges] = evaluator.priors(states, LegalMoves(counts, tree.edges["move"][edges]))


def set_priors_of_leaves(tree: Tree, evaluator: Evaluator, batch: Batch, descents: Descents) -> None:
    """Set the priors of the nodes that a batch has just added, which no descent has passed yet."""
    branches = descents.branches[1 : descents.size[BRANCHES]]
    branches = branches[branches["node"] != NONE]
    nodes = tree.nodes[branches["node"]]
    new = branches[(nodes["visits"] == 1) & (nodes["is_closed"] == 0)]
    set_priors(tree, evaluator, new["node"], batch.leaf_states[new["first_playout"]])
