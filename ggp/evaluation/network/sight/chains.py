"""Seeing along chains of stones, as in Hex and Go.

Each empty cell gets three rows. Where borders are to be joined, they say how far those are for each kind of stone.
Elsewhere they say how many liberties the chains beside the cell have.
"""

from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.design import Design
from ggp.evaluation.network.sharing import ROWS_OF_A_CHAIN_TABLE
from ggp.evaluation.network.sight.cell_sets import add_to_set, clear_set, enqueue, list_set, size_of, sort_by_content
from ggp.evaluation.network.sight.sightings import Sightings, note, pair
from ggp.geometry.geometry import EMPTY, MOST_BORDERS, STONES, Chains
from ggp.runtime.arrays import Ints, IntTable, WordTable
from ggp.runtime.bits import pack_numbers
from ggp.runtime.intrinsics import fill, index, lowest_bit
from ggp.runtime.jit import inlined
from ggp.runtime.words import has_bit, word_of

_KINDS = len(STONES)
_FAR = 15  # No distance is told from a longer one.
_MOST_SLACK = 4
_MOST_LEAD = 4
_MOST_LIBERTIES = 5

# The rows of `ChainRoom.sets`. The first are those of the contents, and the last those of the borders.
_UNSEEN, _LIBERTIES, _MET_ONCE, _FIRST_BORDER = range(1 + _KINDS, 5 + _KINDS)

_NO_CHAINS = Chains((), ())


class ChainWiring(NamedTuple):
    """The links and the borders of a board. There are no cells if the design has no chains."""

    neighbours: WordTable  # [cell]
    borders: WordTable  # [kind of stone and border]
    borders_of: IntTable  # [kind of stone, cell]: a bit for each of its borders that the cell lies on
    border_counts: Ints  # [kind of stone]
    first_row: int


class ChainRoom(NamedTuple):
    """Room to work in. The tables have a row for each kind of stone, and a column for each cell."""

    sets: WordTable
    reach: WordTable  # [cell]: the empty cells that are next to it, or to a chain that it is next to
    queue: Ints
    distances: Ints  # [cell]
    least: IntTable  # The way to the nearest border, or else the fewest liberties of a chain beside it.
    in_all: IntTable  # The ways to all the borders, or else the liberties that a stone there would have.
    beside: IntTable  # How many chains are beside it.
    shortest: Ints  # [kind of stone]


def wire_chains(design: Design) -> ChainWiring:
    """The wiring for a design."""
    neighbours, to_join = (design.geometry and design.geometry.chains) or _NO_CHAINS
    borders_of = np.zeros((_KINDS, len(neighbours)), np.int32)
    borders: list[tuple[int, ...]] = [()] * (_KINDS * MOST_BORDERS)
    for kind, own in enumerate(to_join):
        for number, border in enumerate(own):
            borders_of[kind, border] += 1 << number
            borders[kind * MOST_BORDERS + number] = border
    return ChainWiring(
        neighbours=pack_numbers(neighbours, len(neighbours)),
        borders=pack_numbers(borders, len(neighbours)),
        borders_of=borders_of,
        border_counts=np.array(list(map(len, to_join)) or [0] * _KINDS, np.int32),
        first_row=design.sharing.first_of_chains,
    )


def new_chain_room(wiring: ChainWiring) -> ChainRoom:
    """Room for one thread."""
    cells, words = wiring.neighbours.shape
    queue, distances = np.zeros((2, cells), np.int32)
    least, in_all, beside = np.zeros((3, _KINDS, cells), np.int32)
    sets = np.zeros((_FIRST_BORDER + MOST_BORDERS, words), np.uint64)
    shortest = np.zeros(_KINDS, np.int32)
    return ChainRoom(sets, np.zeros_like(wiring.neighbours), queue, distances, least, in_all, beside, shortest)


@inlined
def _trace_chain(wiring: ChainWiring, room: ChainRoom, kind: int, start: int) -> int:
    """Take a stone's chain out of the unseen ones, and find its liberties. Returns the bits of its borders."""
    sets = room.sets
    clear_set(sets, _LIBERTIES)
    sets[_UNSEEN, index(start >> 6)] ^= np.uint64(1 << (start & 63))
    room.queue[0] = start
    borders = 0
    done = 0
    end = 1
    while done < end:
        cell = index(room.queue[index(done)])
        done += 1
        borders |= wiring.borders_of[index(kind), cell]
        for word in range(sets.shape[1]):
            near = word_of(wiring.neighbours, cell, word)
            sets[_LIBERTIES, word] |= np.uint64(near) & sets[EMPTY, word]
            end = enqueue(room.queue, end, word, near & word_of(sets, _UNSEEN, word))
            sets[_UNSEEN, word] &= np.uint64(~near)
    return borders


@inlined
def _note_chain(wiring: ChainWiring, room: ChainRoom, kind: int, borders: int) -> None:
    """The liberties of the chain that was traced last are all within reach of each other, and of its borders."""
    liberties = list_set(room.sets, _LIBERTIES, room.queue)
    for cell in room.queue[:liberties]:
        add_to_set(room.reach, cell, room.sets, _LIBERTIES)
        room.least[index(kind), index(cell)] = min(room.least[index(kind), index(cell)], liberties)
        room.beside[index(kind), index(cell)] += 1
    for border in range(wiring.border_counts[kind]):
        if borders >> border & 1:
            add_to_set(room.sets, _FIRST_BORDER + border, room.sets, _LIBERTIES)


@inlined
def _find_chains(wiring: ChainWiring, room: ChainRoom, kind: int) -> None:
    """Fill in the reach of each cell and border for one kind of stone, and what each cell has beside it."""
    sets = room.sets
    cells = len(room.queue)
    for word in range(sets.shape[1]):
        empty = sets[EMPTY, word]
        sets[_UNSEEN, word] = sets[index(1 + kind), word]
        for cell in range(cells):
            room.reach[cell, word] = wiring.neighbours[cell, word] & empty
        for border in range(MOST_BORDERS):
            sets[_FIRST_BORDER + border, word] = wiring.borders[index(kind * MOST_BORDERS + border), word] & empty
    fill(room.least, kind * cells, cells, _FAR)
    fill(room.beside, kind * cells, cells, 0)
    for word in range(sets.shape[1]):
        while sets[_UNSEEN, word]:
            start = 64 * word + lowest_bit(word_of(sets, _UNSEEN, word))
            _note_chain(wiring, room, kind, _trace_chain(wiring, room, kind, start))


@inlined
def _measure_from(room: ChainRoom, border: int) -> None:
    """Fill in each cell's *two-distance* from a border, after van Rijswijck. The border's set grows as they get one.

    A cell is one step further away than the second nearest in its reach, since the rival would block the nearest.
    """
    sets = room.sets
    measured = index(_FIRST_BORDER + border)
    clear_set(sets, _MET_ONCE)
    fill(room.distances, 0, len(room.distances), _FAR)
    first = 0
    end = list_set(room.sets, measured, room.queue)
    for distance in range(1, _FAR):
        ring = room.queue[first:end]
        first = end
        for cell in ring:
            room.distances[index(cell)] = distance
        for word in range(sets.shape[1]):
            once = word_of(sets, _MET_ONCE, word)
            twice = 0
            for cell in ring:
                twice |= once & word_of(room.reach, cell, word)
                once |= word_of(room.reach, cell, word)
            end = enqueue(room.queue, end, word, twice & ~word_of(sets, measured, word))
            sets[_MET_ONCE, word] = once
            sets[measured, word] |= np.uint64(twice)
        if first == end:
            break


@inlined
def _measure_ways(wiring: ChainWiring, room: ChainRoom, kind: int) -> None:
    """Fill in each cell's ways to the borders, and the least that they add up to for any cell."""
    cells = len(room.queue)
    fill(room.least, kind * cells, cells, _FAR)
    fill(room.in_all, kind * cells, cells, 0)
    for border in range(wiring.border_counts[kind]):
        _measure_from(room, border)
        for cell in range(cells):
            room.least[index(kind), cell] = min(room.least[index(kind), cell], room.distances[cell])
            room.in_all[index(kind), cell] += room.distances[cell]
    shortest = MOST_BORDERS * _FAR
    for cell in range(cells):
        shortest = min(shortest, room.in_all[index(kind), cell])
    room.shortest[kind] = shortest


@inlined
def _count_liberties(room: ChainRoom, kind: int) -> None:
    for cell in range(len(room.queue)):
        room.in_all[index(kind), cell] = size_of(room.reach, cell) - has_bit(room.reach, cell, cell)


@inlined
def _rows_by_borders(room: ChainRoom, cell: int) -> tuple[int, int, int]:
    """A cell's ways for each kind. The last row is for who leads, and by how much they exceed the shortest."""
    least = room.least
    in_all = room.in_all
    lead = _MOST_LEAD + min(max(room.shortest[1] - room.shortest[0], -_MOST_LEAD), _MOST_LEAD)
    slacks = pair(in_all[0, cell] - room.shortest[0], in_all[1, cell] - room.shortest[1], _MOST_SLACK)
    return (
        pair(least[0, cell], in_all[0, cell] - least[0, cell], _FAR),
        pair(least[1, cell], in_all[1, cell] - least[1, cell], _FAR),
        lead * (_MOST_SLACK + 1) ** 2 + slacks,
    )


@inlined
def _rows_by_liberties(room: ChainRoom, cell: int) -> tuple[int, int, int]:
    """For both kinds at once: the weakest chain beside a cell, the liberties of a stone there, and the chains."""
    return (
        pair(room.least[0, cell], room.least[1, cell], _MOST_LIBERTIES),
        pair(room.in_all[0, cell], room.in_all[1, cell], _MOST_LIBERTIES),
        pair(room.beside[0, cell], room.beside[1, cell], _MOST_LIBERTIES),
    )


@inlined
def see_chains(wiring: ChainWiring, room: ChainRoom, contents: Ints, sightings: Sightings, end: int) -> int:
    """Append the sightings of a board's empty cells. Returns the new end."""
    sort_by_content(contents, room.sets)
    has_borders = wiring.border_counts[0] > 0
    for kind in range(_KINDS):
        _find_chains(wiring, room, kind)
        if has_borders:
            _measure_ways(wiring, room, kind)
        else:
            _count_liberties(room, kind)
    for number in range(list_set(room.sets, EMPTY, room.queue)):
        cell = index(room.queue[number])
        rows = _rows_by_borders(room, cell) if has_borders else _rows_by_liberties(room, cell)
        for table, row in enumerate(rows):
            end = note(sightings, end, cell, wiring.first_row + table * ROWS_OF_A_CHAIN_TABLE + row, True)
    return end
