"""The state of 512 games that are being played side by side, and the way in and out for a batch's playouts.

A batch may have more playouts than there are lanes. A lane whose playout has ended then takes the next one.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import TERMINAL, Batch
from ggp.reasoner.backends.tape import GOAL_PHASE, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS, Vector, any_set, load, new_rows, splat, store
from ggp.reasoner.lanes.goals import read_goals
from ggp.reasoner.lanes.numbers import lanes_at_most, number_in, write_number
from ggp.reasoner.lanes.rows import clear, merge, new_tile, transpose, turn_word, unpack_lanes
from ggp.reasoner.lanes.trails import History, new_history, write_trails
from ggp.runtime.arrays import IntCube, Ints, Longs, WordTable
from ggp.runtime.bits import words_for
from ggp.runtime.intrinsics import count_bits, index, lowest_bit
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import has_bit, word_of

# These are the rows of `Lanes.masks`.
ALIVE = 0  # The lanes that are playing.
ENDED = 1  # Those that have ended, but are not scored yet.
GUIDED = 2  # Those that are still on their paths.
AT_LEAF = 3  # Those that have just reached the ends of their paths.
SELECTED = 4  # Room for any mask that is to be read word by word.

# These are the entries of `Lanes.progress`.
PLY = 0  # The plies since the batch began.
ENTRY = 1  # The entry of the mode schedule.
ADMITTED = 2  # How many playouts have had a lane.
DEADLINE = 3  # No playout is due to be cut off before this ply.

# A lane's last ply is kept modulo a power of two, which is enough to tell its length.
_PLY_DIGITS = 16
_PLY_MASK = (1 << _PLY_DIGITS) - 1


class Lanes(NamedTuple):
    """The games in the lanes."""

    registers: WordTable
    masks: WordTable
    playout: Ints  # [lane]: its number in the batch
    began: Ints  # [lane]: the ply at which it started
    leaf_ply: Ints  # [lane]: the ply at which its path ends, if it has one
    deadline: Ints  # [lane]: the ply at which it is cut off
    progress: Longs


class LaneRecords(NamedTuple):
    """What is kept of each lane until it is scored."""

    ends: WordTable  # Registers with the lanes' last states, or only with their goals.
    last_ply: WordTable  # Bit-sliced.
    history: History
    leaves: WordTable  # [fact]
    played: WordTable  # [move]
    tile: WordTable  # From here on, room to work in.
    numbers: Ints  # [lane]
    every_lane: Ints  # [lane]: its own number
    scores: IntCube  # [goals or their counts, lane, role]


class StartStates(NamedTuple):
    """Where playouts begin, and the entry of the schedule that fits there."""

    states: WordTable  # Packed: one for all the playouts, or one for each.
    entry: int
    live: Longs  # [0]: how many of them, from the first on, need no test of all the endings


def new_lanes(tape: Tape) -> tuple[Lanes, LaneRecords]:
    """Empty lanes for a tape."""
    facts = tape.places.terminal
    moves = tape.slots.move.shape[1]
    playout, began, leaf_ply, deadline, numbers = np.zeros((5, LANES), np.int32)
    every_lane = np.arange(LANES, dtype=np.int32)
    scores = np.zeros((2, LANES, tape.slots.groups.shape[1]), np.int32)
    ends, leaves, played = map(new_rows, (tape.places.end, 64 * words_for(facts), 64 * words_for(moves)))
    return (
        Lanes(new_rows(tape.places.end), new_rows(5), playout, began, leaf_ply, deadline, np.zeros(4, np.int64)),
        LaneRecords(
            ends,
            new_rows(_PLY_DIGITS),
            new_history(tape.slots, is_used=False),
            leaves,
            played,
            new_tile(),
            numbers,
            every_lane,
            scores,
        ),
    )


@inlined
def lane_count(masks: WordTable, mask: int) -> int:
    """How many lanes a mask has."""
    count = 0
    for word in range(WORDS):
        count += count_bits(word_of(masks, mask, word))
    return count


@inlined
def keep(source: WordTable, target: WordTable, lanes: Vector) -> None:
    """Copy these lanes of every row."""
    for row in range(len(source)):
        store(target, row, load(source, row) & lanes | load(target, row) & ~lanes)


@inlined
def list_lanes(masks: WordTable, mask: int, listed: Ints) -> int:
    """List the lanes of a mask, and return how many they are."""
    count = 0
    for word in range(WORDS):
        bits = word_of(masks, mask, word)
        while bits:
            listed[index(count)] = 64 * word + lowest_bit(bits)
            bits = bits & (bits - 1)
            count = count + 1
    return count


@inlined
def mark_ended(lanes: Lanes, records: LaneRecords, batch: Batch, ending: Vector, how: int) -> None:
    """Note that some lanes end at this ply, and how. The batch has `TERMINAL` for all of them to begin with."""
    store(lanes.masks, ALIVE, load(lanes.masks, ALIVE) ^ ending)
    merge(lanes.masks, ENDED, ending)
    write_number(records.last_ply, ending, lanes.progress[PLY] & _PLY_MASK)
    if how != TERMINAL:
        store(lanes.masks, SELECTED, ending)
        for lane in records.numbers[: list_lanes(lanes.masks, SELECTED, records.numbers)]:
            batch.endings[index(lanes.playout[index(lane)])] = how


@inlined
def _write_lengths(lanes: Lanes, last_ply: WordTable, ended: Ints, plies: Ints) -> None:
    """Write the lengths of the listed lanes."""
    transpose(last_ply)
    for lane in ended:
        length = number_in(last_ply, _PLY_DIGITS, lane) - lanes.began[index(lane)] & _PLY_MASK
        plies[index(lanes.playout[index(lane)])] = length
    clear(last_ply, 0, _PLY_DIGITS)


@helper
def _write_packed(rows: WordTable, playouts: Ints, ended: Ints, tile: WordTable, packed: WordTable) -> None:
    """Write the rows of each listed lane into its playout's place in `packed`."""
    for word in range(packed.shape[1]):
        turn_word(rows, word, tile)
        for lane in ended:
            packed[index(playouts[index(lane)]), word] = word_of(tile, lane & 63, lane >> 6)


@inlined
def score_ended(tape: Tape, lanes: Lanes, records: LaneRecords, batch: Batch) -> None:
    """Write the results of the lanes that have ended into the batch."""
    if any_set(load(lanes.masks, ENDED)):
        ended = records.numbers[: list_lanes(lanes.masks, ENDED, records.numbers)]
        end_states = records.ends[tape.places.facts : tape.places.terminal]
        if not tape.scores_each_ply:
            run_phase(tape.program, records.ends, 0, GOAL_PHASE, lanes.progress[ADMITTED])
        read_goals(
            tape, records.ends, load(lanes.masks, ENDED), lanes.playout, batch.goals, batch.goal_counts, records.tile
        )
        _write_lengths(lanes, records.last_ply, ended, batch.plies)
        if len(batch.made):
            write_trails(records.history, tape.slots, ended, lanes.playout, lanes.began, batch)
        _write_packed(end_states, lanes.playout, ended, records.tile, batch.end_states)
        _write_packed(records.leaves, lanes.playout, ended, records.tile, batch.leaf_states)
        _write_packed(records.played, lanes.playout, ended, records.tile, batch.played)
        store(lanes.masks, ENDED, splat(0))


@inlined
def _assign_playouts(lanes: Lanes, batch: Batch, count: int) -> Vector:
    """Give each free lane the next playout while there are any, and return the lanes that got one."""
    ply = lanes.progress[PLY]
    playout = lanes.progress[ADMITTED]
    earliest = lanes.progress[DEADLINE]
    for word in range(WORDS):
        free = ~word_of(lanes.masks, ALIVE, word)
        unused = free
        while unused and playout < count:
            lane = index(64 * word + lowest_bit(unused))
            deadline = ply + batch.limits[index(playout)]
            lanes.playout[lane] = playout
            lanes.began[lane] = ply
            lanes.deadline[lane] = deadline
            if len(batch.paths):
                lanes.leaf_ply[lane] = ply + batch.path_lengths[index(playout)]
            earliest = min(earliest, deadline)
            playout = playout + 1
            unused = unused & (unused - 1)
        lanes.masks[SELECTED, word] = free ^ unused
    lanes.progress[ADMITTED] = playout
    lanes.progress[DEADLINE] = earliest
    return load(lanes.masks, SELECTED)


@inlined
def admit(tape: Tape, lanes: Lanes, records: LaneRecords, start: StartStates, batch: Batch, count: int) -> None:
    """Give the free lanes to waiting playouts.

    Playouts with start states of their own need all the lanes to be free.
    """
    first = lanes.progress[ADMITTED]
    facts = lanes.registers[tape.places.facts : tape.places.terminal]
    new = _assign_playouts(lanes, batch, count)
    at_leaf = lanes_at_most(lanes.leaf_ply, lanes.progress[PLY], lanes.masks, SELECTED) if len(batch.paths) else new
    merge(lanes.masks, ALIVE, new)
    store(lanes.masks, GUIDED, load(lanes.masks, GUIDED) & ~new | new & ~at_leaf)
    store(lanes.masks, AT_LEAF, load(lanes.masks, AT_LEAF) & ~new | new & at_leaf)
    lanes.progress[ENTRY] = start.entry
    if len(start.states) > 1:
        unpack_lanes(start.states[first : lanes.progress[ADMITTED]], facts, records.tile)
    elif len(start.states) == 1:
        for fact in range(len(facts)):
            store(facts, fact, load(facts, fact) & ~new | new & splat(-has_bit(start.states, 0, fact)))
    if batch.played.shape[1]:
        for move in range(len(records.played)):
            store(records.played, move, load(records.played, move) & ~new)
