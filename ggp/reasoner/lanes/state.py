"""The state of 256 games that are being played side by side, and the way in and out for a batch's playouts.

A batch may have more playouts than there are lanes. A lane whose playout has ended then takes the next one.
"""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.tape import GOAL_PHASE, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS, Vector, any_set, load, splat, store
from ggp.reasoner.batch import MAX_PLIES, Batch
from ggp.reasoner.lanes.rows import new_rows, new_tile, pack_lanes, unpack_lanes
from ggp.runtime.arrays import Ints, IntTable, Longs, WordTable
from ggp.runtime.bits import words_for
from ggp.runtime.intrinsics import count_bits, lowest_bit
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import has_bit, word_of

# The rows of `Lanes.masks`: the lanes that play, have ended but are not scored, are still on their path, or have just
# reached its end. The last is for a mask that is to be read word by word.
ALIVE, ENDED, GUIDED, AT_LEAF, SELECTED = range(5)

# The entries of `Lanes.progress`: plies since the batch began, the entry of the schedule, how many playouts have
# had a lane, and the first ply at which any is due to be cut off.
PLY, ENTRY, ADMITTED, DEADLINE = range(4)


class Lanes(NamedTuple):
    """The games in the lanes."""

    registers: WordTable
    masks: WordTable
    playout: Ints  # [lane]: its number in the batch
    began: Ints  # [lane]: the ply at which it started
    leaf_ply: Ints  # [lane]: the ply at which its path ends
    progress: Longs


class LaneRecords(NamedTuple):
    """What is kept of each lane until it is scored."""

    ends: WordTable  # Registers whose facts are the lanes' last states.
    leaves: WordTable  # [fact]
    played: WordTable  # [move]
    packed: WordTable  # Room for one word of each lane.
    tile: WordTable


class StartStates(NamedTuple):
    """Where playouts begin, and the entry of the schedule that fits there."""

    states: WordTable  # Packed: one for all the playouts, or one for each.
    entry: int


def new_lanes(tape: Tape) -> tuple[Lanes, LaneRecords]:
    """Empty lanes for a tape."""
    facts, moves = tape.places.terminal, tape.slots.move.shape[1]
    playout, began, leaf_ply = np.zeros((3, LANES), np.int32)
    ends, leaves, played = map(new_rows, (tape.places.end, 64 * words_for(facts), 64 * words_for(moves)))
    return (
        Lanes(new_rows(tape.places.end), new_rows(5), playout, began, leaf_ply, np.zeros(4, np.int64)),
        LaneRecords(ends, leaves, played, np.zeros((LANES, 1), np.uint64), new_tile()),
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


@helper
def read_goals(
    tape: Tape, registers: WordTable, masks: WordTable, mask: int, playout: Ints, goals: IntTable, counts: IntTable
) -> None:
    """Note the goals of the lanes of a mask, each in the row that `playout` gives it. Those rows must be 0."""
    run_phase(tape.program, registers, 0, GOAL_PHASE)
    for goal in range(len(tape.goals)):
        role, value = tape.goals[goal, 0], tape.goals[goal, 1]
        for word in range(WORDS):
            bits = word_of(registers, tape.places.goals + goal, word) & word_of(masks, mask, word)
            while bits:
                own = playout[64 * word + lowest_bit(bits)]
                goals[own, role] = value
                counts[own, role] += 1
                bits &= bits - 1


@helper
def _hand_over(rows: WordTable, lanes: Lanes, records: LaneRecords, packed: WordTable) -> None:
    for word in range(packed.shape[1]):
        pack_lanes(rows[64 * word :], records.packed, records.tile)
        for lane in range(LANES):
            if has_bit(lanes.masks, ENDED, lane):
                packed[lanes.playout[lane], word] = records.packed[lane, 0]


@inlined
def score_ended(tape: Tape, lanes: Lanes, records: LaneRecords, batch: Batch) -> None:
    """Write the results of the lanes that have ended into the batch."""
    if any_set(load(lanes.masks, ENDED)):
        read_goals(tape, records.ends, lanes.masks, ENDED, lanes.playout, batch.goals, batch.goal_counts)
        if batch.end_states.shape[1] or batch.leaf_states.shape[1] or batch.played.shape[1]:
            _hand_over(records.ends[tape.places.facts : tape.places.terminal], lanes, records, batch.end_states)
            _hand_over(records.leaves, lanes, records, batch.leaf_states)
            _hand_over(records.played, lanes, records, batch.played)
        store(lanes.masks, ENDED, splat(0))


@inlined
def _seat_playouts(lanes: Lanes, batch: Batch, count: int) -> Vector:
    """Returns the lanes that got one."""
    playout, ply, limit = lanes.progress[ADMITTED], lanes.progress[PLY], MAX_PLIES
    for word in range(WORDS):
        free, guided = ~word_of(lanes.masks, ALIVE, word), 0
        unused = free
        while unused and playout < count:
            lane = 64 * word + lowest_bit(unused)
            lanes.playout[lane], lanes.began[lane], lanes.leaf_ply[lane] = (
                playout,
                ply,
                ply + batch.path_lengths[playout],
            )
            limit = min(limit, batch.limits[playout])
            guided |= unused & -unused if batch.path_lengths[playout] else 0
            playout, unused = playout + 1, unused & (unused - 1)
        lanes.masks[SELECTED, word] = free ^ unused
        lanes.masks[GUIDED, word] = word_of(lanes.masks, GUIDED, word) & ~free | guided
    lanes.progress[ADMITTED], lanes.progress[DEADLINE] = playout, min(lanes.progress[DEADLINE], ply + limit)
    return load(lanes.masks, SELECTED)


@inlined
def admit(tape: Tape, lanes: Lanes, records: LaneRecords, start: StartStates, batch: Batch, count: int) -> None:
    """Give the free lanes to waiting playouts.

    Playouts with start states of their own need all the lanes to be free.
    """
    first, facts = lanes.progress[ADMITTED], lanes.registers[tape.places.facts : tape.places.terminal]
    new = _seat_playouts(lanes, batch, count)
    store(lanes.masks, ALIVE, load(lanes.masks, ALIVE) | new)
    store(lanes.masks, AT_LEAF, load(lanes.masks, AT_LEAF) & ~new | new & ~load(lanes.masks, GUIDED))
    lanes.progress[ENTRY] = start.entry
    if len(start.states) > 1:
        unpack_lanes(start.states[first : lanes.progress[ADMITTED]], facts, records.tile)
    for fact in range(len(facts) if len(start.states) == 1 else 0):
        store(facts, fact, load(facts, fact) & ~new | new & splat(-has_bit(start.states, 0, fact)))
    for move in range(len(records.played) if batch.played.shape[1] else 0):
        store(records.played, move, load(records.played, move) & ~new)
