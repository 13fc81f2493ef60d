"""Making new gates from Python, many at a time. See `gates` for nodes and wires."""

import numpy as np

from ggp.arrays import Ints, IntTable
from ggp.jit import inlined, kernel
from ggp.reasoner.circuit.gates import FALSE, FEEDBACK, TRUE, Graph, both
from ggp.reasoner.circuit.logic import Logic
from ggp.reasoner.circuit.substitution import copy_gates, graph_like, image_of, images, same_inputs


class TooComplex(Exception):
    """It would take too many gates or too much time, or there is a cycle in the way."""


class Workbench:
    """A graph with the inputs of a game."""

    def __init__(self, game: Logic, most_gates: int, most_work: float) -> None:
        self._game = game
        self._graph = graph_like(game, most_gates)
        self._work_left = most_work
        self.facts, self.moves = same_inputs(game)[game.fact_nodes], same_inputs(game)[game.move_nodes]

    def logic(self, **outputs: Ints) -> Logic:
        left, right, size = self._graph.left, self._graph.right, self._graph.size[0]
        nothing = dict.fromkeys(("goals", "probes", "percepts"), np.zeros(0, np.int32))
        return self._game._replace(
            left=left[:size], right=right[:size], loops=self._game.loops[:0], **(nothing | outputs)
        )

    def copy(self, source: Logic, outputs: Ints, facts: Ints) -> Ints:
        """What these outputs of the source are, if these wires are its facts."""
        cone, image = source.cone(outputs), same_inputs(source)
        self._spend(len(cone), len(cone))
        if (source.right[cone] == FEEDBACK).any():
            raise TooComplex
        image[source.fact_nodes] = facts
        copy_gates(source, cone, self._graph, image, np.empty(len(cone) + 1, np.int32))
        return images(image, outputs)

    def both(self, one: Ints | int, other: Ints | int) -> Ints:
        one, other = (np.array(wires, np.int32, ndmin=1) for wires in np.broadcast_arrays(one, other))
        self._spend(len(one), len(one))
        _both(self._graph, one, other)
        return one

    def either(self, one: Ints | int, other: Ints | int) -> Ints:
        return self.both(one ^ 1, other ^ 1) ^ 1

    def any_of(self, wires: Ints) -> int:
        """A balanced tree, so that a change in one wire touches few gates."""
        while len(wires) > 1:
            pairs = len(wires) // 2
            wires = np.append(self.either(wires[: 2 * pairs : 2], wires[1 : 2 * pairs : 2]), wires[2 * pairs :])
        return int(wires[0]) if len(wires) else FALSE

    def any_before(self, wires: Ints) -> Ints:
        self._spend(len(wires), len(wires))
        _any_before(self._graph, earlier := wires.copy())
        return earlier

    def after_each_move(self, wire: int, moves: Ints, others: Ints, assumed: int) -> Ints:
        """What a wire becomes if one of these moves is made, for each of them.

        `others` gives a wire for every other move. The answers hold only where the wire `assumed` does.
        """
        logic = self.logic()
        cone, image = logic.cone(np.array([wire], np.int32)), same_inputs(logic)
        known = same_inputs(logic)
        _note_consequences(logic.left, logic.right, logic.input_count, assumed, known)
        image[logic.fact_nodes], image[logic.move_nodes] = known[logic.fact_nodes], others
        image[logic.move_nodes][moves] = FALSE
        self._spend(0, (len(moves) + 1) * len(cone))
        answers = np.empty(len(moves), np.int32)
        variants = np.array([image, image])
        if not _try_each(self._graph, cone, known, variants, moves + np.int32(logic.move_nodes.start), wire, answers):
            raise TooComplex
        return answers

    def _spend(self, gates: int, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0 or self._graph.size[0] + gates > len(self._graph.left):
            raise TooComplex


@kernel
def _both(graph: Graph, one: Ints, other: Ints) -> None:
    for i in range(len(one)):
        one[i] = both(graph, one[i], other[i])


@kernel
def _any_before(graph: Graph, wires: Ints) -> None:
    none_yet = TRUE
    for i in range(len(wires)):
        wires[i], none_yet = none_yet ^ 1, both(graph, none_yet, wires[i] ^ 1)


@kernel
def _note_consequences(left: Ints, right: Ints, inputs: int, assumed: int, known: Ints) -> None:
    """Both operands of a gate that holds hold too."""
    if assumed > TRUE:
        known[assumed >> 1] = TRUE ^ assumed & 1
    for node in range(assumed >> 1, inputs - 1, -1):
        if known[node] == TRUE:
            for operand in (left[node], right[node]):
                known[operand >> 1] = TRUE ^ operand & 1


@inlined
def _rebuild(graph: Graph, node: int, known: Ints, image: Ints) -> int:
    wire = both(graph, image_of(image, graph.left[node]), image_of(image, graph.right[node]))
    return image_of(known, wire) if wire >> 1 < len(known) else wire


@kernel
def _try_each(graph: Graph, cone: Ints, known: Ints, images: IntTable, moves: Ints, wire: int, answers: Ints) -> bool:
    """The first image is for no move at all. The second differs from it only where a move makes a difference."""
    base, image = images[0], images[1]
    for number in range(-1, len(moves)):
        if graph.size[0] + len(cone) > len(graph.left):
            return False
        if number < 0:
            for node in cone:
                base[node] = image[node] = _rebuild(graph, node, known, base)
            continue
        image[moves[number]] = TRUE
        for node in cone:
            one, other = graph.left[node] >> 1, graph.right[node] >> 1
            is_same = image[one] == base[one] and image[other] == base[other]
            image[node] = base[node] if is_same else _rebuild(graph, node, known, image)
        answers[number], image[moves[number]] = image_of(image, wire), FALSE
    return True
