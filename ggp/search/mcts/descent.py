"""The first half of a round of tree search: choosing the paths to a batch of leaves.

A visit is counted at once and its goals later. That "virtual loss" sends the next playouts elsewhere.
"""

from ggp.core.batch import FORCED, MAX_PLIES, Batch
from ggp.runtime.arrays import DoubleTable, IntCube, Ints, Longs
from ggp.runtime.intrinsics import fetch_and_add, fill, index, prefetch
from ggp.runtime.jit import frequent_kernel, helper, inlined, kernel
from ggp.runtime.words import mix
from ggp.search.mcts.params import BRANCHES, PATHS_OVERFLOWED, PLAYOUTS, ROOTS, Descents, KernelParams
from ggp.search.mcts.selection import (
    best_by_puct,
    best_edge,
    exploration_bonus,
    least_tried_edge,
    overall_variance,
    uniform_edge,
    value_of_a_draw,
)
from ggp.search.mcts.tree import (
    NONE,
    REST,
    SEVERAL,
    Tree,
    child_of,
    is_forced,
    is_matrix_node,
    is_simultaneous,
    random_below,
    refresh,
)

# One more visit hardly changes a well-tried move, so it takes several playouts at once.
_VISITS_FOR_ANOTHER_PLAYOUT = 16
# Where players move at once, some playouts choose at random: a move that was bad may have become good, and an
# equilibrium needs all the joint moves.
_ONE_AT_RANDOM_IN = 16
_VISITS_TO_SHIFT = 64  # That begins after so many visits to the node.
# At the root, some playouts go to the least tried move. One that looks bad in random play gets so few visits from UCB
# that its subtree would hardly grow.
_ONE_FOR_THE_LEAST_IN = 32
_BRANCHES_AHEAD = 6  # How far ahead edges are prefetched.
_PREFETCHED_EDGES = 12


@inlined
def is_counted(tree: Tree, node: int, role: int, ply: int) -> bool:
    """Whether a role's edges are kept up at a node.

    Below the root, nobody asks how the other roles' forced moves have done.
    """
    chooser = tree.nodes[index(node)].chooser
    return bool(role == chooser or ply == 0 or chooser == SEVERAL)


@inlined
def is_shifting(tree: Tree, params: KernelParams, node: int) -> bool:
    """Whether several players choose at a node, and have had enough visits to adapt to each other."""
    own = tree.nodes[index(node)]
    if own.chooser != SEVERAL or own.visits < _VISITS_TO_SHIFT or params.is_textbook:
        return False
    return is_simultaneous(tree, params.chance_role, node)


@inlined
def has_visits_to_expand(tree: Tree, params: KernelParams, descents: Descents, at: int) -> bool:
    """Whether the move of a branch has had enough visits for its state to join the tree."""
    branch = descents.branches[index(at)]
    parent = descents.branches[index(branch.parent)]
    fewest = 2**31
    for role in range(descents.edges.shape[1]):
        if is_counted(tree, parent.node, role, parent.ply):
            fewest = min(fewest, tree.edges[index(descents.edges[index(at), role])].visits)
    return fewest >= params.expand_after


@inlined
def _visit(tree: Tree, params: KernelParams, edge: int, playouts: int) -> None:
    if params.is_contended:
        fetch_and_add(tree.edges[index(edge)], "visits", playouts)
    else:
        tree.edges[index(edge)].visits += playouts
    own = tree.edges[index(edge)]
    if len(tree.priors) and own.child != NONE and playouts > 0:
        own.mean -= params.virtual_loss * playouts / own.visits
    else:
        refresh(tree.edges, tree.amaf, edge, params.rave)


@inlined
def _new_branch(descents: Descents, parent: int) -> int:
    number = int(descents.size[BRANCHES])
    descents.size[BRANCHES] += 1
    branch = descents.branches[index(number)]
    ply = descents.branches[index(parent)].ply + 1
    branch.parent = parent
    branch.ply = ply
    branch.playouts = 0
    branch.is_last = 0
    branch.has_new_bounds = 0
    return number


@inlined
def _one_in(descents: Descents, parts: int, playouts: int) -> int:
    """A share of some playouts, rounded at random."""
    return (playouts + random_below(descents.arena.seed, parts)) // parts


@inlined
def _at_once(params: KernelParams, visits: int) -> int:
    """How many playouts a move with so many visits takes each time that it is chosen."""
    if params.playouts_a_leaf == 1:
        return 1 + visits // _VISITS_FOR_ANOTHER_PLAYOUT
    return params.playouts_a_leaf * (1 + visits // (params.playouts_a_leaf * _VISITS_FOR_ANOTHER_PLAYOUT))


@inlined
def _choose_alone(tree: Tree, params: KernelParams, descents: Descents, at: int, bonus: float, draw: float) -> None:
    """Share out a branch's playouts among the moves of the one player that chooses.

    The playouts that take the same move stay together.
    """
    here = descents.branches[index(at)]
    first_branch = descents.size[BRANCHES]
    node = tree.nodes[index(here.node)]
    starts = tree.first_edge[index(here.node)]
    waiting = int(here.playouts)
    chooser = node.chooser
    first = starts[index(node.chooser)]
    end = starts[index(node.chooser + 1)]
    own = tree.edges[index(first) : index(end)]
    is_root_uniform = here.ply == 0 and params.is_root_uniform
    has_spares = here.ply == 0 and params.solver and not is_root_uniform and not len(tree.priors)
    for_the_least = _one_in(descents, _ONE_FOR_THE_LEAST_IN, waiting) if has_spares else 0
    while waiting:
        if is_root_uniform:
            move = uniform_edge(tree, own, random_below(descents.arena.seed, 2) == 0)
        elif node.is_solved or for_the_least:
            move = least_tried_edge(own)
        elif len(tree.priors):
            move = best_by_puct(tree, params, here.node, chooser, here.playouts - waiting, bonus)
        else:
            move = best_edge(own, params, bonus, draw)
        edge = first + move
        at_once = for_the_least or _at_once(params, own[index(move)].visits)
        playouts = waiting if len(own) == 1 else min(waiting, at_once)
        place = edge & len(descents.branch_of_edge) - 1
        _visit(tree, params, edge, playouts)
        branch = descents.branch_of_edge[index(place)]
        if (
            not first_branch <= branch < descents.size[BRANCHES]
            or descents.edges[index(branch), index(chooser)] != edge
        ):
            branch = _new_branch(descents, at)
            descents.branches[index(branch)].ply -= own[index(move)].move == REST
            descents.branch_of_edge[index(place)] = branch
            for role in range(descents.edges.shape[1]):
                descents.edges[index(branch), role] = edge if role == chooser else starts[role]
        descents.branches[index(branch)].playouts += playouts
        waiting -= playouts
        for_the_least = 0
    if here.ply == 0:
        for role in range(descents.edges.shape[1]):
            if role != chooser:
                _visit(tree, params, starts[role], here.playouts)


@inlined
def _goes_alone(tree: Tree, params: KernelParams, descents: Descents, at: int) -> bool:
    """Whether a branch is one playout, below the root and with one player to choose by UCB. Most branches are."""
    here = descents.branches[index(at)]
    node = tree.nodes[index(here.node)]
    is_ordinary = here.playouts == 1 and here.ply > 0 and not len(tree.priors) and not node.is_solved
    return bool(is_ordinary and node.chooser != SEVERAL and node.chooser != params.chance_role)


@inlined
def _step_alone(
    tree: Tree, params: KernelParams, descents: Descents, at: int, bonus: float, draw: float, paths: IntCube
) -> None:
    """What `_choose_alone` and `_follow_branches` do, with nothing to share out."""
    here = descents.branches[index(at)]
    chooser = tree.nodes[index(here.node)].chooser
    first = tree.first_edge[index(here.node), index(chooser)]
    end = tree.first_edge[index(here.node), index(chooser + 1)]
    edge = first + best_edge(tree.edges[index(first) : index(end)], params, bonus, draw)
    if params.is_contended or len(tree.by_state):
        _visit(tree, params, edge, 1)
    else:
        tree.edges[index(edge)].visits += 1  # Nobody else chooses here before the result is in.
    number = _new_branch(descents, at)
    branch = descents.branches[index(number)]
    branch.playouts = 1
    branch.first_playout = here.first_playout
    branch.node = tree.edges[index(edge)].child
    prefetch(tree.nodes, branch.node)
    prefetch(tree.first_edge, branch.node)
    for role in range(descents.edges.shape[1]):
        own = edge if role == chooser else tree.first_edge[index(here.node), role]
        descents.edges[index(number), role] = own
        paths[index(here.ply), role, index(here.first_playout)] = tree.edges[index(own)].move


@inlined
def _deal(descents: Descents, role: int, dealt: int, edge: int) -> None:
    """Give one more playout an edge, by a step of a Fisher-Yates shuffle, so that the roles choose independently."""
    other = random_below(descents.arena.seed, dealt + 1) if dealt else 0
    descents.picks[index(dealt), role] = descents.picks[index(other), role]
    descents.picks[index(other), role] = edge


@inlined
def _pick_edges(
    tree: Tree, params: KernelParams, descents: Descents, at: int, role: int, bonus: float, draw: float
) -> None:
    """Pick a role's edge for each playout of a branch. Those at random go round the moves, which is fair and even."""
    here = descents.branches[index(at)]
    seed = descents.arena.seed
    dealt = 0
    first = tree.first_edge[index(here.node), role]
    end = tree.first_edge[index(here.node), role + 1]
    at_random = here.playouts if role == params.chance_role else 0
    move = random_below(seed, end - first)
    if role != params.chance_role and is_shifting(tree, params, here.node):
        at_random = _one_in(descents, _ONE_AT_RANDOM_IN, here.playouts)
    if here.ply == 0 and params.is_root_uniform and not is_simultaneous(tree, params.chance_role, here.node):
        at_random = here.playouts
    while dealt < here.playouts:
        move = move + 1 if first + move + 1 < end else 0
        playouts = 1
        if dealt >= at_random:
            if len(tree.priors):
                move = best_by_puct(tree, params, here.node, role, dealt, bonus)
            else:
                move = best_edge(tree.edges[first:end], params, bonus, draw)
            playouts = min(here.playouts - dealt, _at_once(params, tree.edges[first + move].visits))
        if is_counted(tree, here.node, role, here.ply):
            _visit(tree, params, first + move, playouts)
        for _ in range(playouts):
            _deal(descents, role, dealt, first + move)
            dealt += 1


@inlined
def _branch_for(descents: Descents, at: int, first_branch: int, edges: Ints) -> int:
    """The branch that takes a joint move. Now and then it makes a second one for the same."""
    key = 0
    is_same = True
    for edge in edges:
        key = mix(key, edge)
    place = index(key & len(descents.branch_of_edge) - 1)
    branch = descents.branch_of_edge[place]
    for role in range(len(edges)):
        is_same = (
            is_same and first_branch <= branch < descents.size[BRANCHES] and descents.edges[branch, role] == edges[role]
        )
    if not is_same:
        branch = _new_branch(descents, at)
        descents.branch_of_edge[place] = branch
        for role in range(len(edges)):
            descents.edges[branch, role] = edges[role]
    return int(branch)


@inlined
def _choose_independently(
    tree: Tree, params: KernelParams, descents: Descents, at: int, bonus: float, draw: float
) -> None:
    """Have each role pick its own moves for a branch's playouts, where several choose or chance does."""
    first_branch = descents.size[BRANCHES]
    for role in range(descents.edges.shape[1]):
        _pick_edges(tree, params, descents, at, role, bonus, draw)
    for playout in range(descents.branches[index(at)].playouts):
        descents.branches[_branch_for(descents, at, first_branch, descents.picks[playout])].playouts += 1


@inlined
def _share_out(tree: Tree, params: KernelParams, descents: Descents, at: int, bonus: float, draw: float) -> None:
    """Give a branch's playouts new branches, one for each joint move that they take."""
    if is_matrix_node(tree, params.chance_role, descents.branches[index(at)].node):
        _choose_independently(tree, params, descents, at, bonus, draw)
    else:
        _choose_alone(tree, params, descents, at, bonus, draw)


@inlined
def _follow_branches(tree: Tree, descents: Descents, at: int, first_branch: int, paths: IntCube) -> None:
    """Give each new branch its node and its range of playouts, and those playouts its moves."""
    here = descents.branches[index(at)]
    first_playout = here.first_playout
    moves = paths[index(here.ply)]
    for number in range(first_branch, descents.size[BRANCHES]):
        branch = descents.branches[index(number)]
        edges = descents.edges[index(number)]
        branch.node = child_of(tree, here.node, edges)
        branch.first_playout = first_playout
        prefetch(tree.nodes, branch.node)
        prefetch(tree.first_edge, branch.node)
        for role in range(len(edges)):
            fill(moves[role], first_playout, branch.playouts, tree.edges[index(edges[role])].move)
        first_playout += branch.playouts


@helper
def _pass_forced_plies(tree: Tree, params: KernelParams, descents: Descents, at: int, paths: IntCube) -> None:
    """Take a branch on to the ply of its node. If the paths are too short for that, it ends where it is."""
    branch = descents.branches[at]
    end = branch.ply if branch.node == NONE else tree.nodes[branch.node].ply - params.root_ply
    if end > len(paths):
        branch.node = NONE
        descents.size[PATHS_OVERFLOWED] = 1
        return
    for ply in range(branch.ply, end):
        for role in range(paths.shape[1]):
            fill(paths[ply, role], branch.first_playout, branch.playouts, FORCED)
    branch.ply = end


@inlined
def _is_out_of_room(batch: Batch, descents: Descents, at: int) -> bool:
    """Whether a branch has to end for want of room."""
    branch = descents.branches[index(at)]
    if branch.ply == len(batch.paths):
        descents.size[PATHS_OVERFLOWED] = 1
    return bool(branch.ply == len(batch.paths) or descents.size[BRANCHES] + branch.playouts > len(descents.branches))


@inlined
def _prefetch_edges(tree: Tree, node: int) -> None:
    if node != NONE:
        first = tree.first_edge[index(node), 0]
        end = tree.first_edge[index(node), -1]
        for edge in range(first, min(end, first + _PREFETCHED_EDGES), 2):
            prefetch(tree.edges, edge)
        prefetch(tree.edges, end - 1)


@inlined
def _end_paths(tree: Tree, params: KernelParams, batch: Batch, descents: Descents, at: int) -> None:
    """End a branch's paths here, and tell the simulator how far to play and what to report of the leaf.

    Listing a leaf's moves takes a while, and only a new node needs them. A proof may make one at any visit.
    A root that had no room for its node stays without one.
    """
    branch = descents.branches[index(at)]
    limit = min(MAX_PLIES, max(params.cut_ply, branch.ply + params.least_playout))
    fill(batch.path_lengths, branch.first_playout, branch.playouts, branch.ply)
    fill(batch.limits, branch.first_playout, branch.playouts, limit)
    lacks_a_node = branch.node == NONE and at >= descents.size[ROOTS]
    may_be_new = lacks_a_node and (params.solver or has_visits_to_expand(tree, params, descents, at))
    first = index(branch.first_playout)
    branch.is_last = 1
    descents.last_branches[first] = at
    batch.lists_moves[first] = may_be_new
    batch.leaf_plies[first] = branch.ply
    batch.seeks_choice[first] = may_be_new and is_forced(tree, descents.branches[index(branch.parent)].node)


@inlined
def _start_at(roots: Longs, descents: Descents, count: int) -> None:
    """Give each root a branch, with an equal part of the playouts."""
    for at in range(len(roots)):
        start = descents.branches[at]
        start.node = roots[at]
        start.ply = 0
        start.playouts = count // len(roots)
        start.first_playout = at * start.playouts
        start.is_last = 0
        start.has_new_bounds = 0
    descents.size[BRANCHES] = len(roots)
    descents.size[ROOTS] = len(roots)
    descents.size[PLAYOUTS] = count


@frequent_kernel
def descend(
    tree: Tree, params: KernelParams, tally: DoubleTable, batch: Batch, descents: Descents, roots: Longs, count: int
) -> None:
    """Choose a path for each playout. It goes breadth first, so that the waits for memory overlap."""
    variance = overall_variance(tally, params)
    draw = value_of_a_draw(tally, params)
    _start_at(roots, descents, count)
    batch.lists_moves[:count] = False
    at = 0
    while at < descents.size[BRANCHES]:
        branch = descents.branches[index(at)]
        first_branch = descents.size[BRANCHES]
        if at + _BRANCHES_AHEAD < first_branch:
            _prefetch_edges(tree, descents.branches[index(at + _BRANCHES_AHEAD)].node)
        # A solved root is still searched, for a shorter way to the same end.
        if (
            branch.node == NONE
            or (branch.ply and tree.nodes[index(branch.node)].is_closed)
            or _is_out_of_room(batch, descents, at)
        ):
            _end_paths(tree, params, batch, descents, at)
        else:
            node = tree.nodes[index(branch.node)]
            bonus = exploration_bonus(tree, params, branch.node, branch.playouts, variance)
            if _goes_alone(tree, params, descents, at):
                _step_alone(tree, params, descents, at, bonus, draw, batch.paths)
            else:
                _share_out(tree, params, descents, at, bonus, draw)
                _follow_branches(tree, descents, at, first_branch, batch.paths)
            node.visits += branch.playouts
            if is_forced(tree, branch.node):
                _pass_forced_plies(tree, params, descents, first_branch, batch.paths)
        at += 1


@frequent_kernel
def drop_collisions(tree: Tree, params: KernelParams, descents: Descents) -> None:
    """Count just one of the playouts that have met at an open leaf, since an evaluator has only one thing to say of it.

    Otherwise a single guess would weigh as much as a search of that size.
    """
    for at in range(descents.size[BRANCHES]):
        descents.branches[at].excess = 0
    for at in range(descents.size[BRANCHES] - 1, -1, -1):
        branch = descents.branches[index(at)]
        if not branch.is_last:
            tree.nodes[index(branch.node)].visits -= branch.excess
        elif branch.node == NONE or not tree.nodes[index(branch.node)].is_closed:
            branch.excess = branch.playouts - 1
        branch.playouts -= branch.excess
        if branch.excess and at >= descents.size[ROOTS]:
            parent = descents.branches[index(branch.parent)]
            parent.excess += branch.excess
            for role in range(descents.edges.shape[1]):
                if is_counted(tree, parent.node, role, parent.ply):
                    edge = descents.edges[index(at), role]
                    _visit(tree, params, edge, -min(branch.excess, tree.edges[edge].visits - 1))


@kernel
def retract(tree: Tree, params: KernelParams, descents: Descents) -> None:
    """Undo `descend` for a batch that was not played to its end."""
    for number in range(descents.size[ROOTS], descents.size[BRANCHES]):
        branch = descents.branches[number]
        parent = descents.branches[branch.parent]
        tree.nodes[parent.node].visits = max(1, tree.nodes[parent.node].visits - branch.playouts)
        for role in range(descents.edges.shape[1]):
            if is_counted(tree, parent.node, role, parent.ply):
                edge = descents.edges[number, role]
                _visit(tree, params, edge, -min(branch.playouts, tree.edges[edge].visits))
