"""What is certain at each ply of a game, whatever the players do: whose turn it is, the step, what cannot be yet.

The circuit is run from the initial state on three values: false, true, and unknown (Kleene's logic).
"""

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, TRUE, UNKNOWN, Propnet, TernaryTrace, Walk
from ggp.runtime.arrays import Bytes, ByteTable, Ints
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import inlined, kernel

_MOST_PLIES = 1200
_MOST_WORK = 400_000_000  # Gates over all the plies: about a second.


def simulate_ternary(propnet: Propnet, initial: Bytes) -> TernaryTrace:
    """Play the game in three-valued logic, with every choice unknown."""
    cones = _cones(propnet)
    values = np.zeros(len(propnet.left), np.uint8)
    plies: dict[bytes, int] = {}
    facts = list[Bytes]()
    legal = list[Bytes]()
    state = initial
    while state.tobytes() not in plies:
        if len(facts) >= min(_MOST_PLIES, _MOST_WORK / (1 + len(values))):
            return nothing_certain(propnet)
        plies[state.tobytes()] = len(facts)
        facts.append(state)
        legal.append(np.empty(len(propnet.legal), np.uint8))
        values[propnet.fact_nodes] = state
        state = np.empty_like(state)
        if _step(propnet, cones, values, legal[-1], state):
            return TernaryTrace(np.array(facts), np.array(legal), len(facts))
    return TernaryTrace(np.array(facts), np.array(legal), plies[state.tobytes()])


def certain_moves(propnet: Propnet, cone: Ints, facts: Bytes) -> Bytes:
    """Whether each move is legal in the states that fit these facts. `cone` has at least the gates of `legal`."""
    values = np.zeros(len(propnet.left), np.uint8)
    legal = np.empty(len(propnet.legal), np.uint8)
    values[propnet.fact_nodes] = facts
    _step(propnet, (cone, cone[:0]), values, legal, np.empty_like(facts))
    return legal


def nothing_certain(propnet: Propnet) -> TernaryTrace:
    facts, legal = (np.full((1, len(wires)), UNKNOWN, np.uint8) for wires in (propnet.next, propnet.legal))
    return TernaryTrace(facts, legal, 0)


def common(values: ByteTable) -> Bytes:
    """What all the rows agree on."""
    return np.where((values == values[0]).all(axis=0), values[0], np.uint8(UNKNOWN))


def _cones(propnet: Propnet) -> tuple[Ints, Ints]:
    """The gates that are needed before the moves are known, and the further ones for the next state."""
    walk = Walk(propnet)
    return np.sort(walk.reach(np.concatenate([propnet.terminal, propnet.legal]))), np.sort(walk.reach(propnet.next))


@inlined
def _read(values: Bytes, wire: int) -> int:
    """The value of a wire. Negation flips false and true, and leaves `UNKNOWN`, all without a branch."""
    value = np.int64(values[index(wire >> 1)])
    return value ^ (wire & ~(value >> 1) & 1)  # type: ignore[return-value]


@inlined
def _evaluate(propnet: Propnet, cone: Ints, values: Bytes) -> None:
    for gate in cone:
        node = index(gate)
        if propnet.right[node] == FEEDBACK:
            values[node] = UNKNOWN
        else:
            # With 0, 1 and 2 for false, true and unknown, a product capped at 2 is "and".
            values[node] = min(_read(values, propnet.left[node]) * _read(values, propnet.right[node]), UNKNOWN)


@kernel
def _step(propnet: Propnet, cones: tuple[Ints, Ints], values: Bytes, legal: Bytes, successor: Bytes) -> bool:
    """Simulate one ply, filling in `legal` and `successor`. Returns whether the game is certainly over."""
    first_move_node = 1 + len(propnet.next)
    _evaluate(propnet, cones[0], values)
    for role in range(len(propnet.first_move) - 1):
        possible = 0
        for move in range(propnet.first_move[role], propnet.first_move[role + 1]):
            legal[move] = _read(values, propnet.legal[move])
            if legal[move] != FALSE:
                possible += 1
        for move in range(propnet.first_move[role], propnet.first_move[role + 1]):
            values[first_move_node + move] = FALSE if legal[move] == FALSE else TRUE if possible == 1 else UNKNOWN
    _evaluate(propnet, cones[1], values)
    for fact in range(len(successor)):
        successor[fact] = _read(values, propnet.next[fact])
    return _read(values, propnet.terminal[0]) == TRUE
