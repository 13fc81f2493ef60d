"""Noting what a batch asks to know of its playouts, ply by ply."""

from ggp.core.batch import MAX_PLIES, UNCLEAR, Batch
from ggp.reasoner.backends.tape import GOAL_PHASE, Slots, Tape, run_phase
from ggp.reasoner.backends.vectors import WORDS, any_set, load
from ggp.reasoner.lanes.goals import expect_the_usual, read_goals
from ggp.reasoner.lanes.rows import merge
from ggp.reasoner.lanes.state import ADMITTED, ALIVE, AT_LEAF, PLY, LaneRecords, Lanes, list_lanes
from ggp.runtime.arrays import Flags, IntCube, Ints, WordTable
from ggp.runtime.intrinsics import fill, index, lowest_bit
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import word_of


@inlined
def _keep_wanted_leaves(lanes: Lanes, is_wanted: Flags) -> None:
    """Take the lanes whose playouts do not ask for their moves out of `AT_LEAF`."""
    for word in range(WORDS):
        bits = word_of(lanes.masks, AT_LEAF, word)
        wanted = 0
        while bits:
            lane = index(64 * word + lowest_bit(bits))
            # Multiplying keeps the lane's bit or drops it, without a branch that would be hard to predict.
            wanted |= (bits & -bits) * is_wanted[index(lanes.playout[lane])]
            bits &= bits - 1
        lanes.masks[AT_LEAF, word] = wanted


@helper
def list_leaf_moves(slots: Slots, mode: int, legal: WordTable, lanes: Lanes, listed: Ints, batch: Batch) -> None:
    """Note the legal moves of the lanes that are at their leaves. `listed` is room for a number for each lane."""
    _keep_wanted_leaves(lanes, batch.lists_moves)
    at_leaf = load(lanes.masks, AT_LEAF)
    moves = batch.leaf_moves
    if not any_set(at_leaf):
        return
    fill(listed, 0, len(listed), 0)
    for role in range(batch.leaf_counts.shape[1]):
        for slot in range(slots.first[mode, role], slots.first[mode, role + 1]):
            if not any_set(load(legal, slot) & at_leaf):
                continue
            move = slots.move[index(mode), index(slot)]
            for word in range(WORDS):
                bits = word_of(legal, slot, word) & word_of(lanes.masks, AT_LEAF, word)
                while bits:
                    lane = index(64 * word + lowest_bit(bits))
                    bits = bits & (bits - 1)
                    playout = index(lanes.playout[lane])
                    moves[playout, index(min(listed[lane], moves.shape[1] - 1))] = move
                    listed[lane] += 1
                    batch.leaf_counts[playout, role] += 1


@helper
def move_leaves_on(lanes: Lanes, batch: Batch) -> None:
    """Move the leaf of each lane that seeks a choice, and has only forced moves, on to the next ply."""
    for word in range(WORDS):
        bits = word_of(lanes.masks, AT_LEAF, word)
        waiting = 0
        while bits:
            lane = index(64 * word + lowest_bit(bits))
            playout = index(lanes.playout[lane])
            may_move_on = batch.seeks_choice[playout] and lanes.progress[PLY] - lanes.began[lane] < MAX_PLIES
            if may_move_on and _forget_if_forced(batch, playout):
                waiting |= bits & -bits
                lanes.deadline[lane] = lanes.began[lane] + batch.limits[playout]
            bits &= bits - 1
        lanes.masks[AT_LEAF, word] = waiting


@inlined
def _forget_if_forced(batch: Batch, playout: int) -> bool:
    """If every role has just one move at a playout's leaf, forget those moves and return True."""
    for count in batch.leaf_counts[playout]:
        if count != 1:
            return False
    batch.leaf_counts[playout] = 0
    batch.leaf_plies[playout] += 1
    batch.limits[playout] = min(batch.limits[playout] + 1, MAX_PLIES)
    return True


@inlined
def note_played(slots: Slots, mode: int, does: WordTable, played: WordTable) -> None:
    """Add the moves just made to those that each lane has made at any time."""
    for slot in range(slots.first[mode, -1]):
        move = index(slots.move[mode, slot])
        merge(played, move, load(does, slots.parts[mode, move, 0]) & load(does, slots.parts[mode, move, 1]))


@helper
def extend_goal_trails(tape: Tape, lanes: Lanes, records: LaneRecords, trails: IntCube) -> None:
    """Note each lane's goals."""
    alive = records.numbers[: list_lanes(lanes.masks, ALIVE, records.numbers)]
    run_phase(tape.program, lanes.registers, 0, GOAL_PHASE, lanes.progress[ADMITTED])
    goals = records.scores[0]
    counts = records.scores[1]
    expect_the_usual(goals, counts)
    read_goals(tape, lanes.registers, load(lanes.masks, ALIVE), records.every_lane, goals, counts, records.tile)
    for lane in alive:
        ply = lanes.progress[PLY] - lanes.began[index(lane)]
        for role in range(trails.shape[2] if ply < trails.shape[1] else 0):
            goal = goals[index(lane), role] if counts[index(lane), role] == 1 else UNCLEAR
            trails[index(lanes.playout[index(lane)]), index(ply), role] = goal
