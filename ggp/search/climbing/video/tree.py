"""Tree search with short playouts, as the GVG-AI framework has it. A node keeps the one state that it first met."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from ggp.core.engine import Facts
from ggp.runtime.arrays import Bytes, Longs
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import frequent_kernel, helper
from ggp.runtime.memory import paged_zeros
from ggp.runtime.quotas import obtainable_bytes
from ggp.runtime.structs import Int, Struct
from ggp.search.climbing.video.baseline import Baseline
from ggp.search.climbing.video.senses import actions_of
from ggp.vgdl.codes import MOVES, Outcome
from ggp.vgdl.engine import VgdlEngine
from ggp.vgdl.kernels.forward import advance, any_move, any_roll, below, is_playing, load, save, state_bytes
from ggp.vgdl.layout import MAX_STATE_BYTES, World, WorldBox

_EXPLORATION = math.sqrt(2)
_WIN = 1e7
_ROOT = 0
_NO_PARENT = -1
_MOVE_COUNT = len(MOVES)
_NODES = 0
_STORED = 1


class _Node(Struct):
    total: float
    lowest: float
    highest: float
    """The range of the values that have passed through it."""
    visits: int
    start: int
    """Where its state is in the store."""
    parent: Int
    depth: Int
    tried: Int
    untried: Int
    """A bit for each move that has no child yet."""
    children: Annotated[list[Int], _MOVE_COUNT]


_Nodes: TypeAlias = Annotated[Sequence[_Node], 1, _Node.dtype]


class _Tree(NamedTuple):
    nodes: _Nodes
    store: Bytes
    used: Longs
    """How many `_NODES` there are, and how many bytes are `_STORED`."""
    horizon: int


class ShortTreeSearch(Baseline):
    """Each round adds a node, and plays at random from there up to the horizon, which is counted from the root."""

    def __init__(self, engine: VgdlEngine, state: Facts, horizon: int, megabytes: int, seed: int) -> None:
        super().__init__(engine, state, seed, most_ticks_a_round=horizon)
        most_nodes = obtainable_bytes(megabytes) // (_Node.dtype.itemsize + len(self._state)) + 1
        self._nodes = paged_zeros((most_nodes + _MOVE_COUNT,), _Node.dtype)
        # Whatever the memory, there is room for the root and its children.
        store = paged_zeros((most_nodes * len(self._state) + (1 + _MOVE_COUNT) * MAX_STATE_BYTES,), np.uint8)
        self._tree = _Tree(self._nodes, store, np.zeros(2, np.int64), horizon)  # type: ignore[arg-type]

    def _begin(self) -> float:
        _plant(self._box, self._state, self._tree)
        return math.inf

    def _make_rounds(self, count: int) -> int:
        return _grow(self._box, self._tree, count, self._seed)

    def _merits(self) -> dict[int, float]:
        """The visits, or the mean values where all have as many."""
        root = self._nodes[_ROOT]
        moves = [move for move in range(_MOVE_COUNT) if root["tried"] >> move & 1]
        children = self._nodes[root["children"][moves]]
        visits = children["visits"]
        merits = children["total"] / visits if visits.min() == visits.max() else visits
        return dict(zip(moves, merits.tolist(), strict=True))


@helper
def _add_node(world: World, tree: _Tree, parent: int, depth: int) -> int:
    number = tree.used[_NODES]
    node = tree.nodes[number]
    node.total = 0.0
    node.lowest = math.inf
    node.highest = -math.inf
    node.visits = 0
    node.start = tree.used[_STORED]
    node.parent = parent
    node.depth = depth
    node.tried = 0
    node.untried = actions_of(world) if is_playing(world) and depth < tree.horizon else 0
    tree.used[_NODES] += 1
    tree.used[_STORED] = save(world, tree.store, node.start)
    return int(number)


@helper
def _most_urgent_child(tree: _Tree, number: int, seed: Longs) -> int:
    """By UCB1, with the values scaled to the range that the node has seen. Any of the equals."""
    node = tree.nodes[number]
    spread = node.highest - node.lowest
    log_visits = math.log(node.visits + 1)
    best = -math.inf
    chosen = 0
    equals = 0
    moves = node.tried
    while moves:
        child = tree.nodes[node.children[lowest_bit(moves)]]
        mean = (child.total / child.visits - node.lowest) / spread if spread else 0.0
        urgency = mean + _EXPLORATION * math.sqrt(log_visits / child.visits)
        if urgency >= best:
            equals = equals + 1 if urgency == best else 1
            best = urgency
            chosen = chosen if below(seed, equals) else node.children[lowest_bit(moves)]
        moves &= moves - 1
    return chosen


@helper
def _expand(world: World, tree: _Tree, number: int, seed: Longs) -> int:
    """Make an untried move. Returns the new node, or this one if the memory is full."""
    node = tree.nodes[number]
    move = any_move(seed, node.untried)
    advance(world, move, any_roll(seed))
    if tree.used[_NODES] == len(tree.nodes) or tree.used[_STORED] + state_bytes(world) > len(tree.store):
        return number
    node.untried &= ~(1 << move)
    node.tried |= 1 << move
    node.children[move] = _add_node(world, tree, number, node.depth + 1)
    return node.children[move]


@helper
def _play_out(world: World, ticks: int, seed: Longs) -> float:
    for _ in range(ticks):
        if not is_playing(world):
            break
        advance(world, any_move(seed, actions_of(world)), any_roll(seed))
    outcome = world.status.outcome
    return world.status.score + _WIN * (int(outcome == Outcome.WON) - int(outcome == Outcome.LOST))


@helper
def _back_up(tree: _Tree, number: int, value: float) -> None:
    while number != _NO_PARENT:
        node = tree.nodes[number]
        node.visits += 1
        node.total += value
        node.lowest = min(node.lowest, value)
        node.highest = max(node.highest, value)
        number = node.parent


@frequent_kernel
def _plant(box: WorldBox, state: Bytes, tree: _Tree) -> None:
    load(box[0], state, 0)
    tree.used[_NODES] = 0
    tree.used[_STORED] = 0
    _add_node(box[0], tree, _NO_PARENT, 0)


@frequent_kernel
def _grow(box: WorldBox, tree: _Tree, rounds: int, seed: Longs) -> int:
    """Make some rounds. Returns their ticks, where a round that only revisits an ending counts as one."""
    world = box[0]
    ticks = 0
    for _ in range(rounds):
        ticks_before = world.serial
        number = _ROOT
        while tree.nodes[number].tried and not tree.nodes[number].untried:
            number = _most_urgent_child(tree, number, seed)
        leaf = tree.nodes[number]
        load(world, tree.store, leaf.start)
        ticks_left = tree.horizon - leaf.depth
        if leaf.untried:
            number = _expand(world, tree, number, seed)
            ticks_left -= 1
        _back_up(tree, number, _play_out(world, ticks_left, seed))
        ticks += max(1, world.serial - ticks_before)
    return ticks
