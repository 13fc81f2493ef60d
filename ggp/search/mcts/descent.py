"""The first half of a round of tree search: choosing the paths to a batch of leaves.

A visit is counted at once and its goals later. That "virtual loss" sends the next playouts elsewhere.
"""

from ggp.reasoner.batch import MAX_PLIES, Batch
from ggp.runtime.arrays import IntCube
from ggp.runtime.intrinsics import fetch_and_add, fill, index, prefetch
from ggp.runtime.jit import frequent_kernel, inlined, kernel
from ggp.search.mcts.params import Descents, KernelParams, Root
from ggp.search.mcts.selection import best_edge, exploration_bonus, overall_variance, unsolved_edge, value_of_a_draw
from ggp.search.mcts.tree import NONE, SEVERAL, Tree, child_of, random_below, refresh

# One more visit hardly changes a well-tried move, so it takes several playouts at once.
_VISITS_FOR_ANOTHER_PLAYOUT = 16
_ONE_AT_RANDOM_IN = 16  # At a mixed root. Otherwise two players can fall into step, and leave pairs of moves untried.
_BRANCHES_AHEAD = 6
_PREFETCHED_EDGES = 12


@inlined
def is_counted(tree: Tree, node: int, role: int, ply: int) -> bool:
    """Whether a role's edges are kept up at a node.

    Below the root, nobody asks how the other roles' forced moves have done.
    """
    chooser = tree.nodes[index(node)].chooser
    return bool(role == chooser or ply == 0 or chooser == SEVERAL)


@inlined
def is_ripe(tree: Tree, params: KernelParams, descents: Descents, at: int) -> bool:
    """Whether the move of a branch has had enough visits for its state to join the tree."""
    branch, fewest = descents.branches[index(at)], 2**31
    for role in range(descents.edges.shape[1]):
        if is_counted(tree, descents.branches[index(branch.parent)].node, role, branch.ply - 1):
            fewest = min(fewest, tree.edges[index(descents.edges[index(at), role])].visits)
    return fewest >= params.expand_after


@inlined
def _visit(tree: Tree, params: KernelParams, edge: int, playouts: int) -> None:
    if params.is_contended:
        fetch_and_add(tree.edges[index(edge)], "visits", playouts)
    else:
        tree.edges[index(edge)].visits += playouts
    refresh(tree.edges, tree.amaf, edge, params.rave)


@inlined
def _new_branch(descents: Descents, parent: int) -> int:
    number = int(descents.size[0])
    descents.size[0] += 1
    branch, ply = descents.branches[index(number)], descents.branches[index(parent)].ply + 1
    branch.parent, branch.ply, branch.playouts, branch.has_new_bounds = parent, ply, 0, 0
    return number


@inlined
def _share_out(tree: Tree, params: KernelParams, descents: Descents, at: int, bonus: float, draw: float) -> None:
    """Where one player chooses, the playouts that take the same move stay together."""
    here, first_branch = descents.branches[index(at)], descents.size[0]
    node, starts, waiting = tree.nodes[index(here.node)], tree.first_edge[index(here.node)], int(here.playouts)
    chooser, first, end = node.chooser, starts[index(node.chooser)], starts[index(node.chooser + 1)]
    own = tree.edges[index(first) : index(end)]
    while waiting:
        move = unsolved_edge(own) if node.is_solved else best_edge(own, params, bonus, draw)
        edge, at_once = first + move, 1 + own[index(move)].visits // _VISITS_FOR_ANOTHER_PLAYOUT
        playouts, place = waiting if len(own) == 1 else min(waiting, at_once), edge & len(descents.branch_of_edge) - 1
        _visit(tree, params, edge, playouts)
        branch = descents.branch_of_edge[index(place)]
        if not first_branch <= branch < descents.size[0] or descents.edges[index(branch), index(chooser)] != edge:
            branch = descents.branch_of_edge[index(place)] = _new_branch(descents, at)
            for role in range(descents.edges.shape[1]):
                descents.edges[index(branch), role] = edge if role == chooser else starts[role]
        descents.branches[index(branch)].playouts += playouts
        waiting -= playouts
    for role in range(descents.edges.shape[1] if at == 0 else 0):
        if role != chooser:
            _visit(tree, params, starts[role], here.playouts)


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
                _visit(tree, params, first + move, 1)


@inlined
def _follow_branches(tree: Tree, descents: Descents, at: int, first_branch: int, paths: IntCube) -> None:
    """Give each new branch its node and its range of playouts, and those playouts its moves."""
    here = descents.branches[index(at)]
    first_playout, moves = here.first_playout, paths[index(here.ply)]
    for number in range(first_branch, descents.size[0]):
        branch, edges = descents.branches[index(number)], descents.edges[index(number)]
        branch.node, branch.first_playout = child_of(tree, here.node, edges), first_playout
        prefetch(tree.nodes, branch.node)
        prefetch(tree.first_edge, branch.node)
        for role in range(len(edges)):
            fill(moves[role], first_playout, branch.playouts, tree.edges[index(edges[role])].move)
        first_playout += branch.playouts


@inlined
def _prefetch_edges(tree: Tree, node: int) -> None:
    if node != NONE:
        first, end = tree.first_edge[index(node), 0], tree.first_edge[index(node), -1]
        for edge in range(first, min(end, first + _PREFETCHED_EDGES), 2):
            prefetch(tree.edges, edge)
        prefetch(tree.edges, end - 1)


@inlined
def _end_paths(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, at: int) -> None:
    """Listing a leaf's moves takes a while, and only a new node needs them. A proof may make one at any visit."""
    branch = descents.branches[index(at)]
    limit = min(MAX_PLIES, max(params.cut_ply, branch.ply + params.least_playout))
    fill(batch.path_lengths, branch.first_playout, branch.playouts, branch.ply)
    fill(batch.limits, branch.first_playout, branch.playouts, limit)
    may_be_new = branch.node == NONE and (params.solver or is_ripe(tree, params, descents, at))
    batch.lists_moves[index(branch.first_playout)] = may_be_new


@frequent_kernel
def descend(tree: Tree, params: KernelParams, root: Root, batch: Batch, descents: Descents, count: int) -> None:
    """Choose a path for each playout. It goes breadth first, so that the waits for memory overlap."""
    variance, draw = overall_variance(root.goals, params), value_of_a_draw(root.goals, params)
    start = descents.branches[0]
    start.node, start.playouts, start.has_new_bounds, descents.size[0] = tree.header[0].root, count, 0, 1
    batch.lists_moves[:count], at = False, 0
    while at < descents.size[0]:
        branch, first_branch = descents.branches[index(at)], descents.size[0]
        if at + _BRANCHES_AHEAD < first_branch:
            _prefetch_edges(tree, descents.branches[index(at + _BRANCHES_AHEAD)].node)
        # A solved root is still searched, for a shorter way to the same end.
        if branch.node == NONE or (at and tree.nodes[index(branch.node)].is_closed) or branch.ply == len(batch.paths):
            _end_paths(tree, params, batch, descents, at)
        else:
            node, bonus = tree.nodes[index(branch.node)], exploration_bonus(tree, params, branch.node, variance)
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
                _visit(tree, params, descents.edges[number, role], -branch.playouts)
