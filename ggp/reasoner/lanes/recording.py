"""Noting what a batch asks to know of its playouts, ply by ply."""

from ggp.reasoner.backends.tape import GOAL_PHASE, Slots, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS, any_set, load
from ggp.reasoner.batch import UNCLEAR
from ggp.reasoner.lanes.numbers import GOAL, GOAL_COUNT, read_goals
from ggp.reasoner.lanes.rows import merge
from ggp.reasoner.lanes.state import ADMITTED, ALIVE, AT_LEAF, PLY, Lanes
from ggp.runtime.arrays import IntCube, Ints, IntTable, WordTable
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import has_bit, word_of


@helper
def list_leaf_moves(slots: Slots, mode: int, legal: WordTable, lanes: Lanes, counts: IntTable, moves: IntTable) -> None:
    """Note the legal moves of the lanes that are at their leaves."""
    at_leaf = load(lanes.masks, AT_LEAF)
    for role in range(counts.shape[1]):
        for slot in range(slots.first[mode, role], slots.first[mode, role + 1]):
            for word in range(WORDS if any_set(load(legal, slot) & at_leaf) else 0):
                bits = word_of(legal, slot, word) & word_of(lanes.masks, AT_LEAF, word)
                while bits:
                    playout, place = lanes.playout[64 * word + lowest_bit(bits)], 0
                    for earlier in range(role + 1):
                        place += counts[playout, earlier]
                    if place < moves.shape[1]:
                        moves[playout, place] = slots.move[mode, slot]
                    counts[playout, role] += 1
                    bits &= bits - 1


@helper
def extend_trails(slots: Slots, mode: int, does: WordTable, lanes: Lanes, trails: IntCube) -> None:
    """Note the move that each lane has made."""
    for role in range(trails.shape[2]):
        for slot in range(slots.first[mode, role], slots.first[mode, role + 1]):
            for word in range(WORDS):
                bits = word_of(does, slot, word)
                while bits:
                    lane = 64 * word + lowest_bit(bits)
                    ply = lanes.progress[PLY] - lanes.began[lane]
                    if ply < trails.shape[1]:
                        trails[lanes.playout[lane], ply, role] = slots.move[mode, slot]
                    bits &= bits - 1


@inlined
def note_played(moves: Ints, does: WordTable, played: WordTable) -> None:
    """Add the moves just made to those that each lane has made at any time."""
    for slot in range(len(moves)):
        merge(played, moves[slot], load(does, slot))


@helper
def extend_goal_trails(tape: Tape, lanes: Lanes, scores: IntCube, trails: IntCube) -> None:
    """Note each lane's goals."""
    run_phase(tape.program, lanes.registers, 0, GOAL_PHASE, lanes.progress[ADMITTED])
    read_goals(tape, lanes.registers, load(lanes.masks, ALIVE), scores)
    for lane in range(LANES):
        playout, ply = lanes.playout[lane], lanes.progress[PLY] - lanes.began[lane]
        for role in range(len(scores) if has_bit(lanes.masks, ALIVE, lane) and ply < trails.shape[1] else 0):
            trails[playout, ply, role] = scores[role, GOAL, lane] if scores[role, GOAL_COUNT, lane] == 1 else UNCLEAR
