"""Copying gates with other wires in place of their inputs. Constants fold away, and equal gates merge."""

import numpy as np

from ggp.arrays import Bytes, Ints
from ggp.jit import inlined, kernel
from ggp.reasoner.circuit.foresight import UNKNOWN
from ggp.reasoner.circuit.gates import FALSE, FEEDBACK, TRUE, Graph, both, new_graph, new_node
from ggp.reasoner.circuit.logic import Logic

NO_WIRES = np.zeros(0, np.int32)


def graph_like(logic: Logic, most_gates: int) -> Graph:
    """Empty, with the same inputs."""
    return new_graph(logic.first_move + np.int32(logic.move_nodes.start), most_gates)


def same_inputs(logic: Logic) -> Ints:
    """An *image*: for each node, the wire that stands for it in a copy."""
    return 2 * np.arange(len(logic.left), dtype=np.int32)


def images(image: Ints, wires: Ints) -> Ints:
    return np.asarray(image[wires >> 1] ^ (wires & 1))


def specialise(logic: Logic, cone: Ints, facts: Bytes, legal: Bytes) -> Logic:
    """The step from the states that fit what is known of their facts and legal moves. `cone` is the logic's step."""
    graph, image = graph_like(logic, len(cone)), same_inputs(logic)
    image[logic.fact_nodes] = np.where(facts == UNKNOWN, image[logic.fact_nodes], facts)
    does = image[logic.move_nodes]
    does[legal == FALSE] = FALSE
    for own in map(logic.moves_of, range(len(logic.first_move) - 1)):
        if np.count_nonzero(legal[own]) == 1:
            does[own][legal[own] != FALSE] = TRUE
    loops, sizes = np.zeros_like(logic.loops), np.empty(len(cone) + 1, np.int32)
    copy_gates(logic, cone, graph, image, sizes)
    loops[:] = sizes[np.searchsorted(cone, logic.loops)]
    successors = images(image, logic.next)
    return Logic(
        left=graph.left[: graph.size[0]],
        right=graph.right[: graph.size[0]],
        loops=loops,
        first_move=logic.first_move,
        terminal=images(image, logic.terminal),
        legal=np.where(legal == UNKNOWN, images(image, logic.legal), legal),
        # A fact that is known to stay as it is need not be written.
        next=np.where(successors == image[logic.fact_nodes], same_inputs(logic)[logic.fact_nodes], successors),
        goals=NO_WIRES,
        probes=NO_WIRES,
        percepts=NO_WIRES,
    )


@inlined
def image_of(image: Ints, wire: int) -> int:
    return int(image[wire >> 1] ^ (wire & 1))


@kernel
def copy_gates(logic: Logic, cone: Ints, graph: Graph, image: Ints, sizes: Ints) -> None:
    """`sizes` gets the size of the graph before each gate, and after the last."""
    for place, node in enumerate(cone):
        sizes[place] = graph.size[0]
        if logic.right[node] == FEEDBACK:
            image[node] = 2 * new_node(graph, FALSE, FEEDBACK)
        else:
            image[node] = both(graph, image_of(image, logic.left[node]), image_of(image, logic.right[node]))
    sizes[len(cone)] = graph.size[0]
    for node in cone:
        if logic.right[node] == FEEDBACK:
            graph.left[image[node] >> 1] = image_of(image, logic.left[node])
