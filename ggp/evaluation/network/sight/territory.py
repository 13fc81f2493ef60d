"""Seeing who would be first on a cell, which tells whose territory it is, as in Amazons.

Each empty cell gets a row for the steps that each role's nearest piece needs to come there over empty cells.
"""

from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.design import Design
from ggp.evaluation.network.sharing import OUT_OF_REACH
from ggp.evaluation.network.sight.cell_sets import enqueue, list_set, sort_by_content
from ggp.evaluation.network.sight.sightings import Sightings, note, pair
from ggp.geometry.geometry import EMPTY
from ggp.runtime.arrays import Ints, IntTable, WordTable
from ggp.runtime.bits import pack_numbers
from ggp.runtime.intrinsics import fill, index
from ggp.runtime.jit import inlined
from ggp.runtime.words import word_of


class TerritoryWiring(NamedTuple):
    """The gaits of two roles. There are no pieces if the design has none."""

    pieces: Ints  # [role]: a content
    steps: WordTable  # [role and cell]: the cells that it leads to
    first_row: int


class TerritoryRoom(NamedTuple):
    """Room to work in."""

    lying: WordTable  # [content]: its cells
    unreached: WordTable  # One set.
    queue: Ints
    distances: IntTable  # [role, cell]


def wire_territory(design: Design) -> TerritoryWiring:
    """The wiring for a design."""
    gaits = design.geometry.gaits if design.geometry else ()
    steps = [ends for gait in gaits for ends in gait.steps]
    pieces = np.array([gait.piece for gait in gaits], np.int32)
    return TerritoryWiring(pieces, pack_numbers(steps, len(steps) // 2), design.sharing.first_of_territory)


def new_territory_room(wiring: TerritoryWiring, contents: int) -> TerritoryRoom:
    """Room for one thread, on a board with so many contents."""
    cells = len(wiring.steps) // 2
    lying = np.zeros((contents, wiring.steps.shape[1]), np.uint64)
    return TerritoryRoom(lying, lying[:1].copy(), np.zeros(cells, np.int32), np.zeros((2, cells), np.int32))


@inlined
def _spread(wiring: TerritoryWiring, room: TerritoryRoom, role: int) -> None:
    """Fill in a role's distances, ring by ring from its pieces."""
    distances = room.distances[index(role)]
    fill(distances, 0, len(distances), OUT_OF_REACH)
    for word in range(room.lying.shape[1]):
        room.unreached[0, word] = room.lying[EMPTY, word]
    first = 0
    end = list_set(room.lying, wiring.pieces[role], room.queue)
    distance = 0
    while first < end:
        ring = room.queue[first:end]
        first = end
        for cell in ring:
            distances[index(cell)] = min(distance, OUT_OF_REACH - 1)
        for word in range(room.lying.shape[1]):
            reached = 0
            for cell in ring:
                reached |= word_of(wiring.steps, role * len(distances) + cell, word)
            end = enqueue(room.queue, end, word, reached & word_of(room.unreached, 0, word))
            room.unreached[0, word] &= np.uint64(~reached)
        distance += 1


@inlined
def see_territory(wiring: TerritoryWiring, room: TerritoryRoom, contents: Ints, sightings: Sightings, end: int) -> int:
    """Append the sightings of a board's empty cells. Returns the new end."""
    sort_by_content(contents, room.lying)
    for role in range(len(wiring.pieces)):
        _spread(wiring, room, role)
    for cell in range(len(contents)):
        row = wiring.first_row + pair(room.distances[0, cell], room.distances[1, cell], OUT_OF_REACH)
        end = note(sightings, end, cell, row, contents[cell] == EMPTY)
    return end
