"""Copying gates with other wires in place of their inputs. Constants fold away, and equal gates merge."""

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, TRUE, UNKNOWN, Propnet
from ggp.reasoner.compiler.aig import Aig, and2, new_aig, new_node
from ggp.runtime.arrays import Bytes, Ints
from ggp.runtime.jit import inlined, kernel

NO_WIRES = np.zeros(0, np.int32)
OUTPUTS = ("terminal", "legal", "next", "goals", "probes", "percepts")


def aig_like(propnet: Propnet, most_gates: int) -> Aig:
    """An empty graph with the inputs of a propnet."""
    return new_aig(propnet.first_move + np.int32(propnet.move_nodes.start), most_gates)


def same_inputs(propnet: Propnet) -> Ints:
    """The identity image. An *image* has, for each node, the wire that stands for it in a copy."""
    return 2 * np.arange(len(propnet.left), dtype=np.int32)


def images(image: Ints, wires: Ints) -> Ints:
    """The wires that stand for these in a copy."""
    return np.asarray(image[wires >> 1] ^ (wires & 1))


def specialise(propnet: Propnet, cone: Ints, facts: Bytes, legal: Bytes, holding: Ints = NO_WIRES) -> Propnet:
    """The propnet for the states that fit what is known of their facts and legal moves, without its percepts.

    `cone` has the gates of all the other outputs. The wires `holding` are known to hold as well.
    """
    aig = aig_like(propnet, len(cone))
    image = same_inputs(propnet)
    image[propnet.fact_nodes] = np.where(facts == UNKNOWN, image[propnet.fact_nodes], facts)
    does = image[propnet.move_nodes]
    does[legal == FALSE] = FALSE
    for own in map(propnet.moves_of, range(len(propnet.first_move) - 1)):
        if np.count_nonzero(legal[own]) == 1:
            does[own][legal[own] != FALSE] = TRUE
    image[holding >> 1] = TRUE ^ holding & 1
    special = copied(propnet, cone[~np.isin(cone, holding >> 1)], aig, image)
    return special._replace(
        legal=np.where(legal == UNKNOWN, special.legal, legal),
        # A fact that is known to stay as it is need not be written.
        next=np.where(
            special.next == image[propnet.fact_nodes], same_inputs(propnet)[propnet.fact_nodes], special.next
        ),
        percepts=NO_WIRES,
    )


def copied(propnet: Propnet, cone: Ints, aig: Aig, image: Ints) -> Propnet:
    """The propnet with some of its gates copied into a graph. The image must have all else that the outputs need."""
    sizes = np.empty(len(cone) + 1, np.int32)
    copy_gates(propnet, cone, aig, image, sizes)
    return Propnet(
        left=aig.left[: aig.size[0]],
        right=aig.right[: aig.size[0]],
        loops=sizes[np.searchsorted(cone, propnet.loops)],
        first_move=propnet.first_move,
        **{name: images(image, getattr(propnet, name)) for name in OUTPUTS},
    )


@inlined
def image_of(image: Ints, wire: int) -> int:
    """The wire that stands for this one in a copy."""
    return int(image[wire >> 1] ^ (wire & 1))


@kernel
def copy_gates(propnet: Propnet, cone: Ints, aig: Aig, image: Ints, sizes: Ints) -> None:
    """Copy gates into a graph. `sizes` gets the size of the graph before each gate, and after the last."""
    for place, node in enumerate(cone):
        sizes[place] = aig.size[0]
        if propnet.right[node] == FEEDBACK:
            image[node] = 2 * new_node(aig, FALSE, FEEDBACK)
        else:
            image[node] = and2(aig, image_of(image, propnet.left[node]), image_of(image, propnet.right[node]))
    sizes[len(cone)] = aig.size[0]
    for node in cone:
        if propnet.right[node] == FEEDBACK:
            aig.left[image[node] >> 1] = image_of(image, propnet.left[node])
