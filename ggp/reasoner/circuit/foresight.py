"""What is certain at each ply of a game, whatever the players do: whose turn it is, the step, what cannot be yet.

The circuit is run from the initial state on three values: false, true, and unknown.
"""

from typing import NamedTuple

import numpy as np

from ggp.arrays import Bytes, ByteTable, Ints
from ggp.jit import inlined, kernel
from ggp.reasoner.circuit.gates import FALSE, FEEDBACK, TRUE
from ggp.reasoner.circuit.logic import Logic

UNKNOWN = 2
_MOST_PLIES = 1200
_MOST_WORK = 400_000_000  # Gates over all the plies: about a second.


class Foresight(NamedTuple):
    facts: ByteTable  # [ply, fact]: FALSE, TRUE or UNKNOWN
    legal: ByteTable  # [ply, move]
    repeats_from: int
    """The ply that follows the last. If that is the number of plies, the game is over by the last."""


def foresee(logic: Logic, initial: Bytes) -> Foresight:
    cone, values = logic.step_cone(), np.zeros(len(logic.left), np.uint8)
    plies: dict[bytes, int] = {}
    facts, legal, state = list[Bytes](), list[Bytes](), initial
    while state.tobytes() not in plies:
        if len(facts) >= min(_MOST_PLIES, _MOST_WORK / (1 + len(values))):
            return no_foresight(logic)
        plies[state.tobytes()] = len(facts)
        facts.append(state)
        legal.append(np.empty(len(logic.legal), np.uint8))
        values[logic.fact_nodes], state = state, np.empty_like(state)
        if _step(logic, cone, values, legal[-1], state):
            return Foresight(np.array(facts), np.array(legal), len(facts))
    return Foresight(np.array(facts), np.array(legal), plies[state.tobytes()])


def no_foresight(logic: Logic) -> Foresight:
    facts, legal = (np.full((1, len(wires)), UNKNOWN, np.uint8) for wires in (logic.next, logic.legal))
    return Foresight(facts, legal, 0)


def common(values: ByteTable) -> Bytes:
    """What all the rows agree on."""
    return np.where((values == values[0]).all(axis=0), values[0], np.uint8(UNKNOWN))


@inlined
def _read(values: Bytes, wire: int) -> int:
    value = np.int64(values[wire >> 1])
    return value ^ (wire & ~(value >> 1) & 1)  # type: ignore[return-value]


@inlined
def _evaluate(logic: Logic, cone: Ints, values: Bytes) -> None:
    for node in cone:
        if logic.right[node] == FEEDBACK:
            values[node] = UNKNOWN
        else:
            values[node] = min(_read(values, logic.left[node]) * _read(values, logic.right[node]), UNKNOWN)


@kernel
def _step(logic: Logic, cone: Ints, values: Bytes, legal: Bytes, successor: Bytes) -> bool:
    """Returns whether the game is certainly over."""
    first_move_node = 1 + len(logic.next)
    _evaluate(logic, cone, values)
    for role in range(len(logic.first_move) - 1):
        possible = 0
        for move in range(logic.first_move[role], logic.first_move[role + 1]):
            legal[move] = _read(values, logic.legal[move])
            possible += legal[move] != FALSE
        for move in range(logic.first_move[role], logic.first_move[role + 1]):
            values[first_move_node + move] = FALSE if legal[move] == FALSE else TRUE if possible == 1 else UNKNOWN
    _evaluate(logic, cone, values)
    for fact in range(len(successor)):
        successor[fact] = _read(values, logic.next[fact])
    return _read(values, logic.terminal[0]) == TRUE
