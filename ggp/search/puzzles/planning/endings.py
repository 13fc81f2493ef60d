"""All the ways in which a match can end, as one wire."""

import numpy as np

from ggp.core.propnet import TRUE, Propnet


def with_dead_ends(propnet: Propnet) -> Propnet:
    """The same game, but a state in which some role has no legal move is terminal too."""
    left = list[int]()
    right = list[int]()

    def all_of(wires: list[int]) -> int:
        result = TRUE
        for wire in wires:
            left.append(result)
            right.append(wire)
            result = 2 * (len(propnet.left) + len(left) - 1)
        return result

    roles = range(len(propnet.first_move) - 1)
    can_move = [all_of((propnet.legal[propnet.moves_of(role)] ^ 1).tolist()) ^ 1 for role in roles]
    goes_on = all_of([int(propnet.terminal[0]) ^ 1, *can_move])
    return propnet._replace(
        left=np.append(propnet.left, np.array(left, np.int32)),
        right=np.append(propnet.right, np.array(right, np.int32)),
        terminal=np.array([goes_on ^ 1], np.int32),
    )
