"""What is certain of a node's goals, and what follows from the game's proven `Endings`."""

from ggp.runtime.arrays import Floats
from ggp.runtime.jit import helper, inlined
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.tree import NONE, Tree
from ggp.search.regret_matching import TIE


@inlined
def bound_of(tree: Tree, node: int, side: int) -> float:
    """One of the `Tree.bounds` of a node, which may be NONE."""
    return float(tree.goal_range[side]) if node == NONE else float(tree.bounds[node, side])


@inlined
def is_solved(tree: Tree, node: int) -> bool:
    """Whether a node, which may be NONE, is solved."""
    return bool(node != NONE and tree.nodes[node].is_solved)


@inlined
def value_of(tree: Tree, node: int, role: int) -> float:
    """A role's mean goal at a node, held within its bounds."""
    return float(min(max(tree.means[node, role], tree.bounds[node, 2 * role]), tree.bounds[node, 2 * role + 1]))


@inlined
def _share_the_sum(params: KernelParams, bounds: Floats) -> None:
    """Lower the high bounds, since a player gets no more than the others leave."""
    unclaimed = params.most_in_all
    for role in range(len(bounds) // 2):
        if role != params.chance_role:
            unclaimed -= bounds[2 * role]
    for role in range(len(bounds) // 2):
        if role != params.chance_role:
            bounds[2 * role + 1] = min(bounds[2 * role + 1], bounds[2 * role] + max(unclaimed, 0))


@inlined
def _follow_a_win(tree: Tree, bounds: Floats, winner: int) -> None:
    """Narrow the bounds to the endings in which a role gets its highest goal."""
    for side in range(len(bounds)):
        low_side = side & ~1
        bounds[side] = min(max(bounds[side], tree.wins[winner, low_side]), tree.wins[winner, low_side + 1])


@helper
def narrow(tree: Tree, params: KernelParams, node: int, bounds: Floats) -> bool:
    """Give a node these bounds, or closer ones that follow from them. Returns whether its own have changed."""
    has_changed = False
    for role in range(len(bounds) // 2):
        if role != params.chance_role and bounds[2 * role] >= tree.goal_range[2 * role + 1]:
            _follow_a_win(tree, bounds, role)
    _share_the_sum(params, bounds)
    for side in range(len(bounds)):
        has_changed |= tree.bounds[node, side] != bounds[side]
        tree.bounds[node, side] = bounds[side]
    return has_changed


@inlined
def is_exact(tree: Tree, params: KernelParams, node: int) -> bool:
    """Whether the bounds of every player have met."""
    for role in range(tree.means.shape[1]):
        if role != params.chance_role and tree.bounds[node, 2 * role + 1] - tree.bounds[node, 2 * role] > TIE:
            return False
    return True
