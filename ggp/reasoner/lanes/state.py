"""The state of 512 games that are being played side by side, and the way in and out for a batch's playouts.

A batch may have more playouts than there are lanes. A lane whose playout has ended then takes the next one.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import MAX_PLIES, Batch
from ggp.reasoner.backends.tape import GOAL_PHASE, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS, Vector, any_set, load, new_rows, splat, store
from ggp.reasoner.lanes.numbers import GOAL, GOAL_COUNT, at_most, read_goals, set_where
from ggp.reasoner.lanes.rows import new_tile, turn_word, unpack_lanes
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
DEADLINE = 3  # The first ply at which any playout is due to be cut off.


class Lanes(NamedTuple):
    """The games in the lanes."""

    registers: WordTable
    masks: WordTable
    playout: Ints  # [lane]: its number in the batch
    began: Ints  # [lane]: the ply at which it started
    leaf_ply: Ints  # [lane]: the ply at which its path ends, if it has one
    progress: Longs


class LaneRecords(NamedTuple):
    """What is kept of each lane until it is scored."""

    ends: WordTable  # Registers with the lanes' last states, or only with their goals.
    last_ply: Ints  # [lane]
    endings: Ints  # [lane]
    scores: IntCube  # [role, GOAL or GOAL_COUNT, lane]
    leaves: WordTable  # [fact]
    played: WordTable  # [move]
    tile: WordTable  # These two are room to work in.
    numbers: Ints  # [lane]


class StartStates(NamedTuple):
    """Where playouts begin, and the entry of the schedule that fits there."""

    states: WordTable  # Packed: one for all the playouts, or one for each.
    entry: int


def new_lanes(tape: Tape) -> tuple[Lanes, LaneRecords]:
    """Empty lanes for a tape."""
    facts = tape.places.terminal
    moves = tape.slots.move.shape[1]
    playout, began, leaf_ply, last_ply, endings, numbers = np.zeros((6, LANES), np.int32)
    scores = np.zeros((tape.slots.first.shape[1] - 1, 2, LANES), np.int32)
    ends, leaves, played = map(new_rows, (tape.places.end, 64 * words_for(facts), 64 * words_for(moves)))
    return (
        Lanes(new_rows(tape.places.end), new_rows(5), playout, began, leaf_ply, np.zeros(4, np.int64)),
        LaneRecords(ends, last_ply, endings, scores, leaves, played, new_tile(), numbers),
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
def _write_results(lanes: Lanes, records: LaneRecords, batch: Batch) -> None:
    """Write the lengths, endings and goals of the ended lanes. They are listed first, so each role's loop is tight."""
    ended = records.numbers
    count = 0
    for word in range(WORDS):
        bits = word_of(lanes.masks, ENDED, word)
        while bits:
            lane = index(64 * word + lowest_bit(bits))
            bits = bits & (bits - 1)
            ended[index(count)] = lane
            count = count + 1
            playout = index(lanes.playout[lane])
            batch.plies[playout] = records.last_ply[lane] - lanes.began[lane]
            batch.endings[playout] = records.endings[lane]
    for role in range(len(records.scores)):
        goals = records.scores[role, GOAL]
        goal_counts = records.scores[role, GOAL_COUNT]
        for lane in ended[:count]:
            playout = index(lanes.playout[index(lane)])
            batch.goals[playout, role] = goals[index(lane)]
            batch.goal_counts[playout, role] = goal_counts[index(lane)]


@helper
def _write_packed(rows: WordTable, lanes: Lanes, records: LaneRecords, packed: WordTable) -> None:
    """Write the rows of each ended lane into its playout's place in `packed`."""
    for word in range(packed.shape[1]):
        turn_word(rows, word, records.tile)
        for part in range(WORDS):
            bits = word_of(lanes.masks, ENDED, part)
            while bits:
                lane = index(64 * part + lowest_bit(bits))
                bits = bits & (bits - 1)
                packed[index(lanes.playout[lane]), word] = records.tile[lane & index(63), part]


@inlined
def score_ended(tape: Tape, lanes: Lanes, records: LaneRecords, batch: Batch) -> None:
    """Write the results of the lanes that have ended into the batch."""
    if any_set(load(lanes.masks, ENDED)):
        if not tape.scores_each_ply:
            run_phase(tape.program, records.ends, 0, GOAL_PHASE, lanes.progress[ADMITTED])
        read_goals(tape, records.ends, load(lanes.masks, ENDED), records.scores)
        _write_results(lanes, records, batch)
        if batch.end_states.shape[1] or batch.leaf_states.shape[1] or batch.played.shape[1]:
            _write_packed(records.ends[tape.places.facts : tape.places.terminal], lanes, records, batch.end_states)
            _write_packed(records.leaves, lanes, records, batch.leaf_states)
            _write_packed(records.played, lanes, records, batch.played)
        store(lanes.masks, ENDED, splat(0))


@inlined
def _assign_playouts(lanes: Lanes, batch: Batch, count: int) -> Vector:
    """Give each free lane the next playout while there are any, and return the lanes that got one."""
    first = lanes.progress[ADMITTED]
    ply = lanes.progress[PLY]
    playout = first
    limit = np.int32(MAX_PLIES)
    for word in range(WORDS):
        free = ~word_of(lanes.masks, ALIVE, word)
        unused = free
        while unused and playout < count:
            lanes.playout[index(64 * word + lowest_bit(unused))] = playout
            playout = playout + 1
            unused = unused & (unused - 1)
        lanes.masks[SELECTED, word] = free ^ unused
    for seated in range(playout - first):
        limit = min(limit, batch.limits[index(first + seated)])
    set_where(lanes.began, lanes.masks, SELECTED, ply)
    store(lanes.masks, GUIDED, load(lanes.masks, GUIDED) & load(lanes.masks, ALIVE))
    if len(batch.paths):
        _guide(lanes, batch.path_lengths)
    lanes.progress[ADMITTED] = playout
    lanes.progress[DEADLINE] = min(lanes.progress[DEADLINE], ply + limit)
    return load(lanes.masks, SELECTED)


@inlined
def _guide(lanes: Lanes, path_lengths: Ints) -> None:
    """Mark the selected lanes that have a path as guided, and note where their paths end."""
    for word in range(WORDS):
        selected = word_of(lanes.masks, SELECTED, word)
        bits = selected
        while bits:
            lane = index(64 * word + lowest_bit(bits))
            bits = bits & (bits - 1)
            lanes.leaf_ply[lane] = lanes.began[lane] + path_lengths[index(lanes.playout[lane])]
        guided = selected & ~at_most(lanes.leaf_ply, word, lanes.progress[PLY])
        lanes.masks[GUIDED, word] = word_of(lanes.masks, GUIDED, word) | guided


@inlined
def admit(tape: Tape, lanes: Lanes, records: LaneRecords, start: StartStates, batch: Batch, count: int) -> None:
    """Give the free lanes to waiting playouts.

    Playouts with start states of their own need all the lanes to be free.
    """
    first = lanes.progress[ADMITTED]
    facts = lanes.registers[tape.places.facts : tape.places.terminal]
    new = _assign_playouts(lanes, batch, count)
    store(lanes.masks, ALIVE, load(lanes.masks, ALIVE) | new)
    store(lanes.masks, AT_LEAF, load(lanes.masks, AT_LEAF) & ~new | new & ~load(lanes.masks, GUIDED))
    lanes.progress[ENTRY] = start.entry
    if len(start.states) > 1:
        unpack_lanes(start.states[first : lanes.progress[ADMITTED]], facts, records.tile)
    elif len(start.states) == 1:
        for fact in range(len(facts)):
            store(facts, fact, load(facts, fact) & ~new | new & splat(-has_bit(start.states, 0, fact)))
    if batch.played.shape[1]:
        for move in range(len(records.played)):
            store(records.played, move, load(records.played, move) & ~new)
