"""What is certain of a node's goals, and what follows from the way in which the game's goals go together."""

from ggp.reasoner.batch import CUT_OFF, Batch
from ggp.runtime.arrays import Flags, Ints
from ggp.runtime.jit import helper, inlined
from ggp.search.mcts.params import GOAL_SUM, OUTRIGHT_WINS, KernelParams
from ggp.search.mcts.tree import NONE, Tree


@inlined
def bound_of(tree: Tree, node: int, side: int) -> int:
    """One of the `Tree.bounds` of a node, which may be NONE."""
    return int(tree.goal_range[side] if node == NONE else tree.bounds[node, side])


@inlined
def is_solved(tree: Tree, node: int) -> bool:
    """For a node that may be NONE."""
    return bool(node != NONE and tree.nodes[node].is_solved)


@inlined
def value_of(tree: Tree, node: int, role: int) -> float:
    """A role's mean goal at a node, held within its bounds."""
    return float(min(max(tree.means[node, role], tree.bounds[node, 2 * role]), tree.bounds[node, 2 * role + 1]))


@inlined
def _share_the_sum(params: KernelParams, bounds: Ints) -> None:
    """A player gets what the others leave."""
    lows = highs = 0
    for role in range(len(bounds) // 2):
        if role != params.chance_role:
            lows, highs = lows + bounds[2 * role], highs + bounds[2 * role + 1]
    for role in range(len(bounds) // 2):
        if role != params.chance_role:
            low, high = bounds[2 * role], bounds[2 * role + 1]
            bounds[2 * role] = min(high, max(low, params.goal_sum - highs + high))
            bounds[2 * role + 1] = max(bounds[2 * role], min(high, params.goal_sum - lows + low))


@inlined
def _leave_nothing(goal_range: Ints, bounds: Ints, winner: int) -> None:
    for role in range(len(bounds) // 2):
        if role != winner:
            bounds[2 * role] = bounds[2 * role + 1] = goal_range[2 * role]


@helper
def narrow(tree: Tree, params: KernelParams, node: int, bounds: Ints) -> bool:
    """Give a node these bounds, or closer ones that follow from them. Returns whether its own have changed."""
    has_changed = False
    if params.goal_sum != NONE:
        _share_the_sum(params, bounds)
    for role in range(len(bounds) // 2 if params.outright_wins else 0):
        if role != params.chance_role and bounds[2 * role] == tree.goal_range[2 * role + 1]:
            _leave_nothing(tree.goal_range, bounds, role)
    for side in range(len(bounds)):
        has_changed |= tree.bounds[node, side] != bounds[side]
        tree.bounds[node, side] = bounds[side]
    return has_changed


@inlined
def is_exact(tree: Tree, params: KernelParams, node: int) -> bool:
    """Whether the bounds of every player have met."""
    for role in range(tree.means.shape[1]):
        if role != params.chance_role and tree.bounds[node, 2 * role] != tree.bounds[node, 2 * role + 1]:
            return False
    return True


@helper
def check_goals(tree: Tree, params: KernelParams, batch: Batch, playouts: int, refuted: Flags) -> None:
    """Note any ending that contradicts what `narrow` goes by. That was only seen in random games."""
    for playout in range(playouts):
        total = winners = scorers = 0
        for role in range(batch.goals.shape[1]):
            goal, is_player = batch.goals[playout, role], role != params.chance_role
            total += goal * is_player
            winners += is_player and goal == tree.goal_range[2 * role + 1]
            scorers += is_player and goal > tree.goal_range[2 * role]
        if batch.endings[playout] != CUT_OFF:
            refuted[GOAL_SUM] |= params.goal_sum != NONE and total != params.goal_sum
            refuted[OUTRIGHT_WINS] |= params.outright_wins and winners > 0 and scorers > 1
