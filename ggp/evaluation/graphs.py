"""Coloured graphs, and matching one onto another by colour refinement."""

import zlib
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Longs, Words
from ggp.runtime.limit import UNLIMITED, Limit


class Graph(NamedTuple):
    """Nodes with colours, and directed edges with labels."""

    colours: Words  # [node]
    sources: Longs  # [edge]
    targets: Longs
    labels: Longs


class GraphBuilder:
    """Numbers nodes by their keys, in the order in which they are met."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self._colours: list[int] = []
        self._edges: list[tuple[int, int, int]] = []

    def node(self, colour: str, key: Hashable = None) -> int:
        """The node with this key. Without one, it is a new node."""
        if key not in self.numbers:
            self._colours.append(zlib.crc32(colour.encode("utf-8", "replace")))
        number = len(self._colours) - 1
        return number if key is None else self.numbers.setdefault(key, number)

    def edge(self, source: int, target: int, label: int) -> None:
        self._edges.append((source, target, label))

    def graph(self) -> Graph:
        return Graph(np.array(self._colours, np.uint64), *np.array(self._edges, np.int64).reshape(-1, 3).T)


def guess_isomorphism(
    one: Graph, other: Graph, rng: np.random.Generator, most_choices: int, limit: Limit = UNLIMITED
) -> Longs | None:
    """The image of each node of one graph in the other, or None. It is no proof: see `is_isomorphism`.

    Where colours leave a choice, it is made at random. After `most_choices`, alike nodes are paired in their order.
    """
    colours = refined(one, one.colours, limit)
    their_colours = refined(other, other.colours, limit)
    for choice in range(most_choices + 1):
        if limit.is_up or not np.array_equal(np.sort(colours), np.sort(their_colours)):
            return None
        distinct, counts = np.unique(colours, return_counts=True)
        if choice == most_choices or len(distinct) == len(colours):
            break
        colour = distinct[counts.argmax()]
        colours[np.flatnonzero(colours == colour)[0]] = choice
        their_colours[rng.choice(np.flatnonzero(their_colours == colour))] = choice
        colours = refined(one, colours, limit)
        their_colours = refined(other, their_colours, limit)
    images = np.empty(len(colours), np.int64)
    images[np.argsort(colours, kind="stable")] = np.argsort(their_colours, kind="stable")
    return images


def is_isomorphism(one: Graph, other: Graph, images: Longs) -> bool:
    """Whether the images have the same colours, and the same edges among them."""
    edges = zip(images[one.sources].tolist(), images[one.targets].tolist(), one.labels.tolist(), strict=True)
    their_edges = zip(other.sources.tolist(), other.targets.tolist(), other.labels.tolist(), strict=True)
    return np.array_equal(one.colours, other.colours[images]) and sorted(edges) == sorted(their_edges)


def refined(graph: Graph, colours: Words, limit: Limit) -> Words:
    """Mix each node's colour with its neighbours', until that tells no more of them apart or the time is up."""
    labels = graph.labels.astype(np.uint64)
    classes = 0
    forwards = _mixed(2 * labels + 1) | 1
    backwards = _mixed(2 * labels + 2) | 1
    while True:
        earlier = classes
        classes = int(np.count_nonzero(np.diff(np.sort(colours)))) + 1
        if classes <= earlier or limit.is_up:
            return colours
        before = _mixed(colours)
        colours = before.copy()
        np.add.at(colours, graph.sources, before[graph.targets] * forwards)
        np.add.at(colours, graph.targets, before[graph.sources] * backwards)


def _mixed(numbers: Words) -> Words:
    """The finaliser of SplitMix64."""
    numbers = numbers + np.uint64(0x9E3779B97F4A7C15)
    numbers = (numbers ^ numbers >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ numbers >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(numbers ^ numbers >> 31)
