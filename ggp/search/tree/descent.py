"""The first half of a round of tree search: choosing the paths to a batch of leaves.

A visit is counted at once and its goals later. That "virtual loss" sends the next lanes elsewhere.
"""

from ggp.arrays import IntCube
from ggp.jit import inlined, kernel
from ggp.reasoner.batch import MAX_PLIES, Batch
from ggp.search.tree.policy import Descents, Policy, Root
from ggp.search.tree.selection import best_edge, exploration_bonus, overall_variance, unsolved_edge, value_of_a_draw
from ggp.search.tree.structure import NONE, SEVERAL, Tree, child_of, random_below, refresh
from ggp.sharing import fetch_and_add, prefetch

_VISITS_FOR_ANOTHER_LANE = 256  # One more visit hardly changes a well-tried move, so it takes several lanes at once.
_ONE_AT_RANDOM_IN = 16  # At a mixed root. Otherwise two players can fall into step, and leave pairs of moves untried.
_STEPS_AHEAD = 6
_PREFETCHED_EDGES = 12


@inlined
def is_counted(tree: Tree, node: int, role: int, ply: int) -> bool:
    """Below the root, nobody asks how the other roles' forced moves have done."""
    return bool(role == tree.nodes[node].chooser or ply == 0 or tree.nodes[node].chooser == SEVERAL)


@inlined
def _visit(tree: Tree, edge: int, lanes: int, rave: float) -> None:
    fetch_and_add(tree.edges[edge], "visits", lanes)
    refresh(tree.edges, tree.amaf, edge, rave)


@inlined
def _new_step(descents: Descents, parent: int) -> int:
    number = int(descents.size[0])
    descents.size[0] += 1
    step = descents.steps[number]
    step.parent, step.ply, step.lanes, step.has_news = parent, descents.steps[parent].ply + 1, 0, 0
    return number


@inlined
def _share_out(tree: Tree, policy: Policy, descents: Descents, at: int, bonus: float, draw: float) -> None:
    """Where one player chooses, the lanes that take the same move stay together."""
    node, waiting, first_step = descents.steps[at].node, descents.steps[at].lanes, descents.size[0]
    chooser, is_solved = tree.nodes[node].chooser, tree.nodes[node].is_solved
    first, end = tree.first_edge[node, chooser], tree.first_edge[node, chooser + 1]
    while waiting:
        own = tree.edges[first:end]
        edge = first + (unsolved_edge(own) if is_solved else best_edge(own, policy, bonus, draw))
        lanes = waiting if end - first == 1 else min(waiting, 1 + tree.edges[edge].visits // _VISITS_FOR_ANOTHER_LANE)
        _visit(tree, edge, lanes, policy.rave)
        step = descents.step_of_edge[edge & len(descents.step_of_edge) - 1]
        if not first_step <= step < descents.size[0] or descents.edges[step, chooser] != edge:
            step = descents.step_of_edge[edge & len(descents.step_of_edge) - 1] = _new_step(descents, at)
            for role in range(descents.edges.shape[1]):
                descents.edges[step, role] = edge if role == chooser else tree.first_edge[node, role]
        descents.steps[step].lanes += lanes
        waiting -= lanes
    for role in range(descents.edges.shape[1] if at == 0 else 0):
        if role != chooser:
            _visit(tree, tree.first_edge[node, role], descents.steps[at].lanes, policy.rave)


@inlined
def _scatter(tree: Tree, policy: Policy, root: Root, descents: Descents, at: int, bonus: float, draw: float) -> None:
    """Where several roles choose, or chance does, each lane goes its own way."""
    node, is_mixed = descents.steps[at].node, at == 0 and len(root.joint) > 0
    for _ in range(descents.steps[at].lanes):
        step = _new_step(descents, at)
        descents.steps[step].lanes = 1
        for role in range(descents.edges.shape[1]):
            first, end = tree.first_edge[node, role], tree.first_edge[node, role + 1]
            if role == policy.chance_role or (is_mixed and random_below(descents.plot.seed, _ONE_AT_RANDOM_IN) == 0):
                move = random_below(descents.plot.seed, end - first)
            else:
                move = best_edge(tree.edges[first:end], policy, bonus, draw)
            descents.edges[step, role] = first + move
            if is_counted(tree, node, role, descents.steps[at].ply):
                _visit(tree, first + move, 1, policy.rave)


@inlined
def _take_steps(tree: Tree, descents: Descents, at: int, first_step: int, paths: IntCube) -> None:
    """Give each new step its node and its range of lanes, and those lanes its moves."""
    here = descents.steps[at]
    first_lane = here.first_lane
    for number in range(first_step, descents.size[0]):
        step = descents.steps[number]
        step.node, step.first_lane = child_of(tree, here.node, descents.edges[number]), first_lane
        prefetch(tree.nodes, step.node)
        prefetch(tree.first_edge, step.node)
        for role in range(paths.shape[2]):
            move = tree.edges[descents.edges[number, role]].move
            for lane in range(first_lane, first_lane + step.lanes):
                paths[lane, here.ply, role] = move
        first_lane += step.lanes


@inlined
def _prefetch_edges(tree: Tree, node: int) -> None:
    if node != NONE:
        first = tree.first_edge[node, 0]
        for edge in range(first, min(tree.first_edge[node, -1], first + _PREFETCHED_EDGES), 2):
            prefetch(tree.edges, edge)


@inlined
def _ends_here(tree: Tree, descents: Descents, at: int) -> bool:
    """A solved root is still searched, for a shorter way to the same end."""
    node = descents.steps[at].node
    return bool(node == NONE or (tree.nodes[node].is_closed != 0 and at > 0))


@kernel
def descend(tree: Tree, policy: Policy, root: Root, batch: Batch, descents: Descents, count: int) -> None:
    """Breadth first, so that the waits for memory overlap."""
    variance, draw = overall_variance(root.goals, policy), value_of_a_draw(root.goals, policy)
    start = descents.steps[0]
    start.node, start.lanes, start.has_news, descents.size[0] = tree.header[0].root, count, 0, 1
    at = 0
    while at < descents.size[0]:
        step, first_step = descents.steps[at], descents.size[0]
        if at + _STEPS_AHEAD < first_step:
            _prefetch_edges(tree, descents.steps[at + _STEPS_AHEAD].node)
        if _ends_here(tree, descents, at) or step.ply == batch.paths.shape[1]:
            for lane in range(step.first_lane, step.first_lane + step.lanes):
                batch.path_lengths[lane] = step.ply
                batch.limits[lane] = min(MAX_PLIES, max(policy.cut_ply, step.ply + policy.least_playout))
        else:
            node, bonus = tree.nodes[step.node], exploration_bonus(tree, policy, step.node, variance)
            if node.chooser == SEVERAL or node.chooser == policy.chance_role:
                _scatter(tree, policy, root, descents, at, bonus, draw)
            else:
                _share_out(tree, policy, descents, at, bonus, draw)
            node.visits += step.lanes
            _take_steps(tree, descents, at, first_step, batch.paths)
        at += 1


@kernel
def retract(tree: Tree, policy: Policy, descents: Descents) -> None:
    """Undo `descend` for a batch that was not played to its end."""
    for number in range(1, descents.size[0]):
        step, parent = descents.steps[number], descents.steps[descents.steps[number].parent]
        tree.nodes[parent.node].visits = max(1, tree.nodes[parent.node].visits - step.lanes)
        for role in range(descents.edges.shape[1]):
            if is_counted(tree, parent.node, role, parent.ply):
                _visit(tree, descents.edges[number, role], -step.lanes, policy.rave)
