"""Making the nodes at which searches start. A root has an edge for every move."""

from ggp.runtime.arrays import Floats, FloatTable, Ints, IntTable, Longs
from ggp.runtime.jit import inlined, kernel
from ggp.search.mcts.expansion import Hints
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.priors import Choices, add_ordered_node
from ggp.search.mcts.proofs import tighten
from ggp.search.mcts.tree import NONE, REST, Arena, Tree, add_node, move_count, seed_amaf


@kernel
def plant_roots(
    tree: Tree, arena: Arena, ply: int, counts: IntTable, moves: Ints, values: FloatTable, hints: Hints, roots: Longs
) -> None:
    """Make a node for each of some states, given their legal moves and a guess at their values."""
    first = 0
    for state in range(len(counts)):
        end = first + move_count(counts[state])
        if len(tree.priors) and end > first:
            choices = Choices(counts[state], moves[first:end], hints.priors[first:end])
            root = add_ordered_node(tree, arena, hints.sorter, ply, choices, NONE)
        else:
            root = add_node(tree, arena, ply, counts[state], moves[first:end], False)
        roots[state] = root
        if root != NONE:
            for role in range(values.shape[1]):
                tree.means[root, role] = values[state, role]
            seed_amaf(tree, root, hints.move_values)
        first = end


@inlined
def _take_edge(tree: Tree, old: int, first: int, end: int) -> bool:
    """Put an old edge first among some new ones, in place of that for its move. False if there is none for it."""
    for number in range(first, end):
        if tree.edges[number].move == tree.edges[old].move:
            prior = tree.priors[number]
            for place in range(number, first, -1):
                _copy_edge(tree, place - 1, place)
            _copy_edge(tree, old, first)
            tree.priors[first] = prior
            return True
    return False


@inlined
def _copy_edge(tree: Tree, source: int, target: int) -> None:
    tree.edges[target] = tree.edges[source]
    tree.priors[target] = tree.priors[source]
    if len(tree.amaf):
        tree.amaf[target, 0] = tree.amaf[source, 0]
        tree.amaf[target, 1] = tree.amaf[source, 1]


@kernel
def inherit(tree: Tree, params: KernelParams, root: int, split: int, bounds: Floats) -> None:
    """Give a new root the tried edges of a split node for the same state, and of the node for its rest."""
    chooser = tree.nodes[root].chooser
    first = tree.first_edge[root, chooser]
    tree.nodes[root].visits = tree.nodes[split].visits
    tree.nodes[root].variance = tree.nodes[split].variance
    for role in range(tree.means.shape[1]):
        tree.means[root, role] = tree.means[split, role]
    node = split
    while node != NONE:
        rest = NONE
        for old in range(tree.first_edge[node, chooser], tree.first_edge[node, chooser + 1]):
            if tree.edges[old].move == REST:
                rest = tree.edges[old].child
            elif tree.edges[old].visits:
                first += _take_edge(tree, old, first, tree.first_edge[root, chooser + 1])
        node = rest
    if params.solver:
        tighten(tree, params, root, bounds)
