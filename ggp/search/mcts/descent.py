"""The first half of a round of tree search: choosing the paths to a batch of leaves.

A visit is counted at once and its goals later. That "virtual loss" sends the next playouts elsewhere.
"""

from ggp.reasoner.batch import MAX_PLIES, Batch
from ggp.runtime.arrays import IntCube
from ggp.runtime.intrinsics import fetch_and_add, prefetch
from ggp.runtime.jit import inlined, kernel
from ggp.search.mcts.params import Descents, KernelParams, Root
from ggp.search.mcts.selection import best_edge, exploration_bonus, overall_variance, unsolved_edge, value_of_a_draw
from ggp.search.mcts.tree import NONE, SEVERAL, Tree, child_of, random_below, refresh

_VISITS_FOR_ANOTHER_PLAYOUT = (
    256  # One more visit hardly changes a well-tried move, so it takes several playouts at once.
)
_ONE_AT_RANDOM_IN = 16  # At a mixed root. Otherwise two players can fall into step, and leave pairs of moves untried.
_BRANCHES_AHEAD = 6
_PREFETCHED_EDGES = 12


@inlined
def is_counted(tree: Tree, node: int, role: int, ply: int) -> bool:
    """Whether a role's edges are kept up at a node.

    Below the root, nobody asks how the other roles' forced moves have done.
    """
    return bool(role == tree.nodes[node].chooser or ply == 0 or tree.nodes[node].chooser == SEVERAL)


@inlined
def _visit(tree: Tree, edge: int, playouts: int, rave: float) -> None:
    fetch_and_add(tree.edges[edge], "visits", playouts)
    refresh(tree.edges, tree.amaf, edge, rave)


@inlined
def _new_branch(descents: Descents, parent: int) -> int:
    number = int(descents.size[0])
    descents.size[0] += 1
    branch = descents.branches[number]
    branch.parent, branch.ply, branch.playouts, branch.has_new_bounds = parent, descents.branches[parent].ply + 1, 0, 0
    return number


@inlined
def _share_out(tree: Tree, params: KernelParams, descents: Descents, at: int, bonus: float, draw: float) -> None:
    """Where one player chooses, the playouts that take the same move stay together."""
    node, waiting, first_branch = descents.branches[at].node, descents.branches[at].playouts, descents.size[0]
    chooser, is_solved = tree.nodes[node].chooser, tree.nodes[node].is_solved
    first, end = tree.first_edge[node, chooser], tree.first_edge[node, chooser + 1]
    while waiting:
        own = tree.edges[first:end]
        edge = first + (unsolved_edge(own) if is_solved else best_edge(own, params, bonus, draw))
        playouts = (
            waiting if end - first == 1 else min(waiting, 1 + tree.edges[edge].visits // _VISITS_FOR_ANOTHER_PLAYOUT)
        )
        _visit(tree, edge, playouts, params.rave)
        branch = descents.branch_of_edge[edge & len(descents.branch_of_edge) - 1]
        if not first_branch <= branch < descents.size[0] or descents.edges[branch, chooser] != edge:
            branch = descents.branch_of_edge[edge & len(descents.branch_of_edge) - 1] = _new_branch(descents, at)
            for role in range(descents.edges.shape[1]):
                descents.edges[branch, role] = edge if role == chooser else tree.first_edge[node, role]
        descents.branches[branch].playouts += playouts
        waiting -= playouts
    for role in range(descents.edges.shape[1] if at == 0 else 0):
        if role != chooser:
            _visit(tree, tree.first_edge[node, role], descents.branches[at].playouts, params.rave)


@inlined
def _scatter(
    tree: Tree, params: KernelParams, root: Root, descents: Descents, at: int, bonus: float, draw: float
) -> None:
    """Where several roles choose, or chance does, each playout goes its own way."""
    node, is_mixed = descents.branches[at].node, at == 0 and len(root.joint) > 0
    for _ in range(descents.branches[at].playouts):
        branch = _new_branch(descents, at)
        descents.branches[branch].playouts = 1
        for role in range(descents.edges.shape[1]):
            first, end = tree.first_edge[node, role], tree.first_edge[node, role + 1]
            if role == params.chance_role or (is_mixed and random_below(descents.arena.seed, _ONE_AT_RANDOM_IN) == 0):
                move = random_below(descents.arena.seed, end - first)
            else:
                move = best_edge(tree.edges[first:end], params, bonus, draw)
            descents.edges[branch, role] = first + move
            if is_counted(tree, node, role, descents.branches[at].ply):
                _visit(tree, first + move, 1, params.rave)


@inlined
def _follow_branches(tree: Tree, descents: Descents, at: int, first_branch: int, paths: IntCube) -> None:
    """Give each new branch its node and its range of playouts, and those playouts its moves."""
    here = descents.branches[at]
    first_playout = here.first_playout
    for number in range(first_branch, descents.size[0]):
        branch = descents.branches[number]
        branch.node, branch.first_playout = child_of(tree, here.node, descents.edges[number]), first_playout
        prefetch(tree.nodes, branch.node)
        prefetch(tree.first_edge, branch.node)
        for role in range(paths.shape[2]):
            move = tree.edges[descents.edges[number, role]].move
            for playout in range(first_playout, first_playout + branch.playouts):
                paths[playout, here.ply, role] = move
        first_playout += branch.playouts


@inlined
def _prefetch_edges(tree: Tree, node: int) -> None:
    if node != NONE:
        first = tree.first_edge[node, 0]
        for edge in range(first, min(tree.first_edge[node, -1], first + _PREFETCHED_EDGES), 2):
            prefetch(tree.edges, edge)


@inlined
def _ends_here(tree: Tree, descents: Descents, at: int) -> bool:
    """A solved root is still searched, for a shorter way to the same end."""
    node = descents.branches[at].node
    return bool(node == NONE or (tree.nodes[node].is_closed != 0 and at > 0))


@kernel
def descend(tree: Tree, params: KernelParams, root: Root, batch: Batch, descents: Descents, count: int) -> None:
    """Choose a path for each playout. It goes breadth first, so that the waits for memory overlap."""
    variance, draw = overall_variance(root.goals, params), value_of_a_draw(root.goals, params)
    start = descents.branches[0]
    start.node, start.playouts, start.has_new_bounds, descents.size[0] = tree.header[0].root, count, 0, 1
    at = 0
    while at < descents.size[0]:
        branch, first_branch = descents.branches[at], descents.size[0]
        if at + _BRANCHES_AHEAD < first_branch:
            _prefetch_edges(tree, descents.branches[at + _BRANCHES_AHEAD].node)
        if _ends_here(tree, descents, at) or branch.ply == batch.paths.shape[1]:
            for playout in range(branch.first_playout, branch.first_playout + branch.playouts):
                batch.path_lengths[playout] = branch.ply
                batch.limits[playout] = min(MAX_PLIES, max(params.cut_ply, branch.ply + params.least_playout))
        else:
            node, bonus = tree.nodes[branch.node], exploration_bonus(tree, params, branch.node, variance)
            if node.chooser == SEVERAL or node.chooser == params.chance_role:
                _scatter(tree, params, root, descents, at, bonus, draw)
            else:
                _share_out(tree, params, descents, at, bonus, draw)
            node.visits += branch.playouts
            _follow_branches(tree, descents, at, first_branch, batch.paths)
        at += 1


@kernel
def retract(tree: Tree, params: KernelParams, descents: Descents) -> None:
    """Undo `descend` for a batch that was not played to its end."""
    for number in range(1, descents.size[0]):
        branch, parent = descents.branches[number], descents.branches[descents.branches[number].parent]
        tree.nodes[parent.node].visits = max(1, tree.nodes[parent.node].visits - branch.playouts)
        for role in range(descents.edges.shape[1]):
            if is_counted(tree, parent.node, role, parent.ply):
                _visit(tree, descents.edges[number, role], -branch.playouts, params.rave)
