"""Smaller circuits for parts of a game.

All lanes step together, so they agree on whose turn it is. A *mode* is the circuit for some of the plies, without
what cannot happen in them: the idle role's moves, or facts that come later. Mode 0 is the whole circuit.
"""

from typing import NamedTuple

import numpy as np

from ggp.arrays import Ints, Longs, WordTable
from ggp.reasoner.circuit.foresight import Foresight, common
from ggp.reasoner.circuit.gates import FALSE, TRUE
from ggp.reasoner.circuit.logic import Logic
from ggp.reasoner.circuit.packing import pack_flags
from ggp.reasoner.circuit.substitution import specialise

_LONGEST_ROUND = 8
_STAGES = 8
_STAGED_GATES = range(3000, 150_000)  # Fewer are not worth the longer build, and more would take too much memory.
_WORTH_A_LONGER_ROUND = 0.9
_WORTH_STAGES = 0.65  # They must make up for the refills that they prevent.


class Itinerary(NamedTuple):
    """The modes that playouts go through. Station 0 has mode 0 and follows itself, so it suits any state."""

    mode: Ints  # [station]
    following: Ints  # [station]
    station: Ints  # [ply]
    certain: WordTable  # [ply]: the facts that are true then, packed
    possible: WordTable  # [ply]: those that may be

    def station_for(self, states: WordTable) -> int:
        in_all, in_any = np.bitwise_and.reduce(states), np.bitwise_or.reduce(states)
        misfits = (self.certain & ~in_all | in_any & ~self.possible).any(axis=1)
        return 0 if misfits.all() else int(self.station[misfits.argmin()])


def plan_turns(logic: Logic, foresight: Foresight) -> tuple[list[Logic], Itinerary]:
    """A mode for each turn of a round. The modes are listed from number 1."""
    length = _round_length(foresight)
    turns, stations = np.arange(len(foresight.facts)) % length, np.arange(length)
    return _modes(logic, foresight, turns), _itinerary(foresight, stations, (stations + 1) % length, turns)


def plan_modes(logic: Logic, foresight: Foresight) -> tuple[list[Logic], Itinerary]:
    """By turns, or also by stages of the game where the circuit grows as the game goes on."""
    by_turns, itinerary = plan_turns(logic, foresight)
    plies, length, gates = np.arange(len(foresight.facts)), len(by_turns), by_turns[0].gate_count
    if gates not in _STAGED_GATES or len(plies) < 2 * _STAGES * length:
        return by_turns, itinerary
    modes = plies * _STAGES // len(plies) * length + plies % length
    (midway,) = _modes(logic, foresight, np.where(modes == _STAGES // 2 * length, 0, -1))
    if len(midway.step_cone()) > _WORTH_STAGES * len(by_turns[0].step_cone()):
        return by_turns, itinerary
    following = np.append(plies[1:], min(foresight.repeats_from, plies[-1]))
    return _modes(logic, foresight, modes), _itinerary(foresight, modes, following, plies)


def _round_length(foresight: Foresight) -> int:
    """The period that leaves the fewest moves to consider."""
    plies, best, fewest = len(foresight.facts), 1, np.inf
    for length in range(1, min(_LONGEST_ROUND, plies) + 1):
        moves = np.mean([foresight.legal[turn::length].any(axis=0).sum() for turn in range(length)])
        if (plies - foresight.repeats_from) % length == 0 and moves < _WORTH_A_LONGER_ROUND * fewest:
            best, fewest = length, float(moves)
    return best


def _modes(logic: Logic, foresight: Foresight, mode_of_ply: Longs) -> list[Logic]:
    cone, groups = logic.step_cone(), (mode_of_ply == mode for mode in range(mode_of_ply.max() + 1))
    return [specialise(logic, cone, common(foresight.facts[own]), common(foresight.legal[own])) for own in groups]


def _itinerary(foresight: Foresight, modes: Longs, following: Longs, stations: Longs) -> Itinerary:
    """The arguments count modes and stations from 0, without the general ones."""
    return Itinerary(
        mode=np.append(0, modes + 1).astype(np.int32),
        following=np.append(0, following + 1).astype(np.int32),
        station=(stations + 1).astype(np.int32),
        certain=pack_flags(foresight.facts == TRUE),
        possible=pack_flags(foresight.facts != FALSE),
    )
