"""The trees of best-first minimax, in arrays: one tree for a player, or one for each game of self-play.

Every node has a value for each role. A leaf has its evaluation, and an inner node the values of the child that is best
for the role that moves. Where chance moves, or several roles at once, it has the mean of its children by their chances.
A node's children stand together, somewhere after it.
"""

import math
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.evaluation.movers import OVER
from ggp.runtime.arrays import Doubles, Floats, FloatTable, Ints, IntTable, Longs, WordTable
from ggp.runtime.jit import helper, inlined, kernel
from ggp.runtime.memory import paged_zeros

NONE = -1

NODE = np.dtype(
    [
        ("parent", np.int32),
        ("first_child", np.int32),
        ("children", np.int32),
        ("visits", np.int32),
        ("chance", np.float32),  # The probability of its joint move, if its parent takes a mean.
        ("mover", np.int16),
        ("is_solved", np.uint8),
        ("is_waiting", np.uint8),  # It has been selected, and its children are being made.
    ]
)
Nodes: TypeAlias = Annotated[NDArray[np.void], 1, NODE]

_DISCOUNT = 1e-3  # In half points for each ply, so that a win is best soon and a loss late.
_RESPONSES = 8  # Rounds of fictitious play.
_SHARPNESS = 12.0  # The inverse temperature of a response's softmax.


class Forest(NamedTuple):
    """The nodes, with the roots first."""

    nodes: Nodes
    values: FloatTable  # [node, role]
    moves: IntTable  # [node, role]: the joint move that leads to it
    states: WordTable  # [node, word]
    size: Longs  # [0]: the number of nodes
    winning_values: Floats  # [role]: a solved child with more solves its parent. Infinite if none can.
    half_a_point: float  # As a value. Solved children that are closer count as equal.


class Leaves(NamedTuple):
    """New nodes. Those with the same parent stand together."""

    parents: Ints
    moves: IntTable
    states: WordTable
    movers: Ints
    values: FloatTable


class MoveTallies(NamedTuple):
    """Room to weigh the moves of one state in. Each has an entry for every move of the game."""

    chances: Doubles
    totals: Doubles
    weights: Doubles
    chance_role: int


def node_bytes(roles: int, words: int) -> int:
    """The memory that a node takes."""
    return NODE.itemsize + 8 * roles + 8 * words


def new_forest(room: int, words: int, winning_values: Floats, half_a_point: float) -> Forest:
    """An empty forest, which takes memory only as it grows."""
    by_role = (room, len(winning_values))
    values = paged_zeros(by_role, np.float32)
    moves = paged_zeros(by_role, np.int32)
    states = paged_zeros((room, words), np.uint64)
    return Forest(
        paged_zeros((room,), NODE), values, moves, states, np.zeros(1, np.int64), winning_values, half_a_point
    )


@inlined
def _most_urgent_child(forest: Forest, parent: int, exploration: float) -> int:
    """The best child, with a bonus for few visits. NONE if all are solved or waiting."""
    node = forest.nodes[parent]
    best = NONE
    most = -np.inf
    bonus = exploration * math.sqrt(math.log(node["visits"] + 1))
    for child in range(node["first_child"], node["first_child"] + node["children"]):
        own = forest.nodes[child]
        if own["is_solved"] or own["is_waiting"]:
            continue
        if node["mover"] < forest.values.shape[1]:
            own_bonus = bonus / math.sqrt(own["visits"] + 1) if own["visits"] else bonus
            urgency = forest.values[child, node["mover"]] + own_bonus
        else:
            urgency = own["chance"] / (own["visits"] + 1)
        if urgency > most:
            best = child
            most = urgency
    return best


@kernel
def select(forest: Forest, roots: Ints, exploration: float, leaves: Ints) -> int:
    """Go down once from each of these roots, and list the leaves that are reached. Returns how many they are."""
    count = 0
    for root in roots:
        at = NONE if forest.nodes[root]["is_solved"] or forest.nodes[root]["is_waiting"] else int(root)
        while at != NONE and forest.nodes[at]["children"]:
            forest.nodes[at]["visits"] += 1
            at = _most_urgent_child(forest, at, exploration)
        if at != NONE:
            forest.nodes[at]["visits"] += 1
            forest.nodes[at]["is_waiting"] = True
            leaves[count] = at
            count += 1
    return count


@inlined
def _respond(forest: Forest, first: int, end: int, role: int, tallies: MoveTallies, share: float) -> None:
    """Shift a share of a role's chances towards the moves that do well against the others' chances."""
    moves = forest.moves
    chances = tallies.chances
    totals = tallies.totals
    weights = tallies.weights
    for child in range(first, end):
        totals[moves[child, role]] = 0
        weights[moves[child, role]] = 0
    for child in range(first, end):
        totals[moves[child, role]] += forest.nodes[child]["chance"] * forest.values[child, role]
        weights[moves[child, role]] += forest.nodes[child]["chance"]
    whole = 0.0
    for child in range(first, end):
        move = moves[child, role]
        chances[move] = math.exp(_SHARPNESS * totals[move] / weights[move])
        whole += chances[move] * forest.nodes[child]["chance"] / weights[move]
    for child in range(first, end):
        move = moves[child, role]
        node = forest.nodes[child]
        node["chance"] = node["chance"] * (1 - share + share * chances[move] / whole / weights[move])


@helper
def _set_chances(forest: Forest, parent: int, tallies: MoveTallies) -> None:
    """Set the chances of a node's children by smooth fictitious play. The role of chance stays uniform."""
    first = forest.nodes[parent]["first_child"]
    count = forest.nodes[parent]["children"]
    for child in range(first, first + count):
        forest.nodes[child]["chance"] = 1 / count
    for response in range(_RESPONSES):
        for role in range(forest.values.shape[1]):
            if role != tallies.chance_role:
                _respond(forest, first, first + count, role, tallies, 1 / (response + 2))


@inlined
def _over_ties(forest: Forest, parent: int, best: int, role: int) -> float:
    """A role's value, if the mover draws among the solved children that are as good for it as the best."""
    node = forest.nodes[parent]
    values = forest.values
    ties = 0
    total = 0.0
    if forest.nodes[best]["is_solved"]:
        for child in range(node["first_child"], node["first_child"] + node["children"]):
            if (
                forest.nodes[child]["is_solved"]
                and values[child, node["mover"]] > values[best, node["mover"]] - forest.half_a_point
            ):
                difference = values[child, role] - values[best, role]
                ties += 1
                if abs(difference) > forest.half_a_point:
                    total += difference
    return float(values[best, role] + total / max(ties, 1))


@inlined
def _take_best(forest: Forest, parent: int) -> bool:
    """Give a node the values of its mover's best child. Returns whether anything has changed."""
    node = forest.nodes[parent]
    values = forest.values
    mover = node["mover"]
    best = node["first_child"]
    are_all_solved = True
    for child in range(node["first_child"], node["first_child"] + node["children"]):
        are_all_solved &= forest.nodes[child]["is_solved"] != 0
        if values[child, mover] > values[best, mover]:
            best = child
    is_won = forest.nodes[best]["is_solved"] != 0 and values[best, mover] > forest.winning_values[mover]
    has_changed = are_all_solved or is_won
    node["is_solved"] = has_changed
    for role in range(values.shape[1]):
        value = np.float32(1 - _DISCOUNT * forest.half_a_point) * np.float32(_over_ties(forest, parent, best, role))
        has_changed |= values[parent, role] != value
        values[parent, role] = value
    return bool(has_changed)


@inlined
def _take_mean(forest: Forest, parent: int) -> bool:
    """Give a node the mean of its children's values.

    Such a node is never solved: its chances are guesses, and its children may be a sample.
    """
    node = forest.nodes[parent]
    for role in range(forest.values.shape[1]):
        mean = 0.0
        for child in range(node["first_child"], node["first_child"] + node["children"]):
            mean += forest.nodes[child]["chance"] * forest.values[child, role]
        forest.values[parent, role] = mean
    return True


@inlined
def _back_up(forest: Forest, at: int) -> None:
    while at != NONE:
        is_mean = forest.nodes[at]["mover"] == forest.values.shape[1]
        has_changed = _take_mean(forest, at) if is_mean else _take_best(forest, at)
        at = forest.nodes[at]["parent"] if has_changed else NONE


@inlined
def _append(forest: Forest, leaves: Leaves, leaf: int) -> None:
    at = forest.size[0]
    forest.size[0] += 1
    node = forest.nodes[at]
    node["parent"] = leaves.parents[leaf]
    node["children"] = 0
    node["visits"] = 0
    node["is_waiting"] = False
    node["mover"] = leaves.movers[leaf]
    node["is_solved"] = leaves.movers[leaf] == OVER
    for role in range(leaves.values.shape[1]):
        forest.values[at, role] = leaves.values[leaf, role]
        forest.moves[at, role] = leaves.moves[leaf, role]
    for word in range(leaves.states.shape[1]):
        forest.states[at, word] = leaves.states[leaf, word]


@inlined
def _adopt(forest: Forest, parent: int, children: int, tallies: MoveTallies) -> None:
    """Make the last nodes of the forest the children of a parent, and back their values up."""
    node = forest.nodes[parent]
    node["first_child"] = forest.size[0] - children
    node["children"] = children
    node["is_waiting"] = False
    if node["mover"] == forest.values.shape[1]:
        _set_chances(forest, parent, tallies)
    _back_up(forest, parent)


@kernel
def attach(forest: Forest, leaves: Leaves, tallies: MoveTallies) -> None:
    """Add the leaves, and back their values up. There must be room for them. A leaf without a parent is a root."""
    parents = leaves.parents
    first = 0
    for leaf in range(len(parents)):
        _append(forest, leaves, leaf)
        is_last_child = leaf + 1 == len(parents) or parents[leaf + 1] != parents[leaf]
        if is_last_child and parents[leaf] != NONE:
            _adopt(forest, parents[leaf], leaf + 1 - first, tallies)
            first = leaf + 1


@kernel
def choose_children(forest: Forest, roots: Ints, lots: Doubles, trust: float, chosen: Ints) -> None:
    """For each root, the child to play: the best, or where it takes a mean, the one that a lot from 0 to 1 falls on.

    A value that few visits stand behind is more often luck, so each doubling of the visits is worth a little `trust`.
    """
    for at in range(len(roots)):
        node = forest.nodes[roots[at]]
        most = -np.inf
        lot = lots[at]
        for child in range(node["first_child"], node["first_child"] + node["children"]):
            own = forest.nodes[child]
            if node["mover"] == forest.values.shape[1]:
                worth = child if lot >= 0 else -np.inf
                lot -= own["chance"]
            else:
                doubt = 0 if own["is_solved"] else math.log2((node["visits"] + 1) / (own["visits"] + 1))
                worth = forest.values[child, node["mover"]] - trust * doubt
            if worth > most:
                chosen[at] = child
                most = worth


@inlined
def _move_node(forest: Forest, source: int, target: int) -> None:
    forest.nodes[target] = forest.nodes[source]
    for role in range(forest.values.shape[1]):
        forest.values[target, role] = forest.values[source, role]
        forest.moves[target, role] = forest.moves[source, role]
    for word in range(forest.states.shape[1]):
        forest.states[target, word] = forest.states[source, word]


@kernel
def prune(forest: Forest, root: int, least_visits: int, places: Ints) -> None:
    """Keep only the tree below a node, which becomes node 0. `places` is room for a number for each node.

    A node with too few visits loses its children, and keeps the values that they gave it.
    """
    size = 0
    for at in range(root, forest.size[0]):
        parent = forest.nodes[at]["parent"]
        parent = places[parent] if at != root and parent >= root else NONE
        places[at] = NONE
        if at == root or (parent != NONE and forest.nodes[parent]["children"]):
            _move_node(forest, at, size)
            node = forest.nodes[size]
            if parent != NONE and forest.nodes[parent]["first_child"] == at:
                forest.nodes[parent]["first_child"] = size
            node["parent"] = parent
            node["is_waiting"] = False
            places[at] = size
            size += 1
            if at != root and node["visits"] < least_visits:
                node["children"] = 0
    forest.size[0] = size
