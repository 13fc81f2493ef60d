"""`Lookout`: finds the sightings in states. They depend on no weights, so a network takes them as an input."""

from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.cells import CellWiring, lay_out
from ggp.evaluation.network.design import Design
from ggp.evaluation.network.sharing import CHAIN_TABLES
from ggp.evaluation.network.sight.chains import ChainRoom, ChainWiring, new_chain_room, see_chains, wire_chains
from ggp.evaluation.network.sight.sightings import Sightings
from ggp.evaluation.network.sight.territory import (
    TerritoryRoom,
    TerritoryWiring,
    new_territory_room,
    see_territory,
    wire_territory,
)
from ggp.evaluation.network.sight.threats import (
    ThreatRoom,
    ThreatWiring,
    most_sightings,
    new_threat_room,
    see_threats,
    wire_threats,
)
from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.jit import inlined, vectorised_kernel
from ggp.runtime.memory import paged_zeros


class SightWiring(NamedTuple):
    """It is the same for every engine. What the design does not have is empty."""

    chains: ChainWiring
    territory: TerritoryWiring
    threats: ThreatWiring


class _Room(NamedTuple):
    contents: Ints  # [cell]
    chains: ChainRoom
    territory: TerritoryRoom
    threats: ThreatRoom


def wire_sight(design: Design) -> SightWiring:
    """The wiring for a design."""
    return SightWiring(wire_chains(design), wire_territory(design), wire_threats(design))


class Lookout:
    """It belongs to one thread, and each call overwrites what the last has found."""

    def __init__(self, board: CellWiring, wiring: SightWiring) -> None:
        cells = len(board.first_tuple) - 1
        self._board = board
        self._wiring = wiring
        self._room = _Room(
            np.zeros(cells, np.int32),
            new_chain_room(wiring.chains),
            new_territory_room(wiring.territory, len(board.is_left_out)),
            new_threat_room(wiring.threats, len(board.views)),
        )
        of_territory = cells if len(wiring.territory.pieces) else 0
        self._most_of_a_state = (
            CHAIN_TABLES * len(wiring.chains.neighbours) + of_territory + most_sightings(wiring.threats)
        )
        self._sightings = self._room_for(0)

    def sightings(self, states: WordTable, movers: Ints) -> Sightings:
        """Those of the states that have a mover."""
        if len(states) >= len(self._sightings.first):
            self._sightings = self._room_for(2 * len(states))
        if self._most_of_a_state:
            _look(self._board, self._wiring, self._room, states, movers, self._sightings)
        return self._sightings

    def _room_for(self, states: int) -> Sightings:
        cells, rows = paged_zeros((2, 1 + states * self._most_of_a_state), np.int32)
        return Sightings(np.zeros(states + 1, np.int32), cells, rows)


@inlined
def _see(wiring: SightWiring, room: _Room, mover: int, sightings: Sightings, end: int) -> int:
    if len(wiring.chains.neighbours):
        end = see_chains(wiring.chains, room.chains, room.contents, sightings, end)
    if len(wiring.territory.pieces):
        end = see_territory(wiring.territory, room.territory, room.contents, sightings, end)
    if len(wiring.threats.members):
        end = see_threats(wiring.threats, room.threats, mover, room.contents, sightings, end)
    return end


@vectorised_kernel
def _look(
    board: CellWiring, wiring: SightWiring, room: _Room, states: WordTable, movers: Ints, sightings: Sightings
) -> None:
    end = 0
    for state in range(len(states)):
        if movers[state] >= 0:
            lay_out(board, movers[state], states, state, room.contents)
            end = _see(wiring, room, movers[state], sightings, end)
        sightings.first[state + 1] = end
