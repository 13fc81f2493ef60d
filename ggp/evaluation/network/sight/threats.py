"""Seeing the open lines: those that would end the game, and in which only one kind of stone lies.

An empty cell gets a row for each kind, by its *tally* of the open lines through it that lack one stone, two or three.
That is learnt far sooner than the same from its tuples. A cell that would complete a line is a *threat*. It sends a row
to the cells in sight of it, since in games such as Connect Four it matters which threat lies below which.
"""

import itertools
from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.design import Design
from ggp.evaluation.network.sharing import MOST_IN_A_TALLY, ROWS_OF_TALLIES
from ggp.evaluation.network.sight.sightings import Sightings, note
from ggp.geometry.geometry import EMPTY, STONES, Lines
from ggp.runtime.arrays import Ints, IntTable, Longs
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import inlined

_KINDS = len(STONES)
# The tallies of a cell are one number, with a byte for each count.
_BITS_OF_A_COUNT = 8
_BITS_OF_A_KIND = _BITS_OF_A_COUNT * len(MOST_IN_A_TALLY)
_COUNT = (1 << _BITS_OF_A_COUNT) - 1
_LACKING_ONE = _COUNT | _COUNT << _BITS_OF_A_KIND
_MOST_THREATS = 16  # No more send rows to other cells.

_NO_LINES = Lines((), ())


class ThreatWiring(NamedTuple):
    """The lines of a board. There are no cells if the design has none.

    The *filling* of a line is a number with a digit for each kind of stone, which says how many it holds.
    """

    members: IntTable  # [line, place]
    lines_of: IntTable  # [cell]: those through it, filled up with one past the last line
    digits: Ints  # [content]: what it adds to a filling
    worths: Longs  # [filling]: what such a line adds to the tallies of its cells
    in_sight: IntTable  # [cell, step]: a cell, or one past the last
    first_row: int


class ThreatRoom(NamedTuple):
    """What is kept of the last state of each mover, and room to work in."""

    contents: IntTable  # [mover, cell]
    fillings: IntTable  # [mover, line]
    tallies: Longs  # [cell]
    listed: Ints  # Room for a list of lines or of cells.


def wire_threats(design: Design) -> ThreatWiring:
    """The wiring for a design."""
    lines, in_sight = (design.geometry and design.geometry.lines) or _NO_LINES
    through: list[list[int]] = [[] for _ in in_sight]
    for number, line in enumerate(lines):
        for cell in line:
            through[cell].append(number)
    lines_of = np.full((len(through), max(map(len, through), default=0)), len(lines), np.int32)
    for row, own in zip(lines_of, through, strict=True):
        row[: len(own)] = own
    length = len(lines[0]) if lines else 0
    fillings = itertools.product(range(length + 1), repeat=_KINDS)
    return ThreatWiring(
        members=np.array(lines, np.int32).reshape(len(lines), length),
        lines_of=lines_of,
        digits=np.array([0, length + 1, 1], np.int32),
        worths=np.array([_worth(length, stones) for stones in fillings], np.int64),
        in_sight=np.array(in_sight, np.int32, ndmin=2),
        first_row=design.sharing.first_of_threats,
    )


def _worth(length: int, stones: tuple[int, ...]) -> int:
    lacking = length - sum(stones)
    open_for = [kind for kind, own in enumerate(stones) if own == sum(stones)]
    is_counted = 0 < lacking <= len(MOST_IN_A_TALLY)
    return sum(1 << _BITS_OF_A_KIND * kind + _BITS_OF_A_COUNT * (lacking - 1) for kind in open_for if is_counted)


def new_threat_room(wiring: ThreatWiring, movers: int) -> ThreatRoom:
    """Room for one thread, with an empty board for each mover."""
    cells = len(wiring.lines_of)
    lines = len(wiring.members)
    return ThreatRoom(
        contents=np.zeros((movers, cells), np.int32),
        fillings=np.zeros((movers, lines + 1), np.int32),
        tallies=np.zeros(cells, np.int64),
        listed=np.zeros(max(cells, lines), np.int32),
    )


def most_sightings(wiring: ThreatWiring) -> int:
    """How many one state can have."""
    return _KINDS * (len(wiring.lines_of) + _MOST_THREATS * int(wiring.in_sight.shape[1]))


@inlined
def _append(listed: Ints, count: int, number: int, is_wanted: bool) -> int:
    """Add to a list without a branch, since what is wanted is hard to predict. Returns the new count."""
    listed[index(count)] = number
    return count + is_wanted


@inlined
def _fill_lines(wiring: ThreatWiring, room: ThreatRoom, mover: int, contents: Ints) -> None:
    before = room.contents[index(mover)]
    changed = 0
    for cell in range(len(contents)):
        changed = _append(room.listed, changed, cell, contents[cell] != before[cell])
    for cell in room.listed[:changed]:
        step = wiring.digits[index(contents[index(cell)])] - wiring.digits[index(before[index(cell)])]
        before[index(cell)] = contents[index(cell)]
        for line in wiring.lines_of[index(cell)]:
            room.fillings[index(mover), index(line)] += step


@inlined
def _count_lines(wiring: ThreatWiring, room: ThreatRoom, fillings: Ints) -> None:
    counted = 0
    for line in range(len(wiring.members)):
        counted = _append(room.listed, counted, line, wiring.worths[index(fillings[line])] != 0)
    for cell in range(len(room.tallies)):
        room.tallies[cell] = 0
    for line in room.listed[:counted]:
        worth = wiring.worths[index(fillings[index(line)])]
        for cell in wiring.members[index(line)]:
            room.tallies[index(cell)] += worth


@inlined
def _row_in_the_table(tally: int) -> int:
    row = 0
    for lacking in range(len(MOST_IN_A_TALLY)):
        most = MOST_IN_A_TALLY[lacking]
        row = row * (most + 1) + min(tally >> _BITS_OF_A_COUNT * lacking & _COUNT, most)
    return row


@inlined
def _note_cell(wiring: ThreatWiring, cell: int, tallies: int, sightings: Sightings, end: int, may_warn: bool) -> int:
    steps = wiring.in_sight.shape[1]
    for kind in range(_KINDS):
        first = wiring.first_row + kind * (ROWS_OF_TALLIES + steps)
        tally = tallies >> _BITS_OF_A_KIND * kind
        row = _row_in_the_table(tally)
        end = note(sightings, end, cell, first + row, row > 0)
        for step in range(steps if tally & _COUNT and may_warn else 0):
            other = wiring.in_sight[index(cell), step]
            end = note(sightings, end, other, first + ROWS_OF_TALLIES + step, other < len(wiring.in_sight))
    return end


@inlined
def see_threats(
    wiring: ThreatWiring, room: ThreatRoom, mover: int, contents: Ints, sightings: Sightings, end: int
) -> int:
    """Append the sightings of a board. Returns the new end."""
    _fill_lines(wiring, room, mover, contents)
    _count_lines(wiring, room, room.fillings[index(mover)])
    telling = 0
    for cell in range(len(contents)):
        telling = _append(room.listed, telling, cell, (room.tallies[cell] != 0) & (contents[cell] == EMPTY))
    threats = 0
    for number in range(telling):
        cell = index(room.listed[number])
        end = _note_cell(wiring, cell, room.tallies[cell], sightings, end, threats < _MOST_THREATS)
        threats += room.tallies[cell] & _LACKING_ONE != 0
    return end
