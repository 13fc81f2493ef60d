"""The nodes that alpha-beta has generated, and the line that it is on.

The children of a node stand together, as a matrix: a row for each of our *moves*, and in it the others' *answers*.
A child's *number* is its place there. The tree only saves making states again, so most of it can go at any time.
"""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import Doubles, Ints, IntTable, Longs
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import frequent_kernel, inlined, kernel
from ggp.runtime.memory import paged_zeros
from ggp.search.options import MAX_DEPTH

NONE = -1
WIDE = 4096
"""A node with so many children gets them a few at a time, and unsorted."""

# What a frame is expected to show: that no move is good enough, that the first is too good, or its exact value.
FAILS_LOW = 1
FAILS_HIGH = 2
EXACT = 3

# The entries of `GameTree.counts`.
SIZE, PLY, VISITS, ESTIMATES = range(4)

NODE = np.dtype(
    [
        ("key", np.int64),
        ("value", np.float64),  # Our goal if the game is over, and otherwise an estimate.
        ("move", np.int32),  # Our part of the joint move that leads to it.
        ("moves", np.int32),  # The rows and columns of its children; 0 if the game is over.
        ("answers", np.int32),
        ("first_child", np.int32),  # Or NONE.
        ("ranked_move", np.int32),  # In child n: the row that is n-th best.
        ("ranked_answer", np.int32),  # In the n-th child of a row: the column that is n-th best there.
    ]
)
FRAME = np.dtype(
    [
        *((name, np.float64) for name in ("alpha", "beta", "best_value", "worst_value")),
        *((name, np.int64) for name in ("node", "depth", "expects", "estimates")),  # As when it was opened.
        *((name, np.int64) for name in ("move", "answer")),  # How many of each have been tried.
        *((name, np.int64) for name in ("child", "worst", "best", "first")),  # Children. `first` may be NONE.
        *((name, np.int64) for name in ("first_move", "first_answer")),  # The ranks of `first`; NONE until needed.
        *((name, np.int64) for name in ("own_move", "best_move")),  # Our moves to `child` and `best`.
        *((name, np.int64) for name in ("made_from", "made_to")),  # In a wide node: the numbers that are in the tree.
    ]
)
Nodes: TypeAlias = Annotated[NDArray[np.void], 1, NODE]
Frames: TypeAlias = Annotated[NDArray[np.void], 1, FRAME]


class GameTree(NamedTuple):
    """Nodes, with the root first, and a frame for each ply of the line."""

    nodes: Nodes
    frames: Frames
    counts: Longs


class NewNodes(NamedTuple):
    """States that are to join the tree. Those with the same parent stand together."""

    parents: Ints
    moves: Ints
    legal_counts: IntTable
    keys: Longs
    values: Doubles


def new_tree(room: int) -> GameTree:
    """An empty tree."""
    return GameTree(paged_zeros((room,), NODE), np.zeros(MAX_DEPTH, FRAME), np.zeros(4, np.int64))


@inlined
def width_of(nodes: Nodes, node: int) -> int:
    """How many children a node has, whether or not they have been made."""
    return int(nodes[index(node)].moves) * int(nodes[index(node)].answers)


@inlined
def ranks_of(nodes: Nodes, node: int, number: int) -> tuple[int, int]:
    """The ranks of a child's move and answer. For a number that is no child's, such as NONE, those of the best."""
    if not 0 <= number < width_of(nodes, node):
        return 0, 0
    first = nodes[node].first_child
    row, column = divmod(number, nodes[node].answers)
    move = 0
    answer = 0
    while nodes[index(first + move)].ranked_move != row:
        move += 1
    while nodes[index(first + number - column + answer)].ranked_answer != column:
        answer += 1
    return move, answer


@inlined
def _promoted(tried: int, first: int) -> int:
    """The rank that comes after so many others, if one rank is moved to the front."""
    return first if tried == 0 else tried - (tried <= first)


@inlined
def child_after(nodes: Nodes, node: int, moves: int, answers: int, first_move: int, first_answer: int) -> int:
    """The number of the child to try after so many moves and answers, if the one with the given ranks comes first."""
    own = nodes[index(node)]
    answer = answers if moves else _promoted(answers, first_answer)
    row = nodes[index(own.first_child + _promoted(moves, first_move))].ranked_move * own.answers
    return int(row + nodes[index(own.first_child + row + answer)].ranked_answer)


@frequent_kernel
def add_nodes(tree: GameTree, new: NewNodes, role: int) -> None:
    """Append new nodes, for which there must be room. The root has NONE for its parent."""
    for row in range(len(new.parents)):
        node = tree.nodes[index(tree.counts[SIZE] + row)]
        answers = 1
        for other in range(new.legal_counts.shape[1]):
            answers = min(answers * (1 if other == role else new.legal_counts[row, other]), 2**31 - 1)
        node.key = new.keys[row]
        node.value = new.values[row]
        node.move = new.moves[row]
        node.first_child = NONE
        node.moves = new.legal_counts[row, role] if answers else 0
        node.answers = answers
        if new.parents[row] != NONE and tree.nodes[index(new.parents[row])].first_child == NONE:
            tree.nodes[index(new.parents[row])].first_child = tree.counts[SIZE] + row
    tree.counts[SIZE] += len(new.parents)


@inlined
def _rank_answers(row: Nodes, by_value: bool) -> None:
    """Rank the answers to one move by insertion sort, the worst for us first."""
    for column in range(len(row)):
        rank = column
        while by_value and rank and row[index(row[index(rank - 1)].ranked_answer)].value > row[column].value:
            row[index(rank)].ranked_answer = row[index(rank - 1)].ranked_answer
            rank -= 1
        row[index(rank)].ranked_answer = column


@inlined
def _worth(children: Nodes, start: int) -> float:
    """The value of the row of children at `start`, which is that of its best answer."""
    return float(children[index(start + children[index(start)].ranked_answer)].value)


@frequent_kernel
def rank_children(nodes: Nodes, parents: Ints, by_value: bool) -> None:
    """Move ordering: rank the moves and answers of some nodes, the best first. Equals keep their order."""
    for parent in parents:
        children = nodes[nodes[parent].first_child :]
        answers = nodes[parent].answers
        for row in range(nodes[parent].moves):
            _rank_answers(children[row * answers : (row + 1) * answers], by_value)
            rank = row
            worth = _worth(children, row * answers)
            while by_value and rank and _worth(children, children[index(rank - 1)].ranked_move * answers) < worth:
                children[index(rank)].ranked_move = children[index(rank - 1)].ranked_move
                rank -= 1
            children[index(rank)].ranked_move = row


@kernel
def keep_the_line(tree: GameTree, sources: Ints) -> None:
    """Drop all but the root and the children of the frames' nodes. `sources` gets the place that each had before."""
    nodes = tree.nodes
    size = 1
    shift = 0
    sources[0] = 0
    first = nodes[0].first_child
    for ply in range(tree.counts[PLY] + 1):
        frame = tree.frames[ply]
        frame.node -= shift
        if first == NONE:
            break
        count = width_of(nodes, frame.node) if width_of(nodes, frame.node) < WIDE else frame.made_to - frame.made_from
        nodes[frame.node].first_child = size
        shift = first - size
        following = nodes[tree.frames[ply + 1].node].first_child if ply < tree.counts[PLY] else NONE
        for child in range(first, first + count):
            nodes[size] = nodes[child]
            sources[size] = child
            nodes[size].first_child = NONE
            size += 1
        first = following
    tree.counts[SIZE] = size
