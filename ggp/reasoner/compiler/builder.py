"""Making new gates from Python, many at a time. See `aig` for nodes and wires."""

import itertools
from collections.abc import Sequence

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, TRUE, Propnet
from ggp.reasoner.compiler.aig import Aig, and2
from ggp.reasoner.compiler.substitution import aig_like, copy_gates, image_of, images, same_inputs
from ggp.runtime.arrays import Ints, IntTable
from ggp.runtime.jit import inlined, kernel


class TooComplex(Exception):
    """Building would take too many gates or too much time, or there is a cycle in the way."""


class AigBuilder:
    """An and-inverter graph with the inputs of a game."""

    def __init__(self, game: Propnet, most_gates: int, most_work: float) -> None:
        self._game = game
        self.aig = aig_like(game, most_gates)
        self._work_left = most_work
        self.facts = same_inputs(game)[game.fact_nodes]
        self.moves = same_inputs(game)[game.move_nodes]

    def propnet(self, **outputs: Ints) -> Propnet:
        left = self.aig.left
        right = self.aig.right
        size = self.aig.size[0]
        nothing = dict.fromkeys(("goals", "probes", "percepts"), np.zeros(0, np.int32))
        return self._game._replace(
            left=left[:size], right=right[:size], loops=self._game.loops[:0], **(nothing | outputs)
        )

    def copy(self, source: Propnet, outputs: Ints, facts: Ints) -> Ints:
        """What these outputs of the source are, if these wires are its facts."""
        cone = source.cone(outputs)
        image = same_inputs(source)
        self._spend(len(cone), len(cone))
        if (source.right[cone] == FEEDBACK).any():
            raise TooComplex
        image[source.fact_nodes] = facts
        copy_gates(source, cone, self.aig, image, np.empty(len(cone) + 1, np.int32))
        return images(image, outputs)

    def and2(self, one: Ints | int, other: Ints | int) -> Ints:
        one, other = (np.array(wires, np.int32, ndmin=1) for wires in np.broadcast_arrays(one, other))
        self._spend(len(one), len(one))
        _and_each(self.aig, one, other)
        return one

    def or2(self, one: Ints | int, other: Ints | int) -> Ints:
        return self.and2(one ^ 1, other ^ 1) ^ 1

    def or_all(self, wires: Ints) -> int:
        """A balanced tree, so that a change in one wire touches few gates."""
        while len(wires) > 1:
            pairs = len(wires) // 2
            wires = np.append(self.or2(wires[: 2 * pairs : 2], wires[1 : 2 * pairs : 2]), wires[2 * pairs :])
        return int(wires[0]) if len(wires) else FALSE

    def or_each(self, rows: Sequence[Sequence[int]]) -> Ints:
        """The disjunction of each of some lists of wires, as a chain."""
        lengths = np.array(list(map(len, rows)), np.int64)
        wires = np.fromiter(itertools.chain.from_iterable(rows), np.int32)
        starts = lengths.cumsum() - lengths
        results = np.full(len(rows), FALSE, np.int32)
        for place in range(lengths.max(initial=0)):
            longer = np.flatnonzero(lengths > place)
            results[longer] = self.or2(results[longer], wires[starts[longer] + place])
        return results

    def preferring(self, best: Ints, otherwise: Ints) -> Ints:
        """The wires `best` in the states where any of them holds, and `otherwise` in the rest."""
        return self.or2(best, self.and2(otherwise, self.or_all(best) ^ TRUE))

    def any_before(self, wires: Ints) -> Ints:
        """For each of some wires, a wire that holds if any of those before it does."""
        self._spend(len(wires), len(wires))
        earlier = wires.copy()
        _any_before(self.aig, earlier)
        return earlier

    def after_each_move(self, wire: int, moves: Ints, others: Ints, assumed: int) -> Ints:
        """What a wire becomes if one of these moves is made, for each of them.

        `others` gives a wire for every other move. The answers hold only where the wire `assumed` does.
        """
        propnet = self.propnet()
        cone = propnet.cone(np.array([wire], np.int32))
        image = same_inputs(propnet)
        known = same_inputs(propnet)
        _note_consequences(propnet.left, propnet.right, propnet.input_count, assumed, known)
        image[propnet.fact_nodes] = known[propnet.fact_nodes]
        image[propnet.move_nodes] = others
        image[propnet.move_nodes][moves] = FALSE
        self._spend(0, (len(moves) + 1) * len(cone))
        answers = np.empty(len(moves), np.int32)
        variants = np.array([image, image])
        if not _try_each(self.aig, cone, known, variants, moves + np.int32(propnet.move_nodes.start), wire, answers):
            raise TooComplex
        return answers

    def _spend(self, gates: int, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0 or self.aig.size[0] + gates > len(self.aig.left):
            raise TooComplex


@kernel
def _and_each(aig: Aig, one: Ints, other: Ints) -> None:
    for i in range(len(one)):
        one[i] = and2(aig, one[i], other[i])


@kernel
def _any_before(aig: Aig, wires: Ints) -> None:
    none_yet = TRUE
    for i in range(len(wires)):
        any_earlier = none_yet ^ 1
        none_yet = and2(aig, none_yet, wires[i] ^ 1)
        wires[i] = any_earlier


@kernel
def _note_consequences(left: Ints, right: Ints, inputs: int, assumed: int, known: Ints) -> None:
    """Note in `known` what follows from an assumed wire: if a gate holds, so do both of its operands."""
    if assumed > TRUE:
        known[assumed >> 1] = TRUE ^ assumed & 1
    for node in range(assumed >> 1, inputs - 1, -1):
        if known[node] == TRUE:
            for operand in (left[node], right[node]):
                known[operand >> 1] = TRUE ^ operand & 1


@inlined
def _rebuild(aig: Aig, node: int, known: Ints, image: Ints) -> int:
    wire = and2(aig, image_of(image, aig.left[node]), image_of(image, aig.right[node]))
    return image_of(known, wire) if wire >> 1 < len(known) else wire


@kernel
def _try_each(aig: Aig, cone: Ints, known: Ints, images: IntTable, moves: Ints, wire: int, answers: Ints) -> bool:
    """Fill in what a wire becomes after each move. Returns False if the graph has no room for that.

    The first image is for no move at all. The second is rebuilt only where a move makes a difference.
    """
    base = images[0]
    image = images[1]
    for number in range(-1, len(moves)):
        if aig.size[0] + len(cone) > len(aig.left):
            return False
        if number < 0:
            for node in cone:
                base[node] = _rebuild(aig, node, known, base)
                image[node] = base[node]
            continue
        image[moves[number]] = TRUE
        for node in cone:
            one = aig.left[node] >> 1
            other = aig.right[node] >> 1
            is_same = image[one] == base[one] and image[other] == base[other]
            image[node] = base[node] if is_same else _rebuild(aig, node, known, image)
        answers[number] = image_of(image, wire)
        image[moves[number]] = FALSE
    return True
