"""What the kernels of tree search are told, and what they pass to each other."""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.core.batch import MAX_PLIES, Batch
from ggp.runtime.arrays import FloatTable, Ints, IntTable, Longs
from ggp.runtime.memory import paged_zeros
from ggp.search.mcts.tree import Arena, new_arena

# The rows of the *tally* of the playouts' results since the root last moved. It has a column for each role.
COUNT, SUM, SQUARES = range(3)
# The entries of `Descents.size`: how many branches, roots and playouts there are, and whether a path was too long.
BRANCHES, ROOTS, PLAYOUTS, PATHS_OVERFLOWED = range(4)

_MOST_BRANCHES_A_PLAYOUT = 255


class KernelParams(NamedTuple):
    """The settings of a search, as the kernels take them."""

    exploration: float
    """C in `mean + C * sqrt(ln N / n)`, for goals from 0 to 100."""
    scaled: bool
    """Explore less where the results vary less than wins and losses do."""
    least_variance: float
    """Results that are all alike may only mean that a refutation has not been found yet."""
    urgency: bool
    chance_role: int
    """The role that moves at random, or NONE."""
    expand_after: float
    """A leaf joins the tree once the move to it has this many visits."""
    prune_gap: float
    """A move is skipped if its mean is this far below that of the most visited move."""
    prune_after: float
    """The visits that a move gets before it can be skipped."""
    cut_ply: int
    """The ply from the root at which playouts stop."""
    least_playout: int
    """The plies that a playout makes from its leaf in any case."""
    root_ply: int
    solver: bool
    most_in_all: float
    """The players' goals are proven to add up to no more."""
    ties_matter: bool
    """Moves that are equally good for the chooser may differ for another player."""
    is_root_uniform: bool
    """The root's moves are searched alike, for the value of each."""
    is_textbook: bool
    """Plain UCT, one playout at a time. Roles that move at once then go by their averages and nothing else."""
    mixed: bool
    """Where several players choose, value a well-known node by an equilibrium."""
    is_contended: bool
    """Several threads may write to the tree at once."""
    rave: float
    """The most visits that a move's results from later in the playouts count for."""
    playouts_a_leaf: int
    """With priors, so many playouts go down together, and count as one visit."""
    virtual_loss: float
    """With priors, a playout that is still running counts so many points below its move's mean, and not as a loss."""
    untried_gap: float
    """With priors, an untried move is taken to be worth so much less than its node, for each unit of exploration."""


BRANCH = np.dtype(
    [
        (name, np.int32)
        for name in ("node", "parent", "ply", "first_playout", "playouts", "excess", "is_last", "has_new_bounds")
    ]
)
Branches: TypeAlias = Annotated[NDArray[np.void], 1, BRANCH]


class Descents(NamedTuple):
    """The part of the tree that a batch went through.

    Playouts that go the same way go together. A *branch* takes a range of them from its parent's node to its own,
    which is NONE if that is not in the tree yet. The first branches stand at the roots, and parents come first.
    Its `excess` is those of its playouts that do not count.
    A branch `is_last` if its paths end there, and `has_new_bounds` if the bounds of a node below it have changed.
    """

    branches: Branches
    size: Longs
    edges: IntTable  # [branch, role]: the joint move
    sums: FloatTable  # [branch, role]: the results of its playouts
    branch_of_edge: Ints  # [edge or hash of several, modulo the length]: the last branch that took it
    picks: IntTable  # [playout, role]: room for the edges of one node
    results: FloatTable  # [playout, role]: the goals, or an estimate of them
    keys: Longs  # [playout]: a hash of the state at the leaf, for the first of each branch
    last_branches: Ints  # [playout]: the branch that ends at its leaf, likewise
    first_priors: Ints  # [playout]: where the priors of the leaf's moves start, or NONE, likewise
    arena: Arena


def new_descents(batch: Batch, seed: int) -> Descents:
    """Room for the descents of a batch."""
    _, roles, playouts = batch.paths.shape
    branches = max(playouts * _MOST_BRANCHES_A_PLAYOUT, MAX_PLIES) + 1
    return Descents(
        branches=paged_zeros((branches,), BRANCH),
        size=np.zeros(4, np.int64),
        edges=paged_zeros((branches, roles), np.int32),
        sums=paged_zeros((branches, roles), np.float32),
        branch_of_edge=np.zeros(1024, np.int32),
        picks=np.zeros((playouts, roles), np.int32),
        results=np.zeros((playouts, roles), np.float32),
        keys=np.zeros(playouts, np.int64),
        last_branches=np.zeros(playouts, np.int32),
        first_priors=np.zeros(playouts, np.int32),
        arena=new_arena(seed),
    )
